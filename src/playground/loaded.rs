//! Keeps a shader and the result of each pass, so that changing a late pass redoes no earlier one.

use super::{Clock, Problem, StepFailure, StepRun, run_step};
use crate::diff::{Changes, Counts, Matching};
use crate::ir::{Shader, Span};
use crate::passes::{Group, Pass, Step};
use crate::text::Reading;
use std::rc::Rc;

/// A pass that has run, and the shader after it.
pub(crate) struct Stage {
    pub step: Step,
    pub run: StepRun,
    pub shader: Rc<Shader>,
    pub counts: Counts,
}

/// A shader that has been read, and the passes last run on it.
pub(crate) struct Loaded {
    pub index: usize,
    pub problems: Vec<Problem>,
    pub skipped: Vec<Span>,
    /// Missing if it has errors.
    pub shader: Option<Rc<Shader>>,
    /// The same, even if it fails validation. Then it is only fit to be printed and compared.
    pub as_written: Option<Rc<Shader>>,
    stages: Vec<Rc<Stage>>,
    /// A shader, and a copy of it that a pass left alone. The next pass then needs no new one.
    spare: Option<(Rc<Shader>, Shader)>,
}

impl Loaded {
    pub fn new(index: usize, reading: Reading, text: &str) -> Self {
        let is_valid = !reading.has_errors();
        let problems = Problem::from_diagnostics(text, &reading.diagnostics);
        let as_written = reading.can_be_shown().then(|| Rc::new(reading.shader));
        let (shader, skipped) = (as_written.clone().filter(|_| is_valid), reading.skipped);
        Self { index, problems, skipped, shader, as_written, stages: Vec::new(), spare: None }
    }

    /// Runs the pass at `position` of the pipeline, unless it and all before it are as last time.
    pub fn stage(
        &mut self,
        position: usize,
        step: &Step,
        input: &Rc<Shader>,
        clock: Clock,
    ) -> Result<Rc<Stage>, StepFailure> {
        if let Some(stage) = self.stages.get(position).filter(|stage| stage.step == *step) {
            return Ok(stage.clone());
        }
        self.stages.truncate(position);
        let spare = self.spare.take().filter(|(original, _)| Rc::ptr_eq(original, input));
        let copy = spare.map_or_else(|| Shader::clone(input), |(_, copy)| copy);
        let (stage, unchanged) = Stage::new(step, input, copy, clock)?;
        self.spare = unchanged.map(|copy| (input.clone(), copy));
        self.stages.push(stage.clone());
        Ok(stage)
    }

    /// The lowerings outside the usual list that have something to do in the input.
    pub fn applicable(&self) -> Vec<&'static str> {
        let applies = |pass: &&Pass| self.shader.as_deref().is_some_and(pass.applies);
        Group::Lowerings.passes().filter(applies).map(|pass| pass.name).collect()
    }
}

impl Stage {
    /// Runs a pass on a copy of its input, and hands that back if it is still one.
    fn new(
        step: &Step,
        input: &Rc<Shader>,
        mut copy: Shader,
        clock: Clock,
    ) -> Result<(Rc<Self>, Option<Shader>), StepFailure> {
        let run = run_step(step, &mut copy, clock)?;
        let (counts, shader, unchanged) = match run.journal.stamps.is_empty() {
            true => (Counts::default(), input.clone(), Some(copy)),
            false => {
                (Changes::new(input, &copy, &Matching::by_id(input)).counts, Rc::new(copy), None)
            }
        };
        Ok((Rc::new(Self { step: step.clone(), run, shader, counts }), unchanged))
    }

    /// One of the passes within this one, and the shader before it. It is run again on demand, so
    /// that the shaders between the rounds take no memory.
    pub fn part(
        &self,
        part: usize,
        input: &Shader,
        clock: Clock,
    ) -> Option<(Rc<Shader>, Rc<Self>)> {
        let (wanted, earlier) = self.run.journal.parts.get(..=part)?.split_last()?;
        let mut shader = input.clone();
        for part in earlier {
            Step::named(part.pass).ok()?.run(&mut shader);
        }
        let before = Rc::new(shader);
        let (stage, _) =
            Self::new(&Step::named(wanted.pass).ok()?, &before, Shader::clone(&before), clock)
                .ok()?;
        Some((before, stage))
    }
}
