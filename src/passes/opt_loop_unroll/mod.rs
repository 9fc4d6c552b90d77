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
//!
//! The number of rounds comes from running the loop on what follows from constants, so any step and any test
//! will do. One exit must be sure to be taken. A `continue` is handled only if the loop has a continue
//! construct.

mod handles;
mod survey;
mod trip_count;

use super::common::{FRAGMENT, has_any};
use super::{Options, Pass, PassOption, Promise};
use crate::ir::*;
use crate::limits::{self, Exceeded};
use rustc_hash::FxHashMap;
use survey::{Loop, Round, loops_of};
use trip_count::KnownValues;

pub static PASS: Pass = Pass {
    name: "opt_loop_unroll",
    summary: "Replaces a loop with a known number of rounds by copies of its body.",
    looks_for: "loop",
    options: &[MAX_ITERATIONS, MAX_INSTRUCTIONS],
    applies: |shader| has_any(shader, Instr::is_loop),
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

/// What one sweep over a function does.
enum Batch<'a> {
    ReplaceJumps(Vec<(&'a Loop, Jump)>),
    Unroll(Vec<(&'a Loop, Vec<Round>)>),
}

/// The loops that stay, each with the reason.
type Leftovers = Vec<(InstrId, Refusal)>;

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    let mut extent = Extent::of(shader);
    for function in 0..shader.functions.len() {
        for (id, reason) in unroll_function(shader, journal, function, options, &mut extent) {
            journal.leave(&shader[id], reason);
        }
    }
}

fn unroll_function(
    shader: &mut Shader,
    journal: &mut Journal,
    function: usize,
    options: &Options,
    extent: &mut Extent,
) -> Leftovers {
    let mut too_large: FxHashMap<InstrId, Exceeded> = FxHashMap::default();
    let mut sweeps = 0;
    while let Some(body) = &shader.functions[function].body {
        let Some(first) = body.nodes().find(|&id| shader[id].is_loop()) else { break };
        if body.is_fragment {
            return vec![(first, FRAGMENT.into())];
        }
        sweeps += 1;
        let (loops, mut known) = (loops_of(shader, body), KnownValues::of(shader, body));
        let (mut jumps, mut unrolled, mut leftovers) = (Vec::new(), Vec::new(), Vec::new());
        for the_loop in &loops {
            let plan = match too_large.get(&the_loop.id) {
                Some(&limit) => Err(limit.into()),
                None => plan(shader, the_loop, &mut known, options),
            };
            match plan {
                Ok(_) if sweeps == SWEEPS => {
                    leftovers.push((the_loop.id, "it is nested too deeply for one pass".into()))
                }
                Ok(Plan::ReplaceJumps(jump)) => jumps.push((the_loop, jump)),
                Ok(Plan::Unroll(rounds)) => unrolled.push((the_loop, rounds)),
                Err(reason) => leftovers.push((the_loop.id, reason)),
            }
        }
        let batch = match (jumps.is_empty(), unrolled.is_empty()) {
            (true, true) => return leftovers,
            (true, false) => Batch::Unroll(unrolled),
            (false, _) => Batch::ReplaceJumps(jumps),
        };
        let outcome = batch.fits(*extent).and_then(|()| {
            try_edit_function(shader, journal, function, extent, |editor| batch.apply(editor))
        });
        if let Err(limit) = outcome {
            too_large.extend(batch.heaviest().map(|id| (id, limit)));
        }
    }
    Vec::new()
}

impl Batch<'_> {
    fn apply(&self, editor: &mut Editor) {
        match self {
            Self::ReplaceJumps(loops) => {
                editor.replace_jumps(
                    &loops.iter().map(|&(the_loop, jump)| (the_loop.id, jump)).collect(),
                );
            }
            Self::Unroll(loops) => {
                if !handles::repeat_after(editor, loops.iter().map(|&(the_loop, _)| the_loop)) {
                    innermost(loops)
                        .for_each(|(the_loop, rounds)| unroll(editor, the_loop, rounds));
                }
            }
        }
    }

    /// Each loop that it changes, with about how much that adds.
    fn weights(&self) -> Vec<(InstrId, usize)> {
        match self {
            Self::ReplaceJumps(loops) => loops.iter().map(|(it, _)| (it.id, it.jumps)).collect(),
            Self::Unroll(loops) => {
                innermost(loops).map(|(it, rounds)| (it.id, (rounds.len() - 1) * it.size)).collect()
            }
        }
    }

    /// Fails early, so that millions of instructions are not made only to be taken back.
    fn fits(&self, mut extent: Extent) -> Result<(), Exceeded> {
        self.weights().into_iter().try_for_each(|(_, instructions)| extent.grow(instructions, 0))
    }

    /// The loops that are most to blame if the work passes a limit. The others get another try.
    fn heaviest(&self) -> impl Iterator<Item = InstrId> {
        let weights = self.weights();
        let most = weights.iter().map(|&(_, weight)| weight).max().unwrap_or(0);
        weights.into_iter().filter(move |&(_, weight)| 2 * weight >= most).map(|(id, _)| id)
    }
}

/// A loop waits for a later sweep if one within it is unrolled in this one. Those come first in the list.
fn innermost<'a>(
    loops: &'a [(&'a Loop, Vec<Round>)],
) -> impl Iterator<Item = &'a (&'a Loop, Vec<Round>)> {
    let mut last_start = None;
    loops.iter().filter(move |(the_loop, _)| {
        let is_innermost = last_start < Some(the_loop.items.start);
        last_start = last_start.max(Some(the_loop.items.start));
        is_innermost
    })
}

fn plan(
    shader: &Shader,
    the_loop: &Loop,
    known: &mut KnownValues,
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
    let rounds = known.follow(shader, the_loop, horizon)?;
    let count = the_loop.trip_count(&rounds);
    if count > most_rounds {
        return Err(format!("it has {count} rounds, and max_iterations is {most_rounds}"));
    }
    if count > affordable && most_instructions > limits::INSTRUCTIONS {
        return Err(Exceeded::Instructions.into());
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
        let (copy, clones) = editor.clone_snippet(&body, &substitutions);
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
