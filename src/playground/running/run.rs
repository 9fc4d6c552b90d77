//! One run of both sides, and all that the Run panel shows of it.

use super::agreement::{Agreement, parting_invocation};
use super::memory::{self, MemoryView};
use super::stepping::{Bounds, LastRun, Stepper};
use super::{NumberFormat, Workbench, WorkbenchError, printed};
use crate::check::{Pair, Runs};
use crate::interp::{End, Inputs, Outcome, PrintfBuffer, Race};
use crate::ir::Shader;
use crate::limits;
use crate::playground::{Problem, StepSetting};
use crate::reproducer::View;
use crate::text::Severity;
use rustc_hash::FxHashSet;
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
        let subject = self.session.subject(&request.steps, request.view)?;
        let pair = subject.pair();
        let runs = pair.run(given.clone(), request.invocation.into());

        let at_best = if subject.has_two_sides() {
            Agreement::at_best(&pair, &runs)
        } else {
            Agreement::NotCompared
        };
        let ([printed_before, printed_after], printf) = printed::buffers(&pair, &runs);
        let printf = printf.map(|agreement| agreement.max(at_best));
        let mut memory = memory::views(&runs, request.format);
        memory.iter_mut().for_each(|view| view.agreement = view.agreement.max(at_best));
        let parts = memory.iter().map(|view| view.agreement).chain(printf);
        let agreement = parts.chain([at_best]).fold(agreement_beyond_memory(&runs), Ord::max);

        let mut notes = self.notes(&pair, &runs, &given);
        if let more @ 1.. = memory.len().saturating_sub(MAX_VIEWS) {
            memory.sort_by_key(|view| view.agreement != Agreement::Differs);
            memory.truncate(MAX_VIEWS);
            let message = format!("{more} more results are left out; those that differ come first");
            notes.push(Problem::new(Severity::Note, message));
        }
        let differing_invocation =
            parting_invocation(&pair, &runs).filter(|_| subject.has_two_sides());
        let invocations = runs.before.invocations.max(runs.after.invocations) as u32;
        let (before, first) = self.side(&subject.before, runs.before, printed_before);
        let (after, second) = self.side(&subject.after, runs.after, printed_after);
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
        let (inputs, outcome) = pair.run_after(inputs.parse()?);
        match outcome.honest_end() {
            End::Finished => Ok((
                outcome.to_json(&inputs, pair.printed_after(&outcome).as_ref()),
                self.problems(&subject.after, &outcome),
            )),
            end => Err(WorkbenchError::Stopped(end.to_string())),
        }
    }

    fn side(
        &self,
        shader: &Rc<Shader>,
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
        let stepper = Stepper::new(shader, outcome.trace);
        let (lines, steps) = (stepper.line_count(), stepper.step_count());
        (RunSide { problems, out_of_bounds, printed, lines, steps }, stepper)
    }

    fn notes(&self, pair: &Pair, runs: &Runs, given: &Inputs) -> Vec<Problem> {
        let unpaired = unpaired_values(runs)
            .map(|number| format!("%{number} is a result only before, so it is not compared"));
        let unused_after: BTreeSet<_> = runs.after.unused(given).collect();
        let unused = runs.before.unused(given).filter(|name| unused_after.contains(name));
        let unused = unused.map(|name| format!("the run did not use {name}"));
        let obstacle = pair
            .obstacle(&runs.before, &runs.after)
            .filter(|reason| !pair.guesses().contains(reason));
        let notes = unpaired.chain(unused).chain(pair.guesses()).chain(obstacle);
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

/// Of the results that no view of memory shows.
fn agreement_beyond_memory(runs: &Runs) -> Agreement {
    let raced: BTreeSet<_> = runs.before.races.iter().map(|race| race.space).collect();
    let is_new = |race: &Race| race.has_two_writes && !raced.contains(&race.space);
    if runs.before.discarded != runs.after.discarded || runs.after.races.iter().any(is_new) {
        Agreement::Differs
    } else if unpaired_values(runs).next().is_some() {
        Agreement::CannotTell
    } else {
        Agreement::Same
    }
}

/// The numbers of the values that only the first fragment ends in.
fn unpaired_values(Runs { before, after, .. }: &Runs) -> impl Iterator<Item = u64> {
    let paired: FxHashSet<_> =
        before.paired_values(after).iter().map(|&(number, ..)| number).collect();
    before.values.iter().map(|&(number, _)| number).filter(move |number| !paired.contains(number))
}
