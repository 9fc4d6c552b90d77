//! The instructions that are one ALU op each, in a function and in a specialization constant.

use crate::ir::AluOp::{self, *};
use spirv::Op;

pub struct Simple {
    pub op: AluOp,
    /// NIR has only `<` and `>=`, so `a > b` becomes `b < a`.
    pub is_swapped: bool,
}

/// `bits` is the size of the result.
pub fn simple(op: Op, bits: u8) -> Option<Simple> {
    let sized = |ops: &[AluOp]| ops.iter().copied().find(|op| op.info().result.bits == Some(bits));
    let swapped = match op {
        Op::SGreaterThan => Some(Ilt),
        Op::UGreaterThan => Some(Ult),
        Op::FOrdGreaterThan => Some(Flt),
        Op::FUnordGreaterThan => Some(Fltu),
        Op::SLessThanEqual => Some(Ige),
        Op::ULessThanEqual => Some(Uge),
        Op::FOrdLessThanEqual => Some(Fge),
        Op::FUnordLessThanEqual => Some(Fgeu),
        _ => None,
    };
    if let Some(op) = swapped {
        return Some(Simple { op, is_swapped: true });
    }
    let op = match op {
        Op::SNegate => Ineg,
        Op::FNegate => Fneg,
        Op::IAdd => Iadd,
        Op::FAdd => Fadd,
        Op::ISub => Isub,
        Op::FSub => Fsub,
        Op::IMul => Imul,
        Op::FMul | Op::VectorTimesScalar => Fmul,
        Op::UDiv => Udiv,
        Op::SDiv => Idiv,
        Op::FDiv => Fdiv,
        Op::UMod => Umod,
        Op::SRem => Irem,
        Op::SMod => Imod,
        Op::FRem => Frem,
        Op::FMod => Fmod,
        Op::FmaKHR => Ffma,
        Op::ShiftLeftLogical => Ishl,
        Op::ShiftRightLogical => Ushr,
        Op::ShiftRightArithmetic => Ishr,
        Op::Not | Op::LogicalNot => Inot,
        Op::BitwiseAnd | Op::LogicalAnd => Iand,
        Op::BitwiseOr | Op::LogicalOr => Ior,
        Op::BitwiseXor => Ixor,
        Op::BitFieldInsert => BitfieldInsert,
        Op::BitFieldSExtract => IbitfieldExtract,
        Op::BitFieldUExtract => UbitfieldExtract,
        Op::BitReverse => BitfieldReverse,
        Op::BitCount => BitCount,
        Op::IEqual | Op::LogicalEqual => Ieq,
        Op::INotEqual | Op::LogicalNotEqual => Ine,
        Op::SLessThan => Ilt,
        Op::ULessThan => Ult,
        Op::SGreaterThanEqual => Ige,
        Op::UGreaterThanEqual => Uge,
        Op::FOrdEqual => Feq,
        Op::FUnordEqual => Fequ,
        Op::FOrdNotEqual => Fneo,
        Op::FUnordNotEqual => Fneu,
        Op::FOrdLessThan => Flt,
        Op::FUnordLessThan => Fltu,
        Op::FOrdGreaterThanEqual => Fge,
        Op::FUnordGreaterThanEqual => Fgeu,
        Op::Select => Bcsel,
        Op::QuantizeToF16 => Fquantize2f16,
        Op::ConvertFToU => sized(&[F2u8, F2u16, F2u32, F2u64])?,
        Op::ConvertFToS => sized(&[F2i8, F2i16, F2i32, F2i64])?,
        Op::ConvertSToF => sized(&[I2f16, I2f32, I2f64])?,
        Op::ConvertUToF => sized(&[U2f16, U2f32, U2f64])?,
        Op::UConvert => sized(&[U2u8, U2u16, U2u32, U2u64])?,
        Op::SConvert => sized(&[I2i8, I2i16, I2i32, I2i64])?,
        Op::FConvert => sized(&[F2f16, F2f32, F2f64])?,
        _ => return None,
    };
    Some(Simple { op, is_swapped: false })
}
