//! Messages, placed the way that editors and people count.

use crate::ir::{Journal, Span};
use crate::text::{Diagnostic, Locator, Severity};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Problem {
    pub severity: Severity,
    pub message: String,
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Place {
    pub line: u32,
    pub column: u32,
    /// In UTF-16 units from the start of the input.
    pub from: u32,
    pub to: u32,
}

/// More of one severity would not be read, and would slow the page down.
const MAX_LISTED: usize = 100;

impl Place {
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

    pub fn error(message: impl ToString) -> Self {
        Self { severity: Severity::Error, message: message.to_string(), place: None }
    }

    /// About a part of `text`, or about all of it.
    pub fn new(severity: Severity, message: String, text: &str, span: Option<Span>) -> Self {
        Self { severity, message, place: span.map(|span| Place::of(&mut Locator::new(text), span)) }
    }

    /// Errors come first.
    pub fn from_diagnostics(text: &str, diagnostics: &[Diagnostic]) -> Vec<Self> {
        let of_severity = |severity| {
            let matching = diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity);
            Self::list(
                text,
                severity,
                matching.map(|diagnostic| (Some(diagnostic.span), &diagnostic.message)),
            )
        };
        [Severity::Error, Severity::Warning, Severity::Note]
            .into_iter()
            .flat_map(of_severity)
            .collect()
    }

    pub fn from_journal(text: &str, journal: &Journal) -> Vec<Self> {
        Self::list(
            text,
            Severity::Warning,
            journal.warnings.iter().map(|warning| (warning.span, &warning.message)),
        )
    }

    fn list<'a>(
        text: &str,
        severity: Severity,
        mut messages: impl Iterator<Item = (Option<Span>, &'a String)>,
    ) -> Vec<Self> {
        let locator = &mut Locator::new(text);
        let problem = |(span, message): (Option<Span>, &String)| Self {
            severity,
            message: message.clone(),
            place: span.map(|span| Place::of(locator, span)),
        };
        let mut problems: Vec<_> = messages.by_ref().take(MAX_LISTED).map(problem).collect();
        if let more @ 1.. = messages.count() {
            problems.push(Self { severity, message: format!("and {more} more"), place: None });
        }
        problems
    }
}
