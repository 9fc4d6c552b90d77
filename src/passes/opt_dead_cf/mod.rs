//! Removes control flow that decides nothing, and the code that no path reaches:
//!
//! ```text
//! if true { A } else { B }    becomes   A
//! loop { A; break }           becomes   A
//! if %c { } else { }          goes, as does any `if` or loop that has no effect and gives no value
//! ```
//! This pass only decides. The control-flow editor then merges the blocks and repairs the phis.
//!
//! A loop without a `break` stays. A condition also counts as constant if it follows from a phi whose other
//! paths are never taken, so a chain of `if`s that decide each other goes in one run.

mod conditions;
mod needless;

use super::common::FRAGMENT;
use super::{Options, Pass, Promise};
use crate::analysis::{Homes, Structure};
use crate::ir::*;
use conditions::Conditions;
use needless::Needless;

pub static PASS: Pass = Pass {
    name: "opt_dead_cf",
    summary: "Removes ifs and loops that decide nothing, and code that cannot be reached.",
    looks_for: "constant condition, needless if or loop, or unreachable code",
    options: &[],
    applies: |shader| {
        let homes = Homes::of(shader);
        shader.bodies().any(|body| find_work(shader, body, &homes).is_some())
    },
    run,
    promise: |_| Promise::SameBits,
};

/// What there is to do in a function, if anything.
fn find_work(
    shader: &Shader,
    body: &Body,
    homes: &Homes,
) -> Option<(Conditions, Vec<(InstrId, Needless)>)> {
    let structure = (!body.is_fragment).then(|| Structure::of(shader, body))?;
    let conditions = Conditions::of(shader, body, &structure);
    let needless = needless::find(shader, body, &structure, homes);
    let has_work =
        conditions.has_unreachable_code || !conditions.decided.is_empty() || !needless.is_empty();
    has_work.then_some((conditions, needless))
}

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    const UNUSED: &str = "removed: nothing in this if or loop has an effect or is used after it";
    const ONCE: &str = "the loop always ends in its first round, so only its body stays";
    const TRUE: &str = "the condition is always true, so only the first arm stays";
    const FALSE: &str = "the condition is always false, so only the else arm stays";

    warn_of_fragments(shader, journal);
    let homes = Homes::of(shader);
    edit_control_flow(shader, journal, |editor| {
        let Some((conditions, needless)) = find_work(editor.shader, editor.body(), &homes) else {
            return;
        };
        for (id, needless) in needless {
            match needless {
                Needless::Unused => editor.remove(id, UNUSED),
                Needless::RunsOnce => editor.inline(id, Arm::First, ONCE),
            }
        }
        for (id, arm) in conditions.decided {
            editor.inline(id, arm, if arm == Arm::First { TRUE } else { FALSE });
        }
        editor.remove_unreachable();
    });
}

fn warn_of_fragments(shader: &Shader, journal: &mut Journal) {
    for id in shader.bodies().filter(|body| body.is_fragment).flat_map(Body::nodes) {
        let instr = &shader[id];
        if instr.is_if() && instr.srcs.iter().any(|src| shader[src.value].constant().is_some()) {
            journal.leave(instr, FRAGMENT);
        }
    }
}
