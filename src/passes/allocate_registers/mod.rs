//! Gives each value a register, by Poletto and Sarkar's linear scan. When the registers run out, a value is
//! spilled: it lives in scratch memory, and takes a register only for a moment, where it is made or used.
//!
//! ```text
//! %a = @load_input              becomes    r0 = @load_input
//! %b = fadd %a, 1.0                        r1 = fadd r0, 1.0
//! %c = fmul %a, %b                         r0 = fmul r0, r1
//! ```
//! The right side is the plain form. In NIR, each `r` is a `load_reg` before the instruction or a `store_reg`
//! after it.
//!
//! | File | Step |
//! | --- | --- |
//! | `to_ssa.rs` | Turns the registers that the shader already has back into values |
//! | `words.rs` | Splits the values into words of 32 bits, and finds the interval in which each is live |
//! | `scan.rs` | Picks the words to spill, and then a place for each word |
//! | `emit.rs` | Writes the loads, the stores, and the copies that replace the phis |

mod emit;
mod scan;
mod to_ssa;
mod words;

use super::common::{has_any, refuses_fragment};
use super::{Options, Pass, PassOption, Promise};
use crate::analysis::Structure;
use crate::ir::*;
use crate::limits::Exceeded;
use emit::{Emitter, Tally};
use rustc_hash::FxHashSet;
use words::Words;

pub static PASS: Pass = Pass {
    name: "allocate_registers",
    summary: "Puts all values into so many registers of 32 bits, and spills what does not fit to scratch memory.",
    looks_for: "value that needs a register",
    options: &[COUNT],
    applies: |shader| has_any(shader, Instr::has_value),
    run,
    promise: |_| Promise::SameBits,
};

const COUNT: PassOption = PassOption::number(
    "count",
    64,
    "How many registers there are. A vector takes one for each component, and a 64-bit value two.",
)
.with_slider(64);

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(
        "count={count} is too small: {op} needs {needed} at once, even with all other values spilled. Set count to {needed} or more"
    )]
    TooFewRegisters { count: usize, op: String, needed: usize },
    #[error(
        "spills go after the shader's own scratch memory, so its header must say how much that is, as in `scratch: 64`"
    )]
    UnknownScratch,
    #[error(transparent)]
    Limit(#[from] Exceeded),
}

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    if !(PASS.applies)(shader) || !can_be_allocated(shader, journal) {
        return;
    }
    edit_control_flow(shader, journal, |editor| editor.remove_unreachable());
    match allocate(shader, journal, options.number(&COUNT) as usize) {
        Ok(tally) => journal.summary = Some(tally.to_string()),
        Err(Failure::Limit(limit)) => journal.refuse(limit),
        Err(failure) => journal.fail(failure.to_string()),
    }
}

fn allocate(shader: &mut Shader, journal: &mut Journal, count: usize) -> Result<Tally, Failure> {
    let first_byte = first_free_byte(shader).ok_or(Failure::UnknownScratch)?;
    to_ssa::run(shader, journal)?;
    let addresses = shader.symbolic_values();
    let mut plans = Vec::new();
    for body in shader.bodies() {
        let structure = Structure::of(shader, body);
        let words = Words::of(shader, body, &structure, &addresses)?;
        if let Some((op, needed)) = words.greatest_need(shader, body).filter(|it| it.1 > count) {
            return Err(Failure::TooFewRegisters { count, op, needed });
        }
        let assignment = scan::assign(&words, count);
        plans.push((words, assignment));
    }

    let (mut plans, mut tally) = (plans.into_iter(), Tally::default());
    edit_control_flow(shader, journal, |editor| {
        if let Some((words, assignment)) = plans.next() {
            Emitter::new(editor, &words, &assignment, first_byte, &mut tally).emit();
        }
    });
    if tally.scratch_end > 0 {
        journal.remark("the spilled values need this much scratch memory");
        journal.stamp(Entity::Header, Entity::Header);
        shader.header.set_total("scratch", tally.scratch_end);
    }
    Ok(tally)
}

/// The slots come after the scratch memory that the shader already has.
fn first_free_byte(shader: &Shader) -> Option<u32> {
    let uses_scratch = |instr: &Instr| {
        matches!(instr.intrinsic_op(), Some(IntrinsicOp::LoadScratch | IntrinsicOp::StoreScratch))
    };
    let size = shader.header.nonzero("scratch").or((!has_any(shader, uses_scratch)).then_some(0))?;
    Some(i32::try_from(size).ok()?.unsigned_abs().next_multiple_of(4))
}

/// If not, the first obstacle in each function gets a warning.
fn can_be_allocated(shader: &mut Shader, journal: &mut Journal) -> bool {
    let (addresses, mut is_possible) = (shader.symbolic_values(), true);
    edit_control_flow(shader, journal, |editor| {
        let found = (editor.body().instrs())
            .find_map(|id| Some((id, obstacle(editor.shader, id, &addresses)?)));
        if refuses_fragment(editor, Instr::has_value) {
            is_possible = false;
        } else if let Some((id, obstacle)) = found {
            editor.warn(id, &format!("no registers are allocated: {obstacle}"));
            is_possible = false;
        }
    });
    is_possible
}

fn obstacle(shader: &Shader, id: InstrId, addresses: &FxHashSet<InstrId>) -> Option<&'static str> {
    let instr = &shader[id];
    let keeps_operand = instr.is_phi() || instr.intrinsic_op() == Some(IntrinsicOp::StoreReg);
    if matches!(instr.kind, Kind::Call(_)) {
        Some("this call must be inlined first")
    } else if keeps_operand && instr.reads_any(|value| addresses.contains(&value)) {
        Some("this picks a deref or a resource, which no register can hold until it is lowered")
    } else if !to_ssa::is_convertible(shader, instr) {
        Some("this uses a register that is an array, has modifiers or is not declared")
    } else {
        None
    }
}
