//! All the rules and expansions of a text, each with its place in the text as it was pasted.

use super::paste::{Passage, Setting, passages};
use super::python::{Find, Script};
use super::read::{Rejection, Unusable, read_rule};
use super::{Expansions, Rule};
use crate::ir::{Span, sort_by_rank};
use crate::limits::{self, Exceeded};
use crate::text::{Diagnostic, Locator};
use std::borrow::Cow;

#[derive(Debug, Default)]
pub struct RuleSet {
    pub entries: Vec<RuleEntry>,
    /// Each has an entry too.
    pub expansions: Expansions,
    pub errors: Vec<Diagnostic>,
    /// How many rules of a whole program Python would have to compute. They have no entries.
    pub computed: usize,
}

#[derive(Debug)]
pub struct RuleEntry {
    pub span: Span,
    pub line: u32,
    pub rule: Result<Rule, Unusable>,
}

impl RuleSet {
    pub fn read(text: &str) -> Self {
        let mut set = Self::default();
        if text.len() > limits::RULE_BYTES {
            set.errors.push(Diagnostic::error(Span::default(), Exceeded::Rules));
            return set;
        }
        let is_mesas_file = text.contains("import nir_algebraic");
        let rest = set.take_expansions(text);
        for passage in passages(&rest) {
            set.add(&passage, is_mesas_file);
        }
        // A quote and the reply to it are two passages, whose lines alternate.
        sort_by_rank(&mut set.errors, |error| error.span.start as u128);
        sort_by_rank(&mut set.entries, |entry| entry.span.start as u128);
        let mut locator = Locator::new(text);
        for entry in &mut set.entries {
            entry.line = locator.locate(entry.span.start).line;
        }
        set
    }

    /// Returns the text with spaces in their place, so that each rule stays where it is.
    fn take_expansions<'t>(&mut self, text: &'t str) -> Cow<'t, str> {
        let others;
        (self.expansions, self.errors, others) = Expansions::read_among_others(text);
        if self.expansions.is_empty() && self.errors.is_empty() {
            return text.into();
        }
        for expansion in self.expansions.iter() {
            let rule = Err(Unusable::Expansion(expansion.op().into()));
            self.entries.push(RuleEntry { span: expansion.span, line: 0, rule });
        }
        let blank = |byte| if matches!(byte, b'\n' | b'\r') { char::from(byte) } else { ' ' };
        let mut rest = String::new();
        for line in others {
            rest.extend(text[rest.len()..line.start].bytes().map(blank));
            rest += &text[line];
        }
        rest.into()
    }

    fn add(&mut self, passage: &Passage, is_mesas_file: bool) {
        let Script { finds, is_program } = Script::read(passage);
        let is_whole_program = is_program && passage.setting == Setting::Alone;
        let error = |span, message: String| Diagnostic::error(passage.place(span), message);
        for find in finds {
            let (span, rule) = match find {
                Find::Rule(value) => (value.span, read_rule(&value, &passage.excerpt.text)),
                Find::Piece(span) if passage.is_context(span) => continue,
                Find::Piece(span) => (span, Err(Rejection::Skipped(Unusable::CutOff))),
                Find::Mistake(mistake) => {
                    self.errors.push(error(mistake.span, mistake.message));
                    continue;
                }
            };
            let rule = match rule {
                Ok(rule) => Ok(rule),
                Err(Rejection::Skipped(Unusable::Computed)) if is_whole_program => {
                    self.computed += 1;
                    continue;
                }
                Err(Rejection::Skipped(reason)) => Err(reason),
                Err(Rejection::Mistake(span, message)) if is_mesas_file => {
                    Err(Unusable::OfOtherRelease(error(span, message)))
                }
                Err(Rejection::Mistake(span, message)) => {
                    self.errors.push(error(span, message));
                    continue;
                }
            };
            self.entries.push(RuleEntry { span: passage.place(span), line: 0, rule });
        }
    }

    /// Each with its line.
    pub fn rules(&self) -> impl Iterator<Item = (u32, &Rule)> {
        self.entries.iter().filter_map(|entry| Some((entry.line, entry.rule.as_ref().ok()?)))
    }
}
