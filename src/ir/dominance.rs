//! Which blocks every path to a block must pass.

use super::Cfg;

impl Cfg {
    pub fn dominance(&self) -> Dominance {
        // Program order puts every block after its dominators, so one sweep finds them.
        let mut parents: Vec<Option<usize>> = vec![None; self.blocks.len()];
        for block in 0..parents.len() {
            let reached = |&&from: &&usize| from < block && parents[from].is_some();
            let forward = self.predecessors[block].iter().rev().filter(reached).copied();
            let common = forward.reduce(|mut a, mut b| {
                while a != b {
                    let later = if a > b { &mut a } else { &mut b };
                    *later = parents[*later].unwrap_or(0);
                }
                a
            });
            parents[block] = if block == 0 { Some(0) } else { common };
        }

        // Number the tree so that each block's descendants form a range.
        let children = || parents.iter().enumerate().skip(1).filter_map(|(i, p)| Some((i, (*p)?)));
        let mut sizes = vec![1; parents.len()];
        children().rev().for_each(|(block, parent)| sizes[parent] += sizes[block]);
        let mut ranges = vec![None; parents.len()];
        let mut next_free = vec![1; parents.len()];
        if let Some(entry) = ranges.first_mut() {
            *entry = Some(0..sizes[0]);
        }
        for (block, parent) in children() {
            let start = next_free[parent];
            ranges[block] = Some(start..start + sizes[block]);
            next_free[parent] += sizes[block];
            next_free[block] = start + 1;
        }
        Dominance { parents, ranges }
    }
}

pub struct Dominance {
    /// Each block's immediate dominator; `None` for an unreachable block.
    pub parents: Vec<Option<usize>>,
    /// Each block's own number in the tree, followed by those of the blocks that it dominates.
    pub ranges: Vec<Option<std::ops::Range<usize>>>,
}

impl Dominance {
    /// Whether every path to `block` passes `dominator`. That holds too if there is no path.
    pub fn dominates(&self, dominator: usize, block: usize) -> bool {
        match (&self.ranges[dominator], &self.ranges[block]) {
            (_, None) => true,
            (None, _) => false,
            (Some(outer), Some(inner)) => outer.contains(&inner.start),
        }
    }
}
