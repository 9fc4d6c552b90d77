//! Replaces a loop whose number of rounds is known by that many copies of its body:
//!
//! ```text
//! loop {                                    becomes    A(0)
//!     %i = phi 0, %i + 1                               A(1)
//!     if %i >= 3 { break }                             A(2)
//!     A(%i)
//! }
//! ```
//! The copies are made inside the loop, so any other `break` still has something to leave. That loop never
//! repeats, and is then replaced by `if`s. Inner loops go first.

mod handles;
mod survey;
mod trip_count;

use super::common::{has_any, is_loop, refuses_fragment};
use super::{Options, Pass, PassOption, Promise};
use crate::ir::*;
use crate::limits::{self, Exceeded};
use rustc_hash::FxHashMap;
use survey::{Loop, loops_of};
use trip_count::{Constants, Round};

pub static PASS: Pass = Pass {
    name: "opt_loop_unroll",
    summary: "Replaces a loop with a known number of rounds by copies of its body.",
    looks_for: "loop",
    options: &[MAX_ITERATIONS, MAX_INSTRUCTIONS],
    applies: |shader| has_any(shader, is_loop),
    run,
    promise: |_| Promise::SameBits,
};

const MAX_ITERATIONS: PassOption =
    PassOption::number("max_iterations", 32, "A loop with more rounds stays.");
const MAX_INSTRUCTIONS: PassOption = PassOption::number(
    "max_instructions",
    4096,
    "A loop stays if its copies would have more instructions in all.",
);

/// A level of nested loops takes up to four sweeps, so their number bounds the time.
const SWEEPS: usize = 32;
/// A loop is followed at least this far, so that a warning can say how long it is.
const COUNTED_ROUNDS: usize = 256;

enum Plan {
    Unroll(Vec<Round>),
    ReplaceJumps(Jump),
}

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    let mut room = limits::INSTRUCTIONS.saturating_sub(shader.instruction_count());
    for function in 0..shader.functions.len() {
        let mut is_done = false;
        for sweep in 1..=SWEEPS {
            edit_function(shader, journal, function, |editor| {
                is_done = refuses_fragment(editor, is_loop)
                    || !take_step(editor, options, &mut room, sweep == SWEEPS);
            });
            if is_done {
                break;
            }
        }
    }
}

/// Unrolls some loops or, if any wait for that, replaces their jumps. Tells whether there was work.
fn take_step(editor: &mut Editor, options: &Options, room: &mut usize, is_last: bool) -> bool {
    let loops = loops_of(editor.shader, editor.body());
    if loops.is_empty() {
        return false;
    }
    let mut constants = Constants::of(editor.shader, editor.body());
    let (mut jumps, mut unrolled, mut stays) = (FxHashMap::default(), Vec::new(), Vec::new());
    for the_loop in &loops {
        match plan(editor.shader, the_loop, &mut constants, options) {
            Ok(_) if is_last => {
                stays.push((the_loop.id, "it is nested too deeply for one pass".into()))
            }
            Ok(Plan::ReplaceJumps(jump)) => _ = jumps.insert(the_loop.id, jump),
            Ok(Plan::Unroll(rounds)) => unrolled.push((the_loop, rounds)),
            Err(reason) => stays.push((the_loop.id, reason)),
        }
    }
    if !jumps.is_empty() {
        editor.replace_jumps(&jumps);
        return true;
    }
    if handles::repeat_after(editor, unrolled.iter().map(|(the_loop, _)| *the_loop)) {
        return true;
    }
    let mut last_start = None;
    for (the_loop, rounds) in &unrolled {
        // Inner loops come first, and the one around them waits for the next sweep.
        if last_start < Some(the_loop.items.start) {
            let Some(left) = room.checked_sub((rounds.len() - 1) * the_loop.size) else {
                editor.refuse(Exceeded::Instructions);
                return false;
            };
            (*room, last_start) = (left, Some(the_loop.items.start));
            unroll(editor, the_loop, rounds);
        }
    }
    for (id, reason) in stays.into_iter().filter(|_| unrolled.is_empty()) {
        editor.warn(id, format!("this loop stays: {reason}"));
    }
    !unrolled.is_empty()
}

fn plan(
    shader: &Shader,
    the_loop: &Loop,
    constants: &mut Constants,
    options: &Options,
) -> Result<Plan, Refusal> {
    let first_step = the_loop.has_continue_construct.then_some(Plan::ReplaceJumps(Jump::Continue));
    if !the_loop.repeats {
        return Ok(first_step.unwrap_or(Plan::ReplaceJumps(Jump::Break)));
    }
    if the_loop.has_early_continue && !the_loop.has_continue_construct {
        return Err("a `continue` gives it several ways into the next round".into());
    }
    let [most_rounds, most_instructions] =
        [MAX_ITERATIONS, MAX_INSTRUCTIONS].map(|option| options.number(&option) as usize);
    let affordable = most_instructions.min(limits::INSTRUCTIONS) / the_loop.size.max(1);
    let horizon = most_rounds.min(affordable).max(COUNTED_ROUNDS);
    let rounds = constants.follow(shader, the_loop, horizon)?;
    let count = the_loop.trip_count(&rounds);
    if count > most_rounds {
        return Err(format!("it has {count} rounds, and max_iterations is {most_rounds}"));
    }
    if count > affordable {
        return Err(format!(
            "{count} rounds of {} instructions are over max_instructions, which is {most_instructions}",
            the_loop.size
        ));
    }
    Ok(first_step.unwrap_or(Plan::Unroll(rounds)))
}

/// The loop's own body serves as the last round, which ends at the exit that is taken.
fn unroll(editor: &mut Editor, the_loop: &Loop, rounds: &[Round]) {
    let body = editor.arm(the_loop.id, Arm::First);
    let (Some(first), [earlier @ .., last]) = (body.nodes().next(), rounds) else { return };
    let mut values: FxHashMap<_, _> =
        the_loop.carried.iter().map(|it| (it.phi, it.initial)).collect();
    for (round, number) in earlier.iter().zip(1..) {
        editor.remark(format!("a copy for round {number} of {}", the_loop.trip_count(rounds)));
        let substitutions = Substitutions { values, ..Substitutions::default() };
        let (copy, clones) = editor.clone_region(&body, &substitutions);
        editor.insert_before(first, copy);
        for &(exit, arm) in round {
            editor.inline(clones[&exit], arm, "removed: the loop is known to go on in this round");
        }
        if let Some(jump) = the_loop.final_continue {
            editor.remove(clones[&jump], "removed: the next round follows anyway");
        }
        let clone = |src: Src| clones.get(&src.value).map_or(src, |&clone| clone.into());
        values = the_loop.carried.iter().map(|it| (it.phi, clone(it.next))).collect();
    }
    editor.remark("one path leads here now, so it copies the value from there");
    for carried in &the_loop.carried {
        editor.change(carried.phi).become_copy_of(values[&carried.phi]);
    }
    for &(exit, arm) in last {
        editor.inline(exit, arm, "removed: its condition is known in each round");
    }
}
