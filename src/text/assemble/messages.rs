//! Gathers the errors, warnings and notes.

use super::{Assembler, values};
use crate::ir::{Guess, Span};
use crate::text::paste::{Entry, Line};
use crate::text::{Cause, Diagnostic, Severity};
use std::ops::Range;

/// Reading stops here, because later errors would only bury the first.
const MAX_ERRORS: usize = 100;
/// Past this many, messages are only counted. One line can cause a million.
const MAX_MESSAGES: usize = 100_000;

impl Assembler {
    /// Gives the diagnostic, unless it is left out.
    pub(super) fn report(
        &mut self,
        severity: Severity,
        span: Span,
        message: impl ToString,
    ) -> Option<&mut Diagnostic> {
        if severity == Severity::Error {
            self.errors += 1;
            self.has_stopped |= self.errors >= MAX_ERRORS;
            self.function.has_errors = true;
        }
        let is_first_error = severity == Severity::Error && self.errors == 1;
        if self.diagnostics.len() >= MAX_MESSAGES && !is_first_error {
            self.omitted_messages += 1;
            return None;
        }
        self.diagnostics.push(Diagnostic::new(severity, span, message));
        self.diagnostics.last_mut()
    }

    /// Also names the cause, so that an editor can offer a fix.
    pub(super) fn report_cause(
        &mut self,
        cause: Cause,
        severity: Severity,
        span: Span,
        message: impl ToString,
    ) {
        if let Some(diagnostic) = self.report(severity, span, message) {
            diagnostic.cause = Some(cause);
        }
    }

    /// An error about the line being assembled.
    pub(super) fn error(&mut self, message: impl ToString) {
        self.report(Severity::Error, self.span, message);
    }

    /// An error that ends the reading.
    pub(super) fn stop(&mut self, message: impl ToString) {
        self.error(message);
        self.has_stopped = true;
    }

    pub(super) fn warn(&mut self, message: impl ToString) {
        self.report(Severity::Warning, self.span, message);
    }

    /// A warning about a part of a line.
    pub(super) fn warn_at(&mut self, line: &Line, range: Range<usize>, message: impl ToString) {
        self.report(Severity::Warning, line.span(range), message);
    }

    /// Adds what is only known at the end.
    pub(super) fn finish_messages(&mut self, entry: &Entry) {
        self.report_float_controls();
        if let [first, ref rest @ ..] = self.foreign_lines[..] {
            let mut message = "this line is not NIR and is skipped".to_owned();
            if !rest.is_empty() {
                message += &format!(", like {} more below", rest.len());
            }
            self.report_cause(Cause::ForeignLine, Severity::Warning, first, message);
        }
        if let Some((number, span)) = entry.redefinition {
            let value = values::title(number);
            let message =
                format!("{value} is defined a second time, so another shader starts here");
            self.report_cause(Cause::Redefinition(number), Severity::Note, span, message);
        }
        if self.omitted_messages > 0 {
            let count = self.omitted_messages;
            let message =
                format!("{count} more messages are over the limit of 100,000, and are left out");
            self.diagnostics.push(Diagnostic::new(Severity::Warning, self.span, message));
        }
    }

    fn report_float_controls(&mut self) {
        let Some(span) = self.float_controls_line else { return };
        match self.shader.header.stated_float_controls() {
            Some((controls, releases)) => {
                self.report(Severity::Note, span, Guess::FloatControls(controls, releases))
            }
            None => {
                self.report(Severity::Warning, span, "this is no number, so it is not followed")
            }
        };
    }
}
