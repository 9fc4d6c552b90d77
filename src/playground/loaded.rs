//! Keeps a shader and the result of each pass, so that changing a late pass redoes no earlier one.

use super::{Clock, Problem, StepFailure, StepRun, run_step};
use crate::diff::{Changes, Counts, Matching};
use crate::ir::{Shader, Span};
use crate::passes::Step;
use crate::text::Reading;
use std::rc::Rc;

/// The instructions and journal entries that are kept for the next request. The passes that come
/// after this many are run again each time.
const KEPT_ENTRIES: usize = 4_000_000;

/// What a pass did.
pub(super) struct StepRecord {
    pub step: Step,
    pub run: StepRun,
    pub counts: Counts,
}

#[derive(Clone)]
pub(super) struct StepResult {
    pub record: Rc<StepRecord>,
    pub shader: Rc<Shader>,
}

/// A shader that has been read, and the passes last run on it.
pub(super) struct Loaded {
    pub index: usize,
    pub problems: Vec<Problem>,
    pub skipped: Vec<Span>,
    /// Missing if it has errors.
    pub shader: Option<Rc<Shader>>,
    /// The same, even if it fails validation. Then it is only fit to be printed and compared.
    pub as_written: Option<Rc<Shader>>,
    /// The first passes of the last pipeline, each with the entries that are kept up to there.
    kept: Vec<(StepResult, usize)>,
    /// A shader, and a copy of it that a pass left alone. The next pass then needs no new copy.
    spare: Option<(Rc<Shader>, Shader)>,
}

impl Loaded {
    pub fn new(index: usize, reading: Reading, text: &str) -> Self {
        let is_valid = !reading.has_errors();
        let problems = Problem::from_diagnostics(text, &reading.diagnostics);
        let as_written = reading.can_be_shown().then(|| Rc::new(reading.shader));
        let (shader, skipped) = (as_written.clone().filter(|_| is_valid), reading.skipped);
        Self { index, problems, skipped, shader, as_written, kept: Vec::new(), spare: None }
    }

    /// Runs the pass at `position` of the pipeline, unless it and all before it are as last time.
    pub fn run(
        &mut self,
        position: usize,
        step: &Step,
        input: &Rc<Shader>,
        clock: Clock,
    ) -> Result<StepResult, StepFailure> {
        if let Some((kept, _)) = self.kept.get(position).filter(|(it, _)| it.record.step == *step) {
            return Ok(kept.clone());
        }
        self.kept.truncate(position);
        let spare = self.spare.take().filter(|(original, _)| Rc::ptr_eq(original, input));
        let mut copy = spare.map_or_else(|| Shader::clone(input), |(_, copy)| copy);
        let record = StepRecord::of(step, input, &mut copy, clock)?;
        let mut entries = self.kept.last().map_or(0, |&(_, entries)| entries) + record.entries();
        let shader = if record.run.journal.has_changes() {
            entries += copy.instrs.len() + copy.variables.len() + copy.blocks.len();
            Rc::new(copy)
        } else {
            self.spare = Some((input.clone(), copy));
            input.clone()
        };
        let result = StepResult { record, shader };
        if self.kept.len() == position && entries <= KEPT_ENTRIES {
            self.kept.push((result.clone(), entries));
        }
        Ok(result)
    }
}

impl StepRecord {
    /// Runs a pass on `copy`, which starts as a copy of `input`.
    fn of(
        step: &Step,
        input: &Shader,
        copy: &mut Shader,
        clock: Clock,
    ) -> Result<Rc<Self>, StepFailure> {
        let run = run_step(step, copy, clock)?;
        let counts = match run.journal.has_changes() {
            true => Changes::new(input, copy, &Matching::by_id(input)).counts,
            false => Counts::default(),
        };
        Ok(Rc::new(Self { step: step.clone(), run, counts }))
    }

    /// The length of its journal.
    pub fn entries(&self) -> usize {
        self.run.journal.stamps.len() + self.run.journal.warnings.len()
    }

    /// One of the passes within this one, and the shader before it. It is run again on demand, so
    /// that the shaders between the rounds take no memory.
    pub fn part(
        &self,
        part: usize,
        input: &Shader,
        clock: Clock,
    ) -> Option<(Rc<Shader>, StepResult)> {
        let (wanted, earlier) = self.run.journal.parts.get(..=part)?.split_last()?;
        let mut before = input.clone();
        for part in earlier {
            Step::named(part.pass).ok()?.run(&mut before);
        }
        let mut after = before.clone();
        let record = Self::of(&Step::named(wanted.pass).ok()?, &before, &mut after, clock).ok()?;
        Some((Rc::new(before), StepResult { record, shader: Rc::new(after) }))
    }
}
