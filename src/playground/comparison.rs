//! A diff in a form that is cheap to hand to a page: two strings and a few flat lists.

use super::captions::Captions;
use super::explain::Shown;
use crate::diff::{Change, Counts, DiffSide, LineDiff};
use rustc_hash::FxHashSet;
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
#[serde(rename_all = "camelCase")]
pub struct Pane {
    /// In Mesa's form.
    pub text: String,
    /// The same lines in the plain form, if that is on view. Those that it folds away are empty.
    pub plain: Option<String>,
    /// A character for each line: ` `, `+`, `-`, `~` for changed or `m` for moved.
    pub marks: String,
    /// The changed parts of lines: the line, and the start and end within it, in UTF-16 units.
    pub highlights: Vec<(usize, usize, usize)>,
    /// The first line of each group that has one reason, and that reason.
    pub captions: Vec<(usize, String)>,
    /// The first instruction on view that is not as it was.
    pub first_change: Option<usize>,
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
    pub(super) fn new(shown: &Shown, option_effect: Option<OptionEffect>) -> Self {
        let (diff, Captions { aligned, sides: [earlier, later] }) =
            (&shown.diff, Captions::of(shown));
        Self {
            before: Pane::new(&diff.before, earlier),
            after: Pane::new(&diff.after, later),
            aligned,
            counts: diff.counts,
            option_effect,
        }
    }
}

impl Pane {
    fn new(side: &DiffSide, captions: Vec<(usize, String)>) -> Self {
        let is_changed_instr = |&line: &usize| {
            side.changes[line] != Change::Same
                && side.node_at(line).is_some()
                && !side.is_folded(line)
        };
        let highlights = side.highlights.iter().map(|(line, part)| {
            let text = side.line(*line);
            let is_ascii = text.is_ascii();
            let column = |byte| if is_ascii { byte } else { text[..byte].encode_utf16().count() };
            (*line, column(part.start), column(part.end))
        });
        Self {
            text: side.listing.text.clone(),
            marks: side.changes.iter().map(|change| change.mark()).collect(),
            plain: side.plain.as_ref().map(|plain| plain.text.clone()),
            highlights: highlights.collect(),
            captions,
            first_change: (0..side.changes.len()).find(is_changed_instr),
        }
    }
}

impl OptionEffect {
    /// From a diff of the results before and after the option changed.
    pub(super) fn new(diff: &LineDiff, shown: &Shown) -> Self {
        let (side, shader) = shown.side(true);
        let lines = 0..side.changes.len();
        let is_new =
            |line: usize| matches!(diff.after.changes[line], Change::Added | Change::Changed);
        // A constant that is folded away has changed where it is used.
        let folded = lines.clone().filter(|&line| is_new(line) && side.is_folded(line));
        let inlined: FxHashSet<_> = folded.filter_map(|line| side.node_at(line)).collect();
        let shows_new_value = |line| {
            side.node_at(line)
                .is_some_and(|id| shader[id].reads_any(|value| inlined.contains(&value)))
        };
        let is_touched =
            |&line: &usize| !side.is_folded(line) && (is_new(line) || shows_new_value(line));
        let removed = diff.before.changes.iter().filter(|&&change| change == Change::Removed);
        Self { lines: lines.filter(is_touched).collect(), removed: removed.count() }
    }
}
