//! Connects uses to definitions. A value that is never defined is an input of the fragment.

use super::{Assembler, Cause, Severity};
use crate::ir::{Instr, InstrId, Item, Kind, Shape, Span, Swizzle, Text};
use crate::text::numbered::Numbered;
use crate::text::syntax::{is_named, parse_literal};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct ValueTable {
    pub by_number: Numbered<InstrId>,
    /// The values used so far and not yet defined.
    pending: FxHashMap<InstrId, Pending>,
    /// What conversions from the old syntax made. They are numbered after all the others.
    unnumbered: Vec<InstrId>,
    /// The `total` of `%7.total`, and the `sum` of `%sum`.
    pub names: FxHashMap<u64, Text>,
    /// The values that have only a name, and where each is first mentioned.
    pub named: Vec<(u64, Span)>,
    /// The values whose size neither the text nor their op tells, and their lines.
    pub guessed: Vec<(u64, Span)>,
}

struct Pending {
    shown_constant: String,
    has_certain_bits: bool,
}

/// What a use suggests about the shape of its value.
#[derive(Clone, Copy)]
pub struct Hint {
    pub bits: Option<u8>,
    pub components: u8,
}

impl From<Shape> for Hint {
    fn from(Shape { bits, components }: Shape) -> Self {
        Self { bits: Some(bits), components }
    }
}

impl Hint {
    pub const SCALAR: Self = Self { bits: None, components: 1 };

    /// The smallest value that the use fits. Mesa prints `.xy` only if the value has more than those two.
    pub fn shape(self, swizzle: Swizzle) -> Shape {
        let reach = swizzle.iter().max().map_or(self.components, |last| last + 1);
        let is_needless = !swizzle.is_empty() && swizzle.is_whole(reach);
        Shape::new(self.bits.unwrap_or(32), (reach + u8::from(is_needless)).clamp(1, 16))
    }
}

impl Assembler {
    pub(super) fn use_value(
        &mut self,
        number: u64,
        span: Span,
        shown: &str,
        hint: Hint,
        swizzle: Swizzle,
    ) -> InstrId {
        let values = &mut self.function.values;
        let id = values.by_number.get(number).unwrap_or_else(|| {
            let instr = Instr { number, shape: Shape::scalar(32), span, ..input() };
            let id = self.shader.instrs.alloc(instr);
            let pending = Pending { shown_constant: shown.into(), has_certain_bits: false };
            values.pending.insert(id, pending);
            values.by_number.insert(number, id);
            id
        });
        if self.shader[id].is_free()
            && let Some(pending) = values.pending.get_mut(&id)
        {
            let (shape, hinted) = (&mut self.shader[id].shape, hint.shape(swizzle));
            shape.components = shape.components.max(hinted.components);
            if !pending.has_certain_bits {
                (shape.bits, pending.has_certain_bits) = (hinted.bits, hint.bits.is_some());
            }
        }
        id
    }

    /// What defines a value, if that has been seen.
    pub(super) fn definition(&self, number: u64) -> Option<&Instr> {
        let values = &self.function.values;
        let id = values.by_number.get(number)?;
        Some(&self.shader[id]).filter(|instr| !instr.is_free() || !values.pending.contains_key(&id))
    }

    /// Appends an instruction, which takes over the id that earlier uses gave its value.
    #[inline]
    pub(super) fn place(&mut self, instr: Instr) -> InstrId {
        let id = self.define(instr);
        self.function.body.items.push(Item::Instr(id));
        if self.debug_info.source.is_some() || self.debug_info.pass_flags.is_some() {
            self.shader.debug_info.insert(id, std::mem::take(&mut self.debug_info));
        }
        id
    }

    /// Adds an instruction to the shader, but not yet to a block.
    #[inline]
    pub(super) fn define(&mut self, mut instr: Instr) -> InstrId {
        instr.span = self.span;
        let number = instr.has_value().then_some(instr.number);
        let values = &mut self.function.values;
        let earlier = number.and_then(|number| values.by_number.get(number));
        let id = match earlier.filter(|id| values.pending.remove(id).is_some()) {
            Some(id) => {
                self.shader[id] = instr;
                id
            }
            None => self.shader.instrs.alloc(instr),
        };
        if let Some(number) = number {
            values.by_number.insert(number, id);
            if earlier.is_some_and(|earlier| earlier != id) {
                let message = format!("{} is defined twice", title(number));
                self.report_cause(Cause::Redefinition(number), Severity::Error, self.span, message);
            }
        }
        id
    }

    /// An instruction with a value that the dump has no name for. It is not placed yet.
    pub(super) fn unnamed(&mut self, instr: Instr, shape: Shape) -> InstrId {
        let id = self.shader.instrs.alloc(Instr { shape, span: self.span, ..instr });
        self.function.values.unnumbered.push(id);
        id
    }

    pub(super) fn place_unnamed(&mut self, instr: Instr, shape: Shape) -> InstrId {
        let id = self.unnamed(instr, shape);
        self.function.body.items.push(Item::Instr(id));
        id
    }

    pub(super) fn unnamed_input(&mut self, shape: Shape) -> InstrId {
        self.unnamed(input(), shape)
    }

    /// The `wanted` number if that is free, or else the next.
    pub(super) fn give_number(&mut self, id: InstrId, wanted: Option<u64>) -> u64 {
        let by_number = &mut self.function.values.by_number;
        let free = wanted.filter(|&number| by_number.get(number).is_none());
        self.shader[id].number = free.unwrap_or(by_number.next_free());
        by_number.insert(self.shader[id].number, id);
        self.shader[id].number
    }

    pub(super) fn finish_values(&mut self) {
        self.finish_guessed_shapes();
        for id in std::mem::take(&mut self.function.values.unnumbered) {
            self.give_number(id, None);
        }
        self.finish_names();
        let ValueTable { by_number, pending, .. } = std::mem::take(&mut self.function.values);
        let body = &mut self.function.body;
        body.next_number = by_number.next_free();
        if body.is_fragment {
            let used: FxHashSet<_> =
                body.nodes().flat_map(|id| &self.shader[id].srcs).map(|src| src.value).collect();
            body.outputs = body.instrs().filter(|id| !used.contains(id)).collect();
        }
        for (id, pending) in pending {
            self.finish_input(id, &pending.shown_constant);
        }
    }

    fn finish_input(&mut self, id: InstrId, shown_constant: &str) {
        let instr = &mut self.shader[id];
        let values = shown_constant
            .split(',')
            .map(|literal| parse_literal(literal.trim(), instr.shape.bits));
        let values = values.take(16).collect::<Option<Vec<_>>>().unwrap_or_default();
        if !values.is_empty() {
            instr.shape.components = values.len() as u8;
        }
        let meaning = if values.is_empty() {
            format!("an input of size {}", instr.shape)
        } else {
            "the constant shown".into()
        };
        let message = format!("%{} is never defined; it is taken as {meaning}", instr.number);
        let cause = values.is_empty().then_some(Cause::UndefinedValue(instr.number, instr.shape));
        instr.kind = Kind::Input(values.into());

        // A line with an error may well be the missing definition.
        let span = instr.span;
        if !self.function.has_errors {
            let severity =
                if self.function.body.is_fragment { Severity::Note } else { Severity::Warning };
            if let Some(diagnostic) = self.report(severity, span, message) {
                diagnostic.cause = cause;
            }
        }
    }
}

/// `%7`, for a message at its definition.
pub fn title(number: u64) -> String {
    if is_named(number) { "this name".into() } else { format!("%{number}") }
}

pub fn input() -> Instr {
    Instr::new(Kind::Input(Default::default()), &[])
}
