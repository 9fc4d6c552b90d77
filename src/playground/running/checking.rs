//! Checking, a slice of time at a call.

use super::Workbench;
use super::WorkbenchError;
use crate::check::{ADVICE, Check, Finding, Verdict};
use crate::playground::{StepSetting, TextRange};
use crate::reproducer::View;
use serde::Serialize;

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "state", rename_all = "camelCase")]
pub enum CheckReport {
    Checking {
        pass: Option<&'static str>,
        runs: u32,
    },
    NoDifference {
        runs: u32,
        discarded: u32,
        /// If it is proved, for which inputs.
        #[serde(skip_serializing_if = "Option::is_none")]
        proved: Option<&'static str>,
        /// What it takes for granted besides.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        assumptions: Vec<String>,
    },
    CannotTell {
        reason: String,
        /// The start of a definition for the op that has no meaning.
        #[serde(skip_serializing_if = "Option::is_none")]
        stub: Option<String>,
    },
    Differs {
        /// The first pass at fault, and its position among those that are on.
        pass: Option<(usize, &'static str)>,
        message: String,
        /// The counterexample, as JSON.
        inputs: String,
        /// The option that closes the hole.
        fix: Option<&'static str>,
        /// Whether the sides differ only as an inexact transformation may.
        rounding: bool,
        /// Where the instruction at fault comes from, if the input is source.
        #[serde(skip_serializing_if = "Option::is_none")]
        source: Option<TextRange>,
    },
}

impl Workbench {
    /// Starts a check, and gives up any other.
    pub fn start_check(
        &mut self,
        steps: &[StepSetting],
        view: View,
        check: Check,
    ) -> Result<(), WorkbenchError> {
        (self.checker, self.finding) = (None, None);
        let subject = self.session.subject(steps, view)?;
        self.checker = Some(subject.checker(check.fitted_to(&subject)?)?);
        Ok(())
    }

    /// Goes on with the check for about so long.
    pub fn advance_check(&mut self, millis: f64) -> Option<CheckReport> {
        let (checker, clock) = (self.checker.as_mut()?, self.session.clock);
        let deadline = clock() + millis;
        loop {
            if let Some(verdict) = checker.advance() {
                let finding = self.finding.insert(self.checker.take()?.finding(verdict));
                return Some(CheckReport::new(finding, self.session.source_text()));
            }
            if clock() >= deadline {
                let (pass, runs) = checker.progress();
                return Some(CheckReport::Checking { pass, runs });
            }
        }
    }
}

impl CheckReport {
    fn new(Finding { verdict, is_proved, assumptions }: &Finding, source: Option<&str>) -> Self {
        match verdict {
            &Verdict::NoDifference { runs, discarded } => Self::NoDifference {
                runs,
                discarded,
                proved: is_proved.then_some(crate::check::PROOF_ASSUMPTIONS),
                assumptions: assumptions.clone(),
            },
            Verdict::CannotTell(reason) => {
                let (reason, stub) = reason.split_once(ADVICE).unwrap_or((reason, ""));
                let stub = stub.split('`').nth(1).map(|stub| stub.replace(" … ", "\n    …\n"));
                Self::CannotTell { reason: reason.into(), stub }
            }
            Verdict::Differs(found) => Self::Differs {
                pass: found.pass,
                message: found.message.clone(),
                inputs: found.inputs.to_string(),
                fix: found.fix,
                rounding: found.is_rounding(),
                source: source
                    .zip(found.span.or(found.first_change))
                    .and_then(|(source, span)| TextRange::within(source, span)),
            },
        }
    }
}
