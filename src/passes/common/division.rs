//! All five of NIR's divisions, from one that is unsigned.

use crate::ir::AluOp::*;
use crate::ir::*;

/// The op, if it is a division or a remainder of integers.
pub fn division(instr: &Instr) -> Option<AluOp> {
    let op = instr.alu_op().filter(|op| matches!(op, Udiv | Umod | Idiv | Irem | Imod));
    op.filter(|_| instr.shape().bits > 1)
}

pub fn is_signed(op: AluOp) -> bool {
    matches!(op, Idiv | Irem | Imod)
}

/// Extends an operand of `op` to this size.
pub fn widen(b: &mut Builder, op: AluOp, src: Src, bits: u8) -> Src {
    if is_signed(op) { b.i2i(src, bits) } else { b.u2u(src, bits) }
}

/// `unsigned` gives the quotient or, if its last argument says so, the remainder. It may give anything for
/// a divisor of 0.
pub fn divide(
    b: &mut Builder,
    op: AluOp,
    [dividend, divisor]: [Src; 2],
    unsigned: fn(&mut Builder, Src, Src, bool) -> Src,
) -> Src {
    let wants_remainder = !matches!(op, Udiv | Idiv);
    b.remark("the magnitudes are divided, and the sign is put back afterwards");
    let [n, d] = [dividend, divisor].map(|src| if is_signed(op) { b.op(Iabs, [src]) } else { src });
    let mut result = unsigned(b, n, d, wants_remainder);
    if is_signed(op) {
        b.remark("a quotient is negative if the signs differ, and a remainder if the dividend is");
        let sign = if wants_remainder { dividend } else { b.op(Ixor, [dividend, divisor]) };
        let (is_negative, negated) = (b.op_imm(Ilt, sign, 0), b.op(Ineg, [result]));
        result = b.op(Bcsel, [is_negative, negated, result]);
    }
    if op == Imod {
        result = modulo(b, result, divisor);
    }
    b.remark("in NIR, a division by zero gives zero");
    let is_by_zero = b.op_imm(Ieq, divisor, 0);
    b.op(Bcsel, [is_by_zero, divisor, result])
}

/// Makes an `imod` of an `irem`.
pub fn modulo(b: &mut Builder, remainder: Src, divisor: Src) -> Src {
    b.remark("imod has the sign of the divisor, so that is added to a remainder of the other sign");
    let signs = b.op(Ixor, [remainder, divisor]);
    let (signs_differ, is_left) = (b.op_imm(Ilt, signs, 0), b.op_imm(Ine, remainder, 0));
    let (is_wrong, mended) =
        (b.op(Iand, [signs_differ, is_left]), b.op(Iadd, [remainder, divisor]));
    b.op(Bcsel, [is_wrong, mended, remainder])
}

pub fn remainder(b: &mut Builder, dividend: Src, divisor: Src, quotient: Src) -> Src {
    let product = b.op(Imul, [quotient, divisor]);
    b.op(Isub, [dividend, product])
}
