//! Common subexpression elimination. The same operation on the same values gives the same result:
//!
//! ```text
//! %c = iadd %a, %b
//! %d = iadd %b, %a       goes, and its users read %c
//! ```
//! The earlier one must have run on every path to the later one: its block must dominate.
//!
//! Loads count only from memory that cannot change, or with `access=reorderable`, and never if they are
//! volatile.

use super::common::motion::is_repeatable;
use super::{Options, Pass, Promise};
use crate::analysis::Structure;
use crate::ir::*;
use hashbrown::hash_table::{Entry, HashTable};
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;

pub static PASS: Pass = Pass {
    name: "opt_cse",
    summary: "Reuses an earlier instruction that computes the same value.",
    looks_for: "instruction that repeats an earlier one",
    options: &[],
    applies: |shader| Leaders::of(shader).has_repetition,
    run,
    promise: |_| Promise::SameBits,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let leaders = Leaders::of(shader);
    if leaders.has_repetition {
        journal.remark(
            "removed: an earlier instruction computes the same value, so its users read that",
        );
        rewrite_where(
            shader,
            journal,
            |_, id| leaders.get(id) != id,
            |b| {
                b.replace_with(leaders.get(b.id()).into());
                Ok(())
            },
        );
    }
}

/// For each instruction, the earliest one that its users can read instead. Often that is itself.
struct Leaders {
    leaders: Vec<InstrId>,
    has_repetition: bool,
}

/// The latest instruction that does some computation.
#[derive(Clone, Copy)]
struct Seen {
    id: InstrId,
    block: u32,
    /// The instructions of one stretch follow each other with no label, brace or gap between them.
    stretch: u32,
}

impl Leaders {
    fn of(shader: &Shader) -> Self {
        let leaders = shader.instrs.iter().map(|(id, _)| id).collect();
        let mut leaders = Self { leaders, has_repetition: false };
        shader.bodies().for_each(|body| leaders.search(shader, body));
        leaders
    }

    #[inline]
    fn get(&self, id: InstrId) -> InstrId {
        self.leaders[index_of(id)]
    }

    fn search(&mut self, shader: &Shader, body: &Body) {
        let structure = Structure::of(shader, body);
        let outputs: FxHashSet<_> = body.outputs.iter().collect();
        // A fragment's paths are not all known.
        let dominates = |earlier: u32, block: u32| {
            !body.is_fragment
                && structure.dominators().strictly_dominates(earlier as usize, block as usize)
        };
        let (mut table, mut stretch) = (HashTable::with_capacity(body.items.len()), 0);
        for (block, items) in
            (0..).zip(structure.blocks.iter().map(|it| &body.items[it.items.clone()]))
        {
            stretch += 1;
            for &item in items {
                let Item::Instr(id) = item else {
                    stretch += 1;
                    continue;
                };
                let (instr, here) = (&shader[id], Seen { id, block, stretch });
                if !is_repeatable(shader, instr) {
                    continue;
                }
                let is_twin = |seen: &Seen| self.is_same(shader, &shader[seen.id], instr);
                match table.entry(self.hash(instr), is_twin, |seen| self.hash(&shader[seen.id])) {
                    Entry::Vacant(entry) => _ = entry.insert(here),
                    Entry::Occupied(mut entry) => {
                        let earlier = *entry.get();
                        if earlier.stretch != stretch && !dominates(earlier.block, block) {
                            *entry.get_mut() = here;
                        } else if !outputs.contains(&id) {
                            (self.leaders[index_of(id)], self.has_repetition) = (earlier.id, true);
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn hash(&self, instr: &Instr) -> u64 {
        let mut sum = match instr.kind {
            Kind::Alu(op, _) => op as u64,
            Kind::Const(bits) => bits,
            _ => FxBuildHasher.hash_one(&instr.kind),
        };
        // A sum does not depend on the order, so operands that can swap count as the same position.
        let first_position = u64::from(is_commutative(instr));
        for (position, src) in (0_u64..).zip(&instr.srcs) {
            let operand =
                (index_of(self.get(src.value)) as u64) << 4 | u64::from(src.swizzle.get(0));
            sum = sum
                .wrapping_add(FxBuildHasher.hash_one(position.max(first_position) << 40 | operand));
        }
        FxBuildHasher.hash_one(sum)
    }

    fn is_same(&self, shader: &Shader, a: &Instr, b: &Instr) -> bool {
        let is_whole = |src: &Src| shader.whole_value(*src).is_some();
        let is_same_operand = |(a, b): (&Src, &Src)| {
            self.get(a.value) == self.get(b.value)
                && (a.swizzle == b.swizzle || is_whole(a) && is_whole(b))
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
}

fn is_commutative(instr: &Instr) -> bool {
    instr.alu_op().is_some_and(|op| op.info().is_commutative)
}
