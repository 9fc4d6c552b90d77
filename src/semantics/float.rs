//! Floating-point arithmetic.

use super::Rounding::{self, *};
use super::{Domain, Float, Formula, Integer, Operands};
use crate::ir::AluOp::{self, *};
use crate::ir::{AluFlags, smallest_normal};
use std::f64::consts::TAU;

pub fn rule<D: Domain>(family: AluOp) -> Option<Formula<D>> {
    Some(match family {
        Fadd => |a| a.float(add(a, a.f(0), a.f(1))),
        Fsub => |a| a.float(add(a, a.f(0), -a.f(1))),
        Fmul => |a| a.float(multiply(a, a.f(0), a.f(1))),
        Fdiv => |a| a.float(a.f(0) / a.f(1)),
        Frcp => |a| a.float(a.real(1.0) / a.f(0)),
        Fsqrt => |a| a.float(a.f(0).sqrt()),
        Frsq => |a| a.float(a.real(1.0) / round(a, a.f(0).sqrt())),
        Ffma | FfmaWeak => |a| a.float(fused(a)),
        Fmad => |a| a.float(add(a, a.stored(multiply(a, a.f(0), a.f(1))), a.f(2))),
        Flrp => |a| {
            a.float(round(a, a.f(0) * round(a, a.real(1.0) - a.f(2))) + round(a, a.f(1) * a.f(2)))
        },
        Fmod => |a| remainder(a, Down),
        Frem => |a| remainder(a, TowardZero),
        FmulRtz => |a| a.float((a.f(0) * a.f(1)).rounded(32, TowardZero)),

        // Direct3D 9's multiplication: zero times anything is zero.
        Fmulz => |a| a.float(legacy_product(a)),
        Ffmaz => |a| {
            let fused = a.unless(0, |a| a.f(0).fused(a.f(1), a.f(2), a.bits, a.rounding()));
            a.float(Float::choose(a.unless(0, has_zero), a.stored(a.real(0.0) + a.f(2)), fused))
        },
        Fmadz => |a| a.float(add(a, legacy_product(a), a.f(2))),

        Fneg => |a| with_sign(a, |value, sign| value ^ sign),
        Fabs => |a| with_sign(a, |value, sign| value & !sign),
        Fcanonicalize => |a| a.float(a.f(0)),
        Fsign => |a| a.float(sign(a, a.f(0))),
        Fmin => |a| a.float(minimum(a.f(0), a.f(1))),
        Fmax => |a| a.float(maximum(a.f(0), a.f(1))),
        Fsat => |a| a.float(clamp(a, a.f(0), 0.0)),
        FsatSigned => |a| a.float(clamp(a, a.f(0), -1.0)),
        FclampPos => |a| a.float(maximum(a.f(0), a.real(0.0))),
        Fcsel => |a| a.flushed(a.select(|a| a.f(0).eq(a.real(0.0)).no()), a.bits),
        FcselGe => |a| a.flushed(a.select(|a| a.real(0.0).le(a.f(0))), a.bits),
        FcselGt => |a| a.flushed(a.select(|a| a.real(0.0).lt(a.f(0))), a.bits),

        Ffloor => |a| a.float(a.f(0).integral(Down)),
        Fceil => |a| a.float(a.f(0).integral(Up)),
        Ftrunc => |a| a.float(a.f(0).integral(TowardZero)),
        FroundEven => |a| a.float(a.f(0).integral(Nearest)),
        Ffract => |a| a.float(a.f(0) - a.f(0).integral(Down)),
        Fquantize2f16 => |a| a.float(flush_half(a, a.f(0), a.f(0).rounded(16, Nearest))),
        FrexpSig => |a| a.float(a.f(0).frexp().0),
        FrexpExp => |a| a.f(0).frexp().1,
        Ldexp => scale,

        // These two have single precision at most.
        Fexp2 => |a| function(a, "exp2", |x, _| libm::exp2f(x as f32).into()),
        Flog2 => |a| function(a, "log2", |x, _| (libm::log2((x as f32).into()) as f32).into()),
        Fpow => |a| function(a, "pow", libm::pow),
        Fsin => |a| function(a, "sin", |x, _| libm::sin(x)),
        Fcos => |a| function(a, "cos", |x, _| libm::cos(x)),
        FsinNormalized2Pi => |a| function(a, "sin of turns", |x, _| libm::sin(x * TAU)),
        FcosNormalized2Pi => |a| function(a, "cos of turns", |x, _| libm::cos(x * TAU)),

        Fsum2 => |a| a.float(sum(a, a.components().map(|component| a.f_at(0, component)))),
        Fdph => |a| {
            a.float(sum(a, a.components().map(|component| product(a, component))) + a.f_at(1, 3))
        },
        // As Mesa's constant folder has it: from the last component, and in floats for halves.
        Fdot2 => |a| a.float(sum(a, a.components().rev().map(|component| product(a, component)))),
        _ => return None,
    })
}

/// Rounds a step on the way. Mesa computes halves as floats.
fn round<D: Domain>(a: &Operands<D>, value: D::Float) -> D::Float {
    value.rounded(a.bits.max(32), Nearest)
}

fn function<D: Domain>(a: &Operands<D>, name: &'static str, plain: fn(f64, f64) -> f64) -> D::Int {
    a.float(a.f(0).transcendental(a.f(a.count().saturating_sub(1)), name, plain))
}

/// A result that overflows or is denormal is not promised, and Mesa makes it zero.
fn scale<D: Domain>(a: &Operands<D>) -> D::Int {
    let value = round(a, a.f(0).ldexp(a.i(1)));
    let is_normal = value.is_finite() & a.real(smallest_normal(a.bits.max(32))).le(value.abs());
    let result = a.float(Float::choose(is_normal, value, zero_like(a, a.f(0))));
    a.only_if(is_normal | value.eq(a.real(0.0)), result)
}

fn add<D: Domain>(a: &Operands<D>, x: D::Float, y: D::Float) -> D::Float {
    match (a.bits, a.rounding()) {
        (32, TowardZero) => (x + y).rounded(32, TowardZero),
        (64, TowardZero) => x.fused(a.real(1.0), y, 64, TowardZero),
        _ => x + y,
    }
}

fn multiply<D: Domain>(a: &Operands<D>, x: D::Float, y: D::Float) -> D::Float {
    match (a.bits, a.rounding()) {
        (32, TowardZero) => (x * y).rounded(32, TowardZero),
        (64, TowardZero) => x.fused(y, a.real(-0.0), 64, TowardZero),
        _ => x * y,
    }
}

fn fused<D: Domain>(a: &Operands<D>) -> D::Float {
    a.f(0).fused(a.f(1), a.f(2), a.bits, a.rounding())
}

fn legacy_product<D: Domain>(a: &Operands<D>) -> D::Float {
    a.unless(0, |a| Float::choose(has_zero(a), a.real(0.0), a.stored(multiply(a, a.f(0), a.f(1)))))
}

fn remainder<D: Domain>(a: &Operands<D>, rounding: Rounding) -> D::Int {
    a.float(a.f(0) - round(a, a.f(1) * round(a, a.f(0) / a.f(1)).integral(rounding)))
}

fn sum<D: Domain>(a: &Operands<D>, terms: impl Iterator<Item = D::Float>) -> D::Float {
    terms.reduce(|total, term| round(a, total + term)).unwrap_or(a.real(0.0))
}

fn product<D: Domain>(a: &Operands<D>, component: usize) -> D::Float {
    round(a, a.f_at(0, component) * a.f_at(1, component))
}

/// What the `fmul`s and `fadd`s compute that a dot product is lowered to.
pub fn lowered_dot<D: Domain>(a: &Operands<D>) -> D::Int {
    let product = |component| a.stored(multiply(a, a.f_at(0, component), a.f_at(1, component)));
    let products = dot_order(a.components().len() as u8, a.flags).map(usize::from).map(product);
    a.float(
        products.reduce(|total, product| a.stored(add(a, total, product))).unwrap_or(a.real(0.0)),
    )
}

fn has_zero<D: Domain>(a: &Operands<D>) -> D::Int {
    a.f(0).eq(a.real(0.0)) | a.f(1).eq(a.real(0.0))
}

/// Changes the sign bit alone, also of a NaN.
fn with_sign<D: Domain>(a: &Operands<D>, change: fn(D::Int, D::Int) -> D::Int) -> D::Int {
    let value = a.flushed(a.copy_at(0, a.component), a.bits);
    a.nan_if(a.f(0).is_nan(), change(value, a.int(1) << a.bits.saturating_sub(1)))
}

fn sign<D: Domain>(a: &Operands<D>, value: D::Float) -> D::Float {
    let unit = Float::choose(value.has_sign(), a.real(-1.0), a.real(1.0));
    Float::choose(value.is_nan(), a.real(0.0), Float::choose(value.eq(a.real(0.0)), value, unit))
}

/// A NaN loses against a number, and -0 is below +0.
fn minimum<F: Float>(x: F, y: F) -> F {
    let is_below = x.lt(y) | x.eq(y) & x.has_sign();
    F::choose(y.is_nan() | is_below, x, y)
}

fn maximum<F: Float>(x: F, y: F) -> F {
    -minimum(-x, -y)
}

/// Between `low` and 1. A NaN becomes `low`.
pub fn clamp<D: Domain>(a: &Operands<D>, value: D::Float, low: f64) -> D::Float {
    minimum(maximum(value, a.real(low)), a.real(1.0))
}

fn zero_like<D: Domain>(a: &Operands<D>, value: D::Float) -> D::Float {
    Float::choose(value.has_sign(), a.real(-0.0), a.real(0.0))
}

/// Zero if `value` is below the least normal half, and else `otherwise`.
pub fn flush_half<D: Domain>(a: &Operands<D>, value: D::Float, otherwise: D::Float) -> D::Float {
    Float::choose(value.abs().lt(a.real(smallest_normal(16))), zero_like(a, value), otherwise)
}

/// The order in which a lowered dot product is added up: from the last component, unless it is exact.
pub fn dot_order(components: u8, flags: AluFlags) -> impl Iterator<Item = u8> {
    let is_exact = flags.intersects(AluFlags::EXACT);
    (0..components).map(move |step| if is_exact { step } else { components - 1 - step })
}
