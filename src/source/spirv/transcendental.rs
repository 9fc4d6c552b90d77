//! The functions that GPUs build from `fexp2`, `flog2` and polynomials.
//!
//! The coefficients are Hastings's, from Abramowitz and Stegun's Handbook of Mathematical Functions,
//! 4.4.46 and 4.4.49. Each polynomial is within 2e-8 of its function.

use super::alu::with_float;
use crate::ir::AluOp::*;
use crate::ir::*;
use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, PI};

/// `acos(x) / sqrt(1 - x)`, from 0 to 1.
#[allow(clippy::approx_constant, reason = "the first is fitted, and only near a quarter turn")]
const ACOS: [f64; 8] = [
    1.570796305,
    -0.2145988016,
    0.0889789874,
    -0.0501743046,
    0.030891881,
    -0.0170881256,
    0.0066700901,
    -0.0012624911,
];

/// `atan(x) / x` in powers of `x²`, from 0 to 1.
const ATAN: [f64; 9] = [
    1.0,
    -0.3333314528,
    0.1999355085,
    -0.1420889944,
    0.1065626393,
    -0.07528964,
    0.0429096138,
    -0.0161657367,
    0.0028662257,
];

/// By Horner's rule. The constant term comes first.
pub fn polynomial(b: &mut Builder, x: Src, coefficients: &[f64]) -> Src {
    let (highest, lower) = coefficients.split_last().unwrap_or((&0.0, &[]));
    let mut sum = b.float(b.shape(x).bits, *highest);
    for &coefficient in lower.iter().rev() {
        let product = b.op(Fmul, [sum, x]);
        sum = with_float(b, Fadd, product, coefficient);
    }
    sum
}

/// `constant - x`
fn from(b: &mut Builder, constant: f64, x: Src) -> Src {
    let constant = b.float(b.shape(x).bits, constant);
    b.op(Fsub, [constant, x])
}

/// `angle`, or `constant - angle` where the condition holds.
fn mirror(b: &mut Builder, condition: Src, constant: f64, angle: Src) -> Src {
    let mirrored = from(b, constant, angle);
    b.op(Bcsel, [condition, mirrored, angle])
}

pub fn exp(b: &mut Builder, x: Src) -> Src {
    let power = with_float(b, Fmul, x, LOG2_E);
    b.op(Fexp2, [power])
}

pub fn log(b: &mut Builder, x: Src) -> Src {
    let power = b.op(Flog2, [x]);
    with_float(b, Fmul, power, LN_2)
}

pub fn acos(b: &mut Builder, x: Src) -> Src {
    let size = b.op(Fabs, [x]);
    let rest = from(b, 1.0, size);
    let factors = [b.op(Fsqrt, [rest]), polynomial(b, size, &ACOS)];
    let (angle, is_negative) = (b.op(Fmul, factors), with_float(b, Flt, x, 0.0));
    mirror(b, is_negative, PI, angle)
}

/// By way of the arc tangent, which keeps a small angle's precision.
pub fn asin(b: &mut Builder, x: Src) -> Src {
    let factors = [from(b, 1.0, x), with_float(b, Fadd, x, 1.0)];
    let square = b.op(Fmul, factors);
    let cosine = b.op(Fsqrt, [square]);
    atan2(b, x, cosine)
}

/// The polynomial covers the first eighth of the circle, and the rest is mirrored from there.
pub fn atan2(b: &mut Builder, y: Src, x: Src) -> Src {
    let sizes = [x, y].map(|side| b.op(Fabs, [side]));
    let [short, long] = [Fmin, Fmax].map(|op| b.op(op, sizes));
    let (quotient, is_flat) = (b.op(Fdiv, [short, long]), with_float(b, Feq, short, 0.0));
    // Two infinities are as steep as any two equal sides.
    let (is_diagonal, one) = (b.op(Feq, sizes), b.float(b.shape(x).bits, 1.0));
    let quotient = b.op(Bcsel, [is_diagonal, one, quotient]);
    let slope = b.op(Bcsel, [is_flat, short, quotient]);
    let square = b.op(Fmul, [slope, slope]);
    let factor = polynomial(b, square, &ATAN);
    let angle = b.op(Fmul, [slope, factor]);
    let is_steep = b.op(Flt, sizes);
    let angle = mirror(b, is_steep, FRAC_PI_2, angle);
    let is_left = with_float(b, Flt, x, 0.0);
    let angle = mirror(b, is_left, PI, angle);
    // Only its reciprocal shows that -0 lies below.
    let reciprocal = b.op(Frcp, [y]);
    let lower = b.op(Fmin, [y, reciprocal]);
    let is_below = with_float(b, Flt, lower, 0.0);
    mirror(b, is_below, 0.0, angle)
}

/// `(exp(x) op exp(-x)) / 2`
pub fn half_of_exponentials(b: &mut Builder, op: AluOp, x: Src) -> Src {
    let negated = b.op(Fneg, [x]);
    let terms = [x, negated].map(|power| exp(b, power));
    let joined = b.op(op, terms);
    with_float(b, Fmul, joined, 0.5)
}

/// `1 - 2 / (exp(2x) + 1)`, which is still right where the exponential overflows.
pub fn tanh(b: &mut Builder, x: Src) -> Src {
    let twice = b.op(Fadd, [x, x]);
    let growth = exp(b, twice);
    let sum = with_float(b, Fadd, growth, 1.0);
    let share = b.op(Frcp, [sum]);
    polynomial(b, share, &[1.0, -2.0])
}

/// `log(x + sqrt(x² + shift))`, for `asinh` and `acosh`.
pub fn area(b: &mut Builder, x: Src, shift: f64) -> Src {
    let square = b.op(Fmul, [x, x]);
    let shifted = with_float(b, Fadd, square, shift);
    let root = b.op(Fsqrt, [shifted]);
    let sum = b.op(Fadd, [x, root]);
    log(b, sum)
}

/// `log((1 + x) / (1 - x)) / 2`
pub fn atanh(b: &mut Builder, x: Src) -> Src {
    let parts = [with_float(b, Fadd, x, 1.0), from(b, 1.0, x)];
    let ratio = b.op(Fdiv, parts);
    let logarithm = log(b, ratio);
    with_float(b, Fmul, logarithm, 0.5)
}
