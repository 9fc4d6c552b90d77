//! Floating-point arithmetic. It is done in doubles and then rounded, which for `+ - * / sqrt` gives
//! the correctly rounded half or float. `libm` gives the same bits natively and in WebAssembly.

use super::{Operands, Rule, without_size};
use crate::ir::{float_bits, float_value, smallest_normal};
use std::f64::consts::TAU;

pub fn rule(name: &str) -> Option<Rule> {
    Some(match name {
        "fadd" => |a| a.float(a.f(0) + a.f(1)),
        "fsub" => |a| a.float(a.f(0) - a.f(1)),
        "fmul" => |a| a.float(a.f(0) * a.f(1)),
        "fdiv" => |a| a.float(a.f(0) / a.f(1)),
        "frcp" => |a| a.float(a.f(0).recip()),
        "fsqrt" => |a| a.float(a.f(0).sqrt()),
        "frsq" => |a| a.float(round(a, a.f(0).sqrt()).recip()),
        "ffma" | "ffma_weak" => |a| a.float(fused(a, a.f(0), a.f(1))),
        "fmad" => |a| a.float(float_value(float_bits(a.f(0) * a.f(1), a.bits), a.bits) + a.f(2)),
        "flrp" => {
            |a| a.float(round(a, a.f(0) * round(a, 1.0 - a.f(2))) + round(a, a.f(1) * a.f(2)))
        }
        "fmod" => |a| remainder(a, f64::floor),
        "frem" => |a| remainder(a, f64::trunc),
        "fmul_rtz" => |a| a.float(toward_zero(a.f(0) * a.f(1))),

        // Direct3D 9's multiplication: zero times anything is zero.
        "fmulz" => |a| a.float(if has_zero(a) { 0.0 } else { a.f(0) * a.f(1) }),
        "ffmaz" => |a| a.float(if has_zero(a) { 0.0 + a.f(2) } else { fused(a, a.f(0), a.f(1)) }),
        "fmadz" => |a| a.float(if has_zero(a) { 0.0 } else { round(a, a.f(0) * a.f(1)) } + a.f(2)),

        "fneg" => |a| with_sign(a, |value, sign| value ^ sign),
        "fabs" => |a| with_sign(a, |value, sign| value & !sign),
        "fcanonicalize" => |a| a.float(a.f(0)),
        "fsign" => |a| a.float(sign(a.f(0))),
        "fmin" => |a| a.float(minimum(a.f(0), a.f(1))),
        "fmax" => |a| a.float(maximum(a.f(0), a.f(1))),
        "fsat" => |a| a.float(clamp(a.f(0), 0.0, 1.0)),
        "fsat_signed" => |a| a.float(clamp(a.f(0), -1.0, 1.0)),
        "fclamp_pos" => |a| a.float(maximum(a.f(0), 0.0)),
        "fcsel" => |a| a.select(|a| a.f(0) != 0.0),
        "fcsel_ge" => |a| a.select(|a| a.f(0) >= 0.0),
        "fcsel_gt" => |a| a.select(|a| a.f(0) > 0.0),

        "ffloor" => |a| a.float(a.f(0).floor()),
        "fceil" => |a| a.float(a.f(0).ceil()),
        "ftrunc" => |a| a.float(a.f(0).trunc()),
        "fround_even" => |a| a.float(a.f(0).round_ties_even()),
        "ffract" => |a| a.float(a.f(0) - a.f(0).floor()),
        "fquantize2f16" => |a| a.float(quantize(a.f(0))),

        "frexp_sig" => |a| a.float(libm::frexp(a.f(0)).0),
        "frexp_exp" => |a| if a.f(0).is_finite() { libm::frexp(a.f(0)).1 as u64 } else { 0 },
        "ldexp" => scale,
        // These two have single precision at most.
        "fexp2" => |a| a.float(libm::exp2f(a.f(0) as f32).into()),
        "flog2" => |a| a.float(libm::log2f(a.f(0) as f32).into()),
        "fpow" => |a| a.float(libm::pow(a.f(0), a.f(1))),
        "fsin" => |a| a.float(libm::sin(a.f(0))),
        "fcos" => |a| a.float(libm::cos(a.f(0))),
        "fsin_normalized_2_pi" => |a| a.float(libm::sin(a.f(0) * TAU)),
        "fcos_normalized_2_pi" => |a| a.float(libm::cos(a.f(0) * TAU)),
        _ => match without_size(name.trim_end_matches("_replicated")) {
            "fsum" => |a| a.float(sum(a, |component| a.f_at(0, component))),
            "fdot" => |a| a.float(dot(a)),
            "fdph" => |a| a.float(dot(a) + a.f_at(1, 3)),
            _ => return None,
        },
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

/// `x * y` plus the third operand, rounded once.
fn fused(a: &Operands, x: f64, y: f64) -> f64 {
    match a.bits {
        32 => libm::fmaf(x as f32, y as f32, a.f(2) as f32).into(),
        _ => libm::fma(x, y, a.f(2)),
    }
}

fn remainder(a: &Operands, to_integer: fn(f64) -> f64) -> u64 {
    a.float(a.f(0) - round(a, a.f(1) * to_integer(round(a, a.f(0) / a.f(1)))))
}

/// Adds from the left.
fn sum(a: &Operands, term: impl Fn(usize) -> f64) -> f64 {
    a.components().map(term).reduce(|total, term| round(a, total + term)).unwrap_or_default()
}

fn dot(a: &Operands) -> f64 {
    sum(a, |component| round(a, a.f_at(0, component) * a.f_at(1, component)))
}

fn has_zero(a: &Operands) -> bool {
    a.f(0) == 0.0 || a.f(1) == 0.0
}

/// Changes the sign bit alone, also of a NaN.
fn with_sign(a: &Operands, change: fn(u64, u64) -> u64) -> u64 {
    let value = change(a.copy_at(0, a.component), float_bits(-0.0, a.bits));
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

/// The float next to an exact product, on the side of zero.
fn toward_zero(exact: f64) -> f64 {
    let nearest = exact as f32;
    let overshoots = f64::from(nearest).abs() > exact.abs();
    (if overshoots { f32::from_bits(nearest.to_bits() - 1) } else { nearest }).into()
}

fn quantize(value: f64) -> f64 {
    match value.abs() < smallest_normal(16) {
        true => 0_f64.copysign(value),
        false => float_value(float_bits(value, 16), 16),
    }
}
