//! What a rule sees: the operands, at the component that it is computing.

use super::Strictness;
use super::domain::{Domain, Float, Integer, Rounding};
use crate::ir::{AluFlags, FloatControls, smallest_normal};
use std::cell::Cell;

/// Computes one component of a result.
pub type Formula<D> = for<'a> fn(&Operands<'a, D>) -> <D as Domain>::Int;

/// One component in any domain: its bits, and two truth values that say how far those can be relied on.
#[derive(Clone, Copy, Debug)]
pub struct Scalar<I> {
    pub bits: I,
    /// A NaN that arithmetic made. Which NaN it is differs from GPU to GPU.
    pub is_some_nan: I,
    pub is_undefined: I,
}

/// Where a rule gets its operands from.
pub trait OperandSource<I> {
    fn count(&self) -> usize;
    /// Its size, and its number of components.
    fn shape(&self, operand: usize) -> (u8, usize);
    fn scalar(&self, operand: usize, component: usize) -> Option<Scalar<I>>;
}

pub struct Operands<'a, D: Domain> {
    pub domain: D,
    pub source: &'a dyn OperandSource<D::Int>,
    /// The size of the result.
    pub bits: u8,
    /// The component of the result that is wanted.
    pub component: usize,
    pub flags: AluFlags,
    pub controls: FloatControls,
    pub strictness: Strictness,
    /// Whether the result so far is some NaN, and whether it is undefined.
    pub uncertainty: Cell<[D::Int; 2]>,
}

impl<I: Integer> Scalar<I> {
    pub fn exact(bits: I) -> Self {
        Self { bits, is_some_nan: bits.constant(0), is_undefined: bits.constant(0) }
    }

    pub fn choose(condition: I, then: Self, otherwise: Self) -> Self {
        Self {
            bits: condition.choose(then.bits, otherwise.bits),
            is_some_nan: condition.choose(then.is_some_nan, otherwise.is_some_nan),
            is_undefined: condition.choose(then.is_undefined, otherwise.is_undefined),
        }
    }

    fn is_just_like(self, other: Self) -> I {
        self.bits.eq(other.bits)
            & self.is_some_nan.eq(other.is_some_nan)
            & self.is_undefined.eq(other.is_undefined)
    }
}

impl<D: Domain> Operands<'_, D> {
    pub fn int(&self, value: i128) -> D::Int {
        self.domain.int(value)
    }

    pub fn real(&self, value: f64) -> D::Float {
        self.domain.float(value)
    }

    pub fn count(&self) -> usize {
        self.source.count()
    }

    pub fn bits_of(&self, operand: usize) -> u8 {
        self.source.shape(operand).0
    }

    /// The components of the first operand.
    pub fn components(&self) -> std::ops::Range<usize> {
        0..self.source.shape(0).1
    }

    /// The operand as an unsigned number.
    pub fn u(&self, operand: usize) -> D::Int {
        self.u_at(operand, self.component)
    }

    /// The operand as a signed number.
    pub fn i(&self, operand: usize) -> D::Int {
        self.i_at(operand, self.component)
    }

    /// The operand as a float.
    pub fn f(&self, operand: usize) -> D::Float {
        self.f_at(operand, self.component)
    }

    pub fn u_at(&self, operand: usize, component: usize) -> D::Int {
        let Scalar { bits, is_some_nan, is_undefined } = self.peek(operand, component);
        let is_strict = self.strictness == Strictness::AnyChoice;
        self.note(self.int(0), if is_strict { is_undefined | is_some_nan } else { is_undefined });
        bits
    }

    pub fn i_at(&self, operand: usize, component: usize) -> D::Int {
        self.u_at(operand, component).signed(self.bits_of(operand))
    }

    pub fn f_at(&self, operand: usize, component: usize) -> D::Float {
        let (scalar, bits) = (self.peek(operand, component), self.bits_of(operand));
        self.note(self.int(0), scalar.is_undefined);
        D::Float::from_bits(self.flushed(scalar.bits, bits), bits)
    }

    /// The operand untouched, as a move passes it on.
    pub fn copy_at(&self, operand: usize, component: usize) -> D::Int {
        self.pass_on(self.peek(operand, component))
    }

    /// The second or third operand. If they agree, the first cannot matter and counts as not read.
    pub fn select(&self, condition: Formula<D>) -> D::Int {
        let [second, third] = [1, 2].map(|operand| self.peek(operand, self.component));
        let before = self.uncertainty.get();
        let condition = condition(self);
        let [_, is_undefined] = self.uncertainty.replace(before);
        if is_undefined.known() != Some(0) {
            self.note(self.int(0), is_undefined & second.is_just_like(third).no());
        }
        self.pass_on(Scalar::choose(condition, second, third))
    }

    /// What `rule` gives. That is certain if an operand is known to be `absorbing`, as 0 is for `iand`.
    pub fn unless<T>(&self, absorbing: i128, rule: impl Fn(&Self) -> T) -> T {
        let result = rule(self);
        let [is_some_nan, is_undefined] = self.uncertainty.get();
        if is_undefined.known() != Some(0) {
            let absorbing = Scalar::exact(self.int(absorbing).low(self.bits_of(0)));
            let absorbs = |operand| self.peek(operand, self.component).is_just_like(absorbing);
            self.uncertainty.set([is_some_nan, is_undefined & (absorbs(0) | absorbs(1)).no()]);
        }
        result
    }

    /// An op that says `nuw` or `nsw` promises nothing if it wraps. `rule` gets a way to read operands.
    pub fn wrapping(&self, rule: impl Fn(&dyn Fn(usize) -> D::Int) -> D::Int) -> D::Int {
        let mut result = rule(&|operand| self.u(operand));
        if self.flags.contains(AluFlags::NO_UNSIGNED_WRAP) {
            result = self.only_if(result.low(self.bits).eq(result), result);
        }
        if self.flags.contains(AluFlags::NO_SIGNED_WRAP) {
            let signed = rule(&|operand| self.i(operand));
            result = self.only_if(signed.signed(self.bits).eq(signed), result);
        }
        result
    }

    /// Rounds to the result's size. As on most hardware, a NaN operand passes through.
    pub fn float(&self, value: D::Float) -> D::Int {
        let (mut bits, is_nan) = (self.rounded(value), value.is_nan());
        if is_nan.known() == Some(0) {
            return bits;
        }
        for operand in (0..self.count()).rev().filter(|&operand| self.bits_of(operand) == self.bits)
        {
            let passed = self.peek(operand, self.component).bits;
            bits = (is_nan & D::Float::from_bits(passed, self.bits).is_nan()).choose(passed, bits);
        }
        self.nan_if(is_nan, bits)
    }

    /// 1.0 or 0.0.
    pub fn float_truth(&self, truth: D::Int) -> D::Int {
        truth.choose(self.rounded(self.real(1.0)), self.int(0))
    }

    /// A step on the way, as if it were the result of an instruction of its own.
    pub fn stored(&self, value: D::Float) -> D::Float {
        D::Float::from_bits(self.rounded(value), self.bits)
    }

    /// Of the ops on floats and doubles, only some follow this.
    pub fn rounding(&self) -> Rounding {
        if self.controls.rounds_toward_zero(self.bits) {
            Rounding::TowardZero
        } else {
            Rounding::Nearest
        }
    }

    /// A denormal becomes zero, if the header asks for that.
    pub fn flushed(&self, value: D::Int, bits: u8) -> D::Int {
        if !self.controls.flushes_denormals(bits) {
            return value;
        }
        let is_tiny = D::Float::from_bits(value, bits).abs().lt(self.real(smallest_normal(bits)));
        is_tiny.choose(value & self.int(1) << (bits - 1), value)
    }

    /// Every op on halves follows the header's rounding mode.
    fn rounded(&self, value: D::Float) -> D::Int {
        let rounding = if self.bits == 16 { self.rounding() } else { Rounding::Nearest };
        self.flushed(value.to_bits(self.bits, rounding), self.bits)
    }

    /// Bits of which NIR promises only that they are a NaN, if they are one.
    pub fn nan_if(&self, is_nan: D::Int, bits: D::Int) -> D::Int {
        self.note(is_nan, self.int(0));
        bits
    }

    /// A value that NIR promises only `if is_promised`.
    pub fn only_if(&self, is_promised: D::Int, value: D::Int) -> D::Int {
        if self.strictness > Strictness::Lenient {
            self.note(self.int(0), is_promised.no());
        }
        value
    }

    fn peek(&self, operand: usize, component: usize) -> Scalar<D::Int> {
        let undefined = || Scalar { is_undefined: self.int(1), ..Scalar::exact(self.int(0)) };
        self.source.scalar(operand, component).unwrap_or_else(undefined)
    }

    fn pass_on(&self, scalar: Scalar<D::Int>) -> D::Int {
        self.note(scalar.is_some_nan, scalar.is_undefined);
        scalar.bits
    }

    fn note(&self, is_some_nan: D::Int, is_undefined: D::Int) {
        let [was_some_nan, was_undefined] = self.uncertainty.get();
        self.uncertainty.set([was_some_nan | is_some_nan, was_undefined | is_undefined]);
    }
}
