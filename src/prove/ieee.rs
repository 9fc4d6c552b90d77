//! IEEE 754 arithmetic on words. Each operation gives its exact result, or enough of it to be rounded
//! rightly: further bits, the last of which is set if anything was left over.

use super::Word;
use crate::semantics::{Integer, Rounding};

/// The bits of a half, a float or a double.
#[derive(Clone, Copy)]
pub struct Packed<'c> {
    pub bits: Word<'c>,
    pub size: u8,
}

/// `±significand * 2^exponent`, unless it is one of the two special kinds.
#[derive(Clone, Copy)]
pub struct Exact<'c> {
    pub is_nan: Word<'c>,
    pub is_infinite: Word<'c>,
    pub is_negative: Word<'c>,
    pub significand: Word<'c>,
    pub exponent: Word<'c>,
}

/// The bits of the fraction.
pub fn fraction_bits(size: u8) -> u8 {
    match size {
        16 => 10,
        32 => 23,
        _ => 52,
    }
}

/// The exponent field of an infinity.
fn top_exponent(size: u8) -> i128 {
    (1 << (size - 1 - fraction_bits(size))) - 1
}

/// What the last bit of a denormal is worth.
fn least_exponent(size: u8) -> i128 {
    1 - top_exponent(size) / 2 - i128::from(fraction_bits(size))
}

/// Shifts right, and sets the last bit if any that is lost was set.
fn shift_sticky<'c>(mut word: Word<'c>, distance: Word<'c>) -> Word<'c> {
    let stages = word.width().max(1).ilog2() as u8 + 1;
    let (is_all_lost, anything) = ((distance >> stages).is_zero().no(), word.is_zero().no());
    for stage in (0..stages).rev() {
        let lost = word.low(1 << stage).is_zero().no();
        word = distance.bit(stage).choose(word >> (1 << stage) | lost, word);
    }
    is_all_lost.choose(anything, word)
}

/// Drops the last two bits: the half, and whether anything lay below that.
fn round_off<'c>(word: Word<'c>, is_negative: Word<'c>, rounding: Rounding) -> Word<'c> {
    let is_inexact = word.low(2).is_zero().no();
    let goes_up = match rounding {
        Rounding::Nearest => word.bit(1) & (word.bit(0) | word.bit(2)),
        Rounding::TowardZero => word.constant(0),
        Rounding::Down => is_inexact & is_negative,
        Rounding::Up => is_inexact & is_negative.no(),
    };
    (word >> 2) + goes_up
}

impl<'c> Packed<'c> {
    pub fn sign(self) -> Word<'c> {
        self.bits.bit(self.size - 1)
    }

    pub fn magnitude(self) -> Word<'c> {
        self.bits.low(self.size - 1)
    }

    fn field(self) -> Word<'c> {
        self.magnitude() >> fraction_bits(self.size)
    }

    pub fn is_finite(self) -> Word<'c> {
        self.field().is(top_exponent(self.size)).no()
    }

    pub fn is_nan(self) -> Word<'c> {
        self.is_finite().no() & self.bits.low(fraction_bits(self.size)).is_zero().no()
    }

    pub fn quiet_nan(self) -> Word<'c> {
        self.bits.constant((2 * top_exponent(self.size) + 1) << (fraction_bits(self.size) - 1))
    }

    pub fn exact(self) -> Exact<'c> {
        let (fraction, is_denormal) = (fraction_bits(self.size), self.field().is_zero());
        Exact {
            is_nan: self.is_nan(),
            is_infinite: self.is_finite().no() & self.is_nan().no(),
            is_negative: self.sign(),
            significand: is_denormal.no() << fraction | self.bits.low(fraction),
            exponent: (self.field() | is_denormal).plus(least_exponent(self.size) - 1),
        }
    }

    /// Rounded to a whole number.
    pub fn integral(self, rounding: Rounding) -> Self {
        let exact = self.exact();
        let whole = round_off(
            shift_sticky(exact.significand << 2, -exact.exponent),
            exact.is_negative,
            rounding,
        );
        let rounded = Exact { significand: whole, exponent: whole.constant(0), ..exact }
            .pack(self.size, rounding);
        Self { bits: exact.exponent.is_negative().choose(rounded.bits, self.bits), ..self }
    }

    /// The sum of two of one size. The smaller is shifted to fit the larger, with three bits to spare.
    pub fn sum(self, other: Self) -> Exact<'c> {
        let is_smaller = self.magnitude().lt(other.magnitude());
        let pick = |then: Self, otherwise: Self| Self {
            bits: is_smaller.choose(then.bits, otherwise.bits),
            ..self
        };
        let sum = pick(other, self).exact().plus_smaller(pick(self, other).exact());
        if self.bits.is_wide() && other.bits.is_wide() {
            let middle = sum.significand.bit(fraction_bits(self.size)).truth();
            self.bits.circuit.hard_parts.borrow_mut().sums.insert(middle);
        }
        sum
    }
}

impl<'c> Exact<'c> {
    pub fn of_integer(value: Word<'c>) -> Self {
        let zero = value.constant(0);
        let significand =
            value.abs().low(value.width() + u8::from(value.is_negative().known() != Some(0)));
        Self {
            is_nan: zero,
            is_infinite: zero,
            is_negative: value.is_negative(),
            significand,
            exponent: zero,
        }
    }

    pub fn is_zero(self) -> Word<'c> {
        self.significand.is_zero()
    }

    /// The same number with a significand of so many bits, the highest of which is set unless it is zero.
    pub fn normalized(self, width: u8) -> Self {
        let own = self.significand.width().max(1);
        let (mut significand, mut shifted) = (self.significand, self.exponent.constant(0));
        for stage in (0..=own.ilog2() as u8).rev().filter(|stage| 1 << stage < own) {
            let has_room = (significand >> (own - (1 << stage))).is_zero();
            significand = has_room.choose((significand << (1 << stage)).low(own), significand);
            shifted = shifted | has_room << stage;
        }
        let exponent = (self.exponent - shifted).plus(i128::from(own) - i128::from(width));
        let significand = match own.checked_sub(width) {
            Some(lost) => significand >> lost | significand.low(lost).is_zero().no(),
            None => significand << (width - own),
        };
        Self { significand, exponent, ..self }
    }

    pub fn pack(self, size: u8, rounding: Rounding) -> Packed<'c> {
        let (fraction, top) = (fraction_bits(size), top_exponent(size));
        let Self { significand, exponent, is_negative, .. } = self.normalized(fraction + 3);
        let zero = exponent.constant(0);
        // One less than the exponent field, since the significand's first bit is added to that.
        let field = exponent.plus(2 - least_exponent(size));
        let is_denormal = field.is_negative();
        let kept = round_off(
            shift_sticky(significand, is_denormal.choose(-field, zero)),
            is_negative,
            rounding,
        );
        let magnitude = (is_denormal.choose(zero, field) << fraction) + kept;

        let infinity = zero.constant(top << fraction);
        let stays_finite = match rounding {
            Rounding::Nearest => zero,
            Rounding::TowardZero => zero.no(),
            Rounding::Down => is_negative.no(),
            Rounding::Up => is_negative,
        };
        let too_large = stays_finite.choose(infinity.plus(-1), infinity);
        let magnitude = (magnitude >> fraction).lt(zero.constant(top)).choose(magnitude, too_large);
        let magnitude = self.is_infinite.choose(infinity, self.is_zero().choose(zero, magnitude));
        let number = Packed { bits: is_negative << (size - 1) | magnitude.low(size - 1), size };
        Packed { bits: self.is_nan.choose(number.quiet_nan(), number.bits), size }
    }

    /// `self` is not smaller in magnitude, and both have significands of one width.
    fn plus_smaller(self, smaller: Self) -> Self {
        let signs_differ = self.is_negative ^ smaller.is_negative;
        let large = self.significand << 3;
        let small = shift_sticky(smaller.significand << 3, self.exponent - smaller.exponent);
        let significand = (large + (small ^ -signs_differ) + signs_differ)
            .low(large.width().max(small.width()) + 1);
        let is_infinite = self.is_infinite | smaller.is_infinite;
        // What cancels exactly is +0.
        let cancels = signs_differ & significand.is_zero() & is_infinite.no();
        Self {
            is_nan: self.is_nan
                | smaller.is_nan
                | self.is_infinite & smaller.is_infinite & signs_differ,
            is_infinite,
            is_negative: self.is_negative & cancels.no(),
            significand,
            exponent: self.exponent.plus(-3),
        }
    }

    /// The sum of two of any widths.
    pub fn sum(self, other: Self) -> Self {
        let width = self.significand.width().max(other.significand.width()).max(1);
        let (x, y) = (self.normalized(width), other.normalized(width));
        let is_below =
            x.exponent.lt(y.exponent) | x.exponent.eq(y.exponent) & x.significand.lt(y.significand);
        let is_smaller =
            x.is_infinite.no() & (y.is_infinite | x.is_zero() | y.is_zero().no() & is_below);
        let pick = |then: Self, otherwise: Self| Self {
            is_nan: is_smaller.choose(then.is_nan, otherwise.is_nan),
            is_infinite: is_smaller.choose(then.is_infinite, otherwise.is_infinite),
            is_negative: is_smaller.choose(then.is_negative, otherwise.is_negative),
            significand: is_smaller.choose(then.significand, otherwise.significand),
            exponent: is_smaller.choose(then.exponent, otherwise.exponent),
        };
        pick(y, x).plus_smaller(pick(x, y))
    }

    pub fn product(self, other: Self) -> Self {
        let is_invalid = self.is_infinite & other.is_zero() | other.is_infinite & self.is_zero();
        Self {
            is_nan: self.is_nan | other.is_nan | is_invalid,
            is_infinite: self.is_infinite | other.is_infinite,
            is_negative: self.is_negative ^ other.is_negative,
            significand: (self.significand * other.significand)
                .low(self.significand.width() + other.significand.width()),
            exponent: self.exponent + other.exponent,
        }
    }

    /// `precision` counts the bits of the operands and of the result.
    pub fn quotient(self, other: Self, precision: u8) -> Self {
        let (x, y) = (self.normalized(precision), other.normalized(precision));
        let (quotient, remainder) = (x.significand << (precision + 2)).divide(y.significand);
        let significand = quotient.low(precision + 3) << 1 | remainder.is_zero().no();
        Self {
            is_nan: x.is_nan | y.is_nan | x.is_infinite & y.is_infinite | x.is_zero() & y.is_zero(),
            is_infinite: x.is_infinite | y.is_zero(),
            is_negative: x.is_negative ^ y.is_negative,
            significand: y.is_infinite.choose(significand.constant(0), significand),
            exponent: (x.exponent - y.exponent).plus(-3 - i128::from(precision)),
        }
    }

    /// A bit at a time, as on paper.
    pub fn square_root(self, precision: u8) -> Self {
        let x = self.normalized(precision);
        let (pairs, is_odd) = (precision / 2 + 3, x.exponent.bit(0));
        let square = is_odd.choose(x.significand << 1, x.significand) << (2 * pairs);
        let (mut root, mut remainder) = (square.constant(0), square.constant(0));
        for pair in (0..square.width().div_ceil(2)).rev() {
            let next = remainder << 2 | (square >> (2 * pair)).low(2);
            let difference = next - (root << 2 | root.constant(1));
            let fits = difference.is_negative().no();
            root = root << 1 | fits;
            remainder = fits.choose(difference, next).low(root.width() + 1);
        }
        Self {
            is_nan: x.is_nan | x.is_negative & x.is_zero().no(),
            significand: root << 1 | remainder.is_zero().no(),
            exponent: (x.exponent >> 1).plus(-1 - i128::from(pairs)),
            ..x
        }
    }

    /// Without its fraction. From 2⁶⁵ on, it is only some number that large.
    pub fn to_integer(self) -> Word<'c> {
        let zero = self.exponent.constant(0);
        let is_huge = self.is_infinite | zero.constant(64).lt(self.exponent);
        let left = self.significand.shift_left(self.exponent.clamp(0, 64));
        let right = shift_sticky(self.significand << 1, -self.exponent) >> 1;
        let size =
            is_huge.choose(zero.constant(1 << 65), self.exponent.is_negative().choose(right, left));
        let size = size.low(65) | (size >> 65).is_zero().no() << 65;
        self.is_nan.choose(zero, self.is_negative.choose(-size, size))
    }
}
