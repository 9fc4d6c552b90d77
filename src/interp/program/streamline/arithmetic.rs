//! Splits ALU ops into a kernel for each component. Constants and moves cost nothing, since they only name values.

use super::graph::{Value, Values};
use super::tracer::Tracer;
use crate::interp::program::action::Alu;
use crate::interp::program::routine::Op;
use crate::ir::AluOp::{self, *};
use crate::ir::BaseType;
use crate::semantics::Vector;

impl Tracer<'_> {
    pub fn constant(&mut self, op: &Op, vector: &Vector) {
        let halves = op.result.rows_per_component();
        let word = |position: u32| {
            let bits = vector.component((position / halves) as usize).known();
            self.graph.constant(bits.map(|bits| (bits >> (position % halves * 32)) as u32))
        };
        let rows: Values = (0..op.result.rows().len() as u32).map(word).collect();
        self.write(op.result, rows.into());
    }

    pub fn alu(&mut self, op: &Op, alu: &Alu) -> Option<()> {
        // A parameter may be a pointer, and so may a `mov` or a `bcsel` of one. By now it is known which are.
        if op.operands.iter().any(|operand| self.pointee(operand.register).is_some()) {
            return self.keep(op);
        }
        let rows: Values = match (alu.kernel, alu.op.info().family, &op.operands[..]) {
            (Some(kernel), ..) => {
                (0..op.shape.components).map(|at| self.with_kernel(op, kernel, at)).collect()
            }
            // Just as its rule: from the last component, and rounded at each step.
            (None, Fdot2, &[x, y]) if alu.has_plain_floats && op.shape.bits == 32 => {
                let mut sum = None;
                for at in (0..x.components().min(y.components())).rev() {
                    let [x, y] = [x, y].map(|operand| self.component(operand, at));
                    sum = Some(match sum {
                        Some(sum) => self.compute(Fmad, &[x, y, sum]),
                        None => self.compute(Fmul, &[x, y]),
                    });
                }
                std::iter::repeat_n(sum?, op.shape.components.into()).collect()
            }
            _ => {
                self.keep(op)?;
                self.read(op.result).rows
            }
        };
        self.write(op.result, rows.into());
        Some(())
    }

    fn with_kernel(&mut self, op: &Op, kernel: AluOp, component: u8) -> Value {
        let operands: Values =
            op.operands.iter().map(|&it| self.component(it, component)).collect();
        match (kernel, op.shape.bits, &operands[..]) {
            (Mov, _, &[x]) => x,
            (Inot, 1, &[x]) => {
                let yes = self.word(1);
                self.compute(Ixor, &[x, yes])
            }
            // True or anything is true, also if that is undefined.
            (Ior, 1, &[x, y]) => {
                let yes = self.word(1);
                self.compute(Bcsel, &[x, yes, y])
            }
            // A true boolean has all its bits set.
            (_, 32, _) if kernel.info().result.base == BaseType::Bool => {
                let truth = self.compute(kernel, &operands);
                self.compute(Ineg, &[truth])
            }
            _ => self.compute(kernel, &operands),
        }
    }
}
