//! A shader means what it means on its own platform. The values follow from the specifications of GLSL, OpenGL,
//! WebGL and WGSL.

use super::{memory, red, translated};
use crate::cli::nirlab;
use crate::support::*;
use serde_json::{Value, json};

fn toy(declarations: &str, code: &str) -> String {
    format!("{declarations}\nvoid mainImage(out vec4 o, vec2 at) {{\n{code}\n}}\n")
}

fn compute(declarations: &str, code: &str) -> String {
    format!("#version 460\nlayout(local_size_x = 1) in;\n{declarations}\nvoid main() {{ {code} }}")
}

fn words(source: &str, mut inputs: Value, given: &[u32]) -> Value {
    inputs["ssbo"] = json!({"0": {"u32": given}});
    memory(source, &[], inputs)["ssbo"]["0"]["u32"].clone()
}

#[test]
fn each_dialect_has_its_own_macros() {
    let output = "layout(location = 0) out vec4 c;";
    for (start, version, is_es, is_vulkan) in [
        ("#version 100\n#define c gl_FragColor".into(), 100, true, false),
        ("precision mediump float;\n#define c gl_FragColor".into(), 100, true, false),
        ("#version 120\n#define c gl_FragColor".into(), 120, false, false),
        (format!("#version 300 es\nprecision highp float;\n{output}"), 300, true, false),
        (format!("#version 330\n{output}"), 330, false, false),
        (format!("#version 450\nuniform float plain;\n{output}"), 450, false, false),
        (
            format!("#version 400\nlayout(push_constant) uniform P {{ int p; }};\n{output}"),
            400,
            false,
            true,
        ),
        (format!("#version 450\n{output}\n// language: opengl"), 450, false, false),
    ] {
        let code =
            "void main() {\nfloat sum = float(__VERSION__);\n#ifdef GL_ES\nsum += 1000.0;\n#endif
            #if defined(VULKAN)\nsum += 2000.0;\n#endif\nc = vec4(sum);\n}";
        let expected = version + 1000 * i32::from(is_es) + 2000 * i32::from(is_vulkan);
        assert_eq!(red(&format!("{start}\n{code}")), Some(expected.into()), "{start}");
    }
    assert_eq!(
        red(&toy(
            "",
            "#if GL_ES && __VERSION__ == 300 && !defined GL_core_profile\no += 3.0;\n#endif"
        )),
        Some(3.0)
    );
}

#[test]
fn a_constant_may_call_the_functions_of_matrices() {
    for (declarations, expected) in [
        ("const mat2 m = transpose(mat2(1, 2, 3, 4)); const float x = m[0][1];", 3.0),
        ("const mat2 m = mat2(2), n = inverse(m); const float x = n[1][1];", 0.5),
        (
            "const float d = determinant(mat2(1, 2, 3, 4)); const int N = 2; float a[N], x = d;",
            -2.0,
        ),
    ] {
        assert_eq!(red(&toy(declarations, "o += x;")), Some(expected), "{declarations}");
    }
}

#[test]
fn a_guess_that_decides_a_branch_is_told() {
    let both = "#version 450\n#ifdef VULKAN\n#define ID gl_VertexIndex\n#else\n#define ID gl_VertexID\n#endif
        void main() { gl_Position = vec4(ID); }";
    assert_has(
        &nirlab(&["opt", "-"], both).err,
        &["warning", "taken as `vulkan`", "// language: opengl"],
    );
    assert_eq!(nirlab(&["opt", "-", "--language", "opengl"], both).err, "");
}

#[test]
fn a_browser_starts_each_variable_at_zero_each_time() {
    for (declarations, code, expected) in [
        ("", "for (float i; i++ < 3.;) for (float j; j++ < 4.;) o += 1.;", 12.0),
        ("#define F float", "for (int i; i < 3; i++) { F a = 1., b; b += a; o += b; }", 3.0),
        (
            "struct S { vec2 v; int n[2]; };",
            "for (int i; i < 2; i++) { S s, t[2]; t[1].n[1] += 2; s.v++; o += s.v.y + float(t[1].n[1]); }",
            6.0,
        ),
        (
            "float total; mat2 turn; vec3 list[2];",
            "total += 2.; o += total + turn[1].y + list[1].z;",
            2.0,
        ),
        (
            "void add(out float x, out vec2 y[2]) { x += 1.; y[0].x++; }",
            "float x = 5.; vec2 y[2]; add(x, y); add(x, y); o += x + y[0].x;",
            2.0,
        ),
        (
            "void leave(out float x) { if (iTime < 9.) return; x = 1.; }",
            "float x = 5.; leave(x); o += x + 4.;",
            4.0,
        ),
        ("", "float x; if (at.x > 9.) x = 1.; float y; y = y + 7.; o = vec4(x + y);", 7.0),
    ] {
        assert_eq!(red(&toy(declarations, code)), Some(expected), "{code}");
    }
    assert_eq!(red("precision highp float; void main() { gl_FragColor.r += 0.5; }"), Some(0.5));
    // OpenGL promises nothing of the kind.
    assert_eq!(red("#version 330\nout vec4 c;\nvoid main() { float x; c = vec4(x); }"), None);
    // A zero that nothing can read is left out.
    assert_eq!(
        translated(toy("", "vec4 c; c = at.xyxy; o = c;")),
        translated(toy("", "vec4 c = at.xyxy; o = c;"))
    );
}

#[test]
fn a_shader_may_have_names_that_later_versions_took() {
    let old = |declarations: &str, value: &str| {
        format!("#version 120\n{declarations}\nvoid main() {{ gl_FragColor = vec4({value}); }}")
    };
    for source in [
        old("float round(float x) { return 7.0; }", "round(gl_FragCoord.x)"),
        old(
            "float inverse(float x) { return 1.0 / x; }\nconst float flat = 0.5, sample = 5.0;",
            "inverse(flat) + sample",
        ),
        old(
            "struct buffer { float patch; };\nint max(int a, int b) { return 7; }",
            "buffer(float(max(1, 2))).patch",
        ),
        toy(
            "float fma(float a, float b, float c) { return 3.; }\nfloat max3(vec3 v) { return 4.; }",
            "o += fma(at.x, 1., 1.) + max3(at.xyx);",
        ),
        toy(
            "#define color 3.\n#define main 4.\n#define vec4_ x",
            "float shared = color; o += shared + main;",
        ),
        toy(
            "float f(vec3 iResolution) { return iResolution.z; }",
            "o += f(vec3(5)) + iResolution.x;",
        ),
        "#define mainImage(o, at) o += 7.\n".into(),
    ] {
        assert_eq!(red(&source), Some(7.0), "{source}");
    }
    let source = old("uniform sampler2D texture;", "texture2D(texture, vec2(0.5))");
    let inputs = json!({"textures": {"texture": {"extent": [1, 1, 1], "f32": [7, 0, 0, 1]}}});
    assert_eq!(memory(&source, &[], inputs)["outputs"]["old_FragColor"]["f32"][0], 7.0);
}

#[test]
fn a_uniform_holds_its_initializer_until_it_is_set() {
    let declarations = "buffer B { uint o[]; }; struct S { bool on; mat2 m; };
        uniform int n = -3; uniform float list[2] = float[](0.1, 20.0); uniform S s = S(true, mat2(1, 2, 3, 4));";
    let source = compute(
        declarations,
        "o[0] = -n; o[1] = floatBitsToUint(list[0]); o[2] = s.on ? uint(s.m[1].x) : 0;",
    );
    assert_eq!(words(&source, json!({}), &[0; 3]), json!([3, 0.1_f32.to_bits(), 3]));
    assert_eq!(words(&source, json!({"uniforms": {"n": {"i32": [-8]}}}), &[0; 3])[0], 8);
}

#[test]
fn assigned_locations_and_bindings_avoid_stated_ones() {
    let nir = translated(
        "#version 420\nin vec2 first; in mat2 turn; layout(location = 2) in vec4 stated[2]; in float last;
        out vec4 normal; layout(location = 0) out vec4 colour;
        uniform sampler2D open; layout(binding = 0) uniform sampler2D fixed_; uniform U { float u; };
        void main() { colour = last + texture(open, first) * u; normal = texture(fixed_, first); }",
    );
    assert_has(
        &nir,
        &[
            "last (VARYING_SLOT_VAR1.",
            "first (VARYING_SLOT_VAR0.",
            "normal (FRAG_RESULT_DATA1",
            "turn (VARYING_SLOT_VAR4",
            "open (~0, 0, 1)",
            "fixed_ (~0, 0, 0)",
            "binding=0, desc_type=UBO",
        ],
    );
}

#[test]
fn an_atomic_counter_lives_at_its_binding_and_offset() {
    let declarations = "buffer B { uint o[]; };
        layout(binding = 2, offset = 12) uniform atomic_uint pair[2]; layout(binding = 2, offset = 4) uniform atomic_uint one;";
    let code = "o[0] = atomicCounterDecrement(one); o[1] = atomicCounterSubtract(pair[1], 4u); o[2] = atomicCounter(pair[1]);";
    let inputs = json!({"counters": {"2": {"u32": [10, 20, 30, 40, 50]}}});
    assert_eq!(words(&compute(declarations, code), inputs, &[0; 3]), json!([19, 50, 46]));
}

#[test]
fn opengls_built_ins_keep_their_meaning() {
    let inputs = json!({"system": {"instance_id": {"u32": [2]}, "base_instance": {"u32": [5]}}});
    for (name, expected) in [("gl_InstanceID", 2.0), ("gl_InstanceIndex", 7.0)] {
        let source = format!("#version 450\nvoid main() {{ gl_Position = vec4({name}); }}");
        assert_eq!(
            memory(&source, &[], inputs.clone())["outputs"]["gl_Position"]["f32"][0],
            expected
        );
    }
    let centres = "#version 150\nlayout(pixel_center_integer) in vec4 gl_FragCoord;\nout vec4 c;\nvoid main() { c = gl_FragCoord; }";
    assert_has(&translated(centres), &["pixel_center_integer: true"]);
}

#[test]
fn wgsl_stays_within_its_variables_unless_asked_not_to() {
    let source = "enable subgroups;\n@group(0) @binding(0) var<storage, read_write> o: array<u32>;
        var<private> pair: array<u32, 2>;
        @compute @workgroup_size(1) fn main() { pair[o[0]] = 9; o[1] = subgroupAdd(pair[1]); o[2] = o[o[0] + 50]; }";
    assert_eq!(words(source, json!({}), &[7, 0, 0, 4]), json!([7, 9, 4, 4]));
    assert_has(&translated(source), &["umin"]);
    assert!(!translated(format!("{source}\n// language: wgsl-unguarded")).contains("umin"));
}

#[test]
fn a_wgsl_discard_leaves_a_helper_for_derivatives() {
    let source = "fn clip(x: f32) -> f32 { if x < 1.0 { discard; } return 3.0 * x; }
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f { return vec4f(dpdx(clip(at.x))); }";
    let outputs = memory(source, &[], json!({"pixel": [1, 0, 2]}))["outputs"].clone();
    assert_eq!(outputs.as_object().unwrap().values().next().unwrap()["f32"][0], 3.0);
    let ends_in_it = "@fragment fn main(@location(0) c: vec4f) -> @location(0) vec4f { if c.a > 0.5 { return c; } else { discard; } }";
    assert_has(&translated(ends_in_it), &["@demote"]);
}

#[test]
fn a_channel_is_what_the_shader_samples_it_as() {
    let code = "o = texture(iChannel0, at.xyx) + texture(iChannel1, at) + texelFetch(iChannel2, ivec3(0), 0) + sky(iChannel3);";
    let source = toy("vec4 sky(samplerCube s) { return texture(s, vec3(1)); }", code);
    let types = [
        "samplerCube iChannel0",
        "sampler2D iChannel1",
        "sampler3D iChannel2",
        "samplerCube iChannel3",
    ];
    assert_has(&translated(&source), &types);
    assert_has(&translated(source + "// iChannel0: 3d"), &["sampler3D iChannel0"]);
}

#[test]
fn a_material_gets_the_names_of_three_js() {
    let vertex = "#include <common>\n#include <fog_pars_vertex>\nvarying vec2 vUv;
        void main() {\nvUv = uv * PI;\n#include <begin_vertex>\n#include <project_vertex>\n}";
    assert_has(
        &translated(vertex),
        &["VERTEX", "vec2 uv", "vec3 position", "mat4 modelViewMatrix"],
    );
    let shadowed =
        translated("void main() { vec3 normal = position; gl_Position = vec4(normal, 1.0); }");
    assert!(!shadowed.contains("none vec3 normal (VERT"), "{shadowed}");
    // sRGB has 0.5 at a linear 0.214.
    let encoded =
        red("void main() { gl_FragColor = vec4(0.21404);\n#include <colorspace_fragment>\n}");
    assert!((encoded.unwrap() - 0.5).abs() < 1e-3);
}
