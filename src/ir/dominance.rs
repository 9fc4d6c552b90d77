//! Which blocks every path to a block must pass. A value can be used only in the blocks that its own
//! block dominates.
//!
//! The algorithm is that of Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". Program
//! order puts every block after its dominators, so one sweep is enough.

use super::Edges;
use std::ops::Range;

/// The dominator tree of one function. Blocks go by their numbers in program order.
pub struct DominatorTree {
    /// Each block's immediate dominator; `None` for an unreachable block.
    pub parents: Vec<Option<usize>>,
    /// Each block's number in a preorder walk, followed by those of the blocks that it dominates.
    pub subtrees: Vec<Option<Range<usize>>>,
}

impl DominatorTree {
    pub fn of(predecessors: &Edges) -> Self {
        // The last list is that of the function's end.
        let mut parents: Vec<Option<usize>> = vec![None; predecessors.iter().len() - 1];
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

    pub fn is_reached(&self, block: usize) -> bool {
        self.parents[block].is_some()
    }

    /// Whether `block` is reached, and only by way of this other block.
    pub fn strictly_dominates(&self, dominator: usize, block: usize) -> bool {
        dominator != block && self.is_reached(block) && self.dominates(dominator, block)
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
