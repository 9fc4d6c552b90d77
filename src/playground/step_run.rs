//! Runs one pass, and holds it to the validator.

use crate::ir::{Item, Journal, Shader, validate};
use crate::limits::{self, Exceeded};
use crate::passes::Step;
use crate::text;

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
    #[error(
        "{0} made invalid IR: {1}. This is a bug in nirlab, not in your input; please report it with a link"
    )]
    Bug(&'static str, String),
    #[error(
        "after {0}, the passes have made over the limit of 6 million instructions, removed ones included"
    )]
    TooManyMade(&'static str),
}

/// Ids are never reused, so a removed instruction keeps its room. Passes that undo each other could
/// fill all memory while the shader stays small.
const MADE_INSTRUCTIONS: usize = 6_000_000;

pub fn run_step(step: &Step, shader: &mut Shader, clock: Clock) -> Result<StepRun, StepFailure> {
    let start = clock();
    let journal = step.run(shader);
    let middle = clock();
    if let Some(limit) =
        journal.exceeded.or_else(|| exceeded_by(shader).filter(|_| journal.has_changes()))
    {
        return Err(StepFailure::Limit(step.pass.name, limit));
    }
    if shader.instrs.len() > MADE_INSTRUCTIONS {
        return Err(StepFailure::TooManyMade(step.pass.name));
    }
    let violations = if journal.has_changes() { validate(shader) } else { Vec::new() };
    match violations.into_iter().next() {
        Some(violation) => Err(StepFailure::Bug(step.pass.name, violation.message)),
        None => {
            Ok(StepRun { journal, pass_millis: middle - start, validate_millis: clock() - middle })
        }
    }
}

/// The limit that would keep nirlab from reading this shader back, if there is one.
fn exceeded_by(shader: &Shader) -> Option<Exceeded> {
    let (mut depth, mut deepest, mut bytes) = (0_usize, 0, 0_usize);
    for item in shader.bodies().flat_map(|body| &body.items) {
        depth = (depth + usize::from(matches!(item, Item::Open(_))))
            .saturating_sub(matches!(item, Item::Close(_)).into());
        deepest = deepest.max(depth);
        bytes = bytes.saturating_add(text::indentation(depth) + LEAST_LINE_BYTES);
    }
    if shader.instruction_count() > limits::INSTRUCTIONS {
        Some(Exceeded::Instructions)
    } else if deepest > limits::NESTING {
        Some(Exceeded::Nesting)
    } else {
        (bytes > limits::TEXT_BYTES).then_some(Exceeded::PrintedText)
    }
}

/// An instruction in a large function takes at least this, besides its indentation.
const LEAST_LINE_BYTES: usize = 24;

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
