//! Conversions. The size in a name such as `u2f16` is the result's own, so rules need not know it.

use super::Rounding::{self, *};
use super::integer::{saturate_signed, saturate_unsigned};
use super::{Domain, Float, Formula, Integer, Operands};
use crate::ir::AluOp::{self, *};

pub fn rule<D: Domain>(family: AluOp) -> Option<Formula<D>> {
    Some(match family {
        U2u32 | B2b32 | I2b32 => |a| a.u(0),
        I2i32 => |a| a.i(0),
        B2i32 => |a| a.u(0).is_zero().no(),
        B2f32 => |a| a.float_truth(a.u(0).is_zero().no()),
        F2b32 => |a| a.f(0).eq(a.real(0.0)).no(),

        I2f32 => |a| a.float(Float::from_integer(a.i(0), a.bits)),
        U2f32 => |a| a.float(Float::from_integer(a.u(0), a.bits)),
        F2f32 => |a| a.float(if a.bits == 32 { a.f(0).rounded(32, a.rounding()) } else { a.f(0) }),
        F2f16Rtne => |a| to_half(a, Nearest),
        F2f16Rtz => |a| to_half(a, TowardZero),
        F2f16Rd => |a| to_half(a, Down),
        F2f16Ru => |a| to_half(a, Up),

        F2i32 => |a| to_signed(a, a.f(0)),
        F2u32 => |a| to_unsigned(a, a.f(0)),
        F2i32Rtne => |a| to_signed(a, a.f(0).integral(Nearest)),
        F2u32Rtne => |a| to_unsigned(a, a.f(0).integral(Nearest)),
        F2i32Sat => |a| saturate_signed(a.f(0).to_integer(), a.bits),
        F2u32Sat => |a| saturate_unsigned(a.f(0).to_integer(), a.bits),
        _ => return None,
    })
}

fn to_half<D: Domain>(a: &Operands<D>, rounding: Rounding) -> D::Int {
    a.float(a.f(0).rounded(16, rounding))
}

/// The integer must be able to hold the value. If not, the result is that of an x86 processor.
fn to_signed<D: Domain>(a: &Operands<D>, value: D::Float) -> D::Int {
    let whole = value.to_integer();
    let fits = value.is_finite() & whole.signed(a.bits).eq(whole);
    a.only_if(fits, fits.choose(whole, a.int(1) << a.bits.saturating_sub(1)))
}

fn to_unsigned<D: Domain>(a: &Operands<D>, value: D::Float) -> D::Int {
    let whole = value.to_integer();
    a.only_if(
        value.is_finite() & whole.low(a.bits).eq(whole),
        value.is_finite().choose(whole, a.int(0)),
    )
}
