//! What happened to each instruction.

use super::hashes::{own_hash, shown_operands};
use super::{Matching, sequence};
use crate::analysis::{Construct, Structure};
use crate::ir::{Arm, Body, InstrId, Kind, Shader, Src};
use la_arena::ArenaMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Same,
    Added,
    Removed,
    Changed,
    /// Out of its order, or into another `if` or `loop`. One that comes or goes around it moves nothing.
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

/// How many instructions had each kind of change.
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

/// The arm of an `if` or loop that something stands in. The top of a function is in none.
type Enclosure = Option<(InstrId, Arm)>;

/// Each instruction, `if` and loop in program order, in the innermost of the constructs that `lasts`.
fn enclosed_nodes(shader: &Shader, lasts: impl Fn(InstrId) -> bool) -> Vec<(InstrId, Enclosure)> {
    let mut nodes = Vec::new();
    for body in shader.bodies() {
        let structure = Structure::of(shader, body);
        let mut enclosures: Vec<Enclosure> = Vec::new();
        for block in &structure.blocks {
            let enclosure = block.within.and_then(|(number, arm)| {
                let Construct { id, blocks, .. } = &structure.constructs[number];
                if lasts(*id) { Some((*id, arm)) } else { enclosures[blocks.start - 1] }
            });
            enclosures.push(enclosure);
            nodes.extend(block.nodes(body).map(|id| (id, enclosure)));
        }
    }
    nodes
}

impl<'a> Changes<'a> {
    pub fn new(before: &'a Shader, after: &'a Shader, matching: &'a Matching) -> Self {
        let earlier = |id| matching.earlier(id);
        let new_ids = after.bodies().flat_map(Body::nodes);
        let survivors: ArenaMap<InstrId, ()> =
            new_ids.filter_map(|id| Some((earlier(id)?, ()))).collect();
        let numbered =
            enclosed_nodes(before, |id| survivors.contains_idx(id)).into_iter().enumerate();
        let old_nodes: ArenaMap<InstrId, (usize, Enclosure)> =
            numbered.map(|(position, (id, enclosure))| (id, (position, enclosure))).collect();
        let old_node = |id| old_nodes.get(earlier(id)?);
        let new_nodes = enclosed_nodes(after, |id| old_node(id).is_some());

        // What is in another arm has moved, and must not make the code that it passed seem to have.
        let stayed = |&(id, enclosure): &(InstrId, Enclosure)| {
            let &(position, old) = old_node(id)?;
            let is_in_same_arm = enclosure.map(|(construct, arm)| (earlier(construct), arm))
                == old.map(|(construct, arm)| (Some(construct), arm));
            let is_suspect = matching.shares_ids && before.moves.get(&id) != after.moves.get(&id);
            is_in_same_arm.then_some((position, is_suspect))
        };
        let old_positions: Vec<_> = new_nodes.iter().filter_map(stayed).collect();
        let mut in_order = sequence::in_order_if_suspects_fit(&old_positions).into_iter();

        let (counts, changes, out_of_order) = Default::default();
        let mut this = Self { before, after, matching, counts, changes, out_of_order };
        for node @ &(id, _) in &new_nodes {
            let change = old_node(id).map_or(Change::Added, |_| {
                let is_in_place = stayed(node).is_some() && in_order.next() == Some(true);
                if !is_in_place {
                    this.out_of_order.insert(id, ());
                }
                match (this.is_edited(id), is_in_place) {
                    (true, _) => Change::Changed,
                    (false, true) => Change::Same,
                    (false, false) => Change::Moved,
                }
            });
            this.changes.insert(id, change);
            if !matches!(after[id].kind, Kind::If | Kind::Loop { .. }) {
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
        // A pass may set the marks `div` and `con`. Between two dumps they are no change, since Mesa
        // prints them only after its analysis has run.
        let is_marked_anew = old.divergent != new.divergent
            || matches!(new.kind, Kind::Loop { .. }) && old.kind != new.kind;
        if self.matching.shares_ids && is_marked_anew {
            return true;
        }
        // Comparing kinds is quicker than hashing. It will not do for a deref, whose line also shows
        // the value of a constant index.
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
