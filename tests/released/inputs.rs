//! The inputs of a run, in each form that `docs/running.md` gives, and the memory that comes back.

use crate::support::*;
use serde_json::{Value, json};

#[track_caller]
fn assert_run(shader: &str, inputs: Value, expected: Value) {
    assert_json(
        &piped(0, &["run", "-", "--json", "--inputs", &saved(inputs)], shader).json(),
        expected,
    );
}

/// A whole shader in which `%0` is 0.
fn shader(stage: &str, declarations: &str, code: &str) -> String {
    format!(
        "shader: MESA_SHADER_{stage}\n{declarations}\nimpl main {{\n32 %0 = load_const (0)\n{code}\n}}"
    )
}

/// `code` leaves words in `%9`. They are stored to SSBO 9.
#[track_caller]
fn assert_words(declarations: &str, code: &str, mut inputs: Value, words: &[u32]) {
    let code = format!("{code}\n32 %99 = load_const (9)\n@store_ssbo (%9, %99, %0)");
    inputs["ssbo"]["9"] = json!({"u32": vec![0; words.len()]});
    assert_run(
        &shader("COMPUTE", declarations, &code),
        inputs,
        json!({"ssbo": {"9": {"u32": words}}}),
    );
}

#[test]
fn every_type_of_element() {
    for (buffer, words) in [
        (json!({"u8": [1, 2, 3, 4, 255, 0, 0, 0]}), [0x0403_0201, 255]),
        (json!({"i8": [-1, 0, 0, -128], "size": 8}), [0x8000_00ff, 0]),
        (json!({"u16": [1, 2, "0xffff", 0]}), [0x0002_0001, 0xffff]),
        (json!({"i16": [-2, 0, 0, 1]}), [0xfffe, 0x0001_0000]),
        (json!({"u32": [u32::MAX, "0x10"]}), [u32::MAX, 16]),
        (json!({"u32": [true, "7"]}), [1, 7]),
        (json!({"i32": [-1, i32::MIN]}), [u32::MAX, 0x8000_0000]),
        (json!({"u64": [u64::MAX - 1]}), [u32::MAX - 1, u32::MAX]),
        (json!({"i64": [-4_294_967_296_i64]}), [0, u32::MAX]),
        (json!({"f16": [1.5, "inf", -2, "0x7e01"]}), [0x7c00_3e00, 0x7e01_c000]),
        (json!({"f32": [1.5, "-inf"]}), [0x3fc0_0000, 0xff80_0000]),
        (json!({"f32": ["nan", "0x7fc00001"]}), [0x7fc0_0000, 0x7fc0_0001]),
        (json!({"f32": ["NaN", -0.0]}), [0x7fc0_0000, 0x8000_0000]),
        (json!({"f64": [1.5]}), [0, 0x3ff8_0000]),
        (json!({"size": 8}), [0, 0]),
    ] {
        for space in ["ubo", "ssbo"] {
            let code = format!("32 %1 = load_const (3)\n32x2 %9 = @load_{space} (%1, %0)");
            assert_words("", &code, json!({space: {"3": buffer}}), &words);
        }
    }
}

#[test]
fn a_buffer_has_a_size_and_lists_at_offsets() {
    let code =
        "32 %1 = load_const (1024)\n32 %2 = @get_ssbo_size (%0)\n32x3 %3 = @load_ssbo (%0, %1)
        32x4 %9 = vec4 %2, %3.x, %3.y, %3.z";
    let buffer = json!({"size": 4_000_000_000_u32, "u32": [1], "at": {"1024": [5], "0x408": [6]}});
    assert_words("", code, json!({"ssbo": {"0": buffer}}), &[4_000_000_000, 5, 0, 6]);
    let code = "32 %9 = @get_ssbo_size (%0)";
    assert_words("", code, json!({"ssbo": {"0": {"u16": [1, 2, 3]}}}), &[6]);
}

#[test]
fn memory_comes_back_in_the_shape_of_the_inputs() {
    let code = "32 %1 = load_const (4096)\n32x2 %2 = @load_ssbo (%0, %0)\n@store_ssbo (%2, %0, %1)
        32 %3 = undefined\n@store_ssbo (%3, %0, %0)";
    let inputs = json!({"ssbo": {"0": {"size": 1_000_000, "f32": ["inf", 0.5]}}});
    let buffer = json!({"size": 1_000_000, "f32": [null, 0.5], "at": {"4096": ["inf", 0.5]}});
    assert_run(&shader("COMPUTE", "", code), inputs, json!({"ssbo": {"0": buffer}}));
}

#[test]
fn variables_go_by_binding_with_std140_in_a_ubo_and_std430_elsewhere() {
    for (space, word) in [("ubo", 104), ("ssbo", 101)] {
        let declarations = format!(
            "decl_struct T {{ uint[2] items; }}\ndecl_var {space} INTERP_MODE_NONE none T t (~0, 0, 5)"
        );
        let code = format!(
            "32 %1 = deref_var &t ({space} T)\n32 %2 = deref_struct &%1->items ({space} uint[2])
            32 %3 = deref_array &(*%2)[1] ({space} uint)\n32 %9 = @load_deref (%3)"
        );
        let inputs = json!({space: {"5": {"u32": Vec::from_iter(100..108)}}});
        assert_words(&declarations, &code, inputs, &[word]);
    }
}

#[test]
fn global_memory_goes_by_address() {
    let code = "64 %1 = load_const (0x10004)\n32 %2 = @load_global (%1)\n32 %3 = ineg %2\n@store_global (%3, %1)";
    for key in ["0x10000", "65536"] {
        let inputs = json!({"global": {key: {"i32": [1, 2]}}});
        let expected = json!({"global": {"0x10000": {"i32": [1, -2]}}});
        assert_run(&shader("KERNEL", "", code), inputs, expected);
    }
}

#[test]
fn images_have_an_extent_samples_and_four_channels() {
    let code =
        "32x4 %1 = load_const (1, 0, 0, 0)\n32x4 %2 = @image_load (%0, %1, %0, %0) (image_dim=2D)
        32x2 %3 = @image_size (%0, %0) (image_dim=2D)\n32 %4 = load_const (1)
        32 %5 = @image_samples (%4) (image_dim=2D-MSAA)\n32x4 %9 = vec4 %2.y, %3.x, %3.y, %5";
    let images =
        json!({"0": {"extent": [2, 3], "u32": [1, 2, 3, 4, 5, 6, 7, 8]}, "1": {"samples": 4}});
    assert_words("", code, json!({"images": images}), &[6, 2, 3, 4]);

    let code = "32x4 %1 = load_const (0, 0, 0, 0)\n32x4 %2 = load_const (1, 2, 3, 4)
        @image_store (%0, %1, %0, %2, %0) (image_dim=2D)";
    let image = |texel: &[u32]| json!({"images": {"0": {"extent": [1, 1, 1], "u32": texel}}});
    assert_run(&shader("COMPUTE", "", code), image(&[]), image(&[1, 2, 3, 4]));
}

#[test]
fn inputs_uniforms_and_outputs_go_by_name() {
    let declarations =
        "decl_var shader_in INTERP_MODE_NONE none vec2 uv (VARYING_SLOT_VAR0.xy, 0, 0)
        decl_var uniform INTERP_MODE_NONE none float[2] gains (0, 0, 0)
        decl_var shader_out INTERP_MODE_NONE none vec2 color (FRAG_RESULT_DATA0.xy, 0, 0)";
    let code = "32 %1 = deref_var &uv (shader_in vec2)\n32x2 %2 = @load_deref (%1)
        32 %3 = deref_var &gains (uniform float[2])\n32 %4 = deref_array &(*%3)[1] (uniform float)
        32 %5 = @load_deref (%4)\n32x4 %6 = @load_frag_coord\n32x2 %7 = ffma %2, %5.xx, %6.xy
        32 %8 = deref_var &color (shader_out vec2)\n@store_deref (%8, %7) (wrmask=xy)";
    let inputs = json!({
        "inputs": {"uv": {"f32": [1, 2]}},
        "uniforms": {"gains": {"f32": [9, 1.5]}},
        "system": {"frag_coord": {"f32": [10, 20, 0, 1]}},
    });
    let expected = json!({"outputs": {"color": {"f32": [11.5, 23.0]}}});
    assert_run(&shader("FRAGMENT", declarations, code), inputs, expected);
}

#[test]
fn without_a_variable_they_go_by_slot() {
    let code =
        "32 %1 = @load_input (%0) (base=0, component=0, io location=VARYING_SLOT_VAR1 slots=1)
        32 %2 = @load_input (%0) (base=3, component=0)\n32 %3 = @load_push_constant (%0) (base=4)
        32x3 %9 = vec3 %1, %2, %3";
    let inputs = json!({
        "inputs": {"VARYING_SLOT_VAR1": {"u32": [11]}, "3": {"u32": [12]}},
        "uniforms": {"push_constants": {"u32": [0, 13]}},
    });
    assert_words("", code, inputs, &[11, 12, 13]);
}

#[test]
fn a_fragment_finds_values_variables_and_shared_memory() {
    let code =
        "32 %2 = isub %0, %1\n32 %3 = deref_var &v (function_temp uint)\n32 %4 = @load_deref (%3)
        32 %5 = @load_shared (%2)\n32 %6 = iadd %4, %5";
    let inputs = json!({
        "values": {"0": {"u32": [3]}, "%1": {"i32": [-1]}},
        "variables": {"v": {"u32": [100]}},
        "shared": {"0": {"u32": [10, 20]}},
    });
    assert_run(code, inputs, json!({"values": {"6": {"u32": [120]}}}));
}

#[test]
fn a_kernel_finds_its_parameters() {
    let inputs = json!({"values": {"param0": {"u32": [42]}}});
    assert_words("", "32 %9 = @load_param (param_idx=0)", inputs, &[42]);
}

#[test]
fn the_launch_says_which_invocations_run() {
    let code = "32x3 %1 = @load_global_invocation_id\n32 %2 = load_const (2)\n32 %3 = ishl %1.x, %2
        32 %4 = load_const (1)\n32 %5 = @ssbo_atomic (%0, %3, %4) (atomic_op=iadd)";
    for (mut inputs, visits) in [
        (json!({}), [1, 1, 0, 0, 0, 0]),
        (json!({"workgroups": [2, 3, 1]}), [3, 3, 3, 3, 0, 0]),
        (json!({"workgroups": [2], "first_workgroup": [1, 0, 0]}), [0, 0, 1, 1, 1, 1]),
        (json!({"workgroup_size": [5, 1, 1]}), [1, 1, 1, 1, 1, 0]),
        (json!({"workgroups": [3], "invocations": 1}), [1, 0, 1, 0, 1, 0]),
    ] {
        inputs["ssbo"] = json!({"0": {"size": 24}});
        let expected = json!({"ssbo": {"0": {"u32": visits}}});
        assert_run(&shader("COMPUTE", "workgroup_size: 2, 1, 1", code), inputs, expected);
    }
}

#[test]
fn printf_has_a_counter_a_size_and_text() {
    let code = "decl_var  INTERP_MODE_NONE none printf args\n64 %1 = deref_var &args (function_temp printf)
        64 %2 = deref_struct &%1->arg_1 (function_temp int)\n32 %3 = @load_local_invocation_index
        @store_deref (%2, %3)\n32 %4 = @printf (%1) (fmt_idx=1)";
    let kernel = shader("KERNEL", "workgroup_size: 3, 1, 1\ndecl_printf 1 \"%d;\"", code);
    assert_run(&kernel, json!({}), json!({"printf": {"text": "0;1;2;"}}));
    // Records take 8 bytes, and must start below the size less 12.
    let lowered = piped(0, &["opt", "-", "-p", "lower_printf(max_buffer_size=32)"], &kernel).out;
    assert_run(&lowered, json!({"printf": {"size": 32}}), json!({"printf": {"text": "0;1;"}}));
    let full = json!({"printf": {"size": 32, "counter": 100}});
    assert_run(&lowered, full, json!({"printf": {"text": ""}}));
}
