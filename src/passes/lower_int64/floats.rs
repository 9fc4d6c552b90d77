//! Conversions between floats and 64-bit integers. Each rounds just once, as the original does.

use super::split::halves;
use crate::ir::AluOp::*;
use crate::ir::*;

const DIGIT: f64 = 4_294_967_296.0;

pub fn convert(b: &mut Builder, op: AluOp, x: Src) -> Option<Src> {
    let bits = b.instr().shape().bits;
    b.remark("the magnitude is converted in two halves, of which the high one counts 2³² times");
    Some(match op {
        U2f16 | U2f32 | U2f64 => to_float(b, x, bits),
        I2f16 | I2f32 | I2f64 => {
            let magnitude = b.op(Iabs, [x]);
            let (result, is_negative) = (to_float(b, magnitude, bits), b.op_imm(Ilt, x, 0));
            let negated = b.op(Fneg, [result]);
            b.op(Bcsel, [is_negative, negated, result])
        }
        F2u64 => to_integer(b, x),
        F2i64 => {
            let (magnitude, zero) = (b.op(Fabs, [x]), b.float(b.shape(x).bits, 0.0));
            let (result, is_negative) = (to_integer(b, magnitude), b.op(Flt, [x, zero]));
            let negated = b.op(Ineg, [result]);
            b.op(Bcsel, [is_negative, negated, result])
        }
        _ => return None,
    })
}

fn to_float(b: &mut Builder, x: Src, bits: u8) -> Src {
    let [low, high] = halves(b, x);
    if bits == 64 {
        let [low, high] = [low, high].map(|half| b.op(U2f64, [half]));
        let digit = b.float(64, DIGIT);
        let scaled = b.op(Fmul, [high, digit]);
        return b.op(Fadd, [scaled, low]);
    }
    b.remark(
        "the top 32 bits are converted. The lowest of them also says whether any were dropped",
    );
    let top_bit = b.op(UfindMsb, [high]);
    let excess = b.op_imm(Iadd, top_bit, 1);
    let top = b.op(Ushr, [x, excess]);
    let restored = b.op(Ishl, [top, excess]);
    let has_dropped = b.op(Ine, [restored, x]);
    let (top, sticky) = (b.u2u(top, 32), b.op(B2i32, [has_dropped]));
    let top = b.op(Ior, [top, sticky]);
    // If any bits were dropped, it is far too large for a half anyway.
    if bits == 16 {
        return b.op(U2f16, [top]);
    }
    let rounded = b.op(U2f32, [top]);
    b.op(Ldexp, [rounded, excess])
}

fn to_integer(b: &mut Builder, x: Src) -> Src {
    let x = if b.shape(x).bits == 16 { b.op(F2f32, [x]) } else { x };
    let [digit, inverse] = [DIGIT, DIGIT.recip()].map(|value| b.float(b.shape(x).bits, value));
    let scaled = b.op(Fmul, [x, inverse]);
    let high = b.op(Ftrunc, [scaled]);
    let taken = b.op(Fmul, [high, digit]);
    let low = b.op(Fsub, [x, taken]);
    let halves = [low, high].map(|half| b.op(F2u32, [half]));
    b.op(Pack64_2x32Split, halves)
}
