//! Conversions. The size in a name such as `u2f16` is the result's own, so rules need not know it.

use super::integer::{saturate_signed, saturate_unsigned};
use super::{Operands, Rule, without_size};
use crate::ir::half_bits;

pub fn rule(name: &str) -> Option<Rule> {
    let (conversion, mode) = name.split_once('_').unwrap_or((name, ""));
    // "Medium precision" is 16 bits.
    Some(match (without_size(conversion.trim_end_matches("mp")), mode) {
        ("u2u" | "b2b" | "i2b", "") => |a| a.u(0),
        ("i2i", "") => |a| a.i(0) as u64,
        ("b2i", "") => |a| (a.u(0) != 0).into(),
        ("b2f", "") => |a| a.float((a.u(0) != 0).into()),
        ("f2b", "") => |a| (a.f(0) != 0.0).into(),
        ("i2f", "") => |a| from_integer(a, a.i(0)),
        ("u2f", "") => |a| from_integer(a, a.u(0).into()),
        ("f2f", "" | "rtne") => |a| a.float(a.f(0)),
        ("f2f", "rtz") => |a| to_half(a, f64::trunc),
        ("f2f", "rd") => |a| to_half(a, f64::floor),
        ("f2f", "ru") => |a| to_half(a, f64::ceil),
        ("f2i", "") => |a| to_integer(a, a.f(0), saturate_signed),
        ("f2u", "") => |a| to_integer(a, a.f(0), saturate_unsigned),
        ("f2i", "rtne") => |a| to_integer(a, a.f(0).round_ties_even(), saturate_signed),
        ("f2u", "rtne") => |a| to_integer(a, a.f(0).round_ties_even(), saturate_unsigned),
        ("f2i", "sat") => |a| saturate_signed(a.f(0) as i128, a.bits),
        ("f2u", "sat") => |a| saturate_unsigned(a.f(0) as i128, a.bits),
        _ => return None,
    })
}

fn from_integer(a: &Operands, value: i128) -> u64 {
    // By way of a double, a large integer would be rounded twice.
    a.float(if a.bits == 32 { (value as f32).into() } else { value as f64 })
}

fn to_half(a: &Operands, round: fn(f64) -> f64) -> u64 {
    if a.f(0).is_nan() { a.float(f64::NAN) } else { half_bits(a.f(0), round) }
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
