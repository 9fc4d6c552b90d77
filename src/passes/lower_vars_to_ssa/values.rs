//! Finds the value that a slot has at a load.
//!
//! A store is seen by all the blocks that its block dominates. At the edge of those, its dominance
//! frontier, other paths come in, so a phi may be needed; and that phi is a store in its turn. The
//! value at a load comes from the nearest such block above it. A phi is made only when a load, or
//! another phi, gets its value from there, so none is dead.

use super::slots::{Slot, SlotId, Slots};
use crate::ir::*;
use crate::passes::common::dominators::Dominators;
use la_arena::ArenaMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub struct Values<'a> {
    slots: &'a Slots,
    dominators: Dominators,
    nodes: ArenaMap<BlockId, Node>,
    /// The value of each block's last store so far.
    stored: FxHashMap<(SlotId, BlockId), InstrId>,
    /// A phi, or an `undefined` in a function's first block. `None` until something needs it.
    incoming: FxHashMap<(SlotId, BlockId), Option<InstrId>>,
    /// From which block number on which block gives each slot its value; worked out on first need.
    sources: ArenaMap<SlotId, Vec<(usize, Option<BlockId>)>>,
    /// The phis and undefined values, which are not placed yet.
    made: Vec<Made>,
}

struct Node {
    /// The first block of its function.
    entry: BlockId,
    parent: Option<BlockId>,
    predecessors: SmallVec<[BlockId; 2]>,
    frontier: SmallVec<[BlockId; 2]>,
}

#[derive(Clone, Copy)]
struct Made {
    id: InstrId,
    slot: SlotId,
    block: BlockId,
    /// The load or store that needed it.
    origin: InstrId,
}

impl<'a> Values<'a> {
    pub fn new(shader: &Shader, slots: &'a Slots) -> Self {
        let mut nodes = ArenaMap::default();
        for body in shader.bodies().filter(|body| !body.is_fragment) {
            add_nodes(&mut nodes, &Cfg::of(shader, body));
        }
        let (stored, incoming, sources, made) = Default::default();
        Self { slots, dominators: Dominators::of(shader), nodes, stored, incoming, sources, made }
    }

    pub fn set(&mut self, slot: SlotId, block: BlockId, value: InstrId) {
        self.stored.insert((slot, block), value);
    }

    /// The value at the current instruction. The blocks that dominate it all come before it.
    pub fn current(&mut self, b: &mut Builder, slot: SlotId) -> Src {
        let (block, origin) = (b.block(), b.id());
        self.latest(b.shader, slot, block, origin).into()
    }

    /// Gives the phis their operands, now that every store has been seen, and places them.
    pub fn finish(mut self, shader: &mut Shader, journal: &mut Journal) {
        let mut done = 0;
        while let Some(&Made { id, slot, block, origin }) = self.made.get(done) {
            for predecessor in self.nodes[block].predecessors.clone() {
                let value = self.latest(shader, slot, predecessor, origin);
                shader[id].srcs.push(value.into());
            }
            done += 1;
        }
        let mut starts: FxHashMap<BlockId, Vec<InstrId>> = FxHashMap::default();
        for &Made { id, slot, block, origin } in &self.made {
            let name = &self.slots[slot].name;
            journal.remark(match shader[id].is_phi() {
                true => format!("paths with different stores to `{name}` meet here"),
                false => format!("on some path, nothing is stored to `{name}` before it is needed"),
            });
            journal.stamp(Subject::Instr(id), Subject::Instr(origin));
            starts.entry(block).or_default().push(id);
        }
        shader.prepend(starts);
    }

    /// The value after the stores of `block` that have been seen.
    fn latest(
        &mut self,
        shader: &mut Shader,
        slot: SlotId,
        block: BlockId,
        origin: InstrId,
    ) -> InstrId {
        if let Some(&value) = self.stored.get(&(slot, block)) {
            return value;
        }
        if !self.sources.contains_idx(slot) {
            self.find_sources(slot);
        }
        let source = match self.incoming.contains_key(&(slot, block)) {
            true => Some(block),
            false => self.nodes[block].parent.and_then(|parent| self.source_at(slot, parent)),
        };
        if let Some(&value) = source.and_then(|source| self.stored.get(&(slot, source))) {
            return value;
        }
        let block = source.unwrap_or(self.nodes[block].entry);
        *self.incoming.entry((slot, block)).or_default().get_or_insert_with(|| {
            let blocks = self.nodes[block].predecessors.clone();
            let kind = if blocks.is_empty() { Kind::Undef } else { Kind::phi(blocks) };
            let id = shader.unplaced(kind, self.slots[slot].shape, origin);
            self.made.push(Made { id, slot, block, origin });
            id
        })
    }

    /// The nearest block at or above `block` that has a store or a phi.
    fn source_at(&self, slot: SlotId, block: BlockId) -> Option<BlockId> {
        let (number, sources) = (self.dominators.subtree(block)?.start, &self.sources[slot]);
        sources[..sources.partition_point(|&(start, _)| start <= number)].last()?.1
    }

    /// The block of the first store, if it has been seen and every other access comes after it on every
    /// path. No phi outside it can matter then, however deeply it is nested.
    fn scope(&self, slot: SlotId) -> Option<BlockId> {
        let Slot { stored_in, loaded_in, .. } = &self.slots[slot];
        let first =
            *stored_in.first().filter(|&&first| self.stored.contains_key(&(slot, first)))?;
        let is_within =
            |&block: &BlockId| block == first || self.dominators.strictly_dominates(first, block);
        stored_in.iter().chain(loaded_in).all(is_within).then_some(first)
    }

    fn find_sources(&mut self, slot: SlotId) {
        let scope = self.scope(slot);
        let mut blocks = self.slots[slot].stored_in.clone();
        let mut done = 0;
        while let Some(&block) = blocks.get(done) {
            for &join in &self.nodes[block].frontier {
                let matters =
                    scope.is_none_or(|scope| self.dominators.strictly_dominates(scope, join));
                if matters && self.incoming.insert((slot, join), None).is_none() {
                    blocks.push(join);
                }
            }
            done += 1;
        }

        // Subtrees nest like brackets. Flattened, they can be searched without climbing the tree.
        let subtree = |&block: &BlockId| Some((self.dominators.subtree(block)?, block));
        let mut subtrees: Vec<_> = blocks.iter().filter_map(subtree).collect();
        sort_by_rank(&mut subtrees, |(subtree, _)| subtree.start as u128);
        let mut subtrees = subtrees.into_iter().peekable();
        let (mut sources, mut open) = (Vec::new(), Vec::new());
        while let Some((subtree, block)) = subtrees.next() {
            sources.push((subtree.start, Some(block)));
            open.push((subtree.end, block));
            let next = subtrees.peek().map_or(usize::MAX, |(next, _)| next.start);
            while let Some((end, _)) = open.pop_if(|(end, _)| *end <= next) {
                sources.push((end, open.last().map(|&(_, outer)| outer)));
            }
        }
        self.sources.insert(slot, sources);
    }
}

fn add_nodes(nodes: &mut ArenaMap<BlockId, Node>, cfg: &Cfg) {
    let parents = cfg.dominance().parents;
    for (position, &block) in cfg.blocks.iter().enumerate() {
        let node = Node {
            entry: cfg.blocks[0],
            parent: parents[position].filter(|_| position > 0).map(|parent| cfg.blocks[parent]),
            predecessors: cfg.predecessors[position].iter().map(|&from| cfg.blocks[from]).collect(),
            frontier: SmallVec::new(),
        };
        nodes.insert(block, node);
    }
    // A block is on the frontier of all that lie between its predecessors and its parent.
    for (position, &join) in cfg.blocks.iter().enumerate() {
        for mut above in cfg.predecessors[position].iter().copied() {
            while let Some(parent) = parents[above].filter(|_| Some(above) != parents[position])
                && nodes[cfg.blocks[above]].frontier.last() != Some(&join)
            {
                nodes[cfg.blocks[above]].frontier.push(join);
                above = parent;
            }
        }
    }
}
