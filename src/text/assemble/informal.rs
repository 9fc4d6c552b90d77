//! Fills in what an informal line leaves open, and says what was assumed.

use super::hints::usual_bits;
use super::values::{self, Hint};
use super::{Assembler, Cause, Severity};
use crate::ir::{BaseType, Instr, InstrId, Kind, Shape, Span, Src, Swizzle};
use crate::text::paste::Line;
use crate::text::syntax::{
    Code, Cursor, Dest, Operand, OperandName, WrittenOp, is_named, is_no_swizzle, named_value,
    parse_literal,
};
use rustc_hash::FxHashMap;
use std::sync::Arc;

impl Assembler {
    #[cold]
    pub(super) fn take_assumptions(&mut self, code: &mut Code, line: &Line) {
        for warning in code.warnings.drain(..) {
            let span = line.span(warning.range);
            self.report_cause(Cause::Informal, Severity::Warning, span, warning.message);
        }
        // What is left out may use any value, so none counts as dead.
        self.function.body.is_fragment |= code.is_shortened;
    }

    /// `32 %7 = ...`
    pub(super) fn take_hidden_value(&mut self, code: &Code) {
        let Some(Dest::Value { number, shape, name, .. }) = code.dest else {
            return self.error("expected an op, but it is left out (`...`)");
        };
        if !name.is_empty() {
            self.name_value(number, name, self.span);
        }
        match shape {
            Some(shape) => _ = self.define(Instr { number, shape, ..values::input() }),
            None => _ = self.use_value(number, self.span, "", Hint::SCALAR, Swizzle::default()),
        }
        self.warn("this value's definition is left out, so it is taken as an input");
    }

    /// The size of a value that is defined without one.
    #[cold]
    pub(super) fn assume_shape(
        &mut self,
        number: u64,
        operation: &WrittenOp,
        operands: &[Operand],
    ) -> Shape {
        let Some(shape) = self.implied_shape(operation, operands) else {
            self.function.values.guessed.push((number, self.span));
            let is_texel = matches!(operation, WrittenOp::Ready(Kind::Tex(_)));
            return Shape::new(32, if is_texel { 4 } else { 1 });
        };
        self.note_shape(self.span, shape);
        shape
    }

    /// Widens each value whose size was a guess, until every swizzle fits it.
    pub(super) fn finish_guessed_shapes(&mut self) {
        let values = &mut self.function.values;
        let guessed = std::mem::take(&mut values.guessed);
        if guessed.is_empty() {
            return;
        }
        let mut reaches: FxHashMap<InstrId, u8> = FxHashMap::default();
        for src in self.function.body.nodes().flat_map(|id| &self.shader[id].srcs) {
            let reach = reaches.entry(src.value).or_default();
            *reach = src.swizzle.iter().fold(*reach, |reach, component| reach.max(component + 1));
        }
        for (number, span) in guessed {
            let Some(id) = self.function.values.by_number.get(number) else { continue };
            let shape = &mut self.shader[id].shape;
            shape.components = shape.components.max(reaches.get(&id).copied().unwrap_or(0));
            self.note_shape(span, self.shader[id].shape);
        }
    }

    fn note_shape(&mut self, span: Span, shape: Shape) {
        let message = format!("this value has no size; it is taken as {shape}");
        self.report_cause(Cause::Informal, Severity::Note, span, message);
    }

    /// Makes the next operand of `user` a constant.
    #[cold]
    pub(super) fn use_literal(
        &mut self,
        user: &Instr,
        operand: &Operand,
        line: &Line,
        hint: Hint,
    ) -> Src {
        let (literal, span) = (operand.shown_constant, line.span(operand.range.clone()));
        let shape = Shape::new(hint.bits.unwrap_or(usual_bits(literal)), hint.components.max(1));
        let ty = user.alu_op().and_then(|op| op.info().operands.get(user.srcs.len()));
        // The 2 of `fmul %1, 2` is a float.
        let is_float =
            ty.is_some_and(|ty| ty.base == BaseType::Float) && literal.parse::<i64>().is_ok();
        let literal = format!("{literal}{}", if is_float { ".0" } else { "" });
        let Some(value) = parse_literal(&literal, shape.bits) else {
            let message = format!("`{literal:.40}` is not a {}-bit value", shape.bits);
            self.report(Severity::Error, span, message);
            return self.unnamed_input(shape).into();
        };
        let message =
            format!("this is taken as a `{shape}` constant, `load_const ({literal:.40})`");
        self.report(Severity::Note, span, message);
        let values = vec![value; shape.components.into()];
        // Nothing can stand before a phi, so its constant comes from outside.
        match user.is_phi() {
            true => self.unnamed(Instr::new(Kind::Input(Arc::new(values)), &[]), shape).into(),
            false => self.place_unnamed(Instr::new(Kind::constant(&values), &[]), shape).into(),
        }
    }

    /// Notes the name of a value that is used before it is defined.
    pub(super) fn note_name(&mut self, operand: &Operand, line: &Line) {
        let OperandName::Value(number) = operand.name else { return };
        let name = match is_named(number) {
            true => {
                named_value(&mut Cursor::new(&line.text()[operand.range.clone()])).map(|it| it.1)
            }
            false => operand.suffix.split('.').nth(1).filter(|name| is_no_swizzle(name)),
        };
        if let Some(name) = name.filter(|_| self.definition(number).is_none()) {
            self.name_value(number, name, line.span(operand.range.clone()));
        }
    }

    pub(super) fn name_value(&mut self, number: u64, name: &str, span: Span) {
        let values = &mut self.function.values;
        let is_new = values.names.insert(number, name.trim_start_matches('.').into()).is_none();
        if is_new && is_named(number) {
            values.named.push((number, span));
        }
    }

    /// Numbers the values that have only a name, and keeps all names for printing.
    pub(super) fn finish_names(&mut self) {
        let values = &mut self.function.values;
        let (names, named) = (std::mem::take(&mut values.names), std::mem::take(&mut values.named));
        for are_inputs in [false, true] {
            for &(hash, span) in &named {
                let id = self.function.values.by_number.get(hash);
                let Some(id) = id.filter(|&id| self.shader[id].is_free() == are_inputs) else {
                    continue;
                };
                // The checker pairs the inputs of two fragments by number, so equal names must get equal numbers.
                let number = self.give_number(id, are_inputs.then_some(1000 + hash % 9000));
                let message = format!("`{:.40}` is taken as the value %{number}", names[&hash]);
                self.report_cause(Cause::Informal, Severity::Note, span, message);
            }
        }
        for (number, name) in names {
            let Some(id) = self.function.values.by_number.get(number) else { continue };
            self.shader.debug_info.entry(id).or_default().name = Some(name);
        }
    }
}
