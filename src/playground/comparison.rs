//! A diff in a form that is cheap to hand to a page: two strings and a few flat lists.

use crate::diff::{Change, Counts, DiffSide, LineDiff};
use serde::Serialize;

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub before: Pane,
    pub after: Pane,
    /// Runs of lines that stand side by side and have one mark: the first line of each side, and their
    /// number, which may be 0. The last one stands at the end.
    pub aligned: Vec<(usize, usize, usize)>,
    pub counts: Counts,
    /// What the last change of an option did to the result.
    pub option_effect: Option<OptionEffect>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Pane {
    pub text: String,
    /// A character for each line: ` `, `+`, `-`, `~` for changed or `m` for moved.
    pub marks: String,
    /// The changed parts of lines: the line, and the start and end within it, in UTF-16 units.
    pub highlights: Vec<(usize, usize, usize)>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct OptionEffect {
    /// The lines of the result that are new or different.
    pub lines: Vec<usize>,
    /// How many lines the result lost.
    pub removed: usize,
}

impl Comparison {
    pub(super) fn new(diff: &LineDiff, option_effect: Option<OptionEffect>) -> Self {
        Self {
            before: Pane::new(&diff.before),
            after: Pane::new(&diff.after),
            aligned: diff.stretches(),
            counts: diff.counts,
            option_effect,
        }
    }
}

impl Pane {
    fn new(side: &DiffSide) -> Self {
        let highlights = side.highlights.iter().map(|(line, part)| {
            let text = side.listing.line(*line);
            let is_ascii = text.is_ascii();
            let column = |byte| if is_ascii { byte } else { text[..byte].encode_utf16().count() };
            (*line, column(part.start), column(part.end))
        });
        Self {
            text: side.listing.text.clone(),
            marks: side.changes.iter().map(|change| change.mark()).collect(),
            highlights: highlights.collect(),
        }
    }
}

impl OptionEffect {
    /// From a diff of the results before and after the option changed.
    pub(super) fn new(diff: &LineDiff) -> Self {
        let is_new =
            |&line: &usize| matches!(diff.after.changes[line], Change::Added | Change::Changed);
        let removed = diff.before.changes.iter().filter(|&&change| change == Change::Removed);
        Self {
            lines: (0..diff.after.changes.len()).filter(is_new).collect(),
            removed: removed.count(),
        }
    }
}
