//! What a step of a lesson puts into the playground.

use super::{compile, inputs, pipeline, settings};
use crate::limits::{Exceeded, LESSON_BYTES};
use crate::playground::{Session, StepSetting, Work};
use crate::reproducer::{Tab, View};
use crate::source::Language;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Scene {
    pub work: Work,
    /// Patterns of the lines to light up.
    pub lights: Vec<String>,
    pub shows_input: bool,
    pub shows_passes: bool,
    pub shows_verdict: bool,
}

impl Scene {
    pub(super) fn of(work: Work) -> Self {
        // One column leaves room for the lesson, and a fold could hide the lines in question.
        let view = View { unified: true, unfolded: true, ..View::default() };
        let work = Work { view, ..work };
        Self {
            work,
            lights: Vec::new(),
            shows_input: false,
            shows_passes: false,
            shows_verdict: false,
        }
    }

    /// Applies a `show` or `change` block.
    pub fn set(&mut self, block: &str) -> Result<(), String> {
        for setting in settings(block) {
            match setting? {
                ("passes", passes) => self.work.steps = steps(passes)?,
                ("inputs", json) => self.work.run_inputs = inputs(json).map(|_| json.into())?,
                ("replace", edit) => self.replace(edit)?,
                ("light", pattern) if !pattern.is_empty() => self.lights.push(pattern.into()),
                ("tab", "changes") => self.work.view.tab = Tab::Changes,
                ("tab", "run") => self.work.view.tab = Tab::Run,
                ("tab", "graph") => self.work.view.tab = Tab::Graph,
                ("tab", "picture") => self.work.view.tab = Tab::Picture,
                ("panel", "input") => self.shows_input = true,
                ("panel", "passes") => self.shows_passes = true,
                ("panel", "verdict") => (self.shows_passes, self.shows_verdict) = (true, true),
                ("state", number) => self.choose_state(number)?,
                ("off", pass) => self.switch_off(pass)?,
                (key, value) => return Err(format!("`{key}: {value}` is no setting of a scene")),
            }
        }
        Ok(())
    }

    /// Fails if the student would see an error in place of a result.
    pub(super) fn compile(&self) -> Result<(), String> {
        // No compiler is at hand while a lesson is read, so source shows its errors on its step.
        if Language::of(&self.work.input).is_some() {
            return Ok(());
        }
        let result = compile(&self.work.input, None, &StepSetting::pipeline(&self.work.steps)?);
        result.map(drop).map_err(|error| format!("the shader has an error: {error}"))
    }

    fn replace(&mut self, edit: &str) -> Result<(), String> {
        let (old, new) = edit.split_once(" => ").ok_or(format!("`{edit}` is not `old => new`"))?;
        if !self.work.input.contains(old) {
            return Err(format!("the shader has no `{old}` to replace"));
        }
        // Each `replace` can multiply the length.
        let added = self.work.input.matches(old).count().saturating_mul(new.len());
        if added.saturating_add(self.work.input.len()) > LESSON_BYTES {
            return Err(Exceeded::Lesson.to_string());
        }
        self.work.input = self.work.input.replace(old, new);
        Ok(())
    }

    /// Shows the step of a log that leads to this state, counting from 1.
    fn choose_state(&mut self, number: &str) -> Result<(), String> {
        let mut session = Session::new(|| 0.0);
        session.load(self.work.input.clone(), |_| {});
        let shader = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let sides = shader.and_then(|shader| session.sides(Some(shader)));
        let sides = sides.ok_or(format!("`state: {number}` is no later state of a log"))?;
        (self.work.view.shader, self.work.view.against) = (sides.shader, Some(sides.against));
        Ok(())
    }

    fn switch_off(&mut self, pass: &str) -> Result<(), String> {
        let step = self.work.steps.iter_mut().find(|step| step.pass == pass);
        step.ok_or(format!("`{pass}` is not among the passes"))?.on = false;
        Ok(())
    }
}

fn steps(passes: &str) -> Result<Vec<StepSetting>, String> {
    Ok(pipeline(passes)?.0.iter().map(|step| StepSetting::new(step, true)).collect())
}
