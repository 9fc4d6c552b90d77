//! Each clean-up pass makes work for the others: folding a constant decides an `if`, removing that
//! leaves a phi with one value, and that value may be a constant. So drivers run them in a loop until
//! none finds anything.

use super::*;

pub static PASS: Pass = Pass {
    name: "cleanup",
    summary: "Repeats the clean-up passes until nothing changes.",
    looks_for: "work for any clean-up pass",
    options: &[],
    applies: |shader| (opt_dce::PASS.applies)(shader) || common::changes(shader, first_change),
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

/// Real shaders settle within ten. One can be built to need a round for each `if`.
const MAX_ROUNDS: usize = 1000;

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    let mut idle_passes = 0;
    for round in 1..=MAX_ROUNDS {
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
    journal.warn(None, format!("stopped after {MAX_ROUNDS} rounds; add another cleanup to go on"));
}

fn first_change(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    for pass in ROUND {
        if journal.stamps.is_empty() {
            (pass.run)(shader, options, journal);
        }
    }
}
