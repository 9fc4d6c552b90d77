//! Checks a pipeline a pass at a time, or a pair of dumps.

use super::align::Pair;
use super::convergence;
use super::judge::{Care, Conclusion, Counterexample, Finding, Ruling, Verdict};
use super::search::{Check, Search};
use super::terms::Terms;
use crate::interp::Inputs;
use crate::ir::{Shader, Span};
use crate::limits;
use crate::passes::{Pipeline, Promise, Step};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("there is nothing to compare the shader with: no pass is on, and there is no second dump")]
pub struct NoSecondSide;

/// A check in progress. It goes a run at a time, so that it can be stopped.
pub struct Checker {
    check: Check,
    steps: Vec<Step>,
    /// The next pass to run, and the shader that it gets.
    position: usize,
    shader: Rc<Shader>,
    search: Option<Search>,
    /// The weakest verdict of the passes so far.
    so_far: Option<Verdict>,
    uses_solver: bool,
    /// Whether the solver has proved each pair so far.
    is_proved: bool,
    assumptions: Vec<String>,
    /// See [`Terms::definitions`].
    pub(super) definitions: String,
}

/// The solver's propagations for one pair. That many take some seconds.
const MAX_PROOF_WORK: u64 = 20_000_000;

impl Checker {
    /// The shader must be valid. Without a pass, the verdict is "cannot tell".
    pub fn of_passes(shader: Rc<Shader>, pipeline: &Pipeline, check: Check) -> Self {
        let (steps, uses_solver) = (pipeline.0.clone(), check.inputs.is_none());
        let (search, so_far) = (None, None);
        Self {
            check,
            steps,
            position: 0,
            shader,
            search,
            so_far,
            uses_solver,
            is_proved: true,
            assumptions: Vec::new(),
            definitions: String::new(),
        }
    }

    /// Without promises, the two must give the same results wherever the first defines them.
    pub fn of_dumps(
        before: &Rc<Shader>,
        after: &Rc<Shader>,
        promises: &[Promise],
        check: Check,
    ) -> Self {
        Self::of_pair(Pair::new(before, after, promises), check)
    }

    pub(crate) fn of_pair(pair: Pair, check: Check) -> Self {
        let (after, assumptions) = (pair.after.shader.clone(), pair.assumptions());
        let search = Some(Search::new(pair, check.seed));
        Self { search, assumptions, ..Self::of_passes(after, &Pipeline::default(), check) }
    }

    /// Where there are many checks to make, runs alone are quicker.
    pub fn with_solver(self, is_wanted: bool) -> Self {
        Self { uses_solver: self.uses_solver && is_wanted, ..self }
    }

    pub fn finish(mut self) -> Verdict {
        self.run_to_end()
    }

    /// Like `finish`, but the checker can still be asked whether that is proved.
    pub fn run_to_end(&mut self) -> Verdict {
        loop {
            if let Some(verdict) = self.advance() {
                return verdict;
            }
        }
    }

    pub fn conclude(mut self) -> Finding {
        let verdict = self.run_to_end();
        self.finding(verdict)
    }

    /// The verdict that it has come to, with all that goes with it.
    pub fn finding(&self, verdict: Verdict) -> Finding {
        Finding { verdict, is_proved: self.is_proved(), assumptions: self.assumptions.clone() }
    }

    /// Whether the check has ended in "no difference", and that holds for all inputs, under
    /// [`super::PROOF_ASSUMPTIONS`].
    pub fn is_proved(&self) -> bool {
        let has_ended = self.search.is_none() && self.position >= self.steps.len();
        has_ended && self.is_proved && matches!(self.so_far, Some(Verdict::NoDifference { .. }))
    }

    /// Runs one pass, or tries one input. Returns the verdict once there is one.
    pub fn advance(&mut self) -> Option<Verdict> {
        let Some(search) = &mut self.search else { return self.start_next_pass() };
        let budget = self.check.max_steps * 3 / self.steps.len().max(3) as u64;
        let (conclusion, is_proved) = match search.advance(&self.check, budget)? {
            Conclusion::Nothing if self.uses_solver => {
                search.ask_solver(&self.check, budget.min(MAX_PROOF_WORK))
            }
            conclusion => (conclusion, false),
        };
        self.is_proved &= is_proved;
        let step = self.position.checked_sub(1).and_then(|at| Some((at, self.steps.get(at)?)));
        let verdict = search.tally.verdict(conclusion, |found| match step {
            Some((position, step)) => Counterexample {
                pass: Some((position, step.pass.name)),
                first_change: first_change(&search.pair, &found.inputs),
                fix: fix_for(step, &search.pair.before.shader, &found.inputs),
                ..found
            },
            None => found,
        });
        // A later pass may still have a real fault, so rounding does not end the check.
        if matches!(&verdict, Verdict::Differs(found) if !found.is_rounding()) {
            return Some(verdict);
        }
        let weight = |verdict: &Verdict| match verdict {
            Verdict::CannotTell(_) => 0,
            Verdict::Differs(_) => 1,
            Verdict::NoDifference { runs, .. } => runs.saturating_add(2),
        };
        self.so_far = self.so_far.take().into_iter().chain([verdict]).min_by_key(weight);
        self.search = None;
        None
    }

    /// The pass that is being checked, and how many runs it has had.
    pub fn progress(&self) -> (Option<&'static str>, u32) {
        let step = self.position.checked_sub(1).and_then(|at| self.steps.get(at));
        (step.map(|step| step.pass.name), self.search.as_ref().map_or(0, |it| it.tally.compared))
    }

    fn start_next_pass(&mut self) -> Option<Verdict> {
        let (after, promise) = match self.steps.get(self.position) {
            Some(step) => match apply(step, &self.shader) {
                Ok(after) => (after, step.promise()),
                Err(reason) => {
                    return Some(Verdict::CannotTell(format!(
                        "{} has stopped: {reason}",
                        step.pass.name
                    )));
                }
            },
            None if self.so_far.is_some() => return self.so_far.clone(),
            None if self.steps.is_empty() => {
                return Some(Verdict::CannotTell(NoSecondSide.to_string()));
            }
            // No pass has changed anything. Still, it has to be shown that the shader runs.
            None => (Some(self.shader.clone()), Promise::SameBits),
        };
        self.position += 1;
        let after = after?;
        let tested = match promise {
            Promise::Convergent => Rc::new(convergence::share_convergent_values(&after)),
            _ => after.clone(),
        };
        let terms = Terms {
            shares_ids: true,
            definitions: self.definitions.clone(),
            ..Terms::of_promises(&[promise])
        };
        self.search = Some(Search::new(Pair::under(&self.shader, &tested, terms), self.check.seed));
        self.shader = after;
        None
    }
}

/// A pass keeps the ids of what it leaves, so the two traces can be compared instruction by instruction.
fn first_change(pair: &Pair, inputs: &Inputs) -> Option<Span> {
    let runs = pair.run(inputs.clone(), 0);
    let mut values: FxHashMap<_, VecDeque<_>> = FxHashMap::default();
    for event in runs.before.trace.iter().filter(|event| event.target.is_none()) {
        values.entry(event.instr).or_default().push_back(&event.value);
    }
    let changed = runs.after.trace.iter().find(|event| {
        let old = values.get_mut(&event.instr).and_then(VecDeque::pop_front);
        let mut components =
            old.iter().flat_map(|old| old.components.iter().zip(&event.value.components));
        components.any(|(old, new)| old.known().is_some() && old.known() != new.known())
    })?;
    Some(pair.before.shader[changed.instr].span)
}

/// The shader after a pass, if that changes it.
fn apply(step: &Step, shader: &Shader) -> Result<Option<Rc<Shader>>, String> {
    let mut after = shader.clone();
    let journal = step.run(&mut after);
    let after = journal.has_changes().then(|| Rc::new(after));
    journal.failure.or(journal.exceeded.map(|limit| limit.to_string())).map_or(Ok(after), Err)
}

/// The option with which the pass gets these inputs right. A pass lists its most thorough fix last.
fn fix_for(step: &Step, before: &Rc<Shader>, inputs: &Inputs) -> Option<&'static str> {
    let closes_it = |option: &&str| {
        let mut fixed = step.clone();
        let after = fixed.set(option, "true").ok().and_then(|()| apply(&fixed, before).ok()?);
        after.is_some_and(|after| {
            let pair = Pair::new(before, &after, &[fixed.promise()]);
            let (trial, _) = pair.judge_inputs(inputs.clone(), limits::STEPS, Care::Quick);
            matches!(trial.ruling, Ruling::Agrees)
        })
    };
    let fixes =
        step.pass.options.iter().filter(|option| option.closes_hole && !step.options.is_on(option));
    fixes.map(|option| option.name).find(closes_it)
}
