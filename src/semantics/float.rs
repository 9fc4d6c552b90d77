//! Floating-point arithmetic. It is done in doubles and then rounded, which for `+ - * / sqrt` gives
//! the correctly rounded half or float. `libm` gives the same bits natively and in WebAssembly.

use super::rounding::{fused_toward_zero, single_toward_zero};
use super::{Operands, Rule};
use crate::ir::AluOp::{self, *};
use crate::ir::{AluFlags, float_bits, float_value, smallest_normal};
use std::f64::consts::TAU;

pub fn rule(family: AluOp) -> Option<Rule> {
    Some(match family {
        Fadd => |a| a.float(add(a, a.f(0), a.f(1))),
        Fsub => |a| a.float(add(a, a.f(0), -a.f(1))),
        Fmul => |a| a.float(multiply(a, a.f(0), a.f(1))),
        Fdiv => |a| a.float(a.f(0) / a.f(1)),
        Frcp => |a| a.float(a.f(0).recip()),
        Fsqrt => |a| a.float(a.f(0).sqrt()),
        Frsq => |a| a.float(round(a, a.f(0).sqrt()).recip()),
        Ffma | FfmaWeak => |a| a.float(fused(a, a.f(0), a.f(1))),
        Fmad => |a| a.float(add(a, a.stored(multiply(a, a.f(0), a.f(1))), a.f(2))),
        Flrp => |a| a.float(round(a, a.f(0) * round(a, 1.0 - a.f(2))) + round(a, a.f(1) * a.f(2))),
        Fmod => |a| remainder(a, f64::floor),
        Frem => |a| remainder(a, f64::trunc),
        FmulRtz => |a| a.float(single_toward_zero(a.f(0) * a.f(1))),

        // Direct3D 9's multiplication: zero times anything is zero.
        Fmulz => |a| a.float(if has_zero(a) { 0.0 } else { multiply(a, a.f(0), a.f(1)) }),
        Ffmaz => |a| a.float(if has_zero(a) { 0.0 + a.f(2) } else { fused(a, a.f(0), a.f(1)) }),
        Fmadz => |a| {
            let product = if has_zero(a) { 0.0 } else { a.stored(multiply(a, a.f(0), a.f(1))) };
            a.float(add(a, product, a.f(2)))
        },

        Fneg => |a| with_sign(a, |value, sign| value ^ sign),
        Fabs => |a| with_sign(a, |value, sign| value & !sign),
        Fcanonicalize => |a| a.float(a.f(0)),
        Fsign => |a| a.float(sign(a.f(0))),
        Fmin => |a| a.float(minimum(a.f(0), a.f(1))),
        Fmax => |a| a.float(maximum(a.f(0), a.f(1))),
        Fsat => |a| a.float(clamp(a.f(0), 0.0, 1.0)),
        FsatSigned => |a| a.float(clamp(a.f(0), -1.0, 1.0)),
        FclampPos => |a| a.float(maximum(a.f(0), 0.0)),
        Fcsel => |a| a.flushed(a.select(|a| a.f(0) != 0.0), a.bits),
        FcselGe => |a| a.flushed(a.select(|a| a.f(0) >= 0.0), a.bits),
        FcselGt => |a| a.flushed(a.select(|a| a.f(0) > 0.0), a.bits),

        Ffloor => |a| a.float(a.f(0).floor()),
        Fceil => |a| a.float(a.f(0).ceil()),
        Ftrunc => |a| a.float(a.f(0).trunc()),
        FroundEven => |a| a.float(a.f(0).round_ties_even()),
        Ffract => |a| a.float(a.f(0) - a.f(0).floor()),
        Fquantize2f16 => |a| a.float(quantize(a.f(0))),

        FrexpSig => |a| a.float(libm::frexp(a.f(0)).0),
        FrexpExp => |a| if a.f(0).is_finite() { libm::frexp(a.f(0)).1 as u64 } else { 0 },
        Ldexp => scale,
        // These two have single precision at most.
        Fexp2 => |a| a.float(libm::exp2f(a.f(0) as f32).into()),
        Flog2 => |a| a.float(libm::log2f(a.f(0) as f32).into()),
        Fpow => |a| a.float(libm::pow(a.f(0), a.f(1))),
        Fsin => |a| a.float(libm::sin(a.f(0))),
        Fcos => |a| a.float(libm::cos(a.f(0))),
        FsinNormalized2Pi => |a| a.float(libm::sin(a.f(0) * TAU)),
        FcosNormalized2Pi => |a| a.float(libm::cos(a.f(0) * TAU)),

        Fsum2 => |a| a.float(sum(a, a.components().map(|component| a.f_at(0, component)))),
        Fdph => |a| {
            a.float(sum(a, a.components().map(|component| product(a, component))) + a.f_at(1, 3))
        },
        Fdot2 => |a| a.float(dot(a)),
        _ => return None,
    })
}

/// Rounds a step on the way. Mesa computes halves as floats.
fn round(a: &Operands, value: f64) -> f64 {
    if a.bits == 64 { value } else { to_single(value) }
}

fn to_single(value: f64) -> f64 {
    (value as f32).into()
}

/// A result that overflows or is denormal is not promised, and Mesa makes it zero.
fn scale(a: &Operands) -> u64 {
    let value = round(a, libm::ldexp(a.f(0), a.i(1) as i32));
    match (smallest_normal(a.bits.max(32))..f64::INFINITY).contains(&value.abs()) {
        true => a.float(value),
        false => a.only_if(value == 0.0, a.float(0_f64.copysign(a.f(0)))),
    }
}

fn add(a: &Operands, x: f64, y: f64) -> f64 {
    match a.bits {
        32 => a.single(x + y),
        64 if a.rounds_toward_zero() => fused_toward_zero(x, 1.0, y),
        _ => x + y,
    }
}

fn multiply(a: &Operands, x: f64, y: f64) -> f64 {
    match a.bits {
        32 => a.single(x * y),
        64 if a.rounds_toward_zero() => fused_toward_zero(x, y, -0.0),
        _ => x * y,
    }
}

/// `x * y` plus the third operand, rounded once.
fn fused(a: &Operands, x: f64, y: f64) -> f64 {
    match a.bits {
        32 if a.rounds_toward_zero() => single_toward_zero(fused_toward_zero(x, y, a.f(2))),
        64 if a.rounds_toward_zero() => fused_toward_zero(x, y, a.f(2)),
        32 => libm::fmaf(x as f32, y as f32, a.f(2) as f32).into(),
        _ => libm::fma(x, y, a.f(2)),
    }
}

fn remainder(a: &Operands, to_integer: fn(f64) -> f64) -> u64 {
    a.float(a.f(0) - round(a, a.f(1) * to_integer(round(a, a.f(0) / a.f(1)))))
}

fn sum(a: &Operands, terms: impl Iterator<Item = f64>) -> f64 {
    terms.reduce(|total, term| round(a, total + term)).unwrap_or_default()
}

/// As Mesa's constant folder has it: from the last component, and in floats for halves.
fn dot(a: &Operands) -> f64 {
    sum(a, a.components().rev().map(|component| product(a, component)))
}

fn product(a: &Operands, component: usize) -> f64 {
    round(a, a.f_at(0, component) * a.f_at(1, component))
}

/// What the `fmul`s and `fadd`s compute that a dot product is lowered to.
pub fn lowered_dot(a: &Operands) -> u64 {
    let product = |component| a.stored(multiply(a, a.f_at(0, component), a.f_at(1, component)));
    let products = dot_order(a.components().len() as u8, a.flags).map(usize::from).map(product);
    a.float(products.reduce(|total, product| a.stored(add(a, total, product))).unwrap_or_default())
}

fn has_zero(a: &Operands) -> bool {
    a.f(0) == 0.0 || a.f(1) == 0.0
}

/// Changes the sign bit alone, also of a NaN.
fn with_sign(a: &Operands, change: fn(u64, u64) -> u64) -> u64 {
    let value = change(a.flushed(a.copy_at(0, a.component), a.bits), float_bits(-0.0, a.bits));
    if a.f(0).is_nan() { a.nan(value) } else { value }
}

fn sign(value: f64) -> f64 {
    match value {
        _ if value.is_nan() => 0.0,
        0.0 => value,
        _ => value.signum(),
    }
}

/// A NaN loses against a number, and -0 is below +0.
fn minimum(x: f64, y: f64) -> f64 {
    if y.is_nan() || (!x.is_nan() && x.total_cmp(&y).is_le()) { x } else { y }
}

fn maximum(x: f64, y: f64) -> f64 {
    -minimum(-x, -y)
}

/// A NaN becomes `low`.
pub fn clamp(value: f64, low: f64, high: f64) -> f64 {
    minimum(maximum(value, low), high)
}

fn quantize(value: f64) -> f64 {
    match value.abs() < smallest_normal(16) {
        true => 0_f64.copysign(value),
        false => float_value(float_bits(value, 16), 16),
    }
}

/// The order in which a lowered dot product is added up: from the last component, unless it is exact.
pub fn dot_order(components: u8, flags: AluFlags) -> impl Iterator<Item = u8> {
    let is_exact = flags.intersects(AluFlags::EXACT);
    (0..components).map(move |step| if is_exact { step } else { components - 1 - step })
}
