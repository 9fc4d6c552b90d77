//! The two sides that a view shows.

use crate::check::Subject;
use crate::passes::Pipeline;
use crate::playground::{Session, StepSetting};
use crate::reproducer::View;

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
