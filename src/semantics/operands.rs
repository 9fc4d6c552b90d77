//! What a rule sees: the operands, at the component that it is computing.

use super::rounding::single_toward_zero;
use super::{Certainty, Component, Vector};
use crate::ir::{
    AluFlags, FloatControls, float_bits, float_value, half_bits, sign_extend, smallest_normal,
};
use std::cell::Cell;

/// Computes one component of a result.
pub type Rule = fn(&Operands) -> u64;

pub struct Operands<'a> {
    pub vectors: &'a [Vector],
    /// The size of the result.
    pub bits: u8,
    /// The component of the result that is wanted.
    pub component: usize,
    pub flags: AluFlags,
    pub controls: FloatControls,
    pub unpromised: Certainty,
    pub certainty: Cell<Certainty>,
}

impl Operands<'_> {
    /// That of the least certain thing that the result rests on.
    pub fn certainty(&self) -> Certainty {
        self.certainty.get()
    }

    pub fn count(&self) -> usize {
        self.vectors.len()
    }

    pub fn bits_of(&self, operand: usize) -> u8 {
        self.vectors.get(operand).map_or(32, |vector| vector.bits)
    }

    /// The components of the first operand.
    pub fn components(&self) -> std::ops::Range<usize> {
        0..self.vectors.first().map_or(0, |vector| vector.components.len())
    }

    /// The operand as an unsigned number.
    pub fn u(&self, operand: usize) -> u64 {
        self.u_at(operand, self.component)
    }

    /// The operand as a signed number, with room for any sum or product.
    pub fn i(&self, operand: usize) -> i128 {
        self.i_at(operand, self.component)
    }

    /// The operand as a float. A double holds every half and float exactly.
    pub fn f(&self, operand: usize) -> f64 {
        self.f_at(operand, self.component)
    }

    pub fn u_at(&self, operand: usize, component: usize) -> u64 {
        let component = self.peek(operand, component).as_integer(self.unpromised);
        self.rely_on(component.certainty);
        component.bits
    }

    pub fn i_at(&self, operand: usize, component: usize) -> i128 {
        sign_extend(self.u_at(operand, component), self.bits_of(operand)).into()
    }

    pub fn f_at(&self, operand: usize, component: usize) -> f64 {
        let component = self.peek(operand, component);
        let bits = self.bits_of(operand);
        let value = float_value(self.flushed(component.bits, bits), bits);
        if component.certainty == Certainty::Undefined {
            self.rely_on(Certainty::Undefined);
        }
        value
    }

    /// The operand untouched, as a move passes it on.
    pub fn copy_at(&self, operand: usize, component: usize) -> u64 {
        let component = self.peek(operand, component);
        self.rely_on(component.certainty);
        component.bits
    }

    /// The second or third operand. If they agree, the first cannot matter and is not read.
    pub fn select(&self, condition: fn(&Self) -> bool) -> u64 {
        let is_moot = self.peek(1, self.component) == self.peek(2, self.component);
        self.copy_at(if is_moot || condition(self) { 1 } else { 2 }, self.component)
    }

    /// `absorbing` if an operand is known to be just that, as 0 is for `iand`; else what `rule` gives.
    pub fn unless(&self, absorbing: u64, rule: fn(&Self) -> u64) -> u64 {
        let absorbing = Component::exact(crate::ir::truncate(absorbing, self.bits));
        let is_absorbed =
            (0..self.count()).any(|operand| self.peek(operand, self.component) == absorbing);
        if is_absorbed { absorbing.bits } else { rule(self) }
    }

    /// Rounds to the result's size. As on most hardware, a NaN operand passes through.
    pub fn float(&self, value: f64) -> u64 {
        if !value.is_nan() {
            return self.rounded(value);
        }
        let same_size = (0..self.count()).filter(|&operand| self.bits_of(operand) == self.bits);
        let mut operands = same_size.map(|operand| self.peek(operand, self.component).bits);
        let passed = operands.find(|&bits| float_value(bits, self.bits).is_nan());
        self.nan(passed.unwrap_or(float_bits(f64::NAN, self.bits)))
    }

    /// A step on the way, as if it were the result of an instruction of its own.
    pub fn stored(&self, value: f64) -> f64 {
        float_value(self.rounded(value), self.bits)
    }

    /// Of the ops on floats, only some follow the header's rounding mode. They round with this.
    pub fn single(&self, value: f64) -> f64 {
        if self.rounds_toward_zero() { single_toward_zero(value) } else { value }
    }

    pub fn rounds_toward_zero(&self) -> bool {
        self.controls.rounds_toward_zero(self.bits)
    }

    /// A denormal becomes zero, if the header asks for that.
    pub fn flushed(&self, value: u64, bits: u8) -> u64 {
        let is_flushed = self.controls.flushes_denormals(bits)
            && float_value(value, bits).abs() < smallest_normal(bits);
        if is_flushed { value & float_bits(-0.0, bits) } else { value }
    }

    /// Every op on halves follows the header's rounding mode.
    fn rounded(&self, value: f64) -> u64 {
        let is_truncated = self.bits == 16 && self.rounds_toward_zero();
        self.flushed(
            if is_truncated { half_bits(value, f64::trunc) } else { float_bits(value, self.bits) },
            self.bits,
        )
    }

    /// A NaN of which NIR promises only that it is one.
    pub fn nan(&self, bits: u64) -> u64 {
        self.rely_on(Certainty::SomeNan);
        bits
    }

    /// A value that NIR promises only `if is_promised`.
    pub fn only_if(&self, is_promised: bool, value: u64) -> u64 {
        if !is_promised {
            self.rely_on(self.unpromised);
        }
        value
    }

    fn peek(&self, operand: usize, component: usize) -> Component {
        self.vectors.get(operand).map_or(Component::UNDEFINED, |vector| vector.component(component))
    }

    fn rely_on(&self, certainty: Certainty) {
        self.certainty.set(self.certainty.get().max(certainty));
    }
}
