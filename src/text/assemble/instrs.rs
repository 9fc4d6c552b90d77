//! Turns a parsed instruction into one or, from the old syntax, several of the IR's.

use super::values::Hint;
use super::{Assembler, Cause, Severity};
use crate::ir::{AluFlags, AluOp, Deref, DerefStep, Indices, Instr, Kind, Shape, Src, Swizzle};
use crate::text::paste::Line;
use crate::text::syntax::{self, Code, Dest, Name, Operand, Operation};
use smallvec::SmallVec;
use std::sync::Arc;

impl Assembler {
    pub(super) fn take_code(&mut self, code: &mut Code, line: &Line) {
        self.expect_code();
        self.leave_jump();
        if !code.warnings.is_empty() || code.is_shortened {
            self.take_assumptions(code, line);
        }
        let operation = std::mem::take(&mut code.operation);
        if let Operation::LeftOut = operation {
            return self.take_hidden_value(code);
        }
        let (dest, operands, is_old) = (&code.dest, &code.operands[..], code.is_old);
        if let Some(doubt) = &code.doubt {
            self.warn(doubt);
            self.set_cause(Cause::DisagreeingReadings);
        }
        let result = match dest {
            Some(Dest::Value { shape: Some(shape), .. }) => *shape,
            &Some(Dest::Value { number, .. }) => self.assume_shape(number, &operation, operands),
            Some(Dest::Register(register)) => self.written_shape(register, &operation, operands),
            None => Shape::scalar(32),
        };
        let is_saturated = matches!(operation, Operation::Saturated(_));
        let lacks_lod = matches!(operation, Operation::WithoutLod(_));
        let labels =
            if let Operation::Phi(labels) = &operation { Some(labels.clone()) } else { None };
        let lists = self.indices.len();
        let mut instr = Instr::new(self.resolve(operation, result), &[]);
        // Each list of indices is checked where it first comes.
        if lists < self.indices.len() {
            self.check_indices(&instr, line);
        }
        if let Some(comment) = code.comment.filter(|comment| !comment.is_empty()) {
            instr.comment = self.shader.add_comment(comment);
        }
        self.check_op(&instr, line, code.op.clone());

        let can_swizzle = instr.alu().is_some();
        for (index, operand) in operands.iter().enumerate() {
            if let Some(src) = self.plain_use(operand, can_swizzle).filter(|_| !is_old) {
                instr.srcs.push(src);
                continue;
            }
            let hint = self.hint(&instr, result, operands, index);
            let src = match operand.name {
                Name::Literal => self.use_literal(&instr, operand, line, hint),
                _ => self.use_operand(operand, line, hint, can_swizzle),
            };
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
        self.check_deref(&instr, line);
        if lacks_lod {
            let zero = Instr::new(Kind::Const(0), &[]);
            instr.srcs.push(self.place_unnamed(zero, Shape::scalar(32)).into());
        }
        if is_saturated {
            instr = unary(AluOp::Fsat, self.place_unnamed(instr, result).into());
        }

        match dest {
            &Some(Dest::Value { number, divergent, name, .. }) => {
                if !name.is_empty() {
                    self.name_value(number, name, self.span);
                }
                (instr.number, instr.shape, instr.divergent) = (number, result, divergent);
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
            Operation::Ready(Kind::Intrinsic(op, indices)) => {
                Kind::Intrinsic(op, self.indices(indices.as_str()))
            }
            Operation::Ready(kind) | Operation::Saturated(kind) | Operation::WithoutLod(kind) => {
                kind
            }
            Operation::Intrinsic(name, indices) => {
                Kind::intrinsic_named(name, self.indices(indices))
            }
            Operation::Phi(_) => Kind::phi([]),
            Operation::LeftOut => Kind::Undef,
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
        let is_plain = operand.suffix.is_empty() || can_swizzle && values.names.is_empty();
        Some(Src { value, swizzle: parse_swizzle(operand.suffix).filter(|_| is_plain)? })
    }

    fn use_operand(
        &mut self,
        operand: &Operand,
        line: &Line,
        hint: Hint,
        can_swizzle: bool,
    ) -> Src {
        let span = line.span(operand.range.clone());
        let (Name::Value(number) | Name::Register(number)) = operand.name else {
            return self.unnamed_input(hint.shape(Swizzle::default())).into();
        };
        self.note_name(operand, line);
        let swizzle = self.swizzle_of(operand).filter(|swizzle| can_swizzle || swizzle.is_empty());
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
            _ => self.read_register(operand, hint.shape(swizzle)),
        };
        Src { value, swizzle }
    }

    /// An operand's swizzle, which follows the name of its value if Mesa prints one.
    pub(super) fn swizzle_of(&self, operand: &Operand) -> Option<Swizzle> {
        let name = match operand.name {
            Name::Value(number)
                if operand.shown_constant.is_empty() && !syntax::is_named(number) =>
            {
                self.function.values.names.get(&number)
            }
            _ => None,
        };
        let after_name = name.and_then(|name| operand.suffix.get(1..)?.strip_prefix(&**name));
        parse_swizzle(after_name.unwrap_or(operand.suffix))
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
