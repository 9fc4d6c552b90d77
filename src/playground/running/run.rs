//! One run of both sides, and all that the Run panel shows of it.

use super::agreement::{Agreement, parting_invocation};
use super::memory::{self, MemoryView};
use super::stepping::{Bounds, LastRun, Stepper};
use super::{NumberFormat, Workbench, WorkbenchError, printed};
use crate::check::{Inspection, Pair, Runs, Verdict};
use crate::interp::{End, Inputs, Name, Outcome, PrintfBuffer, Space};
use crate::ir::Shader;
use crate::limits;
use crate::playground::{Problem, Request, StepSetting};
use crate::reproducer::View;
use crate::text::{Severity, TextForm};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, rc::Rc};

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RunRequest {
    pub steps: Vec<StepSetting>,
    pub view: View,
    /// As JSON.
    pub inputs: String,
    /// The invocation to step through.
    pub invocation: u32,
    pub format: NumberFormat,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RunAnswer {
    /// As JSON, with the defaults filled in.
    pub inputs: String,
    pub invocations: u32,
    /// The invocation to step through to see the second side go wrong.
    pub differing_invocation: Option<u32>,
    pub before: RunSide,
    pub after: RunSide,
    /// Of all results together.
    pub agreement: Agreement,
    /// Of the printf buffer, if either side used it.
    pub printf: Option<Agreement>,
    pub memory: Vec<MemoryView>,
    /// About the inputs, what was guessed, and what is left out.
    pub notes: Vec<Problem>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RunSide {
    pub problems: Vec<Problem>,
    /// The first of those problems that are accesses out of bounds, to be drawn.
    pub out_of_bounds: Vec<Bounds>,
    pub printed: Option<PrintfBuffer>,
    /// How many lines its listing has, and how many steps of the invocation were recorded.
    pub lines: usize,
    pub steps: usize,
}

/// More would not be looked at.
const MAX_PROBLEMS: usize = 20;
const MAX_DRAWINGS: usize = 3;
const MAX_VIEWS: usize = 40;

impl Workbench {
    pub fn run(&mut self, request: &RunRequest) -> Result<RunAnswer, WorkbenchError> {
        let given: Inputs = request.inputs.parse()?;
        let (steps, view) = (request.steps.clone(), request.view);
        let subject =
            self.session.subject_on_view(&Request { steps, view, previous_steps: None })?;
        let pair = subject.pair();
        // The inputs are those of the whole pipeline, and one step need not use them all.
        match view.step {
            Some(_) => {
                self.session.subject(&request.steps, view)?.pair().require_known_names(&given)?
            }
            None => pair.require_known_names(&given)?,
        }
        let runs = pair.run(given.clone(), request.invocation.into());

        let inspection = subject.has_two_sides().then(|| pair.inspect(runs.inputs.clone()));
        let inspection = inspection.as_ref();
        let ([printed_before, printed_after], printf) = printed::buffers(&pair, &runs);
        let printf =
            printf.map(|agreement| agreement.judged(&Name::only(Space::Printf), inspection));
        let mut memory = memory::views(&runs, request.format, inspection);
        let parts = memory.iter().map(|view| view.agreement).chain(printf);
        let agreement = parts.fold(Agreement::of_verdict(inspection), Ord::max);

        let mut notes = self.notes(&pair, &runs, &given, inspection);
        if let more @ 1.. = memory.len().saturating_sub(MAX_VIEWS) {
            memory.sort_by_key(|view| view.agreement != Agreement::Differs);
            memory.truncate(MAX_VIEWS);
            let message = format!("{more} more results are left out; those that differ come first");
            notes.push(Problem::new(Severity::Note, message));
        }
        let differing_invocation =
            parting_invocation(&pair, &runs).filter(|_| subject.has_two_sides());
        let invocations = runs.before.invocations.max(runs.after.invocations) as u32;
        let form = self.session.form(view);
        let (before, first) = self.side(pair.shader(false), form, runs.before, printed_before);
        let (after, second) = self.side(pair.shader(true), form, runs.after, printed_after);
        let (inputs, invocation) = (runs.inputs.to_string(), request.invocation.into());
        self.last_run =
            Some(LastRun { pair, inputs: runs.inputs, invocation, steppers: [first, second] });
        Ok(RunAnswer {
            inputs,
            invocations,
            differing_invocation: differing_invocation.map(|number| number as u32),
            before,
            after,
            agreement,
            printf,
            memory,
            notes,
        })
    }

    /// Runs the result alone. Returns its final memory as JSON, and what went wrong on the way.
    pub fn run_to_end(
        &mut self,
        steps: &[StepSetting],
        view: View,
        inputs: &str,
    ) -> Result<(String, Vec<Problem>), WorkbenchError> {
        let subject = self.session.subject(steps, view)?;
        let pair = subject.pair();
        let given = inputs.parse()?;
        pair.require_known_names(&given)?;
        let (inputs, outcome) = pair.run_after(given);
        match outcome.honest_end() {
            End::Finished => Ok((
                outcome.to_json(&inputs, pair.printed_after(&outcome).as_ref()),
                self.problems(pair.shader(true), &outcome),
            )),
            end => Err(WorkbenchError::Stopped(end.to_string())),
        }
    }

    fn side(
        &self,
        shader: &Rc<Shader>,
        form: TextForm,
        outcome: Outcome,
        printed: Option<PrintfBuffer>,
    ) -> (RunSide, Stepper) {
        let mut problems = self.problems(shader, &outcome);
        if outcome.trace.len() >= limits::TRACED_STEPS {
            let message = format!(
                "only the first {} steps of this invocation can be stepped through",
                limits::TRACED_STEPS
            );
            problems.push(Problem::new(Severity::Note, message));
        }
        let accesses = outcome.out_of_bounds().take(MAX_DRAWINGS);
        let out_of_bounds = accesses.map(|(_, access)| Bounds::new(access)).collect();
        let stepper = Stepper::new(shader, form, outcome.trace);
        let (lines, steps) = (stepper.line_count(), stepper.step_count());
        (RunSide { problems, out_of_bounds, printed, lines, steps }, stepper)
    }

    fn notes(
        &self,
        pair: &Pair,
        runs: &Runs,
        given: &Inputs,
        inspection: Option<&Inspection>,
    ) -> Vec<Problem> {
        let unused_after: BTreeSet<_> = runs.after.unused(given).collect();
        let unused = runs.before.unused(given).filter(|name| unused_after.contains(name));
        let unused = unused.map(|name| format!("the run did not use {name}"));
        // What no result shows has to be said.
        let unshown = inspection.and_then(|Inspection { verdict, marks, .. }| match verdict {
            Verdict::CannotTell(reason) => {
                Some(reason.clone()).filter(|it| !pair.guesses().contains(it))
            }
            Verdict::Differs(found) if marks.is_empty() || found.span.is_some() => {
                Some(found.message.clone())
                    .filter(|it| runs.after.warnings().all(|(warning, _)| !it.contains(warning)))
            }
            _ => None,
        });
        let notes = unshown.into_iter().chain(unused).chain(pair.guesses());
        Problem::list(MAX_PROBLEMS, "", Severity::Note, notes.map(|note| (note, None)))
    }

    fn problems(&self, shader: &Shader, outcome: &Outcome) -> Vec<Problem> {
        let (text, mut problems) = (self.session.text(), Vec::new());
        if outcome.end != End::Finished {
            let instr = if let End::Stuck { instr, .. } = outcome.end { instr } else { None };
            problems.push(Problem::error(&outcome.end).at(text, instr.map(|id| shader[id].span)));
        }
        let warnings = outcome.warnings().map(|(message, id)| (message, Some(shader[id].span)));
        problems.extend(Problem::list(MAX_PROBLEMS, text, Severity::Warning, warnings));
        let made_up = outcome.made_up().map(|(message, id)| (message, Some(shader[id].span)));
        problems.extend(Problem::list(MAX_PROBLEMS, text, Severity::Note, made_up));
        if outcome.is_discarded() {
            problems.push(Problem::new(Severity::Note, "the fragment is discarded"));
        }
        problems
    }
}
