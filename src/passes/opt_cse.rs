//! Common subexpression elimination. The same operation on the same values gives the same result:
//!
//! ```text
//! %c = iadd %a, %b
//! %d = iadd %b, %a       goes, and its users read %c
//! ```
//! The earlier one must have run on every path to the later one: its block must dominate.

use super::common::motion::is_repeatable;
use super::{Options, Pass, Promise};
use crate::ir::*;
use hashbrown::hash_table::{Entry, HashTable};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

pub static PASS: Pass = Pass {
    name: "opt_cse",
    summary: "Reuses an earlier instruction that computes the same value.",
    looks_for: "instruction that repeats an earlier one",
    options: &[],
    applies: has_repetition,
    run,
    promise: |_| Promise::SameBits,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let mut available = Available::new(shader);
    journal
        .remark("removed: an earlier instruction computes the same value, so its users read that");
    rewrite(shader, journal, |b| {
        if let Some(earlier) = available.find_or_add(b.shader, b.id(), b.block(), b.stretch())
            && !b.is_output()
        {
            b.replace_with(earlier.into());
        }
        Ok(())
    });
}

fn has_repetition(shader: &Shader) -> bool {
    let mut available = Available::new(shader);
    let (mut block, mut stretch) = (None, 0);
    for &item in shader.bodies().flat_map(|body| &body.items) {
        match (item, block) {
            (Item::Instr(id), Some(block)) => {
                if available.find_or_add(shader, id, block, stretch).is_some() {
                    return true;
                }
            }
            (Item::Block(next), _) => (block, stretch) = (Some(next), stretch + 1),
            _ => stretch += 1,
        }
    }
    false
}

/// For each computation so far, the latest instruction that does it.
struct Available {
    dominators: Dominators,
    latest: HashTable<Seen>,
}

#[derive(Clone, Copy)]
struct Seen {
    id: InstrId,
    block: BlockId,
    stretch: u32,
}

impl Available {
    fn new(shader: &Shader) -> Self {
        let items = shader.bodies().map(|body| body.items.len()).sum();
        Self { dominators: Dominators::of(shader), latest: HashTable::with_capacity(items) }
    }

    /// An earlier instruction that computes the same and runs on every path to this one.
    fn find_or_add(
        &mut self,
        shader: &Shader,
        id: InstrId,
        block: BlockId,
        stretch: u32,
    ) -> Option<InstrId> {
        let (instr, here) = (&shader[id], Seen { id, block, stretch });
        if !is_repeatable(shader, instr) {
            return None;
        }
        let is_twin = |seen: &Seen| is_same(shader, &shader[seen.id], instr);
        let earlier = match self.latest.entry(hash(instr), is_twin, |seen| hash(&shader[seen.id])) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(here);
                return None;
            }
        };
        if earlier.stretch == stretch || self.dominators.strictly_dominates(earlier.block, block) {
            return Some(earlier.id);
        }
        *earlier = here;
        None
    }
}

fn is_commutative(instr: &Instr) -> bool {
    instr.alu_op().is_some_and(|op| op.info().is_commutative)
}

fn hash(instr: &Instr) -> u64 {
    let mut sum = FxBuildHasher.hash_one(&instr.kind);
    // A sum does not depend on the order, so operands that can swap count as the same position.
    let first_position = usize::from(is_commutative(instr));
    for (position, src) in instr.srcs.iter().enumerate() {
        let operand = (position.max(first_position), src.value, src.swizzle.get(0));
        sum = sum.wrapping_add(FxBuildHasher.hash_one(operand).swap_bytes());
    }
    FxBuildHasher.hash_one(sum)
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
    a.kind == b.kind && a.shape() == b.shape() && (are_same(&a.srcs, &b.srcs) || is_swapped())
}
