//! Logic, shifts and bit fields.

use super::{Domain, Formula, Integer, Operands};
use crate::ir::AluOp::{self, *};

pub fn rule<D: Domain>(family: AluOp) -> Option<Formula<D>> {
    Some(match family {
        Inot => |a| !a.u(0),
        Iand => |a| a.unless(0, |a| a.u(0) & a.u(1)),
        Ior => |a| a.unless(-1, |a| a.u(0) | a.u(1)),
        Ixor => |a| a.u(0) ^ a.u(1),
        BitfieldSelect => |a| merge(a.u(0), a.u(1), a.u(2)),

        Ishl => |a| a.wrapping(|x| x(0).shift_left(distance(a, 1))),
        Ushr => |a| a.u(0).shift_right(distance(a, 1)),
        Ishr => |a| a.i(0).shift_right(distance(a, 1)),
        Urol => |a| funnel(a, 0, a.int(a.bits.into()) - distance(a, 1)),
        Uror => |a| funnel(a, 0, distance(a, 1)),
        Shfr => |a| funnel(a, 1, distance(a, 2)),
        Bitnz => |a| a.u(0).shift_right(distance(a, 1)).low(1),
        Bitz => |a| a.u(0).shift_right(distance(a, 1)).low(1).no(),

        BitCount => |a| a.u(0).count_ones(),
        BitfieldReverse => |a| a.u(0).reversed(a.bits),
        Uclz => |a| a.int(31) - a.u(0).low(32).highest_bit(),
        FindLsb => |a| lowest_bit(a.u(0)),
        UfindMsb => |a| a.u(0).highest_bit(),
        IfindMsb => |a| without_sign(a).highest_bit(),
        UfindMsbRev => |a| from_the_top(a, a.u(0)),
        IfindMsbRev => |a| from_the_top(a, without_sign(a)),

        // These four look only at the low five bits of an offset or a width.
        Bfm => |a| a.u(0).low(5).mask().shift_left(a.u(1).low(5)),
        Bfi => |a| merge(a.u(0), a.u(1).shift_left(lowest_bit(a.u(0)).low(5)), a.u(2)),
        Ubfe => |a| a.u(0).shift_right(a.u(1).low(5)) & a.u(2).low(5).mask(),
        Ibfe => |a| signed_field(a.i(0).shift_right(a.u(1).low(5)), a.u(2).low(5)),

        UbitfieldExtract => {
            |a| field(a, 1, |offset, width| a.u(0).shift_right(offset) & width.mask())
        }
        IbitfieldExtract => {
            |a| field(a, 1, |offset, width| signed_field(a.u(0).shift_right(offset), width))
        }
        BitfieldInsert => |a| {
            field(a, 2, |offset, width| {
                merge(width.mask().shift_left(offset), a.u(1).shift_left(offset), a.u(0))
            })
        },

        ExtractU8 => |a| a.u(0).shift_right(part(a, 8)).low(8),
        ExtractU16 => |a| a.u(0).shift_right(part(a, 16)).low(16),
        ExtractI8 => |a| a.u(0).shift_right(part(a, 8)).signed(8),
        ExtractI16 => |a| a.u(0).shift_right(part(a, 16)).signed(16),
        InsertU8 => |a| a.u(0).low(8).shift_left(part(a, 8)),
        InsertU16 => |a| a.u(0).low(16).shift_left(part(a, 16)),
        _ => return None,
    })
}

/// A shift's distance wraps around at the size of what is shifted.
fn distance<D: Domain>(a: &Operands<D>, operand: usize) -> D::Int {
    a.u(operand).low(a.bits_of(0).max(1).ilog2() as u8)
}

/// Shifts two words right as one: the first operand above operand `low`.
fn funnel<D: Domain>(a: &Operands<D>, low: usize, distance: D::Int) -> D::Int {
    (a.u(0) << a.bits | a.u(low)).shift_right(distance.low(7))
}

fn merge<I: Integer>(mask: I, inside: I, outside: I) -> I {
    (mask & inside) | (!mask & outside)
}

/// Where the lowest set bit is, or -1.
fn lowest_bit<I: Integer>(value: I) -> I {
    (value & -value).highest_bit()
}

/// The bits that differ from the sign bit.
fn without_sign<D: Domain>(a: &Operands<D>) -> D::Int {
    a.i(0) ^ a.i(0) >> a.bits_of(0)
}

/// The highest set bit, counted from the top, or -1.
fn from_the_top<D: Domain>(a: &Operands<D>, value: D::Int) -> D::Int {
    value.is_zero().choose(a.int(-1), a.int(i128::from(a.bits_of(0)) - 1) - value.highest_bit())
}

fn signed_field<I: Integer>(value: I, width: I) -> I {
    let (mask, sign) = (width.mask(), width.mask() ^ width.mask() >> 1);
    (value & sign).is_zero().choose(value & mask, value | !mask)
}

/// Works on the field that an offset and a width name. It must not stick out of the word.
fn field<D: Domain>(
    a: &Operands<D>,
    first: usize,
    rule: impl Fn(D::Int, D::Int) -> D::Int,
) -> D::Int {
    let (offset, width) = (a.u(first), a.u(first + 1));
    let fits = width.is_zero() | (offset + width).le(a.int(a.bits.into()));
    a.only_if(fits, rule(offset.low(6), fits.choose(width.low(7), width.low(6))))
}

/// Where the byte or half word starts that the second operand counts to.
fn part<D: Domain>(a: &Operands<D>, bits: i128) -> D::Int {
    let start = a.u(1) * a.int(bits);
    a.only_if(start.lt(a.int(a.bits.into())), start.min(a.int(u64::MAX.into())).low(6))
}
