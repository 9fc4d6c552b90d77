//! Most GPUs have 32-bit registers, and compute with a 64-bit integer as on paper, with two digits:
//!
//! ```text
//! %c = iadd %a, %b     becomes    low  = a.low + b.low
//!                                 high = a.high + b.high + (low < a.low)
//!                                 %c   = pack_64_2x32_split low, high
//! ```
//! The hard ops are first written with simple ones, which are then split. Only packing is left of 64 bits.
//!
//! Loads, stores, phis, constants and subgroup ops keep their 64 bits, and are packed and unpacked.

mod expand;
mod floats;
mod split;

use super::common::division::division;
use super::{Options, Pass, PassOption, Promise};
use crate::ir::AluOp::*;
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "lower_int64",
    summary: "Computes with 64-bit integers in two 32-bit halves.",
    looks_for: "operation on 64-bit integers that these options lower",
    options: &[DIVISION],
    applies: |shader| shader.code().any(|(_, instr)| wide_op(shader, instr).is_some()),
    run,
    promise: |_| Promise::SameBits,
};

const DIVISION: PassOption = PassOption::flag(
    "division",
    true,
    "Also lowers division, which takes 64 steps and over 2,000 instructions before clean-up.",
);

/// The op, if it computes with a 64-bit integer.
fn wide_op(shader: &Shader, instr: &Instr) -> Option<AluOp> {
    let op = instr.alu_op()?;
    let is_wide = |ty: &AluType, shape: Shape| shape.bits == 64 && ty.base != BaseType::Float;
    let mut operands = op.info().operands.iter().zip(&instr.srcs);
    let has_wide = is_wide(&op.info().result, instr.shape())
        || operands.any(|(ty, &src)| is_wide(ty, shader.shape_of(src)));
    let packs = matches!(
        op,
        Pack64_2x32
            | Pack64_2x32Split
            | Pack64_4x16
            | Unpack64_2x32
            | Unpack64_2x32SplitX
            | Unpack64_2x32SplitY
            | Unpack64_4x16
    );
    let is_on_handle = instr.reads_any(|value| shader[value].is_handle());
    (has_wide && !packs && !op.info().is_copy && !is_on_handle).then_some(op)
}

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    let is_kept = |instr: &Instr| division(instr).is_some() && !options.is_on(&DIVISION);
    for is_last in [false, true] {
        rewrite(shader, journal, |b| {
            let op = wide_op(b.shader, b.instr()).filter(|_| !is_kept(b.instr()));
            let Some(op) = op.filter(|_| is_last || has_usual_sizes(b)) else { return Ok(()) };
            if !has_usual_sizes(b) {
                return Err(
                    "its operands or its booleans have sizes that nirlab does not lower".into()
                );
            }
            b.check_size()?;
            let srcs = b.instr().srcs.clone();
            let lowered = match is_last {
                false => expand::expand(b, op, &srcs).or_else(|| floats::convert(b, op, srcs[0])),
                true => Some(split::split(b, op, &srcs).ok_or("nirlab has no way to split it")?),
            };
            lowered.into_iter().for_each(|result| b.forward(result));
            Ok(())
        });
    }
}

/// Booleans had 32 bits in old dumps.
fn has_usual_sizes(b: &Builder) -> bool {
    let info = b.shader.alu_info(b.instr());
    info.is_some_and(|info| info.result.bits.is_none_or(|bits| bits == b.instr().shape().bits))
}
