//! The simple 64-bit ops, on halves.

use crate::ir::AluOp::*;
use crate::ir::*;

/// The low half, and the high one.
type Halves = [Src; 2];

/// What has just been packed need not be unpacked.
pub fn halves(b: &mut Builder, src: Src) -> Halves {
    let packed = &b.shader[src.value];
    match (packed.alu_op(), &packed.srcs[..]) {
        (Some(Pack64_2x32Split), &[low, high]) if src.swizzle.is_empty() => [low, high],
        _ => [Unpack64_2x32SplitX, Unpack64_2x32SplitY].map(|op| b.op(op, [src])),
    }
}

pub fn split(b: &mut Builder, op: AluOp, srcs: &[Src]) -> Option<Src> {
    b.remark(format!("a part of a 64-bit {}, on 32-bit halves", op.name()));
    if b.instr().shape().bits < 64 {
        return narrow_result(b, op, srcs);
    }
    let result = match (op, srcs) {
        (Iand | Ior | Ixor | Iadd | Isub | Imul | Amul, &[x, y]) => {
            let (x, y) = (halves(b, x), halves(b, y));
            binary(b, op, x, y)
        }
        (Inot, &[x]) => halves(b, x).map(|half| b.op(Inot, [half])),
        (Ineg, &[x]) => {
            let (zero, x) = (b.int(32, 0), halves(b, x));
            binary(b, Isub, [zero; 2], x)
        }
        (Iabs, &[x]) => {
            let x = halves(b, x);
            let sign = [b.shift(Ishr, x[1], 31); 2];
            let flipped = binary(b, Ixor, x, sign);
            binary(b, Isub, flipped, sign)
        }
        (Bcsel, &[condition, x, y]) => {
            let (x, y) = (halves(b, x), halves(b, y));
            select(b, condition, x, y)
        }
        (Ishl | Ishr | Ushr, &[x, count]) => {
            let x = halves(b, x);
            shift(b, op, x, count)
        }
        (Umul2x32_64, &[x, y]) => [Imul, UmulHigh].map(|op| b.op(op, [x, y])),
        (Imul2x32_64, &[x, y]) => [Imul, ImulHigh].map(|op| b.op(op, [x, y])),
        (U2u64 | I2i64, &[x]) if b.shape(x).bits == 64 => return Some(x),
        (B2i64, &[x]) => [b.op(B2i32, [x]), b.int(32, 0)],
        (U2u64, &[x]) => [b.u2u(x, 32), b.int(32, 0)],
        (I2i64, &[x]) => {
            let low = b.i2i(x, 32);
            [low, b.shift(Ishr, low, 31)]
        }
        _ => return None,
    };
    Some(b.op(Pack64_2x32Split, result))
}

fn binary(b: &mut Builder, op: AluOp, [x_low, x_high]: Halves, [y_low, y_high]: Halves) -> Halves {
    if let Imul | Amul = op {
        let (low, carry) = (b.op(Imul, [x_low, y_low]), b.op(UmulHigh, [x_low, y_low]));
        let crossed = [b.op(Imul, [x_low, y_high]), b.op(Imul, [x_high, y_low])];
        let sum = b.op(Iadd, crossed);
        return [low, b.op(Iadd, [sum, carry])];
    }
    let [low, high] = [b.op(op, [x_low, y_low]), b.op(op, [x_high, y_high])];
    let has_wrapped = match op {
        Iadd => b.op(Ult, [low, x_low]),
        Isub => b.op(Ult, [x_low, y_low]),
        _ => return [low, high],
    };
    let carry = b.op(B2i32, [has_wrapped]);
    [low, b.op(op, [high, carry])]
}

fn select(b: &mut Builder, condition: Src, yes: Halves, no: Halves) -> Halves {
    [0, 1].map(|half| b.op(Bcsel, [condition, yes[half], no[half]]))
}

/// Bits leave one half, and enter the other. A 32-bit shift looks only at the low five bits of its count.
fn shift(b: &mut Builder, op: AluOp, [low, high]: Halves, count: Src) -> Halves {
    let (giver, taker, along, against) =
        if op == Ishl { (low, high, Ishl, Ushr) } else { (high, low, Ushr, Ishl) };
    let arrange = |giver, taker| if op == Ishl { [giver, taker] } else { [taker, giver] };
    let moved = b.op(op, [giver, count]);
    let near = |b: &mut Builder| {
        // In two steps, because a shift by 32 - 0 would move nothing.
        let (by_one, rest) = (b.shift(against, giver, 1), b.op(Inot, [count]));
        let parts = [b.op(along, [taker, count]), b.op(against, [by_one, rest])];
        arrange(moved, b.op(Ior, parts))
    };
    let far = |b: &mut Builder| {
        arrange(if op == Ishr { b.shift(Ishr, high, 31) } else { b.int(32, 0) }, moved)
    };
    match b.shader[count.value].constant().map(|count| count & 32) {
        Some(0) => near(b),
        Some(_) => far(b),
        None => {
            let (near, far, whole_half) = (near(b), far(b), b.op_imm(Iand, count, 32));
            let is_near = b.op_imm(Ieq, whole_half, 0);
            select(b, is_near, near, far)
        }
    }
}

fn narrow_result(b: &mut Builder, op: AluOp, srcs: &[Src]) -> Option<Src> {
    Some(match (op, srcs) {
        (Ieq | Ine | Ult | Uge | Ilt | Ige, &[x, y]) => {
            let ([x_low, x_high], [y_low, y_high]) = (halves(b, x), halves(b, y));
            // The high halves decide, unless they are equal. The low ones have no sign.
            let unsigned = match op {
                Ilt => Ult,
                Ige => Uge,
                _ => op,
            };
            let is_tied = b.op(Ieq, [x_high, y_high]);
            let [by_low, by_high] = [b.op(unsigned, [x_low, y_low]), b.op(op, [x_high, y_high])];
            b.op(Bcsel, [is_tied, by_low, by_high])
        }
        (U2u1 | U2u8 | U2u16 | U2u32 | I2i1 | I2i8 | I2i16 | I2i32, &[x]) => {
            let low = b.op(Unpack64_2x32SplitX, [x]);
            b.u2u(low, b.instr().shape().bits)
        }
        (BitCount, &[x]) => {
            let counts = halves(b, x).map(|half| b.op(BitCount, [half]));
            b.op(Iadd, counts)
        }
        (UfindMsb | FindLsb, &[x]) => {
            // "None" is -1, which this leaves as it is, and which loses either comparison.
            let [low, high] = halves(b, x).map(|half| b.op(op, [half]));
            let high = b.op_imm(Ior, high, 32);
            b.op(if op == UfindMsb { Imax } else { Umin }, [low, high])
        }
        _ => return None,
    })
}
