//! Moves, selections and integer arithmetic. The caller cuts each result to its size.

use super::{Domain, Formula, Integer, Operands};
use crate::ir::AluOp::{self, *};

pub fn rule<D: Domain>(family: AluOp) -> Option<Formula<D>> {
    Some(match family {
        Mov => |a| a.copy_at(0, a.component),
        Vec2 => |a| a.copy_at(a.component, 0),
        Bcsel => |a| a.select(|a| a.u(0).is_zero().no()),
        IcselEqz => |a| a.select(|a| a.u(0).is_zero()),
        I32cselGe => |a| a.select(|a| a.i(0).is_negative().no()),
        I32cselGt => |a| a.select(|a| a.int(0).lt(a.i(0))),

        Iadd => |a| a.wrapping(|x| x(0) + x(1)),
        Iadd3 => |a| a.u(0) + a.u(1) + a.u(2),
        Isub => |a| a.wrapping(|x| x(0) - x(1)),
        Ineg => |a| a.wrapping(|x| -x(0)),
        Iabs => |a| a.i(0).abs(),
        Isign => |a| a.i(0).clamp(-1, 1),
        Imin => |a| a.i(0).min(a.i(1)),
        Imax => |a| a.i(0).max(a.i(1)),
        Umin => |a| a.unless(0, |a| a.u(0).min(a.u(1))),
        Umax => |a| a.unless(-1, |a| a.u(0).max(a.u(1))),

        IaddSat => |a| saturate_signed(a.i(0) + a.i(1), a.bits),
        IsubSat => |a| saturate_signed(a.i(0) - a.i(1), a.bits),
        UaddSat => |a| saturate_unsigned(a.u(0) + a.u(1), a.bits),
        UsubSat => |a| saturate_unsigned(a.u(0) - a.u(1), a.bits),
        UaddCarry => |a| (a.u(0) + a.u(1)) >> a.bits,
        UsubBorrow => |a| a.u(0).lt(a.u(1)),
        UabsIsub => |a| (a.i(0) - a.i(1)).abs(),
        UabsUsub => |a| (a.u(0) - a.u(1)).abs(),
        Ihadd => |a| (a.i(0) + a.i(1)) >> 1,
        Irhadd => |a| (a.i(0) + a.i(1)).plus(1) >> 1,
        Uhadd => |a| (a.u(0) + a.u(1)) >> 1,
        Urhadd => |a| (a.u(0) + a.u(1)).plus(1) >> 1,

        // Zero times anything is zero, in each of the ops that a pass may split a product into.
        Imul | Amul => |a| a.unless(0, |a| a.wrapping(|x| x(0) * x(1))),
        Umul2x32_64 | Imul24Relaxed | Umul24Relaxed => |a| a.unless(0, |a| a.u(0) * a.u(1)),
        Imad | Umad24Relaxed => |a| a.unless(0, |a| a.u(0) * a.u(1)) + a.u(2),
        Imul2x32_64 => |a| a.unless(0, |a| a.i(0) * a.i(1)),
        ImulHigh => |a| a.unless(0, |a| (a.i(0) * a.i(1)) >> a.bits),
        UmulHigh => |a| a.unless(0, |a| (a.u(0) * a.u(1)) >> a.bits),
        Imul24 => |a| a.unless(0, |a| a.u(0).signed(24) * a.u(1).signed(24)),
        Umul24 => |a| low_product(a, 24),
        Umad24 => |a| low_product(a, 24) + a.u(2),
        Umul16x16 => |a| low_product(a, 16),
        UmulLow => |a| low_product(a, a.bits / 2),
        Imul32x16 => |a| a.unless(0, |a| a.u(0) * a.u(1).signed(16).low(a.bits)),
        Umul32x16 => |a| a.unless(0, |a| a.u(0) * a.u(1).low(16)),

        // NIR defines a division by zero to give zero.
        Udiv => |a| a.u(0).divide(a.u(1)).0,
        Umod => |a| a.u(0).divide(a.u(1)).1,
        Idiv => |a| divide_signed(a).0,
        Irem => |a| divide_signed(a).1,
        Imod => modulo,
        UdivAligned4 => |a| a.u(0) >> 2,

        Sdot4x8Iadd => |a| dot(a, 8, [true, true]) + a.i(2),
        Sudot4x8Iadd => |a| dot(a, 8, [true, false]) + a.i(2),
        Udot4x8Uadd => |a| dot(a, 8, [false, false]) + a.i(2),
        Sdot2x16Iadd => |a| dot(a, 16, [true, true]) + a.i(2),
        Udot2x16Uadd => |a| dot(a, 16, [false, false]) + a.i(2),
        Sdot4x8IaddSat => |a| saturate_signed(dot(a, 8, [true, true]) + a.i(2), 32),
        Sudot4x8IaddSat => |a| saturate_signed(dot(a, 8, [true, false]) + a.i(2), 32),
        Udot4x8UaddSat => |a| saturate_unsigned(dot(a, 8, [false, false]) + a.u(2), 32),
        Sdot2x16IaddSat => |a| saturate_signed(dot(a, 16, [true, true]) + a.i(2), 32),
        Udot2x16UaddSat => |a| saturate_unsigned(dot(a, 16, [false, false]) + a.u(2), 32),
        _ => return None,
    })
}

pub fn saturate_signed<I: Integer>(value: I, bits: u8) -> I {
    let highest = (1 << (bits.clamp(1, 64) - 1)) - 1;
    value.clamp(-highest - 1, highest)
}

pub fn saturate_unsigned<I: Integer>(value: I, bits: u8) -> I {
    value.clamp(0, (1 << bits.min(64)) - 1)
}

fn low_product<D: Domain>(a: &Operands<D>, bits: u8) -> D::Int {
    a.unless(0, |a| a.u(0).low(bits) * a.u(1).low(bits))
}

/// The quotient, rounded toward zero, and the remainder, which has the dividend's sign.
fn divide_signed<D: Domain>(a: &Operands<D>) -> (D::Int, D::Int) {
    let (x, y) = (a.i(0), a.i(1));
    let (quotient, remainder) = x.abs().low(a.bits).divide(y.abs().low(a.bits));
    let signs_differ = x.is_negative() ^ y.is_negative();
    (signs_differ.choose(-quotient, quotient), x.is_negative().choose(-remainder, remainder))
}

/// The remainder that has the divisor's sign.
fn modulo<D: Domain>(a: &Operands<D>) -> D::Int {
    let (remainder, divisor) = (divide_signed(a).1, a.i(1));
    let has_other_sign =
        remainder.is_zero().no() & (remainder.is_negative() ^ divisor.is_negative());
    has_other_sign.choose(remainder + divisor, remainder)
}

/// The dot product of two words, each read as a vector of small integers.
fn dot<D: Domain>(a: &Operands<D>, bits: u8, is_signed: [bool; 2]) -> D::Int {
    let field = |operand: usize, shift: u8| match is_signed[operand] {
        true => (a.u(operand) >> shift).signed(bits),
        false => (a.u(operand) >> shift).low(bits),
    };
    (0..32)
        .step_by(bits.into())
        .fold(a.int(0), |sum, shift| sum + field(0, shift) * field(1, shift))
}
