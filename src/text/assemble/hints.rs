//! Works out the sizes that a text does not state: an operand's from its op, and a result's from its operands.

use super::Assembler;
use super::values::Hint;
use crate::ir::{AluInfo, AluOp, AluType, Instr, IntrinsicOp, Kind, Shape};
use crate::text::syntax::{Operand, OperandName, WrittenOp, parse_literal};

impl Assembler {
    pub(super) fn hint(
        &self,
        instr: &Instr,
        result: Shape,
        operands: &[Operand],
        index: usize,
    ) -> Hint {
        let like_result = Hint { bits: Some(result.bits), components: result.components };
        match &instr.kind {
            _ if instr.alu().is_some() => {
                let info = instr.alu_op().map(AluOp::info);
                let Some((info, ty)) =
                    info.and_then(|info| Some((info, info.operands.get(index)?)))
                else {
                    let components =
                        self.operand_shape(&operands[index]).map_or(1, |shape| shape.components);
                    return Hint { bits: None, components };
                };
                let is_unsized = |(_, ty): &(_, &AluType)| ty.bits.is_none();
                let mut peers = operands.iter().zip(info.operands).filter(is_unsized);
                let common = match info.result.bits {
                    None => Some(result.bits),
                    Some(_) => peers.find_map(|(peer, _)| Some(self.operand_shape(peer)?.bits)),
                };
                Hint {
                    bits: ty.bits.or(common),
                    components: ty.components.unwrap_or(result.components),
                }
            }
            _ if instr.intrinsic().is_some() => {
                let forms = instr.intrinsic_op().map_or(&[][..], |op| op.info().forms);
                let form = forms
                    .iter()
                    .filter(|form| form.len() >= operands.len())
                    .min_by_key(|form| form.len());
                let is_stored =
                    index == usize::from(instr.intrinsic_op() == Some(IntrinsicOp::StoreDeref));
                if let Some(shape) =
                    self.pointee_shape(&operands[0]).filter(|_| is_stored && index == 1)
                {
                    return Hint { bits: Some(shape.bits), components: shape.components };
                }
                let mask = instr.indices().write_mask().filter(|&mask| is_stored && mask != 0);
                let components = mask.map(|mask| mask.ilog2() as u8 + 1);
                Hint {
                    bits: None,
                    components: components.or(form.map(|form| form[index])).unwrap_or(1),
                }
            }
            Kind::Phi(_) => like_result,
            Kind::Deref(_) if index == 0 => like_result,
            Kind::Deref(_) => Hint { components: 1, ..like_result },
            Kind::If => Hint { bits: Some(1), components: 1 },
            _ => Hint::SCALAR,
        }
    }

    pub(super) fn operand_shape(&self, operand: &Operand) -> Option<Shape> {
        match operand.name {
            OperandName::Value(number) => self.definition(number).map(Instr::shape),
            OperandName::Register(number) => self.register_shape(number),
            OperandName::Literal | OperandName::LeftOut => None,
        }
    }

    /// The shape of what an operand points at, if it is a deref.
    pub(super) fn pointee_shape(&self, operand: &Operand) -> Option<Shape> {
        let OperandName::Value(number) = operand.name else { return None };
        Some(self.definition(number)?.deref()?.ty.vector()?.shape())
    }

    /// The size that an op and its operands imply, as far as they do. Otherwise it is 32.
    pub(super) fn implied_shape(
        &self,
        operation: &WrittenOp,
        operands: &[Operand],
    ) -> Option<Shape> {
        match operation {
            WrittenOp::Ready(Kind::Alu(op, _)) | WrittenOp::Saturated(Kind::Alu(op, _)) => {
                Some(self.alu_shape(op.info(), operands))
            }
            WrittenOp::Phi(_) => operands.iter().find_map(|operand| self.operand_shape(operand)),
            WrittenOp::Const(literals) => {
                let bits = literals.iter().map(|literal| usual_bits(literal)).max()?;
                Some(Shape::new(bits, literals.len().min(16) as u8))
            }
            WrittenOp::Intrinsic("load_deref", _)
            | WrittenOp::Ready(Kind::Intrinsic(IntrinsicOp::LoadDeref, _)) => {
                self.pointee_shape(operands.first()?)
            }
            WrittenOp::Ready(Kind::Deref(_)) => self.operand_shape(operands.first()?),
            _ => None,
        }
    }

    fn alu_shape(&self, info: &AluInfo, operands: &[Operand]) -> Shape {
        let (mut bits, mut components) = (info.result.bits, 1);
        for (operand, ty) in operands.iter().zip(info.operands) {
            let shape = self.operand_shape(operand);
            bits = bits.or(shape.filter(|_| ty.bits.is_none()).map(|shape| shape.bits));
            let picked = self.swizzle_of(operand).filter(|swizzle| !swizzle.is_empty());
            let read = picked.map(|swizzle| swizzle.len()).or(shape.map(|shape| shape.components));
            components = components.max(read.filter(|_| ty.components.is_none()).unwrap_or(1));
        }
        Shape::new(bits.unwrap_or(32), info.result.components.unwrap_or(components))
    }
}

/// The size of a literal about which nothing else is known.
pub fn usual_bits(literal: &str) -> u8 {
    match literal {
        "true" | "false" => 1,
        _ if literal.len() == "0x0123456789abcdef".len() && literal.starts_with("0x") => 64,
        _ if parse_literal(literal, 32).is_none() => 64,
        _ => 32,
    }
}
