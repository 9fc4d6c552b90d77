//! Sines, powers and logarithms of floats, without a branch or a table, so that they become vector instructions.
//!
//! Each is a short series in doubles, with a known error. Nearly always, all that is within that error rounds to
//! one float, which is then just what the op's rule gives. Otherwise the result is NaN, and the caller asks the
//! rule. This is Ziv's rounding test.

use std::f64::consts::{FRAC_1_PI, FRAC_1_SQRT_2, LN_2, LOG2_E, PI};

/// The relative error of the series, with room to spare.
const ERROR: f64 = 1.0 / (1_u64 << 36) as f64;
/// The rule of `fexp2` is itself off by up to a thousandth of a float's last place, before it rounds.
const ERROR_OF_EXP2: f64 = 1.0 / (1_u64 << 32) as f64;

/// Adding this rounds a double to a whole number, and leaves that in its lowest bits.
pub const ROUNDER: f64 = (3_u64 << 51) as f64;

/// They add up to π. The first two are so short that their products with a count of half turns are exact.
const PARTS_OF_PI: [f64; 3] = {
    let head = f64::from_bits(PI.to_bits() >> 27 << 27);
    [head, PI - head, 1.224_646_799_147_353_2e-16]
};
const LARGEST_ANGLE: f32 = (1 << 25) as f32;

/// `sin(x) / x` in powers of `x²`.
const SINE: [f64; 9] = {
    let (mut terms, mut n) = ([1.0; 9], 1);
    while n < terms.len() {
        terms[n] = -terms[n - 1] / (2 * n * (2 * n + 1)) as f64;
        n += 1;
    }
    terms
};

/// `2ˣ` in powers of `x`.
const POWER_OF_TWO: [f64; 11] = {
    let (mut terms, mut n) = ([1.0; 11], 1);
    while n < terms.len() {
        terms[n] = terms[n - 1] * LN_2 / n as f64;
        n += 1;
    }
    terms
};

/// `log2((1 + x) / (1 - x)) / x` in powers of `x²`.
const LOGARITHM: [f64; 9] = {
    let (mut terms, mut n) = ([0.0; 9], 0);
    while n < terms.len() {
        terms[n] = 2.0 * LOG2_E / (2 * n + 1) as f64;
        n += 1;
    }
    terms
};

#[inline(always)]
pub fn sin(x: f32) -> f32 {
    wave(x, 0.0)
}

#[inline(always)]
pub fn cos(x: f32) -> f32 {
    wave(x, 0.5)
}

#[inline(always)]
pub fn exp2(x: f32) -> f32 {
    if_certain(power_of_two(x.into()), ERROR_OF_EXP2, true)
}

#[inline(always)]
pub fn log2(x: f32) -> f32 {
    if_certain(logarithm(x), ERROR, is_ordinary(x))
}

#[inline(always)]
pub fn pow(x: f32, y: f32) -> f32 {
    let power = if_certain(power_of_two(logarithm(x) * f64::from(y)), ERROR, is_ordinary(x));
    // Lighting is full of `pow(max(0.0, …), …)`.
    if (x.to_bits() == 0) & (y > 0.0) { 0.0 } else { power }
}

/// The sine of an angle that is `ahead` half turns further on.
#[inline(always)]
fn wave(x: f32, ahead: f64) -> f32 {
    let angle = f64::from(x);
    let rounded = angle * FRAC_1_PI + ahead + ROUNDER;
    let half_turns = rounded - ROUNDER - ahead;
    let [head, middle, tail] = PARTS_OF_PI;
    let rest = angle - half_turns * head - half_turns * middle - half_turns * tail;
    let sine = rest * series(rest * rest, SINE);
    // Each half turn changes the sign.
    let signed = f64::from_bits(sine.to_bits() ^ rounded.to_bits() << 63);
    if_certain(signed, ERROR, x.abs() < LARGEST_ANGLE)
}

#[inline(always)]
fn power_of_two(exponent: f64) -> f64 {
    // Beyond these, a float is zero or infinite anyway.
    let exponent = exponent.clamp(-200.0, 200.0);
    let rounded = exponent + ROUNDER;
    let whole_power = f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52);
    whole_power * series(exponent - (rounded - ROUNDER), POWER_OF_TWO)
}

/// Splits the float into a power of two and a factor between √½ and √2.
#[inline(always)]
fn logarithm(x: f32) -> f64 {
    let exponent = x.to_bits().wrapping_sub((FRAC_1_SQRT_2 as f32).to_bits()) as i32 >> 23;
    let factor = f64::from(f32::from_bits(x.to_bits().wrapping_sub((exponent << 23) as u32)));
    let ratio = (factor - 1.0) / (factor + 1.0);
    f64::from(exponent) + ratio * series(ratio * ratio, LOGARITHM)
}

#[inline(always)]
fn is_ordinary(x: f32) -> bool {
    (f32::MIN_POSITIVE..=f32::MAX).contains(&x)
}

/// By Horner's rule, for the even and the odd terms apart, so that neither waits for the other.
#[inline(always)]
fn series<const N: usize>(x: f64, terms: [f64; N]) -> f64 {
    let (square, mut even, mut odd) = (x * x, terms[N - 1], terms[N - 2]);
    for pair in (1..N / 2).rev() {
        even = even * square + terms[2 * pair];
        odd = odd * square + terms[2 * pair - 1];
    }
    even * square + terms[0] + odd * x
}

#[inline(always)]
fn if_certain(estimate: f64, error: f64, is_in_range: bool) -> f32 {
    let (low, high) = ((estimate * (1.0 - error)) as f32, (estimate * (1.0 + error)) as f32);
    if is_in_range & (low == high) { low } else { f32::NAN }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_is_exact_or_withheld_and_seldom_withheld() {
        type Function = fn(f32, f32) -> f32;
        let pairs: [(Function, Function); 5] = [
            (|x, _| sin(x), |x, _| libm::sin(x.into()) as f32),
            (|x, _| cos(x), |x, _| libm::cos(x.into()) as f32),
            (|x, _| exp2(x), |x, _| libm::exp2f(x)),
            (|x, _| log2(x), |x, _| libm::log2(x.into()) as f32),
            (pow, |x, y| libm::pow(x.into(), y.into()) as f32),
        ];
        for (estimate, exact) in pairs {
            let (mut usual, mut withheld) = (0, 0);
            for bits in (0..=u32::MAX).step_by(9_973) {
                let (x, y) = (f32::from_bits(bits), (bits % 1_001) as f32 / 7.0 - 40.0);
                let found = estimate(x, y);
                assert!(found.is_nan() || found.to_bits() == exact(x, y).to_bits(), "{x}, {y}");
                if (1e-6..1e6).contains(&x) {
                    usual += 1;
                    withheld += u32::from(found.is_nan());
                }
            }
            assert!(50 * withheld < usual, "{withheld} of {usual}");
        }
    }
}
