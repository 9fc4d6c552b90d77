//! No header, no labels, and values numbered at will.

use crate::support::*;
use nirlab::text::Severity;

const DIAMOND: &str = "1 %9 = load_const (true)\n\
    if %9 {\n32 %7 = load_const (1)\n} else {\n32 %3 = load_const (2)\n}\n";
const LOOP: &str = "32 %50 = load_const (0)\n\
    loop {\n32 %4 = phi %50, %2\n1 %8 = uge %4, %50\nif %8 {\nbreak\n}\n32 %2 = iadd %4, %4\n}\n";

#[test]
fn a_phi_needs_no_labels() {
    for (code, expected) in [
        (format!("{DIAMOND}32 %1 = phi %7, %3"), "phi b1: %7 (0x1), b2: %3 (0x2)"),
        (format!("{DIAMOND}32 %1 = phi b2: %3, b1: %7"), "phi b1: %7 (0x1), b2: %3 (0x2)"),
        (LOOP.into(), "phi b0: %50 (0x0), b4: %2"),
    ] {
        for text in [shader("", &code), code] {
            let printed = reprint(&text);
            let first = &expected[4..7];
            assert_has(&printed, &[&format!("block {first}"), expected]);
            assert_eq!(reprint(&printed), printed);
            assert_eq!(messages(&text, Severity::Warning), [""; 0]);
        }
    }
}

#[test]
fn a_phi_without_labels_goes_with_labelled_blocks() {
    let text =
        format!("block b7:\n{}32 %1 = phi %7, %3", DIAMOND.replace("else {", "else {\nblock b1:"));
    assert_has(
        &reprint(&text),
        &["block b9:", "%7 =", "block b1:", "%3 =", "phi b9: %7 (0x1), b1: %3"],
    );
}

#[test]
fn a_phi_without_labels_needs_all_its_operands() {
    let code = format!("{DIAMOND}32 %1 = phi %7");
    for text in [shader("", &code), code] {
        let errors = messages(&text, Severity::Error);
        assert!(matches!(&errors[..], [error] if error.ends_with("which here is 2")), "{errors:?}");
    }
}

#[test]
fn the_manuals_example_is_read() {
    let manual = files("docs", "input.md").remove(0).1;
    let example = manual.split_once("## Writing by hand").unwrap().1.split("```").nth(1).unwrap();
    assert_has(&reprint(example), &["phi b1: %7, b2: %50"]);
}

#[test]
fn a_number_that_is_used_again_is_pointed_out() {
    let notes = messages("32 %1 = undefined\n32 %1 = fneg %1", Severity::Note);
    assert_eq!(notes, ["2:1 %1 is defined a second time, so another shader starts here"]);
}
