//! What makes a subject of interest.

use crate::check::{Check, Counterexample, NoSecondSide, Subject, Verdict};
use crate::interp::Inputs;
use crate::ir::{Shader, validate};
use crate::reproducer::printed_file;

/// Is given a reproducer's text, and says whether to keep it.
pub type Test<'a> = Box<dyn FnMut(&str) -> bool + 'a>;

pub enum Goal<'a> {
    /// The check fails in the same pass, in the same way.
    CheckFails,
    /// This op is there after the passes, or in one of two dumps.
    Keeps(String),
    Passes(Test<'a>),
}

/// Why a subject is of no interest to begin with.
#[derive(Debug, thiserror::Error)]
pub enum ReduceError {
    /// In the checker's words.
    #[error("{0}")]
    CannotCheck(#[from] NoSecondSide),
    #[error("the check does not fail, so there is nothing to keep ({0})")]
    CheckHolds(Verdict),
    #[error("the result has no `{0:.60}` to keep")]
    NoSuchOp(String),
    #[error("the test does not keep the input as it is")]
    TestFails,
}

/// Says whether a candidate still meets the goal.
pub struct Referee<'a> {
    goal: Goal<'a>,
    /// The latest counterexample, if the goal is a failing check.
    found: Option<Box<Counterexample>>,
    /// Whether two dumps agree on the default inputs. If a cut ends that, it has added a difference.
    agrees_by_default: bool,
}

impl<'a> Referee<'a> {
    pub fn new(mut goal: Goal<'a>, subject: &Subject, check: Check) -> Result<Self, ReduceError> {
        let mut found = None;
        match &mut goal {
            Goal::CheckFails => {
                let checker = subject.checker(check);
                match checker?.finish() {
                    Verdict::Differs(counterexample) => found = Some(counterexample),
                    verdict => return Err(ReduceError::CheckHolds(verdict)),
                }
            }
            Goal::Keeps(op) if !keeps(subject, op) => {
                return Err(ReduceError::NoSuchOp(op.clone()));
            }
            Goal::Keeps(_) => {}
            Goal::Passes(test) => {
                if !test(&printed_file(subject)) {
                    return Err(ReduceError::TestFails);
                }
            }
        }
        let agrees_by_default = subject.pipeline.is_none() && !differs_by_default(subject);
        Ok(Self { goal, found, agrees_by_default })
    }

    pub fn counterexample(&self) -> Option<&Inputs> {
        self.found.as_ref().map(|found| &found.inputs)
    }

    /// `is_safe` is asked about the inputs on which the candidate goes wrong, if there are such.
    pub fn accepts(
        &mut self,
        candidate: &Subject,
        is_safe: impl Fn(Option<&Inputs>) -> bool,
    ) -> bool {
        if self.agrees_by_default && differs_by_default(candidate) {
            return false;
        }
        match &mut self.goal {
            Goal::Keeps(op) => keeps(candidate, op) && is_safe(None),
            Goal::Passes(test) => is_safe(None) && test(&printed_file(candidate)),
            Goal::CheckFails => {
                let Some(old) = &self.found else { return false };
                // The old inputs mostly still show the fault. If a cut has cut out arithmetic, others are needed.
                let search =
                    Check { max_runs: 150, max_steps: 20_000, shrinks: false, ..Check::default() };
                let new = [replay(old.inputs.clone()), search].into_iter().find_map(|check| {
                    difference(candidate, check).filter(|new| {
                        (new.pass, new.fault) == (old.pass, old.fault) && is_safe(Some(&new.inputs))
                    })
                });
                new.map(|new| self.found = Some(new)).is_some()
            }
        }
    }
}

fn replay(inputs: Inputs) -> Check {
    Check { inputs: Some(inputs), max_run_steps: super::safety::PATIENCE, ..Check::default() }
}

fn difference(subject: &Subject, check: Check) -> Option<Box<Counterexample>> {
    let is_thorough = check.shrinks;
    match subject.checker(check).ok()?.with_solver(is_thorough).finish() {
        Verdict::Differs(found) => Some(found),
        _ => None,
    }
}

fn differs_by_default(subject: &Subject) -> bool {
    difference(subject, replay(Inputs::default())).is_some()
}

fn keeps(subject: &Subject, op: &str) -> bool {
    let has_op = |shader: &Shader| {
        let mut nodes = shader.bodies().flat_map(|body| body.nodes());
        nodes.any(|id| shader[id].name() == op.trim_start_matches('@'))
    };
    match subject.pipeline {
        Some(_) => has_op(&subject.after) && validate(&subject.after).is_empty(),
        None => has_op(&subject.before) || has_op(&subject.after),
    }
}
