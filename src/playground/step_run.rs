//! Runs one pass, and holds it to the validator.

use crate::ir::{Extent, Journal, Shader, validate};
use crate::limits::{self, Exceeded};
use crate::passes::Step;

/// Reads a clock in milliseconds. The caller brings it, because the core does no I/O.
pub type Clock = fn() -> f64;

#[derive(Debug)]
pub struct StepRun {
    pub journal: Journal,
    pub pass_millis: f64,
    pub validate_millis: f64,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum StepFailure {
    #[error("after {0}, {1}")]
    Limit(&'static str, Exceeded),
    #[error("{0}: {1}")]
    Refused(&'static str, String),
    #[error(
        "{0} made invalid IR: {1}. This is a bug in nirlab, not in your input; please report it with a link"
    )]
    Bug(&'static str, String),
}

pub fn run_step(step: &Step, shader: &mut Shader, clock: Clock) -> Result<StepRun, StepFailure> {
    let start = clock();
    let journal = step.run(shader);
    let middle = clock();
    if let Some(reason) = journal.failure {
        return Err(StepFailure::Refused(step.pass.name, reason));
    }
    if let Some(limit) = exceeded_limit(shader, &journal) {
        return Err(StepFailure::Limit(step.pass.name, limit));
    }
    let violations = if journal.has_changes() { validate(shader) } else { Vec::new() };
    match violations.into_iter().next() {
        Some(violation) => Err(StepFailure::Bug(step.pass.name, violation.message)),
        None => {
            Ok(StepRun { journal, pass_millis: middle - start, validate_millis: clock() - middle })
        }
    }
}

fn exceeded_limit(shader: &Shader, journal: &Journal) -> Option<Exceeded> {
    if shader.instrs.len() > limits::MADE_INSTRUCTIONS {
        return Some(Exceeded::MadeInstructions);
    }
    if !journal.has_changes() {
        return journal.exceeded;
    }
    journal.exceeded.or_else(|| Extent::of(shader).within_limits().err())
}

impl StepRun {
    /// Why the pass changed nothing, if so.
    pub fn idle_reason(&self, step: &Step) -> Option<String> {
        let is_refusal = self.journal.warnings.iter().any(|warning| warning.span.is_some());
        (!self.journal.has_changes()).then(|| match is_refusal {
            true => "could lower nothing; the warnings say why".into(),
            false => format!("found no {}", step.pass.looks_for),
        })
    }
}
