//! ALU ops in one lane.

use super::{LaneValue, Machine, Target};
use crate::interp::inputs::Role;
use crate::interp::program::{Alu, Leeway, Op};
use crate::ir::{AluOp, BaseType, Shape, sign_extend};
use crate::semantics::{Certainty, Meaning, Strictness, Vector};

impl Machine<'_, '_> {
    pub(super) fn alu(&mut self, op: &Op, alu: &Alu) -> LaneValue {
        let family = alu.op.info().family;
        let meaning = self.settings.conventions.meaning(alu.op, alu.meaning);
        let mut vector = self.compute(op, alu.op, meaning, &self.operands, op.shape);
        let pointer = match family {
            _ if op.result.pointer_row.is_none() => None,
            AluOp::Mov => self.pointer_in(0),
            AluOp::Bcsel => self.pointer_in(if self.known(0, 0) == Some(0) { 2 } else { 1 }),
            // An address computed from the printf buffer's still points into it, even if it is out of bounds.
            _ => self.pointers.iter().flatten().copied().find(|it| it.target == Target::Printf),
        };
        if family == AluOp::Amul {
            self.watch_amul(op, &mut vector);
        }
        LaneValue { vector, pointer }
    }

    /// Applies an ALU op, for an instruction that is that op or uses it.
    pub(super) fn compute(
        &self,
        op: &Op,
        alu: AluOp,
        meaning: Meaning,
        operands: &[Vector],
        shape: Shape,
    ) -> Vector {
        let (strictness, info) = (self.settings.strictness, alu.info());
        let is_shaken = self.settings.jitter.is_some() && info.has_floats();
        if !is_shaken && self.settings.doubts.is_none() {
            return meaning.vector(operands, shape, strictness);
        }
        let mut operands = operands.to_vec();
        for ((operand, ty), salt) in operands.iter_mut().zip(info.operands).zip(1..) {
            self.loosen(op, operand, ty.base, salt);
        }
        let mut result = meaning.vector(&operands, shape, strictness);
        Self::pass_doubts(&operands, &mut result, |posing| {
            meaning.vector(posing, shape, Strictness::Lenient)
        });
        if info.result.base == BaseType::Float {
            if let Some(jitter) = self.jitter(op) {
                jitter.shake(&mut result, 0);
            }
            if self.minds_floats() {
                self.doubt_open_result(op, alu, &operands, &mut result);
            }
        }
        result
    }

    /// Treats an operand as loosely as a compiler may, in a run that is about that. `salt` counts operands from 1.
    pub(super) fn loosen(&self, op: &Op, operand: &mut Vector, base: BaseType, salt: u64) {
        if let Some(jitter) = self.jitter(op).filter(|_| base == BaseType::Float) {
            jitter.shake(operand, salt);
        }
        if self.minds_floats() {
            self.doubt_open_operand(op, operand, base, salt == 1);
        }
    }

    /// The same for what is loaded from or stored to something `mediump`.
    pub(super) fn loosen_mediump(&self, op: &Op, value: &mut Vector) {
        if op.leeway == Leeway::Half && value.bits == 32 {
            self.loosen(
                op,
                value,
                if op.role == Role::Float { BaseType::Float } else { BaseType::Int },
                1,
            );
        }
    }

    /// Notes an `amul` whose product does not fit its size, or does not fit 24 bits.
    fn watch_amul(&mut self, op: &Op, result: &mut Vector) {
        for (index, component) in result.components.iter_mut().enumerate() {
            let Some((x, y)) = self.known_signed(0, index).zip(self.known_signed(1, index)) else {
                continue;
            };
            let (product, bits) = (i128::from(x) * i128::from(y), op.shape.bits.clamp(1, 64));
            self.outcome.has_amul_overflow |= !(-1 << (bits - 1)..1 << bits).contains(&product);
            let narrow = sign_extend(x as u64, 24) * sign_extend(y as u64, 24);
            if bits == 32 && narrow as u32 != product as u32 {
                self.outcome.wide_amuls.insert(op.id);
                if self.settings.narrow_amuls.is_some_and(|amuls| amuls.contains(&op.id)) {
                    component.certainty = Certainty::Undefined;
                }
            }
        }
    }
}
