//! Conversions. The size in a name such as `u2f16` is the result's own, so rules need not know it.

use super::integer::{saturate_signed, saturate_unsigned};
use super::{Operands, Rule};
use crate::ir::AluOp::{self, *};
use crate::ir::half_bits;

pub fn rule(family: AluOp) -> Option<Rule> {
    Some(match family {
        U2u32 | B2b32 | I2b32 => |a| a.u(0),
        I2i32 => |a| a.i(0) as u64,
        B2i32 => |a| (a.u(0) != 0).into(),
        B2f32 => |a| a.float((a.u(0) != 0).into()),
        F2b32 => |a| (a.f(0) != 0.0).into(),
        I2f32 => |a| from_integer(a, a.i(0)),
        U2f32 => |a| from_integer(a, a.u(0).into()),
        F2f32 => |a| a.float(if a.bits == 32 { a.single(a.f(0)) } else { a.f(0) }),
        F2f16Rtne => |a| to_half(a, f64::round_ties_even),
        F2f16Rtz => |a| to_half(a, f64::trunc),
        F2f16Rd => |a| to_half(a, f64::floor),
        F2f16Ru => |a| to_half(a, f64::ceil),
        F2i32 => |a| to_integer(a, a.f(0), saturate_signed),
        F2u32 => |a| to_integer(a, a.f(0), saturate_unsigned),
        F2i32Rtne => |a| to_integer(a, a.f(0).round_ties_even(), saturate_signed),
        F2u32Rtne => |a| to_integer(a, a.f(0).round_ties_even(), saturate_unsigned),
        F2i32Sat => |a| saturate_signed(a.f(0) as i128, a.bits),
        F2u32Sat => |a| saturate_unsigned(a.f(0) as i128, a.bits),
        _ => return None,
    })
}

fn from_integer(a: &Operands, value: i128) -> u64 {
    // By way of a double, a large integer would be rounded twice.
    a.float(if a.bits == 32 { (value as f32).into() } else { value as f64 })
}

fn to_half(a: &Operands, round: fn(f64) -> f64) -> u64 {
    if a.f(0).is_nan() { a.float(f64::NAN) } else { a.flushed(half_bits(a.f(0), round), 16) }
}

/// The integer must be able to hold the value. If not, the result is that of an x86 processor.
fn to_integer(a: &Operands, value: f64, saturate: fn(i128, u8) -> u64) -> u64 {
    let whole = value as i128;
    let nearest = saturate(whole, a.bits);
    if value.abs() <= u64::MAX as f64 && nearest == whole as u64 {
        return nearest;
    }
    let wraps = saturate(-1, a.bits) == 0 && value.is_finite();
    a.only_if(false, if wraps { whole as u64 } else { saturate(i128::MIN, a.bits) })
}
