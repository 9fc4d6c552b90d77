//! Which blocks every path to a block must pass. A value can be used only in the blocks that its own
//! block dominates.

use crate::ir::{BlockId, Cfg, Shader};
use la_arena::ArenaMap;
use std::ops::Range;

/// The dominator trees of all whole functions. A block of a fragment, or one that no path reaches,
/// is in none of them.
#[derive(Default)]
pub struct Dominators(ArenaMap<BlockId, Range<usize>>);

impl Dominators {
    pub fn of(shader: &Shader) -> Self {
        let mut dominators = Self::default();
        let mut first = 0;
        for body in shader.bodies().filter(|body| !body.is_fragment) {
            let cfg = Cfg::of(shader, body);
            for (&block, range) in cfg.blocks.iter().zip(cfg.dominance().ranges) {
                if let Some(Range { start, end }) = range {
                    dominators.0.insert(block, first + start..first + end);
                }
            }
            first += cfg.blocks.len();
        }
        dominators
    }

    /// The block's own number, followed by those of the blocks that it dominates.
    pub fn subtree(&self, block: BlockId) -> Option<Range<usize>> {
        self.0.get(block).cloned()
    }

    /// A block does not count as above itself.
    pub fn strictly_dominates(&self, upper: BlockId, lower: BlockId) -> bool {
        let subtrees = self.0.get(upper).zip(self.0.get(lower));
        subtrees.is_some_and(|(upper, lower)| upper.start < lower.start && lower.start < upper.end)
    }
}
