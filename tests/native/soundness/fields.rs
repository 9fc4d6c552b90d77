//! Changes each index, flag, qualifier and field of the header in turn. None may pass unless it is harmless.

use super::{finding, storing, word};
use crate::support::*;
use nirlab::check::{Class, class_of_header_field, class_of_index, class_of_qualifier};
use std::collections::BTreeSet;

fn passes(text: &str) -> bool {
    ["proved", "no difference", "rounding"].contains(&word(&finding(text)))
}

/// For each index that runs model or hold to its promise, code in which it matters.
const TELLING: [(&str, &str); 29] = [
    ("base", "32 %99 = @load_push_constant (%0) (base=«0¦4»)"),
    ("component", "32 %99 = @load_ubo_vec4 (%0, %0) (component=«0¦1»)"),
    ("offset_shift", "32 %99 = @load_ssbo (%1, %4) (offset_shift=«0¦1»)"),
    ("wrmask", "32 %99 = mov %1\n@store_ssbo (%10, %1, %0) (wrmask=«xy¦x»)"),
    ("io_location", "32 %99 = @load_input (%0) (io location=VERT_ATTRIB_GENERIC«0¦1» slots=1)"),
    (
        "desc_set",
        "32 %11 = @vulkan_resource_index (%0) (desc_set=«0¦1», binding=3, desc_type=SSBO)\n32 %99 = @load_ssbo (%11, %0)",
    ),
    (
        "binding",
        "32 %11 = @vulkan_resource_index (%0) (desc_set=0, binding=«2¦3», desc_type=SSBO)\n32 %99 = @load_ssbo (%11, %0)",
    ),
    ("param_idx", "32 %99 = @load_param (param_idx=«0¦1»)"),
    (
        "fmt_idx",
        "32 %11 = deref_var &args (function_temp Args)\n32 %99 = @printf (%11) (fmt_idx=«1¦2»)",
    ),
    ("atomic_op", "32 %99 = @ssbo_atomic (%1, %0, %2) (atomic_op=«iadd¦ior»)"),
    ("reduction_op", "32 %99 = @exclusive_scan (%2) (reduction_op=«iadd¦imul»)"),
    (
        "cluster_size",
        "32 %11 = @load_subgroup_invocation\n32 %12 = @reduce (%11) (reduction_op=iadd, cluster_size=«2¦4»)\n32 %13 = @ssbo_atomic (%1, %0, %12) (atomic_op=iadd)\n32 %99 = mov %1",
    ),
    ("interp_mode", "32x2 %11 = @load_barycentric_pixel (interp_mode=«1¦3»)\n32 %99 = mov %11.x"),
    ("stream_id", "32 %99 = mov %1\n@emit_vertex (stream_id=«0¦1»)"),
    ("column", "32x3 %11 = @load_ray_object_to_world (column=«0¦1»)\n32 %99 = mov %11.x"),
    ("ucp_id", "32x4 %11 = @load_user_clip_plane (ucp_id=«0¦1»)\n32 %99 = mov %11.x"),
    (
        "execution_scope",
        "BARRIER (execution_scope=«WORKGROUP¦NONE», memory_scope=WORKGROUP, mem_semantics=ACQ|REL, mem_modes=shared)",
    ),
    (
        "memory_scope",
        "BARRIER (execution_scope=WORKGROUP, memory_scope=«WORKGROUP¦SUBGROUP», mem_semantics=ACQ|REL, mem_modes=shared)",
    ),
    (
        "mem_semantics",
        "BARRIER (execution_scope=WORKGROUP, memory_scope=WORKGROUP, mem_semantics=«ACQ|REL¦ACQ», mem_modes=shared)",
    ),
    (
        "mem_modes",
        "BARRIER (execution_scope=WORKGROUP, memory_scope=WORKGROUP, mem_semantics=ACQ|REL, mem_modes=«shared¦image»)",
    ),
    ("num_components", "REGISTER (num_components=«4¦1», num_array_elems=2, bit_size=32)"),
    ("num_array_elems", "REGISTER (num_components=4, num_array_elems=«2¦1», bit_size=32)"),
    ("bit_size", "REGISTER (num_components=4, num_array_elems=2, bit_size=«32¦16»)"),
    (
        "legacy_fabs",
        "32 %11 = @decl_reg (num_components=1, bit_size=32)\n@store_reg (%1, %11)\n32 %99 = @load_reg (%11) (legacy_fabs=«0¦1»)",
    ),
    (
        "legacy_fneg",
        "32 %11 = @decl_reg (num_components=1, bit_size=32)\n@store_reg (%1, %11)\n32 %99 = @load_reg (%11) (legacy_fneg=«0¦1»)",
    ),
    (
        "legacy_fsat",
        "32 %11 = @decl_reg (num_components=1, bit_size=32)\n@store_reg (%1, %11) (legacy_fsat=«0¦1»)\n32 %99 = @load_reg (%11)",
    ),
    ("align_mul", "32 %99 = @load_ssbo (%1, %4) (align_mul=«4¦8», align_offset=0)"),
    ("align_offset", "32 %99 = @load_ssbo (%1, %4) (align_mul=8, align_offset=«4¦0»)"),
    ("range", "32 %99 = @load_ubo (%1, %4) (range_base=0, range=«8¦4»)"),
];

fn telling(code: &str) -> String {
    let (form, indices) = code.split_once(' ').unwrap();
    let code = match form {
        "BARRIER" => format!(
            "32 %11 = @load_local_invocation_index\n32 %12 = ishl %11, %2\n@store_shared (%11, %12)\n@barrier {indices}
            32 %13 = @load_shared (%0)\n@store_ssbo (%13, %1, %12)\n32 %99 = mov %1"
        ),
        "REGISTER" => format!(
            "32 %11 = @decl_reg {indices}\n@store_reg (%10, %11) (base=1, wrmask=xyzw)\n32x4 %12 = @load_reg (%11) (base=1)\n32 %99 = mov %12.w"
        ),
        _ => code.into(),
    };
    let arguments = "decl_struct Args { }\nimpl main {\ndecl_var  INTERP_MODE_NONE Args args";
    storing(&code)
        .replace("workgroup_size: 1,", "workgroup_size: 64,")
        .replace("impl main {", arguments)
}

#[test]
fn no_index_changes_unnoticed() {
    let table = std::fs::read_to_string(path("src/ir/intrinsics.tsv")).unwrap();
    let rows = table.lines().filter(|line| !line.starts_with('#'));
    let names: BTreeSet<_> =
        rows.filter_map(|row| row.split('\t').nth(5)).flat_map(str::split_whitespace).collect();
    assert!(names.len() > 80);
    let host = read(&storing("32 %99 = @load_ubo (%1, %4)"));
    let (_, load) = host.code().find(|(_, instr)| instr.name() == "load_ubo").unwrap();
    let mut unnoticed = Vec::new();
    // Its words are swept one by one, and so are those of `xfb`.
    for name in names.into_iter().filter(|name| !["access", "xfb"].contains(name)) {
        let class = class_of_index(load, &name.replace("io_location", "io location"));
        let text = match TELLING.iter().find(|(own, _)| *own == name) {
            Some((_, code)) => telling(code),
            None => storing(&format!("32 %99 = @load_ubo (%1, %4) ({name}=«0¦8», range=8)")),
        };
        if passes(&text) != (class == Some(Class::Harmless)) {
            unnoticed.push(name);
        }
        // An op without a meaning has none for any of its indices.
        let opaque = storing(&format!(
            "32 %99 = @load_buffer_amd (%10, %0, %0, %0) ({}=«0¦8»)",
            name.replace("io_location", "io location")
        ));
        assert!(!passes(&opaque), "{name} of an op without a meaning");
    }
    assert_eq!(unnoticed, [""; 0]);
}

#[test]
fn no_flag_changes_unnoticed() {
    let load = |access: &str| {
        let store = "@store_ssbo (%5, %2, %0) (wrmask=x)\n@store_ssbo (%5, %1, %0) (wrmask=x, access=ACCESS)";
        storing(
            &format!("{store}\n32 %99 = @load_ssbo (%1, %0) (access=ACCESS)")
                .replace("ACCESS", access),
        )
    };
    for promise in ["restrict", "readonly", "writeonly", "reorderable"] {
        assert!(!passes(&load(&format!("«none¦{promise}»"))), "gaining {promise}");
    }
    for demand in [
        "coherent",
        "volatile",
        "atomic",
        "non-uniform",
        "include-helpers",
        "keep-scalar",
        "anything-new",
    ] {
        assert!(!passes(&load(&format!("«{demand}¦none»"))), "losing {demand}");
    }
    assert!(passes(&load("«none¦non-temporal»")));
    for flag in [
        "exact",
        "no-contract",
        "no-reassoc",
        "no-transform",
        "preserve:sz",
        "preserve:inf",
        "preserve:nan",
    ] {
        assert!(
            !passes(&storing(&format!("32 %99 = fadd %10.x, %10.y «// {flag}¦»"))),
            "losing {flag}"
        );
    }
    for flag in ["nuw", "nsw"] {
        assert!(
            !passes(&storing(&format!("32 %99 = imul«¦.{flag}» %10.x, %10.y"))),
            "gaining {flag}"
        );
    }
    let store = |words: &str| {
        storing(&format!(
            "32 %99 = mov %1\n@store_output (%1, %0) (io location=FRAG_RESULT_DATA0 slots=1{words})"
        ))
    };
    for words in [
        " dualsrc",
        " mediump",
        " high_16bits",
        " invariant",
        " per_view",
        " no_varying",
        ", xfb(components=0..0 buffer=1 offset=0)",
    ] {
        assert!(!passes(&store(&format!("«¦{words}»"))), "gaining{words}");
    }
    let texture = |settings: &str| {
        storing(&format!(
            "32x4 %11 = (float32)txl %7 (coord), %0 (lod), {settings}\n32 %99 = mov %11.x"
        ))
    };
    for settings in [
        "«0¦1» (texture), 0 (sampler), 2D",
        "0 (texture), «0¦1» (sampler), 2D",
        "0 (texture), «2D¦External»",
        "0 (texture), 2D«¦, sparse»",
    ] {
        assert!(!passes(&texture(settings)), "{settings}");
    }
}

/// The words that real dumps have in some place, and one that none has.
fn words_of_dumps(in_line: fn(&str) -> Vec<&str>) -> BTreeSet<String> {
    let dumps = files("tests/data/dumps", ".nir");
    let words = dumps.iter().flat_map(|(_, text)| text.lines()).flat_map(in_line);
    words.chain(["anything_new"]).map(String::from).collect()
}

#[test]
fn no_field_of_the_header_changes_unnoticed() {
    let mut names = words_of_dumps(|line| {
        let name = line.split_once(": ").map(|(name, _)| name);
        name.filter(|name| {
            name.bytes().all(|byte| byte.is_ascii_lowercase() || b"_-13".contains(&byte))
        })
        .into_iter()
        .collect()
    });
    names.extend(
        ["early_fragment_tests", "post_depth_coverage", "depth_layout", "derivative_group"]
            .map(String::from),
    );
    assert!(names.len() > 50);
    // These say how large a memory is, or how inputs are numbered.
    let modelled = |name: &str| class_of_header_field(name) == Some(Class::Modelled);
    let code = "@store_shared (%1, %4)\n@store_scratch (%1, %4)\n32 %99 = mov %1";
    for name in names.iter().filter(|name| {
        !["shader", "io_lowered", "first_ubo_is_default_ubo"].contains(&name.as_str())
    }) {
        let values = match &**name {
            _ if name.starts_with("workgroup") => "«8¦4», 1, 1",
            "max_subgroup_size" => "«4¦8»",
            _ => "«8¦4»",
        };
        let text = storing(code).replace("workgroup_size: 1, 1, 1", &format!("{name}: {values}"));
        assert_eq!(passes(&text), class_of_header_field(name) == Some(Class::Harmless), "{name}");
        assert!(!modelled(name) || word(&finding(&text)) == "differs", "{name}");
    }
}

#[test]
fn no_qualifier_changes_unnoticed() {
    let words = "centroid sample invariant per_view per_primitive bindless coherent volatile mediump lowp highp \
        INTERP_MODE_FLAT INTERP_MODE_NOPERSPECTIVE INTERP_MODE_EXPLICIT INTERP_MODE_SMOOTH r8_unorm";
    for word in words.split_whitespace() {
        let shader = |change: &str| {
            let declaration = match word {
                _ if word.starts_with("INTERP") => format!(
                    "shader_in {} none",
                    change.replace('_', "INTERP_MODE_NONE").replace('W', word)
                ),
                "coherent" | "volatile" | "mediump" | "lowp" | "highp" | "r8_unorm" => format!(
                    "shader_in INTERP_MODE_NONE {}",
                    change.replace('_', "none").replace('W', word)
                ),
                _ => format!(
                    "{} shader_in INTERP_MODE_NONE none",
                    change.replace('_', "").replace('W', word)
                ),
            };
            format!(
                "shader: MESA_SHADER_FRAGMENT\ndecl_var {declaration} float x (VARYING_SLOT_VAR0.x, 0, 0)\nimpl main {{
                32 %0 = load_const (0)\n32 %1 = deref_var &x (shader_in float)\n32 %2 = @load_deref (%1)\n@store_ssbo (%2, %0, %0)\n}}"
            )
        };
        let [may_go, may_come] = ["«W¦_»", "«_¦W»"].map(|change| passes(&shader(change)));
        let expected = match class_of_qualifier(word, true) {
            // To gain one of these is to lose the demand for all bits.
            _ if ["mediump", "lowp"].contains(&word) => [true, false],
            Some(Class::Harmless) => [true, true],
            Some(Class::Demand) if word != "volatile" => [false, true],
            _ => [false, false],
        };
        assert_eq!([may_go, may_come], expected, "{word}");
    }
}
