//! Reads a pipeline, written `lower_printf(max_buffer_size=64), opt_dce`.

use super::{PRESETS, Pipeline, Step};
use crate::limits::{self, Exceeded};
use std::{ops::Range, str::FromStr};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct PipelineError {
    /// The bytes at fault in the pipeline's text.
    pub range: Range<usize>,
    pub message: String,
}

impl FromStr for Pipeline {
    type Err = PipelineError;

    fn from_str(text: &str) -> Result<Self, PipelineError> {
        Self::read(text, |step| step)
    }
}

impl Pipeline {
    /// `defaults` sets a pass's options before the text does.
    pub(super) fn read(text: &str, defaults: fn(Step) -> Step) -> Result<Self, PipelineError> {
        let mut scanner = Scanner { text, token: 0..0 };
        let mut steps = Vec::new();
        while !scanner.rest().is_empty() {
            let name = scanner.word().ok_or_else(|| scanner.expected("the name of a pass"))?;
            match PRESETS.iter().find(|preset| preset.name == name) {
                Some(_) if scanner.rest().starts_with('(') => {
                    return Err(scanner.error(format!(
                        "{name} is a preset and has no options; write out its passes to set theirs"
                    )));
                }
                Some(preset) => steps.extend(preset.passes.parse::<Self>()?.0),
                None => steps.push(scanner.step(name, defaults)?),
            }
            if steps.len() > limits::PASSES {
                return Err(scanner.error(Exceeded::Passes.to_string()));
            }
            if !scanner.eat(',') && !scanner.rest().is_empty() {
                return Err(scanner.expected("`,` between passes"));
            }
        }
        Ok(Self(steps))
    }
}

struct Scanner<'a> {
    text: &'a str,
    /// What was read last.
    token: Range<usize>,
}

impl<'a> Scanner<'a> {
    fn step(&mut self, name: &str, defaults: fn(Step) -> Step) -> Result<Step, PipelineError> {
        let mut step =
            Step::named(name).map(defaults).map_err(|error| self.error(error.to_string()))?;
        if !self.eat('(') {
            return Ok(step);
        }
        while !self.eat(')') {
            let option = self.word().ok_or_else(|| self.expected("an option or `)`"))?;
            let start = self.token.start;
            // A flag's name alone switches it on.
            let value = if self.eat('=') { self.value()? } else { "true".into() };
            self.token.start = start;
            step.set(option, &value).map_err(|error| self.error(error.to_string()))?;
            if !self.eat(',') && !self.rest().starts_with(')') {
                return Err(self.expected("`,` or `)`"));
            }
        }
        Ok(step)
    }

    /// A word, or a text in quotes as JSON writes it.
    fn value(&mut self) -> Result<String, PipelineError> {
        if !self.rest().starts_with('"') {
            return Ok(self.word().unwrap_or_default().into());
        }
        let (text, length) = super::quoted::read(self.rest())
            .ok_or_else(|| self.expected("a text in quotes, as in JSON"))?;
        self.advance(length);
        Ok(text)
    }

    fn rest(&self) -> &'a str {
        self.text[self.token.end..].trim_start()
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let start = self.text.len() - self.rest().len();
        self.token = start..start + length;
        &self.text[self.token.clone()]
    }

    fn eat(&mut self, symbol: char) -> bool {
        self.rest().starts_with(symbol) && !self.advance(1).is_empty()
    }

    fn word(&mut self) -> Option<&'a str> {
        let length = self.rest().find(|c: char| c.is_whitespace() || "(),=".contains(c));
        Some(self.advance(length.unwrap_or(self.rest().len()))).filter(|word| !word.is_empty())
    }

    fn error(&self, message: String) -> PipelineError {
        PipelineError { range: self.token.clone(), message }
    }

    fn expected(&mut self, what: &str) -> PipelineError {
        let found = self.advance(self.rest().chars().next().map_or(0, char::len_utf8));
        let found = if found.is_empty() {
            "but the pipeline ends".into()
        } else {
            format!("found `{found}`")
        };
        self.error(format!("expected {what}, {found}"))
    }
}
