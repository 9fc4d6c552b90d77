//! Removes control flow that decides nothing, and the code that no path reaches:
//!
//! ```text
//! if true { A } else { B }    becomes   A
//! loop { A; break }           becomes   A
//! if %c { } else { }          goes, as does any `if` or loop that has no effect and gives no value
//! ```
//! This pass only decides. The control-flow editor then merges the blocks and repairs the phis.

mod conditions;
mod needless;

use super::common::FRAGMENT;
use super::{Options, Pass, Promise};
use crate::ir::*;
use conditions::Conditions;
use needless::Needless;

pub static PASS: Pass = Pass {
    name: "opt_dead_cf",
    summary: "Removes ifs and loops that decide nothing, and code that cannot be reached.",
    looks_for: "constant condition, needless if or loop, or unreachable code",
    options: &[],
    applies: |shader| {
        shader.bodies().filter(|body| !body.is_fragment).any(|body| {
            let conditions = Conditions::of(shader, body);
            conditions.has_unreachable_code
                || !conditions.decided.is_empty()
                || !needless::find(shader, body).is_empty()
        })
    },
    run,
    promise: |_| Promise::SameBits,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    warn_of_fragments(shader, journal);
    edit_control_flow(shader, journal, |editor| {
        if editor.body().is_fragment {
            return;
        }
        let conditions = Conditions::of(editor.shader, editor.body());
        for (id, needless) in needless::find(editor.shader, editor.body()) {
            match needless {
                Needless::Unused => editor.remove(
                    id,
                    "removed: nothing in this if or loop has an effect or is used after it",
                ),
                Needless::RunsOnce => editor.inline(
                    id,
                    Arm::First,
                    "the loop always ends in its first round, so only its body stays",
                ),
            }
        }
        for (id, is_true) in conditions.decided {
            match is_true {
                true => editor.inline(
                    id,
                    Arm::First,
                    "the condition is always true, so only the first arm stays",
                ),
                false => editor.inline(
                    id,
                    Arm::Second,
                    "the condition is always false, so only the else arm stays",
                ),
            }
        }
        editor.remove_unreachable();
    });
}

fn warn_of_fragments(shader: &Shader, journal: &mut Journal) {
    for id in shader.bodies().filter(|body| body.is_fragment).flat_map(Body::nodes) {
        let instr = &shader[id];
        if instr.kind == Kind::If
            && instr.srcs.iter().any(|src| shader[src.value].constant().is_some())
        {
            journal.warn(Some(instr.span), format!("this if stays: {FRAGMENT}"));
        }
    }
}
