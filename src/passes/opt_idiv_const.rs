//! To divide by a constant, multiply by its reciprocal. In integers that is a magic number near 2ᵏ/d, and
//! the product is then shifted down by k:
//!
//! ```text
//! %q = udiv %n, 10     becomes    %q = ushr (umul_high %n, 0xcccccccd), 3
//! ```
//! The bounds on the error are from Granlund and Montgomery, "Division by Invariant Integers using
//! Multiplication".

use super::common::division::{division, is_signed, modulo, remainder, widen};
use super::{Options, Pass, PassOption, Promise};
use crate::ir::AluOp::*;
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "opt_idiv_const",
    summary: "Divides by a constant with a multiplication and shifts.",
    looks_for: "division or remainder of integers by a constant",
    options: &[MIN_BIT_SIZE],
    applies: |shader| shader.code().any(|(_, instr)| by_constant(shader, instr).is_some()),
    run,
    promise: |_| Promise::SameBits,
};

const MIN_BIT_SIZE: PassOption = PassOption::number(
    "min_bit_size",
    32,
    "Narrower integers are widened first, to 16, 32 or 64 bits, for a GPU that cannot multiply them.",
);

/// For one component. A narrow `imod` takes the most.
const MOST_INSTRUCTIONS: usize = 24;

/// The op, and its divisor in each component.
fn by_constant(shader: &Shader, instr: &Instr) -> Option<(AluOp, Vec<u64>)> {
    let op = division(instr)?;
    shader.alu_info(instr)?;
    let Src { value, swizzle } = instr.srcs[1];
    let divisor =
        |component| shader[value].constants().get(usize::from(swizzle.get(component))).copied();
    Some((op, (0..instr.shape().components).map(divisor).collect::<Option<_>>()?))
}

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    let least_bits = options.number(&MIN_BIT_SIZE).clamp(8, 64).next_power_of_two() as u8;
    let mut extent = Extent::of(shader);
    rewrite(shader, journal, |b| {
        let Some((op, divisors)) = by_constant(b.shader, b.instr()) else { return Ok(()) };
        let (dividend, bits) = (b.instr().srcs[0], b.instr().shape().bits);
        let join = AluOp::vec(divisors.len()).ok_or("no vec can join its components")?;
        extent.grow(MOST_INSTRUCTIONS * divisors.len(), b.depth())?;
        let mut results = Vec::new();
        for (component, &divisor) in (0..).zip(&divisors) {
            b.remark("the arithmetic is done at min_bit_size");
            let n = if divisors.len() > 1 { dividend.channel(component) } else { dividend };
            let n = widen(b, op, n, bits.max(least_bits));
            let d = if is_signed(op) { sign_extend(divisor, bits).into() } else { divisor.into() };
            let result = divide(b, op, n, d);
            results.push(b.u2u(result, bits));
        }
        match results[..] {
            [scalar] => b.forward(scalar),
            _ => b.turn_into_op(join, &results),
        }
        Ok(())
    });
}

fn divide(b: &mut Builder, op: AluOp, n: Src, d: i128) -> Src {
    let (bits, magnitude) = (b.shape(n).bits, d.unsigned_abs());
    if d == 0 {
        b.remark("in NIR, a division by zero gives zero");
        return b.int(bits, 0);
    }
    if op == Umod && magnitude.is_power_of_two() {
        b.remark(format!("{d} is a power of two, so the remainder is the low bits"));
        return b.op_imm(Iand, n, (d - 1) as i64);
    }
    let quotient = if is_signed(op) { signed(b, n, magnitude) } else { unsigned(b, n, magnitude) };
    match op {
        Idiv if d < 0 => b.op(Ineg, [quotient]),
        Idiv | Udiv => quotient,
        _ => {
            b.remark(format!("the remainder is what {magnitude} times the quotient leaves"));
            let factor = b.int(bits, magnitude as i64);
            let rest = remainder(b, n, factor, quotient);
            if op != Imod {
                return rest;
            }
            let divisor = if d < 0 { b.int(bits, d as i64) } else { factor };
            modulo(b, rest, divisor)
        }
    }
}

/// The smallest shift for which 2^(bits + shift) / d, rounded up, is near enough, and that number. A signed
/// dividend is half as large, and so allows twice the `slack`.
fn magic_number(d: u128, bits: u8, slack: u128) -> Option<(u128, u32)> {
    (0..=d.ilog2()).find_map(|shift| {
        let power = 1_u128 << (u32::from(bits) + shift);
        let magic = power.div_ceil(d);
        (magic * d - power <= slack << shift).then_some((magic, shift))
    })
}

fn explain(d: u128, magic: u128, power: u32) -> String {
    format!(
        "to divide by {d}, multiply by the magic number {magic:#x}, which is 2^{power}/{d} rounded up, and drop {power} bits"
    )
}

fn unsigned(b: &mut Builder, n: Src, d: u128) -> Src {
    let (bits, log) = (b.shape(n).bits, d.ilog2());
    if d.is_power_of_two() {
        b.remark(format!("{d} is 2^{log}, so a shift divides by it"));
        return b.shift(Ushr, n, log);
    }
    if let Some((magic, shift)) = magic_number(d, bits, 1) {
        b.remark(explain(d, magic, u32::from(bits) + shift));
        let high = b.op_imm(UmulHigh, n, magic as i64);
        return b.shift(Ushr, high, shift);
    }
    let low_part = (((2 << log) - d) << bits) / d + 1;
    let story = explain(d, (1 << bits) + low_part, u32::from(bits) + log + 1);
    b.remark(format!(
        "{story}. Its top bit does not fit, so the dividend is added for it, by halves"
    ));
    let high = b.op_imm(UmulHigh, n, low_part as i64);
    let difference = b.op(Isub, [n, high]);
    let half = b.shift(Ushr, difference, 1);
    let mean = b.op(Iadd, [half, high]);
    b.shift(Ushr, mean, log)
}

/// A shift rounds down, and a division toward zero. So a negative dividend needs a correction.
fn signed(b: &mut Builder, n: Src, d: u128) -> Src {
    let (bits, log) = (u32::from(b.shape(n).bits), d.ilog2());
    let Some((magic, shift)) = magic_number(d, bits as u8, 2).filter(|_| !d.is_power_of_two())
    else {
        b.remark(format!("{d} is 2^{log}, so a shift divides by it. A negative dividend gets {} more first, to round toward zero", d - 1));
        if d == 1 {
            return n;
        }
        let sign = b.shift(Ishr, n, bits - 1);
        let bias = b.shift(Ushr, sign, bits - log);
        let biased = b.op(Iadd, [n, bias]);
        return b.shift(Ishr, biased, log);
    };
    b.remark(format!(
        "{}. A negative result gets 1 more, to round toward zero",
        explain(d, magic, bits + shift)
    ));
    let mut high = b.op_imm(ImulHigh, n, magic as i64);
    // With its top bit set, the magic number counts as 2^bits too small.
    if magic >> (bits - 1) == 1 {
        high = b.op(Iadd, [high, n]);
    }
    let (floor, is_negative) = (b.shift(Ishr, high, shift), b.shift(Ushr, n, bits - 1));
    b.op(Iadd, [floor, is_negative])
}
