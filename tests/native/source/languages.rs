//! GLSL and WGSL as people write them, and source in each command.

use super::{refusal, translated};
use crate::cli::nirlab;
use crate::pictures::pixels;
use crate::running::saved;
use crate::support::*;
use nirlab::course::{Lesson, Sources};
use nirlab::source::{Language, as_named};

const WEBGL: &str = "precision mediump float;
uniform sampler2D texture;
uniform float gain;
varying vec2 uv;
void main() {
    vec4 sample = texture2D(texture, uv);
    gl_FragColor = gain * sample;
}
";

const WGSL: &str = "@vertex fn place() -> @builtin(position) vec4f { return vec4f(1.0); }
@fragment fn paint() -> @location(0) vec4f { return vec4f(0.0, 1.0, 0.0, 1.0); }
";

#[test]
fn the_glsl_of_webgl_and_opengl_is_read() {
    let nir = translated(WEBGL);
    assert_has(
        &nir,
        &["MESA_SHADER_FRAGMENT", "decl_var uniform INTERP_MODE_NONE none float gain", ")tex "],
    );
    assert!(nir.contains("uv (VARYING_SLOT_VAR0.xy") && nir.contains("(FRAG_RESULT_DATA0.xyzw"));
    let es = "// A comment\n#version 300 es\nin vec4 a;\nuniform mat4 m;\nvoid main() { gl_Position = m * a + float(gl_VertexID); }";
    assert_has(
        &translated(es),
        &["MESA_SHADER_VERTEX", "VERT_ATTRIB_GENERIC0", "SYSTEM_VALUE_VERTEX_ID"],
    );
    assert_has(
        &translated("#version 120\nvoid main() { gl_Position = ftransform(); }"),
        &["old_Vertex"],
    );
}

#[test]
fn source_as_it_is_pasted_gives_what_clean_source_does() {
    let clean = translated(WEBGL);
    let fenced = format!("```glsl\n{WEBGL}```\n");
    for pasted in [
        format!("\u{feff}{WEBGL}"),
        WEBGL.replace('\n', "\r\n"),
        WEBGL.replace('\n', "\r"),
        WEBGL.replace(' ', "\u{a0}"),
        fenced,
    ] {
        assert_eq!(translated(&pasted), clean, "{pasted:?}");
    }
}

#[test]
fn a_log_that_shows_its_source_is_still_nir() {
    let log = format!("GLSL source:\n{WEBGL}\n{}", data("runs/collatz.early.nir"));
    assert_eq!(Language::of(&log), None);
    assert_eq!(Language::of("// from void main()\n32 %1 = fadd %0, %0"), None);
    assert_eq!(
        Language::of("void main() { int x = 7; x = 32 % x; /* 32 %1 = fadd */ }"),
        Some(Language::Glsl)
    );
}

#[test]
fn a_shadertoy_image_knows_its_size_and_takes_a_time() {
    let (source, drawn) = (
        "void mainImage(out vec4 c, vec2 p) { c = vec4(p / iResolution.xy, iTime, 0.0); }",
        saved("where the toy goes"),
    );
    let time = saved(r#"{"uniforms": {"iTime": {"f32": [1.0]}}}"#);
    for (flags, blue) in [(&[][..], 0), (&["--inputs", &time], 255)] {
        assert_eq!(
            nirlab(&[&["draw", "-", "--size", "2", "-o", &drawn], flags].concat(), source).status,
            0
        );
        assert_eq!(
            pixels(&drawn),
            [[64, 191], [191, 191], [64, 64], [191, 64]].map(|[r, g]| [r, g, blue, 255])
        );
    }
}

#[test]
fn errors_are_at_their_lines() {
    assert_has(
        &refusal(WEBGL.replace("gain * ", "gian * ")),
        &["<stdin>:7:20: error: `gian`: undeclared"],
    );
    assert_has(
        &refusal(WGSL.replace("vec4f(0.0,", "vec4f(nought,")),
        &["<stdin>:2:59: error:", "nought"],
    );
    let sparse = "#version 450\n#extension GL_ARB_sparse_texture2 : require\nuniform sampler2D t;\nvoid main() {\n vec4 v; sparseTextureARB(t, gl_FragCoord.xy, v);\n}";
    assert_has(
        &refusal(sparse),
        &["<stdin>:5:2: error: nirlab does not support OpImageSparseSampleImplicitLod"],
    );
    assert_has(&refusal("fn helper() {}"), &["no entry point"]);
    assert_has(&refusal(format!("{WEBGL}{}", " ".repeat(1 << 20))), &["over the limit of 1 MiB"]);
}

#[test]
fn a_counterexample_names_the_source_line() {
    let source = "#version 450\nlayout(binding = 0) buffer B { float x; int e; };\nlayout(local_size_x = 1) in;\nvoid main() {\n  x = frexp(x, e);\n}";
    let output = nirlab(&["check", "-", "-p", "lower_frexp(exact=false)"], source);
    assert_eq!(output.status, 1);
    assert_has(&output.out, &["differs after lower_frexp", "first differ in line 5"]);
}

#[test]
fn the_stage_and_the_entry_point_can_be_chosen() {
    let either = "#version 450\nin vec4 a;\nout vec4 b;\nvoid main() { b = a; }\n";
    let guessed = nirlab(&["opt", "-", "-v"], either);
    assert_has(
        &(guessed.err + &guessed.out),
        &["taken as a fragment shader", "MESA_SHADER_FRAGMENT"],
    );
    assert_has(&nirlab(&["opt", "-", "--stage", "vertex"], either).out, &["MESA_SHADER_VERTEX"]);
    assert_eq!(as_named(either.into(), "a.vert"), format!("{either}// stage: vertex\n"));
    assert_eq!(as_named(WEBGL.into(), "a.frag"), WEBGL);

    assert_has(&nirlab(&["list", "-"], WGSL).out, &["vertex", "place", "fragment", "paint"]);
    assert_has(&translated(WGSL), &["impl place"]);
    for choice in [["--entry", "paint"], ["--shader", "2"], ["--stage", "fragment"]] {
        assert_has(&nirlab(&["opt", "-", choice[0], choice[1]], WGSL).out, &["impl paint"]);
    }
    assert_has(
        &nirlab(&["opt", "-", "--entry", "main"], WGSL).err,
        &["no entry point `main`", "`place`, `paint`"],
    );
    let drawn = saved("where the fragment entry goes");
    nirlab(&["draw", "-", "--size", "1", "-o", &drawn], WGSL);
    assert_eq!(pixels(&drawn), [[0, 255, 0, 255]]);
}

#[test]
fn links_and_reports_hold_the_source() {
    let link = nirlab(&["link", "-", "-p", "lower_io", "--entry", "paint"], WGSL).out;
    let opened = nirlab::playground::open_link(&link).unwrap();
    assert_eq!((&*opened.work.input, opened.work.view.shader, opened.notice), (WGSL, 1, None));
    assert_has(&nirlab(&["opt", link.trim()], "").out, &["impl paint", "@store_output"]);
    for base in ["http://localhost/", "https://example.org/"] {
        let report = nirlab(&["report", "-", "-p", "lower_io", "--base", base], WEBGL).out;
        assert!(
            report.contains("gl_FragColor = gain * sample;") && report.contains("no difference"),
            "{report}"
        );
    }
    let compared =
        nirlab(&["check", "subgroups/votes.comp", "subgroups/votes.spv", "--runs", "20"], "");
    assert_has(&compared.out, &["no difference"]);
}

#[test]
fn an_exercise_can_be_about_source() {
    let start = "@group(0) @binding(0) var<storage, read_write> x: u32;\n@compute @workgroup_size(1) fn main() { x = x * 2u; }\n";
    let lesson = format!(
        "# Title\n\n## Step\n\n```shader\n{start}```\n\n```exercise\nedit: shader\nat most: 0 imul | Add instead.\n```\n"
    );
    let is_solved = |operation: &str| {
        let step = Lesson::read(&lesson).unwrap().steps.remove(0);
        let mut attempt = step.scene.work;
        attempt.input = start.replace("x * 2u", operation);
        let compiled = |text: &str| (text.to_owned(), super::glslang::compiled(text).unwrap());
        let sources = Sources(vec![compiled(start), compiled(&attempt.input)]);
        step.exercise.unwrap().grade(&attempt, &sources).is_solved
    };
    assert_eq!(["x * 2u", "x + 2u", "x + x"].map(is_solved), [false, false, true]);
}
