//! A typo gets one error, at its place.

use super::glslang::compiled;
use super::refusal;
use crate::support::*;

const SHADER: &str = "uniform float gain;
float wave(vec2 p) {
    float sum = 0.0;
    for (int k = 0; k < 4; k++) {
        if (p.x > 0.5 &&
            p.y > 0.5) {
            sum += sin(p.x);
        }
        sum *= gain;
    }
    return sum;
}

float twice(float x) { return 2.0 * x; }

void main() {
    float level = wave(gl_FragCoord.xy);
    gl_FragColor = vec4(twice(level));
}
";

#[track_caller]
fn assert_error(source: &str, place: &str, words: &str) {
    let message = refusal(source);
    assert_has(&message, &[&format!("<stdin>:{place}"), words]);
    assert_eq!(
        message.matches("error: ").count() - message.matches("syntax error: ").count(),
        1,
        "{message}"
    );
}

#[test]
fn a_misspelt_word_is_marked_and_its_neighbour_is_suggested() {
    for (right, wrong, place, words) in [
        ("void main", "viod main", "16:1", "did you mean `void`?"),
        ("float level", "flaot level", "17:5", "did you mean `float`?"),
        ("return sum", "retrun sum", "11:5", "did you mean `return`?"),
        ("*= gain", "*= gian", "9:16", "did you mean `gain`?"),
        ("= wave(", "= wvae(", "17:19", "did you mean `wave`?"),
        ("void main", "void mian", "16:6", "did you mean `main`?"),
        ("0.0;", "0.0", "3:17", "a `;` is missing"),
        ("sin(p.x);", "sin(p.x)", "7:27", "a `;` is missing"),
        ("(level));", "(level);", "18:37", "expected `)`"),
    ] {
        assert_error(&SHADER.replace(right, wrong), place, words);
    }
}

#[test]
fn a_missing_brace_is_marked_where_it_belongs() {
    let without = |line: usize, brace: &str| {
        let edit = |(number, text): (usize, &str)| {
            if number == line { text.replace(brace, "") } else { text.into() }
        };
        (1..).zip(SHADER.lines()).map(edit).collect::<Vec<String>>().join("\n")
    };
    for (line, place, opener) in
        [(8, "7:", 6), (10, "9:", 4), (12, "11:", 2), (14, "14:", 14), (19, "18:", 16)]
    {
        assert_error(&without(line, "}"), place, &format!("to close the `{{` of line {opener}"));
    }
    assert_error(&without(4, "{"), "10:5", "this `}` has no `{`");
    // A line that is only badly indented is not blamed.
    assert_error(&without(10, "}").replace("    float sum", "float sum"), "9:", "line 4");
    let wgsl = "fn f() {\n    if true {\n        return;\n}\n\n@compute @workgroup_size(1)\nfn main() {}\n";
    assert_error(wgsl, "3:", "line 2");
}

#[test]
fn a_broken_source_still_tells_what_it_is_taken_as() {
    let taken = |source: &str| {
        let taken_as = compiled(source).unwrap().taken_as;
        [taken_as.dialect, taken_as.stage]
    };
    assert_eq!(taken("viod main() { gl_FragColor = vec4(1.0); }"), ["webgl", "fragment"]);
    assert_eq!(taken(&format!("#version 120\n{SHADER}// stage: vertex")), ["opengl", "vertex"]);
    assert_eq!(taken("viod mainImage(out vec4 o, vec2 p) {}"), ["shadertoy", "fragment"]);
}
