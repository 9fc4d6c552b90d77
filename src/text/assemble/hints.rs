//! Works out the sizes that a text does not state: an operand's from its op, and a result's from its operands.

use super::Assembler;
use super::values::Hint;
use crate::ir::{AluInfo, AluOp, AluType, Instr, IntrinsicOp, Kind, Shape};
use crate::text::syntax::{Operand, OperandName, WrittenOp, parse_literal};

impl Assembler {
    /// What an instruction suggests about the shape of its next operand.
    pub(super) fn hint(&self, instr: &Instr, result: Shape, operands: &[Operand]) -> Hint {
        let index = instr.srcs.len();
        match &instr.kind {
            _ if instr.alu().is_some() => self.alu_hint(instr.alu_op(), result, operands, index),
            _ if instr.intrinsic().is_some() => self.intrinsic_hint(instr, operands, index),
            Kind::Deref(_) if index > 0 => Shape::scalar(result.bits).into(),
            Kind::Deref(_) | Kind::Phi(_) => result.into(),
            Kind::If => Shape::scalar(1).into(),
            _ => Hint::SCALAR,
        }
    }

    fn alu_hint(
        &self,
        op: Option<AluOp>,
        result: Shape,
        operands: &[Operand],
        index: usize,
    ) -> Hint {
        let Some(info) = op.map(AluOp::info).filter(|info| index < info.operands.len()) else {
            let shape = self.operand_shape(&operands[index]);
            return Hint { bits: None, components: shape.map_or(1, |shape| shape.components) };
        };
        // The operands and the result that have no fixed size all have the same one.
        let mut peers = operands.iter().zip(info.operands).filter(|(_, ty)| ty.bits.is_none());
        let common = match info.result.bits {
            None => Some(result.bits),
            Some(_) => peers.find_map(|(peer, _)| Some(self.operand_shape(peer)?.bits)),
        };
        let AluType { bits, components, .. } = info.operands[index];
        Hint { bits: bits.or(common), components: components.unwrap_or(result.components) }
    }

    fn intrinsic_hint(&self, instr: &Instr, operands: &[Operand], index: usize) -> Hint {
        let is_store_deref = instr.intrinsic_op() == Some(IntrinsicOp::StoreDeref);
        let is_stored = index == usize::from(is_store_deref);
        if is_store_deref
            && is_stored
            && let Some(shape) = self.pointee_shape(&operands[0])
        {
            return shape.into();
        }
        // A stored value reaches at least as far as the write mask.
        let mask = instr.indices().write_mask().filter(|&mask| is_stored && mask != 0);
        let by_mask = mask.map(|mask| mask.ilog2() as u8 + 1);
        let forms = instr.intrinsic_op().map_or(&[][..], |op| op.info().forms);
        let fitting = forms.iter().filter(|form| form.len() >= operands.len());
        let by_form = fitting.min_by_key(|form| form.len()).map(|form| form[index]);
        Hint { bits: None, components: by_mask.or(by_form).unwrap_or(1) }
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
