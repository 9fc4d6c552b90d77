//! The lines of one shader, and the names that they mention.

use super::words::{code_of, words};
use crate::text::paste::Entry;
use crate::text::syntax::{self, Code, Cursor, Form, Statement, WrittenOp};
use std::ops::Range;

#[derive(Default)]
pub struct ShaderSurvey {
    pub lines: Vec<SurveyedLine>,
    pub mentions: Vec<Mention>,
}

pub struct SurveyedLine {
    /// Without its prefix and its indentation.
    pub range: Range<usize>,
    pub form: Form,
    /// How many `impl`s have started so far.
    pub function: usize,
}

pub struct Mention {
    pub name: Symbol,
    pub range: Range<usize>,
    pub is_definition: bool,
    /// Its position in [`ShaderSurvey::lines`].
    pub line: usize,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Symbol {
    Value(u64),
    Register(u64),
    Block(u64),
    Variable(Box<str>),
}

impl SurveyedLine {
    pub fn statement<'a>(&self, text: &'a str) -> Option<Statement<'a>> {
        Some(syntax::parse(self.form, &text[self.range.clone()]).ok()?.statement)
    }

    pub fn code<'a>(&self, text: &'a str) -> Option<Code<'a>> {
        if let Statement::Code(code) = self.statement(text)? { Some(code) } else { None }
    }
}

impl Symbol {
    pub fn of(word: &str) -> Option<Self> {
        match Cursor::new(word).name() {
            Some(syntax::OperandName::Value(number)) => Some(Self::Value(number)),
            Some(syntax::OperandName::Register(number)) => Some(Self::Register(number)),
            _ => Cursor::new(word).block_label().map(Self::Block),
        }
    }
}

impl ShaderSurvey {
    pub fn of(text: &str, entry: &Entry) -> Self {
        let mut survey = Self::default();
        let mut function = 0;
        for found in entry.lines(text) {
            let range = found.span(0..found.text().len()).range();
            if matches!(found.form, Form::Blank | Form::Foreign)
                || text.get(range.clone()).is_none()
            {
                continue;
            }
            function += usize::from(found.form == Form::Impl);
            let line = SurveyedLine { range, form: found.form, function };
            survey.note_mentions(text, &line);
            survey.lines.push(line);
        }
        survey
    }

    fn note_mentions(&mut self, text: &str, line: &SurveyedLine) {
        let content = &text[line.range.clone()];
        let mut note = |name, at: usize, length: usize, is_definition| {
            let range = line.range.start + at..line.range.start + at + length;
            self.mentions.push(Mention { name, range, is_definition, line: self.lines.len() });
        };
        let variable = variable_in(text, line);
        let is_declaration = line.form == Form::Declaration;
        let has_names = line.form.is_code()
            || line.form == Form::Block
            || content.starts_with("decl_reg")
            || content.starts_with("// succs:");
        for (at, word) in words(content).filter(|_| has_names) {
            // A variable or a member may be called `b1` or `r2`.
            let is_symbol =
                content[..at].ends_with(['&', '>', '.']) && !word.starts_with(['%', 's']);
            let Some(name) = Symbol::of(word).filter(|_| !is_symbol) else { continue };
            let is_definition = match name {
                Symbol::Value(number) => {
                    [Form::Instr(Some(number)), Form::Informal(number)].contains(&line.form)
                        && !content[..at].contains('=')
                }
                Symbol::Block(_) => line.form == Form::Block && !content[..at].contains(':'),
                _ => is_declaration,
            };
            note(name, at, word.len(), is_definition);
        }
        if let Some((at, name)) = variable.filter(|(_, name)| !name.is_empty()) {
            note(Symbol::Variable(name.into()), at, name.len(), is_declaration);
        }
    }

    /// A position just after a name still counts as at it.
    pub fn mention_at(&self, at: usize) -> Option<&Mention> {
        let next = self.mentions.partition_point(|mention| mention.range.end < at);
        self.mentions.get(next).filter(|mention| mention.range.start <= at)
    }

    pub fn line_at(&self, at: usize) -> Option<&SurveyedLine> {
        self.line_before(at).filter(|line| at <= line.range.end)
    }

    /// The last line that starts at or before a byte.
    pub fn line_before(&self, at: usize) -> Option<&SurveyedLine> {
        self.lines[..self.lines.partition_point(|line| line.range.start <= at)].last()
    }

    /// All mentions of the same thing. They are within one function, unless it is a global variable.
    pub fn namesakes<'a>(&'a self, mention: &'a Mention) -> impl Iterator<Item = &'a Mention> {
        let all = || self.mentions.iter().filter(|other| other.name == mention.name);
        let function = |mention: &Mention| self.lines[mention.line].function;
        let is_near = move |other: &Mention| function(other) == function(mention);
        let is_global = matches!(mention.name, Symbol::Variable(_))
            && (function(mention) == 0
                || !all().any(|other| other.is_definition && is_near(other)));
        all().filter(move |other| is_global || is_near(other))
    }
}

/// The variable that a line declares or points at, and where in the line it stands.
fn variable_in<'a>(text: &'a str, line: &SurveyedLine) -> Option<(usize, &'a str)> {
    let content = code_of(&text[line.range.clone()]);
    if !content.contains("_var ") {
        return None;
    }
    match line.statement(text)? {
        Statement::Variable(variable) => {
            let head = content.split(" (").next()?.split(" = ").next()?;
            let at = head.rfind(&*variable.name)?;
            Some((at, &content[at..at + variable.name.len()]))
        }
        Statement::Code(Code { operation: WrittenOp::DerefVar(name, _), .. }) => {
            let sign = content.find('&')?;
            Some((sign + content[sign..].find(name)?, name))
        }
        _ => None,
    }
}
