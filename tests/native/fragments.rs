//! What a fragment shader gets from the fixed parts of a GPU, and gives to them.

use crate::cli::nirlab;
use crate::pictures::pixels;
use crate::running::{run, saved};
use serde_json::{Value, json};

fn fragment(declarations: &str, colour: &str) -> String {
    format!(
        "#version 450\n{declarations}\nlayout(location = 0) out vec4 ink;\nvoid main() {{ ink = {colour}; }}"
    )
}

#[track_caller]
fn ink(source: &str, passes: &str, inputs: Value) -> Value {
    let (memory, output) = run(source, passes, &inputs);
    assert_eq!(output.status, 0, "{}", output.err);
    memory["outputs"]["ink"]["f32"].clone()
}

#[track_caller]
fn drawn(source: &str, passes: &str) -> Vec<[u8; 4]> {
    let file = saved("where a fragment shader goes");
    let output = nirlab(&["draw", "-", "-p", passes, "--size", "2", "-o", &file], source);
    assert_eq!(output.status, 0, "{}", output.err);
    pixels(&file)
}

const LOWERINGS: [&str; 2] = ["", "from_source, lower_io"];

/// GLSL 4.60, section 8.14.2. With one sample, the centroid and that sample are the centre.
#[test]
fn an_offset_moves_the_point_by_a_part_of_a_pixel() {
    let source = |colour| fragment("layout(location = 0) centroid in vec2 uv;", colour);
    let fixed = source("vec4(interpolateAtOffset(uv, vec2(0.25, -0.25)), uv)");
    let varying = source("vec4(interpolateAtOffset(uv, uv - 0.5), 0, 1)");
    let centred = source("vec4(interpolateAtSample(uv, 0), interpolateAtCentroid(uv))");
    for passes in LOWERINGS {
        let at = |source| ink(source, passes, json!({"pixel": [1, 0, 2]}));
        assert_eq!(at(&fixed), json!([0.875, 0.125, 0.75, 0.25]));
        assert_eq!(at(&centred), json!([0.75, 0.25, 0.75, 0.25]));
        assert_eq!(drawn(&fixed, passes)[1], [223, 32, 191, 64]);
        assert_eq!(drawn(&varying, passes)[1..3], [[223, 32, 0, 255], [32, 223, 0, 255]]);
    }
}

/// GLSL 4.60, section 4.4.2.
#[test]
fn outputs_at_one_location_make_up_one_colour() {
    let source = "#version 450
        layout(location = 0, component = 3) out float alpha;
        layout(location = 0) out float red;
        layout(location = 1) out vec4 other;
        layout(location = 0, component = 1) out vec2 middle;
        void main() { red = 1.0; middle = vec2(0.2, 0.4); alpha = 0.6; other = vec4(0.0); AND }";
    for passes in LOWERINGS {
        assert_eq!(drawn(&source.replace("AND", ""), passes), [[255, 51, 102, 153]; 4]);
    }
    let indexed = source.replace("AND", "middle[int(gl_FragCoord.x)] += red - 0.6;");
    assert_eq!(drawn(&indexed, "")[..2], [[255, 153, 102, 153], [255, 51, 204, 153]]);
}

/// Vulkan, "Input Attachment": a load gives the texel at the fragment's own place.
#[test]
fn an_input_attachment_is_read_at_the_pixel() {
    let source = |kind: &str, colour| {
        fragment(
            &format!("layout(input_attachment_index = 0, binding = 2) uniform {kind} lit;"),
            colour,
        )
    };
    let plain = source("subpassInput", "subpassLoad(lit)");
    let numbers: Vec<_> = (0..16).collect();
    let image = json!({"2": {"extent": [2, 2, 1], "f32": numbers}});
    assert_eq!(
        ink(&plain, "", json!({"pixel": [0, 1, 2], "images": image})),
        json!([8.0, 9.0, 10.0, 11.0])
    );
    let system = json!({"frag_coord": {"f32": [1.5, 0.5, 0, 1]}});
    assert_eq!(
        ink(&plain, "", json!({"system": system, "images": image})),
        json!([4.0, 5.0, 6.0, 7.0])
    );

    let sampled = source("usubpassInputMS", "vec4(subpassLoad(lit, 1))");
    let image = json!({"2": {"extent": [2, 1, 1], "samples": 2, "u32": numbers}});
    assert_eq!(
        ink(&sampled, "", json!({"pixel": [1, 0, 2], "images": image})),
        json!([12.0, 13.0, 14.0, 15.0])
    );

    let made_up = drawn(&plain, "");
    assert!(made_up[0] != made_up[1] && made_up[0] != made_up[2], "{made_up:?}");
}

/// OpenGL 4.6, section 15.2.2.
#[test]
fn a_pixel_has_one_sample_unless_the_inputs_say_otherwise() {
    let source = fragment("", "vec4(gl_SamplePosition, gl_SampleID, gl_SampleMaskIn[0])");
    for passes in ["", "from_source, lower_system_values"] {
        assert_eq!(ink(&source, passes, json!({})), json!([0.5, 0.5, 0.0, 1.0]));
        assert_eq!(drawn(&source, passes), [[128, 128, 0, 255]; 4]);
        let system = json!({"sample_id": {"u32": [2]}, "sample_mask_in": {"u32": [4]}});
        assert_eq!(ink(&source, passes, json!({ "system": system })), json!([0.5, 0.5, 2.0, 4.0]));
    }
}

/// GLSL 4.60, section 4.4.1.3.
#[test]
fn the_header_may_put_the_centres_of_pixels_at_whole_numbers() {
    let source = "shader: MESA_SHADER_FRAGMENT\npixel_center_integer: true
        decl_var shader_out INTERP_MODE_NONE none vec4 ink (FRAG_RESULT_DATA0.xyzw, 0, 0)
        impl main {\n32x4 %0 = @load_frag_coord\n32 %1 = deref_var &ink (shader_out vec4)
        @store_deref (%1, %0) (wrmask=xyzw)\n}";
    assert_eq!(ink(source, "", json!({"pixel": [3, 2, 4]})), json!([3.0, 2.0, 0.5, 1.0]));
    assert_eq!(drawn(source, "")[1], [255, 0, 128, 255]);
    assert_eq!(ink(source, "", json!({}))[0].as_f64().unwrap().fract(), 0.0);
    let given = json!([0.25, 1.5, 0.0, 1.0]);
    assert_eq!(ink(source, "", json!({"system": {"frag_coord": {"f32": given}}})), given);
}
