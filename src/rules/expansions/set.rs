//! All the expansions of a text.

use super::apply::{ExpansionError, apply};
use super::expansion::{Action, Expansion};
use super::find::find;
use super::ops::likely_meant;
use super::pieces::mistake_at;
use super::read::read;
use super::site::Site;
use crate::ir::{InstrId, Journal, Shader, Span, sort_by_rank};
use crate::limits::{self, Exceeded};
use crate::text::syntax::{Result, SyntaxError};
use crate::text::{Diagnostic, Locator};
use rustc_hash::FxHashSet;
use std::ops::Range;

#[derive(Debug, Default)]
pub struct Expansions {
    list: Vec<Expansion>,
    /// What they were read from, for warnings to quote.
    text: String,
}

impl Expansions {
    /// Reads a text that has only expansions and comments. One with a mistake is left out.
    pub fn read(text: &str) -> (Self, Vec<Diagnostic>) {
        if text.len() > limits::RULE_BYTES {
            return (Self::default(), vec![Diagnostic::error(Span::default(), Exceeded::Rules)]);
        }
        let (expansions, mut errors, others) = Self::read_among_others(text);
        if let Some(first) = others.first() {
            let message = "expected an expansion, as in `expand %r = ineg %x { yield isub 0, %x }`";
            errors.push(Diagnostic::error(Span::new(first.start, first.end), message));
            sort_by_rank(&mut errors, |error| error.span.start as u128);
        }
        (expansions, errors)
    }

    /// Also returns the lines that are something else.
    pub(in crate::rules) fn read_among_others(
        text: &str,
    ) -> (Self, Vec<Diagnostic>, Vec<Range<usize>>) {
        let (finds, mut locator) = (find(text), Locator::new(text));
        let (mut list, mut errors) = (Vec::new(), Vec::new());
        for passage in finds.passages {
            match passage.and_then(|passage| read(&passage)) {
                Ok(it) => list.push(Expansion { line: locator.locate(it.span.start).line, ..it }),
                Err(error) => errors.push(error),
            }
        }
        // An op that one of them expands is no typo, even if nirlab lacks it.
        let mut accepted: FxHashSet<_> = list.iter().map(|it| it.op().to_owned()).collect();
        list.retain(|it| check_spelling(it, &mut accepted).map_err(|it| errors.push(it)).is_ok());
        sort_by_rank(&mut errors, |error| error.range.start as u128);
        let diagnostic = |SyntaxError { range, message }| {
            Diagnostic::error(Span::new(range.start, range.end), message)
        };
        let text = if list.is_empty() { "" } else { text }.into();
        (Self { list, text }, errors.into_iter().map(diagnostic).collect(), finds.others)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Expansion> {
        self.list.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// The one that is taken for an instruction.
    pub fn first_for(&self, shader: &Shader, id: InstrId) -> Option<&Expansion> {
        let site = Site::of(shader, &shader[id]);
        let fits = |it: &&Expansion| it.head.fits(&site).unwrap_or(true);
        self.list.iter().filter(|it| it.op() == shader[id].name()).find(fits)
    }

    /// Expands until nothing fits. The journal has a warning for each instruction that stays because its
    /// sizes or indices do not suit its expansion.
    pub fn apply(&self, shader: &mut Shader) -> std::result::Result<Journal, ExpansionError> {
        let mut journal = Journal::default();
        self.apply_with(shader, &mut journal).map(|()| journal)
    }

    /// The same, where such an instruction is an error. Tells whether anything was expanded.
    pub fn apply_fully(&self, shader: &mut Shader) -> std::result::Result<bool, ExpansionError> {
        let journal = self.apply(shader)?;
        match journal.warnings.first() {
            Some(warning) => Err(ExpansionError::Unsuited(warning.message.clone())),
            None => Ok(journal.has_changes()),
        }
    }

    /// The same, for a pass that has a journal already.
    pub fn apply_with(
        &self,
        shader: &mut Shader,
        journal: &mut Journal,
    ) -> std::result::Result<(), ExpansionError> {
        apply(&self.list, &self.text, shader, journal)
    }
}

/// An unknown op with nearly the name of a known one is a typo, unless its line states a size.
fn check_spelling(expansion: &Expansion, accepted: &mut FxHashSet<String>) -> Result<()> {
    for line in expansion.body.iter().filter(|line| line.size.is_none()) {
        let Action::Op { op, name, .. } = &line.action else { continue };
        if op.is_known() || accepted.contains(&**name) {
            continue;
        } else if let Some(known) = likely_meant(name) {
            let message = format!("there is no op `{name}`; did you mean `{known}`?");
            return Err(mistake_at(&line.range, message));
        }
        accepted.insert(name.to_string());
    }
    Ok(())
}
