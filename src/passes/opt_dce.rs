//! Dead code elimination. Lowerings leave the instructions that they no longer need, and count on
//! this pass to sweep them away.
//!
//! It starts from what has an effect and marks all that this uses. The rest is dead, even a loop's
//! phi and counter that only feed each other.

use super::{Options, Pass, Promise};
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "opt_dce",
    summary: "Removes instructions whose values nothing uses.",
    looks_for: "dead instruction",
    options: &[],
    applies: |shader| liveness(shader).is_some(),
    run,
    promise: |_| Promise::SameBits,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let Some(live) = liveness(shader) else { return };
    journal.remark("removed: it has no effect, and nothing with an effect depends on its value");
    for body in shader.functions.iter_mut().filter_map(|function| function.body.as_mut()) {
        body.items.retain(|item| match *item {
            Item::Instr(id) if !live[index_of(id)] => {
                journal.touch(id);
                false
            }
            _ => true,
        });
    }
}

/// Whether each instruction is live, unless all are.
fn liveness(shader: &Shader) -> Option<Vec<bool>> {
    let mut live = vec![false; shader.instrs.len()];
    let mut passed_over = Vec::new();
    for body in shader.bodies() {
        // Whatever a fragment ends in may be used by the code that is missing.
        for &id in &body.outputs {
            live[index_of(id)] = true;
        }

        // Backwards, a user comes before what it uses.
        for id in body.items.iter().rev().filter_map(|item| item.node()) {
            let instr = &shader[id];
            if live[index_of(id)] || shader.must_keep(instr) {
                live[index_of(id)] = true;
                for src in &instr.srcs {
                    live[index_of(src.value)] = true;
                }
            } else {
                passed_over.push(id);
            }
        }
    }

    // A loop's phi is the exception: it uses values from further down, which were passed over.
    let mut revived: Vec<_> =
        passed_over.iter().copied().filter(|&id| live[index_of(id)]).collect();
    while let Some(id) = revived.pop() {
        for src in &shader[id].srcs {
            if !std::mem::replace(&mut live[index_of(src.value)], true) {
                revived.push(src.value);
            }
        }
    }
    passed_over.into_iter().any(|id| !live[index_of(id)]).then_some(live)
}
