//! Connects each operand of a phi to the block that it arrives from.

use super::{Assembler, Severity};
use crate::analysis::Structure;
use crate::ir::{Block, BlockId, InstrId, Item, Kind, Label, sort_by_rank};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A phi and the labels that it names, which may come later.
pub type Phi = (InstrId, SmallVec<[u64; 2]>);
type Labels = FxHashMap<u64, BlockId>;

impl Assembler {
    pub(super) fn resolve_phis(&mut self) {
        let mut phis = std::mem::take(&mut self.function.blocks.phis);
        let mut labels = self.labels();
        self.supply_labels(&mut phis, &mut labels);
        let count = self.shader.blocks.len();
        let is_inside = |block: BlockId| (block.into_raw().into_u32() as usize) < count;
        for (phi, names) in phis {
            let mut arms = SmallVec::<[_; 2]>::new();
            for (label, src) in names.into_iter().zip(std::mem::take(&mut self.shader[phi].srcs)) {
                // A label that the input does not have names a block outside it.
                let written = Block { label: Label::Written(label), divergent: None };
                let block =
                    *labels.entry(label).or_insert_with(|| self.shader.blocks.alloc(written));
                self.shader.blocks[block].label = Label::Written(label);
                arms.push((label, block, src));
            }
            // The blocks inside go in program order. One outside a fragment goes before them all if its
            // label is lower than theirs, and else after them.
            let lowest_inside =
                arms.iter().filter(|(_, block, _)| is_inside(*block)).map(|arm| arm.0).min();
            sort_by_rank(&mut arms, |&(label, block, _)| match is_inside(block) {
                false if Some(label) < lowest_inside => label.into(),
                true => 1 << 64 | u128::from(block.into_raw().into_u32()),
                false => 2 << 64 | u128::from(label),
            });
            self.shader[phi].kind = Kind::phi(arms.iter().map(|&(_, block, _)| block));
            self.shader[phi].srcs = arms.iter().map(|&(.., src)| src).collect();
        }
    }

    /// Serves code written by hand. A phi without labels takes its operands in the order of its
    /// block's predecessors, and a fragment without labels has its blocks counted from `b0`.
    fn supply_labels(&mut self, phis: &mut [Phi], labels: &mut Labels) {
        let body = &self.function.body;
        let has_labels = body.blocks().any(|id| self.shader.blocks[id].label != Label::Implied);
        let is_counted = !has_labels && !body.items.iter().any(|item| matches!(item, Item::Gap(_)));
        if !phis.iter().any(|(_, names)| names.is_empty() || is_counted && body.is_fragment) {
            return;
        }
        let structure = Structure::of(&self.shader, body);
        let mut homes = FxHashMap::default();
        for (home, block) in structure.blocks.iter().enumerate() {
            homes.extend(block.instrs(body).map(|id| (id, home)));
        }
        let named = phis.iter().flat_map(|(_, names)| names).chain(labels.keys());
        let first_free = if has_labels { named.max().map_or(0, |last| last + 1) } else { 0 };

        for (phi, names) in phis {
            let Some(sources) = homes.get(phi).map(|&home| &structure.predecessors[home]) else {
                continue;
            };
            let (span, count) = (self.shader[*phi].span, self.shader[*phi].srcs.len());
            let mut sorted = names.clone();
            sort_by_rank(&mut sorted, |&name| name.into());
            let names_all = sorted.into_iter().eq(sources.iter().map(|&source| source as u64));
            if names.is_empty() && count == sources.len() {
                let mut label_of = |&source: &usize| {
                    let label = match self.shader.blocks[structure.blocks[source].id].label {
                        Label::Written(label) => label,
                        _ => first_free + source as u64,
                    };
                    labels.insert(label, structure.blocks[source].id);
                    label
                };
                *names = sources.iter().map(&mut label_of).collect();
            } else if names.is_empty() && count > 0 {
                let message = format!(
                    "a phi needs one operand for each block that leads to it, which here is {}",
                    sources.len()
                );
                self.report(Severity::Error, span, message);
                self.function.body.is_fragment = true;
            } else if is_counted && names_all {
                labels.extend(
                    sources.iter().map(|&source| (source as u64, structure.blocks[source].id)),
                );
            }
        }
    }

    /// In a whole function, a block without a label has the number after the one before it.
    fn labels(&self) -> Labels {
        let mut written = Labels::default();
        written.reserve(self.function.body.blocks().count());
        let mut implied = Labels::default();
        let mut next = 0;
        for block in self.function.body.blocks() {
            if let Label::Written(label) = self.shader.blocks[block].label {
                written.entry(label).or_insert(block);
                next = label;
            } else if !self.function.body.is_fragment {
                implied.insert(next, block);
            }
            next += 1;
        }
        for (label, block) in implied {
            written.entry(label).or_insert(block);
        }
        written
    }
}
