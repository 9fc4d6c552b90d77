//! Moves, selections and integer arithmetic. The caller cuts each result to its size.

use super::{Operands, Rule};
use crate::ir::{sign_extend, truncate};

pub fn rule(name: &str) -> Option<Rule> {
    Some(match name {
        "mov" => |a| a.copy_at(0, a.component),
        "vec2" | "vec3" | "vec4" | "vec5" | "vec8" | "vec16" => |a| a.copy_at(a.component, 0),
        "bcsel" | "b8csel" | "b16csel" | "b32csel" => |a| a.select(|a| a.u(0) != 0),
        "icsel_eqz" => |a| a.select(|a| a.u(0) == 0),
        "i32csel_ge" => |a| a.select(|a| a.i(0) >= 0),
        "i32csel_gt" => |a| a.select(|a| a.i(0) > 0),

        "iadd" => |a| a.u(0).wrapping_add(a.u(1)),
        "iadd3" => |a| (a.i(0) + a.i(1) + a.i(2)) as u64,
        "isub" => |a| a.u(0).wrapping_sub(a.u(1)),
        "ineg" => |a| a.u(0).wrapping_neg(),
        "iabs" => |a| a.i(0).unsigned_abs() as u64,
        "isign" => |a| a.i(0).signum() as u64,
        "imin" => |a| a.i(0).min(a.i(1)) as u64,
        "imax" => |a| a.i(0).max(a.i(1)) as u64,
        "umin" => |a| a.unless(0, |a| a.u(0).min(a.u(1))),
        "umax" => |a| a.unless(u64::MAX, |a| a.u(0).max(a.u(1))),
        "iadd_sat" => |a| saturate_signed(a.i(0) + a.i(1), a.bits),
        "isub_sat" => |a| saturate_signed(a.i(0) - a.i(1), a.bits),
        "uadd_sat" => |a| saturate_unsigned(wide(a, 0) + wide(a, 1), a.bits),
        "usub_sat" => |a| a.u(0).saturating_sub(a.u(1)),
        "uadd_carry" => |a| ((wide(a, 0) + wide(a, 1)) >> a.bits) as u64,
        "usub_borrow" => |a| (a.u(0) < a.u(1)).into(),
        "uabs_isub" => |a| a.i(0).abs_diff(a.i(1)) as u64,
        "uabs_usub" => |a| a.u(0).abs_diff(a.u(1)),
        "ihadd" => |a| ((a.i(0) + a.i(1)) >> 1) as u64,
        "irhadd" => |a| ((a.i(0) + a.i(1) + 1) >> 1) as u64,
        "uhadd" => |a| ((wide(a, 0) + wide(a, 1)) >> 1) as u64,
        "urhadd" => |a| ((wide(a, 0) + wide(a, 1) + 1) >> 1) as u64,

        "imul" | "amul" | "umul_2x32_64" => |a| a.unless(0, |a| a.u(0).wrapping_mul(a.u(1))),
        "imul24_relaxed" | "umul24_relaxed" => |a| a.u(0).wrapping_mul(a.u(1)),
        "imad" | "umad24_relaxed" => |a| (a.i(0) * a.i(1) + a.i(2)) as u64,
        "imul_2x32_64" => |a| (a.i(0) * a.i(1)) as u64,
        "imul_high" => |a| ((a.i(0) * a.i(1)) >> a.bits) as u64,
        "umul_high" => |a| ((u128::from(a.u(0)) * u128::from(a.u(1))) >> a.bits) as u64,
        "imul24" => |a| a.unless(0, |a| (sign_extend(a.u(0), 24) * sign_extend(a.u(1), 24)) as u64),
        "umul24" => |a| low_product(a, 24),
        "umad24" => |a| low_product(a, 24).wrapping_add(a.u(2)),
        "umul_16x16" => |a| low_product(a, 16),
        "umul_low" => |a| low_product(a, a.bits / 2),
        "imul_32x16" => |a| (a.i(0) * i128::from(a.u(1) as i16)) as u64,
        "umul_32x16" => |a| a.u(0).wrapping_mul(a.u(1) & 0xffff),

        // NIR defines a division by zero to give zero.
        "udiv" => |a| a.u(0).checked_div(a.u(1)).unwrap_or(0),
        "umod" => |a| a.u(0).checked_rem(a.u(1)).unwrap_or(0),
        "idiv" => |a| a.i(0).checked_div(a.i(1)).unwrap_or(0) as u64,
        "irem" => |a| a.i(0).checked_rem(a.i(1)).unwrap_or(0) as u64,
        "imod" => |a| modulo(a.i(0), a.i(1)) as u64,
        "udiv_aligned_4" => |a| a.u(0) / 4,

        "sdot_4x8_iadd" => |a| (dot(a, 8, [true, true]) + a.i(2)) as u64,
        "sudot_4x8_iadd" => |a| (dot(a, 8, [true, false]) + a.i(2)) as u64,
        "udot_4x8_uadd" => |a| (dot(a, 8, [false, false]) + a.i(2)) as u64,
        "sdot_2x16_iadd" => |a| (dot(a, 16, [true, true]) + a.i(2)) as u64,
        "udot_2x16_uadd" => |a| (dot(a, 16, [false, false]) + a.i(2)) as u64,
        "sdot_4x8_iadd_sat" => |a| saturate_signed(dot(a, 8, [true, true]) + a.i(2), 32),
        "sudot_4x8_iadd_sat" => |a| saturate_signed(dot(a, 8, [true, false]) + a.i(2), 32),
        "udot_4x8_uadd_sat" => |a| saturate_unsigned(dot(a, 8, [false, false]) + wide(a, 2), 32),
        "sdot_2x16_iadd_sat" => |a| saturate_signed(dot(a, 16, [true, true]) + a.i(2), 32),
        "udot_2x16_uadd_sat" => |a| saturate_unsigned(dot(a, 16, [false, false]) + wide(a, 2), 32),
        _ => return None,
    })
}

pub fn saturate_signed(value: i128, bits: u8) -> u64 {
    let highest = i128::from(truncate(u64::MAX, bits) >> 1);
    value.clamp(-highest - 1, highest) as u64
}

pub fn saturate_unsigned(value: i128, bits: u8) -> u64 {
    value.clamp(0, truncate(u64::MAX, bits).into()) as u64
}

/// An unsigned operand, with room for a carry.
fn wide(a: &Operands, operand: usize) -> i128 {
    a.u(operand).into()
}

fn low_product(a: &Operands, bits: u8) -> u64 {
    truncate(a.u(0), bits) * truncate(a.u(1), bits)
}

/// The remainder that has the divisor's sign.
fn modulo(dividend: i128, divisor: i128) -> i128 {
    let remainder = dividend.checked_rem(divisor).unwrap_or(0);
    if remainder.signum() == -divisor.signum() { remainder + divisor } else { remainder }
}

/// The dot product of two words, each read as a vector of small integers.
fn dot(a: &Operands, bits: u8, is_signed: [bool; 2]) -> i128 {
    let field = |operand: usize, shift: u8| match is_signed[operand] {
        true => i128::from(sign_extend(a.u(operand) >> shift, bits)),
        false => i128::from(truncate(a.u(operand) >> shift, bits)),
    };
    (0..32).step_by(bits.into()).map(|shift| field(0, shift) * field(1, shift)).sum()
}
