//! Arithmetic, comparisons and conversions.

use super::module::*;
use super::simple::{Simple, simple};
use super::translator::*;
use crate::ir::AluOp::*;
use crate::ir::*;
use spirv::{Decoration, FPRoundingMode, Op};

/// What no later pass may assume about an instruction's floats.
pub fn flags(module: &Module, it: &Instruction) -> AluFlags {
    match it.op {
        Op::IsNan | Op::IsInf => AluFlags::EXACT | AluFlags::PRESERVE,
        _ if it.word(1).is_ok_and(|id| module.has((id, None), Decoration::NoContraction)) => {
            AluFlags::EXACT
        }
        _ => AluFlags::empty(),
    }
}

impl Translator<'_, '_, '_> {
    /// `None` if it is another kind of instruction.
    pub fn arithmetic(&mut self, it: &Instruction) -> Result<Option<Translated>> {
        use Op::*;
        let shape = self.result_shape(it);
        let bits = shape.as_ref().map_or(0, |shape| shape.bits);
        if let Some(Simple { op, is_swapped }) = simple(it.op, bits) {
            let mut srcs = self.operands_from(it, 2)?;
            if is_swapped {
                srcs.reverse();
            }
            return Ok(Some(Translated::Vector(self.apply(self.rounded(it, op), &srcs, bits)?)));
        }
        let result = match it.op {
            IAddCarry => return self.two_results(it, Iadd, UaddCarry),
            ISubBorrow => return self.two_results(it, Isub, UsubBorrow),
            UMulExtended => return self.two_results(it, Imul, UmulHigh),
            SMulExtended => return self.two_results(it, Imul, ImulHigh),
            Dot => {
                let (first, second) = (self.operand(it, 2)?, self.operand(it, 3)?);
                dot(self.b, first, second)
            }
            SDot | UDot | SUDot => self.integer_dot(it)?,
            Any | All => {
                let vector = self.operand(it, 2)?;
                self.reduce(if it.op == Any { Ior } else { Iand }, vector)
            }
            IsNan => {
                let x = self.operand(it, 2)?;
                self.b.op(Fneu, [x, x])
            }
            IsInf => {
                let x = self.operand(it, 2)?;
                let size = self.b.op(Fabs, [x]);
                with_float(self.b, Feq, size, f64::INFINITY)
            }
            Bitcast => {
                let value = self.operand(it, 2)?;
                self.bitcast(value, shape?.bits)?
            }
            ConvertUToPtr | ConvertPtrToU => {
                let address = self.operand(it, 2)?;
                self.b.u2u(address, shape?.bits)
            }
            _ => return Ok(None),
        };
        Ok(Some(Translated::Vector(result)))
    }

    /// One ALU op. NIR fixes the sizes of counts and positions, which SPIR-V leaves free.
    pub fn apply(&mut self, op: AluOp, srcs: &[Src], bits: u8) -> Result<Src> {
        let types = op.info().operands;
        if srcs.len() != types.len() {
            return damaged(format!("a {} has {} operands", op.name(), srcs.len()));
        }
        let mut resized = Vec::new();
        for (&src, ty) in srcs.iter().zip(types) {
            resized.push(match (ty.base, ty.bits) {
                (BaseType::Int, Some(bits)) => self.b.i2i(src, bits),
                (BaseType::Uint, Some(bits)) => self.b.u2u(src, bits),
                _ => src,
            });
        }
        let result = self.b.op(op, resized);
        Ok(if op.info().result.base == BaseType::Float { result } else { self.b.i2i(result, bits) })
    }

    fn rounded(&self, it: &Instruction, op: AluOp) -> AluOp {
        let target = (it.word(1).unwrap_or(0), None);
        let mode = self.globals.module.decoration(target, Decoration::FPRoundingMode);
        match (op, mode.and_then(FPRoundingMode::from_u32)) {
            (F2f16, Some(FPRoundingMode::RTE)) => F2f16Rtne,
            (F2f16, Some(FPRoundingMode::RTZ)) => F2f16Rtz,
            (F2f16, Some(FPRoundingMode::RTP)) => F2f16Ru,
            (F2f16, Some(FPRoundingMode::RTN)) => F2f16Rd,
            _ => op,
        }
    }

    fn two_results(
        &mut self,
        it: &Instruction,
        low: AluOp,
        high: AluOp,
    ) -> Result<Option<Translated>> {
        let srcs = [self.operand(it, 2)?, self.operand(it, 3)?];
        Ok(Some(Translated::of_vectors([low, high].map(|op| self.b.op(op, srcs)))))
    }

    /// Joins a vector's components with one op.
    pub fn reduce(&mut self, op: AluOp, vector: Src) -> Src {
        let rest = self.channels(vector).into_iter().skip(1);
        rest.fold(vector.channel(0), |sum, channel| self.b.op(op, [sum, channel]))
    }

    fn integer_dot(&mut self, it: &Instruction) -> Result<Src> {
        let bits = self.result_shape(it)?.bits;
        let mut widened = Vec::new();
        for (position, is_signed) in [(2, it.op != Op::UDot), (3, it.op == Op::SDot)] {
            let mut vector = self.operand(it, position)?;
            // A scalar holds four bytes.
            if self.b.shape(vector).components == 1 {
                vector = self.bitcast(vector, 8)?;
            }
            widened.push(if is_signed {
                self.b.i2i(vector, bits)
            } else {
                self.b.u2u(vector, bits)
            });
        }
        let products = self.b.op(Imul, widened);
        Ok(self.reduce(Iadd, products))
    }

    /// Values have no type, so this takes instructions only if the size of the components changes.
    pub fn bitcast(&mut self, value: Src, bits: u8) -> Result<Src> {
        let (from, channels) = (self.b.shape(value).bits, self.channels(value));
        let mut result = Vec::new();
        if from == bits {
            return Ok(value);
        } else if from.min(bits) == 1 {
            return damaged("a boolean is cast to other bits");
        } else if from > bits {
            for channel in channels {
                for shift in (0..from).step_by(bits.into()) {
                    let shifted = self.shifted(Ushr, channel, shift);
                    result.push(self.b.u2u(shifted, bits));
                }
            }
        } else {
            for pieces in channels.chunks((bits / from).into()) {
                let mut whole = self.b.u2u(pieces[0], bits);
                for (&piece, position) in pieces.iter().zip(0..).skip(1) {
                    let wide = self.b.u2u(piece, bits);
                    let shifted = self.shifted(Ishl, wide, position * from);
                    whole = self.b.op(Ior, [whole, shifted]);
                }
                result.push(whole);
            }
        }
        self.gather(&result)
    }

    fn shifted(&mut self, op: AluOp, value: Src, count: u8) -> Src {
        if count == 0 {
            return value;
        }
        let count = self.b.int(32, count.into());
        self.b.op(op, [value, count])
    }
}

pub fn dot(b: &mut Builder, first: Src, second: Src) -> Src {
    let op = match b.shape(first).components {
        1 => Fmul,
        2 => Fdot2,
        3 => Fdot3,
        _ => Fdot4,
    };
    b.op(op, [first, second])
}

/// An op whose second operand is a float constant.
pub fn with_float(b: &mut Builder, op: AluOp, x: Src, value: f64) -> Src {
    let constant = b.float(b.shape(x).bits, value);
    b.op(op, [x, constant])
}
