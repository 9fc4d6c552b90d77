//! Code whose registers are allocated, in the plain form: `r3 = fmul r1, r2`.
//!
//! `r0:r1` is a 64-bit value with its low half first, `r0.lo16` one of 16 bits, and `_` a result that
//! nothing reads.

use super::PlainPrinter;
use super::literal::Reading;
use super::piece::{Piece, Role};
use crate::ir::{AluOp, InstrId, IntrinsicOp, Kind};

impl<'a> PlainPrinter<'a> {
    /// `r0 =`, if the result goes to registers.
    pub(super) fn destination(&self, id: InstrId) -> Option<Piece<'a>> {
        let words = self.allocation.results.get(&id)?;
        let name = |word: &Option<usize>| word.map_or("_".into(), |number| format!("r{number}"));
        let width = words.len() / usize::from(self.shader[id].shape.components);
        let joined = |words: &[_]| words.iter().map(name).collect::<Vec<_>>().join(":");
        let components: Vec<_> = words.chunks(width).map(joined).collect();
        Some(Piece::setting("destination", bracketed(&components) + " ="))
    }

    /// `r0 = r1`, for a store that is no part of another instruction.
    pub(super) fn copy(&self, id: InstrId) -> Option<Vec<Piece<'a>>> {
        let instr = &self.shader[id];
        let is_alone =
            instr.intrinsic_op() == Some(IntrinsicOp::StoreReg) && !self.allocation.is_glue(id);
        let number = self.allocation.numbers.get(&instr.srcs.last().filter(|_| is_alone)?.value)?;
        let target = Piece::new(Role::Operand(1), " ", format!("r{number}"));
        Some(vec![target, Piece::new(Role::Op, " ", "="), self.operand(id, 0, " ")])
    }

    /// An operand that comes from registers.
    pub(super) fn read_operand(&self, value: InstrId) -> Option<String> {
        self.allocation.reads.get(&value)?;
        let instr = &self.shader[value];
        let part = |at: usize| {
            let src = instr.srcs[at];
            match self.shader[src.value].kind {
                Kind::Undef => "_".into(),
                Kind::Const(_) => self.constant(src, Reading::Unknown, false),
                _ => self.read_operand(src.value).unwrap_or_else(|| self.name(src.value)),
            }
        };
        Some(match instr.alu_op() {
            None | Some(AluOp::B2b1) => part(0),
            Some(AluOp::U2u8 | AluOp::U2u16) => format!("{}.lo{}", part(0), instr.shape.bits),
            Some(AluOp::Pack64_2x32Split) => format!("{}:{}", part(0), part(1)),
            Some(_) => bracketed(&Vec::from_iter((0..instr.srcs.len()).map(part))),
        })
    }
}

pub(super) fn bracketed(components: &[String]) -> String {
    if let [only] = components { only.clone() } else { format!("[{}]", components.join(", ")) }
}
