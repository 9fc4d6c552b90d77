//! NIR as people shorten it, and quote it from memory.

use crate::cli::nirlab;
use crate::support::*;
use nirlab::text::{self, Contents, Severity};

/// The text reads as `expected`, and one of its messages has `assumption`.
#[track_caller]
fn assert_reads(text: &str, expected: &[&str], assumption: &str) {
    let printed = reprint(text);
    assert_has(&squeeze(&printed), expected);
    assert_eq!(reprint(&printed), printed);
    let said = [Severity::Warning, Severity::Note].map(|severity| messages(text, severity));
    assert_has(&said.concat().join("\n"), &[assumption]);
    lower(ALL_PASSES, text);
}

#[test]
fn operands_that_are_left_out_are_inputs() {
    for (text, expected) in [
        ("32 %2 = iadd %1, ...", "iadd %1, %3\n"),
        ("32 %2 = ffma %1 …", "ffma %1, %3, %4\n"),
        ("32 %1 = @load_ssbo (..., %4)", "@load_ssbo (%5, %4)\n"),
        ("@store_ssbo (%1, ...", "@store_ssbo (%1, %2, %3)\n"),
        ("vec1 32 ssa_1 = intrinsic load_ubo (...)", "@load_ubo (%2, %3)\n"),
        ("32 %1 = deref_array &(*%0)[...] (ssbo uint)", "[%2] (ssbo uint)\n"),
        ("if ... {\n32 %2 = ineg %0\n}", "if %3 {"),
    ] {
        assert_reads(text, &[expected], "left out is taken as an input");
    }
}

#[test]
fn indices_that_are_left_out_are_not_set() {
    for (list, kept) in [
        ("(base=1, ...)", " (base=1)"),
        ("(base=1, dest_type=flo...", " (base=1)"),
        ("(..., component=2)", " (component=2)"),
        ("...", ""),
    ] {
        let text = format!("32 %1 = @load_input (%0) {list}\nis what we get");
        assert_reads(&text, &[&format!("@load_input (%0){kept}\n")], "taken as not set");
    }
}

#[test]
fn a_value_whose_definition_is_left_out_is_an_input_of_its_size() {
    for op in ["...", "....", "<...>", "load_const (...)", "deref_var ...", "phi b0: %0, ..."] {
        let text = format!("64 %1 = {op}\n%2 = ineg %1");
        assert_reads(&text, &["64 %2 = ineg %1"], "1:1 this value's definition is left out");
    }
}

#[test]
fn a_shortened_line_may_use_any_value() {
    let text = shader("", "32 %0 = @load_ubo (%8, %8)\n@store_ssbo (...)");
    assert_has(&lower("opt_dce", &text).text, &["@load_ubo"]);
}

#[test]
fn sizes_follow_from_the_ops() {
    let text = "%1 = @load_ubo (%0, %0)\n%2 = u2u64 %1.y\n%3 = vec2 %2, %2\n%4 = ult %3, %3\n\
        ssa_5 = fmul ssa_8, ssa_9\n%6 = load_const (true)";
    let expected = ["32x2 %1", "64 %2", "64x2 %3", "1x2 %4", "32 %5", "1 %6"];
    assert_reads(text, &expected, "3:1 this value has no size; it is taken as 64x2");
    assert_eq!(reprint("> -%2 = fmul %1, %1\n> +%2 = fadd %1, %1"), "32    %2 = fadd %1, %1\n");
}

#[test]
fn a_literal_is_a_constant_of_its_operands_type() {
    for (text, constant) in [
        ("vec1 32 ssa_5 = fmul ssa_4, -0.25f", "32 %6 = load_const (0xbe800000"),
        ("16 %5 = fmul %4, 2", "16 %6 = load_const (0x4000"),
        ("64 %5 = ishl %4, 2", "32 %6 = load_const (0x00000002)"),
        ("8x2 %5 = iadd %4, -1", "8x2 %6 = load_const (0xff, 0xff)"),
        ("32 %5 = @load_ssbo (%4, 0x10)", "32 %6 = load_const (0x00000010"),
    ] {
        assert_reads(text, &[constant], "constant, `load_const");
    }
    assert_has(&messages("8 %5 = iadd %4, 300", Severity::Error)[0], &["1:17", "8-bit"]);
}

#[test]
fn a_name_stands_for_a_number() {
    let text =
        "sum = iadd ssa_start, step\n32x2 %x = vec2 sum, %step\n@store_ssbo (x, buffer, sum)";
    let expected = ["%0.sum = iadd", ".start, ", ".step\n", "%1.x = vec2 %0.sum", "(%1.x, "];
    assert_reads(text, &expected, "1:1 `sum` is taken as the value %0");
}

#[test]
fn two_fragments_share_their_inputs_by_name() {
    let pair = |second| format!("32 %1 = isub a, b\nbecomes\n32 %1 = isub {second}");
    let status = |second| nirlab(&["diff", "-", "--shader", "2"], pair(second)).status;
    assert_eq!((status("a, b"), status("b, a")), (0, 1));
    let inputs = |text: &str| -> Vec<_> {
        reprint(text)
            .split([' ', ',', '\n'])
            .filter(|word| word.len() > 4)
            .map(String::from)
            .collect()
    };
    assert!(inputs("32 %1 = isub a, b").iter().eq(inputs("32 %1 = isub b, a").iter().rev()));
}

#[test]
fn only_a_fragment_may_have_bare_names_and_trailing_words() {
    for (line, assumption, error) in [
        ("32 %2 = iadd %1, step", "`step` is taken", "found `step`"),
        ("32 total = ineg %1", "`total` is taken", "found `total`"),
        ("32 %2 = ineg %1 when it starts", "taken as a remark", "found `when`"),
        ("32 %2 = ineg %1, which is wrong", "taken as a remark", "end of the line"),
    ] {
        assert_reads(line, &["%1"], assumption);
        assert_has(&messages(&shader("", line), Severity::Error).concat(), &["4:", error]);
    }
}

#[test]
fn torn_lines_and_infix_code_stay_errors() {
    for line in [
        "32 %3 = iadd",
        "32 %3 = iadd %1",
        "32 %3 = iadd %1, %",
        "vec1 32 ssa_3 = iadd ssa_1, ss",
        "32 %3 = @load_input (%1) (base=",
        "32 %3 = iadd %1, frame 12: 16.6 ms",
        "32 %3 = iadd %1, Compiling a shader",
        "32 %3 = iadd %1, %2 MESA: warning",
        "32 %3 = @lCompiling a shader",
        "32 %3 = a + b",
        "32 %3 = %1 + ...",
        "32 %3 = iadd %1, %2 * %4",
        "32 %3 = fadd %1, sin(x)",
    ] {
        let reading = text::read(line);
        assert!(reading.has_errors() && !reading.can_be_shown(), "{line}");
    }
}

#[test]
fn code_after_a_jump_is_never_reached() {
    let code = "loop {\nbreak\n32 %1 = undefined\n@store_ssbo (%1, %1, %1)\n}";
    for text in [code.into(), shader("", code)] {
        assert_reads(&text, &["break", "block b", "%1 = undefined"], "never reached");
    }
}

#[test]
fn braces_may_share_a_line() {
    let spread = "loop {\nif %1 {\nbreak\n} else {\n32 %2 = ineg %0\ncontinue\n}\n}";
    for text in [
        "loop { if %1 { break; } else { 32 %2 = ineg %0; continue } }",
        "> loop {\n> if (%1) { break }\n> else {\n> 32 %2 = ineg %0\n> continue\n> } }",
    ] {
        assert_eq!(reprint(text), reprint(spread), "{text}");
    }
    assert_eq!(reprint("if ssa_1 { }"), reprint("if %1 {\n}"));
}

#[test]
fn the_language_around_a_fragment_is_no_part_of_it() {
    let c = "f(a,\n  impl) {\n  if (x) {\n    y++;\n  } else {\n    y--;\n  }\n";
    let fragment = "/* Turns\n * 32 %2 = ineg %1\n * into nothing.\n */\n";
    let prose = "intrinsic handling (part 2) is wrong:\n";
    let paste = [c, prose, fragment, c].concat();
    assert_eq!(Contents::of(&paste).entries.len(), 1);
    assert_eq!(reprint(&paste), "32    %2 = ineg %1\n");

    let back_end = shader("", "32 %0 = undefined") + "\n%5 = fadd %3, %4\n";
    assert_eq!(
        (Contents::of(&back_end).entries.len(), read(&back_end).instruction_count()),
        (1, 1)
    );
}
