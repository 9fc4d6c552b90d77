//! Logic, shifts and bit fields.

use super::{Operands, Rule};
use crate::ir::{sign_extend, truncate};

pub fn rule(name: &str) -> Option<Rule> {
    Some(match name {
        "inot" => |a| !a.u(0),
        "iand" => |a| a.unless(0, |a| a.u(0) & a.u(1)),
        "ior" => |a| a.unless(u64::MAX, |a| a.u(0) | a.u(1)),
        "ixor" => |a| a.u(0) ^ a.u(1),
        "bitfield_select" => |a| merge(a.u(0), a.u(1), a.u(2)),

        "ishl" => |a| a.u(0) << distance(a, 1),
        "ushr" => |a| a.u(0) >> distance(a, 1),
        "ishr" => |a| (a.i(0) >> distance(a, 1)) as u64,
        "urol" => |a| funnel(a.u(0), a.u(0), a.bits, a.bits - distance(a, 1)),
        "uror" => |a| funnel(a.u(0), a.u(0), a.bits, distance(a, 1)),
        "shfr" => |a| funnel(a.u(0), a.u(1), a.bits, distance(a, 2)),
        "bitnz" | "bitnz8" | "bitnz16" | "bitnz32" => |a| (a.u(0) >> distance(a, 1)) & 1,
        "bitz" | "bitz8" | "bitz16" | "bitz32" => |a| !(a.u(0) >> distance(a, 1)) & 1,

        "bit_count" => |a| a.u(0).count_ones().into(),
        "bitfield_reverse" => |a| a.u(0).reverse_bits() >> (64 - a.bits.clamp(1, 64)),
        "uclz" => |a| (a.u(0) as u32).leading_zeros().into(),
        "find_lsb" => |a| position(a.u(0), u64::trailing_zeros),
        "ufind_msb" => |a| position(a.u(0), u64::ilog2),
        "ifind_msb" => |a| position(without_sign(a), u64::ilog2),
        "ufind_msb_rev" => |a| position(top_aligned(a, a.u(0)), u64::leading_zeros),
        "ifind_msb_rev" => |a| position(top_aligned(a, without_sign(a)), u64::leading_zeros),

        // These four look only at the low five bits of an offset or a width.
        "bfm" => |a| truncate(u64::MAX, low_five(a, 0)) << low_five(a, 1),
        "bfi" => |a| merge(a.u(0), a.u(1) << (a.u(0).trailing_zeros() % 64), a.u(2)),
        "ubfe" => |a| truncate(a.u(0) >> low_five(a, 1), low_five(a, 2)),
        "ibfe" => |a| signed_field((a.i(0) >> low_five(a, 1)) as u64, low_five(a, 2)),

        "ubitfield_extract" => |a| field(a, 1, |offset, width| truncate(a.u(0) >> offset, width)),
        "ibitfield_extract" => {
            |a| field(a, 1, |offset, width| signed_field(a.u(0) >> offset, width))
        }
        "bitfield_insert" => |a| {
            field(a, 2, |offset, width| {
                merge(truncate(u64::MAX, width) << offset, a.u(1) << offset, a.u(0))
            })
        },
        "extract_u8" => |a| truncate(a.u(0) >> part(a, 8), 8),
        "extract_u16" => |a| truncate(a.u(0) >> part(a, 16), 16),
        "extract_i8" => |a| signed_field(a.u(0) >> part(a, 8), 8),
        "extract_i16" => |a| signed_field(a.u(0) >> part(a, 16), 16),
        "insert_u8" => |a| truncate(a.u(0), 8) << part(a, 8),
        "insert_u16" => |a| truncate(a.u(0), 16) << part(a, 16),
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
