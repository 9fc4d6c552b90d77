//! Messages, placed the way that editors and people count.

use crate::ir::{Journal, Span};
use crate::text::{Diagnostic, Locator, Severity};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Problem {
    pub severity: Severity,
    pub message: String,
    pub place: Option<TextRange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct TextRange {
    /// Where it starts, counting from 1.
    pub line: u32,
    pub column: u32,
    /// In UTF-16 units from the start of the input.
    pub from: u32,
    pub to: u32,
}

/// More of one severity would not be read, and would slow the page down.
const MAX_LISTED: usize = 100;

impl TextRange {
    /// One character, where only its line and column are known.
    pub fn at(line: usize, column: usize) -> Self {
        Self { line: line as u32, column: column as u32, from: 0, to: 1 }
    }

    /// `None` for an instruction that comes from no text in particular.
    pub fn within(text: &str, span: Span) -> Option<Self> {
        (span != Span::default()).then(|| Self::of(&mut Locator::new(text), span))
    }

    pub fn of(locator: &mut Locator, span: Span) -> Self {
        let (start, end) = locator.locate_span(span);
        Self { line: start.line, column: start.column, from: start.utf16, to: end.utf16 }
    }
}

impl Problem {
    pub const INVALID_INPUT: &str = "this shader fails validation, so it can be shown and diffed, but no pass or run can take it";

    /// One that is about no part of the text in particular.
    pub fn new(severity: Severity, message: impl ToString) -> Self {
        Self { severity, message: message.to_string(), place: None }
    }

    pub fn error(message: impl ToString) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn at(self, text: &str, span: Option<Span>) -> Self {
        Self { place: span.map(|span| TextRange::of(&mut Locator::new(text), span)), ..self }
    }

    /// Errors come first.
    pub fn from_diagnostics(text: &str, diagnostics: &[Diagnostic]) -> Vec<Self> {
        let of_severity = |severity| {
            let matching = diagnostics.iter().filter(|it| it.severity == severity);
            Self::list(MAX_LISTED, text, severity, matching.map(|it| (&it.message, Some(it.span))))
        };
        [Severity::Error, Severity::Warning, Severity::Note]
            .into_iter()
            .flat_map(of_severity)
            .collect()
    }

    pub fn from_journal(text: &str, journal: &Journal) -> Vec<Self> {
        let warnings = journal.warnings.iter().map(|warning| (&warning.message, warning.span));
        Self::list(MAX_LISTED, text, Severity::Warning, warnings)
    }

    /// The first few messages about a text, and one that says how many more there are.
    pub fn list(
        most: usize,
        text: &str,
        severity: Severity,
        mut messages: impl Iterator<Item = (impl ToString, Option<Span>)>,
    ) -> Vec<Self> {
        let (locator, mut problems) = (&mut Locator::new(text), Vec::new());
        for (message, span) in messages.by_ref().take(most) {
            let place = span.map(|span| TextRange::of(locator, span));
            problems.push(Self { place, ..Self::new(severity, message) });
        }
        if let more @ 1.. = messages.count() {
            problems.push(Self::new(severity, format!("and {more} more")));
        }
        problems
    }
}
