//! Where each value is live: a path leads on from there to a use of it, so it needs a register. Constants,
//! undefined values and derefs need none. A declared register is live from a store to the loads that see it.

use super::{Allocation, Structure};
use crate::ir::IntrinsicOp::{DeclReg, StoreReg};
use crate::ir::{Body, InstrId, Kind, Shader, sort_by_rank};
use rustc_hash::FxHashMap;

/// The blocks that all values of a function may be followed through. That can be quadratic.
const MOST_VISITS: usize = 5_000_000;

/// A block's number, and a position among the function's items.
type Place = (usize, usize);

/// Those of one function, by the place where each value is first named, and then in program order.
pub struct LiveRanges(pub Vec<Stretch>);

/// A part of one block in which a value is live.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    pub value: InstrId,
    pub block: usize,
    /// The position of its definition or, if it is live on entry, of the block's label.
    pub start: usize,
    /// The position of its last use, or of the brace that follows the block.
    pub end: usize,
    pub is_live_in: bool,
    /// A phi's operand is live out of the block that it comes from, and not into the phi's.
    pub is_live_out: bool,
}

#[derive(Default)]
struct Life {
    /// In program order. A value from outside a fragment has none, and a register has many.
    definitions: Vec<Place>,
    /// Each with whether it is on the way out of its block.
    uses: Vec<(Place, bool)>,
}

/// Of the function that has the most. `None` if they are too many to count.
pub fn peak_live_values(shader: &Shader) -> Option<usize> {
    let allocation = Allocation::of(shader);
    shader.bodies().try_fold(0, |most, body| {
        let ranges = LiveRanges::of(shader, body, &Structure::of(shader, body), &allocation)?;
        Some(ranges.counts(body).into_iter().fold(most, usize::max))
    })
}

impl LiveRanges {
    /// `None` if they are too many to follow.
    pub fn of(
        shader: &Shader,
        body: &Body,
        structure: &Structure,
        allocation: &Allocation,
    ) -> Option<Self> {
        let (mut stretches, mut visits) = (Vec::new(), 0);
        for (value, Life { definitions, uses }) in lives(shader, body, structure, allocation) {
            // Backwards from each use, until a definition is met.
            let (mut found, mut pending) = (FxHashMap::default(), uses);
            while let Some(((block, end), is_live_out)) = pending.pop() {
                let earlier = &definitions[..definitions.partition_point(|it| it.1 < end)];
                let definition = earlier.last().filter(|&&(home, _)| home == block);
                let is_live_in = definition.is_none();
                let start = definition.map_or(structure.blocks[block].items.start - 1, |it| it.1);
                let stretch = found.entry(start).or_insert_with(|| {
                    let before = structure.predecessors[block].iter().filter(|_| is_live_in);
                    pending.extend(before.map(|&it| ((it, structure.blocks[it].items.end), true)));
                    Stretch { value, block, start, end, is_live_in, is_live_out }
                });
                stretch.end = stretch.end.max(end);
                stretch.is_live_out |= is_live_out;
                visits += 1;
            }
            if visits > MOST_VISITS {
                return None;
            }
            let first = stretches.len();
            stretches.extend(found.into_values());
            sort_by_rank(&mut stretches[first..], |stretch| stretch.start as u128);
        }
        Some(Self(stretches))
    }

    /// How many values are live after each item.
    pub fn counts(&self, body: &Body) -> Vec<usize> {
        let mut changes = vec![0_isize; body.items.len() + 1];
        for stretch in &self.0 {
            changes[stretch.start] += 1;
            changes[stretch.end] -= 1;
        }
        let mut live = 0;
        let totals = changes.into_iter().map(|change| {
            live += change;
            live.unsigned_abs()
        });
        totals.collect()
    }
}

fn lives(
    shader: &Shader,
    body: &Body,
    structure: &Structure,
    allocation: &Allocation,
) -> Vec<(InstrId, Life)> {
    let nodes = body.items.iter().enumerate();
    let positions: FxHashMap<_, _> = nodes.filter_map(|(at, it)| Some((it.node()?, at))).collect();
    let mut lives = Lives::default();
    for (number, block) in structure.blocks.iter().enumerate() {
        for id in block.nodes(body) {
            let instr = &shader[id];
            let place = (number, positions[&allocation.part_of(id).unwrap_or(id)]);
            let is_register = |value: &InstrId| shader[*value].intrinsic_op() == Some(DeclReg);
            let mut operands = instr.srcs.iter().map(|src| src.value);
            if instr.intrinsic_op() == Some(StoreReg)
                && let Some(register) = operands.clone().next_back().filter(is_register)
            {
                let components = shader.shape_of(instr.srcs[0]).components;
                if (0..components).all(|component| instr.write_mask() >> component & 1 == 1) {
                    lives.of(register).definitions.push(place);
                    operands.next_back();
                }
            } else if !is_register(&id) {
                lives.of(id).definitions.push(place);
            }
            for value in operands.filter(|_| !instr.is_phi()) {
                lives.of(value).uses.push((place, false));
            }
            for (from, src) in instr.incoming() {
                let end = structure.number_of(from).map(|it| (it, structure.blocks[it].items.end));
                lives.of(src.value).uses.extend(end.map(|place| (place, true)));
            }
        }
    }
    let needs_register = |id: InstrId| {
        let value = &shader[id];
        let is_in_passing =
            allocation.part_of(id).is_some() || allocation.results.contains_key(&id);
        value.constants().is_empty()
            && value.kind != Kind::Undef
            && !value.is_handle()
            && !is_in_passing
    };
    lives.all.retain(|(id, life)| !life.uses.is_empty() && needs_register(*id));
    lives.all
}

/// In the order in which they are first named.
#[derive(Default)]
struct Lives {
    all: Vec<(InstrId, Life)>,
    positions: FxHashMap<InstrId, usize>,
}

impl Lives {
    fn of(&mut self, value: InstrId) -> &mut Life {
        let position = *self.positions.entry(value).or_insert(self.all.len());
        if position == self.all.len() {
            self.all.push((value, Life::default()));
        }
        &mut self.all[position].1
    }
}
