//! A GPU has no integer divider, but it has a fast float reciprocal. So it multiplies by about 2³²/d,
//! and mends the result:
//!
//! ```text
//! %q = udiv %n, %d     becomes    %z = f2u32 (2³² × frcp %d)      right in some 22 bits
//!                                 %z = one step of Newton's       right in nearly all
//!                                 %q = umul_high %n, %z           at most 2 too small
//!                                 twice: if %n - %q × %d ≥ %d, add 1
//! ```
//! The analysis is in Rodeheffer, "Software Integer Division".
//!
//! Signed ops divide the magnitudes. 8 and 16 bits are widened, and 64 are left to `lower_int64`.

use super::common::division::{divide, division, remainder, widen};
use super::{Options, Pass, PassOption, Promise};
use crate::ir::AluOp::*;
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "lower_idiv",
    summary: "Divides integers through a float reciprocal.",
    looks_for: "division or remainder of integers of up to 32 bits that these options lower",
    options: &[CONSTANTS],
    applies: |shader| shader.code().any(|(_, instr)| short_division(instr).is_some()),
    run,
    promise: |_| Promise::SameBits,
};

const CONSTANTS: PassOption = PassOption::flag(
    "constants",
    true,
    "Also lowers a division by a constant, which opt_idiv_const does better.",
);

/// The second float below 2³². With it, no rounding can make the estimate too large.
const SCALE: f64 = 4_294_966_784.0;

fn short_division(instr: &Instr) -> Option<AluOp> {
    division(instr).filter(|_| instr.shape().bits <= 32)
}

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    rewrite(shader, journal, |b| {
        let Some(op) = short_division(b.instr()) else { return Ok(()) };
        b.shader.alu_info(b.instr()).ok_or("the uses of an operand disagree on its size")?;
        let (operands, bits) = ([b.instr().srcs[0], b.instr().srcs[1]], b.instr().shape().bits);
        if b.shader[operands[1].value].is_load_const() && !options.is_on(&CONSTANTS) {
            return Ok(());
        }
        b.check_size()?;
        b.remark("the division is done in 32 bits");
        let operands = operands.map(|src| widen(b, op, src, 32));
        let result = divide(b, op, operands, divide_unsigned);
        b.remark("the division is done by a reciprocal now");
        let result = b.u2u(result, bits);
        b.forward(result);
        Ok(())
    });
}

fn divide_unsigned(b: &mut Builder, n: Src, d: Src, wants_remainder: bool) -> Src {
    b.remark("an estimate of 2³²/d from the float reciprocal, which is never too large");
    let (as_float, scale) = (b.op(U2f32, [d]), b.float(32, SCALE));
    let reciprocal = b.op(Frcp, [as_float]);
    let scaled = b.op(Fmul, [reciprocal, scale]);
    let estimate = b.op(F2u32, [scaled]);

    b.remark("a step of Newton's method: -d × estimate wraps around to what 2³² is missed by");
    let negated = b.op(Ineg, [d]);
    let error = b.op(Imul, [negated, estimate]);
    let correction = b.op(UmulHigh, [estimate, error]);
    let inverse = b.op(Iadd, [estimate, correction]);

    b.remark("the high half of n × 2³²/d is the quotient, or up to 2 less");
    let mut quotient = b.op(UmulHigh, [n, inverse]);
    let mut rest = remainder(b, n, d, quotient);

    b.remark("if the divisor still fits into the remainder, the quotient was too small");
    for is_last in [false, true] {
        let fits = b.op(Uge, [rest, d]);
        if !wants_remainder {
            let more = b.op_imm(Iadd, quotient, 1);
            quotient = b.op(Bcsel, [fits, more, quotient]);
        }
        if wants_remainder || !is_last {
            let less = b.op(Isub, [rest, d]);
            rest = b.op(Bcsel, [fits, less, rest]);
        }
    }
    if wants_remainder { rest } else { quotient }
}
