//! One side of a diff: its printed lines, and what happened to each.

use super::Change;
use crate::ir::InstrId;
use crate::text::{LineId, Listing};
use std::ops::Range;

pub struct DiffSide {
    /// In Mesa's form.
    pub listing: Listing,
    /// The same lines in the plain form, if that is the one on view.
    pub plain: Option<Listing>,
    /// What happened to each line.
    pub changes: Vec<Change>,
    /// For each line, the same line on the other side.
    pub partners: Vec<Option<usize>>,
    /// The changed parts of changed lines: a line, and bytes within it in the form on view.
    pub highlights: Vec<(usize, Range<usize>)>,
}

impl DiffSide {
    pub(super) fn new(listing: Listing, unmatched: Change) -> Self {
        let count = listing.lines.len();
        Self {
            listing,
            plain: None,
            changes: vec![unmatched; count],
            partners: vec![None; count],
            highlights: Vec::new(),
        }
    }

    /// A line in the form on view.
    pub fn line(&self, line: usize) -> &str {
        self.plain.as_ref().unwrap_or(&self.listing).line(line)
    }

    /// Whether the plain form leaves a line out.
    pub fn is_folded(&self, line: usize) -> bool {
        self.plain.as_ref().is_some_and(|plain| plain.line(line).is_empty())
    }

    /// The instruction, `if` or loop that starts in a line.
    pub fn node_at(&self, line: usize) -> Option<InstrId> {
        if let LineId::Item(item) = self.listing.lines.get(line)?.0 { item.node() } else { None }
    }
}
