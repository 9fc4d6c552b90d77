//! What happened to each instruction.

use super::hashes::{own_hash, shown_operands};
use super::{Matching, sequence};
use crate::analysis::Structure;
use crate::ir::{Arm, InstrId, Kind, Shader, Src};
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

/// Each instruction, `if` and loop in program order.
fn enclosed_nodes(shader: &Shader) -> Vec<(InstrId, Enclosure)> {
    let mut nodes = Vec::new();
    for body in shader.bodies() {
        let Structure { blocks, constructs, .. } = &Structure::of(shader, body);
        for block in blocks {
            let enclosure = block.within.map(|(construct, arm)| (constructs[construct].id, arm));
            let opened = body.items.get(block.items.end).and_then(|item| item.node());
            nodes.extend(block.instrs(body).chain(opened).map(|id| (id, enclosure)));
        }
    }
    nodes
}

impl<'a> Changes<'a> {
    pub fn new(before: &'a Shader, after: &'a Shader, matching: &'a Matching) -> Self {
        let numbered = enclosed_nodes(before).into_iter().enumerate();
        let old_nodes: ArenaMap<InstrId, (usize, Enclosure)> =
            numbered.map(|(position, (id, enclosure))| (id, (position, enclosure))).collect();
        let old_node = |id| old_nodes.get(matching.earlier(id)?);
        let new_nodes = enclosed_nodes(after);
        let old_positions: Vec<_> =
            new_nodes.iter().filter_map(|&(id, _)| Some(old_node(id)?.0)).collect();
        let mut in_order = sequence::in_order(&old_positions).into_iter();

        let (counts, changes, out_of_order) = Default::default();
        let mut this = Self { before, after, matching, counts, changes, out_of_order };
        for (id, enclosure) in new_nodes {
            let change = old_node(id).map_or(Change::Added, |&(_, old_enclosure)| {
                let is_in_order = in_order.next() == Some(true);
                if !is_in_order {
                    this.out_of_order.insert(id, ());
                }
                let is_in_same_arm = enclosure
                    .map(|(construct, arm)| (matching.earlier(construct), arm))
                    == old_enclosure.map(|(construct, arm)| (Some(construct), arm));
                match (this.is_edited(id), is_in_order && is_in_same_arm) {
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
