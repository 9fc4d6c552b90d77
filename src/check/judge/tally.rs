//! Folds the rulings on many runs into one conclusion.

use super::ruling::{Care, Difference, Fault, Mark, Ruling, Unsteadiness};
use super::verdict::{Counterexample, Verdict};
use crate::check::align::Pair;
use crate::interp::{Inputs, Name};
use crate::limits;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Tally {
    pub compared: u32,
    pub discarded: u32,
    pub unknown: u32,
    /// The runs with ordinary inputs, and those of them whose results are far apart for a cause that is rare otherwise.
    tame: u32,
    unsteady: u32,
    /// The runs whose results differ within their bounds, and those with edge values where no bound is of use.
    rounded: u32,
    amplified: u32,
    first_discard: Option<String>,
    first_unknown: Option<String>,
    first_unsteady: Option<String>,
    first_amplified: Option<String>,
    first_rounding: Option<(Inputs, Difference)>,
}

/// What the runs of one pair come to.
pub enum Conclusion {
    Nothing,
    CannotTell(String),
    Differs(Inputs, Difference),
}

/// The verdict on one input, and on each result that differs.
pub struct Inspection {
    pub verdict: Verdict,
    pub marks: BTreeMap<Name, Mark>,
    /// The result that the verdict names, and its first differing byte.
    pub told: Option<(Name, u64)>,
}

impl Tally {
    pub fn has_rounding(&self) -> bool {
        self.first_rounding.is_some()
    }

    /// Only a fault settles the matter, since after all else one may still turn up. `is_tame` says that the
    /// inputs are ordinary ones. With edge values, a result that is far off and unsteady is no surprise.
    pub fn add(&mut self, ruling: Ruling, inputs: Inputs, is_tame: bool) -> Option<Conclusion> {
        self.tame += u32::from(is_tame && !matches!(ruling, Ruling::Discarded(_)));
        match ruling {
            Ruling::Agrees => self.compared += 1,
            Ruling::Discarded(reason) => self.discard(reason),
            Ruling::Unknown(reason) => self.doubt(reason),
            Ruling::Unsteady(why, difference) => {
                let reason = format!("{}, but {}", difference.message, why.words());
                if is_tame && why == Unsteadiness::Amplification {
                    self.doubt(reason);
                    return None;
                }
                if is_tame {
                    self.unsteady += 1;
                    self.first_unsteady.get_or_insert(reason.clone());
                }
                match why {
                    Unsteadiness::Race => self.discard(reason),
                    Unsteadiness::OpenFloat => self.round(inputs, difference),
                    Unsteadiness::Amplification => {
                        self.amplified += 1;
                        self.first_amplified.get_or_insert(reason);
                        self.round(inputs, difference);
                    }
                }
            }
            Ruling::Differs(difference) if difference.kind == Fault::Rounding => {
                self.rounded += 1;
                self.round(inputs, difference);
            }
            Ruling::Differs(difference) => {
                self.compared += 1;
                return Some(Conclusion::Differs(inputs, difference));
            }
        }
        None
    }

    fn round(&mut self, inputs: Inputs, difference: Difference) {
        self.compared += 1;
        self.first_rounding.get_or_insert((inputs, difference));
    }

    pub fn doubt(&mut self, reason: String) {
        self.unknown += 1;
        self.first_unknown.get_or_insert(reason);
    }

    fn discard(&mut self, reason: String) {
        self.discarded += 1;
        self.first_discard.get_or_insert(reason);
    }

    /// For when no run has shown a fault.
    pub fn conclude(&mut self, pair: &Pair) -> Conclusion {
        let is_often_unsteady = self.tame > 1 && self.unsteady > self.tame / 4;
        let unsteady = self.first_unsteady.take().filter(|_| is_often_unsteady);
        // Rounding is the likely cause only if it mostly stays small.
        let amplified = self.first_amplified.take().filter(|_| self.amplified > self.rounded);
        let uncompared = self.first_discard.take().filter(|_| self.compared == 0);
        let reason = (self.first_unknown.take().or(unsteady).or(amplified))
            .or(uncompared.map(|reason| format!("no run was left to compare: {reason}")))
            .or_else(|| pair.unpaired());
        match (reason, self.first_rounding.take()) {
            (Some(reason), _) => Conclusion::CannotTell(reason),
            (_, Some((inputs, difference))) => Conclusion::Differs(inputs, difference),
            _ => Conclusion::Nothing,
        }
    }

    /// `complete` may add what it knows of the pass at fault.
    pub fn verdict(
        &self,
        conclusion: Conclusion,
        complete: impl FnOnce(Counterexample) -> Counterexample,
    ) -> Verdict {
        match conclusion {
            Conclusion::Nothing => {
                Verdict::NoDifference { runs: self.compared, discarded: self.discarded }
            }
            Conclusion::CannotTell(reason) => Verdict::CannotTell(reason),
            Conclusion::Differs(inputs, Difference { kind: fault, message, span }) => {
                let found = Counterexample {
                    pass: None,
                    fault,
                    message,
                    span,
                    first_change: None,
                    inputs,
                    fix: None,
                };
                Verdict::Differs(Box::new(complete(found)))
            }
        }
    }
}

impl Unsteadiness {
    fn words(self) -> &'static str {
        match self {
            Self::OpenFloat => {
                "that rests on a NaN, an infinity or a denormal, as it does in many runs"
            }
            Self::Race => "that rests on a race of the original",
            Self::Amplification => "the original amplifies rounding errors that far",
        }
    }
}

impl Pair {
    /// Judges one input, as a check with only that input does.
    pub(crate) fn inspect(&self, inputs: Inputs) -> Inspection {
        let (trial, inputs) = self.judge_inputs(inputs, limits::STEPS, Care::Thorough);
        let mut tally = Tally::default();
        let conclusion =
            tally.add(trial.ruling, inputs, true).unwrap_or_else(|| tally.conclude(self));
        Inspection {
            verdict: tally.verdict(conclusion, |found| found),
            marks: trial.marks,
            told: trial.told,
        }
    }
}
