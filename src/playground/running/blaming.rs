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
    pub verdict: VerdictWord,
    pub reason: String,
    /// The counterexample, as JSON.
    pub inputs: Option<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum VerdictWord {
    #[serde(rename = "no difference")]
    NoDifference,
    Rounding,
    Differs,
    #[serde(rename = "cannot tell")]
    CannotTell,
}

impl Workbench {
    /// With `inputs`, as JSON, it tries only those. It goes on after the steps that are `done`, and returns
    /// the number of all.
    pub fn start_blame(
        &mut self,
        inputs: Option<&str>,
        done: usize,
    ) -> Result<usize, WorkbenchError> {
        let given = inputs.map(str::parse::<Inputs>).transpose()?;
        given.iter().try_for_each(|inputs| self.session.log().require_known_names(inputs))?;
        let mut steps = self.session.log().steps(given);
        let total = steps.remaining();
        for _ in 0..done.min(total) {
            steps.take(self.session.log());
        }
        self.blaming = Some(Blaming { steps, current: None });
        Ok(total)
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
        let verdict = match &finding.verdict {
            Verdict::NoDifference { .. } => VerdictWord::NoDifference,
            Verdict::Differs(found) if found.is_rounding() => VerdictWord::Rounding,
            Verdict::Differs(_) => VerdictWord::Differs,
            Verdict::CannotTell(_) => VerdictWord::CannotTell,
        };
        Self { shader, verdict, reason: finding.reason(), inputs }
    }
}
