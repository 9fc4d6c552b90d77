//! What a selected line became or came from, and why. It is all read from the passes' stamps.

use super::TextRange;
use super::loaded::StepRecord;
use crate::diff::{Change, Changes, DiffSide, LineDiff, Matching};
use crate::ir::{Entity, InstrId, Item, Shader, Span, index_of};
use crate::text::{LineId, TextForm};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::rc::Rc;

#[derive(Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Explanation {
    /// The lines of each side that go back to the same instruction.
    pub before: Vec<usize>,
    pub after: Vec<usize>,
    /// Earliest first.
    pub notes: Vec<Note>,
    /// The pasted text that it all goes back to.
    pub origin: Option<TextRange>,
    /// Names the line's instruction in every step of these passes, so that it can be pinned.
    pub value: Option<usize>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Note {
    pub pass: Option<&'static str>,
    pub remark: String,
}

/// Two shaders, and how the first became the second.
pub(super) struct Trail {
    pub before: Rc<Shader>,
    pub after: Rc<Shader>,
    /// The passes between the two; none if they are separate dumps.
    pub records: Vec<Rc<StepRecord>>,
}

/// The comparison on view.
pub(super) struct Shown {
    pub trail: Trail,
    pub diff: LineDiff,
}

pub(super) fn subject(side: &DiffSide, line: usize) -> Option<Entity> {
    match side.listing.lines.get(line)?.0 {
        LineId::Item(Item::Instr(id) | Item::Open(id) | Item::Else(id) | Item::Close(id)) => {
            Some(Entity::Instr(id))
        }
        LineId::Var(id) => Some(Entity::Var(id)),
        LineId::Field(_) if side.changes[line] != Change::Same => Some(Entity::Header),
        _ => None,
    }
}

impl Trail {
    /// For all that the passes touched, what it goes back to.
    pub fn roots(&self) -> FxHashMap<Entity, Entity> {
        let mut roots = FxHashMap::default();
        for stamp in self.records.iter().flat_map(|record| &record.run.journal.stamps) {
            let root = roots.get(&stamp.source).copied().unwrap_or(stamp.source);
            roots.insert(stamp.subject, root);
        }
        roots
    }
}

impl Shown {
    /// Two shaders are matched by their ids if passes lead from one to the other, and else by structure.
    pub fn new(trail: Trail, are_dumps: bool, form: TextForm) -> Self {
        let Trail { before, after, .. } = &trail;
        let matching =
            if are_dumps { Matching::by_structure(before, after) } else { Matching::by_id(before) };
        Self { diff: LineDiff::new(&Changes::new(before, after, &matching), form), trail }
    }

    /// The instruction in a line, if it has a value.
    pub fn value_at(&self, is_after: bool, line: usize) -> Option<InstrId> {
        let (side, shader) = self.side(is_after);
        side.node_at(line).filter(|&id| shader[id].has_value())
    }

    pub fn side(&self, is_after: bool) -> (&DiffSide, &Shader) {
        let Self { trail, diff } = self;
        if is_after { (&diff.after, &trail.after) } else { (&diff.before, &trail.before) }
    }

    pub fn explain(&self, is_after: bool, line: usize, text: &str) -> Explanation {
        let (side, shader) = self.side(is_after);
        let Some(&change) = side.changes.get(line) else { return Explanation::default() };
        let partner = Vec::from_iter(side.partners[line]);
        let (before, after) = if is_after { (partner, vec![line]) } else { (vec![line], partner) };
        let mut explanation = Explanation { before, after, ..Explanation::default() };

        if let Some(selected) = subject(side, line) {
            if let Entity::Instr(id) = selected {
                explanation.origin = TextRange::within(text, shader[id].span);
                let can_be_followed = !self.trail.records.is_empty() && shader[id].has_value();
                explanation.value = can_be_followed.then(|| index_of(id));
            }
            explanation.notes = self.history(selected);
            if !explanation.notes.is_empty() {
                (explanation.before, explanation.after) = self.relatives(selected);
            }
        }
        if explanation.notes.is_empty() {
            explanation.notes.push(Note { pass: None, remark: self.plain_remark(change).into() });
        }
        explanation
    }

    pub fn lines_from(&self, source: Span) -> [Vec<usize>; 2] {
        [false, true].map(|is_after| {
            let (side, shader) = self.side(is_after);
            let comes_from_there = |&line: &usize| match subject(side, line) {
                Some(Entity::Instr(id)) => source.start < source.end && shader[id].span == source,
                _ => false,
            };
            (0..side.changes.len()).filter(comes_from_there).collect()
        })
    }

    /// The remarks on a subject, and on whatever it was made from.
    fn history(&self, mut subject: Entity) -> Vec<Note> {
        let mut notes = Vec::new();
        for record in self.trail.records.iter().rev() {
            let journal = &record.run.journal;
            let whole = journal
                .parts
                .is_empty()
                .then_some((record.step.pass.name, 0..journal.stamps.len()));
            let parts = journal.parts.iter().map(|part| (part.pass, part.stamps.clone()));
            for (pass, stamps) in parts.chain(whole).rev() {
                // A pass may work on what it made itself. Its last word on the subject is the note.
                let mut remark = None;
                for stamp in journal.stamps[stamps].iter().rev() {
                    if stamp.subject == subject {
                        remark = remark.or(Some(journal.remark_of(stamp)));
                        subject = stamp.source;
                    }
                }
                notes.extend(remark.map(|remark| Note { pass: Some(pass), remark: remark.into() }));
            }
        }
        notes.reverse();
        notes.dedup();
        notes
    }

    /// The lines of each side that go back to the same instruction as the selected one.
    fn relatives(&self, selected: Entity) -> (Vec<usize>, Vec<usize>) {
        let roots = self.trail.roots();
        let root = |subject| roots.get(&subject).copied().unwrap_or(subject);
        let lines = |side: &DiffSide| {
            (0..side.changes.len())
                .filter(|&line| subject(side, line).map(root) == Some(root(selected)))
                .collect()
        };
        (lines(&self.diff.before), lines(&self.diff.after))
    }

    /// For a line that no pass has spoken about.
    fn plain_remark(&self, change: Change) -> &'static str {
        match (change, self.trail.records.is_empty()) {
            (Change::Same, _) => "this line is unchanged",
            (Change::Moved, _) => "this line computes the same in another place",
            (Change::Changed, false) => "a value that it used was replaced, so it uses the new one",
            (Change::Added | Change::Removed, false) => {
                "this line follows from the new control flow or block contents"
            }
            (Change::Changed, true) => "the highlighted parts differ between the two dumps",
            (Change::Added, true) => "only the later dump has this line",
            (Change::Removed, true) => "only the earlier dump has this line",
        }
    }
}
