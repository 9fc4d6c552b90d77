//! A misspelt word gets a message at that word, with the right one.

use crate::support::*;
use nirlab::text;

const CODE: &str = "32 %8 = ineg %0";

#[track_caller]
fn assert_points_at(text: &str, word: &str, meant: &str) {
    let diagnostics = text::read(text).diagnostics;
    let found = diagnostics.iter().find(|it| it.message.contains(&format!("mean `{meant}`")));
    assert_eq!(found.map(|it| &text[it.span.range()]), Some(word), "{text}: {diagnostics:?}");
}

#[test]
fn in_a_line_of_code_wherever_that_stands() {
    for (line, word, meant) in [
        ("32 %2 = fmull %0, %0", "fmull", "fmul"),
        ("%2 = fdad %0, %0", "fdad", "fadd"),
        ("32 %2 = @load_sbo (%0, %0)", "load_sbo", "load_ssbo"),
        ("vec1 32 ssa_2 = intrinsic load_inptu (ssa_0) ()", "load_inptu", "load_input"),
        ("stor_ssbo (%0, %0, %0)", "stor_ssbo", "@store_ssbo"),
        ("@barier", "barier", "barrier"),
        ("32 %2 = lod_const (0)", "lod_const", "load_const"),
        ("32 %2 = deref_vra &x (uniform float)", "deref_vra", "deref_var"),
        ("32x4 %2 = (float32)txll %0 (coord), 2D", "txll", "txl"),
        ("32 %2 = @load_input (%0) (bsae=1)", "bsae", "base"),
        ("32 %2 = @load_ssbo (%0, %0) (access=volatil)", "volatil", "volatile"),
        ("@store_ssbo (%0, %0, %0) (write_mask=x)", "write_mask", "wrmask"),
        ("@store_ssbo (%0, %0, %0) (wrmask=xyq)", "xyq", "xyz"),
        ("@store_ssbo (%0, %0, %0) (wrmask=xyzd)", "xyzd", "xyzw"),
        ("32 %2 = deref_var &x (unifrom float)", "unifrom", "uniform"),
        ("decl_var shader_inn INTERP_MODE_NONE none vec4 x (0, 0, 0)", "shader_inn", "shader_in"),
        ("decl_vra shader_in INTERP_MODE_NONE none vec4 x (0, 0, 0)", "decl_vra", "decl_var"),
        ("} esle {", "esle", "else"),
        ("lop {", "lop", "loop"),
        ("brake", "brake", "break"),
    ] {
        for text in [format!("{line}\n{CODE}"), format!("{CODE}\n{line}"), shader("", line)] {
            assert_points_at(&text, word, meant);
        }
    }
}

#[test]
fn in_the_stage() {
    for word in ["MESA_SHADER_FRAGMNT", "MESA_SHADR_FRAGMENT", "fragment"] {
        assert_points_at(&format!("shader: {word}\n{CODE}"), word, "MESA_SHADER_FRAGMENT");
    }
    assert_points_at(&format!("shadr: MESA_SHADER_VERTEX\n{CODE}"), "shadr", "shader");
}

#[test]
fn a_misspelt_else_does_not_join_the_arms() {
    assert!(text::read(&format!("if %1 {{\n{CODE}\n}} els {{\n}}")).has_errors());
}

#[test]
fn an_intrinsic_without_its_sign_is_read_with_a_warning() {
    let text = format!("{CODE}\nstore_ssbo (%8, %0, %0)");
    assert_eq!(ops(&read(&text)), ["ineg", "store_ssbo"]);
    assert_has(&messages(&text, text::Severity::Warning).concat(), &["2:1", "`@store_ssbo`"]);
}
