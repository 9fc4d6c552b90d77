//! Broken input gets its place and its cause.

use crate::support::*;
use nirlab::passes::Pipeline;
use nirlab::text::Severity;

/// The code starts in line 5, after `%0`, a 32x2, and `%1`, a boolean.
fn with_values(code: &str) -> String {
    format!("impl main {{\nblock b0:\n32x2 %0 = undefined\n1 %1 = undefined\n{code}\n}}")
}

#[test]
fn each_mistake_has_one_error() {
    for (code, expected) in [
        ("32 %2 = fadd %0.x", "5:1 fadd takes 2 operands, not 1"),
        ("32 %2 = fadd %0.x %0.y", "5:19 expected a comma between operands, found `%0.y`"),
        ("32 %2 = fadd %0.x, oops", "5:20 expected an operand"),
        ("32 %2 = fneg %0.z", "5:1 the swizzle reaches past the end of %0"),
        ("32 %2 = fneg %0.q", "5:14 a swizzle has the letters"),
        ("32 %2 = fneg %0", "5:1 this fneg reads 1 of %0's components, not 2"),
        ("64 %2 = fneg %0.x", "5:1 %0 has 32 bits, but this fneg needs 64"),
        ("16 %2 = frexp_exp %0.x", "5:1 frexp_exp gives a 32-bit result"),
        ("33 %2 = undefined", "5:1 expected a size of 1, 8, 16, 32 or 64 bits"),
        ("32 %2 fneg %0.x", "5:7 expected `=`"),
        ("32 %0 = undefined", "5:1 %0 is defined twice"),
        ("32 %2 = fneg %2", "5:1 %2 is used before its definition"),
        ("8 %2 = load_const (0x100)", "5:1 `0x100` is not a 8-bit value"),
        ("32x2 %2 = load_const (0x1)", "5:1 a 32x2 constant has 2 values, not 1"),
        ("32 %2 = @load_ssbo (%0)", "5:1 load_ssbo takes 2 operands, not 1"),
        ("32 %2 = @load_ssbo (%0, %0.x)", "5:25 only ALU ops can swizzle"),
        ("@load_ssbo (%0, %1)", "5:1 load_ssbo gives a value"),
        ("32 %2 = fneg %0.x\n32 %3 = @load_deref (%2)", "6:1 %2 is not a deref"),
        ("break", "5:1 `break` stands outside any loop"),
        ("if %0 {\n}", "5:1 the condition %0 is a vector"),
        ("if %1 {\n32 %2 = undefined\n}\n32 %3 = fneg %2", "8:1 %2 is not defined on every path"),
        (
            "if %1 {\n}\n1 %2 = phi b1: %1",
            "7:1 a phi needs one operand for each predecessor of its block: b1 b2",
        ),
        ("if %1 {\n}\n1 %2 = phi b1: %1, b2: %0", "7:1 %0 is 32x2, but the phi is 1"),
        ("loop {\n} else {\n}", "6:1 this `else` has no `if`"),
        ("32 %2 = (float32)txl oops, %0 (coord)", "5:22 expected an operand"),
        ("decl_var constant int[2] a = { { 1 },\n", "5:38 this declaration is cut short"),
        ("goto b1", "5:1 `goto` is unstructured control flow"),
        ("decl_struct P { vec3 }", "5:17 expected a member's type and name"),
    ] {
        let errors = messages(&with_values(code), Severity::Error);
        assert!(
            matches!(&errors[..], [error] if error.starts_with(expected)),
            "{code}: {errors:?}"
        );
    }
}

#[test]
fn all_errors_are_reported_together() {
    let text = with_values(
        "32 %2 = fadd %0.x,\n32 %3 = fneg %2\n64 %4 = fneg %3\n32 %5 = load_const (zero)",
    );
    let lines: Vec<_> =
        messages(&text, Severity::Error).iter().map(|error| error[..1].to_owned()).collect();
    assert_eq!(lines, ["5", "7", "8"]);
}

#[test]
fn likely_slips_are_warnings() {
    for (code, expected) in [
        ("32 %2 = fneg %7", "5:14 %7 is never defined"),
        ("32 %2 = fad %0.x", "5:9 `fad` is an unknown op"),
        ("32 %2 = load_const (0x00000004 = 5)", "5:1 0x00000004 is not 5"),
        ("stop now", "5:1 this line is not NIR"),
        ("return\n32 %2 = undefined", "6:1 nothing can follow `return`"),
        ("}\n32 %2 = undefined", "6:1 the `}` above ends the function"),
    ] {
        let warnings = messages(&with_values(code), Severity::Warning);
        assert!(
            matches!(&warnings[..], [warning] if warning.starts_with(expected)),
            "{code}: {warnings:?}"
        );
    }
}

#[test]
fn text_without_nir_is_an_error() {
    for text in [
        "",
        "Dear list,\n\nit crashes.\n",
        "void main() {\n  if (x) {\n  } else {\n  }\n}",
        "%1 = OpTypeFloat 32",
    ] {
        assert_has(&messages(text, Severity::Error).concat(), &["1:1 found no NIR"]);
    }
}

#[test]
fn limits_are_named() {
    let nested = |depth| with_values(&("if %1 {\n".repeat(depth) + &"}\n".repeat(depth)));
    assert_eq!(lower(ALL_PASSES, &nested(1000)).text.matches("if %1").count(), 1000);
    assert_has(&messages(&nested(1001), Severity::Error).concat(), &["1005:1", "1,000 levels"]);
    assert_has(
        &messages(&"@nop\n".repeat(2_000_001), Severity::Error).concat(),
        &["2 million instructions"],
    );
    assert_has(&messages(&" ".repeat((256 << 20) + 1), Severity::Error).concat(), &["256 MiB"]);
    assert_eq!("opt_dce,".repeat(1000).parse::<Pipeline>().unwrap().0.len(), 1000);
    let too_long = "opt_dce,".repeat(1001).parse::<Pipeline>().unwrap_err();
    assert_has(&too_long.message, &["1,000 passes"]);
}

#[test]
fn short_lines_that_take_much_memory_meet_a_limit() {
    let operands = format!("@nop (%1{})\n", ",%1".repeat(99_999));
    for (text, limit) in [
        ("\n".repeat(10_000_001), "10 million lines"),
        ("shader: MESA_SHADER_TASK\n".repeat(1_000_003), "1 million shaders"),
        (with_values(&format!("@nop (%1{})", ",%1".repeat(3 << 20))), "8 MiB"),
        (format!("decl_var ssbo uint{} a", "[1]".repeat(400)), "1 KiB"),
        (
            with_values(&"block b1:\n".repeat(2_000_001)),
            "2 million declarations, labels and braces",
        ),
        (with_values(&operands.repeat(81)), "8 million operands"),
    ] {
        assert_has(&messages(&text, Severity::Error).concat(), &[limit]);
    }
    let literals = with_values(&format!("@barrier (1{})", ",1".repeat(150_000)));
    assert_has(&messages(&literals, Severity::Warning).concat(), &["limit of 100,000"]);
}

#[test]
fn a_listing_stops_repeating_long_names_at_the_limit_of_text() {
    let name = "n".repeat(1 << 20);
    let lines = |code: &str| (1..3000).map(|n| format!("32 %{n} = {code}\n")).collect::<String>();
    let variable =
        format!("decl_var ssbo uint[2] {name}\n32 %0 = deref_var &{name} (ssbo uint[2])\n");
    for text in [
        format!("32 %0.{name} = undefined\n{}", lines("mov %0")),
        variable + &lines("deref_array &(*%0)[1] (ssbo uint)"),
    ] {
        let printed = reprint(&text);
        assert!(printed.len() < 260 << 20 && printed.contains("%2999 = "));
    }
}

#[test]
fn a_wrong_pipeline_gets_the_valid_names() {
    for (pipeline, at, expected) in [
        ("opt_dce, lower_print", "lower_print", "the passes are lower_printf, lower_io"),
        ("lower_frexp(exakt=true)", "exakt=true", "its options are keep_nonfinite, exact"),
        ("lower_io(unit=vec3)", "unit=vec3", "unit must be scalar or vec4"),
        ("lower_printf(max_buffer_size=-1)", "max_buffer_size=-1", "from 0 to 4294967295"),
        ("opt_dce(x=1)", "x=1", "it has none"),
        ("lower_io(unit=vec4", "", "expected `,` or `)`"),
        ("opt_dce opt_dce", "o", "expected `,` between passes"),
    ] {
        let error = pipeline.parse::<Pipeline>().unwrap_err();
        assert_eq!(&pipeline[error.range], at);
        assert_has(&error.message, &[expected]);
    }
}

#[test]
fn mesas_names_for_passes_are_accepted() {
    let parse = |text: &str| text.parse::<Pipeline>().unwrap();
    assert_eq!(
        parse("nir_lower_frexp( exact ), v3d_nir_lower_io(),"),
        parse("lower_frexp(exact=true), lower_io")
    );
}
