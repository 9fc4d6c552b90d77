//! What is being compared: a shader before and after passes, or two dumps.

use crate::check::{Check, Checker};
use crate::interp::Pair;
use crate::ir::Shader;
use crate::passes::Pipeline;
use crate::playground::{Session, StepSetting};
use crate::reproducer::View;
use std::rc::Rc;

pub struct Subject {
    pub before: Rc<Shader>,
    pub after: Rc<Shader>,
    /// `None` for two dumps.
    pub pipeline: Option<Pipeline>,
}

impl Session {
    pub fn subject(&mut self, steps: &[StepSetting], view: View) -> Result<Subject, String> {
        let mut shader = |index, pipeline: &Pipeline| {
            self.result(index, pipeline).ok_or("the input or a pass has an error")
        };
        let before = shader(view.against.unwrap_or(view.shader), &Pipeline::default())?;
        let pipeline = view.against.is_none().then(|| StepSetting::pipeline(steps)).transpose()?;
        let after = shader(view.shader, pipeline.as_ref().unwrap_or(&Pipeline::default()))?;
        Ok(Subject { before, after, pipeline })
    }
}

impl Subject {
    pub fn pair(&self) -> Pair {
        Pair::new(
            &self.before,
            &self.after,
            &self.pipeline.as_ref().map(Pipeline::promises).unwrap_or_default(),
        )
    }

    pub fn checker(&self, check: Check) -> Checker {
        match &self.pipeline {
            Some(pipeline) => Checker::of_passes(self.before.clone(), pipeline, check),
            None => Checker::of_dumps(&self.before, &self.after, &[], check),
        }
    }
}
