//! Checks each state in a driver's log against the one before it.

use super::{Check, Checker, Pair, Verdict};
use crate::interp::Inputs;
use crate::ir::{IntrinsicOp, Shader};
use crate::text::{Contents, Entry, Severity, read_entry};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::rc::Rc;

/// A text with its table of contents. Threads can share it.
#[derive(Clone, Copy)]
pub struct Log<'a> {
    pub text: &'a str,
    pub contents: &'a Contents,
}

/// The steps that are still to be checked.
pub struct Steps {
    /// Each state with the one before it, counting from 0.
    left: VecDeque<(usize, usize)>,
    given: Option<Inputs>,
    /// The given inputs by the names that a later state has for them.
    carried: FxHashMap<usize, Inputs>,
}

/// The check of one step, in progress.
pub struct StepCheck {
    checker: Result<Checker, StateError>,
    assumptions: Vec<String>,
    /// Why a difference would mean nothing, judging by the log's names of the passes.
    excuse: Option<String>,
}

/// Why a step cannot be checked.
#[derive(Debug, thiserror::Error)]
enum StateError {
    #[error("this state has an error: {0}")]
    Unreadable(String),
    #[error("the state before has an error: {0}")]
    EarlierUnreadable(String),
    #[error("it has no earlier state")]
    IsFirst,
}

/// Mesa's passes that change two stages at once.
const LINKER_PASSES: [&str; 4] = ["varyings", "nir_link_", "unused_io", "linked_"];

impl Log<'_> {
    /// The states that have an earlier one. The inputs, if any, are those of each shader's first state.
    pub fn steps(&self, given: Option<Inputs>) -> Steps {
        let entries = self.contents.entries.iter().enumerate();
        let left = entries.filter_map(|(shader, entry)| Some((entry.previous?, shader))).collect();
        Steps { left, given, carried: FxHashMap::default() }
    }

    /// How hard to look at each of its many steps.
    pub fn effort() -> Check {
        Check { max_runs: 400, max_steps: 2_000_000, ..Check::default() }
    }

    pub fn start(&self, shader: usize, check: Check) -> StepCheck {
        let has_size =
            check.inputs.as_ref().is_some_and(|inputs| inputs.launch.subgroup_size.is_some());
        let checker = self.sides(shader).map(|[before, after]| {
            Checker::of_dumps(&before, &after, &[], check).with_solver(false)
        });
        let pair = checker.as_ref().ok().and_then(Checker::pair);
        StepCheck {
            excuse: pair.and_then(|pair| self.excuse(shader, pair, has_size)),
            assumptions: checker.as_ref().map(Checker::assumptions).unwrap_or_default(),
            checker,
        }
    }

    fn sides(&self, shader: usize) -> Result<[Rc<Shader>; 2], StateError> {
        let previous = self.contents.entries.get(shader).and_then(|entry| entry.previous);
        let read = |index: usize| {
            let reading = read_entry(self.text, self.contents, index);
            let error = reading.diagnostics.into_iter().find(|it| it.severity == Severity::Error);
            error.map_or(Ok(Rc::new(reading.shader)), |error| Err(error.message))
        };
        let after = read(shader).map_err(StateError::Unreadable)?;
        let before = read(previous.ok_or(StateError::IsFirst)?);
        Ok([before.map_err(StateError::EarlierUnreadable)?, after])
    }

    fn excuse(&self, shader: usize, pair: &Pair, has_size: bool) -> Option<String> {
        let entries = &self.contents.entries;
        // The log names a linker pass once, before the dump of whichever stage it prints first.
        let between = entries.get(entries[shader].previous? + 1..=shader)?;
        let mut passes =
            between.iter().flat_map(|entry| entry.label.iter().chain(&entry.idle_passes));
        if passes.any(|pass| LINKER_PASSES.iter().any(|part| pass.contains(part)))
            && let reason @ Some(_) = pair.changed_varying()
        {
            return reason;
        }
        // Code that moves back to the earlier stage leaves the varyings as they are, with other values.
        let has_taken_code = |entry: &Entry| {
            entry.label.as_ref().is_some_and(|pass| pass.contains("opt_varyings"))
                && entry.previous.is_some_and(|old| entries[old].instructions < entry.instructions)
        };
        if between.iter().any(has_taken_code) {
            return Some("the linker has moved code between stages, and one stage alone cannot show whether that is right".into());
        }
        let lanes = pair.conventions.lanes;
        let asks_for_size = |shader: &Shader| {
            shader
                .code()
                .any(|(_, instr)| instr.intrinsic_op() == Some(IntrinsicOp::LoadSubgroupSize))
        };
        let is_specialised = entries[shader].label.as_ref()?.contains("subgroups")
            && lanes.smallest < lanes.largest
            && !has_size
            && !asks_for_size(&pair.after.shader);
        is_specialised.then(|| "the pass may be for one subgroup size, and the header does not say which; give `subgroup_size` in the inputs".into())
    }
}

impl Steps {
    pub fn remaining(&self) -> usize {
        self.left.len()
    }

    /// The next state, and the inputs to check it on.
    pub fn take(&mut self, log: Log) -> Option<(usize, Option<Inputs>)> {
        let (previous, shader) = self.left.pop_front()?;
        let inputs = self.carried.remove(&previous).or_else(|| self.given.clone());
        if let Some(inputs) = &inputs {
            let carry = |[before, after]: [_; 2]| Pair::new(&before, &after, &[]).carry(inputs);
            self.carried.insert(shader, log.sides(shader).map_or_else(|_| inputs.clone(), carry));
        }
        Some((shader, inputs))
    }
}

impl StepCheck {
    /// Tries one more input. Returns the verdict once there is one.
    pub fn advance(&mut self) -> Option<Verdict> {
        let checker = match &mut self.checker {
            Ok(checker) => checker,
            Err(reason) => return Some(Verdict::CannotTell(reason.to_string())),
        };
        Some(match (checker.advance()?, &self.excuse) {
            (Verdict::Differs(found), Some(excuse)) if !found.is_rounding() => {
                Verdict::CannotTell(excuse.clone())
            }
            (verdict, _) => verdict,
        })
    }

    /// The verdict without its first word, and what it takes for granted.
    pub fn reason(&self, verdict: &Verdict) -> String {
        let reason = match verdict {
            Verdict::NoDifference { .. } => verdict.to_string(),
            Verdict::Differs(found) => found.message.clone(),
            Verdict::CannotTell(reason) => reason.clone(),
        };
        self.assumptions.iter().fold(reason, |reason, assumption| format!("{reason}; {assumption}"))
    }
}
