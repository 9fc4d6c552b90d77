//! Quick fixes.

use crate::support::*;
use nirlab::text::assist::{Document, Fix};
use nirlab::text::{self, Contents};

fn apply(text: &str, fix: &Fix) -> String {
    let mut units: Vec<_> = text.encode_utf16().collect();
    for edit in fix.edits.iter().rev() {
        units.splice(edit.from as usize..edit.to as usize, edit.insert.encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}

#[test]
fn each_fix_leaves_nothing_to_report() {
    let zero = "// 💥\n32 %0 = load_const (0)\n";
    for (code, title, expected) in [
        ("32 %1 = fmull %0, %0", "Change to `fmul`", "32 %1 = fmul %0, %0"),
        ("32 %1 = @load_sbo (%0, %0)", "Change to `load_ssbo`", "@load_ssbo (%0, %0)"),
        ("32x2 %1 = fneg %7", "Define `%7` as a constant", "32x2 %7 = load_const (0, 0)\n32 %0"),
        (
            "32 %1 = deref_var &x (uniform float)",
            "Declare it",
            "decl_var uniform INTERP_MODE_NONE none float x\n32 %0",
        ),
        ("32 %1 = load_const (0x00000004 = 5)", "Make it `5`", "load_const (5)"),
        ("loop {\nloop {\nbreak", "Close the braces", "break\n    }\n}"),
        (
            "32 %0 = ineg %0\n32 %1 = ineg %0",
            "Call this one `%2`",
            "32 %2 = ineg %0\n32 %1 = ineg %2",
        ),
        ("now negate it\n32 %1 = ineg %0", "Make it a comment", "// now negate it"),
        (
            "%big = u2u64 %0;\n%less = ult %big, %big\nif (%less) {\n  store_global (%0, %big)\n}",
            "Spell it as NIR: number the values, drop `;`, add sizes, drop the parentheses of `if`, put `@` before intrinsics",
            "64 %1 = u2u64 %0\n1 %2 = ult %1, %1\nif %2 {\n  @store_global (%0, %1)\n}",
        ),
    ] {
        let text = format!("{zero}{code}");
        let fixes = Document::new(text.clone()).fixes(0);
        let fix = fixes
            .iter()
            .find(|fix| fix.title == title)
            .unwrap_or_else(|| panic!("{code}: {fixes:?}"));
        let fixed = apply(&text, fix);
        assert_has(&fixed, &[expected]);
        assert_eq!(text::read(&fixed).diagnostics, [], "{fixed}");
        assert_eq!(Contents::of(&fixed).entries.len(), 1);
    }
}

#[test]
fn code_with_no_size_at_all_can_be_respelled() {
    let text = "%a = load_const (1.5, 2.5)\n%b = fneg %a.y";
    let fixes = Document::new(text.into()).fixes(0);
    assert_eq!(apply(text, &fixes[0]), "32x2 %0 = load_const (1.5, 2.5)\n32 %1 = fneg %0.y");
}

#[test]
fn a_fix_that_would_break_the_shader_is_not_offered() {
    // A constant is no deref, and `fadd` takes two operands.
    for text in
        ["32 %1 = @load_deref (%0)", "32 %0 = undefined\n32 %1 = faddd %0", "%1 = OpTypeFloat 32"]
    {
        assert!(!text::read(text).diagnostics.is_empty());
        assert!(Document::new(text.into()).fixes(0).is_empty(), "{text}");
    }
}

#[test]
fn a_guessed_struct_can_be_declared() {
    let text = shader(
        "decl_var uniform INTERP_MODE_NONE none Light light (0, 0, 0)",
        "32 %0 = deref_var &light (uniform Light)\n32 %1 = deref_struct &%0->power (uniform float)\n32 %2 = @load_deref (%1)",
    );
    let warning = lower("lower_io", &text).warnings;
    let fix = Document::new(text.clone()).declaration_fix(0, &warning, None).unwrap();
    assert_eq!(lower("lower_io", &apply(&text, &fix)).warnings, "");
}
