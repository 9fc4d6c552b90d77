//! The common ops on 32-bit words, for many lanes at once. These loops compile to vector instructions.
//!
//! The rules stay the definition, and a test holds each kernel to its rule. A kernel gives what a lenient
//! run does, except that a NaN may have any bits.

use super::estimates;
use crate::ir::AluOp::{self, *};
use crate::ir::BaseType;

/// A bit for each lane of a subgroup.
pub type Mask = u128;

/// A row to be filled from up to three others.
pub trait Rows: Sized {
    fn words(self, op: impl Fn(u32, u32, u32) -> u32);

    /// Where `estimate` gives NaN, it leaves the lane to `exact`.
    fn estimated(self, estimate: impl Fn(f32, f32) -> f32, exact: fn(f64, f64) -> f64);

    #[inline(always)]
    fn floats(self, op: impl Fn(f32, f32, f32) -> f32) {
        self.words(|x, y, z| op(float(x), float(y), float(z)).to_bits());
    }

    #[inline(always)]
    fn signed(self, op: impl Fn(i32, i32) -> i32) {
        self.words(|x, y, _| op(x as i32, y as i32) as u32);
    }
}

impl Rows for (&mut [u32], [&[u32]; 3]) {
    #[inline(always)]
    fn words(self, op: impl Fn(u32, u32, u32) -> u32) {
        let (out, [a, b, c]) = self;
        for (((out, &x), &y), &z) in out.iter_mut().zip(a).zip(b).zip(c) {
            *out = op(x, y, z);
        }
    }

    fn estimated(self, estimate: impl Fn(f32, f32) -> f32, exact: fn(f64, f64) -> f64) {
        self.floats(|x, y, _| match estimate(x, y) {
            withheld if withheld.is_nan() => exact(x.into(), y.into()) as f32,
            certain => certain,
        });
    }
}

/// An op's kernel goes by the name of its family. It is for operands and a result of 32 bits.
pub fn kernel(op: AluOp) -> Option<AluOp> {
    let (family, no_rows) = (op.info().family, (&mut [][..], [&[][..]; 3]));
    let converts = matches!(family, B2i32 | B2f32 | I2f32 | U2f32 | F2i32 | F2u32);
    compute(family, no_rows).filter(|()| !converts || op.info().result.bits == Some(32))?;
    Some(family)
}

/// Whether a kernel takes many times as long as a sum.
pub fn is_slow(kernel: AluOp) -> bool {
    matches!(kernel, Fsin | Fcos | Fexp2 | Flog2 | Fpow | Idiv | Irem | Imod | Udiv | Umod)
}

/// Whether its kernel is also right for operands of one bit, once its result is cut to size.
pub fn takes_booleans(op: AluOp) -> bool {
    matches!(op.info().family, Inot | Iand | Ior | Ixor | Ieq | Ine | Bcsel | B2i32 | B2f32)
}

/// A comparison gives 0 or 1. `None` if there is no such kernel.
#[inline(always)]
pub fn compute(kernel: AluOp, rows: impl Rows) -> Option<()> {
    match kernel {
        Mov => rows.words(|x, _, _| x),
        Bcsel => rows.words(|test, x, y| if test != 0 { x } else { y }),

        Iadd => rows.signed(i32::wrapping_add),
        Isub => rows.signed(i32::wrapping_sub),
        Imul => rows.signed(i32::wrapping_mul),
        Ineg => rows.signed(|x, _| x.wrapping_neg()),
        Iabs => rows.signed(|x, _| x.wrapping_abs()),
        Isign => rows.signed(|x, _| x.signum()),
        Imin => rows.signed(i32::min),
        Imax => rows.signed(i32::max),
        Idiv => rows.signed(|x, y| if y == 0 { 0 } else { x.wrapping_div(y) }),
        Irem => rows.signed(|x, y| x.checked_rem(y).unwrap_or(0)),
        Imod => rows.signed(modulo),
        Udiv => rows.words(|x, y, _| x.checked_div(y).unwrap_or(0)),
        Umod => rows.words(|x, y, _| x.checked_rem(y).unwrap_or(0)),
        Umin => rows.words(|x, y, _| x.min(y)),
        Umax => rows.words(|x, y, _| x.max(y)),
        Inot => rows.words(|x, _, _| !x),
        Iand => rows.words(|x, y, _| x & y),
        Ior => rows.words(|x, y, _| x | y),
        Ixor => rows.words(|x, y, _| x ^ y),
        Ishl => rows.words(|x, y, _| x.wrapping_shl(y)),
        Ushr => rows.words(|x, y, _| x.wrapping_shr(y)),
        Ishr => rows.signed(|x, y| x.wrapping_shr(y as u32)),

        Fadd => rows.floats(|x, y, _| x + y),
        Fsub => rows.floats(|x, y, _| x - y),
        Fmul => rows.floats(|x, y, _| x * y),
        Fdiv => rows.floats(|x, y, _| x / y),
        Fmad => rows.floats(|x, y, z| x * y + z),
        Ffma | FfmaWeak => rows.floats(f32::mul_add),
        Flrp => rows.floats(|x, y, t| x * (1.0 - t) + y * t),
        Frcp => rows.floats(|x, _, _| x.recip()),
        Fsqrt => rows.floats(|x, _, _| x.sqrt()),
        Frsq => rows.floats(|x, _, _| x.sqrt().recip()),
        Fneg => rows.floats(|x, _, _| -x),
        Fabs => rows.floats(|x, _, _| x.abs()),
        Fsign => rows.floats(|x, _, _| sign(x)),
        Fsat => rows.floats(|x, _, _| if x > 0.0 { x.min(1.0) } else { 0.0 }),
        Fmin => rows.floats(|x, y, _| smaller(x, y)),
        Fmax => rows.floats(|x, y, _| larger(x, y)),
        Ffloor => rows.floats(|x, _, _| x.floor()),
        Fceil => rows.floats(|x, _, _| x.ceil()),
        Ftrunc => rows.floats(|x, _, _| x.trunc()),
        FroundEven => rows.floats(|x, _, _| x.round_ties_even()),
        Ffract => rows.floats(|x, _, _| x - x.floor()),
        Fmod => rows.floats(|x, y, _| x - y * (x / y).floor()),

        Fsin => rows.estimated(
            #[inline(always)]
            |x, _| estimates::sin(x),
            |x, _| libm::sin(x),
        ),
        Fcos => rows.estimated(
            #[inline(always)]
            |x, _| estimates::cos(x),
            |x, _| libm::cos(x),
        ),
        Fexp2 => rows.estimated(
            #[inline(always)]
            |x, _| estimates::exp2(x),
            |x, _| libm::exp2f(x as f32).into(),
        ),
        Flog2 => rows.estimated(
            #[inline(always)]
            |x, _| estimates::log2(x),
            |x, _| libm::log2(x),
        ),
        Fpow => rows.estimated(estimates::pow, libm::pow),

        Ieq => rows.words(|x, y, _| (x == y).into()),
        Ine => rows.words(|x, y, _| (x != y).into()),
        Ult => rows.words(|x, y, _| (x < y).into()),
        Uge => rows.words(|x, y, _| (x >= y).into()),
        Ilt => rows.signed(|x, y| (x < y).into()),
        Ige => rows.signed(|x, y| (x >= y).into()),
        Feq => rows.words(|x, y, _| (float(x) == float(y)).into()),
        Fneu => rows.words(|x, y, _| (float(x) != float(y)).into()),
        Flt => rows.words(|x, y, _| (float(x) < float(y)).into()),
        Fge => rows.words(|x, y, _| (float(x) >= float(y)).into()),

        B2i32 => rows.words(|x, _, _| (x != 0).into()),
        B2f32 => rows.words(|x, _, _| f32::from(x != 0).to_bits()),
        I2f32 => rows.words(|x, _, _| (x as i32 as f32).to_bits()),
        U2f32 => rows.words(|x, _, _| (x as f32).to_bits()),
        F2i32 => rows.words(|x, _, _| to_signed(float(x))),
        F2u32 => rows.words(|x, _, _| to_unsigned(float(x))),
        _ => return None,
    }
    Some(())
}

/// The lanes in which NIR leaves a kernel's result open, so that a run which minds has to ask the rule.
pub fn open_lanes(kernel: AluOp, first_operand: &[u32], result: &[u32]) -> Mask {
    match kernel {
        F2i32 => lanes_where(first_operand, |x| !(-INT_LIMIT..INT_LIMIT).contains(&float(x))),
        F2u32 => lanes_where(first_operand, |x| !(0.0..INT_LIMIT).contains(&float(x))),
        _ if kernel.info().result.base == BaseType::Float => {
            lanes_where(result, |word| float(word).is_nan())
        }
        _ => 0,
    }
}

const INT_LIMIT: f32 = (1_u32 << 31) as f32;

/// The lanes of a row that pass a test.
#[inline(always)]
pub fn lanes_where(row: &[u32], test: impl Fn(u32) -> bool) -> Mask {
    let mut lanes = 0;
    for (position, part) in row.chunks(32).enumerate() {
        let mut bits = 0;
        for lane in 0..part.len() {
            bits |= truth(test(part[lane])) & LANE_BITS[lane];
        }
        lanes |= Mask::from(bits) << (32 * position);
    }
    lanes
}

/// Makes each word of a row all ones if its lane is in the mask, and else zero.
#[inline(always)]
pub fn spread(mask: Mask, row: &mut [u32]) {
    for (position, part) in row.chunks_mut(32).enumerate() {
        let bits = (mask >> (32 * position)) as u32;
        for lane in 0..part.len() {
            part[lane] = truth(bits & LANE_BITS[lane] != 0);
        }
    }
}

/// A table, because the oldest vector units cannot shift each lane by its own distance.
const LANE_BITS: [u32; 32] = {
    let (mut bits, mut lane) = ([0; 32], 0);
    while lane < 32 {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

#[inline(always)]
fn truth(holds: bool) -> u32 {
    u32::from(holds).wrapping_neg()
}

#[inline(always)]
fn float(word: u32) -> f32 {
    f32::from_bits(word)
}

/// A NaN loses against a number. Of two zeros, it is the negative one.
#[inline(always)]
fn smaller(x: f32, y: f32) -> f32 {
    let unless_tied = if (x < y) | y.is_nan() { x } else { y };
    float(unless_tied.to_bits() | x.to_bits() & truth(x == y))
}

#[inline(always)]
fn larger(x: f32, y: f32) -> f32 {
    let unless_tied = if (x > y) | y.is_nan() { x } else { y };
    float(unless_tied.to_bits() & (x.to_bits() | truth(x != y)))
}

#[inline(always)]
fn sign(x: f32) -> f32 {
    let size = if x.abs() > 0.0 { 1.0_f32 } else { 0.0 };
    if x.is_nan() { 0.0 } else { size.copysign(x) }
}

/// The remainder that has the divisor's sign.
#[inline(always)]
fn modulo(x: i32, y: i32) -> i32 {
    let remainder = x.checked_rem(y).unwrap_or(0);
    if remainder != 0 && remainder ^ y < 0 { remainder + y } else { remainder }
}

/// The low bits of a number without its fraction. Unlike a cast, this becomes vector instructions.
#[inline(always)]
fn low_bits(x: f32) -> u32 {
    const MODULUS: f64 = (1_u64 << 32) as f64;
    let whole = f64::from(x.trunc());
    (whole - (whole / MODULUS).floor() * MODULUS + estimates::ROUNDER).to_bits() as u32
}

#[inline(always)]
fn to_signed(x: f32) -> u32 {
    if x.abs() < INT_LIMIT { low_bits(x) } else { 1 << 31 }
}

/// The rule goes by way of 128 bits, and the largest floats fill all of those.
#[inline(always)]
fn to_unsigned(x: f32) -> u32 {
    let bits = if x < i128::MAX as f32 { low_bits(x) } else { u32::MAX };
    if x.is_finite() { bits } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{op_names, truncate};
    use crate::semantics::{Certainty, Component, Meaning, Strictness, Vector};

    #[test]
    fn each_kernel_agrees_with_its_rule() {
        let floats = [0.0, 1.0, 0.1, 2.5, 1e-40, 1e-20, 3e9, 1e30, f32::INFINITY, f32::NAN];
        let floats = floats.into_iter().flat_map(|x| [x, -x]).map(f32::to_bits);
        let samples: Vec<_> = floats.chain([1, 7, 31, 33, 0x7fff_ffff, u32::MAX]).collect();
        let mut compared = 0;
        for op in op_names().filter_map(AluOp::named) {
            let (Some(kernel), Some(meaning)) = (kernel(op), Meaning::of(op)) else { continue };
            let bits = op.info().result.bits.unwrap_or(32);
            if ![1, 32].contains(&bits) {
                continue;
            }
            for (&x, &y) in samples.iter().flat_map(|x| samples.iter().map(move |y| (x, y))) {
                let mut out = vec![0; samples.len()];
                compute(kernel, (&mut out[..], [&[x; 32][..], &[y; 32], &samples]));
                let open = open_lanes(kernel, &[x; 32], &out);
                for (lane, &word) in out.iter().enumerate() {
                    let operands = [x, y, samples[lane]].map(|w| Vector::exact(32, [w.into()]));
                    let operands = &operands[..op.info().operands.len()];
                    let is_open = open >> lane & 1 == 1;
                    let strictness =
                        if is_open { Strictness::Lenient } else { Strictness::AnyChoice };
                    let wanted = meaning.component(operands, bits, 0, strictness);
                    let is_boolean = op.info().result.base == BaseType::Bool;
                    let word = if is_boolean { word.wrapping_neg() } else { word };
                    let found = Component::exact(truncate(word.into(), bits));
                    let are_nan = wanted.certainty == Certainty::SomeNan && float(word).is_nan();
                    assert!(found == wanted || is_open && are_nan, "{op:?} of {operands:x?}");
                    compared += 1;
                }
            }
        }
        assert!(compared > 500_000);
    }
}
