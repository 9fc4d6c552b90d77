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
use rustc_hash::FxBuildHasher;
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
    hash: u32,
    block: BlockId,
    stretch: u32,
}

/// The latest instruction of each kind. The standard map cannot compare keys that live in the shader.
struct Table {
    seen: Vec<Seen>,
    /// Positions in `seen`, by hash. A taken bucket sends the search on to the next.
    buckets: Vec<u32>,
}

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let dominators = Dominators::of(shader);
    let mut table = Table::new(shader.bodies().map(|body| body.items.len()).sum());
    journal
        .remark("removed: an earlier instruction computes the same value, so its users read that");
    rewrite(shader, journal, |b| {
        if !is_repeatable(b.shader, b.instr()) {
            return Ok(());
        }
        let here =
            Seen { id: b.id(), hash: hash(b.instr()), block: b.block(), stretch: b.stretch() };
        let Some(earlier) = table.find_or_add(b.shader, here) else { return Ok(()) };
        let is_available = earlier.stretch == here.stretch
            || dominators.strictly_dominates(earlier.block, here.block);
        if is_available && !b.is_output() {
            b.replace_with(earlier.id.into());
        } else {
            *earlier = here;
        }
        Ok(())
    });
}

impl Table {
    fn new(capacity: usize) -> Self {
        Self {
            seen: Vec::with_capacity(capacity),
            buckets: vec![u32::MAX; (2 * capacity).next_power_of_two()],
        }
    }

    fn find_or_add(&mut self, shader: &Shader, new: Seen) -> Option<&mut Seen> {
        let mask = self.buckets.len() - 1;
        let mut bucket = new.hash as usize & mask;
        while let Some(old) = self.seen.get(self.buckets[bucket] as usize) {
            if old.hash == new.hash && is_same(shader, &shader[old.id], &shader[new.id]) {
                return self.seen.get_mut(self.buckets[bucket] as usize);
            }
            bucket = (bucket + 1) & mask;
        }
        self.buckets[bucket] = self.seen.len() as u32;
        self.seen.push(new);
        None
    }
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

fn hash(instr: &Instr) -> u32 {
    let mix = |bits: u64| {
        let product = bits.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ product >> 32
    };
    let mut hash = match &instr.kind {
        // A known op's name is one static string.
        Kind::Alu(op, _) => op.name().as_ptr().addr() as u64,
        kind => FxBuildHasher.hash_one(kind),
    };
    // A sum does not depend on the order, so operands that can swap count as the same position.
    let unordered = u64::from(is_commutative(instr));
    for (position, src) in (0..).zip(&instr.srcs) {
        let place = unordered.max(position) << 4 | u64::from(src.swizzle.get(0));
        hash = hash.wrapping_add(mix(place << 32 | index_of(src.value) as u64));
    }
    mix(hash) as u32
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
