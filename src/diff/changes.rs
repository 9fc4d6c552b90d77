//! What happened to each instruction.

use super::hashes::{own_hash, shown_operands};
use super::{Matching, sequence};
use crate::ir::{InstrId, Item, Kind, Shader, Src};
use la_arena::ArenaMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Same,
    Added,
    Removed,
    Changed,
    /// Out of its order, or into another `if` or `loop`.
    Moved,
}

impl Change {
    pub fn mark(self) -> char {
        match self {
            Self::Same => ' ',
            Self::Added => '+',
            Self::Removed => '-',
            Self::Changed => '~',
            Self::Moved => 'm',
        }
    }
}

/// In instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Counts {
    pub added: usize,
    pub removed: usize,
    /// Those that moved as well are counted here only.
    pub changed: usize,
    pub moved: usize,
    pub unchanged: usize,
}

pub struct Changes<'a> {
    pub before: &'a Shader,
    pub after: &'a Shader,
    pub matching: &'a Matching,
    pub counts: Counts,
    /// For each instruction, `if` and `loop` of the later shader.
    changes: ArenaMap<InstrId, Change>,
    out_of_order: ArenaMap<InstrId, ()>,
}

/// An instruction's position in its shader, and the brace that its arm or body starts at.
type Place = (usize, Option<Item>);

fn places(shader: &Shader) -> Vec<(Item, Option<Item>)> {
    let mut places = Vec::new();
    let mut braces = Vec::new();
    for &item in shader.bodies().flat_map(|body| &body.items) {
        if item.node().is_some() {
            places.push((item, braces.last().copied()));
        }
        if matches!(item, Item::Else(_) | Item::Close(_)) {
            braces.pop();
        }
        if matches!(item, Item::Open(_) | Item::Else(_)) {
            braces.push(item);
        }
    }
    places
}

impl<'a> Changes<'a> {
    pub fn new(before: &'a Shader, after: &'a Shader, matching: &'a Matching) -> Self {
        let numbered = places(before).into_iter().enumerate();
        let old_places: ArenaMap<InstrId, Place> =
            numbered.filter_map(|(at, (item, brace))| Some((item.node()?, (at, brace)))).collect();
        let old_place = |id| old_places.get(matching.earlier(id)?);
        let new_places = places(after);
        let old_positions: Vec<_> =
            new_places.iter().filter_map(|(item, _)| Some(old_place(item.node()?)?.0)).collect();
        let mut in_order = sequence::in_order(&old_positions).into_iter();

        let (counts, changes, out_of_order) = Default::default();
        let mut this = Self { before, after, matching, counts, changes, out_of_order };
        for (item, brace) in new_places {
            let Some(id) = item.node() else { continue };
            let change = old_place(id).map_or(Change::Added, |&(_, old_brace)| {
                let is_in_order = in_order.next() == Some(true);
                if !is_in_order {
                    this.out_of_order.insert(id, ());
                }
                let has_same_brace =
                    brace.map(|brace| matching.earlier_item(brace)) == old_brace.map(Some);
                match (this.is_edited(id), is_in_order && has_same_brace) {
                    (true, _) => Change::Changed,
                    (false, true) => Change::Same,
                    (false, false) => Change::Moved,
                }
            });
            this.changes.insert(id, change);
            if matches!(item, Item::Instr(_)) {
                this.counts.add(change);
            }
        }
        let Counts { changed, moved, unchanged, .. } = this.counts;
        this.counts.removed = before.instruction_count() - changed - moved - unchanged;
        this
    }

    /// What happened to an instruction of the later shader.
    pub fn of(&self, id: InstrId) -> Change {
        self.changes.get(id).copied().unwrap_or(Change::Added)
    }

    /// Whether it is as it was, here or in another place.
    pub fn is_kept(&self, id: InstrId) -> bool {
        matches!(self.of(id), Change::Same | Change::Moved)
    }

    pub(super) fn is_out_of_order(&self, id: InstrId) -> bool {
        self.out_of_order.contains_idx(id)
    }

    pub(super) fn is_same_operand(&self, old: Src, new: Src) -> bool {
        let is_whole =
            |shader: &Shader, src: Src| src.swizzle.is_whole(shader[src.value].shape().components);
        self.matching.earlier(new.value) == Some(old.value)
            && (old.swizzle == new.swizzle
                || is_whole(self.before, old) && is_whole(self.after, new))
    }

    fn is_edited(&self, id: InstrId) -> bool {
        let Some(earlier) = self.matching.earlier(id) else { return false };
        let (old, new) = (&self.before[earlier], &self.after[id]);
        // Between two dumps, a mark is only a view that one of them happens to have.
        let is_marked_anew = old.divergent != new.divergent
            || matches!(new.kind, Kind::Loop { .. }) && old.kind != new.kind;
        if self.matching.shares_ids && is_marked_anew {
            return true;
        }
        // A deref's line also shows the value of a constant index.
        let is_plainly_same = self.matching.shares_ids
            && old.kind == new.kind
            && old.shape() == new.shape()
            && new.deref().is_none();
        let (old, new) = (shown_operands(self.before, earlier), shown_operands(self.after, id));
        old.len() != new.len()
            || old.iter().zip(new).any(|(old, new)| !self.is_same_operand(*old, *new))
            || !is_plainly_same && own_hash(self.before, earlier) != own_hash(self.after, id)
    }
}

impl Counts {
    fn add(&mut self, change: Change) {
        *match change {
            Change::Same => &mut self.unchanged,
            Change::Added => &mut self.added,
            Change::Removed => &mut self.removed,
            Change::Changed => &mut self.changed,
            Change::Moved => &mut self.moved,
        } += 1;
    }
}
