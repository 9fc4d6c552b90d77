//! Packing several values into one word, the first in its lowest bits, and unpacking them.

use super::Rounding::*;
use super::float::{clamp, flush_half};
use super::integer::{saturate_signed, saturate_unsigned};
use super::{Domain, Float, Formula, Integer, Operands};
use crate::ir::AluOp::{self, *};

pub fn rule<D: Domain>(family: AluOp) -> Option<Formula<D>> {
    Some(match family {
        Pack32_2x16 | Pack32_4x8 | Pack64_2x32 | Pack64_4x16 | PackUvec2ToUint
        | PackUvec4ToUint => |a| pack(a, |component, _| a.u_at(0, component)),
        Pack32_2x16Split | Pack32_4x8Split | Pack64_2x32Split => {
            |a| join(a, a.count(), |operand, _| a.u(operand))
        }
        PackSint2x16 => |a| pack(a, |component, bits| saturate_signed(a.i_at(0, component), bits)),
        PackUint2x16 => {
            |a| pack(a, |component, bits| saturate_unsigned(a.u_at(0, component), bits))
        }
        PackHalf2x16 => |a| pack(a, |component, _| a.f_at(0, component).to_bits(16, Nearest)),
        PackHalf2x16Split => |a| join(a, 2, |operand, _| a.f(operand).to_bits(16, Nearest)),
        PackHalf2x16RtzSplit => |a| join(a, 2, |operand, _| a.f(operand).to_bits(16, TowardZero)),
        PackUnorm2x16 | PackUnorm4x8 => {
            |a| pack(a, |component, bits| normalized(a, component, 0.0, bits))
        }
        PackSnorm2x16 | PackSnorm4x8 => {
            |a| pack(a, |component, bits| normalized(a, component, -1.0, bits - 1))
        }

        Unpack32_2x16 | Unpack32_4x8 | Unpack64_2x32 | Unpack64_4x16 => |a| field(a, a.bits),
        Unpack32_2x16SplitX | Unpack64_2x32SplitX => |a| a.u(0),
        Unpack32_2x16SplitY | Unpack64_2x32SplitY => |a| a.u(0) >> a.bits,
        UnpackHalf2x16 => |a| half(a, field(a, 16)),
        UnpackHalf2x16SplitX => |a| half(a, a.u(0)),
        UnpackHalf2x16SplitY => |a| half(a, a.u(0) >> 16),
        UnpackHalf2x16FlushToZero => |a| flushed_half(a, field(a, 16)),
        UnpackHalf2x16SplitXFlushToZero => |a| flushed_half(a, a.u(0)),
        UnpackHalf2x16SplitYFlushToZero => |a| flushed_half(a, a.u(0) >> 16),
        UnpackUnorm2x16 => |a| fraction(a, field(a, 16), 16),
        UnpackUnorm4x8 => |a| fraction(a, field(a, 8), 8),
        UnpackSnorm2x16 => |a| fraction(a, field(a, 16).signed(16), 15),
        UnpackSnorm4x8 => |a| fraction(a, field(a, 8).signed(8), 7),
        _ => return None,
    })
}

/// Fills the result with `count` fields of equal size. `field` is given its number and that size.
fn join<D: Domain>(a: &Operands<D>, count: usize, field: impl Fn(usize, u8) -> D::Int) -> D::Int {
    let bits = (a.bits / count.clamp(1, 4) as u8).max(1);
    (0..count.min(4))
        .fold(a.int(0), |word, index| word | field(index, bits).low(bits) << (index as u8 * bits))
}

/// A field for each component of the operand.
fn pack<D: Domain>(a: &Operands<D>, field: impl Fn(usize, u8) -> D::Int) -> D::Int {
    join(a, a.components().len(), field)
}

/// The field of the operand that goes to this component of the result.
fn field<D: Domain>(a: &Operands<D>, bits: u8) -> D::Int {
    (a.u_at(0, 0) >> (a.component as u8).saturating_mul(bits)).low(bits)
}

fn highest(bits: u8) -> i128 {
    (1 << bits) - 1
}

/// The integer that stands for a value between `low` and 1.
fn normalized<D: Domain>(a: &Operands<D>, component: usize, low: f64, bits: u8) -> D::Int {
    let scaled = clamp(a, a.f_at(0, component), low) * a.real(highest(bits) as f64);
    scaled.rounded(32, Nearest).integral(Nearest).to_integer()
}

/// The value between -1 and 1 that an integer stands for.
fn fraction<D: Domain>(a: &Operands<D>, whole: D::Int, bits: u8) -> D::Int {
    let whole = D::Float::from_integer(whole.max(a.int(-highest(bits))), 32).rounded(32, Nearest);
    a.float(whole / a.real(highest(bits) as f64))
}

fn half<D: Domain>(a: &Operands<D>, bits: D::Int) -> D::Int {
    a.float(Float::from_bits(a.flushed(bits.low(16), 16), 16))
}

fn flushed_half<D: Domain>(a: &Operands<D>, bits: D::Int) -> D::Int {
    let value = Float::from_bits(bits.low(16), 16);
    a.float(flush_half(a, value, value))
}
