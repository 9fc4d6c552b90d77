//! What a step of a lesson puts into the playground.

use super::{Flaw, LogEnd, Sources, settings};
use crate::interp::Inputs;
use crate::limits::{Exceeded, LESSON_BYTES};
use crate::passes::Pipeline;
use crate::playground::{Session, StepSetting, Work};
use crate::reproducer::{Tab, View};
use crate::text::TextForm;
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
    pub analysis: Option<Analysis>,
}

/// What is shown beside the code.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", content = "of", rename_all = "lowercase")]
pub enum Analysis {
    /// Of the block with this name.
    Dominance(String),
    /// Of the variable with this name.
    Phis(String),
    Constants,
    Liveness,
}

impl Scene {
    pub(super) fn of(work: Work) -> Self {
        // One column leaves room for the lesson, and a fold could hide the lines in question.
        let view =
            View { unified: true, unfolded: true, form: Some(TextForm::Plain), ..View::default() };
        let work = Work { view, ..work };
        Self {
            work,
            lights: Vec::new(),
            shows_input: false,
            shows_passes: false,
            shows_verdict: false,
            analysis: None,
        }
    }

    /// Applies a `show` or `change` block.
    pub fn set(&mut self, block: &str) -> Result<(), Flaw> {
        for setting in settings(block) {
            let (key, value) = setting?;
            let unknown =
                || Flaw::UnknownSetting { key: key.into(), value: value.into(), owner: "a scene" };
            match (key, value) {
                ("passes", passes) => self.work.steps = steps(passes)?,
                ("inputs", json) => {
                    self.work.run_inputs = json.parse::<Inputs>().map(|_| json.into())?
                }
                ("replace", edit) => self.replace(edit)?,
                ("light", pattern) if !pattern.is_empty() => self.lights.push(pattern.into()),
                ("tab", name) => self.work.view.tab = name.parse().map_err(|_| unknown())?,
                ("form", name) => self.work.view.form = Some(name.parse().map_err(|_| unknown())?),
                ("panel", "input") => self.shows_input = true,
                ("panel", "passes") => self.shows_passes = true,
                ("panel", "verdict") => (self.shows_passes, self.shows_verdict) = (true, true),
                ("analysis", text) => self.analyse(text).ok_or_else(unknown)?,
                ("state", number) => self.choose_state(number)?,
                ("only", pass) => self.work.view.step = Some(self.position_of(pass)?),
                ("off", pass) => {
                    let position = self.position_of(pass)?;
                    self.work.steps[position].on = false;
                }
                _ => return Err(unknown()),
            }
        }
        Ok(())
    }

    /// Fails if the student would see an error in place of a result.
    pub(super) fn compile(&self, sources: &Sources) -> Result<(), Flaw> {
        if !sources.lack(&self.work.input) {
            let passes = StepSetting::pipeline(&self.work.steps)?;
            sources.lowered(&self.work.input, &passes, LogEnd::Last)?;
        }
        Ok(())
    }

    fn analyse(&mut self, text: &str) -> Option<()> {
        let (analysis, tab) = match text.split_once(" of ").unwrap_or((text, "")) {
            ("dominance", block) if !block.is_empty() => {
                (Analysis::Dominance(block.into()), Tab::Graph)
            }
            ("phis", variable) if !variable.is_empty() => {
                (Analysis::Phis(variable.into()), Tab::Graph)
            }
            ("constants", "") => (Analysis::Constants, Tab::Graph),
            ("liveness", "") => (Analysis::Liveness, self.work.view.tab),
            _ => return None,
        };
        (self.analysis, self.work.view.tab) = (Some(analysis), tab);
        Some(())
    }

    fn replace(&mut self, edit: &str) -> Result<(), Flaw> {
        let (old, new) =
            edit.split_once(" => ").ok_or_else(|| Flaw::Malformed(edit.into(), "old => new"))?;
        if !self.work.input.contains(old) {
            return Err(Flaw::NothingToReplace(old.into()));
        }
        // Each `replace` can multiply the length.
        let added = self.work.input.matches(old).count().saturating_mul(new.len());
        if added.saturating_add(self.work.input.len()) > LESSON_BYTES {
            return Err(Exceeded::Lesson.into());
        }
        self.work.input = self.work.input.replace(old, new);
        Ok(())
    }

    /// Shows the step of a log that leads to this state, counting from 1.
    fn choose_state(&mut self, number: &str) -> Result<(), Flaw> {
        let session = Session::of(&self.work.input, None);
        let shader = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let sides = shader.and_then(|shader| session.sides(Some(shader)));
        let sides = sides.ok_or_else(|| Flaw::NoSuchState(number.into()))?;
        (self.work.view.shader, self.work.view.against) = (sides.shader, Some(sides.against));
        Ok(())
    }

    fn position_of(&self, pass: &str) -> Result<usize, Flaw> {
        let position = self.work.steps.iter().position(|step| step.pass == pass);
        position.ok_or_else(|| Flaw::UnlistedPass(pass.into()))
    }
}

fn steps(passes: &str) -> Result<Vec<StepSetting>, Flaw> {
    Ok(passes.parse::<Pipeline>()?.0.iter().map(|step| StepSetting::new(step, true)).collect())
}
