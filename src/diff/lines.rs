//! Lays the changes over the printed lines of both shaders, and aligns those lines.

use super::hashes::stem;
use super::highlights::{self, Operands};
use super::{Change, Changes, Counts, Matching, sequence};
use crate::ir::{Item, Shader, Variable};
use crate::text::{LineId, Listing, print};
use rustc_hash::FxHashMap;
use std::ops::Range;

pub struct LineDiff {
    pub before: Side,
    pub after: Side,
    /// The lines that stand side by side, in order.
    pub aligned: Vec<(usize, usize)>,
    pub counts: Counts,
}

pub struct Side {
    pub listing: Listing,
    /// For each line.
    pub changes: Vec<Change>,
    /// For each line, the same line on the other side.
    pub partners: Vec<Option<usize>>,
    /// The changed parts of changed lines: a line, and bytes within it.
    pub highlights: Vec<(usize, Range<usize>)>,
}

impl Side {
    fn new(listing: Listing, unmatched: Change) -> Self {
        let count = listing.lines.len();
        Self {
            listing,
            changes: vec![unmatched; count],
            partners: vec![None; count],
            highlights: Vec::new(),
        }
    }
}

impl LineDiff {
    /// For a shader and what passes made of it.
    pub fn of_passes(before: &Shader, after: &Shader) -> Self {
        Self::new(&Changes::new(before, after, &Matching::by_id(before)))
    }

    /// For two dumps, which have no ids in common.
    pub fn of_dumps(before: &Shader, after: &Shader) -> Self {
        Self::new(&Changes::new(before, after, &Matching::by_structure(before, after)))
    }

    fn new(changes: &Changes) -> Self {
        let mut diff = Self {
            before: Side::new(print(changes.before), Change::Removed),
            after: Side::new(print(changes.after), Change::Added),
            aligned: Vec::new(),
            counts: changes.counts,
        };
        let mut candidates = Vec::new();
        for (old, new) in diff.partners(changes) {
            diff.compare(changes, old, new);
            let instr = if let LineId::Item(item) = diff.after.listing.lines[new].0 {
                item.node()
            } else {
                None
            };
            if instr.is_none_or(|id| !changes.is_out_of_order(id)) {
                candidates.push((old, new));
            }
        }
        let in_order =
            sequence::in_order(&candidates.iter().map(|&(old, _)| old).collect::<Vec<_>>());
        for ((old, new), is_in_order) in candidates.into_iter().zip(in_order) {
            if is_in_order {
                diff.aligned.push((old, new));
            } else if diff.after.changes[new] == Change::Same {
                (diff.before.changes[old], diff.after.changes[new]) =
                    (Change::Moved, Change::Moved);
            }
        }
        diff
    }

    /// Whether anything differs, declarations included.
    pub fn is_empty(&self) -> bool {
        self.before.changes.iter().chain(&self.after.changes).all(|&change| change == Change::Same)
    }

    /// The lines that show the same thing, in the order of the later shader.
    fn partners(&self, changes: &Changes) -> Vec<(usize, usize)> {
        let Changes { before, after, matching, .. } = changes;
        let mut old_lines: FxHashMap<_, _> = self
            .before
            .listing
            .lines
            .iter()
            .enumerate()
            .map(|(line, &(id, _))| (id, line))
            .collect();
        let fields = positions(before.header.fields.iter().map(|(key, _)| key));
        let structs = positions(before.structs.iter().map(|decl| &decl.name));
        let formats = positions(before.printf_formats.iter().map(|format| format.id));
        let earlier = |id| {
            Some(match id {
                LineId::Field(index) => LineId::Field(*fields.get(&after.header.fields[index].0)?),
                LineId::Struct(index) => LineId::Struct(*structs.get(&after.structs[index].name)?),
                LineId::Printf(index) => {
                    LineId::Printf(*formats.get(&after.printf_formats[index].id)?)
                }
                LineId::Var(id) => LineId::Var(matching.earlier_variable(id)?),
                LineId::Frame(function, frame) => {
                    LineId::Frame((*matching.functions.get(function)?)?, frame)
                }
                LineId::Item(item) => LineId::Item(matching.earlier_item(item)?),
                LineId::Successors(item) => LineId::Successors(matching.earlier_item(item)?),
                LineId::Source(item) => LineId::Source(matching.earlier_item(item)?),
            })
        };
        let new_lines = self.after.listing.lines.iter().enumerate();
        new_lines
            .filter_map(|(line, &(id, _))| Some((old_lines.remove(&earlier(id)?)?, line)))
            .collect()
    }

    fn compare(&mut self, changes: &Changes, old: usize, new: usize) {
        let (old_text, new_text) = (self.before.listing.line(old), self.after.listing.line(new));
        let mut operands = Operands::default();
        let differs = |is_different| if is_different { Change::Changed } else { Change::Same };
        let change = match (self.before.listing.lines[old].0, self.after.listing.lines[new].0) {
            (
                LineId::Item(Item::Instr(a) | Item::Open(a)),
                LineId::Item(Item::Instr(b) | Item::Open(b)),
            ) => {
                if changes.of(b) == Change::Changed {
                    operands = Operands::compare(changes, a, b);
                }
                changes.of(b)
            }
            (LineId::Var(a), LineId::Var(b)) => differs(!is_same_variable(
                &changes.before.variables[a],
                &changes.after.variables[b],
            )),
            // Block numbers, and the comments that list them, shift without any change in meaning.
            (LineId::Item(_) | LineId::Successors(_), _) => Change::Same,
            (LineId::Frame(_, frame), _) => differs(frame.has_name() && old_text != new_text),
            _ => differs(old_text != new_text),
        };
        if change == Change::Changed {
            let (old_parts, new_parts) =
                highlights::differing_parts((old_text, new_text), &operands);
            self.before.highlights.extend(old_parts.into_iter().map(|part| (old, part)));
            self.after.highlights.extend(new_parts.into_iter().map(|part| (new, part)));
        }
        (self.before.changes[old], self.after.changes[new]) = (change, change);
        (self.before.partners[old], self.after.partners[new]) = (Some(new), Some(old));
    }
}

fn positions<K: Eq + std::hash::Hash>(keys: impl Iterator<Item = K>) -> FxHashMap<K, usize> {
    keys.zip(0..).collect()
}

fn is_same_variable(old: &Variable, new: &Variable) -> bool {
    (&old.spelling, &old.location) == (&new.spelling, &new.location)
        && (stem(&old.ty.name), &old.ty.lengths) == (stem(&new.ty.name), &new.ty.lengths)
}
