//! The interpreter, through the command line.

use crate::cli::{Output, nirlab};
use crate::support::*;
use nirlab::run::Inputs;
use serde_json::{Value, json};
use std::sync::atomic::{AtomicU32, Ordering};

/// Saves a text, and returns its path.
pub fn saved(text: &str) -> String {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let number = COUNT.fetch_add(1, Ordering::Relaxed);
    let path = format!("{}/{}-{number}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    std::fs::write(&path, text).unwrap();
    path
}

pub fn run(shader: &str, passes: &str, inputs: &Value) -> (Value, Output) {
    let output = nirlab(
        &["run", "-", "-p", passes, "--json", "--inputs", &saved(&inputs.to_string())],
        shader,
    );
    (serde_json::from_str(&output.out).unwrap_or_default(), output)
}

/// Code in which `%0` is 0, and `%4` is 4.
fn compute(declarations: &str, code: &str) -> String {
    shader(declarations, &format!("32 %0 = load_const (0)\n32 %4 = load_const (4)\n{code}"))
}

#[test]
fn every_stage_of_every_case_gives_llvmpipes_memory() {
    let cases = files("tests/data/runs", ".expected.json");
    assert_eq!(cases.len(), 29);
    for (name, expected) in cases {
        let expected: Value = serde_json::from_str(&expected).unwrap();
        assert!(expected["ssbo"]["0"].is_object(), "{name}");
        for stage in ["early", "derefs", "explicit"] {
            let [shader, inputs] = [&format!("{stage}.nir"), "inputs.json"]
                .map(|ending| name.replace("expected.json", ending));
            let output = nirlab(&["run", &shader, "--inputs", &inputs, "--json"], "");
            let actual: Value = serde_json::from_str(&output.out).unwrap();
            assert_eq!(
                (&actual["ssbo"]["0"], &*output.err),
                (&expected["ssbo"]["0"], ""),
                "{shader}"
            );
        }
    }
}

#[test]
fn an_access_out_of_bounds_is_a_warning_and_the_run_goes_on() {
    let code = "32 %1 = load_const (12)\n32x2 %2 = @load_ssbo (%0, %1)\n32 %3 = mov %2.x\n\
                @store_ssbo (%3, %0, %0)\n32 %5 = iand %3, %0\n@store_ssbo (%5, %0, %4)\n@store_ssbo (%2, %0, %1)";
    let (memory, output) =
        run(&compute("", code), "", &json!({"ssbo": {"0": {"u32": [1, 2, 3, 4]}}}));
    assert_eq!((output.status, &memory["ssbo"]["0"]["u32"]), (0, &json!([null, 0, 3, 4])));
    assert_has(
        &output.err,
        &[
            ":7:1: warning: `load_ssbo`",
            "8 bytes at offset 12 of SSBO 0, which has 16",
            ":12:1: warning: `store_ssbo`",
        ],
    );
}

#[test]
fn what_cannot_be_run_is_named() {
    let recursion = "impl main {\ncall main\n}";
    for (text, cause) in [
        (compute("", "loop {\n}"), "step budget"),
        (compute("", "32 %1 = frobnicate %0"), "`frobnicate` cannot be run"),
        (compute("", "call elsewhere"), "body of `elsewhere`"),
        (recursion.into(), "calls in progress"),
    ] {
        let (_, output) = run(&text, "", &json!({}));
        assert_eq!((output.status, &*output.out), (3, ""));
        assert_has(&output.err, &["cannot tell", cause]);
    }
    let (_, output) = run(&compute("", ""), "", &json!({"workgroups": [4e9, 4e9, 4e9]}));
    assert_has(&output.err, &["step budget"]);
    let unreached = compute("", "1 %1 = load_const (false)\nif %1 {\n32 %2 = frobnicate %0\n}");
    assert_eq!(run(&unreached, "", &json!({})).1.status, 0);
}

#[test]
fn a_huge_buffer_costs_only_what_is_touched() {
    let code = "32 %1 = load_const (4000000000)\n32 %2 = @load_ssbo (%0, %1)\n32 %3 = @get_ssbo_size (%0)\n\
                32x2 %5 = vec2 %2, %3\n@store_ssbo (%5, %0, %1)";
    let given =
        |values: Value| json!({"size": 4_000_000_008_u64, "u32": [], "at": {"4000000000": values}});
    let (memory, _) = run(&compute("", code), "", &json!({"ssbo": {"0": given(json!([7]))}}));
    assert_eq!(memory["ssbo"]["0"], given(json!([7, 4_000_000_008_u64])));
}

#[test]
fn blocks_are_laid_out_by_std140_and_std430() {
    // Mesa lists the members of a nameless block backwards: this is `{ uint count; vec3 points[]; }`.
    let declarations = "decl_struct Table { float first; float[2] rest; }
        decl_var ubo INTERP_MODE_NONE none Table table (~0, 0, 3)
        decl_var ssbo INTERP_MODE_NONE none vec3[] points (~0, 0, 1)
        decl_var ssbo INTERP_MODE_NONE none uint count (~0, 0, 1)";
    let code = "32 %1 = deref_var &table (ubo Table)\n32 %2 = deref_struct &%1->rest (ubo float[2])
        32 %3 = deref_array &(*%2)[1] (ubo float)\n32 %5 = deref_var &points (ssbo vec3[])
        32 %6 = deref_array &(*%5)[1] (ssbo vec3)\n32 %7 = deref_array &(*%6)[2] (ssbo float)\n@copy_deref (%7, %3)
        32 %8 = @deref_buffer_array_length (%5)\n32 %9 = deref_var &count (ssbo uint)\n@store_deref (%9, %8)";
    let inputs =
        json!({"ubo": {"3": {"u32": (100..112).collect::<Vec<_>>()}}, "ssbo": {"1": {"size": 52}}});
    let (memory, _) = run(&compute(declarations, code), "", &inputs);
    // rest[1] is at byte 32, and points[1].z at 16 + 16 + 8.
    assert_eq!(memory["ssbo"]["1"]["u32"], json!([2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 108, 0, 0]));
}

#[test]
fn global_scratch_and_constant_memory_work() {
    let declarations = "scratch: 8\ndecl_var constant INTERP_MODE_NONE none uint16_t[3] primes = { { 0x0002 }, { 0x0003 }, { 0x0005 } }";
    let code = "64 %1 = deref_var &primes (constant uint16_t[3])\n64 %2 = deref_array &(*%1)[2] (constant uint16_t)
        16 %3 = @load_deref (%2)\n@store_scratch (%3, %4)\n16 %5 = @load_scratch (%4)
        64 %6 = @load_ubo (%0, %0)\n64 %7 = deref_cast (uint16_t *)%6 (global uint16_t) (ptr_stride=2)
        64 %8 = deref_ptr_as_array &(*%7)[1] (global uint16_t)\n@store_deref (%8, %5)\n32 %9 = @load_global (%6)
        64 %10 = load_const (0x10)\n@store_global (%9, %10)";
    let inputs = json!({"ubo": {"0": {"u64": ["0x100000000"]}}, "global": {"0x100000000": {"i16": [-1, -1]}}});
    let (memory, output) = run(&compute(declarations, code), "", &inputs);
    assert_eq!(memory["global"], json!({"0x100000000": {"i16": [-1, 5]}}));
    assert_has(&output.err, &["`store_global`", "global memory at 0x10, where there is none"]);
}

#[test]
fn atomics_take_turns_in_a_fixed_order() {
    let store_old = |op: &str, name: &str, data: &str| {
        let code = format!(
            "32 %1 = @load_local_invocation_index\n32 %2 = @{name} (%0, %0, {data}) (atomic_op={op})
            32 %3 = imad %1, %4, %4\n@store_ssbo (%2, %0, %3)"
        );
        run(
            &compute("workgroup_size: 3, 1, 1", &code),
            "",
            &json!({"ssbo": {"0": {"u32": [4, 0, 0, 0]}}}),
        )
        .0["ssbo"]["0"]["u32"]
            .clone()
    };
    assert_eq!(store_old("iadd", "ssbo_atomic", "%4"), json!([16, 4, 8, 12]));
    assert_eq!(store_old("xchg", "ssbo_atomic", "%1"), json!([2, 4, 0, 1]));
    assert_eq!(store_old("inc_wrap", "ssbo_atomic", "%4"), json!([2, 4, 0, 1]));
    assert_eq!(store_old("cmpxchg", "ssbo_atomic_swap", "%4, %1"), json!([0, 4, 0, 0]));
}

#[test]
fn images_and_textures_have_texels() {
    let code = "32x4 %1 = load_const (1, 0, 0, 0)\n32x2 %2 = load_const (0.5, 0.25)
        32x4 %3 = (float32)tex %2 (coord), 0 (texture), 0 (sampler)\n@image_store (%0, %1, %0, %3, %0) (image_dim=2D)
        32x2 %5 = @image_size (%0, %0) (image_dim=2D)\n@store_ssbo (%5, %0, %0)";
    let inputs = json!({"images": {"0": {"extent": [2, 1], "f32": [9]}}, "ssbo": {"0": {"size": 8}},
        "textures": {"0": {"extent": [1, 1], "f32": [0.5, 0.25, 0, 1]}}});
    let (memory, _) = run(&compute("", code), "", &inputs);
    assert_eq!(memory["images"]["0"]["f32"], json!([9.0, 0.0, 0.0, 0.0, 0.5, 0.25, 0.0, 1.0]));
    assert_eq!(memory["ssbo"]["0"]["u32"], json!([2, 1]));
}

#[test]
fn inputs_and_outputs_go_by_name_before_and_after_lowering() {
    let example = std::fs::read_to_string(path("www/examples/2-io.nir")).unwrap();
    let lights: Vec<_> = (0..28).collect();
    let inputs = json!({"inputs": {"pick": {"i32": [2]}}, "uniforms": {"gain": {"f32": [0.5]}, "lights": {"f32": lights}}});
    for passes in ["", "lower_io", "lower_io(unit=vec4), cleanup"] {
        let lowered = nirlab(&["opt", "-", "-p", passes], &example).out;
        for (text, passes) in [(&example, passes), (&lowered, "")] {
            // lights[2].color starts at float 2 * 7 + 3.
            assert_eq!(
                run(text, passes, &inputs).0["outputs"]["color"]["f32"],
                json!([8.5, 9.0, 9.5, 10.0]),
                "{text}"
            );
        }
    }
}

#[test]
fn a_fragment_takes_its_free_values_and_gives_its_last() {
    let (memory, _) = run(
        "32 %7 = isub %5, %6",
        "",
        &json!({"values": {"%5": {"u32": [9]}, "6": {"i32": [-1]}}}),
    );
    assert_eq!(memory["values"]["7"], json!({"u32": [10]}));
}

#[test]
fn printf_prints_as_c_does() {
    let printed = |format: &str, ty: &str, value: &str, passes: &str| {
        let code = format!(
            "decl_var  INTERP_MODE_NONE none printf args\n64 %1 = deref_var &args (function_temp printf)
            64 %2 = deref_struct &%1->arg_1 (function_temp {ty})\n{value}\n@store_deref (%2, %3)\n32 %5 = @printf (%1) (fmt_idx=1)"
        );
        let text = shader(&format!("workgroup_size: 2, 1, 1\ndecl_printf 1 \"{format}\""), &code);
        run(&text, passes, &json!({})).0["printf"]["text"].as_str().unwrap().to_owned()
    };
    let (int, double) = ("32 %3 = load_const (0xffffffd6)", "64 %3 = load_const (1234.5678)");
    for (format, ty, value, text) in [
        ("%05d%%", "int", int, "-0042%"),
        ("%#x|", "int", int, "0xffffffd6|"),
        ("%-5hhu|", "int", int, "214  |"),
        ("%v2hld\\n", "ivec2", "32x2 %3 = load_const (1, 2)", "1,2\n"),
        ("%+9.2f", "double", double, " +1234.57"),
        ("%E", "double", double, "1.234568E+03"),
        ("%g ", "double", double, "1234.57 "),
        ("%.2g ", "double", double, "1.2e+03 "),
        ("%a ", "double", "64 %3 = load_const (3.0)", "0x1.8p+1 "),
    ] {
        for passes in ["", "lower_printf"] {
            assert_eq!(printed(format, ty, value, passes), text.repeat(2));
        }
    }
    assert_eq!(
        printed(
            "%f ",
            "double",
            double,
            "lower_printf(treat_doubles_as_floats, max_buffer_size=24)"
        ),
        "1234.567749 "
    );
}

#[test]
fn malformed_inputs_name_the_field() {
    for (json, message) in [
        (
            r#"{"ssbo": {"0": {"u32": [1, -2]}}}"#,
            "`ssbo.0.u32[1]`: expected a whole number from 0 to 4294967295, found `-2`",
        ),
        (r#"{"ssbo": {"0": {"u33": []}}}"#, "`ssbo.0.u33`: there is no such field"),
        (r#"{"ssbo": {"0": [1]}}"#, "`ssbo.0`: expected an object"),
        (r#"{"ssbo": {"out": {}}}"#, "`ssbo.out`: the key must be a number"),
        (r#"{"ssbo": {"0": {"u8": [1, 2], "size": 1}}}"#, "`ssbo.0.u8`: the list ends at byte 2"),
        (r#"{"ssbos": {}}"#, "`ssbos`: there is no such field; the fields here are workgroups"),
        (r#"{"workgroups": [1, 0]}"#, "`workgroups[1]`: expected a whole number from 1"),
        ("{\n\"ssbo\": }", ":2:9: error: the inputs are not JSON"),
        ("[]", "the inputs: expected an object"),
        ("", "the file is empty"),
    ] {
        let output = nirlab(&["run", "-", "--inputs", &saved(json)], "32 %1 = mov %0");
        assert_eq!(output.status, 2);
        assert_has(&output.err, &[message]);
    }
}

#[test]
fn inputs_read_back_as_they_are_written() {
    let text = r#"{
  "workgroups": [2, 1, 1],
  "values": {
    "3": {"f16": [0.1, "-inf", "NaN", "0x7e01"]}
  },
  "ssbo": {
    "0": {"size": 4096, "u64": [18446744073709551615], "at": {"1024": [5]}}
  },
  "printf": {"counter": 8}
}"#;
    let inputs: Inputs = text.parse().unwrap();
    assert_eq!(inputs.to_string(), text.replace("0.1", "0.099975586"));
    assert_eq!(inputs.to_string().parse::<Inputs>().unwrap().to_string(), inputs.to_string());
}

#[test]
fn a_link_brings_its_inputs() {
    let work = nirlab::playground::Work {
        input: "32 %1 = ineg %0".into(),
        run_inputs: "{\n\n\"values\": {\"0\": {\"i32\": [-7]}}}".into(),
        ..Default::default()
    };
    let link = work.link("").unwrap();
    assert_eq!(nirlab::playground::open_link(&link).unwrap().work, work);
    assert_eq!(nirlab(&["run", &link], "").out, "%1 = 0x7\n");
}

#[test]
fn a_wrapper_may_have_its_kernels_name() {
    let kernel = "impl k {\n32 %0 = load_const (7)\n@store_ssbo (%0, %0, %0)\n}";
    let text = format!("shader: MESA_SHADER_KERNEL\n{kernel}\nimpl k {{\ncall k\n}}");
    let (memory, _) = run(&text, "", &json!({"ssbo": {"7": {"size": 11, "u8": []}}}));
    assert_eq!(memory["ssbo"]["7"]["u8"][7], 7);
}

#[test]
fn a_register_or_a_variable_gives_back_the_pointer_that_was_stored_in_it() {
    let register = "32 %5 = @decl_reg (num_components=1, num_array_elems=2, bit_size=32)
        @store_reg (%4, %5) (base=1, wrmask=x)\n@store_reg (%3, %5) (base=0, wrmask=x)";
    let ways = [
        ("", format!("{register}\n32 %6 = @load_reg (%5) (base=0)"), [1, 2, 41, 4]),
        ("", format!("{register}\n32 %6 = @load_reg_indirect (%5, %1) (base=0)"), [1, 41, 3, 4]),
        (
            "decl_var  INTERP_MODE_NONE none uint held",
            "32 %5 = deref_var &held (function_temp uint)\n@store_deref (%5, %3) (wrmask=x)\n32 %6 = @load_deref (%5)".into(),
            [1, 2, 41, 4],
        ),
    ];
    for (local, way, expected) in ways {
        let code = format!(
            "{local}\n32 %0 = load_const (41)\n32 %1 = load_const (1)\n32 %2 = deref_var &words (ssbo uint[4])
            32 %3 = deref_array &(*%2)[2] (ssbo uint)\n32 %4 = deref_array &(*%2)[1] (ssbo uint)\n{way}
            32 %7 = deref_cast (uint *)%6 (ssbo uint)\n@store_deref (%7, %0) (wrmask=x)"
        );
        let text = shader("decl_var ssbo INTERP_MODE_NONE none uint[4] words (~0, 0, 3)", &code);
        let (memory, output) = run(&text, "", &json!({"ssbo": {"3": {"u32": [1, 2, 3, 4]}}}));
        assert_eq!(memory["ssbo"]["3"]["u32"], json!(expected), "{}", output.err);
    }
}
