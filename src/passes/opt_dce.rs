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
    applies: |shader| {
        let live = live_instructions(shader);
        shader.bodies().flat_map(Body::instrs).any(|id| !live[index_of(id)])
    },
    run,
    promise: |_| Promise::SameBits,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let live = live_instructions(shader);
    if !live.contains(&false) {
        return;
    }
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

fn live_instructions(shader: &Shader) -> Vec<bool> {
    let mut live = vec![false; shader.instrs.len()];
    let mut from_phis = Vec::new();
    for body in shader.bodies() {
        // Whatever a fragment ends in may be used by the code that is missing.
        body.outputs.iter().for_each(|&id| live[index_of(id)] = true);

        // Backwards, every user comes before what it uses, except for a phi.
        for id in body.items.iter().rev().filter_map(|item| item.node()) {
            let instr = &shader[id];
            if live[index_of(id)] || instr.has_side_effects() {
                live[index_of(id)] = true;
                match instr.is_phi() {
                    true => from_phis.extend(instr.srcs.iter().map(|src| src.value)),
                    false => instr.visit_values(|value| live[index_of(value)] = true),
                }
            }
        }
    }
    while let Some(id) = from_phis.pop() {
        if !std::mem::replace(&mut live[index_of(id)], true) {
            from_phis.extend(shader[id].srcs.iter().map(|src| src.value));
        }
    }
    live
}
