//! Checks each state in a driver's log against the one before it.
//!
//! A pass's name excuses no fault, but it tells what to assume. A linker pass puts the varyings in doubt,
//! since one stage cannot show where they have gone. A subgroup pass is at fault only if it goes wrong at
//! every size. `nir_lower_robust_access` must also keep its accesses in bounds. A second compile or variant
//! of a shader is compared with the state that it really started from.

use super::drivers::Driver;
use super::judge::{Counterexample, Fault};
use super::{Check, Checker, Finding, Pair, Subject, Terms, Verdict};
use crate::interp::{CannotRun, Inputs, InputsError};
use crate::ir::Shader;
use crate::text::{Cause, Contents, Diagnostic, Entry, Severity, read_entry};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::rc::Rc;

/// A text with its table of contents. Threads can share it.
#[derive(Clone, Copy)]
pub struct Log<'a> {
    pub text: &'a str,
    pub contents: &'a Contents,
    /// See [`Terms::definitions`].
    pub definitions: &'a str,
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
pub struct StepCheck(Result<Checker, StateError>);

/// Why a step cannot be checked.
#[derive(Debug, thiserror::Error)]
enum StateError {
    #[error("this state has an error: {0}")]
    Unreadable(String),
    #[error("the state before has an error: {0}")]
    EarlierUnreadable(String),
    #[error("the result is invalid: {}", .0.message)]
    Invalid(Diagnostic),
    #[error("{}", CannotRun::CutOff)]
    CutOff,
    #[error("it has no earlier state")]
    IsFirst,
}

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

    /// The given inputs must suit the first state of some shader.
    pub fn require_known_names(&self, inputs: &Inputs) -> Result<(), InputsError> {
        let firsts =
            self.contents.entries.iter().enumerate().filter(|(_, entry)| entry.previous.is_none());
        let shaders = firsts.filter_map(|(index, _)| self.read(index).ok());
        let pairs: Vec<_> = shaders
            .filter(|_| !inputs.data.is_empty())
            .map(|it| Pair::new(&it, &it, &[]))
            .collect();
        Pair::require_names_known_to(&pairs.iter().collect::<Vec<_>>(), inputs)
    }

    pub fn start(&self, shader: usize, check: Check) -> StepCheck {
        StepCheck(self.sides(shader).map(|[before, after]| {
            let terms = Terms {
                label: self.label(shader),
                definitions: self.definitions.into(),
                ..Terms::default()
            };
            Checker::of_pair(Subject::of_dumps(before, after, terms).pair(), check)
                .with_solver(false)
        }))
    }

    /// What to call the step that leads to a state. The log names a linker pass once, before the dump of
    /// whichever stage it prints first, so the other stage's label has to be told of it.
    pub fn label(&self, shader: usize) -> String {
        let entries = &self.contents.entries;
        let Some(entry) = entries.get(shader) else { return String::new() };
        let mut label = entry.label.as_deref().unwrap_or_default().to_owned();
        let driver = Driver::of_log(&self.contents.passes);
        label.extend(driver.filter(|_| Driver::of_label(&label).is_none()).map(Driver::remark));
        let between = entry
            .previous
            .and_then(|previous| entries.get(previous + 1..=shader))
            .unwrap_or_default();
        let mut passes =
            between.iter().flat_map(|entry| entry.label.iter().chain(&entry.idle_passes));
        if let Some(linker) =
            passes.find(|pass| Terms::is_linker(pass)).filter(|_| !Terms::is_linker(&label))
        {
            label += &format!(", after {linker}");
        }
        // Code that moves back to the earlier stage leaves the varyings as they are, with other values.
        let has_taken_code = |entry: &Entry| {
            entry.label.as_ref().is_some_and(|pass| pass.contains("opt_varyings"))
                && entry.previous.is_some_and(|old| entries[old].instructions < entry.instructions)
        };
        if between.iter().any(has_taken_code) && !label.contains(Terms::MOVED_CODE) {
            label += Terms::MOVED_CODE;
        }
        if entry.is_cut_off {
            label += Terms::CUT_OFF;
        }
        label
    }

    /// A state, or its first error. One that comes of a line which nirlab cannot read goes before the others.
    fn read(&self, shader: usize) -> Result<Rc<Shader>, Diagnostic> {
        let reading = read_entry(self.text, self.contents, shader);
        // Someone may leave a value undefined in a paste, but Mesa never does in a log.
        let is_error = |it: &Diagnostic| {
            it.severity == Severity::Error
                || it.severity == Severity::Warning
                    && matches!(it.cause, Some(Cause::UndefinedValue(..)))
        };
        let errors = reading.diagnostics.into_iter().filter(is_error);
        errors.min_by_key(breaks_a_rule).map_or(Ok(Rc::new(reading.shader)), Err)
    }

    fn sides(&self, shader: usize) -> Result<[Rc<Shader>; 2], StateError> {
        let entry = self.contents.entries.get(shader).ok_or(StateError::IsFirst)?;
        if entry.is_cut_off {
            return Err(StateError::CutOff);
        }
        match (self.read(entry.previous.ok_or(StateError::IsFirst)?), self.read(shader)) {
            (Ok(before), Ok(after)) => Ok([before, after]),
            (Ok(_), Err(error)) if breaks_a_rule(&error) => Err(StateError::Invalid(error)),
            (_, Err(error)) => Err(StateError::Unreadable(error.message)),
            (Err(error), _) => Err(StateError::EarlierUnreadable(error.message)),
        }
    }
}

/// Whether Mesa's own validator would object too.
fn breaks_a_rule(error: &Diagnostic) -> bool {
    use Cause::*;
    matches!(
        error.cause,
        Some(BrokenRule | UndefinedValue(..) | UndeclaredVariable | Redefinition(_))
    )
}

/// No input is needed to show that a state is invalid.
fn invalid(message: String) -> Verdict {
    Verdict::Differs(Box::new(Counterexample {
        pass: None,
        fault: Fault::Invalid,
        message,
        span: None,
        first_change: None,
        inputs: Inputs::default(),
        fix: None,
    }))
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
    /// Tries one more input. Returns the finding once there is one.
    pub fn advance(&mut self) -> Option<Finding> {
        match &mut self.0 {
            Ok(checker) => checker.advance().map(|verdict| checker.finding(verdict)),
            Err(reason @ StateError::Invalid(_)) => Some(invalid(reason.to_string()).into()),
            Err(reason) => Some(Verdict::CannotTell(reason.to_string()).into()),
        }
    }
}
