//! Packing several values into one word, the first in its lowest bits, and unpacking them.

use super::float::clamp;
use super::integer::{saturate_signed, saturate_unsigned};
use super::{Operands, Rule};
use crate::ir::AluOp::{self, *};
use crate::ir::{float_bits, float_value, half_bits, sign_extend, smallest_normal, truncate};

pub fn rule(family: AluOp) -> Option<Rule> {
    Some(match family {
        Pack32_2x16 | Pack32_4x8 | Pack64_2x32 | Pack64_4x16 | PackUvec2ToUint
        | PackUvec4ToUint => |a| pack(a, |component, _| a.u_at(0, component)),
        Pack32_2x16Split | Pack32_4x8Split | Pack64_2x32Split => {
            |a| join(a, a.count(), |operand, _| a.u(operand))
        }
        PackSint2x16 => |a| pack(a, |component, bits| saturate_signed(a.i_at(0, component), bits)),
        PackUint2x16 => {
            |a| pack(a, |component, bits| saturate_unsigned(a.u_at(0, component).into(), bits))
        }
        PackHalf2x16 => |a| pack(a, |component, _| float_bits(a.f_at(0, component), 16)),
        PackHalf2x16Split => |a| join(a, 2, |operand, _| float_bits(a.f(operand), 16)),
        PackHalf2x16RtzSplit => |a| join(a, 2, |operand, _| half_bits(a.f(operand), f64::trunc)),
        PackUnorm2x16 | PackUnorm4x8 => {
            |a| pack(a, |component, bits| normalized(a.f_at(0, component), 0.0, bits))
        }
        PackSnorm2x16 | PackSnorm4x8 => {
            |a| pack(a, |component, bits| normalized(a.f_at(0, component), -1.0, bits - 1))
        }

        Unpack32_2x16 | Unpack32_4x8 | Unpack64_2x32 | Unpack64_4x16 => |a| field(a, a.bits),
        Unpack32_2x16SplitX | Unpack64_2x32SplitX => |a| a.u(0),
        Unpack32_2x16SplitY | Unpack64_2x32SplitY => |a| a.u(0) >> (a.bits % 64),
        UnpackHalf2x16 => |a| a.float(float_value(a.flushed(field(a, 16), 16), 16)),
        UnpackHalf2x16SplitX => |a| a.float(float_value(a.flushed(truncate(a.u(0), 16), 16), 16)),
        UnpackHalf2x16SplitY => {
            |a| a.float(float_value(a.flushed(truncate(a.u(0) >> 16, 16), 16), 16))
        }
        UnpackHalf2x16FlushToZero => |a| a.float(flushed(field(a, 16))),
        UnpackHalf2x16SplitXFlushToZero => |a| a.float(flushed(a.u(0))),
        UnpackHalf2x16SplitYFlushToZero => |a| a.float(flushed(a.u(0) >> 16)),
        UnpackUnorm2x16 => |a| a.float(field(a, 16) as f64 / highest(16)),
        UnpackUnorm4x8 => |a| a.float(field(a, 8) as f64 / highest(8)),
        UnpackSnorm2x16 => |a| signed_fraction(a, 16),
        UnpackSnorm4x8 => |a| signed_fraction(a, 8),
        _ => return None,
    })
}

/// Fills the result with `count` fields of equal size. `field` is given its number and that size.
fn join(a: &Operands, count: usize, field: impl Fn(usize, u8) -> u64) -> u64 {
    let bits = (a.bits / count.clamp(1, 4) as u8).max(1);
    (0..count.min(4))
        .fold(0, |word, index| word | truncate(field(index, bits), bits) << (index as u8 * bits))
}

/// A field for each component of the operand.
fn pack(a: &Operands, field: impl Fn(usize, u8) -> u64) -> u64 {
    join(a, a.components().len(), field)
}

/// The field of the operand that goes to this component of the result.
fn field(a: &Operands, bits: u8) -> u64 {
    truncate(a.u_at(0, 0).unbounded_shr(a.component as u32 * u32::from(bits)), bits)
}

fn highest(bits: u8) -> f64 {
    truncate(u64::MAX, bits) as f64
}

/// The integer that stands for a value between `low` and 1.
fn normalized(value: f64, low: f64, bits: u8) -> u64 {
    ((clamp(value, low, 1.0) * highest(bits)) as f32).round_ties_even() as i64 as u64
}

fn signed_fraction(a: &Operands, bits: u8) -> u64 {
    a.float((sign_extend(field(a, bits), bits) as f64 / highest(bits - 1)).max(-1.0))
}

fn flushed(half: u64) -> f64 {
    let value = float_value(half, 16);
    if value.abs() < smallest_normal(16) { 0_f64.copysign(value) } else { value }
}
