//! Reducing, a slice of time at a call.

use super::{Workbench, WorkbenchError};
use crate::check::Check;
use crate::playground::StepSetting;
use crate::reduce::{Goal, Reducer};
use crate::reproducer::View;
use serde::Serialize;
use std::collections::BTreeSet;

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Reduction {
    /// Of both together, if there are two dumps.
    pub instructions: usize,
    pub attempts: u32,
    pub is_done: bool,
}

impl Workbench {
    /// The ops of the result or of both dumps, any of which a reduction can keep.
    pub fn ops(&mut self, steps: &[StepSetting], view: View) -> Vec<String> {
        let Ok(subject) = self.session.subject(steps, view) else { return Vec::new() };
        let first_dump = subject.pipeline.is_none().then_some(&subject.before);
        let code = first_dump.into_iter().chain([&subject.after]).flat_map(|shader| shader.code());
        let names: BTreeSet<_> = code.map(|(_, instr)| instr.name()).collect();
        names.into_iter().map(String::from).collect()
    }

    /// Without an op to keep, the check must go on failing. Returns the instructions at the start.
    pub fn start_reducing(
        &mut self,
        steps: &[StepSetting],
        view: View,
        op: Option<String>,
        check: Check,
    ) -> Result<usize, WorkbenchError> {
        self.reducer = None;
        let subject = self.session.subject(steps, view)?;
        let (count, goal) = (subject.instruction_count(), op.map_or(Goal::CheckFails, Goal::Keeps));
        let check = check.fitted_to(&subject)?;
        self.reducer = Some(Reducer::new(subject, goal, check)?);
        Ok(count)
    }

    pub fn advance_reducing(&mut self, millis: f64) -> Option<Reduction> {
        let (reducer, clock) = (self.reducer.as_mut()?, self.session.clock);
        let (deadline, mut is_done) = (clock() + millis, false);
        while !is_done && clock() < deadline {
            is_done = !reducer.advance();
        }
        Some(Reduction {
            instructions: reducer.best().instruction_count(),
            attempts: reducer.attempts,
            is_done,
        })
    }

    /// Ends the reduction, and returns the best reproducer that it found.
    pub fn finish_reducing(&mut self) -> Option<String> {
        self.reducer.take().map(|reducer| reducer.reproducer())
    }
}
