//! What could be typed at a position.

use super::document::Document;
use super::glossary::{self, OpHelp, known_ops, operand_names};
use super::hover::explain_op;
use super::survey::{ShaderSurvey, Symbol};
use super::words::{code_of, is_word_character, words};
use crate::ir::{AluOp, IntrinsicOp, Tex};
use crate::text::Locator;
use crate::text::syntax::{self, Cursor, Statement};
use serde::Serialize;
use std::ops::Range;

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Completions {
    /// Each option replaces the text from here to the position.
    pub from: u32,
    /// The likeliest first.
    pub options: Vec<Completion>,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Completion {
    pub label: String,
    pub detail: String,
    /// Backticks mark code.
    pub meaning: String,
    /// What to write. `${name}` is a field to fill in.
    pub template: String,
}

pub(super) const MAX_OPTIONS: usize = 60;

impl Document {
    /// Unless it `is_asked_for`, nothing is offered before a word has begun or once it is whole.
    pub fn complete(&self, position: u32, is_asked_for: bool) -> Option<Completions> {
        let at = self.offset(position);
        let line = self.line_around(at);
        let before = &self.text[line.start..at];
        let stem = before.trim_end_matches(is_word_character);
        let head = stem.strip_suffix(['%', '@', '&']).unwrap_or(stem);
        let typed = &before[head.len()..];
        if before.contains("//") || before.contains('"') || typed.is_empty() && !is_asked_for {
            return None;
        }
        let survey = self.survey_at(at);
        let (start, head) = (line.start + head.len(), head.trim());
        let ends_line = code_of(&self.text[at..line.end]).trim().is_empty();
        let options = if is_size(head) || head.is_empty() && typed.starts_with('%') {
            Vec::from_iter(
                (typed.len() < 2 && ends_line).then(|| self.next_value(survey, at, head)),
            )
        } else if typed.starts_with('%') {
            self.values(survey, line.start, typed, head.contains("phi"))
        } else if head.ends_with("deref_var") {
            self.variables(survey, typed, ends_line)
        } else if head.is_empty() {
            let fresh = typed.is_empty().then(|| self.next_value(survey, at, head));
            fresh.into_iter().chain(statements(typed)).chain(ops(typed, false, ends_line)).collect()
        } else if head.ends_with('=') && !head.contains('(') {
            ops(typed, true, ends_line)
        } else if head.contains('@') && head.rfind('(') > head.rfind(')') {
            indices(head, typed)
        } else {
            Vec::new()
        };
        self.offer(options, start..at, is_asked_for)
    }

    /// `range` is what has been typed of them.
    pub(super) fn offer(
        &self,
        mut options: Vec<Completion>,
        range: Range<usize>,
        is_asked_for: bool,
    ) -> Option<Completions> {
        let (start, typed) = (range.start, &self.text[range]);
        // Enter must still start a new line after `break` or `%1`.
        let is_whole = |option: &Completion| option.template == typed;
        if options.is_empty() || !is_asked_for && options.iter().any(is_whole) {
            return None;
        }
        options.sort_by_key(|option| option.label != typed);
        options.truncate(MAX_OPTIONS);
        Some(Completions { from: Locator::new(&self.text).locate(start as u32).utf16, options })
    }

    fn next_value(&self, survey: &ShaderSurvey, at: usize, size: &str) -> Completion {
        let function = survey.line_before(at).map_or(0, |line| line.function);
        let numbers = survey.mentions.iter().filter_map(|mention| match mention.name {
            Symbol::Value(number) if survey.lines[mention.line].function == function => {
                Some(number)
            }
            _ => None,
        });
        let label = format!("%{} = ", numbers.max().map_or(0, |last| last + 1));
        let template = if size.is_empty() { format!("32 {label}") } else { label };
        let detail = "a new value".into();
        Completion { label: template.clone(), detail, template, ..Completion::default() }
    }

    /// The values above the line, nearest first. A phi can also use those below.
    fn values(
        &self,
        survey: &ShaderSurvey,
        line: usize,
        typed: &str,
        is_phi: bool,
    ) -> Vec<Completion> {
        let function = survey.line_before(line).map_or(0, |line| line.function);
        let split = survey.mentions.partition_point(|mention| mention.range.start < line);
        let (above, below) = survey.mentions.split_at(split);
        let candidates = above.iter().rev().chain(below.iter().filter(|_| is_phi));
        let mut found: Vec<_> = candidates
            .filter(|mention| {
                mention.is_definition && survey.lines[mention.line].function == function
            })
            .filter_map(|mention| match mention.name {
                Symbol::Value(number) => Some((format!("%{number}"), &survey.lines[mention.line])),
                _ => None,
            })
            .filter(|(label, _)| label.starts_with(typed))
            .collect();
        found.sort_by_key(|(label, _)| label != typed);
        let options = found.into_iter().take(MAX_OPTIONS).map(|(label, line)| {
            let content = code_of(&self.text[line.range.clone()]);
            let detail = format!("{:.48}", content.split_once("= ").unwrap_or_default().1);
            Completion { template: label.clone(), label, detail, ..Completion::default() }
        });
        options.collect()
    }

    fn variables(&self, survey: &ShaderSurvey, typed: &str, ends_line: bool) -> Vec<Completion> {
        let declared = survey.mentions.iter().filter(|mention| mention.is_definition);
        let options = declared.filter_map(|mention| {
            let Symbol::Variable(name) = &mention.name else { return None };
            let label = Some(format!("&{name}")).filter(|label| label.starts_with(typed))?;
            let Statement::Variable(variable) = survey.lines[mention.line].statement(&self.text)?
            else {
                return None;
            };
            let mut qualifiers = variable.spelling.as_ref()?.before_type.split(' ');
            let mode = qualifiers.find(|word| glossary::word("mode", word).is_some());
            let detail = format!("({} {})", mode.unwrap_or("function_temp"), variable.ty);
            let text = if ends_line { format!("{label} {detail}") } else { label.clone() };
            let template = text.replace('{', "\\{").replace('}', "\\}");
            Some(Completion { label, detail, template, ..Completion::default() })
        });
        options.take(MAX_OPTIONS).collect()
    }
}

fn is_size(text: &str) -> bool {
    let cursor = &mut Cursor::new(text);
    syntax::shape(cursor).is_ok() && cursor.is_done()
}

fn word_options(
    kind: &str,
    typed: &str,
    template: fn(glossary::Term) -> String,
) -> Vec<Completion> {
    let options =
        glossary::terms(kind).filter(|entry| entry.name.starts_with(typed)).map(|entry| {
            Completion {
                label: entry.name.into(),
                meaning: entry.meaning.into(),
                template: template(entry),
                ..Completion::default()
            }
        });
    options.filter(|option| !option.template.is_empty()).collect()
}

fn statements(typed: &str) -> Vec<Completion> {
    word_options("statement", typed, |entry| entry.template.replace("\\n", "\n"))
}

pub(super) fn indices(head: &str, typed: &str) -> Vec<Completion> {
    match head.strip_suffix('=').and_then(|head| words(head).last()) {
        Some((_, index)) => word_options(index, typed, |entry| entry.name.into()),
        None if head.ends_with(['(', ',']) => {
            word_options("index", typed, |entry| format!("{}=", entry.name))
        }
        None => Vec::new(),
    }
}

/// The ops whose names have what was typed: those that start with it first.
pub(super) fn ops(typed: &str, has_result: bool, ends_line: bool) -> Vec<Completion> {
    let wanted = typed.trim_start_matches('@');
    let mut names = known_ops();
    names.retain(|name| {
        let fits = match IntrinsicOp::named(name).map(IntrinsicOp::info) {
            Some(info) => info.has_result == has_result,
            None => has_result && !typed.starts_with('@'),
        };
        // At the start of a line, `32` begins a size.
        fits && name.contains(wanted) && !wanted.starts_with(|c: char| c.is_ascii_digit())
    });
    names.truncate(4 * MAX_OPTIONS);
    names.sort_by_cached_key(|&name| {
        (name != wanted, OpHelp::of(name).is_none(), !name.starts_with(wanted))
    });
    let options = names.into_iter().take(MAX_OPTIONS).map(|name| {
        let help = explain_op(name);
        let (label, detail) = help.title.split_once(' ').unwrap_or((&help.title, ""));
        let template = if ends_line { op_template(name) } else { label.into() };
        Completion { label: label.into(), detail: detail.into(), meaning: help.meaning, template }
    });
    options.collect()
}

/// The op with a field for each operand and, if it is an intrinsic, its usual indices.
fn op_template(op: &str) -> String {
    let fields: Vec<_> =
        operand_names(op, None).iter().map(|name| format!("%${{{name}}}")).collect();
    let (operands, rest) = (fields.join(", "), OpHelp::of(op).map_or("", |help| help.template));
    let list = |items: &str| if items.is_empty() { String::new() } else { format!(" ({items})") };
    if IntrinsicOp::named(op).is_some() {
        format!("@{op}{}{}", list(&operands), list(rest))
    } else if AluOp::named(op).is_some() {
        format!("{op} {operands}")
    } else if Tex::is_op(op) {
        format!("(${{float32}}){op} {rest}")
    } else {
        format!("{op} {rest}").trim_end().into()
    }
}
