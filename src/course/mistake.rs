//! A flaw in a lesson, with where it is.

use super::Flaw;
use crate::passes::PUBLISHED_EXAMPLE;

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {}", self.message())]
pub struct Mistake {
    /// From 1.
    pub line: usize,
    /// The title of the step, if the flaw is within one.
    pub(super) step: Option<String>,
    pub(super) flaw: Box<Flaw>,
    /// Whether the lesson would be right with its passes as published, as they once were by default.
    pub(super) counts_on_holes: bool,
}

impl Mistake {
    pub(super) fn new(line: usize, flaw: impl Into<Flaw>) -> Self {
        Self { line, step: None, flaw: Box::new(flaw.into()), counts_on_holes: false }
    }

    pub(super) fn within(self, step: &str) -> Self {
        Self { step: Some(step.into()), ..self }
    }

    /// Without the line.
    pub fn message(&self) -> String {
        let mut message = match &self.step {
            Some(step) => format!("in “{step}”, {}", self.flaw),
            None => self.flaw.to_string(),
        };
        if self.counts_on_holes {
            message += &format!(
                "; a pass is corrected unless it says otherwise, as `{PUBLISHED_EXAMPLE}` does"
            );
        }
        message
    }
}
