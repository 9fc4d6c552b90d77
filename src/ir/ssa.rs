//! SSA construction: finds the value that a variable has where it is read.
//!
//! It follows Cytron et al., "Efficiently Computing Static Single Assignment Form". A write is seen by
//! all the blocks that its block dominates. At the edge of those, its dominance frontier, other paths
//! come in, so a phi may be needed; and that phi is a write in its turn. A phi is made only when a read
//! gets its value from there, so none is dead.

use super::{
    BlockId, Body, DominatorTree, FlowGraph, InstrId, Kind, Predecessors, Shader, Shape,
    sort_by_rank,
};
use crate::limits::{self, Exceeded};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::ops::Range;

/// Anything that is written and read. It goes by its position in the list that [`Ssa::new`] gets.
pub struct SsaVariable {
    pub shape: Shape,
    /// In program order.
    written_in: Vec<BlockId>,
    /// The blocks that read it before they write it.
    read_in: Vec<BlockId>,
}

/// A phi, or an undefined value in a function's first block.
#[derive(Clone, Copy)]
pub struct NewValue {
    pub id: InstrId,
    pub variable: usize,
    pub block: BlockId,
    /// The instruction that needed it.
    pub origin: InstrId,
}

#[derive(Default)]
pub struct Ssa {
    nodes: FxHashMap<BlockId, SsaBlock>,
    shapes: Vec<Shape>,
    /// For each block that writes a variable, the value of its last write so far.
    written: FxHashMap<(usize, BlockId), Option<InstrId>>,
    /// For each block where a variable may need a new value, that value once it is made.
    incoming: FxHashMap<(usize, BlockId), Option<InstrId>>,
    /// For each variable, the dominator tree's preorder cut into stretches: where each starts, and the
    /// block that gives the variable its value there.
    sources: Vec<Vec<(usize, Option<BlockId>)>>,
    new_values: Vec<NewValue>,
}

struct SsaBlock {
    /// The first block of its function.
    entry: BlockId,
    /// Its number in program order, and the lowest number that a path from it can lead back to.
    number: usize,
    earliest_follower: usize,
    /// Its immediate dominator, and its place in that tree, if a path reaches it.
    parent: Option<BlockId>,
    subtree: Option<Range<usize>>,
    predecessors: Predecessors,
    frontier: SmallVec<[BlockId; 2]>,
}

impl SsaVariable {
    pub fn new(shape: Shape) -> Self {
        Self { shape, written_in: Vec::new(), read_in: Vec::new() }
    }

    /// Reads and writes must be noted in program order.
    pub fn note_read(&mut self, block: BlockId) {
        if self.written_in.last() != Some(&block) && self.read_in.last() != Some(&block) {
            self.read_in.push(block);
        }
    }

    pub fn note_write(&mut self, block: BlockId) {
        if self.written_in.last() != Some(&block) {
            self.written_in.push(block);
        }
    }
}

impl NewValue {
    /// Puts each at the start of its block.
    pub fn place_all(shader: &mut Shader, values: &[Self]) {
        let mut starts: FxHashMap<BlockId, Vec<InstrId>> = FxHashMap::default();
        for value in values {
            starts.entry(value.block).or_default().push(value.id);
        }
        for body in shader.functions.iter_mut().flat_map(|function| &mut function.body) {
            body.prepend(&mut shader.instrs, &mut starts);
        }
    }
}

impl Ssa {
    /// Works out where phis may go. It fails, with nothing changed, if they would be too large.
    pub fn new<'a>(
        shader: &Shader,
        bodies: impl Iterator<Item = &'a Body>,
        variables: &[&SsaVariable],
    ) -> Result<Self, Exceeded> {
        let mut ssa = Self::default();
        for body in bodies.filter(|body| !body.is_fragment) {
            ssa.add_function(&FlowGraph::of(shader, body));
        }
        let mut operands = 0;
        for (index, variable) in variables.iter().enumerate() {
            ssa.shapes.push(variable.shape);
            ssa.written.extend(variable.written_in.iter().map(|&block| ((index, block), None)));
            let sources = if variable.read_in.is_empty() {
                Vec::new()
            } else {
                ssa.find_sources(index, variable)
            };
            ssa.sources.push(sources);
            operands += ssa.count_operands(index, variable);
            // Each place where a phi may go has two predecessors at least.
            if operands.max(2 * ssa.incoming.len()) > limits::PHI_OPERANDS {
                return Err(Exceeded::PhiOperands);
            }
        }
        Ok(ssa)
    }

    /// Writes and reads must come in program order.
    pub fn write(&mut self, variable: usize, block: BlockId, value: InstrId) {
        self.written.insert((variable, block), Some(value));
    }

    /// The value after the writes of `block` so far. `origin` is the instruction that needs it.
    pub fn read(
        &mut self,
        shader: &mut Shader,
        variable: usize,
        block: BlockId,
        origin: InstrId,
    ) -> InstrId {
        if let Some(&Some(value)) = self.written.get(&(variable, block)) {
            return value;
        }
        let source = self.source_on_entry(variable, block);
        if let Some(&Some(value)) = source.and_then(|source| self.written.get(&(variable, source)))
        {
            return value;
        }
        let block = source.unwrap_or(self.nodes[&block].entry);
        *self.incoming.entry((variable, block)).or_default().get_or_insert_with(|| {
            let predecessors = &self.nodes[&block].predecessors;
            let kind =
                if predecessors.is_empty() { Kind::Undef } else { Kind::Phi(predecessors.clone()) };
            let id = shader.unplaced(kind, self.shapes[variable], origin);
            self.new_values.push(NewValue { id, variable, block, origin });
            id
        })
    }

    /// Gives the phis their operands, now that every write has been seen. They are not placed yet.
    pub fn finish(mut self, shader: &mut Shader) -> Vec<NewValue> {
        let mut done = 0;
        while let Some(&NewValue { id, variable, block, origin }) = self.new_values.get(done) {
            for &predecessor in self.nodes[&block].predecessors.clone().iter() {
                let value = self.read(shader, variable, predecessor, origin);
                shader[id].srcs.push(value.into());
            }
            done += 1;
        }
        self.new_values
    }

    fn add_function(&mut self, flow: &FlowGraph) {
        let tree = DominatorTree::of(&flow.predecessors);
        let mut earliest_follower = usize::MAX;
        for (number, frontier) in frontiers(flow, &tree).into_iter().enumerate().rev() {
            let followers = flow.successors[number].iter().copied();
            earliest_follower = followers.fold(earliest_follower.min(number), usize::min);
            let predecessors = flow.predecessors[number].iter().map(|&from| flow.blocks[from]);
            let node = SsaBlock {
                entry: flow.blocks[0],
                number,
                earliest_follower,
                parent: tree.parents[number].filter(|_| number > 0).map(|it| flow.blocks[it]),
                subtree: tree.subtrees[number].clone(),
                predecessors: Predecessors::new(predecessors.collect()),
                frontier,
            };
            self.nodes.insert(flow.blocks[number], node);
        }
    }

    fn strictly_dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        match (&self.nodes[&dominator].subtree, &self.nodes[&block].subtree) {
            (Some(outer), Some(inner)) => outer.start < inner.start && inner.start < outer.end,
            _ => false,
        }
    }

    /// The nearest block with a write or a phi that gives a variable its value at the start of `block`.
    fn source_on_entry(&self, variable: usize, block: BlockId) -> Option<BlockId> {
        if self.incoming.contains_key(&(variable, block)) {
            return Some(block);
        }
        let (number, sources) = (
            self.nodes[&self.nodes[&block].parent?].subtree.as_ref()?.start,
            &self.sources[variable],
        );
        sources[..sources.partition_point(|&(start, _)| start <= number)].last()?.1
    }

    /// How many operands the phis of a variable will have.
    fn count_operands(&self, index: usize, variable: &SsaVariable) -> usize {
        let is_written = |block: &BlockId| self.written.contains_key(&(index, *block));
        let (mut waiting, mut phis, mut count) =
            (variable.read_in.clone(), FxHashSet::default(), 0);
        while let Some(block) = waiting.pop() {
            if let Some(source) = self.source_on_entry(index, block)
                && (source == block || !is_written(&source))
                && phis.insert(source)
            {
                let predecessors = &self.nodes[&source].predecessors;
                count += predecessors.len();
                waiting.extend(predecessors.iter().filter(|block| !is_written(block)));
            }
        }
        count
    }

    /// The block of the first write, if it comes before every other access on every path. No phi outside
    /// it can matter then, however deeply it is nested.
    fn scope(&self, variable: &SsaVariable) -> Option<BlockId> {
        let (&first, later) = variable.written_in.split_first()?;
        later
            .iter()
            .chain(&variable.read_in)
            .all(|&block| self.strictly_dominates(first, block))
            .then_some(first)
    }

    fn find_sources(
        &mut self,
        index: usize,
        variable: &SsaVariable,
    ) -> Vec<(usize, Option<BlockId>)> {
        let (scope, mut blocks, mut done) = (self.scope(variable), variable.written_in.clone(), 0);
        let last_read = variable.read_in.iter().map(|block| self.nodes[block].number).max();
        while let Some(&block) = blocks.get(done) {
            for &join in &self.nodes[&block].frontier {
                let matters = Some(self.nodes[&join].earliest_follower) <= last_read
                    && scope.is_none_or(|scope| self.strictly_dominates(scope, join));
                if matters && self.incoming.insert((index, join), None).is_none() {
                    blocks.push(join);
                }
            }
            done += 1;
        }

        // Subtrees nest like brackets. Flattened, they can be searched without climbing the tree.
        let subtree = |&block: &BlockId| Some((self.nodes[&block].subtree.clone()?, block));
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
        sources
    }
}

/// A block is on the frontier of all that lie between its predecessors and its immediate dominator.
fn frontiers(flow: &FlowGraph, tree: &DominatorTree) -> Vec<SmallVec<[BlockId; 2]>> {
    let mut frontiers = vec![SmallVec::new(); flow.blocks.len()];
    let mut last_join = vec![None; flow.blocks.len()];
    // Of the loops around a block, only the innermost is listed. Its header leads on to the others.
    let mut lists_a_loop = vec![false; flow.blocks.len()];
    for join in (0..flow.blocks.len()).rev() {
        for &predecessor in &flow.predecessors[join] {
            let (mut runner, is_back_edge) = (predecessor, predecessor >= join);
            while let Some(parent) =
                tree.parents[runner].filter(|_| Some(runner) != tree.parents[join])
                && last_join[runner].replace(join) != Some(join)
            {
                if !(is_back_edge && lists_a_loop[runner]) {
                    frontiers[runner].push(flow.blocks[join]);
                }
                lists_a_loop[runner] |= is_back_edge && runner != join;
                runner = parent;
            }
        }
    }
    frontiers
}
