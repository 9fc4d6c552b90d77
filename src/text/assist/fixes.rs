//! Quick fixes. Each is tried on a copy of the text first, and offered only if it does no harm.

use super::document::{Document, units};
use super::glossary::known_ops;
use super::respell::{Splice, respell};
use super::survey::{ShaderSurvey, SurveyedLine, Symbol};
use super::words::{code_of, words};
use crate::ir::{IntrinsicOp, Storage};
use crate::text::spelling::slips;
use crate::text::syntax::{Form, WrittenOp};
use crate::text::{Cause, Contents, Diagnostic, Locator, Reading, Severity, read_entry};
use serde::Serialize;

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Fix {
    /// The message of the problem that it is for.
    pub message: String,
    /// Where that problem starts, if it has a place.
    pub from: Option<u32>,
    /// Backticks mark code.
    pub title: String,
    /// In the order of the text.
    pub edits: Vec<Edit>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Edit {
    pub from: u32,
    pub to: u32,
    pub insert: String,
}

type Proposal = (String, Vec<Splice>);

/// Each trial reads the whole text again, so a long text gets fixes only for its first problems.
const TRIAL_BYTES: usize = 8 << 20;
const MAX_PROBLEMS: usize = 30;

impl Document {
    /// The fixes for what reading one of the shaders reports.
    pub fn fixes(&self, shader: usize) -> Vec<Fix> {
        let reading = read_entry(&self.text, &self.contents, shader);
        let mut diagnostics: Vec<_> = reading.diagnostics.iter().collect();
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        let proposals = diagnostics.into_iter().take(MAX_PROBLEMS).flat_map(|diagnostic| {
            let proposals = self.propose(shader, &reading, diagnostic).unwrap_or_default();
            proposals.into_iter().map(move |proposal| (diagnostic, proposal))
        });
        proposals
            .take(1 + TRIAL_BYTES / (1 + self.text.len()))
            .filter(|(diagnostic, (_, splices))| {
                let mended = usize::from(diagnostic.severity == Severity::Error);
                self.errors_after(shader, splices) + mended <= errors(&reading)
            })
            .map(|(diagnostic, proposal)| {
                let from = Locator::new(&self.text).locate(diagnostic.span.start).utf16;
                self.fix(&diagnostic.message, Some(from), proposal)
            })
            .collect()
    }

    /// The fix for a pass's warning that quotes a declaration to add.
    pub fn declaration_fix(&self, shader: usize, message: &str, from: Option<u32>) -> Option<Fix> {
        let (declaration, _) = message[message.find("`decl_")? + 1..].rsplit_once('`')?;
        let splice = self.insert_before(first_after_header(self.survey(shader))?, declaration);
        Some(self.fix(message, from, ("Add this line".into(), vec![splice])))
    }

    fn fix(&self, message: &str, from: Option<u32>, (title, splices): Proposal) -> Fix {
        let locator = &mut Locator::new(&self.text);
        let edits = splices.into_iter().map(|(range, insert)| {
            let (from, to) = units(locator, &range);
            Edit { from, to, insert }
        });
        Fix { message: message.into(), from, title, edits: edits.collect() }
    }

    fn errors_after(&self, shader: usize, splices: &[Splice]) -> usize {
        let (mut text, mut copied) = (String::new(), 0);
        for (range, insert) in splices {
            text.extend([&self.text[copied..range.start], insert]);
            copied = range.end;
        }
        text += &self.text[copied..];
        errors(&read_entry(&text, &Contents::of(&text), shader))
    }

    fn propose(
        &self,
        shader: usize,
        reading: &Reading,
        diagnostic: &Diagnostic,
    ) -> Option<Vec<Proposal>> {
        let range = diagnostic.span.range();
        let (at, content) = (range.start, self.text.get(range.clone())?);
        let survey = self.survey(shader);
        Some(match diagnostic.cause {
            Some(Cause::UnknownOp) => {
                let before = self.text[..at].trim_end();
                let replace = |name: &str| {
                    (format!("Change to `{name}`"), vec![(range.clone(), name.into())])
                };
                similar_ops(content, before.ends_with('@') || before.ends_with("intrinsic"))
                    .into_iter()
                    .map(replace)
                    .collect()
            }
            Some(Cause::UndefinedValue(number, shape)) => {
                let zeros =
                    vec![if shape.bits == 1 { "false" } else { "0" }; shape.components.into()];
                let definition = format!("{shape} %{number} = load_const ({})", zeros.join(", "));
                let is_phi = |line: &SurveyedLine| {
                    line.code(&self.text)
                        .is_some_and(|code| matches!(code.operation, WrittenOp::Phi(_)))
                };
                let first = function_around(survey, at)
                    .find(|line| line.form.is_code() && !is_phi(line))?;
                vec![(
                    format!("Define `%{number}` as a constant"),
                    vec![self.insert_before(first, &definition)],
                )]
            }
            Some(Cause::UndeclaredVariable) => vec![self.declare_variable(survey, at)?],
            Some(Cause::DisagreeingReadings) => {
                let (open, close) = (content.find('(')? + 1, content.find(')')?);
                let keep = |reading: &str| {
                    (format!("Make it `{reading}`"), vec![(at + open..at + close, reading.into())])
                };
                content.get(open..close)?.split('=').map(str::trim).take(3).map(keep).collect()
            }
            Some(Cause::MissingBraces(count)) => {
                let end = self.line_around(range.end).end;
                let braces =
                    (0..count).rev().map(|depth| format!("\n{}}}", "    ".repeat(depth))).collect();
                vec![("Close the braces".into(), vec![(end..end, braces)])]
            }
            Some(Cause::Redefinition(number)) => vec![self.renumber_from(at, number)?],
            Some(Cause::ForeignLine) => {
                let start = range.end - content.trim_start().len();
                let comment = ("Make it a comment".into(), vec![(start..start, "// ".into())]);
                self.respelling(reading, at).into_iter().chain([comment]).collect()
            }
            Some(Cause::Informal | Cause::BrokenRule) => {
                Vec::from_iter(self.respelling(reading, at))
            }
            None if diagnostic.severity == Severity::Error => {
                Vec::from_iter(self.respelling(reading, at))
            }
            None => Vec::new(),
        })
    }

    /// Respells the whole text, if that changes the line at a byte or the text has no shader yet.
    fn respelling(&self, reading: &Reading, at: usize) -> Option<Proposal> {
        let (title, splices) = respell(&self.text, &reading.shader, self.unused_number());
        let line = self.line_around(at);
        let helps =
            |(range, _): &Splice| line.contains(&range.start) || self.contents.entries.is_empty();
        splices.iter().any(helps).then_some((title, splices))
    }

    fn declare_variable(&self, survey: &ShaderSurvey, at: usize) -> Option<Proposal> {
        let WrittenOp::DerefVar(name, deref) = survey.line_at(at)?.code(&self.text)?.operation
        else {
            return None;
        };
        let first = match deref.storage() {
            Storage::FunctionTemp => function_around(survey, at)
                .find(|line| line.form.is_code() || line.form == Form::Block),
            _ => first_after_header(survey),
        };
        let line = format!("decl_var {} INTERP_MODE_NONE none {} {name}", deref.modes, deref.ty);
        Some(("Declare it".into(), vec![self.insert_before(first?, &line)]))
    }

    /// Gives a second definition a number of its own, and with it the uses below.
    fn renumber_from(&self, at: usize, number: u64) -> Option<Proposal> {
        let survey = self.survey_at(self.line_around(at).end);
        let first = survey
            .mentions
            .iter()
            .find(|mention| mention.range.start >= at && mention.name == Symbol::Value(number))?;
        let name = format!("%{}", self.unused_number());
        let renamed = survey
            .namesakes(first)
            .filter(|other| other.line > first.line || other.range == first.range);
        let splices = renamed.map(|mention| (mention.range.clone(), name.clone())).collect();
        Some((format!("Call this one `{name}`"), splices))
    }

    fn unused_number(&self) -> u64 {
        let names = self
            .text
            .lines()
            .flat_map(|line| words(code_of(line)))
            .filter_map(|(_, word)| Symbol::of(word));
        names
            .map(|name| if let Symbol::Value(number) = name { number + 1 } else { 0 })
            .max()
            .unwrap_or(0)
    }

    /// A new line, with the prefix and the indentation of the one that it goes before.
    fn insert_before(&self, line: &SurveyedLine, content: &str) -> Splice {
        let start = self.line_around(line.range.start).start;
        (start..start, format!("{}{content}\n", &self.text[start..line.range.start]))
    }
}

fn errors(reading: &Reading) -> usize {
    reading.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count()
}

fn first_after_header(survey: &ShaderSurvey) -> Option<&SurveyedLine> {
    survey.lines.iter().find(|line| !matches!(line.form, Form::Stage | Form::Field | Form::Comment))
}

fn function_around(survey: &ShaderSurvey, at: usize) -> impl Iterator<Item = &SurveyedLine> {
    let function = survey.line_before(at).map(|line| line.function);
    survey.lines.iter().filter(move |line| Some(line.function) == function)
}

/// The known ops that are the fewest slips of the finger away, if any is near.
fn similar_ops(op: &str, is_intrinsic: bool) -> Vec<&'static str> {
    let mut near: Vec<_> = known_ops()
        .into_iter()
        .filter(|name| IntrinsicOp::named(name).is_some() == is_intrinsic)
        .filter_map(|name| Some((slips(op, name)?, name)))
        .collect();
    let least = near.iter().map(|&(distance, _)| distance).min().unwrap_or(0);
    near.retain(|&(distance, _)| distance == least);
    near.into_iter().take(3).map(|(_, name)| name).collect()
}
