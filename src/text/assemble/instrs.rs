//! Turns a parsed instruction into one or, from the old syntax, several of the IR's.

use super::values::Hint;
use super::{Assembler, Cause, Severity};
use crate::ir::{AluFlags, AluOp, Deref, DerefStep, Indices, Instr, Kind, Shape, Src, Swizzle};
use crate::text::paste::Line;
use crate::text::syntax::{
    self, Code, Cursor, Dest, Operand, OperandName, WrittenOp, parse_swizzle,
};
use smallvec::SmallVec;
use std::sync::Arc;

impl Assembler {
    /// Most lines of a dump are an ALU op on values from above, exactly as Mesa prints it. There is nothing
    /// to guess or report about those, so they skip the general parser. `None` leaves the line to that.
    pub(super) fn usual_alu(&self, text: &str) -> Option<Instr> {
        let cursor = &mut Cursor::new(text);
        let divergent = cursor.divergence();
        let is_modern = cursor.rest().starts_with(|c: char| c.is_ascii_digit());
        let shape = syntax::shape(cursor).ok().filter(|_| is_modern)?;
        let number = cursor.value_number().filter(|_| cursor.eat("="))?;
        let kind = Kind::Alu(AluOp::named(cursor.word())?, AluFlags::empty());
        let mut instr = Instr::new(kind, &[]);
        (instr.number, instr.shape, instr.divergent) = (number, shape, divergent);
        while instr.srcs.is_empty() || cursor.eat(",") {
            let (number, swizzle) = syntax::usual_operand(cursor)?;
            instr.srcs.push(self.defined_operand(number, swizzle)?);
        }
        cursor.untrimmed().is_empty().then_some(instr)
    }

    /// An operand whose value is defined above. Once values have names, a swizzle may be one, too.
    #[inline(always)]
    fn defined_operand(&self, number: u64, swizzle: Swizzle) -> Option<Src> {
        let values = &self.function.values;
        let value = values.by_number.get(number).filter(|&id| !self.shader[id].is_free())?;
        (swizzle.is_empty() || values.names.is_empty()).then_some(Src { value, swizzle })
    }

    pub(super) fn take_code(&mut self, code: &mut Code, line: &Line) {
        self.expect_code();
        self.leave_jump();
        if !code.warnings.is_empty() || code.is_shortened {
            self.take_assumptions(code, line);
        }
        let operation = std::mem::take(&mut code.operation);
        if let WrittenOp::LeftOut = operation {
            return self.take_hidden_value(code);
        }
        let (dest, operands, is_old) = (&code.dest, &code.operands[..], code.is_old);
        if let Some(doubt) = &code.doubt {
            self.report_cause(Cause::DisagreeingReadings, Severity::Warning, self.span, doubt);
        }
        let result = match dest {
            Some(Dest::Value { shape: Some(shape), .. }) => *shape,
            &Some(Dest::Value { number, .. }) => self.assume_shape(number, &operation, operands),
            Some(Dest::Register(register)) => self.written_shape(register, &operation, operands),
            None => Shape::scalar(32),
        };
        let is_saturated = matches!(operation, WrittenOp::Saturated(_));
        let lacks_lod = matches!(operation, WrittenOp::WithoutLod(_));
        let labels =
            if let WrittenOp::Phi(labels) = &operation { Some(labels.clone()) } else { None };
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

        self.operands += operands.len();
        let can_swizzle = instr.alu().is_some();
        for operand in operands {
            if let Some(src) = self.plain_use(operand, can_swizzle).filter(|_| !is_old) {
                instr.srcs.push(src);
                continue;
            }
            let hint = self.hint(&instr, result, operands);
            let src = match operand.name {
                OperandName::Literal => self.use_literal(&instr, operand, line, hint),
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
        debug_assert_eq!(instr.srcs.len(), operands.len());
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

    fn resolve(&mut self, operation: WrittenOp, result: Shape) -> Kind {
        match operation {
            WrittenOp::Ready(Kind::Intrinsic(op, indices)) => {
                Kind::Intrinsic(op, self.indices(indices.as_str()))
            }
            WrittenOp::Ready(kind) | WrittenOp::Saturated(kind) | WrittenOp::WithoutLod(kind) => {
                kind
            }
            WrittenOp::Intrinsic(name, indices) => {
                Kind::intrinsic_named(name, self.indices(indices))
            }
            WrittenOp::Phi(_) => Kind::phi([]),
            WrittenOp::LeftOut => Kind::Undef,
            WrittenOp::Const(literals) => self.constant(&literals, result),
            WrittenOp::DerefVar(name, deref) => {
                let step = DerefStep::Var(self.variable(&syntax::variable_name(name), &deref));
                Kind::Deref(Arc::new(Deref { step, ..*deref }))
            }
        }
    }

    /// After an error it is undefined.
    fn constant(&mut self, literals: &[&str], shape: Shape) -> Kind {
        let (wanted, found) = (usize::from(shape.components), literals.len());
        if found != wanted {
            self.error(format!("a {shape} constant has {wanted} values, not {found}"));
            return Kind::Undef;
        }
        let mut values = SmallVec::<[_; 4]>::new();
        for literal in literals {
            let Some(value) = syntax::parse_literal(literal, shape.bits) else {
                self.error(format!("`{literal:.40}` is not a {}-bit value", shape.bits));
                return Kind::Undef;
            };
            values.push(value);
        }
        Kind::constant(&values)
    }

    /// Nearly every operand is a value from above, about which there is nothing to guess or report.
    fn plain_use(&self, operand: &Operand, can_swizzle: bool) -> Option<Src> {
        let (OperandName::Value(number), [None, None]) = (operand.name, operand.modifiers) else {
            return None;
        };
        let swizzle = parse_swizzle(operand.suffix).filter(|it| can_swizzle || it.is_empty())?;
        self.defined_operand(number, swizzle)
    }

    fn use_operand(
        &mut self,
        operand: &Operand,
        line: &Line,
        hint: Hint,
        can_swizzle: bool,
    ) -> Src {
        let span = line.span(operand.range.clone());
        let (OperandName::Value(number) | OperandName::Register(number)) = operand.name else {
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
            OperandName::Value(number) => {
                self.use_value(number, span, operand.shown_constant, hint, swizzle)
            }
            _ => self.read_register(operand, hint.shape(swizzle)),
        };
        Src { value, swizzle }
    }

    /// An operand's swizzle, which follows the name of its value if Mesa prints one.
    pub(super) fn swizzle_of(&self, operand: &Operand) -> Option<Swizzle> {
        let name = match operand.name {
            OperandName::Value(number)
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
