//! Looks for inputs on which the two sides of one pair disagree, a run at a time.
//!
//! Inputs favour zero, denormals, infinities, NaN, offsets around a buffer's end and around 2³², and the
//! shader's own constants. Some are steered to where a comparison flips. The subgroup size, the launch, and
//! which bindings without `restrict` are one buffer vary too.
//!
//! A pass has a budget of 2.5 million instructions in the page, and 20 million on the command line. Passes
//! share three such budgets, and take up to four times theirs to reach 50 runs, or 16 times to reach one.

mod clues;
mod edges;
mod launch;
mod shrink;
mod steering;

use super::align::Pair;
use super::judge::{Care, Conclusion, Difference, Ruling, Tally, Trial};
use super::proof::Proof;
use crate::interp::Inputs;
use crate::interp::inputs::Feed;
use crate::interp::noise::Random;
use clues::Clues;
use edges::EdgeValues;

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
    /// Inputs to try before those that are made up, such as the user's own.
    pub first_inputs: Option<Inputs>,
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
            first_inputs: None,
            shrinks: true,
        }
    }
}

pub struct Search {
    pub pair: Pair,
    pub tally: Tally,
    clues: Clues,
    random: Random,
    effort: Effort,
    has_tried_given: bool,
    /// The last inputs on which the two agreed.
    agreed: Option<Inputs>,
    /// The first fault, as long as it may be due to a subgroup size that the result is not meant for.
    pending: Option<(Inputs, Difference)>,
}

/// What the runs so far have cost.
#[derive(Default)]
struct Effort {
    tried: u32,
    steps: u64,
    /// The steps of the original's longest run that ended.
    longest: u64,
    /// The steps of all its runs that did not.
    endless_steps: u64,
    has_tried_long: bool,
}

/// Below this many comparisons, the search goes on past its step budget.
const FEW_RUNS: u32 = 50;

impl Search {
    pub fn new(pair: Pair, seed: u64) -> Self {
        let (tally, effort, agreed, pending, has_tried_given) = Default::default();
        Self {
            clues: Clues::of(&pair),
            pair,
            random: Random(seed),
            tally,
            effort,
            has_tried_given,
            agreed,
            pending,
        }
    }

    /// Tries one more input. Returns what the search has found, once it is over.
    pub fn advance(&mut self, check: &Check, budget: u64) -> Option<Conclusion> {
        let given = check.inputs.as_ref().or(check.first_inputs.as_ref());
        if let Some(inputs) = given.filter(|_| !std::mem::replace(&mut self.has_tried_given, true))
        {
            let (trial, inputs) =
                self.pair.judge_inputs(inputs.clone(), check.max_run_steps, Care::Thorough);
            let is_sized = inputs.launch.subgroup_size.is_some();
            let fault = self.tally.add(trial.ruling, inputs, true);
            let fault = if is_sized { fault } else { self.unless_for_other_size(fault) };
            return fault.or_else(|| check.inputs.is_some().then(|| self.conclude(false, 0)));
        }
        let (trial, inputs, is_tame, max_steps) = self.try_made_up(check, budget);
        self.effort.count(&trial);
        self.clues.races = [0, 1].map(|kind| self.clues.races[kind] || trial.races[kind]);
        if matches!(trial.ruling, Ruling::Agrees) && is_tame {
            self.agreed = Some(inputs.clone());
        }
        let fault = self.tally.add(trial.ruling, inputs, is_tame);
        self.clues.has_rounding = self.tally.has_rounding();
        match self.unless_for_other_size(fault) {
            Some(fault) => Some(self.shrunk(fault, check.shrinks, max_steps)),
            None => self.is_over(check, budget).then(|| self.conclude(check.shrinks, max_steps)),
        }
    }

    /// Also returns whether the inputs are ordinary ones, and the steps that a run was given.
    fn try_made_up(&mut self, check: &Check, budget: u64) -> (Trial, Inputs, bool, u64) {
        let (pair, effort) = (&self.pair, &mut self.effort);
        let (mut defaults, mut edges) =
            (pair.defaults(), EdgeValues::new(self.random.bits(), &self.clues));
        let base = self.agreed.as_ref().filter(|_| effort.tried % 4 == 3);
        let steered =
            base.and_then(|base| steering::steer(pair, base, &mut self.random, &mut effort.steps));
        let is_tame = effort.tried == 0 || steered.is_none() && edges.is_tame();
        let start = steered.unwrap_or_else(|| launch::pick(&mut self.random, &self.clues));
        let usual = self.clues.max_steps(&start);
        // Once endless runs have used up their quarter of the budget, further ones are cut short.
        let wanted = match effort.endless_steps > budget / 4 {
            true => usual.min(4 * effort.longest.max(usual / 40)),
            false => usual.max(2 * effort.longest),
        };
        let mut max_steps = wanted.min(check.max_run_steps);
        // A difference on tidy inputs is the easiest to follow.
        let mut feed = if effort.tried == 0 {
            Feed::new(start, &mut defaults)
        } else {
            Feed::new(start, &mut edges)
        };
        let mut trial = pair.judge(&mut feed, max_steps, Care::Quick);
        // The first run that seems endless gets more steps, in case it is only long.
        if trial.is_endless && !std::mem::replace(&mut effort.has_tried_long, true) {
            let share = if effort.tried == 0 { 2 * budget } else { budget / 4 };
            max_steps = share.max(max_steps).min(check.max_run_steps);
            trial = pair.judge(&mut feed, max_steps, Care::Quick);
        }
        if trial.ruling.is_fault() || is_tame && matches!(trial.ruling, Ruling::Unsteady(..)) {
            effort.steps += trial.steps;
            trial = pair.judge(&mut feed, max_steps, Care::Thorough);
        }
        (trial, feed.inputs, is_tame, max_steps)
    }

    /// A pass that may count on one subgroup size is at fault only once it has gone wrong at each.
    fn unless_for_other_size(&mut self, fault: Option<Conclusion>) -> Option<Conclusion> {
        let Some(Conclusion::Differs(inputs, difference)) = fault else { return fault };
        let size = inputs.launch.subgroup_size.unwrap_or(self.pair.conventions.lanes.usual);
        self.clues.hopeful_sizes.retain(|&hopeful| hopeful != size);
        self.agreed = None;
        self.pending.get_or_insert((inputs, difference));
        let (inputs, difference) = self.pending.take_if(|_| self.clues.hopeful_sizes.is_empty())?;
        Some(Conclusion::Differs(inputs, difference))
    }

    /// For when the runs have found nothing. The flag says whether the solver has proved that there is nothing.
    pub fn ask_solver(&mut self, check: &Check, work: u64) -> (Conclusion, bool) {
        let max_steps = check.max_run_steps.min(1_000_000);
        let (ruling, inputs) = match self.pair.prove(work, max_steps) {
            Proof::Holds => return (Conclusion::Nothing, true),
            Proof::Open => return (Conclusion::Nothing, false),
            Proof::Fails(ruling, inputs) => (ruling, inputs),
        };
        let conclusion = self
            .tally
            .add(ruling, inputs, false)
            .unwrap_or_else(|| self.tally.conclude(&self.pair));
        (self.shrunk(conclusion, check.shrinks, max_steps), false)
    }

    fn conclude(&mut self, shrinks: bool, max_steps: u64) -> Conclusion {
        if self.pending.is_some() {
            self.tally.doubt("the pass may be for one subgroup size, and the header does not say which; give `subgroup_size` in the inputs".into());
        }
        let conclusion = self.tally.conclude(&self.pair);
        self.shrunk(conclusion, shrinks, max_steps)
    }

    fn shrunk(&self, conclusion: Conclusion, shrinks: bool, max_steps: u64) -> Conclusion {
        match conclusion {
            Conclusion::Differs(inputs, difference) if shrinks => {
                let (inputs, difference) =
                    shrink::shrink(&self.pair, inputs, difference, max_steps);
                Conclusion::Differs(inputs, difference)
            }
            conclusion => conclusion,
        }
    }

    fn is_over(&self, check: &Check, budget: u64) -> bool {
        let (tally, effort) = (&self.tally, &self.effort);
        let allowed = match tally.compared {
            0 if effort.longest > 0 => 16 * budget,
            // Telling rounding from a fault takes many runs for each input.
            _ if tally.has_rounding() => 8 * budget,
            ..FEW_RUNS => 4 * budget,
            _ => budget,
        };
        let never_ends = effort.longest == 0 && effort.tried >= FEW_RUNS;
        effort.tried >= check.max_runs
            || effort.steps >= allowed
            || tally.unknown >= FEW_RUNS
            || never_ends
    }
}

impl Effort {
    fn count(&mut self, trial: &Trial) {
        // Setting a run up takes as long as this many steps.
        const OVERHEAD: u64 = 200;
        (self.tried, self.steps) = (self.tried + 1, self.steps + trial.steps + OVERHEAD);
        match trial.is_endless {
            true => self.endless_steps += trial.own_steps,
            false => self.longest = self.longest.max(trial.own_steps),
        }
    }
}
