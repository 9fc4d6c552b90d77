//! OpenGL's atomic counters.

use super::module::*;
use super::translator::*;
use super::variables::COUNTER;
use crate::ir::IntrinsicOp::*;
use crate::ir::{AluOp, Location, Shape, Spelling, Storage, Type, Variable};
use spirv::{Decoration, Op, StorageClass};

impl Translator<'_, '_, '_> {
    /// NIR's text has no offset for a counter, and those of a binding follow each other. So all are declared, in the
    /// order of their offsets, with unused ones in the gaps.
    pub fn declare_counters(&mut self) -> Result<()> {
        let module = self.globals.module;
        let mut counters = Vec::new();
        for it in module.instructions[..module.preamble].iter().filter(|it| it.op == Op::Variable) {
            let id = it.word(1)?;
            let number = |decoration| module.decoration((id, None), decoration).unwrap_or(0);
            if it.word(2)? == StorageClass::AtomicCounter as u32 {
                counters.push((
                    number(Decoration::Binding),
                    u64::from(number(Decoration::Offset) / 4),
                    id,
                ));
            }
        }
        counters.sort_unstable();
        for of_binding in counters.chunk_by(|a, b| a.0 == b.0) {
            let mut end = 0_u64;
            for &(binding, position, id) in of_binding {
                match position.checked_sub(end) {
                    Some(0) => {}
                    Some(gap) => self.declare_gap(binding, gap),
                    None => return unsupported("atomic counters that overlap"),
                }
                let pointer = self.pointer(id)?;
                let variable = self.variable(&pointer, (id, None))?;
                let count = self.b.shader.variables[variable].ty.element_count();
                end = position.saturating_add(count.unwrap_or(1));
            }
        }
        Ok(())
    }

    fn declare_gap(&mut self, binding: u32, count: u64) {
        let name = self.globals.variable_names.fresh("unused_counters", "");
        let mut gap = Variable::new(name, Storage::Uniform, Type::new(COUNTER, vec![Some(count)]));
        gap.location = Some(Location { slot: "~0".into(), driver_location: 0, binding });
        let before_type = "uniform INTERP_MODE_NONE none".into();
        gap.spelling = Some(Spelling { before_type, after_location: "".into() });
        self.b.declare(gap);
    }

    pub fn counter_op(&mut self, it: &Instruction, counter: &PointerPath) -> Result<()> {
        let (op, operands): (_, &[usize]) = match it.op {
            Op::AtomicLoad => (AtomicCounterReadDeref, &[]),
            Op::AtomicIIncrement => (AtomicCounterIncDeref, &[]),
            Op::AtomicIDecrement => (AtomicCounterPostDecDeref, &[]),
            Op::AtomicIAdd | Op::AtomicISub => (AtomicCounterAddDeref, &[5]),
            Op::AtomicUMin => (AtomicCounterMinDeref, &[5]),
            Op::AtomicUMax => (AtomicCounterMaxDeref, &[5]),
            Op::AtomicAnd => (AtomicCounterAndDeref, &[5]),
            Op::AtomicOr => (AtomicCounterOrDeref, &[5]),
            Op::AtomicXor => (AtomicCounterXorDeref, &[5]),
            Op::AtomicExchange => (AtomicCounterExchangeDeref, &[5]),
            Op::AtomicCompareExchange => (AtomicCounterCompSwapDeref, &[7, 6]),
            _ => return unsupported(format!("{} on an atomic counter", it.name())),
        };
        let mut srcs = vec![self.deref_chain(counter)?.deref];
        for &position in operands {
            let amount = self.operand(it, position)?;
            srcs.push(if it.op == Op::AtomicISub {
                self.b.op(AluOp::Ineg, [amount])
            } else {
                amount
            });
        }
        let old = self.intrinsic(op, &srcs, &[], Shape::scalar(32));
        self.define(it, Translated::Vector(old))
    }
}
