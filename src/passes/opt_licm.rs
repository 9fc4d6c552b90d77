//! Loop-invariant code motion. What gives the same value in every round is computed once, before the loop:
//!
//! ```text
//! loop {                          becomes    %s = fmul %a, %b
//!     %s = fmul %a, %b                       loop {
//!     %y = fadd %x, %s                           %y = fadd %x, %s
//! }                                          }
//! ```
//! In SSA that is easy to see: all its operands are defined before the loop, or have just been moved there.
//!
//! A load of what cannot change moves too, if it stands in the loop's first block before any side effect.
//! Derivatives, subgroup ops and drivers' own ops never move.

use super::common::motion::{can_speculate, is_movable};
use super::common::{has_any, refuses_fragment};
use super::{Options, Pass, PassOption, Promise};
use crate::analysis::{Homes, Structure};
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "opt_licm",
    summary: "Moves what is the same in every round out of its loop.",
    looks_for: "instruction in a loop that is the same in every round and may move",
    options: &[SPECULATE],
    applies: |shader| has_any(shader, Instr::is_loop),
    run,
    promise: |_| Promise::SameBits,
};

const SPECULATE: PassOption = PassOption::flag(
    "speculate",
    true,
    "Also moves harmless instructions that the loop might never have reached.",
);

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    let mut homes = Homes::of(shader);
    journal.remark("moved: nothing that it reads changes in the loop, so once is enough");
    edit_control_flow(shader, journal, |editor| {
        if !refuses_fragment(editor, Instr::is_loop) {
            hoist(editor, &mut homes, options.is_on(&SPECULATE));
        }
    });
}

fn hoist(editor: &mut Editor, homes: &mut Homes, speculates: bool) {
    let (shader, body) = (&*editor.shader, editor.body());
    let (structure, mut moves) = (Structure::of(shader, body), Vec::new());
    for (number, block) in structure.blocks.iter().enumerate() {
        let Some(innermost) =
            block.innermost_loop.filter(|_| structure.dominators().is_reached(number))
        else {
            continue;
        };
        // Whether all that enter the innermost loop get here.
        let mut is_certain = structure.constructs[innermost].blocks.start == number;
        for id in block.instrs(body) {
            let instr = &shader[id];
            is_certain &= !shader.must_keep(instr);
            let most_loops = if speculates && can_speculate(shader, instr) {
                usize::MAX
            } else {
                usize::from(is_certain && is_movable(shader, instr))
            };
            let ready = instr.srcs.iter().filter_map(|src| homes.get(src.value)).max();
            let loops = structure.loops_around(block).map(|it| &structure.constructs[it]);
            let left = loops.take(most_loops).take_while(|it| ready < Some(it.blocks.start));
            if let Some(outermost) = left.last() {
                homes.move_to(id, outermost.blocks.start - 1);
                moves.push((id, outermost.id));
            }
        }
    }
    for (id, the_loop) in moves {
        editor.change(id);
        editor.put_before(Item::Open(the_loop), id);
    }
}
