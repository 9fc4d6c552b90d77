//! Checks the steps of a log one after the other, a slice of time at a call.

use super::{Workbench, WorkbenchError};
use crate::check::{Check, Finding, Log, StepCheck, Steps, Verdict};
use crate::interp::Inputs;
use serde::Serialize;

pub(super) struct Blaming {
    steps: Steps,
    current: Option<(usize, StepCheck)>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct StepVerdict {
    /// The state that the step leads to, counting from 0.
    pub shader: usize,
    #[cfg_attr(
        target_arch = "wasm32",
        tsify(type = r#""no difference" | "rounding" | "differs" | "cannot tell""#)
    )]
    pub verdict: &'static str,
    pub reason: String,
    /// The counterexample, as JSON.
    pub inputs: Option<String>,
}

impl Workbench {
    /// With `inputs`, as JSON, it tries only those. Returns the number of steps.
    pub fn start_blame(&mut self, inputs: Option<&str>) -> Result<usize, WorkbenchError> {
        let given = inputs.map(str::parse::<Inputs>).transpose()?;
        given.iter().try_for_each(|inputs| self.session.log().require_known_names(inputs))?;
        let steps = self.session.log().steps(given);
        Ok(self.blaming.insert(Blaming { steps, current: None }).steps.remaining())
    }

    /// Goes on for about so long, and returns the verdicts that it has reached meanwhile.
    pub fn advance_blame(&mut self, millis: f64) -> Vec<StepVerdict> {
        let (log, clock, mut reached) = (self.session.log(), self.session.clock, Vec::new());
        let Some(Blaming { steps, current }) = &mut self.blaming else { return reached };
        let deadline = clock() + millis;
        let mut start_next = || {
            let (shader, inputs) = steps.take(log)?;
            Some((shader, log.start(shader, Check { inputs, ..Log::effort() })))
        };
        while let Some((shader, mut step)) = current.take().or_else(&mut start_next) {
            match step.advance() {
                Some(finding) => reached.push(StepVerdict::new(shader, &finding)),
                None => *current = Some((shader, step)),
            }
            if clock() >= deadline {
                break;
            }
        }
        reached
    }
}

impl StepVerdict {
    fn new(shader: usize, finding: &Finding) -> Self {
        let inputs = match &finding.verdict {
            Verdict::Differs(found) => Some(found.inputs.to_string()),
            _ => None,
        };
        Self { shader, verdict: finding.verdict.word(), reason: finding.reason(), inputs }
    }
}
