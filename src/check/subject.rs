//! What is being compared: a shader before and after passes, or two dumps.

use super::checker::{Checker, NoSecondSide};
use super::pair::Pair;
use super::search::Check;
use crate::ir::Shader;
use crate::passes::Pipeline;
use std::rc::Rc;

#[derive(Clone)]
pub struct Subject {
    pub before: Rc<Shader>,
    pub after: Rc<Shader>,
    /// `None` for two dumps.
    pub pipeline: Option<Pipeline>,
}

impl Subject {
    /// The shader must be valid.
    pub fn of_passes(before: Rc<Shader>, pipeline: Pipeline) -> Self {
        let mut after = Shader::clone(&before);
        pipeline.run(&mut after);
        Self { before, after: Rc::new(after), pipeline: Some(pipeline) }
    }

    pub fn of_dumps(before: Rc<Shader>, after: Rc<Shader>) -> Self {
        Self { before, after, pipeline: None }
    }

    /// The shaders that were given, without one that passes made.
    pub fn given(&self) -> impl Iterator<Item = &Rc<Shader>> {
        [&self.before, &self.after].into_iter().take(if self.pipeline.is_some() { 1 } else { 2 })
    }

    pub fn instruction_count(&self) -> usize {
        self.given().map(|shader| shader.instruction_count()).sum()
    }

    /// A shader always agrees with itself, and that shows nothing.
    pub fn has_two_sides(&self) -> bool {
        match &self.pipeline {
            Some(pipeline) => !pipeline.0.is_empty(),
            None => !Rc::ptr_eq(&self.before, &self.after),
        }
    }

    pub fn pair(&self) -> Pair {
        let promises = self.pipeline.as_ref().map(Pipeline::promises).unwrap_or_default();
        Pair::new(&self.before, &self.after, &promises)
    }

    pub fn checker(&self, check: Check) -> Result<Checker, NoSecondSide> {
        match &self.pipeline {
            _ if !self.has_two_sides() => Err(NoSecondSide),
            Some(pipeline) => Ok(Checker::of_passes(self.before.clone(), pipeline, check)),
            None => Ok(Checker::of_dumps(&self.before, &self.after, &[], check)),
        }
    }
}
