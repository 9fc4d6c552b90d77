//! The domain of plain numbers. Floats are computed in doubles and then rounded, which for `+ - * / sqrt`
//! gives the correctly rounded half or float. `libm` gives the same bits natively and in WebAssembly.

use super::domain::{Domain, Float, Integer, Rounding};
use super::rounding::{fused_toward_zero, single_toward_zero};
use crate::ir::{float_bits, float_value, half_bits};
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Shl, Shr, Sub};

#[derive(Clone, Copy, Debug)]
pub struct Plain;

/// It wraps around only beyond the 128 bits that any rule looks at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Whole(pub i128);

impl Domain for Plain {
    type Int = Whole;
    type Float = f64;

    fn int(self, value: i128) -> Whole {
        Whole(value)
    }
    fn float(self, value: f64) -> f64 {
        value
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $plain:ident),*) => {$(
        impl $trait for Whole {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                Self(self.0.$plain(other.0))
            }
        }
    )*};
}
operators!(Add add wrapping_add, Sub sub wrapping_sub, Mul mul wrapping_mul, BitAnd bitand bitand, BitOr bitor bitor, BitXor bitxor bitxor);

impl Neg for Whole {
    type Output = Self;
    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

impl Not for Whole {
    type Output = Self;
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Shl<u8> for Whole {
    type Output = Self;
    fn shl(self, distance: u8) -> Self {
        Self(self.0.unbounded_shl(distance.into()))
    }
}

impl Shr<u8> for Whole {
    type Output = Self;
    fn shr(self, distance: u8) -> Self {
        Self(self.0.unbounded_shr(distance.into()))
    }
}

impl From<bool> for Whole {
    fn from(truth: bool) -> Self {
        Self(truth.into())
    }
}

impl Integer for Whole {
    fn constant(self, value: i128) -> Self {
        Self(value)
    }
    fn known(self) -> Option<i128> {
        Some(self.0)
    }
    fn low(self, bits: u8) -> Self {
        self & !(Self(-1) << bits)
    }
    fn signed(self, bits: u8) -> Self {
        let unused = 128 - bits.clamp(1, 128);
        self << unused >> unused
    }
    fn shift_left(self, distance: Self) -> Self {
        self << distance.0 as u8
    }
    fn shift_right(self, distance: Self) -> Self {
        self >> distance.0 as u8
    }
    fn divide(self, divisor: Self) -> (Self, Self) {
        let (x, y) = (self.0 as u64, divisor.0 as u64);
        (Self(x.checked_div(y).unwrap_or(0).into()), Self(x.checked_rem(y).unwrap_or(0).into()))
    }
    fn lt(self, other: Self) -> Self {
        (self.0 < other.0).into()
    }
    fn eq(self, other: Self) -> Self {
        (self == other).into()
    }
    fn choose(self, then: Self, otherwise: Self) -> Self {
        if self.0 != 0 { then } else { otherwise }
    }
    fn count_ones(self) -> Self {
        Self(self.0.count_ones().into())
    }
    fn highest_bit(self) -> Self {
        Self(127 - i128::from(self.0.leading_zeros()))
    }
    fn reversed(self, bits: u8) -> Self {
        Self(((self.0 as u64).reverse_bits() >> (64 - bits.clamp(1, 64))).into())
    }
}

fn to_integral(rounding: Rounding) -> fn(f64) -> f64 {
    match rounding {
        Rounding::Nearest => f64::round_ties_even,
        Rounding::TowardZero => f64::trunc,
        Rounding::Down => f64::floor,
        Rounding::Up => f64::ceil,
    }
}

impl Float for f64 {
    type Int = Whole;

    fn from_bits(bits: Whole, size: u8) -> Self {
        float_value(bits.0 as u64, size)
    }
    fn to_bits(self, size: u8, rounding: Rounding) -> Whole {
        Whole(i128::from(match (size, rounding) {
            (16, _) => half_bits(self, to_integral(rounding)),
            (32, Rounding::TowardZero) => float_bits(single_toward_zero(self), 32),
            _ => float_bits(self, size),
        }))
    }
    fn from_integer(value: Whole, size: u8) -> Self {
        if size == 32 { (value.0 as f32).into() } else { value.0 as f64 }
    }
    fn to_integer(self) -> Whole {
        Whole(self as i128)
    }
    fn integral(self, rounding: Rounding) -> Self {
        to_integral(rounding)(self)
    }
    fn abs(self) -> Self {
        self.abs()
    }
    fn sqrt(self) -> Self {
        self.sqrt()
    }
    fn fused(self, factor: Self, term: Self, size: u8, rounding: Rounding) -> Self {
        match (size, rounding) {
            (32, Rounding::TowardZero) => single_toward_zero(fused_toward_zero(self, factor, term)),
            (64, Rounding::TowardZero) => fused_toward_zero(self, factor, term),
            (32, _) => libm::fmaf(self as f32, factor as f32, term as f32).into(),
            _ => libm::fma(self, factor, term),
        }
    }
    fn frexp(self) -> (Self, Whole) {
        let (fraction, exponent) = libm::frexp(self);
        (fraction, Whole(if self.is_finite() { exponent.into() } else { 0 }))
    }
    fn ldexp(self, exponent: Whole) -> Self {
        libm::ldexp(self, exponent.0 as i32)
    }
    fn transcendental(self, other: Self, _: &'static str, function: fn(f64, f64) -> f64) -> Self {
        function(self, other)
    }
    fn choose(condition: Whole, then: Self, otherwise: Self) -> Self {
        if condition.0 != 0 { then } else { otherwise }
    }
    fn is_nan(self) -> Whole {
        self.is_nan().into()
    }
    fn is_finite(self) -> Whole {
        self.is_finite().into()
    }
    fn has_sign(self) -> Whole {
        self.is_sign_negative().into()
    }
    fn lt(self, other: Self) -> Whole {
        (self < other).into()
    }
    fn eq(self, other: Self) -> Whole {
        (self == other).into()
    }
}
