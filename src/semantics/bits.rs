//! Logic, shifts and bit fields.

use super::{Operands, Rule};
use crate::ir::AluOp::{self, *};
use crate::ir::{sign_extend, truncate};

pub fn rule(family: AluOp) -> Option<Rule> {
    Some(match family {
        Inot => |a| !a.u(0),
        Iand => |a| a.unless(0, |a| a.u(0) & a.u(1)),
        Ior => |a| a.unless(u64::MAX, |a| a.u(0) | a.u(1)),
        Ixor => |a| a.u(0) ^ a.u(1),
        BitfieldSelect => |a| merge(a.u(0), a.u(1), a.u(2)),

        Ishl => |a| a.u(0) << distance(a, 1),
        Ushr => |a| a.u(0) >> distance(a, 1),
        Ishr => |a| (a.i(0) >> distance(a, 1)) as u64,
        Urol => |a| funnel(a.u(0), a.u(0), a.bits, a.bits - distance(a, 1)),
        Uror => |a| funnel(a.u(0), a.u(0), a.bits, distance(a, 1)),
        Shfr => |a| funnel(a.u(0), a.u(1), a.bits, distance(a, 2)),
        Bitnz => |a| (a.u(0) >> distance(a, 1)) & 1,
        Bitz => |a| !(a.u(0) >> distance(a, 1)) & 1,

        BitCount => |a| a.u(0).count_ones().into(),
        BitfieldReverse => |a| a.u(0).reverse_bits() >> (64 - a.bits.clamp(1, 64)),
        Uclz => |a| (a.u(0) as u32).leading_zeros().into(),
        FindLsb => |a| position(a.u(0), u64::trailing_zeros),
        UfindMsb => |a| position(a.u(0), u64::ilog2),
        IfindMsb => |a| position(without_sign(a), u64::ilog2),
        UfindMsbRev => |a| position(top_aligned(a, a.u(0)), u64::leading_zeros),
        IfindMsbRev => |a| position(top_aligned(a, without_sign(a)), u64::leading_zeros),

        // These four look only at the low five bits of an offset or a width.
        Bfm => |a| truncate(u64::MAX, low_five(a, 0)) << low_five(a, 1),
        Bfi => |a| merge(a.u(0), a.u(1) << (a.u(0).trailing_zeros() % 64), a.u(2)),
        Ubfe => |a| truncate(a.u(0) >> low_five(a, 1), low_five(a, 2)),
        Ibfe => |a| signed_field((a.i(0) >> low_five(a, 1)) as u64, low_five(a, 2)),

        UbitfieldExtract => |a| field(a, 1, |offset, width| truncate(a.u(0) >> offset, width)),
        IbitfieldExtract => |a| field(a, 1, |offset, width| signed_field(a.u(0) >> offset, width)),
        BitfieldInsert => |a| {
            field(a, 2, |offset, width| {
                merge(truncate(u64::MAX, width) << offset, a.u(1) << offset, a.u(0))
            })
        },
        ExtractU8 => |a| truncate(a.u(0) >> part(a, 8), 8),
        ExtractU16 => |a| truncate(a.u(0) >> part(a, 16), 16),
        ExtractI8 => |a| signed_field(a.u(0) >> part(a, 8), 8),
        ExtractI16 => |a| signed_field(a.u(0) >> part(a, 16), 16),
        InsertU8 => |a| truncate(a.u(0), 8) << part(a, 8),
        InsertU16 => |a| truncate(a.u(0), 16) << part(a, 16),
        _ => return None,
    })
}

/// A shift's distance wraps around at the size of what is shifted.
fn distance(a: &Operands, operand: usize) -> u8 {
    (a.u(operand) % u64::from(a.bits_of(0).clamp(1, 64))) as u8
}

/// Shifts two words right as one.
fn funnel(high: u64, low: u64, bits: u8, distance: u8) -> u64 {
    ((u128::from(high) << bits | u128::from(low)) >> distance) as u64
}

fn merge(mask: u64, inside: u64, outside: u64) -> u64 {
    (mask & inside) | (!mask & outside)
}

/// Where a bit was found, or -1.
fn position(value: u64, find: fn(u64) -> u32) -> u64 {
    if value == 0 { u64::MAX } else { find(value).into() }
}

/// The bits that differ from the sign bit.
fn without_sign(a: &Operands) -> u64 {
    a.i(0).max(!a.i(0)) as u64
}

fn top_aligned(a: &Operands, value: u64) -> u64 {
    value << (64 - a.bits_of(0).clamp(1, 64))
}

fn low_five(a: &Operands, operand: usize) -> u8 {
    (a.u(operand) & 31) as u8
}

fn signed_field(value: u64, width: u8) -> u64 {
    if width == 0 { 0 } else { sign_extend(value, width) as u64 }
}

/// Works on the field that an offset and a width name. It must not stick out of the word.
fn field(a: &Operands, first: usize, rule: impl Fn(u8, u8) -> u64) -> u64 {
    let (offset, width) = (a.u(first), a.u(first + 1));
    let fits = width == 0 || offset.saturating_add(width) <= a.bits.into();
    a.only_if(fits, rule((offset % 64) as u8, if fits { width } else { width % 64 } as u8))
}

/// Where the byte or half word starts that the second operand counts to.
fn part(a: &Operands, bits: u64) -> u64 {
    let start = a.u(1).saturating_mul(bits);
    a.only_if(start < a.bits.into(), start % 64)
}
