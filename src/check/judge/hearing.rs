//! One trial in progress.

use super::compare::Spot;
use super::ruling::{Care, Trial};
use crate::check::align::Pair;
use crate::interp::Outcome;
use crate::interp::inputs::Feed;
use crate::interp::machine::{self, RunSettings};

pub struct Hearing<'a, 'f> {
    pub pair: &'a Pair,
    pub feed: &'a mut Feed<'f>,
    pub care: Care,
    /// For a run of the original.
    pub max_steps: u64,
    pub trial: Trial,
}

/// Two runs, and where they part.
pub struct Evidence<'a> {
    pub runs: [&'a Outcome; 2],
    /// Those of the second run.
    pub settings: RunSettings<'a>,
    pub spots: Vec<Spot>,
}

impl Hearing<'_, '_> {
    pub fn run(&mut self, is_after: bool, settings: RunSettings) -> Outcome {
        let outcome = machine::run(self.pair.side(is_after), self.feed, settings);
        // A step with jitter or with doubts takes about twice as long.
        let weight = if settings.jitter.is_some() || settings.doubts.is_some() { 2 } else { 1 };
        self.trial.steps += weight * outcome.steps;
        outcome
    }
}
