//! Turns a parsed instruction into one or, from the old syntax, several of the IR's.

use super::values::Hint;
use super::{Assembler, Cause, Severity};
use crate::ir::{
    AluFlags, AluOp, AluType, Deref, DerefStep, Indices, Instr, IntrinsicOp, Kind, Shape, Src,
    Swizzle,
};
use crate::text::paste::Line;
use crate::text::syntax::{self, Code, Dest, Name, Operand, Operation};
use smallvec::SmallVec;
use std::sync::Arc;

impl Assembler {
    pub(super) fn take_code(&mut self, code: &mut Code, line: &Line) {
        self.expect_code();
        let operation = std::mem::take(&mut code.operation);
        let (dest, operands, is_old) = (&code.dest, &code.operands[..], code.is_old);
        if let Some(doubt) = &code.doubt {
            self.warn(doubt);
            self.set_cause(Cause::DisagreeingReadings);
        }
        let result = match dest {
            Some(Dest::Value { shape, .. }) => *shape,
            Some(Dest::Register(register)) => self.written_shape(register, &operation, operands),
            None => Shape::scalar(32),
        };
        let is_saturated = matches!(operation, Operation::Saturated(_));
        let lacks_lod = matches!(operation, Operation::WithoutLod(_));
        let labels =
            if let Operation::Phi(labels) = &operation { Some(labels.clone()) } else { None };
        let mut instr = Instr::new(self.resolve(operation, result), &[]);
        if let Some(comment) = code.comment.filter(|comment| !comment.is_empty()) {
            instr.comment = self.shader.add_comment(comment);
        }
        self.warn_if_unknown(&instr);

        let can_swizzle = instr.alu().is_some();
        for (index, operand) in operands.iter().enumerate() {
            if let Some(src) = self.plain_use(operand, can_swizzle).filter(|_| !is_old) {
                instr.srcs.push(src);
                continue;
            }
            let hint = self.hint(&instr, result, operands, index);
            let src = self.use_operand(operand, line, hint, can_swizzle);
            let is_too_wide =
                is_old && can_swizzle && self.shader.shape_of(src).components > hint.components;
            // The oldest releases leave out a swizzle that takes the first components in order.
            let src = if is_too_wide && src.swizzle.is_empty() {
                src.swizzled(0..hint.components)
            } else {
                src
            };
            let src =
                operand.modifiers.into_iter().flatten().fold(src, |src, op| self.apply(op, src));
            instr.srcs.push(src);
        }
        self.name_member(&mut instr);
        self.check_deref(&instr);
        if lacks_lod {
            let zero = Instr::new(Kind::Const(0), &[]);
            instr.srcs.push(self.place_unnamed(zero, Shape::scalar(32)).into());
        }
        if is_saturated {
            instr = unary(AluOp::Fsat, self.place_unnamed(instr, result).into());
        }

        match dest {
            &Some(Dest::Value { number, shape, divergent, debug_name }) => {
                if !debug_name.is_empty() {
                    self.function.values.debug_names.insert(number, debug_name.into());
                }
                (instr.number, instr.shape, instr.divergent) = (number, shape, divergent);
                let id = self.place(instr);
                self.function.blocks.phis.extend(labels.map(|labels| (id, labels)));
            }
            Some(Dest::Register(_)) if labels.is_some() => {
                self.error("a phi cannot write a register")
            }
            Some(Dest::Register(register)) => self.write_register(register, instr, result),
            None if matches!(instr.kind, Kind::If | Kind::Loop { .. }) => self.open(instr),
            None => {
                self.place(instr);
            }
        }
    }

    fn warn_if_unknown(&mut self, instr: &Instr) {
        let Kind::Unknown(op) = &instr.kind else { return };
        let kept = "it is kept as it is, and taken to have side effects";
        if let Some(index) = instr.indices().malformed() {
            self.warn(format!("the `{index}` of this {:.60} cannot be read; {kept}", op.name));
        } else if self.unknown_ops.insert(op.name.clone()) {
            self.warn(format!("`{:.60}` is an unknown op; {kept}", op.name));
            self.set_cause(Cause::UnknownOp);
        }
    }

    fn indices(&mut self, text: &str) -> Indices {
        if let Some(indices) = self.indices.get(text) {
            return indices.clone();
        }
        let indices = Indices::new(syntax::single_spaced(text));
        self.indices.insert(text.into(), indices.clone());
        indices
    }

    fn resolve(&mut self, operation: Operation, result: Shape) -> Kind {
        match operation {
            Operation::Ready(kind) | Operation::Saturated(kind) | Operation::WithoutLod(kind) => {
                kind
            }
            Operation::Intrinsic(name, indices) => {
                Kind::intrinsic_named(name, self.indices(indices))
            }
            Operation::Phi(_) => Kind::phi([]),
            Operation::Const(literals) => {
                self.constant(&literals, result).unwrap_or_else(|message| {
                    self.error(message);
                    Kind::Undef
                })
            }
            Operation::DerefVar(name, deref) => {
                let step = DerefStep::Var(self.variable(&syntax::variable_name(name), &deref));
                Kind::Deref(Arc::new(Deref { step, ..*deref }))
            }
        }
    }

    fn constant(&self, literals: &[&str], shape: Shape) -> Result<Kind, String> {
        if literals.len() != usize::from(shape.components) {
            return Err(format!(
                "a {shape} constant has {} values, not {}",
                shape.components,
                literals.len()
            ));
        }
        let value = |literal: &&str| {
            syntax::parse_literal(literal, shape.bits)
                .ok_or_else(|| format!("`{literal:.40}` is not a {}-bit value", shape.bits))
        };
        Ok(Kind::constant(&literals.iter().map(value).collect::<Result<SmallVec<[_; 4]>, _>>()?))
    }

    /// Nearly every operand is a value from above, about which there is nothing to guess or report.
    fn plain_use(&self, operand: &Operand, can_swizzle: bool) -> Option<Src> {
        let (Name::Value(number), [None, None]) = (operand.name, operand.modifiers) else {
            return None;
        };
        let values = &self.function.values;
        let value = values.by_number.get(number).filter(|&id| !self.shader[id].is_free())?;
        let is_plain = operand.suffix.is_empty() || can_swizzle && values.debug_names.is_empty();
        Some(Src { value, swizzle: parse_swizzle(operand.suffix).filter(|_| is_plain)? })
    }

    fn use_operand(
        &mut self,
        operand: &Operand,
        line: &Line,
        hint: Hint,
        can_swizzle: bool,
    ) -> Src {
        let (Name::Value(number) | Name::Register(number)) = operand.name;
        let debug_name = self.function.values.debug_names.get(&number);
        let suffix =
            debug_name.and_then(|name| operand.suffix.strip_prefix(name)).unwrap_or(operand.suffix);
        let span = line.span(operand.range.clone());
        let swizzle = parse_swizzle(suffix).filter(|swizzle| can_swizzle || swizzle.is_empty());
        // A phi can mention a value's debug name before its definition does.
        if swizzle.is_none() && (can_swizzle || self.definition(number).is_some()) {
            let message = if can_swizzle {
                "a swizzle has the letters `xyzw`, or `a` to `p`"
            } else {
                "only ALU ops can swizzle; use a `mov`"
            };
            self.report(Severity::Error, span, message);
            return self.unnamed_input(hint.shape(Swizzle::default())).into();
        }
        let swizzle = swizzle.unwrap_or_default();
        let value = match operand.name {
            Name::Value(number) => {
                self.use_value(number, span, operand.shown_constant, hint, swizzle)
            }
            Name::Register(_) => self.read_register(operand, hint.shape(swizzle)),
        };
        Src { value, swizzle }
    }

    fn hint(&self, instr: &Instr, result: Shape, operands: &[Operand], index: usize) -> Hint {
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
            Name::Value(number) => self.definition(number).map(Instr::shape),
            Name::Register(number) => self.register_shape(number),
        }
    }

    /// The shape of what an operand points at, if it is a deref.
    pub(super) fn pointee_shape(&self, operand: &Operand) -> Option<Shape> {
        let Name::Value(number) = operand.name else { return None };
        Some(self.definition(number)?.deref()?.ty.vector()?.shape())
    }

    /// Makes an old source modifier an instruction of its own.
    pub(super) fn apply(&mut self, op: AluOp, src: Src) -> Src {
        self.place_unnamed(unary(op, src), self.shader.shape_of(src)).into()
    }
}

fn unary(op: AluOp, src: Src) -> Instr {
    Instr::new(Kind::Alu(op, AluFlags::empty()), &[src])
}

/// `.xy` or nothing.
pub fn parse_swizzle(suffix: &str) -> Option<Swizzle> {
    match suffix.strip_prefix('.') {
        None => suffix.is_empty().then(Swizzle::default),
        Some(letters) => Swizzle::from_letters(letters),
    }
}
