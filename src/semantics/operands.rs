//! What a rule sees: the operands, at the component that it is computing.

use super::{Certainty, Component, Vector};
use crate::ir::{float_bits, float_value, sign_extend};
use std::cell::Cell;

pub struct Operands<'a> {
    vectors: &'a [Vector],
    /// The size of the result.
    pub bits: u8,
    /// The component of the result that is wanted.
    pub component: usize,
    unpromised: Certainty,
    certainty: Cell<Certainty>,
}

impl<'a> Operands<'a> {
    pub fn new(vectors: &'a [Vector], bits: u8, component: usize, unpromised: Certainty) -> Self {
        Self { vectors, bits, component, unpromised, certainty: Cell::new(Certainty::Exact) }
    }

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
        let value = float_value(component.bits, self.bits_of(operand));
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
            return float_bits(value, self.bits);
        }
        let same_size = (0..self.count()).filter(|&operand| self.bits_of(operand) == self.bits);
        let mut operands = same_size.map(|operand| self.peek(operand, self.component).bits);
        let passed = operands.find(|&bits| float_value(bits, self.bits).is_nan());
        self.nan(passed.unwrap_or(float_bits(f64::NAN, self.bits)))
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
