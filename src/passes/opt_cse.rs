//! Common subexpression elimination. The same operation on the same values gives the same result:
//!
//! ```text
//! %c = iadd %a, %b
//! %d = iadd %b, %a       goes, and its users read %c
//! ```
//! The earlier one must have run on every path to the later one: its block must dominate.

use super::common::{self, dominators::Dominators};
use super::{Options, Pass, Promise};
use crate::ir::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

pub static PASS: Pass = Pass {
    name: "opt_cse",
    summary: "Reuses an earlier instruction that computes the same value.",
    looks_for: "instruction that repeats an earlier one",
    options: &[],
    applies: |shader| common::changes(shader, run),
    run,
    promise: |_| Promise::SameBits,
};

#[derive(Clone, Copy)]
struct Seen {
    id: InstrId,
    block: BlockId,
    stretch: u32,
}

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let dominators = Dominators::of(shader);
    let mut latest = FxHashMap::with_capacity_and_hasher(shader.instruction_count(), FxBuildHasher);
    journal
        .remark("removed: an earlier instruction computes the same value, so its users read that");
    rewrite(shader, journal, |b| {
        if !is_repeatable(b.shader, b.instr()) {
            return Ok(());
        }
        let here = Seen { id: b.id(), block: b.block(), stretch: b.stretch() };
        let earlier = latest.entry(hash(b.instr())).or_insert(here);
        let is_available = earlier.id != here.id
            && (earlier.stretch == here.stretch || dominators.is_above(earlier.block, here.block));
        if is_available && is_same(b.shader, &b.shader[earlier.id], b.instr()) && !b.is_output() {
            b.replace_with(earlier.id.into());
        } else {
            *earlier = here;
        }
        Ok(())
    });
}

/// Whether its value depends on nothing but its operands.
fn is_repeatable(shader: &Shader, instr: &Instr) -> bool {
    let Kind::Intrinsic(op, indices) = &instr.kind else {
        return instr.def.is_some() && !instr.has_side_effects();
    };
    let is_steady = match op.info().map(|info| info.effect) {
        Some(Effect::Pure) => true,
        Some(Effect::Reads) if op.name() == "load_deref" && is_read_only(shader, instr) => true,
        Some(Effect::Reads) => indices.access_flags("access").any(|flag| flag == "reorderable"),
        _ => false,
    };
    is_steady && instr.def.is_some() && !indices.is_volatile()
}

fn is_read_only(shader: &Shader, load: &Instr) -> bool {
    let pointer = load.srcs.first().and_then(|src| shader[src.value].deref());
    pointer.is_some_and(|pointer| match pointer.mode_name() {
        "shader_in" | "uniform" | "ubo" | "constant" | "push_const" => true,
        // `gl_HelperInvocation` changes when the invocation is demoted.
        "system" => load.shape().bits > 1,
        _ => false,
    })
}

fn is_commutative(instr: &Instr) -> bool {
    matches!(&instr.kind, Kind::Alu(op, _) if op.info().is_some_and(|info| info.is_commutative))
}

fn hash(instr: &Instr) -> u64 {
    let mut hash = FxBuildHasher.hash_one((&instr.kind, instr.shape()));
    let unordered = if is_commutative(instr) { 1 } else { 0 };
    for (position, src) in instr.srcs.iter().enumerate() {
        // A sum does not depend on the order, so operands that can swap count as the same position.
        let position = position.max(unordered);
        let lanes = [0, 1, 2, 3].map(|lane| src.swizzle.get(lane));
        let operand = FxBuildHasher.hash_one((src.value, position, u32::from_le_bytes(lanes)));
        hash = hash.wrapping_add(operand ^ operand >> 29);
    }
    hash
}

fn is_same(shader: &Shader, a: &Instr, b: &Instr) -> bool {
    let is_same_operand = |(a, b): (&Src, &Src)| {
        a == b || shader.whole_value(*a).is_some_and(|whole| Some(whole) == shader.whole_value(*b))
    };
    let are_same =
        |a: &[Src], b: &[Src]| a.len() == b.len() && a.iter().zip(b).all(is_same_operand);
    let is_swapped = || match (&a.srcs[..], &b.srcs[..]) {
        ([a0, a1, a_rest @ ..], [b0, b1, b_rest @ ..]) => {
            is_commutative(a) && are_same(&[*a0, *a1], &[*b1, *b0]) && are_same(a_rest, b_rest)
        }
        _ => false,
    };
    // Mesa prints an ALU op's rules for infinities and NaNs as a comment.
    let has_same_rules = a.alu().is_none() || a.comment == b.comment;
    a.kind == b.kind
        && a.shape() == b.shape()
        && has_same_rules
        && (are_same(&a.srcs, &b.srcs) || is_swapped())
}
