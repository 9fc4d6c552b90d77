//! Phis. They go in last, since a back edge brings a value that is built later.
//!
//! Mesa allows a `continue` only in a loop with a continue construct. A loop that lacks one gets an
//! empty one: a block more, where all back edges meet.

use super::{Gap, Helper, Writer};
use crate::analysis::Structure;
use crate::ir::{Body, InstrId, Jump, Kind, Shape, Src};
use rustc_hash::{FxHashMap, FxHashSet};

/// A function's blocks as Mesa will have them, with the added ones among them.
#[derive(Default)]
pub struct MesaBlocks {
    loops_with_construct: FxHashSet<InstrId>,
    /// Mesa's number for each of the dump's blocks.
    numbers: Vec<usize>,
    /// By the first block of a loop, Mesa's number for the block that is added at the loop's end.
    added: FxHashMap<usize, usize>,
}

impl MesaBlocks {
    pub fn of(structure: &Structure) -> Self {
        let continues = structure.blocks.iter().filter(|it| it.jump == Some(Jump::Continue));
        let continued: FxHashSet<_> = continues.filter_map(|it| it.innermost_loop).collect();
        let mut this = Self::default();
        for (position, block) in structure.blocks.iter().enumerate() {
            let number = position + this.added.len();
            this.numbers.push(number);
            let Some(innermost) = block.innermost_loop else { continue };
            let construct = &structure.constructs[innermost];
            let is_last = position + 1 == construct.blocks.end;
            if construct.second_arm.is_some() {
                this.loops_with_construct.insert(construct.id);
            } else if is_last && continued.contains(&innermost) {
                this.loops_with_construct.insert(construct.id);
                this.added.insert(construct.blocks.start, number + 1);
            }
        }
        this
    }

    pub fn has_continue_construct(&self, id: InstrId) -> bool {
        self.loops_with_construct.contains(&id)
    }
}

impl Writer<'_> {
    pub(super) fn place_phis(&mut self, body: &Body, structure: &Structure, blocks: &MesaBlocks) {
        if !blocks.added.is_empty() {
            self.adds_continues = true;
            self.note(
                "a loop with a `continue` gets an empty continue construct, as Mesa requires",
            );
        }
        let shader = self.shader;
        let phis = body.nodes_in_blocks().filter_map(|(block, id)| match &shader[id].kind {
            Kind::Phi(predecessors) => Some((structure.number_of(block)?, id, predecessors)),
            _ => None,
        });
        for (count, (block, id, predecessors)) in phis.enumerate() {
            if count == 0 {
                self.code.end_paragraph();
            }
            let position = |&from| structure.number_of(from).unwrap_or(usize::MAX);
            let mut srcs: Vec<_> =
                predecessors.iter().map(position).zip(shader[id].srcs.iter().copied()).collect();
            srcs.sort_by_key(|&(from, _)| from);
            if srcs.iter().map(|(from, _)| from).eq(&structure.predecessors[block]) {
                self.place_phi(id, block, &srcs, blocks);
            } else {
                let cause = Gap::NotShown("the control flow that leads to it");
                let error = self.gap(&self.title(id), cause);
                self.code.add(error);
            }
        }
    }

    fn place_phi(&mut self, id: InstrId, block: usize, srcs: &[(usize, Src)], blocks: &MesaBlocks) {
        let numbered = |&(from, src): &(usize, Src)| (blocks.numbers[from], self.operand(src));
        let (phi, mut pairs) = (self.value(id), srcs.iter().map(numbered).collect::<Vec<_>>());
        // The back edges now meet in the added block, so a second phi joins their values there.
        if let Some(&added) = blocks.added.get(&block) {
            let back_edges = pairs.split_off(srcs.partition_point(|&(from, _)| from < block));
            let (joined, Shape { bits, components }) =
                (format!("{phi}_next"), self.shader[id].shape());
            self.code.add(format!("nir_def *{joined} = create_phi({components}, {bits});"));
            self.write_phi(&joined, added, &back_edges);
            pairs.push((added, joined));
        }
        self.write_phi(&phi, blocks.numbers[block], &pairs);
    }

    fn write_phi(&mut self, phi: &str, block: usize, srcs: &[(usize, String)]) {
        let pairs: Vec<_> =
            srcs.iter().map(|(from, value)| format!("{{{from}, {value}}}")).collect();
        let helper = self.helper(Helper::PlacePhi);
        self.code.add(format!("{helper}({phi}, {block}, {{{}}});", pairs.join(", ")));
    }
}
