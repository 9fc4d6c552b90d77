//! The checker. It runs the shader before and after each pass on generated inputs, and holds the pass
//! to its promise. Runs can only find a difference. For small shaders, a solver may prove that there is none.

mod blame;
mod compare;
mod convergence;
mod edges;
mod judge;
mod obstacles;
mod proof;
mod rounding;
mod search;
mod shrink;
mod subject;

pub(crate) use crate::interp::Runs;
pub use crate::interp::{Drawing, Pair};
pub use blame::{Log, StepCheck, Steps};
pub(crate) use compare::{Comparison, components_agree};
pub use judge::Fault;
pub use proof::ASSUMPTIONS as PROOF_ASSUMPTIONS;
pub use subject::Subject;

use crate::interp::Inputs;
use crate::interp::inputs::Feed;
use crate::ir::{Shader, Span};
use crate::passes::{Pipeline, Promise, Step};
use judge::{Care, Difference, Judgement};
use rustc_hash::FxHashMap;
use search::{Finding, Search};
use std::collections::VecDeque;
use std::{fmt, rc::Rc};

/// How hard to look.
#[derive(Clone, Debug)]
pub struct Check {
    pub seed: u64,
    /// For each pass.
    pub max_runs: u32,
    /// The instructions to execute for each pass. A long pipeline gets three times this in all.
    pub max_steps: u64,
    /// The instructions that one run of the original may take, at most.
    pub max_run_steps: u64,
    /// The only inputs to try.
    pub inputs: Option<Inputs>,
    /// Whether to simplify a counterexample.
    pub shrinks: bool,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    /// The counts are those of the pass that had the fewest runs.
    NoDifference {
        runs: u32,
        discarded: u32,
    },
    Differs(Box<Counterexample>),
    CannotTell(String),
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// The first pass at fault: its position in the pipeline, and its name.
    pub pass: Option<(usize, &'static str)>,
    #[doc(hidden)]
    pub fault: Fault,
    pub message: String,
    pub span: Option<Span>,
    /// For a wrong result of a pass, the first instruction that the first invocation computes otherwise.
    #[doc(hidden)]
    pub first_change: Option<Span>,
    pub inputs: Inputs,
    /// The option of that pass that closes this hole.
    pub fix: Option<&'static str>,
}

impl Counterexample {
    /// Whether the sides differ only as an inexact transformation may: in last bits, or on NaN,
    /// infinity and the sign of zero where the code does not ask to preserve them.
    pub fn is_rounding(&self) -> bool {
        matches!(self.fault, Fault::Rounding { .. })
    }
}

impl Verdict {
    /// Its word in JSON: `no difference`, `rounding`, `differs` or `cannot tell`.
    pub fn word(&self) -> &'static str {
        match self {
            Self::NoDifference { .. } => "no difference",
            Self::Differs(found) if found.is_rounding() => "rounding",
            Self::Differs(_) => "differs",
            Self::CannotTell(_) => "cannot tell",
        }
    }
}

/// A check in progress. It goes a run at a time, so that it can be stopped.
pub struct Checker {
    check: Check,
    steps: Vec<Step>,
    /// The next pass to run, and the shader that it gets.
    position: usize,
    shader: Rc<Shader>,
    search: Option<Search>,
    so_far: Option<Verdict>,
    uses_solver: bool,
    /// Whether the solver has proved each pair so far.
    is_proved: bool,
}

/// Of the solver's propagations, for one pair. They take some seconds.
const MAX_PROOF_WORK: u64 = 20_000_000;

impl Default for Check {
    fn default() -> Self {
        Self {
            seed: 0,
            max_runs: 1000,
            max_steps: 2_500_000,
            max_run_steps: crate::limits::STEPS,
            inputs: None,
            shrinks: true,
        }
    }
}

impl Checker {
    /// The shader must be valid. Without a pass, the verdict is "cannot tell".
    pub fn of_passes(shader: Rc<Shader>, pipeline: &Pipeline, check: Check) -> Self {
        let (steps, uses_solver) = (pipeline.0.clone(), check.inputs.is_none());
        Self {
            check,
            steps,
            position: 0,
            shader,
            search: None,
            so_far: None,
            uses_solver,
            is_proved: true,
        }
    }

    /// Without promises, the two must give the same results wherever the first defines them.
    pub fn of_dumps(
        before: &Rc<Shader>,
        after: &Rc<Shader>,
        promises: &[Promise],
        check: Check,
    ) -> Self {
        let search = Some(Search::new(Pair::new(before, after, promises), check.seed));
        Self { search, ..Self::of_passes(after.clone(), &Pipeline::default(), check) }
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

    /// Whether the check has ended in "no difference", and that holds for all inputs, under
    /// [`PROOF_ASSUMPTIONS`].
    pub fn is_proved(&self) -> bool {
        let has_ended = self.search.is_none() && self.position >= self.steps.len();
        has_ended && self.is_proved && matches!(self.so_far, Some(Verdict::NoDifference { .. }))
    }

    /// Runs one pass, or tries one input. Returns the verdict once there is one.
    pub fn advance(&mut self) -> Option<Verdict> {
        let Some(search) = &mut self.search else { return self.start_next_pass() };
        let budget = self.check.max_steps * 3 / self.steps.len().max(3) as u64;
        let (finding, is_proved) = match search.advance(&self.check, budget)? {
            Finding::Nothing if self.uses_solver => {
                search.ask_solver(&self.check, budget.min(MAX_PROOF_WORK))
            }
            finding => (finding, false),
        };
        self.is_proved &= is_proved;
        let verdict = match finding {
            Finding::Nothing => Verdict::NoDifference {
                runs: search.tally.compared,
                discarded: search.tally.discarded,
            },
            Finding::CannotTell(reason) => Verdict::CannotTell(reason),
            Finding::Differs(inputs, difference) => {
                let before = search.pair.before.shader.clone();
                return Some(Verdict::Differs(Box::new(
                    self.counterexample(&before, inputs, difference),
                )));
            }
        };
        let weight = |verdict: &Verdict| {
            if let Verdict::NoDifference { runs, .. } = verdict { *runs } else { 0 }
        };
        self.so_far = self.so_far.take().into_iter().chain([verdict]).min_by_key(weight);
        self.search = None;
        None
    }

    /// What a comparison of two dumps takes to be so, because one of them shows it.
    pub fn assumptions(&self) -> Vec<String> {
        self.search.iter().flat_map(|search| search.pair.moves.assumptions.clone()).collect()
    }

    /// The pass that is being checked, and how many runs it has had.
    pub fn progress(&self) -> (Option<&'static str>, u32) {
        (
            self.current_step().map(|(_, step)| step.pass.name),
            self.search.as_ref().map_or(0, |search| search.tally.compared),
        )
    }

    fn current_step(&self) -> Option<(usize, &Step)> {
        let position = self.position.checked_sub(1)?;
        Some((position, self.steps.get(position)?))
    }

    fn start_next_pass(&mut self) -> Option<Verdict> {
        let (after, promise) = match self.steps.get(self.position) {
            Some(step) => (apply(step, &self.shader), step.promise()),
            None if self.so_far.is_some() => return self.so_far.clone(),
            None if self.steps.is_empty() => {
                return Some(Verdict::CannotTell(subject::NO_SECOND_SIDE.into()));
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
        self.search =
            Some(Search::new(Pair::new(&self.shader, &tested, &[promise]), self.check.seed));
        self.shader = after;
        None
    }

    fn counterexample(
        &self,
        before: &Rc<Shader>,
        inputs: Inputs,
        difference: Difference,
    ) -> Counterexample {
        let Difference { kind, message, span } = difference;
        let step = self.current_step();
        let fix = step.and_then(|(_, step)| fix_for(step, before, &inputs));
        Counterexample {
            pass: step.map(|(position, step)| (position, step.pass.name)),
            fault: kind,
            message,
            span,
            first_change: step
                .and_then(|_| first_change(&self.search.as_ref()?.pair, before, &inputs)),
            inputs,
            fix,
        }
    }
}

/// A pass keeps the ids of what it leaves, so the two traces can be compared instruction by instruction.
fn first_change(pair: &Pair, before: &Shader, inputs: &Inputs) -> Option<Span> {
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
    Some(before[changed.instr].span)
}

/// The shader after a pass, if that changes it.
fn apply(step: &Step, shader: &Shader) -> Option<Rc<Shader>> {
    let mut after = shader.clone();
    (step.run(&mut after).has_changes()).then(|| Rc::new(after))
}

/// The option with which the pass gets these inputs right. A pass lists its most thorough fix last.
fn fix_for(step: &Step, before: &Rc<Shader>, inputs: &Inputs) -> Option<&'static str> {
    let closes_it = |option: &&str| {
        let mut fixed = step.clone();
        let after = fixed.set(option, "true").ok().and_then(|()| apply(&fixed, before));
        after.is_some_and(|after| {
            let pair = Pair::new(before, &after, &[fixed.promise()]);
            let mut defaults = pair.defaults();
            let trial = pair.judge(
                &mut Feed::new(inputs.clone(), &mut defaults),
                crate::limits::STEPS,
                Care::Quick,
            );
            matches!(trial.judgement, Judgement::Agrees)
        })
    };
    let fixes =
        step.pass.options.iter().filter(|option| option.closes_hole && !step.options.is_on(option));
    fixes.map(|option| option.name).find(closes_it)
}

/// One line, without the inputs.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoDifference { runs, discarded } => {
                write!(f, "no difference in {runs} run{}", if *runs == 1 { "" } else { "s" })?;
                if *discarded > 0 {
                    write!(f, " ({discarded} more discarded)")?;
                }
                Ok(())
            }
            Self::CannotTell(reason) => write!(f, "cannot tell: {reason}"),
            Self::Differs(found) if found.is_rounding() => {
                write!(f, "differs, but only in rounding: {}", found.message)
            }
            Self::Differs(found) => match found.pass {
                Some((_, pass)) => write!(f, "differs after {pass}: {}", found.message),
                None => write!(f, "differs: {}", found.message),
            },
        }
    }
}
