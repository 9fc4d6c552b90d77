//! Holds each op to what it promises. A load that breaks a promise spoils its own value, and a store the whole run.

use super::masks::each;
use super::wave::Wave;
use super::{Machine, Target};
use crate::interp::Space;
use crate::interp::program::{Action, Memories, Op, RowOperand};
use crate::ir::{Crossing, InstrId, Source};
use crate::semantics::lanes::Mask;
use crate::semantics::{Doubt, Integer, Vector, Whole};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// Whether these promises hold shows only at the end of a run. Each key is a region and a position in it.
#[derive(Default)]
pub struct PromisedWords {
    read_only: FxHashMap<(usize, u64), InstrId>,
    write_only: FxHashMap<(usize, u64), InstrId>,
    /// What was read after it had been written.
    read_back: FxHashSet<(usize, u64)>,
    restricted: FxHashMap<usize, InstrId>,
}

impl Machine<'_, '_> {
    /// The promise that an access at this offset breaks, if any. It completes the op's name.
    pub(super) fn breach(op: &Op, offset: i128, bytes: u64) -> Option<&'static str> {
        let fails = |holds: Whole| holds.known() == Some(0);
        if fails(op.promises.is_aligned(Whole(offset))) {
            return Some("is not aligned as its `align_mul` and `align_offset` promise");
        }
        fails(op.promises.is_in_range(Whole(offset), bytes))
            .then_some("leaves the `range` that it promises")
    }

    /// Notes an access to one component.
    pub(super) fn note_promises(&mut self, op: &Op, region: usize, position: u64, is_write: bool) {
        let (memory, promised) = (&self.regions[region], &mut self.promised);
        let is_shared_with_others =
            matches!(memory.name.space, Space::Ssbo | Space::Global | Space::Image);
        if !is_shared_with_others
            || !self.program.written.intersects(Memories::of(memory.name.space))
        {
            return;
        }
        let (key, promises) = ((region, position), &op.promises);
        let mut is_new = promises.is_read_only && promised.read_only.insert(key, op.id).is_none();
        is_new |= promises.is_write_only && promised.write_only.insert(key, op.id).is_none();
        // An atomic reads, and Mesa still counts it as a write alone.
        let is_load = !is_write && !matches!(op.action, Action::Atomic { .. });
        is_new |=
            is_load && promised.write_only.contains_key(&key) && promised.read_back.insert(key);
        if promises.is_restrict {
            promised.restricted.insert(region, op.id);
        }
        if is_new {
            self.count_entry(0);
        }
    }

    pub(super) fn settle_promises(&mut self) {
        let PromisedWords { read_only, write_only, read_back, restricted } =
            std::mem::take(&mut self.promised);
        let mut broken = BTreeSet::new();
        for ((region, position), instr) in read_only {
            if self.regions[region].cell(position).is_written() {
                broken
                    .insert((instr, "promises that nothing writes its memory, and something does"));
            }
        }
        for instr in read_back.iter().filter_map(|key| write_only.get(key)) {
            broken
                .insert((*instr, "promises that nothing reads what it writes, and something does"));
        }
        let mut seen = FxHashSet::default();
        for region in
            self.blocks.values().filter(|&&region| !restricted.is_empty() && !seen.insert(region))
        {
            if let Some(&instr) =
                restricted.get(region).filter(|_| self.regions[*region].last_stored.is_some())
            {
                broken.insert((
                    instr,
                    "promises that no other binding reaches its memory, and one does",
                ));
            }
        }
        // Which access meets which may depend on any address, any branch, and which memory is which.
        let regions = self.blocks.values().map(|&region| self.regions[region].doubt);
        self.doubt = regions.fold(self.outcome.doubted.course, Doubt::max);
        broken.into_iter().for_each(|(instr, what)| self.report_once(instr, what, true));
    }

    /// Reports an operand that must be uniform and is not. Returns whether there is one.
    pub(super) fn has_varying_index(&mut self, wave: &Wave, op: &Op) -> bool {
        let (registers, lanes) = (&wave.frame.registers, wave.frame.active & wave.needed);
        let picked = |operand: RowOperand, lane| match registers.pointer(operand.register, lane) {
            Some(pointer) => match pointer.target {
                Target::Block(_, index) | Target::Blocks(_, index) => Some(index),
                Target::Texture(_) | Target::Member(_) => Some(pointer.offset),
                _ => None,
            },
            None => registers.component(operand, 0, lane).known(),
        };
        let is_for_quads = matches!(op.action, Action::Cross(Crossing::Read(Source::InQuad)));
        let varies = |operand: RowOperand| {
            let mut last: Option<(usize, u64)> = None;
            each(lanes).filter_map(|lane| Some((lane, picked(operand, lane)?))).any(
                |(lane, index)| {
                    let other = last.replace((lane, index));
                    other.is_some_and(|(other, its)| {
                        its != index && (!is_for_quads || other / 4 == lane / 4)
                    })
                },
            )
        };
        if !op
            .promises
            .uniform_operands
            .iter()
            .filter_map(|&at| op.operands.get(at))
            .any(|&it| varies(it))
        {
            return false;
        }
        self.outcome.has_varying_index = true;
        self.doubt = registers.doubt_among(&op.operands, lanes);
        let writes = matches!(op.action, Action::Store { .. } | Action::Atomic { .. });
        self.report_once(
            op.id,
            "needs the same index in all lanes, and they have different ones",
            writes,
        );
        true
    }

    /// Makes the result of an op that has broken its promise undefined.
    pub(super) fn spoil(&mut self, wave: &mut Wave, op: &Op, lanes: Mask) {
        let mut value = Vector::undefined(op.shape);
        value.add_doubt(wave.frame.registers.doubt_among(&op.operands, lanes));
        wave.frame.registers.fill(op.result, &value, None, lanes);
    }
}
