//! Executes one op for all active lanes of a wave.

use super::masks::each;
use super::site::Site;
use super::wave::{AfterOp, Wave};
use super::{LaneValue, Machine, OrEnd};
use crate::interp::program::{Action, Alu, BarrierScope, Op, Pick, Register, RowOperand};
use crate::interp::{CannotRun, End, Event};
use crate::ir::{Shape, sign_extend};
use crate::limits;
use crate::semantics::lanes::Mask;
use crate::semantics::{Doubt, Vector};

impl<'a> Machine<'a, '_> {
    #[inline]
    pub(super) fn execute(&mut self, wave: &mut Wave<'a>, op: &'a Op) -> OrEnd<AfterOp> {
        let is_spoiled =
            !op.promises.uniform_operands.is_empty() && self.has_varying_index(wave, op);
        let follows_doubts = self.settings.doubts.is_some();
        let (active, registers) = (wave.frame.active, &mut wave.frame.registers);
        let mut flow = AfterOp::Next;
        match &op.action {
            Action::Nothing | Action::Label(_) => {}
            Action::Constant(vector) => registers.fill(op.result, vector, None, active),
            Action::Move(rows) => {
                rows.iter().for_each(|&(to, from)| registers.copy_row(to, from, active))
            }
            Action::Alu(Alu { kernel: Some(kernel), op: alu, .. })
                if op.result.pointer_row.is_none()
                    && !follows_doubts
                    && (self.settings.jitter.is_none() || !alu.info().has_floats()) =>
            {
                let left = registers.apply(*kernel, &op.operands, op.result, active);
                self.lane_by_lane(wave, op, left)?;
            }
            Action::Pick(pick) => each(active).for_each(|lane| self.pick(wave, op, pick, lane)),
            Action::Choose { rows, is_store } => self.choose(wave, op, rows, *is_store),
            Action::Cross(crossing) => self.cross(wave, op, *crossing),
            Action::Texture(sampling) => self.texture(wave, op, sampling)?,

            Action::Branch => flow = AfterOp::Branch(self.lanes_that_hold(wave, op)),
            Action::Call(routine) => flow = AfterOp::Call(*routine),
            Action::Parameter(index) if wave.frame.call.is_some() => {
                let argument = wave.frame.call.and_then(|call| call.operands.get(*index));
                match argument
                    .zip(wave.callers.last())
                    .filter(|(it, _)| it.register.shape == op.shape)
                {
                    Some((argument, caller)) => {
                        registers.copy_from(op.result, &caller.registers, argument.register, active)
                    }
                    None => return Err(self.stuck(op, &CannotRun::NoArgument)),
                }
            }
            Action::Barrier(barrier) => {
                let lanes = self.settings.conventions.lanes;
                self.races.epochs.fence(barrier, BarrierScope::Workgroup);
                wave.epochs.fence(barrier, BarrierScope::Subgroup);
                // Code for one fixed subgroup size may rely on lock step, so there a fence alone orders the lanes.
                if barrier.waits > BarrierScope::Invocation || lanes.smallest == lanes.largest {
                    wave.epochs.pass_barrier();
                }
                if barrier.waits >= BarrierScope::Workgroup {
                    flow = AfterOp::Wait;
                }
            }
            Action::Halt => wave.end(active),
            Action::Discard { demotes } => self.discard(wave, op, *demotes),

            _ if self.is_drawing && self.for_whole_tile(wave, op).is_some() => {}
            _ if op.is_shareable && !follows_doubts => self.once_if_uniform(wave, op)?,
            _ => self.lane_by_lane(wave, op, active)?,
        }
        if follows_doubts {
            self.doubt_copied(wave, op);
        }
        if is_spoiled && self.settings.is_strict() {
            self.spoil(wave, op, active);
        } else if op.promises.skips_helpers && self.settings.is_strict() {
            self.spoil(wave, op, active & !wave.needed);
        }
        if wave.followed.is_some() || self.settings.probed.is_some() {
            self.record(wave, op, active)?;
        }
        Ok(flow)
    }

    #[inline]
    fn lane_by_lane(&mut self, wave: &mut Wave, op: &Op, lanes: Mask) -> OrEnd {
        for lane in each(lanes) {
            let value = self.in_lane(wave, op, lane)?;
            wave.frame.registers.set(op.result, lane, &value);
        }
        Ok(())
    }

    /// If all lanes have the same operands, one of them does the op for all.
    fn once_if_uniform(&mut self, wave: &mut Wave, op: &Op) -> OrEnd {
        let (active, registers) = (wave.frame.active, &wave.frame.registers);
        // Faults in a helper are not reported, so a lane that counts is preferred.
        let first = each(active & wave.needed).next().unwrap_or(active.trailing_zeros() as usize);
        let lane = wave.followed.filter(|lane| active >> lane & 1 == 1).unwrap_or(first);
        if !op.operands.iter().all(|operand| registers.is_uniform(operand.register, lane, active)) {
            return self.lane_by_lane(wave, op, active);
        }
        let LaneValue { vector, pointer } = self.in_lane(wave, op, lane)?;
        wave.frame.registers.fill(op.result, &vector, pointer, active);
        Ok(())
    }

    fn in_lane(&mut self, wave: &mut Wave, op: &Op, lane: usize) -> OrEnd<LaneValue> {
        self.turn_to(wave, op, lane);
        let mut value = self.act(&mut wave.invocations[lane], op)?;
        if self.doubt > Doubt::NONE {
            value.vector.add_doubt(self.doubt);
        }
        self.check_memory()?;
        Ok(value)
    }

    /// Makes a lane the one that is being worked on, and fetches its operands.
    pub(super) fn turn_to(&mut self, wave: &Wave, op: &Op, lane: usize) {
        let (registers, invocation) = (&wave.frame.registers, &wave.invocations[lane]);
        self.running = invocation.number.unwrap_or(0);
        self.is_following = wave.followed == Some(lane);
        self.races.turn_to(self.running, invocation.ids.subgroup, &wave.epochs);
        self.operands.resize_with(op.operands.len(), Vector::default);
        self.pointers.clear();
        for (vector, &operand) in self.operands.iter_mut().zip(&op.operands) {
            registers.read(operand, lane, vector);
            self.pointers.push(registers.pointer(operand.register, lane));
        }
        self.start_doubting(wave, op, lane);
    }

    fn pick(&mut self, wave: &mut Wave, op: &Op, pick: &Pick, lane: usize) {
        let (registers, words) = (&wave.frame.registers, pick.first.len() as u32);
        let index = registers.component(pick.index, 0, lane).as_integer(self.settings.strictness);
        let doubt = index.doubt;
        let index = index.known().map(|bits| sign_extend(bits, pick.index.register.shape.bits));
        let mut vector = match index.filter(|&index| (index as u64) < pick.length) {
            Some(index) => {
                let row = pick.first.start + index as u32 * words;
                let shape = Shape::new(op.shape.bits, op.shape.components.min(words as u8));
                registers.vector(Register { row, shape, pointer_row: None }.into(), lane)
            }
            // The index is out of bounds. A region of the same size stands in, so that `admit` can report it.
            None => {
                self.turn_to(wave, op, lane);
                let stride = 4 * u64::from(words);
                let region = self.private_region(pick.name.clone(), pick.length * stride);
                let site =
                    index.map(|index| Site::new(region, i128::from(index) * i128::from(stride)));
                let site = site.map(|site| Site { is_past_array: true, ..site });
                self.admit(op, &wave.invocations[lane], site, stride, false);
                self.spare_regions.push(region);
                Vector::undefined(op.shape)
            }
        };
        vector.add_doubt(doubt);
        wave.frame.registers.set(op.result, lane, &vector.into());
    }

    fn choose(&mut self, wave: &mut Wave, op: &Op, among: &[u32], is_store: bool) {
        let Some(index) = op.operands.first() else { return };
        let frame = &mut wave.frame;
        let outside = frame.registers.choose(op.result.row, among, index.row(0), frame.active);
        if outside & wave.needed != 0 {
            self.report_once(op.id, "is out of bounds: an index is outside its array", is_store);
        }
    }

    /// The active lanes in which the first operand is true. An undefined one counts as false, except in a
    /// picture. There it has some value, as on a GPU, so that a loop which depends on it still ends.
    #[inline]
    fn lanes_that_hold(&mut self, wave: &mut Wave, op: &Op) -> Mask {
        let Some(&condition) = op.operands.first() else { return wave.frame.active };
        if self.settings.doubts.is_some() {
            self.doubt_branch(wave, op);
        }
        let (holds, undefined) = wave.frame.registers.test(condition);
        let undefined = undefined & wave.frame.active;
        if let Some(lane) = each(undefined & wave.needed).next() {
            self.running = wave.invocations[lane].number.unwrap_or(0);
            self.doubt = wave.frame.registers.doubt_of_course(lane);
            self.report_undefined(op, "decides on an undefined value");
        }
        if self.is_drawing {
            return holds & wave.frame.active;
        }
        // A helper that branches on an undefined value ends, so what its neighbours read of it is undefined.
        // Demoting it would change nothing, so there it goes on.
        if undefined & !wave.needed != 0 && !matches!(op.action, Action::Discard { demotes: true })
        {
            wave.end(undefined & !wave.needed);
        }
        holds & !undefined & wave.frame.active
    }

    fn discard(&mut self, wave: &mut Wave, op: &Op, demotes: bool) {
        let lanes = self.lanes_that_hold(wave, op);
        for lane in each(lanes & wave.needed) {
            let invocation = &mut wave.invocations[lane];
            invocation.is_helper = true;
            self.outcome.discarded.extend(invocation.number.filter(|_| !self.is_drawing));
        }
        wave.needed &= !lanes;
        wave.end(if demotes { 0 } else { lanes });
    }

    /// Notes what an op has done, for the stepper and for a probe.
    fn record(&mut self, wave: &Wave, op: &Op, active: Mask) -> OrEnd {
        let (registers, shader) = (&wave.frame.registers, &self.program.shader);
        let stored = match op.action {
            Action::Store { operand, .. } => operand,
            Action::Move(_) => 1,
            _ => 0,
        };
        let shown = match op.operands.get(stored) {
            Some(&operand) if op.shape.components == 0 && !matches!(op.action, Action::Call(_)) => {
                operand
            }
            _ => RowOperand::from(op.result),
        };
        let is_value = shown.register.pointer_row.is_none() || op.shape.components > 0;
        let is_copy = shader[op.id].intrinsic_op() == Some(crate::ir::IntrinsicOp::CopyDeref);
        let value = |lane| {
            if is_value && !is_copy { registers.vector(shown, lane) } else { Vector::default() }
        };
        if self.settings.probed == Some(op.id) {
            // A picture keeps each lane's last value, and the stepper shows one moment.
            if !self.is_drawing {
                self.outcome.probed.clear();
            }
            self.outcome.probed.resize(wave.invocations.len(), None);
            each(active).for_each(|lane| self.outcome.probed[lane] = Some(value(lane)));
        }
        let Some(lane) = wave.followed.filter(|lane| active >> lane & 1 == 1) else {
            return Ok(());
        };
        let access = self.access.take();
        if self.outcome.trace.len() < limits::TRACED_STEPS {
            let target = match &op.action {
                Action::Label(text) => Some(text.to_string()),
                _ => {
                    let pointer = registers
                        .pointer(op.result, lane)
                        .filter(|_| shader[op.id].deref().is_some());
                    pointer.map(|pointer| format!("{:.200}", self.describe(pointer)))
                }
            };
            let (instr, value, float_components) = (op.id, value(lane), op.float_components);
            self.outcome.trace.push(Event { instr, value, float_components, target, access, lane });
        }
        let is_last = Some(self.outcome.trace.len()) == self.settings.last_step;
        if is_last { Err(End::Finished) } else { Ok(()) }
    }
}
