//! A text, and the positions and names in it.

use super::survey::ShaderSurvey;
use crate::ir::Span;
use crate::text::{Contents, Locator};
use serde::Serialize;
use std::cell::OnceCell;
use std::ops::Range;

pub struct Document {
    pub(super) text: String,
    pub(super) contents: Contents,
    /// One for each shader, made when it is first asked about.
    surveys: Vec<OnceCell<ShaderSurvey>>,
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
    pub(super) fn offset(&self, position: u32) -> usize {
        let mut passed = 0;
        let found = self.text.char_indices().find(|(_, character)| {
            passed += character.len_utf16();
            passed > position as usize
        });
        found.map_or(self.text.len(), |(offset, _)| offset)
    }

    pub(super) fn survey(&self, shader: usize) -> &ShaderSurvey {
        let shader = shader.min(self.surveys.len() - 1);
        self.surveys[shader].get_or_init(|| {
            let entry = self.contents.entries.get(shader);
            entry.map(|entry| ShaderSurvey::of(&self.text, entry)).unwrap_or_default()
        })
    }

    /// Of the shader around a byte, or else of the one before it.
    pub(super) fn survey_at(&self, at: usize) -> &ShaderSurvey {
        let started =
            self.contents.entries.partition_point(|entry| entry.span.start as usize <= at);
        self.survey(started.saturating_sub(1))
    }

    /// The line around a byte, as it stands in the text.
    pub(super) fn line_around(&self, at: usize) -> Range<usize> {
        let start = self.text[..at].rfind('\n').map_or(0, |end| end + 1);
        start..self.text[at..].find('\n').map_or(self.text.len(), |length| at + length)
    }
}

pub(super) fn units(locator: &mut Locator, bytes: &Range<usize>) -> (u32, u32) {
    let (start, end) = locator.locate_span(Span::new(bytes.start, bytes.end));
    (start.utf16, end.utf16)
}
