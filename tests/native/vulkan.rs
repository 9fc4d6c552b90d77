//! Descriptor sets, push constants, explicit layouts and the rest of what Vulkan's dumps have.

use crate::running::run;
use crate::support::*;
use nirlab::passes::PRESETS;
use serde_json::{Value, json};

#[test]
fn every_shader_gives_lavapipes_memory_after_each_preset_and_read_back() {
    for (name, dump) in files("tests/data/vulkan", ".nir") {
        let case: Value =
            serde_json::from_str(&std::fs::read_to_string(name.replace(".nir", ".json")).unwrap())
                .unwrap();
        assert_eq!(reprint(&dump).trim_end(), dump.trim_end(), "{name}");
        assert!(case["expected"]["ssbo"].is_object(), "{name}");
        for passes in PRESETS.iter().map(|preset| preset.name).chain([""]) {
            let (memory, output) = run(&dump, passes, &case["inputs"]);
            for space in ["ssbo", "global"] {
                assert_eq!(
                    memory[space], case["expected"][space],
                    "{name}, {passes}: {}",
                    output.err
                );
            }
        }
        let lowered = lower("robust_vulkan", &dump).text;
        assert!(
            !lowered.contains("(ssbo ") && !lowered.contains("(push_const "),
            "{name}:\n{lowered}"
        );
        assert_eq!(
            run(&lowered, "", &case["inputs"]).0["ssbo"],
            case["expected"]["ssbo"],
            "{name}"
        );
    }
}

/// Stores 7 to an element of the buffer at each set and binding.
fn storing_to(resources: &[(u32, u32, u32)]) -> String {
    let mut code = "32 %0 = load_const (7)\n32 %1 = load_const (0)\n".to_owned();
    for (n, (set, binding, element)) in (1..).zip(resources) {
        code += &format!(
            "32 %{n}0 = load_const ({element})
             32x2 %{n}1 = @vulkan_resource_index (%{n}0) (desc_set={set}, binding={binding}, desc_type=SSBO)
             32x2 %{n}2 = @load_vulkan_descriptor (%{n}1) (desc_type=SSBO)
             32 %{n}3 = mov %{n}2.x
             @store_ssbo (%0, %{n}3, %1)\n"
        );
    }
    shader("", &code)
}

fn keys(memory: &Value) -> Vec<&str> {
    memory["ssbo"].as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn a_plain_number_names_a_buffer_unless_it_means_another() {
    for (resources, expected) in [
        (&[(1, 0, 0), (1, 0, 1), (2, 5, 0)][..], &["0", "1", "5"][..]),
        (&[(0, 0, 0), (1, 0, 0)], &["0", "1.0"]),
        (&[(0, 0, 1), (0, 1, 0)], &["0[1]", "1"]),
        (&[(2, 3, 0), (1, 3, 0), (2, 3, 4)], &["2.3", "2.3[4]", "3"]),
    ] {
        assert_eq!(keys(&run(&storing_to(resources), "", &json!({})).0), expected);
    }
}

#[test]
fn inputs_may_always_give_the_set_and_the_element() {
    let (memory, _) =
        run(&storing_to(&[(1, 0, 2)]), "", &json!({"ssbo": {"1.0[2]": {"u32": [0, 9]}}}));
    assert_eq!(memory, json!({"ssbo": {"1.0[2]": {"u32": [7, 9]}}}));
    let (_, output) = run(&storing_to(&[(1, 0, 2)]), "", &json!({"ssbo": {"1:0": {"u32": [0]}}}));
    assert_eq!(output.status, 2);
    assert_has(&output.err, &["`ssbo.1:0`", "`set.binding[element]`"]);
}

#[test]
fn a_run_says_what_it_guessed() {
    let (_, output) = run(&data("vulkan/float-rtz.nir"), "", &json!({}));
    assert_has(
        &output.err,
        &[
            "read as Mesa 26.2 numbers them: 32-bit floats round toward zero",
            "is a guess; add and correct this line: `decl_struct ",
        ],
    );
    assert!(!run(&data("vulkan/layout-offsets.nir"), "", &json!({})).1.err.contains("guess"));
}

#[test]
fn the_float_controls_are_numbered_as_the_dumps_release_does() {
    for (field, mode, expected) in [
        ("min_subgroup_size: 1", 0x10, "Mesa 26.2 numbers them: 32-bit denormals are flushed"),
        ("subgroup_size: 2", 0x2000, "Mesa 24.1 to 25 numbers them: 32-bit denormals are flushed"),
        ("subgroup_size: 2", 0x10, "Mesa 24.1 to 25 numbers them: denormals are kept"),
        ("source_sha1: {0x0}", 0x80000, "Mesa 23.3 numbers them: 32-bit floats round toward zero"),
    ] {
        let text = shader(&format!("float_controls_execution_mode: {mode:#010x}\n{field}"), "");
        assert_has(&messages(&text, nirlab::text::Severity::Note).concat(), &[expected]);
    }
}

#[test]
fn members_without_names_keep_their_places_through_passes_and_printing() {
    let dump =
        std::fs::read_to_string(path("tests/passes/lower_printf/nameless-members.nir")).unwrap();
    for passes in ["", "lower_printf", "opencl_kernel", "opt_cse, opt_dce"] {
        assert_eq!(
            run(&dump, passes, &json!({})).0["printf"]["text"],
            "format 1: 11 22 33\n",
            "{passes}"
        );
    }
    assert_eq!(
        run(&lower("cleanup", &dump).text, "", &json!({})).0["printf"]["text"],
        "format 1: 11 22 33\n"
    );
    let unused_first = shader(
        "",
        "32 %0 = deref_var &s (ssbo S)\n32 %1 = deref_struct &%0-> (ssbo int)\n\
        32 %2 = deref_struct &%0-> (ssbo int)\n32 %3 = load_const (1)\n@store_deref (%2, %3)",
    );
    assert_has(&lower("opt_dce", &unused_first).text, &["%2 = deref_struct &%0->#1 "]);
}

#[test]
fn a_ray_payload_is_an_input_and_a_result() {
    let code = "32 %0 = deref_var &hits (shader_call_data uint)\n32 %1 = @load_deref (%0)\n32 %2 = iadd %1, %1\n@store_deref (%0, %2)";
    let text = shader("decl_var shader_call_data INTERP_MODE_NONE none uint hits", code);
    let (memory, _) = run(&text, "cleanup", &json!({"variables": {"hits": {"u32": [21]}}}));
    assert_eq!(memory["variables"]["hits"]["u32"], json!([42]));
}

#[test]
fn a_uniforms_initializer_is_its_value_unless_the_inputs_give_one() {
    let code = "32 %0 = deref_var &table (uniform uint[2])\n32 %1 = deref_array &(*%0)[1] (uniform uint)\n\
        32 %2 = @load_deref (%1)\n32 %3 = load_const (0)\n@store_ssbo (%2, %3, %3)";
    let text = shader(
        "decl_var uniform INTERP_MODE_NONE none uint[2] table (0, 0, 0) = { { 0x00000005 }, { 0x00000009 } }",
        code,
    );
    for passes in ["", "lower_io"] {
        assert_eq!(run(&text, passes, &json!({})).0["ssbo"]["0"]["u32"][0], 9);
        let given = json!({"uniforms": {"table": {"u32": [1, 2]}}});
        assert_eq!(run(&text, passes, &given).0["ssbo"]["0"]["u32"][0], 2);
    }
}

#[test]
fn a_lowered_access_is_found_by_its_location_when_base_is_renumbered() {
    let declarations = "decl_var shader_out INTERP_MODE_NONE none vec4 position (VARYING_SLOT_POS.xyzw, 0, 0)\n\
        decl_var shader_out INTERP_MODE_NONE none vec2 uv (VARYING_SLOT_VAR0.xy, 0, 0)";
    let code = "32 %0 = load_const (0)\n32 %1 = load_const (7)\n\
        @store_output (%1, %0) (base=1, range=0, wrmask=x, component=1, io location=VARYING_SLOT_VAR0 slots=1)";
    let (memory, _) = run(&shader(&format!("outputs: 2\n{declarations}"), code), "", &json!({}));
    assert_eq!(memory["outputs"], json!({"uv": {"u32": [null, 7]}}));
}

#[test]
fn an_index_that_cannot_be_read_is_not_taken_as_zero() {
    let text = shader("", "32 %0 = load_const (0)\n32 %1 = @load_shared (%0) (base=four)");
    assert_has(
        &messages(&text, nirlab::text::Severity::Warning).concat(),
        &["the `base` of this load_shared cannot be read"],
    );
    assert_eq!(run(&text, "", &json!({})).1.status, 3);
}
