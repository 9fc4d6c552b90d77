//! Carries doubts through memory and control flow. The registers carry them from value to value.

use super::Machine;
use super::masks::{below, each};
use super::wave::Wave;
use crate::interp::doubts::RACE;
use crate::interp::program::{Action, Op};
use crate::semantics::lanes::Mask;
use crate::semantics::{Certainty, Doubt, Vector};

impl Machine<'_, '_> {
    /// Works out what a lane's op rests on. An ALU op and a store look at their components one by one.
    pub(super) fn start_doubting(&mut self, wave: &Wave, op: &Op, lane: usize) {
        let Some(sources) = self.settings.doubts else { return };
        let is_whole = |position: usize| match op.action {
            Action::Alu(_) => false,
            Action::Store { operand, .. } => position != operand,
            _ => true,
        };
        let operands = self.operands.iter().enumerate().filter(|(position, _)| is_whole(*position));
        let own = sources.instrs.get(&op.id).copied().unwrap_or_default();
        let address = operands.map(|(_, operand)| operand.doubt()).fold(own, Doubt::max);
        // An atomic's datum counts here too, which errs toward doubt.
        if address > Doubt::NONE {
            self.outcome.doubted.add_store(&self.program.shader, op, address);
        }
        self.doubt = address.max(wave.frame.registers.doubt_of_course(lane));
    }

    /// An access to a variable in registers only copies rows, and may be a source of doubt too.
    pub(super) fn doubt_copied(&mut self, wave: &mut Wave, op: &Op) {
        if let Some(&doubt) = self.settings.doubts.and_then(|sources| sources.instrs.get(&op.id)) {
            written_rows(op)
                .for_each(|row| wave.frame.registers.add_doubt(row, wave.frame.active, doubt));
        }
    }

    /// The current op has used a region, or only its size.
    pub(super) fn rest_on(&mut self, region: usize) {
        self.doubt = self.doubt.max(self.regions[region].doubt);
    }

    pub(super) fn doubt_in_memory(&mut self, region: usize, position: u64, bytes: u64) -> Doubt {
        let (Some(sources), region) = (self.settings.doubts, &self.regions[region]) else {
            return Doubt::NONE;
        };
        self.outcome.steps += self.outcome.doubted.store_count() as u64 / 8;
        let positions = (0..bytes).map(|byte| position.wrapping_add(byte));
        let doubts = positions.map(|at| self.outcome.doubted.at(&region.name, Some(region), at));
        let is_racy = !sources.racy_words.is_empty()
            && sources.racy_words.contains(&(region.name.clone(), position / 4));
        doubts.fold(if is_racy { RACE } else { Doubt::NONE }, Doubt::max)
    }

    /// What an op that reads other lanes rests on: their operands, and which of them take part.
    pub(super) fn doubt_across(wave: &Wave, op: &Op, own: usize, is_within_quad: bool) -> Doubt {
        let (registers, group) =
            (&wave.frame.registers, if is_within_quad { 0xf << (own & !3) } else { Mask::MAX });
        let courses =
            each(group & below(wave.invocations.len())).map(|lane| registers.doubt_of_course(lane));
        courses.fold(registers.doubt_among(&op.operands, group & wave.frame.active), Doubt::max)
    }

    /// A branch on a doubtful value puts in doubt all that either way would have computed or stored.
    pub(super) fn doubt_branch(&mut self, wave: &mut Wave, op: &Op) {
        let (program, frame) = (self.program, &mut wave.frame);
        let routine = frame.routine;
        let doubt = frame.registers.doubt_among(&op.operands, frame.active);
        if doubt == Doubt::NONE {
            return;
        }
        let is_doubtful =
            |&lane: &usize| frame.registers.doubt_among(&op.operands, 1 << lane) > Doubt::NONE;
        let lanes: Mask = each(frame.active).filter(is_doubtful).map(|lane| 1 << lane).sum();
        let swayed = routine.blocks[frame.block].swayed.clone();
        let is_discard = matches!(op.action, Action::Discard { .. });
        if !is_discard && frame.registers.is_doubted_until(lanes, swayed.end, doubt) {
            return;
        }
        let ends_early =
            |op: &Op| matches!(op.action, Action::Discard { .. } | Action::Halt | Action::Call(_));
        let is_lasting = is_discard
            || routine.blocks[swayed.clone()].iter().flat_map(|it| &it.ops).any(ends_early);
        let (blocks, end) = if is_lasting {
            (&routine.blocks[..], usize::MAX)
        } else {
            (&routine.blocks[swayed.clone()], swayed.end)
        };
        frame.registers.doubt_course(lanes, end, doubt);

        for block in blocks {
            self.outcome.steps += block.ops.len() as u64;
            let phis =
                block.edges.iter().flat_map(|edge| &edge.moves).flat_map(|(to, _)| to.rows());
            for row in block.ops.iter().flat_map(written_rows).chain(phis) {
                frame.registers.add_doubt(row, lanes, doubt);
            }
        }
        let doubted = &mut self.outcome.doubted;
        doubted.course = doubted.course.max(doubt);
        if is_lasting {
            doubted.ending = doubted.ending.max(doubt);
            program.ops().for_each(|op| doubted.add_store(&program.shader, op, doubt));
        } else {
            blocks
                .iter()
                .flat_map(|it| &it.ops)
                .for_each(|op| doubted.add_store(&program.shader, op, doubt));
        }
    }

    /// Passes the doubts of an ALU op's operands on to the components that really read them.
    pub(super) fn pass_doubts(
        operands: &[Vector],
        result: &mut Vector,
        apply: impl Fn(&[Vector]) -> Vector,
    ) {
        // The greatest doubt goes last, so that each component ends with the greatest of its own.
        let mut levels: Vec<_> =
            operands.iter().flat_map(|it| &it.components).map(|it| it.doubt).collect();
        levels.retain(|&level| level > Doubt::NONE);
        levels.sort_unstable();
        levels.dedup();
        for level in levels {
            // A meaning knows what it has read of undefined operands, so the doubtful ones pose as such.
            let mut posing = operands.to_vec();
            for component in posing.iter_mut().flat_map(|operand| &mut operand.components) {
                let is_doubtful = component.doubt >= level;
                component.certainty =
                    if is_doubtful { Certainty::Undefined } else { Certainty::Exact };
            }
            for (component, probe) in result.components.iter_mut().zip(apply(&posing).components) {
                if probe.known().is_none() {
                    component.doubt = level;
                }
            }
        }
    }
}

/// The rows of its result, or of the variable that it stores to.
fn written_rows(op: &Op) -> impl Iterator<Item = u32> {
    let moves = if let Action::Move(moves) = &op.action { &moves[..] } else { &[] };
    op.result.rows().chain(moves.iter().map(|&(to, _)| to))
}
