//! Which blocks every path to a block must pass. A value can be used only in the blocks that its own
//! block dominates.
//!
//! The algorithm is that of Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". Program
//! order puts every block after its dominators, so one sweep is enough.

use super::{BlockId, Edges, FlowGraph, Shader};
use la_arena::ArenaMap;
use std::ops::Range;

/// The dominator tree of one function. Blocks go by their positions, as in its [`FlowGraph`].
pub struct DominatorTree {
    /// Each block's immediate dominator; `None` for an unreachable block.
    pub parents: Vec<Option<usize>>,
    /// Each block's number in a preorder walk, followed by those of the blocks that it dominates.
    subtrees: Vec<Option<Range<usize>>>,
}

impl DominatorTree {
    pub fn of(predecessors: &Edges) -> Self {
        // The last list is that of the function's end.
        let mut parents: Vec<Option<usize>> = vec![None; predecessors.iter().count() - 1];
        for block in 0..parents.len() {
            let is_reached = |&from: &usize| from < block && parents[from].is_some();
            let forward = predecessors[block].iter().rev().copied().filter(is_reached);
            parents[block] = if block == 0 {
                Some(0)
            } else {
                forward.reduce(|a, b| common_dominator(&parents, a, b))
            };
        }

        let children = || {
            parents
                .iter()
                .enumerate()
                .skip(1)
                .filter_map(|(block, parent)| Some((block, (*parent)?)))
        };
        let mut sizes = vec![1; parents.len()];
        for (block, parent) in children().rev() {
            sizes[parent] += sizes[block];
        }
        let (mut subtrees, mut next_free) = (vec![None; parents.len()], vec![1; parents.len()]);
        if let Some(entry) = subtrees.first_mut() {
            *entry = Some(0..sizes[0]);
        }
        for (block, parent) in children() {
            let start = next_free[parent];
            subtrees[block] = Some(start..start + sizes[block]);
            next_free[parent] += sizes[block];
            next_free[block] = start + 1;
        }
        Self { parents, subtrees }
    }

    /// Whether every path to `block` passes `dominator`. That holds too if there is no path.
    pub fn dominates(&self, dominator: usize, block: usize) -> bool {
        match (&self.subtrees[dominator], &self.subtrees[block]) {
            (_, None) => true,
            (None, _) => false,
            (Some(outer), Some(inner)) => outer.contains(&inner.start),
        }
    }
}

fn common_dominator(parents: &[Option<usize>], mut a: usize, mut b: usize) -> usize {
    while a != b {
        let later = if a > b { &mut a } else { &mut b };
        *later = parents[*later].unwrap_or(0);
    }
    a
}

/// The trees of several functions, by the ids of their blocks. A block of a fragment, or one that no
/// path reaches, is in none of them.
#[derive(Default)]
pub struct Dominators {
    subtrees: ArenaMap<BlockId, Range<usize>>,
    count: usize,
}

impl Dominators {
    pub fn of(shader: &Shader) -> Self {
        let mut dominators = Self::default();
        for body in shader.bodies().filter(|body| !body.is_fragment) {
            let cfg = FlowGraph::of(shader, body);
            dominators.add(&cfg, &DominatorTree::of(&cfg.predecessors));
        }
        dominators
    }

    pub(super) fn add(&mut self, cfg: &FlowGraph, tree: &DominatorTree) {
        for (&block, subtree) in cfg.blocks.iter().zip(&tree.subtrees) {
            if let Some(Range { start, end }) = subtree {
                self.subtrees.insert(block, self.count + start..self.count + end);
            }
        }
        self.count += cfg.blocks.len();
    }

    /// The block's own number, followed by those of the blocks that it dominates.
    pub fn subtree(&self, block: BlockId) -> Option<Range<usize>> {
        self.subtrees.get(block).cloned()
    }

    pub fn strictly_dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let subtrees = self.subtrees.get(dominator).zip(self.subtrees.get(block));
        subtrees.is_some_and(|(outer, inner)| outer.start < inner.start && inner.start < outer.end)
    }
}
