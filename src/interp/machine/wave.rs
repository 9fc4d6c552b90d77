//! Steers the lanes of one subgroup through blocks and calls.
//!
//! Lanes that take different edges wait there. Those at the edge of the lowest rank go on first, so all
//! that an `if` or a loop has parted meet again at its end.

use super::masks::{below, each};
use super::races::Epochs;
use super::registers::RegisterFile;
use super::rows::TILE_LANES;
use super::{Invocation, Machine, OrEnd};
use crate::interp::error::StopReason;
use crate::interp::inputs::Role;
use crate::interp::program::{Agenda, Op, OpBlock, OpEdge, Routine};
use crate::interp::{CannotRun, End, Name, Space};
use crate::ir::Shape;
use crate::limits::{self, Exceeded};
use crate::semantics::lanes::Mask;

pub struct Wave<'a> {
    pub invocations: Vec<Invocation>,
    pub frame: CallFrame<'a>,
    pub callers: Vec<CallFrame<'a>>,
    /// The lanes that have not ended early.
    pub alive: Mask,
    /// Those of them that are no helpers.
    pub needed: Mask,
    /// The lane whose steps are recorded.
    pub followed: Option<usize>,
    /// What its lanes have handed each other at barriers.
    pub epochs: Epochs,
}

pub struct CallFrame<'a> {
    pub routine: &'a Routine,
    pub block: usize,
    next_op: usize,
    pub active: Mask,
    waiting: Agenda<Mask>,
    pub registers: RegisterFile,
    /// The call that it is for.
    pub call: Option<&'a Op>,
}

/// What happens after an op.
pub enum AfterOp {
    Next,
    /// These lanes take the first arm.
    Branch(Mask),
    Call(usize),
    Wait,
}

/// What an invocation counts toward [`limits::LIVE_VALUES`], apart from its registers.
const VALUES_FOR_A_LANE: u64 = 100;

impl Wave<'_> {
    /// Ends these lanes for good.
    pub fn end(&mut self, lanes: Mask) {
        self.needed &= !lanes;
        // Once only helpers are left, they end too.
        self.alive = if self.needed == 0 { 0 } else { self.alive & !lanes };
        self.frame.active &= self.alive;
    }
}

impl<'a> Machine<'a, '_> {
    pub(super) fn start_wave(&mut self, invocations: Vec<Invocation>) -> OrEnd<Wave<'a>> {
        debug_assert!(invocations.len() <= Mask::BITS as usize);
        let entry = self.program.entry.clone().map_err(End::because)?;
        let all = below(invocations.len());
        let needed =
            each(all).filter(|&lane| !invocations[lane].is_helper).map(|lane| 1 << lane).sum();
        self.live_values += VALUES_FOR_A_LANE * invocations.len() as u64;
        let is_followed =
            |it: &Invocation| it.number.is_some() && it.number == self.settings.followed;
        Ok(Wave {
            followed: invocations.iter().position(is_followed),
            frame: self.frame(entry, invocations.len(), all, None)?,
            invocations,
            callers: Vec::new(),
            alive: all,
            needed,
            epochs: Epochs::default(),
        })
    }

    /// Gives the wave back if it has to wait at a barrier.
    pub(super) fn resume_to_barrier(&mut self, mut wave: Wave<'a>) -> OrEnd<Option<Wave<'a>>> {
        if self.resume(&mut wave)? {
            return Ok(Some(wave));
        }
        self.retire(wave);
        Ok(None)
    }

    /// Runs a wave, and tells whether it has stopped at a barrier.
    pub(super) fn resume(&mut self, wave: &mut Wave<'a>) -> OrEnd<bool> {
        'blocks: loop {
            let block = &wave.frame.routine.blocks[wave.frame.block];
            if wave.frame.next_op == 0 {
                self.charge_for(block, wave.frame.active)?;
            }
            let mut first_arm = Mask::MAX;
            while let Some(op) =
                block.ops.get(wave.frame.next_op).filter(|_| wave.frame.active != 0)
            {
                wave.frame.next_op += 1;
                wave.frame.registers.compute_in_tile(&op.lead_in, wave.frame.active);
                let flow = self.execute(wave, op)?;
                // A strict run has nothing more to say once its behaviour is undefined.
                if self.has_undefined_behaviour && self.settings.is_strict() {
                    return Err(End::Finished);
                }
                match flow {
                    AfterOp::Next => {}
                    AfterOp::Branch(lanes) => first_arm = lanes,
                    AfterOp::Wait => return Ok(true),
                    AfterOp::Call(routine) => {
                        self.call(wave, routine, op)?;
                        continue 'blocks;
                    }
                }
            }
            let active = wave.frame.active;
            wave.frame.registers.compute_in_tile(&block.lead_out, active);
            for (edge, lanes) in block.edges.iter().zip([active & first_arm, active & !first_arm]) {
                if lanes != 0 {
                    self.take(&mut wave.frame, edge, lanes);
                }
            }
            if block.edges.is_empty() && wave.callers.is_empty() {
                self.keep_values(&wave.frame, active & wave.needed);
            }
            let frame = &mut wave.frame;
            match frame.waiting.take_next() {
                Some((block, lanes)) => {
                    frame.registers.reach_block(lanes, block);
                    (frame.block, frame.next_op, frame.active) = (block, 0, lanes & wave.alive);
                }
                None if wave.callers.is_empty() => return Ok(false),
                None => self.leave_call(wave),
            }
        }
    }

    /// A streamlined routine pays only within the loops that may never end.
    #[inline]
    fn charge_for(&mut self, block: &OpBlock, active: Mask) -> OrEnd {
        match block.toll {
            Some((open_loop, effort)) => self.charge(effort).map_err(|end| match end {
                End::OutOfSteps => End::Stuck {
                    instr: Some(open_loop),
                    reason: StopReason::Run(CannotRun::EndlessLoop),
                },
                other => other,
            }),
            None if self.streamlined.is_some() => Ok(()),
            None => self.charge(u64::from(active.count_ones()) * (block.ops.len() as u64 + 1)),
        }
    }

    #[inline]
    fn take(&mut self, frame: &mut CallFrame, edge: &OpEdge, lanes: Mask) {
        match self.streamlined {
            Some(_) => frame.registers.copy_in_tile(&edge.moves, lanes),
            None => edge.moves.iter().for_each(|&(to, from)| frame.registers.copy(to, from, lanes)),
        }
        // A fragment does not show which edge led into it, so the input `edge` picks one.
        for (to, choices) in &edge.open_phis {
            let edge =
                self.load_named(&Name::word(Space::Value, "edge"), Shape::scalar(32), Role::Index);
            match (edge.component(0).bits as usize).checked_rem(choices.len()) {
                Some(choice) => frame.registers.copy(*to, choices[choice], lanes),
                None => frame.registers.fill(*to, &Default::default(), None, lanes),
            }
        }
        frame.waiting.add(edge, lanes, |others, lanes| *others |= lanes);
    }

    fn call(&mut self, wave: &mut Wave<'a>, routine: usize, op: &'a Op) -> OrEnd {
        if wave.callers.len() >= limits::CALL_DEPTH {
            let reason = StopReason::Run(Exceeded::CallDepth.into());
            return Err(End::Stuck { instr: Some(op.id), reason });
        }
        let mut callee =
            self.frame(routine, wave.invocations.len(), wave.frame.active, Some(op))?;
        callee.registers.take_lasting_doubts(&wave.frame.registers);
        wave.callers.push(std::mem::replace(&mut wave.frame, callee));
        wave.invocations
            .iter_mut()
            .for_each(|invocation| invocation.locals.push(Default::default()));
        Ok(())
    }

    fn leave_call(&mut self, wave: &mut Wave<'a>) {
        let Some(mut caller) = wave.callers.pop() else { return };
        caller.registers.take_lasting_doubts(&wave.frame.registers);
        self.spare_registers.push(std::mem::replace(&mut wave.frame, caller).registers);
        wave.frame.active &= wave.alive;
        for locals in wave.invocations.iter_mut().filter_map(|invocation| invocation.locals.pop()) {
            self.spare_regions.extend(locals.into_values());
        }
    }

    fn frame(
        &mut self,
        routine: usize,
        lanes: usize,
        active: Mask,
        call: Option<&'a Op>,
    ) -> OrEnd<CallFrame<'a>> {
        let (code, lanes) = match self.streamlined {
            Some(code) => (code, TILE_LANES),
            None => (&self.program.routines[routine], lanes),
        };
        let spare = self.spare_registers.pop();
        // The last tile's registers still hold the constants, and all that the prologue has computed.
        let is_prepared = self.streamlined.is_some() && spare.is_some();
        // Setting a large function up takes time, however little of it runs.
        let cleared =
            if spare.is_none() || self.program.is_fragment { code.rows * lanes } else { 0 };
        let mut registers = spare.unwrap_or_default();
        self.live_values += registers.growth_for(code, lanes);
        if self.live_values > limits::LIVE_VALUES {
            return Err(End::because(Exceeded::LiveValues));
        }
        self.charge((cleared / 64 + code.variables.len() / 64) as u64)?;
        registers.prepare(code, lanes, self.program.is_fragment);
        if self.settings.doubts.is_some() {
            registers.follow_doubts(code);
        }
        for (variable, start) in if is_prepared { &[][..] } else { &code.variables } {
            registers.fill(*variable, start, None, below(lanes));
        }
        let (block, waiting) = (usize::from(is_prepared), Agenda::new());
        Ok(CallFrame { routine: code, block, next_op: 0, active, waiting, registers, call })
    }

    /// Frees all that a wave has had to itself.
    pub(super) fn retire(&mut self, wave: Wave) {
        debug_assert!(wave.callers.is_empty());
        self.live_values -= VALUES_FOR_A_LANE * wave.invocations.len() as u64;
        self.spare_registers.push(wave.frame.registers);
        for invocation in wave.invocations {
            self.spare_regions.extend(invocation.private.into_values());
            let own = invocation.io.into_iter().map(|(_, region)| region);
            self.spare_regions.extend(own.filter(|&region| self.regions[region].is_private));
        }
    }

    /// A fragment's results are those of its last invocation.
    fn keep_values(&mut self, frame: &CallFrame, lanes: Mask) {
        let outputs = &frame.routine.outputs;
        let Some(lane) = lanes.checked_ilog2().map(|lane| lane as usize) else { return };
        let value =
            |(number, op): &(u64, Op)| (*number, frame.registers.vector(op.result.into(), lane));
        self.outcome.values = outputs.iter().map(value).collect();
        let floats = outputs.iter().filter(|(_, op)| op.role == Role::Float);
        self.outcome.float_values = floats.map(|(number, _)| *number).collect();
    }
}
