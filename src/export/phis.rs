//! Phis. They go in last, since a back edge brings a value that is built later.
//!
//! Mesa allows a `continue` only in a loop with a continue construct. A loop that lacks one gets an
//! empty one: a block more, where all back edges meet.

use super::{Helper, Writer};
use crate::analysis::Structure;
use crate::ir::{BlockId, Body, InstrId, Item, Jump, Kind, Shader, Shape, Src};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Loops {
    with_construct: FxHashSet<InstrId>,
    /// Mesa's number for each block, in program order.
    numbers: Vec<usize>,
    /// For the position of a loop's first block, the number of the block that is added at its end.
    added: FxHashMap<usize, usize>,
}

impl Loops {
    pub fn of(shader: &Shader, body: &Body) -> Self {
        let mut loops = Self::default();
        // For each open loop, its first block and whether it has a `continue`.
        let mut open = Vec::new();
        for &item in &body.items {
            let next_number = loops.numbers.len() + loops.added.len();
            let is_loop = |id: InstrId| shader[id].kind != Kind::If;
            match item {
                Item::Block(_) => loops.numbers.push(next_number),
                Item::Open(id) if is_loop(id) => open.push((loops.numbers.len(), false)),
                Item::Instr(id) if shader[id].kind == Kind::Jump(Jump::Continue) => {
                    if let Some((_, continues)) = open.last_mut() {
                        *continues = true;
                    }
                }
                Item::Else(id) if is_loop(id) => loops.with_construct.extend([id]),
                Item::Close(id) if is_loop(id) => {
                    if let Some((first, true)) = open.pop()
                        && loops.with_construct.insert(id)
                    {
                        loops.added.insert(first, next_number);
                    }
                }
                _ => {}
            }
        }
        loops
    }

    pub fn has_construct(&self, id: InstrId) -> bool {
        self.with_construct.contains(&id)
    }
}

impl Writer<'_> {
    pub(super) fn place_phis(&mut self, body: &Body, loops: &Loops) {
        if !loops.added.is_empty() {
            self.adds_continues = true;
            self.note(
                "a loop with a `continue` gets an empty continue construct, as Mesa requires",
            );
        }
        let (shader, structure) = (self.shader, Structure::of(self.shader, body));
        let positions: FxHashMap<BlockId, usize> =
            structure.blocks.iter().map(|block| block.id).zip(0..).collect();
        let phis = body.nodes_in_blocks().filter_map(|(block, id)| match &shader[id].kind {
            Kind::Phi(predecessors) => Some((*positions.get(&block)?, id, predecessors)),
            _ => None,
        });
        for (count, (block, id, predecessors)) in phis.enumerate() {
            if count == 0 {
                self.code.end_paragraph();
            }
            let position = |from| positions.get(from).copied().unwrap_or(usize::MAX);
            let mut srcs: Vec<_> =
                predecessors.iter().map(position).zip(shader[id].srcs.iter().copied()).collect();
            srcs.sort_by_key(|&(from, _)| from);
            if srcs.iter().map(|(from, _)| from).eq(&structure.predecessors[block]) {
                self.place_phi(id, block, &srcs, loops);
            } else {
                let cause = "the dump does not show the control flow that leads to it";
                let error = self.gap(&self.title(id), cause);
                self.code.add(error);
            }
        }
    }

    fn place_phi(&mut self, id: InstrId, block: usize, srcs: &[(usize, Src)], loops: &Loops) {
        let numbered = |&(from, src): &(usize, Src)| (loops.numbers[from], self.operand(src));
        let (phi, mut pairs) = (self.value(id), srcs.iter().map(numbered).collect::<Vec<_>>());
        if let Some(&added) = loops.added.get(&block) {
            let back_edges = pairs.split_off(srcs.partition_point(|&(from, _)| from < block));
            let (joined, Shape { bits, components }) =
                (format!("{phi}_next"), self.shader[id].shape());
            self.code.add(format!("nir_def *{joined} = create_phi({components}, {bits});"));
            self.write_phi(&joined, added, &back_edges);
            pairs.push((added, joined));
        }
        self.write_phi(&phi, loops.numbers[block], &pairs);
    }

    fn write_phi(&mut self, phi: &str, block: usize, srcs: &[(usize, String)]) {
        let pairs: Vec<_> =
            srcs.iter().map(|(from, value)| format!("{{{from}, {value}}}")).collect();
        let helper = self.helper(Helper::PlacePhi);
        self.code.add(format!("{helper}({phi}, {block}, {{{}}});", pairs.join(", ")));
    }
}
