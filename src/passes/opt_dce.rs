//! Dead code elimination. Lowerings leave the instructions that they no longer need, and count on
//! this pass to sweep them away.
//!
//! It starts from what has an effect and marks all that this uses. The rest is dead, even a loop's
//! phi and counter that only feed each other.

use super::{Options, Pass, Promise};
use crate::ir::*;
use la_arena::ArenaMap;

pub static PASS: Pass = Pass {
    name: "opt_dce",
    summary: "Removes instructions whose values nothing uses.",
    looks_for: "dead instruction",
    options: &[],
    applies: |shader| {
        let live = live_instructions(shader);
        shader.code().any(|(id, _)| !live.contains_idx(id))
    },
    run,
    promise: |_| Promise::SameBits,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let live = live_instructions(shader);
    journal.remark("removed: it has no effect, and nothing with an effect depends on its value");
    rewrite(shader, journal, |b| {
        if !live.contains_idx(b.id()) {
            b.remove();
        }
        Ok(())
    });
}

fn live_instructions(shader: &Shader) -> ArenaMap<InstrId, ()> {
    let mut live = ArenaMap::with_capacity(shader.instrs.len());
    let mut stack = Vec::new();
    for body in shader.bodies() {
        stack.extend(body.nodes().filter(|&id| shader[id].has_side_effects()));
        // Whatever a fragment ends in may be used by the code that is missing.
        stack.extend(&body.outputs);
        while let Some(id) = stack.pop() {
            if live.insert(id, ()).is_none() {
                stack.extend(shader[id].srcs.iter().map(|src| src.value));
            }
        }
    }
    live
}
