//! The numbers that the rules compute with. The interpreter's are plain values, and the prover's are
//! circuits over unknown inputs. So a rule cannot branch on a number; it chooses between two results.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

pub trait Domain: Copy {
    type Int: Integer;
    type Float: Float<Int = Self::Int>;

    fn int(self, value: i128) -> Self::Int;
    fn float(self, value: f64) -> Self::Float;
}

/// A whole number with room for any sum or product of two operands. A truth value is 0 or 1.
pub trait Integer:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u8, Output = Self>
    + Shr<u8, Output = Self>
{
    /// Another number of the same domain.
    fn constant(self, value: i128) -> Self;
    /// Its value, if that is the same for all inputs.
    fn known(self) -> Option<i128>;
    /// The low bits, read as an unsigned number or in two's complement.
    fn low(self, bits: u8) -> Self;
    fn signed(self, bits: u8) -> Self;
    /// The distance is from 0 to 127.
    fn shift_left(self, distance: Self) -> Self;
    fn shift_right(self, distance: Self) -> Self;
    /// The quotient and the remainder of two numbers that are not negative. Both are 0 if the divisor is.
    fn divide(self, divisor: Self) -> (Self, Self);
    fn lt(self, other: Self) -> Self;
    fn eq(self, other: Self) -> Self;
    /// `self` is a truth value.
    fn choose(self, then: Self, otherwise: Self) -> Self;
    /// These three take a number that is not negative. The highest set bit of 0 is -1.
    fn count_ones(self) -> Self;
    fn highest_bit(self) -> Self;
    fn reversed(self, bits: u8) -> Self;

    /// The opposite of a truth value.
    fn no(self) -> Self {
        self ^ self.constant(1)
    }
    fn is(self, value: i128) -> Self {
        self.eq(self.constant(value))
    }
    fn is_zero(self) -> Self {
        self.is(0)
    }
    fn is_negative(self) -> Self {
        self.lt(self.constant(0))
    }
    fn le(self, other: Self) -> Self {
        other.lt(self).no()
    }
    fn plus(self, value: i128) -> Self {
        self + self.constant(value)
    }
    fn min(self, other: Self) -> Self {
        self.lt(other).choose(self, other)
    }
    fn max(self, other: Self) -> Self {
        self.lt(other).choose(other, self)
    }
    fn clamp(self, low: i128, high: i128) -> Self {
        self.max(self.constant(low)).min(self.constant(high))
    }
    fn abs(self) -> Self {
        self.is_negative().choose(-self, self)
    }
    /// So many bits, all set.
    fn mask(self) -> Self {
        !self.constant(-1).shift_left(self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Nearest,
    TowardZero,
    Down,
    Up,
}

/// A float of any size. Arithmetic is as exact as a double, until its result is rounded.
pub trait Float:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    type Int: Integer;

    fn from_bits(bits: Self::Int, size: u8) -> Self;
    /// Every NaN gives the same quiet one. Only halves take all four roundings; floats take the first two.
    fn to_bits(self, size: u8, rounding: Rounding) -> Self::Int;
    /// `size` is that of the result, since by way of a double a large integer would be rounded twice.
    fn from_integer(value: Self::Int, size: u8) -> Self;
    /// Without its fraction. A NaN gives 0, and what 65 bits do not hold gives some number beyond them.
    fn to_integer(self) -> Self::Int;
    fn integral(self, rounding: Rounding) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    /// `self * factor + term`, rounded once, to a float or a double.
    fn fused(self, factor: Self, term: Self, size: u8, rounding: Rounding) -> Self;
    /// As in C.
    fn frexp(self) -> (Self, Self::Int);
    fn ldexp(self, exponent: Self::Int) -> Self;
    /// A function that only a plain number can be put through. Of its result, the prover knows just that
    /// equal operands give equal ones.
    fn transcendental(self, other: Self, name: &'static str, function: fn(f64, f64) -> f64)
    -> Self;
    fn choose(condition: Self::Int, then: Self, otherwise: Self) -> Self;
    fn is_nan(self) -> Self::Int;
    fn is_finite(self) -> Self::Int;
    fn has_sign(self) -> Self::Int;
    /// With a NaN, both are false.
    fn lt(self, other: Self) -> Self::Int;
    fn eq(self, other: Self) -> Self::Int;

    fn le(self, other: Self) -> Self::Int {
        self.lt(other) | self.eq(other)
    }
    fn rounded(self, size: u8, rounding: Rounding) -> Self {
        Self::from_bits(self.to_bits(size, rounding), size)
    }
}
