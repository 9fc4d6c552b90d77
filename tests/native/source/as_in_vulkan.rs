//! Values that the specifications of Vulkan and GLSL give.

use crate::cli::nirlab;
use crate::pictures::pixels;
use crate::running::saved;
use crate::support::*;
use serde_json::{Value, json};

/// The final memory of a compute shader that fills the words `o`.
#[track_caller]
fn run(declarations: &str, code: &str, mut inputs: Value) -> Value {
    let source = format!(
        "#version 450\n{declarations}\nlayout(binding = 0) buffer O {{ uint o[]; }};\nvoid main() {{ {code} }}\n// stage: compute"
    );
    inputs["ssbo"] = json!({"0": {"size": 128, "u32": []}});
    let output = nirlab(&["run", "-", "--json", "--inputs", &saved(&inputs.to_string())], source);
    assert_eq!(output.status, 0, "{}", output.err);
    serde_json::from_str(&output.out).unwrap()
}

fn words(memory: &Value, count: usize) -> Vec<u64> {
    let all = memory["ssbo"]["0"]["u32"].as_array().unwrap();
    all.iter().take(count).map(|word| word.as_u64().unwrap()).collect()
}

/// Each texel has its position in the list as its red.
fn numbered(extent: [u32; 3], levels: u32, count: u32) -> Value {
    let texels: Vec<_> = (0..count).flat_map(|number| [number, 0, 0, 1]).collect();
    json!({"extent": extent, "levels": levels, "f32": texels})
}

#[test]
fn each_face_of_a_cube_is_seen_from_inside() {
    // By Vulkan's table of faces, each of these lies in the first row and the second column.
    let directions = ["2, 1, -1", "-2, 1, 1", "1, 2, -1", "1, -2, 1", "1, 1, 2", "-1, 1, -2"];
    let lookup = |(at, it)| format!("o[{at}] = uint(textureLod(sky, vec3({it}), 0.0).r + 0.5);");
    let code: String = directions.iter().enumerate().map(lookup).collect();
    let sky = numbered([2, 2, 6], 1, 24);
    let memory = run("uniform samplerCube sky;", &code, json!({"textures": {"sky": sky}}));
    assert_eq!(words(&memory, 6), [1, 5, 9, 13, 17, 21]);
    // Sampling leaves it as it was given.
    assert_eq!(memory["textures"]["sky"]["f32"][4 * 23], 23.0);
}

#[test]
fn depth_halves_with_each_level_and_layers_do_not() {
    let code = "o[0] = textureSize(t, 1).z; o[1] = uint(texelFetch(t, ivec3(0, 0, 1), 1).r);
        o[2] = uint(texelFetch(t, ivec3(0), 2).r);";
    for (kind, count, expected) in [("3D", 19, [2, 17, 18]), ("2DArray", 24, [4, 17, 20])] {
        let sized = json!({"textures": {"t": numbered([2, 2, 4], 3, count)}});
        let declaration = format!("uniform sampler{kind} t;");
        assert_eq!(words(&run(&declaration, code, sized), 3), expected, "{kind}");
    }
}

#[test]
fn layers_are_the_third_side_of_an_extent() {
    let code = "o[0] = imageSize(i).y; o[1] = uint(imageLoad(i, ivec2(2, 3)).r);";
    let inputs = json!({"images": {"1": numbered([3, 1, 4], 1, 12)}});
    let memory = run("layout(binding = 1, rgba32f) uniform image1DArray i;", code, inputs);
    assert_eq!(words(&memory, 2), [4, 11]);

    let code = "o[0] = textureSize(t, 0).z; o[1] = uint(textureLod(t, vec4(0, 0, -1, 2), 0.0).r);";
    let inputs = json!({"textures": {"t": numbered([1, 1, 3], 1, 18)}});
    assert_eq!(words(&run("uniform samplerCubeArray t;", code, inputs), 2), [3, 17]);
}

#[test]
fn the_derivative_group_says_which_invocations_are_a_quad() {
    let code = "float f = float(gl_LocalInvocationID.x + 100 * gl_LocalInvocationID.y);
        o[gl_LocalInvocationIndex] = uint(dFdx(f) + 10.0 * dFdy(f));";
    for (group, expected) in [("quads", 1001), ("linear", 21)] {
        let declarations = format!(
            "#extension GL_NV_compute_shader_derivatives : require
            layout(local_size_x = 4, local_size_y = 4) in; layout(derivative_group_{group}NV) in;"
        );
        assert_eq!(words(&run(&declarations, code, json!({})), 16), [expected; 16], "{group}");
    }
}

#[test]
fn atan_follows_ieee_754_at_zero_and_infinity() {
    let inf = f32::INFINITY;
    for (y, x) in [(-0.0, -2.0), (0.0, -2.0), (inf, inf), (-inf, -inf), (3.0, -inf), (-inf, 1.0)] {
        let code = "o[0] = uint(round(100.0 * atan(p.x, p.y) + 1000.0));";
        let inputs = json!({"uniforms": {"p": {"u32": [f32::to_bits(y), f32::to_bits(x)]}}});
        let expected = (100.0 * f32::atan2(y, x) + 1000.0).round() as u64;
        assert_eq!(words(&run("uniform vec2 p;", code, inputs), 1), [expected], "{y}, {x}");
    }
}

#[test]
fn a_file_is_drawn_the_same_way_up_as_the_page_draws_it() {
    let colour = "vec4(gl_FragCoord.y - 0.5, 0.0, 0.0, 1.0)";
    for (source, top) in [
        (format!("void main() {{ gl_FragColor = {colour}; }}"), 255),
        (
            format!(
                "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() {{ c = {colour}; }}"
            ),
            0,
        ),
    ] {
        let file = saved(&source);
        assert_eq!(nirlab(&["draw", "-", "--size", "2", "-o", &file], &source).status, 0);
        assert_eq!(pixels(&file)[0][0], top, "{source}");
    }
}

#[test]
fn an_access_past_an_array_reaches_no_other_variable() {
    let declarations =
        "decl_var shader_in INTERP_MODE_NONE none float[2] a (VERT_ATTRIB_GENERIC0.x, 0, 0)
        decl_var shader_out INTERP_MODE_NONE none float[3] b (VARYING_SLOT_VAR0.x, 0, 0)";
    for (from, to, loads, stores) in [(1, 2, 1, 1), (2, 2, 0, 1), (0, 3, 1, 0), (0, -1, 1, 0)] {
        let code = format!(
            "32 %0 = deref_var &a (shader_in float[2])\n32 %1 = deref_array &(*%0)[{from}] (shader_in float)
            32 %2 = deref_var &b (shader_out float[3])\n32 %3 = deref_array &(*%2)[{to}] (shader_out float)
            32 %4 = @load_deref (%1)\n@store_deref (%3, %4) (wrmask=x)"
        );
        let text = shader(declarations, &code).replace("COMPUTE", "VERTEX");
        let lowered = nirlab(&["opt", "-", "-p", "lower_io"], text);
        let counts = ["@load_input", "@store_output"].map(|op| lowered.out.matches(op).count());
        assert_eq!(counts, [loads, stores], "{from} to {to}");
        assert_eq!(lowered.err.contains("a constant index lies outside"), loads + stores < 2);
    }
}

#[test]
fn the_initializers_of_matrices_and_structs_become_stores() {
    let code = "decl_var INTERP_MODE_NONE none S[2] s = { { { 1.000000 }, { 2.000000, 3.000000, 4.000000, 5.000000 } }, { { 6.000000 }, { 7.000000, 8.000000, 9.000000, 10.000000 } } }
        32 %0 = load_const (0)\n32 %1 = deref_var &s (function_temp S[2])
        32 %2 = deref_array &(*%1)[1] (function_temp S)\n32 %3 = deref_struct &%2->m (function_temp mat2)
        32 %4 = deref_array &(*%3)[1] (function_temp vec2)\n32x2 %5 = @load_deref (%4)\n@store_ssbo (%5, %0, %0) (wrmask=xy)";
    let text = shader("decl_struct S { float k; mat2 m; }", code);
    let passes = "lower_variable_initializers, lower_vars_to_ssa, cleanup";
    let lowered = nirlab(&["opt", "-", "-p", passes], text).out;
    assert_has(&lowered, &["(9.000000, 10.000000)"]);
    assert!(!lowered.contains("deref"), "{lowered}");
}
