//! Each clean-up pass makes work for the others: folding a constant decides an `if`, removing that
//! leaves a phi with one value, and that value may be a constant. So drivers run them in a loop until
//! none finds anything.
//!
//! A pass that joins `ROUND` must stamp nothing once it has nothing left to do.

use super::*;

pub static PASS: Pass = Pass {
    name: "cleanup",
    summary: "Repeats the clean-up passes until nothing changes.",
    looks_for: "work for any clean-up pass",
    options: &[],
    applies: |shader| ROUND.iter().rev().any(|pass| (pass.applies)(shader)),
    run,
    promise: |_| Promise::SameBits,
};

static ROUND: [&Pass; 8] = [
    &opt_copy_prop::PASS,
    &opt_remove_phis::PASS,
    &opt_constant_folding::PASS,
    &opt_algebraic::PASS,
    &opt_dead_cf::PASS,
    &opt_cse::PASS,
    &opt_dce::PASS,
    &remove_dead_variables::PASS,
];

/// Real shaders settle within ten rounds, but one can be built to need a round for each `if`. So after
/// this many rounds, more are run only until this many instructions have been looked at in all.
const SURE_ROUNDS: usize = 32;
const BUDGET: usize = 5_000_000;

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    let (mut round, mut spent, mut idle_passes) = (0, 0, 0);
    while round < SURE_ROUNDS || spent < BUDGET {
        round += 1;
        spent += shader.bodies().map(|body| body.items.len()).sum::<usize>();
        for pass in ROUND {
            let stamps = journal.stamps.len();
            (pass.run)(shader, options, journal);
            if journal.stamps.len() > stamps {
                journal.end_part(round, pass.name, shader.instruction_count());
                // What still holds at the end is said again by the passes that follow.
                journal.warnings.clear();
                idle_passes = 0;
            } else {
                idle_passes += 1;
            }
            if idle_passes == ROUND.len() {
                return;
            }
        }
    }
    journal.warn(None, format!("stopped after {round} rounds; add another cleanup to go on"));
}
