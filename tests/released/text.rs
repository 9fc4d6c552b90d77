//! Reading and printing.

use crate::support::*;
use nirlab::ir::Span;
use nirlab::text::{self, Diagnostic, Locator, Position, Reading, Severity};

#[test]
fn a_shader_prints_as_mesa_does_and_reads_back() {
    let printed = data("tour.printed.nir");
    assert_eq!(text::print(&read(&data("tour.nir"))).text, printed);
    assert_eq!(text::print(&read(&printed)).text, printed);
}

#[test]
fn the_first_shader_of_a_log_is_read() {
    let shader = read(&data("passes.log"));
    assert_eq!((all(&shader, "amul").len(), shader.instruction_count()), (1, 5));
}

#[test]
fn renumbering_counts_in_program_order() {
    let mut shader = read("32 %50 = load_const (1)\n32 %7 = ineg %50");
    assert_has(&text::print(&shader).text, &["%7 = ineg %50"]);
    text::renumber(&mut shader);
    assert_has(&text::print(&shader).text, &["%0 = load_const", "%1 = ineg %0"]);
}

#[test]
fn diagnostics_are_in_the_order_of_the_text() {
    let source = "32 %1 = frobnicate %0\n32 %2 = fadd %1\n32 %3 = fneg %1";
    let reading = text::read(source);
    assert!(reading.has_errors());
    let Reading { shader, diagnostics, .. } = reading;
    let mut found = Vec::new();
    for Diagnostic { severity, span, message, .. } in diagnostics {
        assert!(!message.is_empty());
        let line = Locator::new(source).locate(span.start).line;
        match severity {
            Severity::Error | Severity::Warning => found.push((line, severity)),
            Severity::Note => {}
        }
    }
    assert_eq!(found, [(1, Severity::Warning), (2, Severity::Error)]);
    let span @ Span { start, end } = shader[first(&shader, "fneg")].span;
    assert_eq!((&source[span.range()], end - start), ("32 %3 = fneg %1", 15));

    assert!(text::read("no shader here").has_errors());
    assert!(!Reading::default().has_errors());
}

#[test]
fn severities_are_ordered_and_serialized() {
    let severities = [Severity::Error, Severity::Warning, Severity::Note];
    assert!(severities.is_sorted());
    assert_eq!(serde_json::to_string(&severities).unwrap(), r#"["error","warning","note"]"#);
}

#[test]
fn positions_count_lines_characters_and_utf16() {
    let source = String::from("ab\né😀x");
    let mut locator = Locator::new(&source);
    let positions = [9, 0, 3].map(|offset| {
        let Position { line, column, utf16, .. } = locator.locate(offset);
        (line, column, utf16)
    });
    assert_eq!(positions, [(2, 3, 6), (1, 1, 0), (2, 1, 3)]);
}
