//! Lays the changes over the printed lines of both shaders, and aligns those lines.

use super::hashes::stem;
use super::highlights::{self, KeptOperands};
use super::plain::add_plain_form;
use super::{Change, Changes, Counts, DiffSide, EarlierDeclarations, Matching, sequence};
use crate::ir::{Item, Shader, Variable};
use crate::text::{LineId, TextForm, print};
use rustc_hash::FxHashMap;

pub struct LineDiff {
    pub before: DiffSide,
    pub after: DiffSide,
    /// The lines that stand side by side, in order.
    pub aligned: Vec<(usize, usize)>,
    pub counts: Counts,
}

impl LineDiff {
    /// For a shader and what passes made of it.
    pub fn of_passes(before: &Shader, after: &Shader) -> Self {
        Self::new(&Changes::new(before, after, &Matching::by_id(before)), TextForm::Mesa)
    }

    /// For two dumps, which have no ids in common.
    pub fn of_dumps(before: &Shader, after: &Shader) -> Self {
        Self::new(
            &Changes::new(before, after, &Matching::by_structure(before, after)),
            TextForm::Mesa,
        )
    }

    pub fn new(changes: &Changes, form: TextForm) -> Self {
        let mut diff = Self {
            before: DiffSide::new(print(changes.before), Change::Removed),
            after: DiffSide::new(print(changes.after), Change::Added),
            aligned: Vec::new(),
            counts: changes.counts,
        };
        // Lines can stand side by side only if they come in the same order on both sides.
        let mut candidates = Vec::new();
        for (old, new) in diff.partners(changes) {
            diff.compare(changes, old, new);
            if diff.after.node_at(new).is_none_or(|id| !changes.is_out_of_order(id)) {
                candidates.push((old, new));
            }
        }
        let in_order =
            sequence::in_order(&candidates.iter().map(|&(old, _)| old).collect::<Vec<_>>());
        for ((old, new), is_in_order) in candidates.into_iter().zip(in_order) {
            if is_in_order {
                diff.aligned.push((old, new));
            } else if matches!(
                diff.after.listing.lines[new].0,
                LineId::Item(Item::Block(_)) | LineId::Successors(_)
            ) {
                // A label is no code. It only follows from the `if`s and loops around it.
                (diff.before.changes[old], diff.after.changes[new]) =
                    (Change::Removed, Change::Added);
                (diff.before.partners[old], diff.after.partners[new]) = (None, None);
            } else if diff.after.changes[new] == Change::Same {
                (diff.before.changes[old], diff.after.changes[new]) =
                    (Change::Moved, Change::Moved);
            }
        }
        if form == TextForm::Plain {
            add_plain_form(changes, &mut diff.before, &mut diff.after);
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
        let old_ids = self.before.listing.lines.iter().map(|&(id, _)| id);
        let mut old_lines: FxHashMap<_, _> = old_ids.zip(0..).collect();
        let declared = EarlierDeclarations::of(before, after);
        let earlier = |id| {
            Some(match id {
                LineId::Field(index) => LineId::Field(declared.fields[index]?),
                LineId::Struct(index) => LineId::Struct(declared.structs[index]?),
                LineId::Printf(index) => LineId::Printf(declared.formats[index]?),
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
        let mut operands = KeptOperands::default();
        let differs = |is_different| if is_different { Change::Changed } else { Change::Same };
        let change = match (self.before.listing.lines[old].0, self.after.listing.lines[new].0) {
            (
                LineId::Item(Item::Instr(a) | Item::Open(a)),
                LineId::Item(Item::Instr(b) | Item::Open(b)),
            ) => {
                if changes.of(b) == Change::Changed {
                    operands = KeptOperands::compare(changes, a, b);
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

fn is_same_variable(old: &Variable, new: &Variable) -> bool {
    (&old.spelling, &old.location) == (&new.spelling, &new.location)
        && (stem(&old.ty.name), &old.ty.lengths) == (stem(&new.ty.name), &new.ty.lengths)
}
