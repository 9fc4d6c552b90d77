//! Looks for inputs on which the two sides of one pair disagree, a run at a time.

use super::Check;
use super::edges::{Clues, Edges, Random};
use super::judge::{Difference, Judgement};
use super::shrink::shrink;
use crate::interp::inputs::Feed;
use crate::interp::{Inputs, Pair};

pub struct Search {
    pub pair: Pair,
    clues: Clues,
    seeds: Random,
    pub compared: u32,
    pub discarded: u32,
    tried: u32,
    steps: u64,
    first_discard: Option<String>,
    first_unknown: Option<String>,
}

pub enum Finding {
    Nothing,
    CannotTell(String),
    Differs(Inputs, Difference),
}

/// Below this many comparisons, the search goes on past its step budget, up to four times that.
const FEW_RUNS: u32 = 50;

impl Search {
    pub fn new(pair: Pair, seed: u64) -> Self {
        let (compared, discarded, tried, steps, first_discard, first_unknown) = Default::default();
        Self {
            clues: Clues::of(&pair),
            pair,
            seeds: Random(seed),
            compared,
            discarded,
            tried,
            steps,
            first_discard,
            first_unknown,
        }
    }

    /// Tries one more input. Returns what the search has found, once it is over.
    pub fn advance(&mut self, check: &Check, budget: u64) -> Option<Finding> {
        let mut defaults = self.pair.defaults();
        let mut edges = Edges::new(self.seeds.bits(), &self.clues);
        let start = edges.start();
        let max_steps =
            if check.inputs.is_some() { u64::MAX } else { self.clues.max_steps(&start) }
                .min(check.max_run_steps);
        let mut feed = match &check.inputs {
            Some(inputs) => Feed::new(inputs.clone(), &mut defaults),
            // A difference on tidy inputs is the easiest to follow.
            None if self.tried == 0 => Feed::new(start, &mut defaults),
            None => Feed::new(start, &mut edges),
        };
        let (judgement, steps) = self.pair.judge(&mut feed, max_steps);
        (self.tried, self.steps) = (self.tried + 1, self.steps + steps);
        match judgement {
            Judgement::Agrees => self.compared += 1,
            Judgement::Discarded(reason) => {
                self.discarded += 1;
                self.first_discard.get_or_insert(reason);
            }
            Judgement::Unknown(reason) => _ = self.first_unknown.get_or_insert(reason),
            Judgement::Differs(difference) if check.inputs.is_some() || !check.shrinks => {
                return Some(Finding::Differs(feed.inputs, difference));
            }
            Judgement::Differs(difference) => {
                let (inputs, difference) = shrink(&self.pair, feed.inputs, difference, max_steps);
                return Some(Finding::Differs(inputs, difference));
            }
        }
        let allowed = if self.compared < FEW_RUNS { 4 * budget } else { budget };
        let is_hopeless =
            self.first_unknown.is_some() && self.compared == 0 && self.tried >= FEW_RUNS;
        (check.inputs.is_some()
            || self.tried >= check.max_runs
            || self.steps >= allowed
            || is_hopeless)
            .then(|| self.conclusion())
    }

    fn conclusion(&self) -> Finding {
        match (&self.first_unknown, &self.first_discard) {
            (Some(reason), _) => Finding::CannotTell(reason.clone()),
            (None, Some(reason)) if self.compared == 0 => {
                Finding::CannotTell(format!("no run was left to compare: {reason}"))
            }
            _ => Finding::Nothing,
        }
    }
}
