//! Integers made of gates. A result is as wide as it needs to be, so nothing overflows. Bits that nobody
//! reads never reach the solver.

use super::circuit::{Bit, Circuit, Gate};
use crate::semantics::Integer;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Shl, Shr, Sub};
use std::rc::Rc;

#[derive(Clone, Copy)]
pub struct Word<'c> {
    pub(super) circuit: &'c Circuit,
    /// Two words with the same bits have the same id.
    pub(super) id: u32,
}

/// An operand with this many unknown bits is wide.
const HARD_WIDTH: usize = 20;

impl Circuit {
    pub(super) fn constant(&self, value: i128) -> Word<'_> {
        let width = 129 - (value ^ value >> 127).leading_zeros();
        let bit = |at: u32| if value >> at.min(127) & 1 == 1 { Bit::TRUE } else { Bit::FALSE };
        self.word((0..width).map(bit).collect())
    }

    /// An unknown number that is not negative.
    pub fn input(&self, name: String, bits: u8) -> Word<'_> {
        let bits: Vec<_> = (0..bits).map(|_| self.push(Gate::Input)).collect();
        self.inputs.borrow_mut().push((name, bits.clone()));
        self.unsigned(bits)
    }

    /// A function of which only one thing is known: the same gates as operands give the same result.
    pub fn opaque<'c>(&'c self, name: &str, operands: &[Word<'c>], bits: u8) -> Word<'c> {
        let key = (format!("{name} {bits}"), operands.iter().map(|word| word.id).collect());
        let known = self.opaque.borrow().get(&key).copied();
        let id = known.unwrap_or_else(|| self.input(name.into(), bits).id);
        self.opaque.borrow_mut().insert(key, id);
        Word { circuit: self, id }
    }

    fn word(&self, bits: Vec<Bit>) -> Word<'_> {
        Word { circuit: self, id: self.id_of(bits) }
    }

    fn unsigned(&self, mut bits: Vec<Bit>) -> Word<'_> {
        bits.push(Bit::FALSE);
        self.word(bits)
    }
}

/// Any bit of a number, however far up.
fn at(bits: &[Bit], position: usize) -> Bit {
    bits[position.min(bits.len() - 1)]
}

impl<'c> Word<'c> {
    pub(super) fn bits(self) -> Rc<[Bit]> {
        self.circuit.bits_of(self.id)
    }

    /// The gate of a truth value, or of any lowest bit.
    pub(super) fn truth(self) -> Bit {
        self.bits()[0]
    }

    /// How many bits it has below its sign.
    pub(super) fn width(self) -> u8 {
        (self.bits().len() - 1).min(255) as u8
    }

    pub(super) fn is_wide(self) -> bool {
        let mut gates: Vec<_> = self.bits().iter().map(|bit| bit.gate()).collect();
        gates.dedup();
        gates.into_iter().filter(|&gate| gate != 0).count() >= HARD_WIDTH
    }

    fn of_truth(self, bit: Bit) -> Self {
        self.circuit.unsigned(vec![bit])
    }

    fn zip(self, other: Self, mut gate: impl FnMut(Bit, Bit) -> Bit) -> Self {
        let (x, y) = (self.bits(), other.bits());
        self.circuit.word((0..x.len().max(y.len())).map(|i| gate(at(&x, i), at(&y, i))).collect())
    }

    /// A ripple-carry adder.
    fn add_with(self, other: Self, mut carry: Bit) -> Self {
        let (x, y) = (self.bits(), other.bits());
        let sum = (0..=x.len().max(y.len())).map(|i| {
            let sum;
            (sum, carry) = self.circuit.add([at(&x, i), at(&y, i), carry]);
            sum
        });
        self.circuit.word(sum.collect())
    }

    /// A run of ones in the constant costs one addition and one subtraction.
    fn times_constant(self, mut factor: i128) -> Self {
        let (mut sum, mut term) = (self.constant(0), self);
        while factor != 0 {
            match factor & 3 {
                1 => (sum, factor) = (sum + term, factor - 1),
                3 => (sum, factor) = (sum - term, factor + 1),
                _ => {}
            }
            (factor, term) = (factor >> 1, term << 1);
        }
        sum
    }

    /// A barrel shifter.
    fn shift(self, distance: Self, by: fn(Self, u8) -> Self) -> Self {
        let bits = distance.low(7).bits();
        let stages = bits.iter().zip(0..7).filter(|(bit, _)| **bit != Bit::FALSE);
        stages
            .fold(self, |word, (&bit, stage)| self.of_truth(bit).choose(by(word, 1 << stage), word))
    }

    pub(super) fn bit(self, position: u8) -> Self {
        self.of_truth(at(&self.bits(), position.into()))
    }
}

impl Add for Word<'_> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        self.add_with(other, Bit::FALSE)
    }
}

impl Sub for Word<'_> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.add_with(!other, Bit::TRUE)
    }
}

impl Neg for Word<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self.constant(0) - self
    }
}

impl Mul for Word<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        if let Some((word, factor)) =
            other.known().map(|it| (self, it)).or(self.known().map(|it| (other, it)))
        {
            return word.times_constant(factor);
        }
        // A fixed order gives `a * b` and `b * a` the same gates. No solver could show that they are equal.
        let (x, y) = if self.bits()[0] <= other.bits()[0] { (self, other) } else { (other, self) };
        let (mut sum, sign) = (self.constant(0), y.width());
        for position in 0..=sign {
            let row = y.bit(position).choose(x, self.constant(0)) << position;
            sum = if position == sign { sum - row } else { sum + row };
        }
        if x.is_wide() && y.is_wide() {
            let middle = sum.bit(x.width().min(y.width()) - 1);
            self.circuit.hard_parts.borrow_mut().products.insert(middle.truth());
        }
        sum
    }
}

impl Not for Word<'_> {
    type Output = Self;
    fn not(self) -> Self {
        self.zip(self, |bit, _| !bit)
    }
}

impl BitAnd for Word<'_> {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |x, y| self.circuit.and(x, y))
    }
}

impl BitOr for Word<'_> {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |x, y| self.circuit.or(x, y))
    }
}

impl BitXor for Word<'_> {
    type Output = Self;
    fn bitxor(self, other: Self) -> Self {
        self.zip(other, |x, y| self.circuit.xor(x, y))
    }
}

impl Shl<u8> for Word<'_> {
    type Output = Self;
    fn shl(self, distance: u8) -> Self {
        self.circuit.word([&vec![Bit::FALSE; distance.into()], &self.bits()[..]].concat())
    }
}

impl Shr<u8> for Word<'_> {
    type Output = Self;
    fn shr(self, distance: u8) -> Self {
        let bits = self.bits();
        self.circuit.word(bits[usize::from(distance.min(self.width()))..].into())
    }
}

impl Integer for Word<'_> {
    fn constant(self, value: i128) -> Self {
        self.circuit.constant(value)
    }

    fn known(self) -> Option<i128> {
        let bits = self.bits();
        let is_constant = bits.len() < 120 && bits.iter().all(|bit| bit.gate() == 0);
        is_constant.then(|| {
            (0..128).fold(0, |value, i| value | i128::from(at(&bits, i) == Bit::TRUE) << i)
        })
    }

    fn low(self, count: u8) -> Self {
        let bits = self.bits();
        self.circuit.unsigned((0..count.into()).map(|i| at(&bits, i)).collect())
    }

    fn signed(self, count: u8) -> Self {
        let bits = self.bits();
        self.circuit.word((0..count.max(1).into()).map(|i| at(&bits, i)).collect())
    }

    fn shift_left(self, distance: Self) -> Self {
        self.shift(distance, Shl::shl)
    }

    fn shift_right(self, distance: Self) -> Self {
        self.shift(distance, Shr::shr)
    }

    /// Long division, a bit at a time.
    fn divide(self, divisor: Self) -> (Self, Self) {
        if let Some(power) = divisor.known().filter(|divisor| divisor.count_ones() == 1) {
            return (self >> power.ilog2() as u8, self.low(power.ilog2() as u8));
        }
        let zero = self.constant(0);
        let (mut quotient, mut remainder) = (zero, zero);
        for (position, taken) in (0..self.width()).rev().zip(1..=u8::MAX) {
            let next = remainder << 1 | self.bit(position);
            let difference = next - divisor;
            let fits = difference.is_negative().no();
            quotient = quotient << 1 | fits;
            remainder = fits.choose(difference, next).low(divisor.width().min(taken));
        }
        if self.is_wide() {
            self.circuit.hard_parts.borrow_mut().products.insert(quotient.truth());
        }
        (divisor.is_zero().choose(zero, quotient), divisor.is_zero().choose(zero, remainder))
    }

    fn lt(self, other: Self) -> Self {
        let (x, y) = (self.bits(), other.bits());
        if *y == [Bit::FALSE] {
            return self.of_truth(at(&x, usize::MAX));
        }
        let sign = x.len().max(y.len()) - 1;
        let is_less = (0..=sign).fold(Bit::FALSE, |is_less, i| {
            let (x, y) = (at(&x, i), at(&y, i));
            self.circuit.choose(self.circuit.xor(x, y), if i == sign { x } else { y }, is_less)
        });
        self.of_truth(is_less)
    }

    fn eq(self, other: Self) -> Self {
        self.of_truth(
            (self ^ other)
                .bits()
                .iter()
                .fold(Bit::TRUE, |all, &differs| self.circuit.and(all, !differs)),
        )
    }

    fn choose(self, then: Self, otherwise: Self) -> Self {
        match self.truth() {
            condition if condition == Bit::TRUE || then.id == otherwise.id => then,
            Bit::FALSE => otherwise,
            condition => then.zip(otherwise, |x, y| self.circuit.choose(condition, x, y)),
        }
    }

    fn count_ones(self) -> Self {
        match self.width() {
            0 | 1 => self,
            width => self.low(width / 2).count_ones() + (self >> (width / 2)).count_ones(),
        }
    }

    fn highest_bit(self) -> Self {
        let positions = 0..self.width();
        positions.fold(self.constant(-1), |found, at| {
            self.bit(at).choose(self.constant(at.into()), found)
        })
    }

    fn reversed(self, count: u8) -> Self {
        let bits = self.bits();
        self.circuit.unsigned((0..count.into()).rev().map(|i| at(&bits, i)).collect())
    }
}
