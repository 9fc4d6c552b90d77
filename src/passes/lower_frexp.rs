//! `frexp` splits a float into a significand in [0.5, 1) and a power of two. Both are already there
//! in its bits, so a GPU without the instruction can do it with masks and shifts:
//!
//! ```text
//! frexp_sig x  =  (x & sign_and_mantissa) | (x != 0 ? exponent_of_one_half : 0)
//! frexp_exp x  =  (|x| >> mantissa_bits) + (x != 0 ? bias : 0)
//! ```
//! The holes: infinities and NaNs come out as finite numbers, and denormals come out wrong.

use super::{Options, Pass, PassOption, Promise};
use crate::ir::AluOp::*;
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "lower_frexp",
    summary: "Computes frexp's significand and exponent with masks and shifts.",
    looks_for: "frexp_sig or frexp_exp",
    options: &[KEEP_NONFINITE, EXACT],
    applies: |shader| shader.code().any(|(_, instr)| is_frexp(instr)),
    run,
    promise: |_| Promise::SameBits,
};

const KEEP_NONFINITE: PassOption = PassOption::flag(
    "keep_nonfinite",
    false,
    "Later Mesa's partial fix to the published pass: the significand of an infinity or NaN is that number itself.",
);
const EXACT: PassOption = PassOption::fix(
    "exact",
    "Get denormals right too, and give an infinity or NaN exponent 0. Overrides keep_nonfinite.",
);

/// Where a float keeps its parts, within the word that has the exponent: a double's upper half.
struct FloatFormat {
    word_bits: u8,
    sign_and_mantissa: i64,
    exponent_of_one_half: i64,
    shift: i64,
    bias: i64,
    mantissa_bits: i64,
}

#[rustfmt::skip]
fn format_of(bits: u8) -> Option<FloatFormat> {
    let (word_bits, sign_and_mantissa, exponent_of_one_half, shift, bias, mantissa_bits) = match bits {
        16 => (16, 0x83ff,      0x3800,      10, -14,   10),
        32 => (32, 0x807f_ffff, 0x3f00_0000, 23, -126,  23),
        64 => (32, 0x800f_ffff, 0x3fe0_0000, 20, -1022, 52),
        _ => return None,
    };
    Some(FloatFormat { word_bits, sign_and_mantissa, exponent_of_one_half, shift, bias, mantissa_bits })
}

fn is_frexp(instr: &Instr) -> bool {
    matches!(instr.alu_op(), Some(FrexpSig | FrexpExp))
}

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    let (keeps_nonfinite, is_exact) = (options.is_on(&KEEP_NONFINITE), options.is_on(&EXACT));
    rewrite_where(
        shader,
        journal,
        |shader, id| is_frexp(&shader[id]),
        |b| {
            let (x, result) = (b.instr().srcs[0], b.instr().shape());
            let (shape, is_significand) = (b.shape(x), b.instr().alu_op() == Some(FrexpSig));
            let format = &format_of(shape.bits).ok_or("floats have 16, 32 or 64 bits")?;
            if shape.components != result.components || is_significand && shape != result {
                return Err("the uses of its operand disagree on that value's size".into());
            }
            let lowered = match (is_significand, is_exact) {
                (true, true) => {
                    let (normal, _) = normalize(b, x, format);
                    significand_or_itself(b, normal, format)
                }
                (true, false) if keeps_nonfinite => significand_or_itself(b, x, format),
                (true, false) => significand(b, x, format),
                (false, true) => exact_exponent(b, x, format),
                (false, false) => exponent(b, x, format),
            };
            b.remark("replaced by operations on the float's bits");
            b.replace_with(lowered);
            Ok(())
        },
    );
}

fn significand(b: &mut Builder, x: Src, format: &FloatFormat) -> Src {
    let (_, is_nonzero) = magnitude(b, x);
    b.remark("numbers in [0.5, 1) all have this exponent field; zero keeps its own");
    let (half, zero) =
        (b.int(format.word_bits, format.exponent_of_one_half), b.int(format.word_bits, 0));
    let field = b.op(Bcsel, [is_nonzero, half, zero]);
    let word = upper_word(b, x);
    let word = with_exponent_field(b, word, field, format);
    with_upper_word(b, x, word)
}

fn significand_or_itself(b: &mut Builder, x: Src, format: &FloatFormat) -> Src {
    let is_ordinary = is_ordinary(b, x);
    let word = upper_word(b, x);
    b.remark("numbers in [0.5, 1) all have this exponent field");
    let half = b.int(format.word_bits, format.exponent_of_one_half);
    let scaled = with_exponent_field(b, word, half, format);
    b.remark("a zero, an infinity or a NaN is its own significand");
    let word = b.op(Bcsel, [is_ordinary, scaled, word]);
    with_upper_word(b, x, word)
}

fn exponent(b: &mut Builder, x: Src, format: &FloatFormat) -> Src {
    let (magnitude, is_nonzero) = magnitude(b, x);
    let field = exponent_field(b, magnitude, format);
    b.remark(
        "removes the field's bias, less 1 because the significand is below 1; zero has exponent 0",
    );
    let (bias, zero) = (b.int(format.word_bits, format.bias), b.int(format.word_bits, 0));
    let bias = b.op(Bcsel, [is_nonzero, bias, zero]);
    let exponent = b.op(Iadd, [field, bias]);
    b.remark("the exponent is a 32-bit integer, whatever the float's size");
    b.i2i(exponent, 32)
}

fn exact_exponent(b: &mut Builder, x: Src, format: &FloatFormat) -> Src {
    let (normal, was_denormal) = normalize(b, x, format);
    let exponent = exponent(b, normal, format);
    b.remark("takes back the power of two that a denormal was scaled up by");
    let corrected = b.op_imm(Iadd, exponent, -format.mantissa_bits);
    let exponent = b.op(Bcsel, [was_denormal, corrected, exponent]);
    let is_ordinary = is_ordinary(b, x);
    b.remark("a zero, an infinity or a NaN has exponent 0");
    let zero = b.int(32, 0);
    b.op(Bcsel, [is_ordinary, exponent, zero])
}

/// Scales a denormal up into a normal number, and says whether it was one.
fn normalize(b: &mut Builder, x: Src, format: &FloatFormat) -> (Src, Src) {
    b.remark("a denormal has no leading 1 bit; scaling it by a power of two gives it one, and loses nothing");
    let bits = b.shape(x).bits;
    let magnitude = b.op(Fabs, [x]);
    let smallest_normal = b.int(bits, 1 << format.mantissa_bits);
    let is_denormal = b.op(Flt, [magnitude, smallest_normal]);
    let factor = b.float(bits, (1_u64 << format.mantissa_bits) as f64);
    let scaled = b.op(Fmul, [x, factor]);
    (b.op(Bcsel, [is_denormal, scaled, x]), is_denormal)
}

/// `|x|`, and whether it is nonzero.
fn magnitude(b: &mut Builder, x: Src) -> (Src, Src) {
    b.remark("zero is the special case: frexp(0) is 0 × 2⁰");
    let magnitude = b.op(Fabs, [x]);
    (magnitude, b.op_imm(Fneu, magnitude, 0))
}

/// Whether `x` is finite and nonzero.
fn is_ordinary(b: &mut Builder, x: Src) -> Src {
    b.remark("only a finite, nonzero number is split");
    let (magnitude, zero) = (b.op(Fabs, [x]), b.int(b.shape(x).bits, 0));
    let (is_nonzero, is_finite) = (b.op(Flt, [zero, magnitude]), b.op(Fisfinite, [x]));
    b.op(Iand, [is_nonzero, is_finite])
}

fn exponent_field(b: &mut Builder, magnitude: Src, format: &FloatFormat) -> Src {
    let word = upper_word(b, magnitude);
    b.remark("shifts the mantissa out, which leaves the exponent field");
    let shift = b.int(32, format.shift);
    b.op(Ushr, [word, shift])
}

fn with_exponent_field(b: &mut Builder, word: Src, field: Src, format: &FloatFormat) -> Src {
    b.remark("keeps the sign and the mantissa, and puts the new exponent field between them");
    let rest = b.op_imm(Iand, word, format.sign_and_mantissa);
    b.op(Ior, [rest, field])
}

fn upper_word(b: &mut Builder, x: Src) -> Src {
    if b.shape(x).bits < 64 {
        return x;
    }
    b.remark("a double has its sign and exponent in its upper 32 bits");
    b.op(Unpack64_2x32SplitY, [x])
}

fn with_upper_word(b: &mut Builder, x: Src, word: Src) -> Src {
    if b.shape(x).bits < 64 {
        return word;
    }
    b.remark("the lower 32 bits of a double are all mantissa, and stay");
    let lower = b.op(Unpack64_2x32SplitX, [x]);
    b.op(Pack64_2x32Split, [lower, word])
}
