//! Floats made of gates. An operation waits until it is known to which size its result is rounded.

use super::ieee::{Exact, Packed, fraction_bits};
use super::{Circuit, Word};
use crate::ir::{float_bits, float_value};
use crate::semantics::{Domain, Float, Integer, Rounding};
use std::ops::{Add, Div, Mul, Neg, Sub};

#[derive(Clone, Copy)]
pub enum Real<'c> {
    Rounded(Packed<'c>),
    Exact(Exact<'c>),
    Sum(Packed<'c>, Packed<'c>),
    Product(Packed<'c>, Packed<'c>),
    Quotient(Packed<'c>, Packed<'c>),
    Root(Packed<'c>),
    Function(&'static str, Packed<'c>, Packed<'c>),
}

impl<'c> Domain for &'c Circuit {
    type Int = Word<'c>;
    type Float = Real<'c>;

    fn int(self, value: i128) -> Word<'c> {
        self.constant(value)
    }

    /// At the least size that holds it, so that it widens no other operand.
    fn float(self, value: f64) -> Real<'c> {
        let holds = |&size: &u8| float_value(float_bits(value, size), size) == value;
        let size = [16, 32].into_iter().find(holds).unwrap_or(64);
        Real::from_bits(self.int(float_bits(value, size).into()), size)
    }
}

/// Both at the larger of their sizes, or at `least`.
fn alike<'c>(x: Packed<'c>, y: Packed<'c>, least: u8) -> (Packed<'c>, Packed<'c>) {
    let size = x.size.max(y.size).max(least);
    let widened = |it: Packed<'c>| {
        if it.size == size { it } else { it.exact().pack(size, Rounding::Nearest) }
    };
    (widened(x), widened(y))
}

/// Commutative operands in a fixed order, so that both orders give the same gates.
fn ordered<'c>(x: Packed<'c>, y: Packed<'c>) -> (Packed<'c>, Packed<'c>) {
    if x.magnitude().bits() <= y.magnitude().bits() { (x, y) } else { (y, x) }
}

impl<'c> Real<'c> {
    fn exact(self, size: u8) -> Exact<'c> {
        let precision = |x: Packed| fraction_bits(x.size.max(size)) + 1;
        match self {
            Self::Rounded(x) => x.exact(),
            Self::Exact(exact) => exact,
            Self::Sum(x, y) => {
                let (x, y) = alike(x, y, size);
                x.sum(y)
            }
            Self::Product(x, y) => x.exact().product(y.exact()),
            Self::Quotient(x, y) => x.exact().quotient(y.exact(), precision(x).max(precision(y))),
            Self::Root(x) => x.exact().square_root(precision(x)),
            Self::Function(..) => self.packed().exact(),
        }
    }

    /// What has not been rounded is a double, as it is in the plain domain.
    fn packed(self) -> Packed<'c> {
        match self {
            Self::Rounded(packed) => packed,
            Self::Function(name, x, y) => {
                let size = x.size.max(y.size);
                Packed { bits: x.bits.circuit.opaque(name, &[x.bits, y.bits], size), size }
            }
            _ => self.exact(64).pack(64, Rounding::Nearest),
        }
    }

    fn with_bits(self, change: impl Fn(Packed<'c>) -> Word<'c>) -> Self {
        let packed = self.packed();
        Self::Rounded(Packed { bits: change(packed), ..packed })
    }
}

impl Add for Real<'_> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        let (x, y) = ordered(self.packed(), other.packed());
        // Rules often add a zero, and then the solver is spared a whole adder.
        match [(x, y), (y, x)].into_iter().find(|(_, zero)| zero.magnitude().known() == Some(0)) {
            Some((x, zero)) => {
                // Of two zeros, the sum is negative only if both are.
                let of_zeros = zero.bits.is_zero().choose(x.magnitude(), x.bits);
                Self::Rounded(Packed {
                    bits: x.magnitude().is_zero().choose(of_zeros, x.bits),
                    ..x
                })
            }
            None => Self::Sum(x, y),
        }
    }
}

impl Sub for Real<'_> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Real<'_> {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let (x, y) = ordered(self.packed(), other.packed());
        let (x, y) = alike(x, y, 0);
        Self::Product(x, y)
    }
}

impl Div for Real<'_> {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        Self::Quotient(self.packed(), other.packed())
    }
}

impl Neg for Real<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self.with_bits(|x| x.magnitude() | x.sign().no() << (x.size - 1))
    }
}

impl<'c> Float for Real<'c> {
    type Int = Word<'c>;

    fn from_bits(bits: Word<'c>, size: u8) -> Self {
        let size = if size == 16 || size == 32 { size } else { 64 };
        Self::Rounded(Packed { bits: bits.low(size), size })
    }

    fn to_bits(self, size: u8, rounding: Rounding) -> Word<'c> {
        match self {
            Self::Rounded(x) if x.size == size => x.is_nan().choose(x.quiet_nan(), x.bits),
            _ => {
                self.exact(size)
                    .pack(if size == 16 || size == 32 { size } else { 64 }, rounding)
                    .bits
            }
        }
    }

    fn from_integer(value: Word<'c>, _: u8) -> Self {
        Self::Exact(Exact::of_integer(value))
    }

    fn to_integer(self) -> Word<'c> {
        self.packed().exact().to_integer()
    }

    fn integral(self, rounding: Rounding) -> Self {
        Self::Rounded(self.packed().integral(rounding))
    }

    fn abs(self) -> Self {
        self.with_bits(Packed::magnitude)
    }

    fn sqrt(self) -> Self {
        Self::Root(self.packed())
    }

    fn fused(self, factor: Self, term: Self, size: u8, rounding: Rounding) -> Self {
        Self::Exact((self * factor).exact(size).sum(term.packed().exact())).rounded(size, rounding)
    }

    fn frexp(self) -> (Self, Word<'c>) {
        let packed = self.packed();
        let width = fraction_bits(packed.size) + 1;
        let exact = packed.exact().normalized(width);
        let is_special = packed.is_finite().no() | packed.magnitude().is_zero();
        let exponent =
            is_special.choose(packed.bits.constant(0), exact.exponent.plus(width.into()));
        (Self::Exact(Exact { exponent: exponent.constant(-i128::from(width)), ..exact }), exponent)
    }

    fn ldexp(self, exponent: Word<'c>) -> Self {
        let exact = self.packed().exact();
        Self::Exact(Exact {
            exponent: exact.exponent + exponent.clamp(-4096, 4095).signed(13),
            ..exact
        })
    }

    fn transcendental(self, other: Self, name: &'static str, _: fn(f64, f64) -> f64) -> Self {
        Self::Function(name, self.packed(), other.packed())
    }

    fn choose(condition: Word<'c>, then: Self, otherwise: Self) -> Self {
        let (then, otherwise) = alike(then.packed(), otherwise.packed(), 0);
        Self::Rounded(Packed { bits: condition.choose(then.bits, otherwise.bits), ..then })
    }

    fn is_nan(self) -> Word<'c> {
        // No size of result makes a NaN of a number, so the least will do.
        self.exact(16).is_nan
    }

    fn is_finite(self) -> Word<'c> {
        self.packed().is_finite()
    }

    fn has_sign(self) -> Word<'c> {
        self.packed().sign()
    }

    fn lt(self, other: Self) -> Word<'c> {
        let (x, y) = alike(self.packed(), other.packed(), 0);
        let (is_smaller, is_larger) =
            (x.magnitude().lt(y.magnitude()), y.magnitude().lt(x.magnitude()));
        let are_zeros = x.magnitude().is_zero() & y.magnitude().is_zero();
        let is_less =
            x.sign().choose(y.sign().choose(is_larger, are_zeros.no()), y.sign().no() & is_smaller);
        is_less & (x.is_nan() | y.is_nan()).no()
    }

    fn eq(self, other: Self) -> Word<'c> {
        let (x, y) = alike(self.packed(), other.packed(), 0);
        let are_zeros = x.magnitude().is_zero() & y.magnitude().is_zero();
        (x.bits.eq(y.bits) | are_zeros) & (x.is_nan() | y.is_nan()).no()
    }
}
