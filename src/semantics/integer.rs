//! Moves, selections and integer arithmetic. The caller cuts each result to its size.

use super::{Operands, Rule};
use crate::ir::AluOp::{self, *};
use crate::ir::{sign_extend, truncate};

pub fn rule(family: AluOp) -> Option<Rule> {
    Some(match family {
        Mov => |a| a.copy_at(0, a.component),
        Vec2 => |a| a.copy_at(a.component, 0),
        Bcsel => |a| a.select(|a| a.u(0) != 0),
        IcselEqz => |a| a.select(|a| a.u(0) == 0),
        I32cselGe => |a| a.select(|a| a.i(0) >= 0),
        I32cselGt => |a| a.select(|a| a.i(0) > 0),

        Iadd => |a| a.u(0).wrapping_add(a.u(1)),
        Iadd3 => |a| (a.i(0) + a.i(1) + a.i(2)) as u64,
        Isub => |a| a.u(0).wrapping_sub(a.u(1)),
        Ineg => |a| a.u(0).wrapping_neg(),
        Iabs => |a| a.i(0).unsigned_abs() as u64,
        Isign => |a| a.i(0).signum() as u64,
        Imin => |a| a.i(0).min(a.i(1)) as u64,
        Imax => |a| a.i(0).max(a.i(1)) as u64,
        Umin => |a| a.unless(0, |a| a.u(0).min(a.u(1))),
        Umax => |a| a.unless(u64::MAX, |a| a.u(0).max(a.u(1))),
        IaddSat => |a| saturate_signed(a.i(0) + a.i(1), a.bits),
        IsubSat => |a| saturate_signed(a.i(0) - a.i(1), a.bits),
        UaddSat => |a| saturate_unsigned(wide(a, 0) + wide(a, 1), a.bits),
        UsubSat => |a| a.u(0).saturating_sub(a.u(1)),
        UaddCarry => |a| ((wide(a, 0) + wide(a, 1)) >> a.bits) as u64,
        UsubBorrow => |a| (a.u(0) < a.u(1)).into(),
        UabsIsub => |a| a.i(0).abs_diff(a.i(1)) as u64,
        UabsUsub => |a| a.u(0).abs_diff(a.u(1)),
        Ihadd => |a| ((a.i(0) + a.i(1)) >> 1) as u64,
        Irhadd => |a| ((a.i(0) + a.i(1) + 1) >> 1) as u64,
        Uhadd => |a| ((wide(a, 0) + wide(a, 1)) >> 1) as u64,
        Urhadd => |a| ((wide(a, 0) + wide(a, 1) + 1) >> 1) as u64,

        Imul | Amul | Umul2x32_64 => |a| a.unless(0, |a| a.u(0).wrapping_mul(a.u(1))),
        Imul24Relaxed | Umul24Relaxed => |a| a.u(0).wrapping_mul(a.u(1)),
        Imad | Umad24Relaxed => |a| (a.i(0) * a.i(1) + a.i(2)) as u64,
        Imul2x32_64 => |a| (a.i(0) * a.i(1)) as u64,
        ImulHigh => |a| ((a.i(0) * a.i(1)) >> a.bits) as u64,
        UmulHigh => |a| ((u128::from(a.u(0)) * u128::from(a.u(1))) >> a.bits) as u64,
        Imul24 => |a| a.unless(0, |a| (sign_extend(a.u(0), 24) * sign_extend(a.u(1), 24)) as u64),
        Umul24 => |a| low_product(a, 24),
        Umad24 => |a| low_product(a, 24).wrapping_add(a.u(2)),
        Umul16x16 => |a| low_product(a, 16),
        UmulLow => |a| low_product(a, a.bits / 2),
        Imul32x16 => |a| (a.i(0) * i128::from(a.u(1) as i16)) as u64,
        Umul32x16 => |a| a.u(0).wrapping_mul(a.u(1) & 0xffff),

        // NIR defines a division by zero to give zero.
        Udiv => |a| a.u(0).checked_div(a.u(1)).unwrap_or(0),
        Umod => |a| a.u(0).checked_rem(a.u(1)).unwrap_or(0),
        Idiv => |a| a.i(0).checked_div(a.i(1)).unwrap_or(0) as u64,
        Irem => |a| a.i(0).checked_rem(a.i(1)).unwrap_or(0) as u64,
        Imod => |a| modulo(a.i(0), a.i(1)) as u64,
        UdivAligned4 => |a| a.u(0) / 4,

        Sdot4x8Iadd => |a| (dot(a, 8, [true, true]) + a.i(2)) as u64,
        Sudot4x8Iadd => |a| (dot(a, 8, [true, false]) + a.i(2)) as u64,
        Udot4x8Uadd => |a| (dot(a, 8, [false, false]) + a.i(2)) as u64,
        Sdot2x16Iadd => |a| (dot(a, 16, [true, true]) + a.i(2)) as u64,
        Udot2x16Uadd => |a| (dot(a, 16, [false, false]) + a.i(2)) as u64,
        Sdot4x8IaddSat => |a| saturate_signed(dot(a, 8, [true, true]) + a.i(2), 32),
        Sudot4x8IaddSat => |a| saturate_signed(dot(a, 8, [true, false]) + a.i(2), 32),
        Udot4x8UaddSat => |a| saturate_unsigned(dot(a, 8, [false, false]) + wide(a, 2), 32),
        Sdot2x16IaddSat => |a| saturate_signed(dot(a, 16, [true, true]) + a.i(2), 32),
        Udot2x16UaddSat => |a| saturate_unsigned(dot(a, 16, [false, false]) + wide(a, 2), 32),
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
