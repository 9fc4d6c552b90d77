//! A list of passes with their options, written `lower_printf(max_buffer_size=64), opt_dce`.

use super::{Group, Options, PASSES, PRESETS, Pass, Promise};
use crate::ir::{Journal, Shader};
use std::{fmt, ops::Range, str::FromStr};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pipeline(pub Vec<Step>);

#[derive(Clone, Debug)]
pub struct Step {
    pub pass: &'static Pass,
    pub options: Options,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct PipelineError {
    /// The bytes at fault in the pipeline's text.
    pub range: Range<usize>,
    pub message: String,
}

impl Step {
    /// The pass with its default options.
    pub fn new(pass: &'static Pass) -> Self {
        let values = pass.options.iter().map(|option| (option.name, option.default)).collect();
        Self { pass, options: Options { values } }
    }

    pub fn named(name: &str) -> Result<Self, String> {
        let bare = name.strip_prefix("v3d_nir_").or(name.strip_prefix("nir_")).unwrap_or(name);
        PASSES.iter().find(|pass| pass.name == bare).map(|pass| Self::new(pass)).ok_or_else(|| {
            let names: Vec<_> =
                Group::ALL.into_iter().flat_map(Group::passes).map(|pass| pass.name).collect();
            let presets: Vec<_> = PRESETS.iter().map(|preset| preset.name).collect();
            let (names, presets) = (names.join(", "), presets.join(", "));
            format!(
                "there is no pass `{name:.60}`; the passes are {names}, and the presets {presets}"
            )
        })
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let names: Vec<_> = self.pass.options.iter().map(|option| option.name).collect();
        let Some(index) = names.iter().position(|option| *option == name) else {
            let valid = if names.is_empty() {
                "it has none".into()
            } else {
                format!("its options are {}", names.join(", "))
            };
            return Err(format!("{} has no option `{name:.60}`; {valid}", self.pass.name));
        };
        self.options.values[index].1 = self.pass.options[index].parse(value)?;
        Ok(())
    }

    pub fn promise(&self) -> Promise {
        (self.pass.promise)(&self.options)
    }

    pub fn run(&self, shader: &mut Shader) -> Journal {
        let mut journal = Journal::default();
        (self.pass.run)(shader, &self.options, &mut journal);
        journal
    }
}

impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        self.pass.name == other.pass.name && self.options == other.options
    }
}

/// Spells out every option, so that a later default cannot change what the text means.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let settings: Vec<_> =
            self.options.iter().map(|(name, value)| format!("{name}={value}")).collect();
        match &settings[..] {
            [] => f.write_str(self.pass.name),
            _ => write!(f, "{}({})", self.pass.name, settings.join(", ")),
        }
    }
}

impl FromStr for Pipeline {
    type Err = PipelineError;

    fn from_str(text: &str) -> Result<Self, PipelineError> {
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
                None => steps.push(scanner.step(name)?),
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
    fn step(&mut self, name: &str) -> Result<Step, PipelineError> {
        let mut step = Step::named(name).map_err(|message| self.error(message))?;
        if !self.eat('(') {
            return Ok(step);
        }
        while !self.eat(')') {
            let option = self.word().ok_or_else(|| self.expected("an option or `)`"))?;
            let start = self.token.start;
            // A flag's name alone switches it on.
            let value = if self.eat('=') { self.word().unwrap_or_default() } else { "true" };
            self.token.start = start;
            step.set(option, value).map_err(|message| self.error(message))?;
            if !self.eat(',') && !self.rest().starts_with(')') {
                return Err(self.expected("`,` or `)`"));
            }
        }
        Ok(step)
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
