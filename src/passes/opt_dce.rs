//! Dead code elimination. Lowerings leave the instructions that they no longer need, and count on
//! this pass to sweep them away.
//!
//! `analysis/liveness.rs` finds what is dead.
//!
//! In a fragment, the values that were unused as pasted stay, since the missing code may use them. A dump
//! prints a constant array index as a literal, so the `load_const` that held it counts as dead.

use super::{Options, Pass, Promise};
use crate::analysis::Liveness;
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "opt_dce",
    summary: "Removes instructions whose values nothing uses.",
    looks_for: "dead instruction",
    options: &[],
    applies: |shader| Liveness::of(shader).has_dead_code,
    run,
    promise: |_| Promise::SameBits,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let liveness = Liveness::of(shader);
    if !liveness.has_dead_code {
        return;
    }
    journal.remark("removed: it has no effect, and nothing with an effect depends on its value");
    for body in shader.bodies_mut() {
        body.items.retain(|item| match *item {
            Item::Instr(id) if !liveness.is_live(id) => {
                journal.touch(id);
                false
            }
            _ => true,
        });
    }
}
