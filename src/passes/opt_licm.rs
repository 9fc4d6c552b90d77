//! Loop-invariant code motion. What gives the same value in every round is computed once, before the loop:
//!
//! ```text
//! loop {                          becomes    %s = fmul %a, %b
//!     %s = fmul %a, %b                       loop {
//!     %y = fadd %x, %s                           %y = fadd %x, %s
//! }                                          }
//! ```
//! In SSA that is easy to see: all its operands are defined before the loop, or have just been moved there.

use super::common::motion::{can_speculate, is_movable};
use super::common::{has_any, is_loop, refuses_fragment};
use super::{Options, Pass, PassOption, Promise};
use crate::ir::*;
use la_arena::ArenaMap;

pub static PASS: Pass = Pass {
    name: "opt_licm",
    summary: "Moves what is the same in every round out of its loop.",
    looks_for: "instruction in a loop that is the same in every round and may move",
    options: &[SPECULATE],
    applies: |shader| has_any(shader, is_loop),
    run,
    promise: |_| Promise::SameBits,
};

const SPECULATE: PassOption = PassOption::flag(
    "speculate",
    true,
    "Also moves harmless instructions that the loop might never have reached.",
);

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    let dominators = Dominators::of(shader);
    let mut positions = ArenaMap::default();
    journal.remark("moved: nothing that it reads changes in the loop, so once is enough");
    edit_control_flow(shader, journal, |editor| {
        if !refuses_fragment(editor, is_loop) {
            hoist(editor, &dominators, &mut positions, options.is_on(&SPECULATE));
        }
    });
}

/// `positions` has where each value is defined. One that was moved has the position of its loop.
fn hoist(
    editor: &mut Editor,
    dominators: &Dominators,
    positions: &mut ArenaMap<InstrId, usize>,
    speculates: bool,
) {
    // The loops around this place, the outermost first.
    let mut loops: Vec<(usize, InstrId)> = Vec::new();
    // Whether all that enter the innermost loop get here.
    let (mut is_certain, mut is_reached) = (false, true);
    for (position, item) in editor.body().items.clone().into_iter().enumerate() {
        match item {
            Item::Block(block) => is_reached = dominators.subtree(block).is_some(),
            Item::Open(id) if is_loop(&editor.shader[id]) => {
                loops.push((position, id));
                is_certain = true;
            }
            Item::Instr(id) => {
                positions.insert(id, position);
                let (shader, instr) = (&*editor.shader, &editor.shader[id]);
                is_certain &= !shader.must_keep(instr);
                let exits = match is_reached && !loops.is_empty() {
                    true if speculates && can_speculate(shader, instr) => &loops[..],
                    true if is_certain && is_movable(shader, instr) => &loops[loops.len() - 1..],
                    _ => continue,
                };
                let ready = instr.srcs.iter().filter_map(|src| positions.get(src.value)).max();
                let outermost = exits.partition_point(|(start, _)| Some(start) < ready);
                if let Some(&(start, the_loop)) = exits.get(outermost) {
                    editor.change(id);
                    editor.put_before(Item::Open(the_loop), id);
                    positions.insert(id, start);
                }
            }
            _ => {
                loops.pop_if(|(_, id)| item == Item::Close(*id));
                is_certain = false;
            }
        }
    }
}
