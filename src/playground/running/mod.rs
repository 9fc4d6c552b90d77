//! Running and checking, as views ask for them.

mod memory;
mod numbers;
mod reducing;
mod report;
mod stepping;
mod subject;
mod verdict;

pub use numbers::NumberFormat;
pub use reducing::Reduction;
pub use report::BugReport;
pub use verdict::CheckReport;

use super::{Clock, Problem, Session, StepSetting, Work};
use crate::ir::{Shader, Span};

use crate::check::{Check, Checker, Verdict};
use crate::interp::{End, Inputs, InputsError, Outcome, PrintfBuffer};
use crate::reduce::Reducer;
use crate::reproducer::View;
use crate::text::Severity;
use memory::MemoryView;
use serde::{Deserialize, Serialize};

use stepping::{Bounds, Stepper};
pub use stepping::{StepDetail, StepRow};

/// An input, its last run, and the check in progress.
pub struct Workbench {
    session: Session,
    steppers: Option<[Stepper; 2]>,
    checker: Option<Checker>,
    /// That of the last check, if it came to an end.
    verdict: Option<Verdict>,
    reducer: Option<Reducer<'static>>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RunRequest {
    pub steps: Vec<StepSetting>,
    pub view: View,
    /// As JSON.
    pub inputs: String,
    /// The one to step through.
    pub invocation: u32,
    pub format: NumberFormat,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RunAnswer {
    /// As JSON, with the defaults filled in.
    pub inputs: String,
    pub invocations: u32,
    pub before: RunSide,
    pub after: RunSide,
    pub memory: Vec<MemoryView>,
    /// About the inputs, and what was guessed.
    pub notes: Vec<Problem>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RunSide {
    pub problems: Vec<Problem>,
    /// The first accesses that were out of bounds.
    pub out_of_bounds: Vec<Bounds>,
    pub printed: Option<PrintfBuffer>,
    /// How many lines its listing has, and how many steps of the invocation were recorded.
    pub lines: usize,
    pub steps: usize,
}

/// More would not be looked at.
const MAX_LISTED: usize = 20;

impl Workbench {
    pub fn new(clock: Clock) -> Self {
        Self {
            session: Session::new(clock),
            steppers: None,
            checker: None,
            verdict: None,
            reducer: None,
        }
    }

    /// A check or a reduction in progress goes on with the shaders that it has.
    pub fn load(&mut self, text: String) {
        self.session.load(text, |_| {});
    }

    pub fn run(&mut self, request: &RunRequest) -> Result<RunAnswer, String> {
        let given: Inputs =
            request.inputs.parse().map_err(|InputsError { message, .. }| message)?;
        let subject = self.session.subject(&request.steps, request.view)?;
        let pair = subject.pair();
        let mut runs = pair.run(given.clone(), request.invocation.into());
        let unused = runs
            .before
            .unused(&given)
            .filter(|name| runs.after.unused(&given).any(|other| other == *name));
        let notes = unused.map(|name| format!("the run did not use {name}")).chain(pair.guesses());
        let notes =
            notes.take(MAX_LISTED).map(|note| self.problem(Severity::Note, note, None)).collect();
        let memory = memory::views(&runs, request.format);
        let [(before, first), (after, second)] =
            [(&subject.before, &mut runs.before), (&subject.after, &mut runs.after)].map(
                |(shader, outcome)| {
                    let stepper = Stepper::new(shader, std::mem::take(&mut outcome.trace));
                    let mut printed = pair.printed(&runs.inputs, outcome);
                    printed.iter_mut().for_each(|buffer| buffer.records.truncate(10 * MAX_LISTED));
                    let out_of_bounds = outcome
                        .out_of_bounds()
                        .take(3)
                        .map(|(_, access)| Bounds::new(access))
                        .collect();
                    (
                        RunSide {
                            problems: self.problems(shader, outcome),
                            out_of_bounds,
                            printed,
                            lines: stepper.line_count(),
                            steps: stepper.step_count(),
                        },
                        stepper,
                    )
                },
            );
        self.steppers = Some([first, second]);
        let invocations = runs.before.invocations.max(runs.after.invocations) as u32;
        Ok(RunAnswer { inputs: runs.inputs.to_string(), invocations, before, after, memory, notes })
    }

    /// The passes of a pipeline that is written out, or else those of the input's own line.
    pub fn steps(&self, pipeline: Option<&str>) -> Result<Vec<StepSetting>, String> {
        let pipeline = self.session.pipeline(pipeline).map_err(|problem| problem.message)?;
        Ok(StepSetting::list(&pipeline))
    }

    /// Runs the result alone. Returns its final memory as JSON, and what went wrong on the way.
    pub fn run_to_end(
        &mut self,
        steps: &[StepSetting],
        view: View,
        inputs: &str,
    ) -> Result<(String, Vec<Problem>), String> {
        let subject = self.session.subject(steps, view)?;
        let pair = subject.pair();
        let (inputs, outcome) =
            pair.run_after(inputs.parse().map_err(|InputsError { message, .. }| message)?);
        match outcome.end {
            End::Finished => Ok((
                outcome.to_json(&inputs, pair.printed(&inputs, &outcome).as_ref()),
                self.problems(&subject.after, &outcome),
            )),
            end => Err(end.to_string()),
        }
    }

    /// Lines of one side of the last run, with the values that they have after so many steps.
    pub fn rows(
        &self,
        is_after: bool,
        steps: usize,
        lines: std::ops::Range<usize>,
        format: NumberFormat,
    ) -> Vec<StepRow> {
        self.stepper(is_after).map(|stepper| stepper.rows(steps, lines, format)).unwrap_or_default()
    }

    /// What the last of so many steps did.
    pub fn detail(&self, is_after: bool, steps: usize, format: NumberFormat) -> Option<StepDetail> {
        self.stepper(is_after)?.detail(steps, format)
    }

    /// Starts a check, and gives up any other.
    pub fn start_check(
        &mut self,
        steps: &[StepSetting],
        view: View,
        check: Check,
    ) -> Result<(), String> {
        (self.checker, self.verdict) = (None, None);
        self.checker = Some(self.session.subject(steps, view)?.checker(check));
        Ok(())
    }

    /// Goes on with the check for about so long.
    pub fn advance_check(&mut self, millis: f64) -> Option<CheckReport> {
        let (checker, clock) = (self.checker.as_mut()?, self.session.clock);
        let deadline = clock() + millis;
        loop {
            if let Some(verdict) = checker.advance() {
                self.checker = None;
                return Some(CheckReport::new(self.verdict.insert(verdict)));
            }
            if clock() >= deadline {
                let (pass, runs) = checker.progress();
                return Some(CheckReport::Checking { pass, runs });
            }
        }
    }

    /// The report has the last check's verdict if `with_verdict` says that it is about this work.
    pub fn report(
        &mut self,
        work: &Work,
        with_verdict: bool,
        base: &str,
    ) -> Result<BugReport, String> {
        self.session.report(work, self.verdict.as_ref().filter(|_| with_verdict), base)
    }

    fn stepper(&self, is_after: bool) -> Option<&Stepper> {
        Some(&self.steppers.as_ref()?[usize::from(is_after)])
    }

    fn problems(&self, shader: &Shader, outcome: &Outcome) -> Vec<Problem> {
        let instr = if let End::Stuck { instr, .. } = outcome.end { instr } else { None };
        let end = (outcome.end != End::Finished).then(|| {
            self.problem(Severity::Error, outcome.end.to_string(), instr.map(|id| shader[id].span))
        });
        let discard = outcome
            .is_discarded
            .then(|| self.problem(Severity::Note, "the fragment is discarded".into(), None));
        let incidents = outcome.incidents.iter().take(MAX_LISTED);
        let incidents = incidents.map(|incident| {
            self.problem(
                Severity::Warning,
                incident.message.clone(),
                Some(shader[incident.instr].span),
            )
        });
        end.into_iter().chain(incidents).chain(discard).collect()
    }

    fn problem(&self, severity: Severity, message: String, span: Option<Span>) -> Problem {
        Problem::new(severity, message, self.session.text(), span)
    }
}
