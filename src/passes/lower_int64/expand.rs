//! The 64-bit ops that can be written with simpler ones.

use super::split::halves;
use crate::ir::AluOp::*;
use crate::ir::*;
use crate::passes::common::division::divide;

pub fn expand(b: &mut Builder, op: AluOp, srcs: &[Src]) -> Option<Src> {
    b.remark(format!("a 64-bit {} is written with simpler ops", op.name()));
    Some(match (op, srcs) {
        (Udiv | Umod | Idiv | Irem | Imod, &[n, d]) => divide(b, op, [n, d], long_division),
        (Imin, &[x, y]) => choose(b, Ilt, [x, y], [x, y]),
        (Imax, &[x, y]) => choose(b, Ilt, [x, y], [y, x]),
        (Umin, &[x, y]) => choose(b, Ult, [x, y], [x, y]),
        (Umax, &[x, y]) => choose(b, Ult, [x, y], [y, x]),
        (Isign, &[x]) => {
            let (sign, is_nonzero) = (b.shift(Ishr, x, 63), b.op_imm(Ine, x, 0));
            let one = b.op(B2i64, [is_nonzero]);
            b.op(Ior, [sign, one])
        }
        (UaddSat, &[x, y]) => {
            let (sum, most) = (b.op(Iadd, [x, y]), b.int(64, -1));
            choose(b, Ult, [sum, x], [most, sum])
        }
        (UsubSat, &[x, y]) => {
            let (difference, zero) = (b.op(Isub, [x, y]), b.int(64, 0));
            choose(b, Ult, [x, y], [zero, difference])
        }
        (UmulHigh, &[x, y]) => high_product(b, x, y),
        (ImulHigh, &[x, y]) => {
            // Read as unsigned, a negative factor is 2⁶⁴ too large, which adds the other factor.
            let mut high = high_product(b, x, y);
            for (factor, other) in [(x, y), (y, x)] {
                let sign = b.shift(Ishr, factor, 63);
                let excess = b.op(Iand, [sign, other]);
                high = b.op(Isub, [high, excess]);
            }
            high
        }
        _ => return None,
    })
}

fn choose(b: &mut Builder, test: AluOp, compared: [Src; 2], [yes, no]: [Src; 2]) -> Src {
    let holds = b.op(test, compared);
    b.op(Bcsel, [holds, yes, no])
}

/// Long multiplication with two digits. No column's sum can overflow.
fn high_product(b: &mut Builder, x: Src, y: Src) -> Src {
    let ([x_low, x_high], [y_low, y_high]) = (halves(b, x), halves(b, y));
    let mut multiply_add = |factors: [Src; 2], digits: &[Src]| {
        let mut sum = b.op(Umul2x32_64, factors);
        for &digit in digits {
            let digit = b.u2u(digit, 64);
            sum = b.op(Iadd, [sum, digit]);
        }
        (sum, halves(b, sum))
    };
    let (_, [_, carry]) = multiply_add([x_low, y_low], &[]);
    let (_, [middle, first_carry]) = multiply_add([x_high, y_low], &[carry]);
    let (_, [_, second_carry]) = multiply_add([x_low, y_high], &[middle]);
    multiply_add([x_high, y_high], &[first_carry, second_carry]).0
}

/// A bit of the quotient at each step, from the top.
fn long_division(b: &mut Builder, n: Src, d: Src, wants_remainder: bool) -> Src {
    let (mut quotient, mut rest) = (b.int(64, 0), n);
    for bit in (0..64).rev() {
        b.remark(format!("long division: does the divisor fit 2^{bit} times into what is left?"));
        let top = b.shift(Ushr, rest, bit);
        let (fits, part) = (b.op(Uge, [top, d]), b.shift(Ishl, d, bit));
        let less = b.op(Isub, [rest, part]);
        rest = b.op(Bcsel, [fits, less, rest]);
        if !wants_remainder {
            let more = b.op_imm(Ior, quotient, 1 << bit);
            quotient = b.op(Bcsel, [fits, more, quotient]);
        }
    }
    if wants_remainder { rest } else { quotient }
}
