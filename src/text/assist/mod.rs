//! What an editor asks about a text: help, definitions and uses, completions and quick fixes.
//!
//! Text that is being typed is mostly broken, so all this works on lines and not on a shader.
//! Positions count UTF-16 units, as editors do.

mod complete;
mod fixes;
mod glossary;
mod hover;
mod respell;
mod survey;

pub use complete::{Completion, Completions};
pub use fixes::{Edit, Fix};
pub use hover::Help;

use super::{Contents, Locator};
use crate::ir::Span;
use serde::Serialize;
use std::cell::OnceCell;
use std::ops::Range;
use survey::Survey;

pub struct Document {
    text: String,
    contents: Contents,
    /// One for each shader, made when it is first asked about.
    surveys: Vec<OnceCell<Survey>>,
}

/// A place where a value, a block or a variable is named.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Occurrence {
    pub from: u32,
    pub to: u32,
    pub is_definition: bool,
}

/// More would not be seen, and would slow the editor down.
const MAX_OCCURRENCES: usize = 2000;

impl Document {
    pub fn new(text: String) -> Self {
        let contents = Contents::of(&text);
        let surveys = (0..contents.entries.len().max(1)).map(|_| OnceCell::new()).collect();
        Self { text, contents, surveys }
    }

    /// The definition and the uses of the name at a position, in the order of the text.
    pub fn occurrences(&self, position: u32) -> Vec<Occurrence> {
        let at = self.offset(position);
        let survey = self.survey_at(at);
        let Some(mention) = survey.mention_at(at) else { return Vec::new() };
        let locator = &mut Locator::new(&self.text);
        let occurrences = survey.namesakes(mention).take(MAX_OCCURRENCES).map(|other| {
            let (from, to) = units(locator, &other.range);
            Occurrence { from, to, is_definition: other.is_definition }
        });
        occurrences.collect()
    }

    /// The byte at a position.
    fn offset(&self, position: u32) -> usize {
        let mut passed = 0;
        let found = self.text.char_indices().find(|(_, character)| {
            passed += character.len_utf16();
            passed > position as usize
        });
        found.map_or(self.text.len(), |(offset, _)| offset)
    }

    fn survey(&self, shader: usize) -> &Survey {
        let shader = shader.min(self.surveys.len() - 1);
        self.surveys[shader].get_or_init(|| {
            let entry = self.contents.entries.get(shader);
            entry.map(|entry| Survey::of(&self.text, entry)).unwrap_or_default()
        })
    }

    /// Of the shader around a byte, or else of the one before it.
    fn survey_at(&self, at: usize) -> &Survey {
        let started =
            self.contents.entries.partition_point(|entry| entry.span.start as usize <= at);
        self.survey(started.saturating_sub(1))
    }

    /// The line around a byte, as it stands in the text.
    fn line_around(&self, at: usize) -> Range<usize> {
        let start = self.text[..at].rfind('\n').map_or(0, |end| end + 1);
        start..self.text[at..].find('\n').map_or(self.text.len(), |length| at + length)
    }
}

fn units(locator: &mut Locator, bytes: &Range<usize>) -> (u32, u32) {
    let (start, end) = locator.locate_span(Span::new(bytes.start, bytes.end));
    (start.utf16, end.utf16)
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Each word of a text with its start, a value's `%` included.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let first = next + text[next..].find(is_word_character)?;
        next = text.len() - text[first..].trim_start_matches(is_word_character).len();
        let start = first - usize::from(text[..first].ends_with('%'));
        Some((start, &text[start..next]))
    })
}

/// A line without its `//` comment.
fn code_of(line: &str) -> &str {
    line.split("//").next().unwrap_or(line)
}

/// The word of an instruction that is its op.
fn op_word(line: &str) -> Option<(usize, &str)> {
    let start = line.find(" = ").filter(|&at| !line[..at].contains(['@', '('])).unwrap_or(0);
    let is_op = |&(at, word): &(usize, &str)| {
        at >= start && !["intrinsic", "con", "div"].contains(&word) && !line[..at].ends_with('(')
    };
    words(line).find(is_op)
}
