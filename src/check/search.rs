//! Looks for inputs on which the two sides of one pair disagree, a run at a time.

use super::edges::{Clues, EdgeValues};
use super::judge::{Care, Difference, Fault, Ruling, Trial};
use super::pair::Pair;
use super::proof::Proof;
use super::shrink::shrink;
use crate::interp::Inputs;
use crate::interp::inputs::Feed;
use crate::interp::noise::Random;

/// How hard to look.
#[derive(Clone, Debug)]
pub struct Check {
    pub seed: u64,
    /// For each pass.
    pub max_runs: u32,
    /// The instructions to execute for each pass. A long pipeline gets three times this in all.
    pub max_steps: u64,
    /// The instructions that one run of the original may take, at most.
    pub max_run_steps: u64,
    /// The only inputs to try.
    pub inputs: Option<Inputs>,
    /// Whether to simplify a counterexample.
    pub shrinks: bool,
}

impl Default for Check {
    fn default() -> Self {
        Self {
            seed: 0,
            max_runs: 1000,
            max_steps: 2_500_000,
            max_run_steps: crate::limits::STEPS,
            inputs: None,
            shrinks: true,
        }
    }
}

pub struct Search {
    pub pair: Pair,
    clues: Clues,
    seeds: Random,
    pub tally: Tally,
}

/// What the runs so far have come to.
#[derive(Default)]
pub struct Tally {
    pub compared: u32,
    pub discarded: u32,
    tried: u32,
    unknown: u32,
    wide_roundings: u32,
    steps: u64,
    /// The steps of the original's longest run that ended.
    longest: u64,
    /// The steps of all its runs that did not.
    endless_steps: u64,
    has_tried_long: bool,
    first_discard: Option<String>,
    first_unknown: Option<String>,
    first_rounding: Option<(Inputs, Difference)>,
}

pub enum Finding {
    Nothing,
    CannotTell(String),
    Differs(Inputs, Difference),
}

/// Below this many comparisons, the search goes on past its step budget.
const FEW_RUNS: u32 = 50;

impl Search {
    pub fn new(pair: Pair, seed: u64) -> Self {
        Self { clues: Clues::of(&pair), pair, seeds: Random(seed), tally: Tally::default() }
    }

    /// Tries one more input. Returns what the search has found, once it is over.
    pub fn advance(&mut self, check: &Check, budget: u64) -> Option<Finding> {
        let (pair, tally) = (&self.pair, &mut self.tally);
        let mut defaults = pair.defaults();
        let mut edges = EdgeValues::new(self.seeds.bits(), &self.clues);
        let start = edges.start();
        let usual = self.clues.max_steps(&start);
        let wanted = match check.inputs {
            Some(_) => u64::MAX,
            // Endless runs have used up their quarter of the budget, so further ones are cut short.
            None if tally.endless_steps > budget / 4 => {
                usual.min(4 * tally.longest.max(usual / 40))
            }
            None => usual.max(2 * tally.longest),
        };
        let mut max_steps = wanted.min(check.max_run_steps);
        let mut feed = match &check.inputs {
            Some(inputs) => Feed::new(inputs.clone(), &mut defaults),
            // A difference on tidy inputs is the easiest to follow.
            None if tally.tried == 0 => Feed::new(start, &mut defaults),
            None => Feed::new(start, &mut edges),
        };
        let mut trial = pair.judge(&mut feed, max_steps, Care::Quick);
        // The first run that seems endless gets more steps, in case it is only long.
        if trial.is_endless
            && check.inputs.is_none()
            && !std::mem::replace(&mut tally.has_tried_long, true)
        {
            let share = if tally.tried == 0 { 2 * budget } else { budget / 4 };
            max_steps = share.max(max_steps).min(check.max_run_steps);
            trial = pair.judge(&mut feed, max_steps, Care::Quick);
        }
        if is_fault(&trial.ruling) {
            tally.steps += trial.steps;
            trial = pair.judge(&mut feed, max_steps, Care::Thorough);
        }
        tally.count(&trial);
        let inputs = feed.inputs;
        self.clues.races = [0, 1].map(|kind| self.clues.races[kind] || trial.races[kind]);
        let shrinks = check.inputs.is_none() && check.shrinks;
        match trial.ruling {
            Ruling::Agrees => {}
            Ruling::Discarded(reason) => _ = tally.first_discard.get_or_insert(reason),
            Ruling::Unknown(reason) => _ = tally.first_unknown.get_or_insert(reason),
            // The search goes on after rounding, since a real fault may still turn up.
            Ruling::Differs(difference @ Difference { kind: Fault::Rounding { is_wide }, .. }) => {
                tally.wide_roundings += u32::from(is_wide);
                self.clues.has_rounding = true;
                tally.first_rounding.get_or_insert((inputs, difference));
            }
            Ruling::Differs(difference) => {
                return Some(self.found(inputs, difference, shrinks, max_steps));
            }
        }
        (check.inputs.is_some() || tally.is_over(check, budget))
            .then(|| self.conclusion(shrinks, max_steps))
    }

    /// For when the runs have found nothing. The flag says whether the solver has proved that there is nothing.
    pub fn ask_solver(&self, check: &Check, work: u64) -> (Finding, bool) {
        let max_steps = check.max_run_steps.min(1_000_000);
        match self.pair.prove(work, max_steps) {
            Proof::Fails(inputs, difference) => {
                (self.found(inputs, difference, check.shrinks, max_steps), false)
            }
            proof => (Finding::Nothing, matches!(proof, Proof::Holds)),
        }
    }

    fn found(
        &self,
        inputs: Inputs,
        difference: Difference,
        shrinks: bool,
        max_steps: u64,
    ) -> Finding {
        let (inputs, difference) = if shrinks {
            shrink(&self.pair, inputs, difference, max_steps)
        } else {
            (inputs, difference)
        };
        Finding::Differs(inputs, difference)
    }

    fn conclusion(&mut self, shrinks: bool, max_steps: u64) -> Finding {
        let tally = &mut self.tally;
        match (&tally.first_unknown, tally.first_rounding.take(), &tally.first_discard) {
            (Some(reason), ..) => Finding::CannotTell(reason.clone()),
            _ if tally.wide_roundings > tally.compared / 4 + 2 => Finding::CannotTell(format!(
                "the results are far apart in {} of {} runs, but each of those meets a NaN or an infinity, or amplifies rounding",
                tally.wide_roundings, tally.compared
            )),
            (_, Some((inputs, difference)), _) => {
                self.found(inputs, difference, shrinks, max_steps)
            }
            (.., Some(reason)) if tally.compared == 0 => {
                Finding::CannotTell(format!("no run was left to compare: {reason}"))
            }
            _ => Finding::Nothing,
        }
    }
}

fn is_fault(ruling: &Ruling) -> bool {
    matches!(ruling, Ruling::Differs(difference) if !matches!(difference.kind, Fault::Rounding { .. }))
}

impl Tally {
    fn count(&mut self, trial: &Trial) {
        // Setting a run up takes as long as this many steps.
        const OVERHEAD: u64 = 200;
        (self.tried, self.steps) = (self.tried + 1, self.steps + trial.steps + OVERHEAD);
        match trial.is_endless {
            true => self.endless_steps += trial.own_steps,
            false => self.longest = self.longest.max(trial.own_steps),
        }
        *match trial.ruling {
            Ruling::Agrees | Ruling::Differs(_) => &mut self.compared,
            Ruling::Discarded(_) => &mut self.discarded,
            Ruling::Unknown(_) => &mut self.unknown,
        } += 1;
    }

    fn is_over(&self, check: &Check, budget: u64) -> bool {
        let allowed = match self.compared {
            0 if self.longest > 0 => 16 * budget,
            // Telling rounding from a fault takes many runs for each input.
            _ if self.first_rounding.is_some() => 12 * budget,
            ..FEW_RUNS => 4 * budget,
            _ => budget,
        };
        let never_ends = self.longest == 0 && self.tried >= FEW_RUNS;
        self.tried >= check.max_runs
            || self.steps >= allowed
            || self.unknown >= FEW_RUNS
            || never_ends
    }
}
