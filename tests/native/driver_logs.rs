//! Blame on the logs of drivers for real GPUs, and on logs as they arrive.

use crate::blame::{blame, having, planted};
use crate::cli::nirlab;
use crate::running::saved;
use crate::support::*;
use serde_json::Value;

const LOG: &str = "logs/print-26.2-robust-buffers.log";

fn states(steps: &[Value], verdict: &str) -> Vec<u64> {
    having(steps, verdict).iter().map(|step| step["shader"].as_u64().unwrap()).collect()
}

#[test]
fn only_the_real_fault_is_accused() {
    for (name, log) in files("tests/data/drivers", ".log") {
        let expected: &[u64] = if name.contains("v3dv-robust-buffers") { &[17] } else { &[] };
        assert_eq!(states(&blame(&log, &[]).1, "differs"), expected, "{name}");
    }
}

#[test]
fn a_wrong_word_of_a_v3d_vertex_is_found() {
    let log = data("drivers/v3dv-rings-fwidth.log");
    // State 59 starts the binning variant, from the same state as 46.
    for (state, right, wrong) in [(56, "(base=5,", "(base=6,"), (72, "= ffloor", "= fneg")] {
        let (_, steps) =
            blame(&planted(&log, state, right, wrong), &["--stage", "vertex", "--from", "55"]);
        assert_eq!(states(&steps, "differs")[0], state as u64);
    }
}

#[test]
fn a_state_that_is_cut_off_accuses_no_one() {
    let log = data(LOG);
    let last = log.rfind("shader: MESA").unwrap();
    let end = last + log[last..].rfind('}').unwrap();
    for length in (last + 30..end).step_by((end - last) / 12) {
        let (status, steps) = blame(&log[..length], &["--runs", "5"]);
        assert_eq!((status, having(&steps, "cannot tell").len()), (3, 1), "{}", &log[last..length]);
        assert_has(steps.last().unwrap()["reason"].as_str().unwrap(), &["cut off"]);
    }
    let (cut, count) =
        (&log[..log.rfind("@store_ssbo").unwrap()], log.matches("shader: MESA").count());
    assert_ne!(nirlab(&["check", "-", "--shader", &count.to_string()], cut).status, 1);
}

#[test]
fn a_second_compile_starts_anew() {
    for name in [LOG, "drivers/v3dv-robust-buffers.log"] {
        let log = data(name).replace("nir_lower_robust_access", "nir_lower_something");
        let (status, once) = blame(&log, &["--runs", "20"]);
        let (again, twice) = blame(&log.repeat(2), &["--runs", "20"]);
        let doubts = [once, twice].map(|steps| having(&steps, "cannot tell").len());
        assert_eq!((again, doubts[1]), (status, 2 * doubts[0]), "{name}");
        // The first attempt has crashed.
        let crashed =
            format!("{}\nSegmentation fault\n{log}", &log[..log.rfind("@store_ssbo").unwrap()]);
        assert_eq!(states(&blame(&crashed, &["--runs", "20"]).1, "differs"), [0; 0], "{name}");
    }
}

#[test]
fn a_pass_that_leaves_an_invalid_state_is_at_fault() {
    let state = |label: &str, code: &str| {
        format!(
            "{label}\n{}\n",
            shader("", &format!("32 %0 = load_const (0)\n{code}\n@store_ssbo (%1, %0, %0)"))
        )
    };
    let right = "32 %1 = iadd %0, %0";
    for (code, expected) in [
        ("32 %1 = iadd %0, %7", "differs"),
        ("16 %1 = iadd %0, %0", "differs"),
        ("32 %1 = iadd %2, %0\n32 %2 = load_const (0)", "differs"),
        ("32 %1 = iadd %0, ?!", "cannot tell"),
    ] {
        let log =
            [state("nir_opt_dce", right), state("nir_opt_cse", code), state("nir_opt_if", code)];
        let (_, steps) = blame(&log.concat(), &[]);
        assert_eq!(
            [&steps[0]["verdict"], &steps[1]["verdict"]],
            [expected, "cannot tell"],
            "{code}"
        );
    }
}

#[test]
fn debug_names_in_parentheses_and_the_escapes_of_tput_are_read() {
    let code = |name: &str| {
        shader(
            "",
            &format!(
                "32 %0 = load_const (0)\n32x2 %8{name} = @load_ubo (%0, %0)\n32 %9 = iadd %8{name}.y, %0\n@store_ssbo (%8{name}, %0, %9)"
            ),
        )
    };
    let plain = nirlab(&["opt", "-"], code("")).out;
    for name in [".(a[0])", ".(s.x)", ".((*p).m[2])"] {
        let printed = nirlab(&["opt", "-"], code(name)).out;
        assert_eq!(printed.matches(name).count(), 3, "{printed}");
        let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(words(&printed.replace(name, "")), words(&plain));
    }
    for reset in ["\x1b(B\x1b[m", "\x1b[m\x0f", "\x1b[?25h"] {
        let coloured = code("").replace("iadd", &format!("\x1b[38:5:1miadd{reset}"));
        assert_eq!(nirlab(&["opt", "-"], coloured).out, plain);
    }
}

#[test]
fn steps_can_be_left_out_or_excused_by_a_right_log() {
    let log = data("drivers/v3dv-robust-buffers.log");
    let baseline = saved(&log);
    assert_eq!(blame(&log, &["--from", "17"]).1[0]["shader"], 17);
    for flags in
        [["--from", "18"], ["--ignore", "nir_lower_robust_access"], ["--baseline", &baseline]]
    {
        assert_ne!(blame(&log, &flags).0, 1, "{flags:?}");
    }
    for flags in [["--stage", "vertex"], ["--ignore", "nir_lower_robust_acess"]] {
        assert_eq!(nirlab(&[&["blame", "-"], &flags[..]].concat(), &log).status, 2, "{flags:?}");
    }
}

#[test]
fn the_example_of_the_real_fault_agrees_once_its_guard_is_mended() {
    let example = std::fs::read_to_string(path("www/examples/29-real-fault.log")).unwrap();
    assert_has(&nirlab(&["check", "-"], &example).out, &["differs", "out of bounds"]);
    assert_eq!(nirlab(&["check", "-"], example.replace("0xffffffff", "0x3")).status, 0);
    let test = nirlab(&["export", "-"], &example).out;
    assert_has(&test, &["`nir_lower_robust_access`"]);
}

#[test]
fn the_steps_that_lower_to_a_drivers_ops_get_a_verdict() {
    for (name, state, right, wrong) in [
        ("turnip-collatz", 32, "(0x00000010 = 16)", "(0x00000000)"),
        ("turnip-collatz", 36, "(0xfffffffc = -4 = 4294967292)", "(0xfffffffd)"),
        ("turnip-collatz", 38, "(base=0, range=1)", "(base=4, range=1)"),
        ("turnip-collatz", 39, "(base=0, wrmask", "(base=1, wrmask"),
        ("turnip-collatz", 45, "= imadsh_mix16", "= shlg_ir3"),
        ("radv-robust-buffers", 29, "(base=32,", "(base=36,"),
        ("radv-robust-buffers", 22, "= iadd %55.z, %69", "= isub %55.z, %69"),
        ("radv-robust-buffers", 24, "= ishl %2.x", "= ushr %2.x"),
        ("radv-rings-fwidth", 69, "= ffract", "= fsat"),
        ("radv-rings-fwidth", 69, "= vec4 %42, %43,", "= vec4 %43, %42,"),
        ("radv-rings-fwidth", 58, "(base=0, wrmask=xyzw", "(base=16, wrmask=xyzw"),
        ("turnip-collatz", 22, "= iadd %72, %11", "= isub %72, %11"),
        ("v3dv-robust-buffers", 13, "= ishl", "= ushr"),
        ("v3dv-rings-fwidth", 52, "= ffloor", "= fceil"),
        ("v3dv-rings-fwidth", 52, "(base=5,", "(base=4,"),
        ("v3dv-rings-fwidth", 68, "= fmul %11, %25", "= fmul %10, %25"),
    ] {
        let log = data(&format!("drivers/{name}.log"));
        let status = |log: &str| {
            nirlab(&["check", "-", "--shader", &state.to_string(), "--runs", "200"], log).status
        };
        assert_eq!(
            [status(&log), status(&planted(&log, state, right, wrong))],
            [0, 1],
            "{name} {state}"
        );
    }
}

#[test]
fn each_definition_computes_what_its_op_is_for() {
    for (old, new) in [
        ("32 %4 = ushr %1.x, %1.y\n32 %9 = iand %4, %1.z", "32 %9 = shrm_ir3 %1.x, %1.y, %1.z"),
        ("32 %4 = ishl %1.x, %1.y\n32 %9 = iand %4, %1.z", "32 %9 = shlm_ir3 %1.x, %1.y, %1.z"),
        ("32 %4 = ushr %1.x, %1.y\n32 %9 = ior %4, %1.z", "32 %9 = shrg_ir3 %1.x, %1.y, %1.z"),
        ("32 %4 = ishl %1.x, %1.y\n32 %9 = ior %4, %1.z", "32 %9 = shlg_ir3 %1.x, %1.y, %1.z"),
        ("32 %4 = iand %1.x, %1.y\n32 %9 = ior %4, %1.z", "32 %9 = andg_ir3 %1.x, %1.y, %1.z"),
        (
            "32 %9 = @load_subgroup_invocation",
            "64 %4 = load_const (0xffffffffffffffff)\n32 %9 = @mbcnt_amd (%4, %0)",
        ),
    ] {
        let dump = |code: &str| {
            let code = format!(
                "32 %0 = load_const (0)\n32x4 %1 = @load_ubo (%0, %0)\n{code}\n32 %10 = @ssbo_atomic (%0, %0, %9) (atomic_op=iadd)"
            );
            format!("// dump:\n{}\n", shader("workgroup_size: 8, 1, 1", &code))
        };
        assert_eq!(nirlab(&["check", "-"], dump(old) + &dump(new)).status, 0, "{new}");
    }
}

#[test]
fn a_developer_defines_the_op_that_nirlab_lacks() {
    let dump = |code: &str| {
        let code = format!(
            "32 %0 = load_const (0)\n32 %1 = @load_ubo (%0, %0)\n{code}\n@store_ssbo (%2, %0, %0)"
        );
        shader("workgroup_size: 1, 1, 1", &code)
    };
    let [old, new] = ["32 %2 = iadd %1, %1", "32 %2 = @double_acme (%1)"].map(dump);
    let log = format!("// dump:\n{old}\n// dump: acme_nir_lower\n{new}");
    let right = saved("expand %r = @double_acme (%x) {\n    yield ishl %x, 1\n}");
    let wrong = saved("expand %r = @double_acme (%x) {\n    yield ishl %x, 2\n}");
    let broken = saved("expand %r = @double_acme (%x) {\n    yield ishl %y, 1\n}");

    assert_has(
        &nirlab(&["blame", "-"], &log).out,
        &["cannot tell", "expand %result = @double_acme (%a) {"],
    );
    for command in ["blame", "check"] {
        let statuses = [&right, &wrong, &broken]
            .map(|file| nirlab(&[command, "-", "--define", file], &log).status);
        assert_eq!(statuses, [0, 1, 2], "{command}");
    }
    assert_has(&nirlab(&["reduce", "-", "--define", &wrong], &log).out, &["@double_acme"]);
    let inputs = saved(r#"{"ubo": {"0": {"u32": [21]}}}"#);
    assert_has(&nirlab(&["run", "-", "--define", &right, "--inputs", &inputs], &new).out, &["42"]);
}

#[test]
fn a_step_that_takes_lowered_io_back_is_still_checked() {
    let state = |label: &str, field: &str| {
        format!("{label}\n{}\n", shader(field, "32 %0 = load_const (0)"))
    };
    for (field, steps) in [("io_lowered: true", 2), ("flrp_lowered: true", 1)] {
        let log =
            [state("nir_opt_dce", field), state("nir_opt_cse", field), state("nir_opt_if", "")];
        assert_eq!(blame(&log.concat(), &[]).1.len(), steps, "{field}");
    }
}

/// The first line of the verdict on a step of a driver, and its notes.
fn step(pass: &str, [before, after]: [&str; 2]) -> String {
    let [before, after] = [before, after]
        .map(|code| shader("", &format!("32 %0 = load_const (0)\n32 %1 = load_const (1)\n{code}")));
    let log = format!("nir_opt_dce\n{before}\n{pass}\n{after}\n");
    let checked = nirlab(&["check", "-", "--shader", "2", "--runs", "200"], log);
    format!("{} {}", checked.out.lines().next().unwrap_or_default(), checked.err)
}

#[test]
fn descriptors_are_followed_only_while_their_places_agree() {
    let binding = |number: u32, binding: u32, element: &str| {
        format!(
            "32x2 %{number}0 = @vulkan_resource_index ({element}) (desc_set=0, binding={binding}, desc_type=SSBO)
            32x2 %{number}1 = @load_vulkan_descriptor (%{number}0) (desc_type=SSBO)
            32 %{number} = mov %{number}1.x\n"
        )
    };
    let handle = |number: u32, place: u32, element: &str| {
        format!(
            "32 %{number}0 = load_const ({place})\n32 %{number}1 = ishl {element}, %1
            32 %{number}2 = iadd %{number}0, %{number}1
            32 %{number} = @bindless_resource_ir3 (%{number}2) (desc_set=0)\n"
        )
    };
    let start = "32 %7 = @load_push_constant (%0)\n32 %8 = iand %7, %1\n";
    let accesses =
        "32 %5 = @load_ssbo (%2, %0)\n@store_ssbo (%5, %3, %0)\n@store_ssbo (%1, %4, %0)";
    let before =
        [start, &binding(2, 0, "%8"), &binding(3, 5, "%0"), &binding(4, 5, "%0"), accesses];
    for (places, element, expected) in [
        (
            [8, 2, 2],
            "%8",
            &["no difference", "SSBO 0.0[0 + 1i] at set 0 index 8 + 2i, SSBO 0.5 at set 0 index 2"]
                [..],
        ),
        // One binding has two places, two have one, and the element is lost.
        ([8, 2, 4], "%8", &["cannot tell"]),
        ([2, 2, 2], "%0", &["cannot tell"]),
        ([8, 2, 2], "%0", &["cannot tell"]),
    ] {
        let handles =
            [handle(2, places[0], element), handle(3, places[1], "%0"), handle(4, places[2], "%0")];
        let after = [start, &handles.concat(), accesses].concat();
        assert_has(&step("tu_lower_io", [&before.concat(), &after]), expected);
    }
}

#[test]
fn arguments_are_followed_only_while_their_bits_stay_apart() {
    let stores = "32 %9 = load_const (4)\n@store_ssbo (%5, %0, %0)\n@store_ssbo (%6, %0, %9)";
    let before = format!(
        "32 %5 = @load_push_constant (%0) (base=0)\n32 %6 = @load_push_constant (%0) (base=4)\n{stores}"
    );
    let pointer = |offset: u32| {
        format!(
            "32 %2 = load_const (0xffff8000)\n32 %3 = @load_scalar_arg_amd (base=2)
            64 %4 = pack_64_2x32_split %3, %2\n64 %7 = load_const ({offset})\n64 %8 = iadd %4, %7
            32 %5 = @load_scalar_arg_amd (base=3)\n32 %6 = @load_global (%8)"
        )
    };
    let registers = |number: u32| {
        format!(
            "32 %5 = @load_scalar_arg_amd (base=3)\n32 %6 = @load_scalar_arg_amd (base={number})"
        )
    };
    for (loads, expected) in [
        (registers(4), &["no difference", "the push constant at 4 in argument 4"][..]),
        (registers(3), &["cannot tell"]),
        (pointer(4), &["no difference", "the push constants at 0xffff8000:argument 2"]),
        (pointer(8), &["differs"]),
    ] {
        let after = format!("{loads}\n{stores}");
        assert_has(&step("radv_nir_lower_constants", [&before, &after]), expected);
    }
}

#[test]
fn a_definition_whose_sizes_do_not_suit_says_so() {
    let definitions = saved("expand %r = @twice_xyz (%x) {\n 16 %y = iadd %x, %x\n yield %y }");
    let code = |op: &str| {
        saved(&shader(
            "",
            &format!("32 %0 = @load_subgroup_id\n32 %1 = {op}\n@store_shared (%1, %0)"),
        ))
    };
    let (old, new) = (code("iadd %0, %0"), code("@twice_xyz (%0)"));
    let checked = nirlab(&["check", &old, &new, "--define", &definitions], "");
    assert_has(&checked.out, &["cannot tell", "the definitions of its ops cannot be applied"]);
}

#[test]
fn each_habit_of_a_driver_is_followed_and_a_fault_beside_it_is_found() {
    for (name, right, wrong) in [
        ("turnip-instance-id", "= @load_instance_id", "= @load_base_instance"),
        ("turnip-flat-input", "= iand", "= ior"),
        ("turnip-buffer-size", "= ishl %12", "= ushr %12"),
        ("turnip-array-layer", "= fadd %46", "= fmul %46"),
        ("turnip-global-accesses", "(%16, %17 (0x0))", "(%16, %4)"),
        ("turnip-shuffles", "@shuffle_down_uniform", "@shuffle_up_uniform"),
        ("turnip-shuffles", "= isub %32, %33", "= isub %33, %32"),
        ("turnip-atomics", "%92, %98 (0x8))", "%92, %73)"),
        ("turnip-images", ", %57, %0, %56,", ", %56, %0, %56,"),
        ("radv-long-push-constants", "= vec2 %14, %16", "= vec2 %14, %14"),
        ("radv-global-accesses", "%30 (0x0)) (base=4,", "%30 (0x0)) (base=8,"),
        ("radv-global-accesses", "(base=0, atomic_op", "(base=4, atomic_op"),
        ("radv-descriptor-arrays", "= iand %13, %63", "= ior %13, %63"),
        ("radv-vertex-id", "= iadd %7, %6", "= isub %7, %6"),
        ("radv-front-face", "= fmul %48", "= fadd %48"),
        ("radv-shared-pairs", "(%80) (access=none, offset0=0", "(%80) (access=none, offset0=2"),
        ("radv-image-formats", "= fabs", "= fneg"),
        ("v3dv-textures", "= (float32)txf %21", "= (float32)txf %18"),
        ("v3dv-after-packing", "= ishl %142", "= ushr %142"),
        ("v3dv-skipped-helpers", "= fmul", "= fadd"),
    ] {
        let log = data(&format!("drivers/steps/{name}.log"));
        let verdict = |log: &str| blame(log, &[]).1[0]["verdict"].clone();
        let verdicts = [verdict(&log), verdict(&planted(&log, 2, right, wrong))];
        assert_eq!(verdicts, ["no difference", "differs"], "{name}: {wrong}");
    }
}

#[test]
fn a_load_that_skips_helpers_spoils_a_derivative() {
    let code = |access: &str| {
        let code = format!(
            "32 %0 = load_const (0)\n32 %1 = @load_ssbo (%0, %0) (access={access})
            32 %2 = @ddx (%1)\n@store_ssbo (%2, %0, %0)"
        );
        saved(&shader("", &code).replace("COMPUTE", "FRAGMENT"))
    };
    assert_eq!(nirlab(&["check", &code("none"), &code("skip-helpers")], "").status, 1);
}

#[test]
fn a_reports_link_keeps_the_definitions_and_says_that_it_has_them() {
    let definitions = saved("expand %r = @twice_xyz (%x) { yield ishl %x, 1 }");
    let code = |op: &str| {
        let code = format!("32 %0 = load_const (0)\n32 %1 = @load_ssbo (%0, %0)\n32 %2 = {op}");
        saved(&shader("", &format!("{code}\n@store_ssbo (%2, %0, %0)")))
    };
    let (old, new) = (code("iadd %1, %1"), code("@twice_xyz (%1)"));
    let report = nirlab(&["report", &old, &new, "--define", &definitions], "").out;
    let link = report.split(['(', ')', '<', '>', '\n']).find(|part| part.contains("#v1.")).unwrap();
    let checked = nirlab(&["check", link], "");
    assert_eq!(checked.status, 0, "{}", checked.out);
    assert_has(&checked.err, &["what the given definitions say"]);
}
