//! What an exercise asks for.

use super::quota::Quota;
use super::{Flaw, LogEnd, lowered, settings};
use crate::check::Subject;
use crate::interp::{Inputs, Name};
use crate::passes::Pipeline;
use crate::playground::{StepSetting, Work};
use crate::source::{Compiled, Language};
use serde::Serialize;

#[derive(Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Exercise {
    pub edit: Editable,
    #[serde(skip)]
    pub(super) start: Work,
    /// The passes that turn the starting shader into the one to agree with.
    #[serde(skip)]
    pub(super) like: Pipeline,
    /// The passes whose promises the answer must keep.
    #[serde(skip)]
    pub(super) promise: Pipeline,
    #[serde(skip)]
    pub(super) quotas: Vec<Quota>,
    /// Inputs that show a likely mistake, which a search might miss.
    #[serde(skip)]
    pub(super) probes: Vec<Inputs>,
    /// The one part of the inputs that may change, such as `ubo 1`.
    #[serde(skip)]
    pub(super) free: String,
    /// What the start and the attempt were compiled to, if they are source.
    #[serde(skip)]
    pub(super) sources: Vec<(String, Compiled)>,
}

/// What the student may change. With the inputs, the goal is to break a pass's promise. With the
/// others, it is to keep the shader's meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Editable {
    #[default]
    Shader,
    Passes,
    Inputs,
}

pub(super) const PRINTF_COUNTER: &str = "printf counter";

impl Exercise {
    pub(super) fn read(block: &str, start: &Work) -> Result<Self, Flaw> {
        let mut exercise = Self { start: start.clone(), ..Self::default() };
        let mut keys = Vec::new();
        for setting in settings(block) {
            let (key, value) = setting?;
            match (key, value) {
                ("edit" | "like" | "promise" | "free", _) if keys.contains(&key) => {
                    return Err(Flaw::Twice(key.into()));
                }
                ("edit", "shader") => exercise.edit = Editable::Shader,
                ("edit", "passes") => exercise.edit = Editable::Passes,
                ("edit", "inputs") => exercise.edit = Editable::Inputs,
                ("like", passes) => exercise.like = passes.parse()?,
                ("promise", passes) => exercise.promise = passes.parse()?,
                ("at most", text) => exercise.quotas.push(Quota::read(text, |most| 0..=most)?),
                ("at least", text) => {
                    exercise.quotas.push(Quota::read(text, |least| least..=usize::MAX)?)
                }
                ("probe", json) => exercise.probes.push(json.parse()?),
                ("free", part) => exercise.free = part.into(),
                _ => {
                    let (key, value) = (key.into(), value.into());
                    return Err(Flaw::UnknownSetting { key, value, owner: "an exercise" });
                }
            }
            keys.push(key);
        }
        let edits_inputs = exercise.edit == Editable::Inputs;
        // `free` is the only setting that goes with `edit: inputs`, and it goes with nothing else.
        if let Some(&key) =
            keys.iter().find(|&&key| key != "edit" && (key == "free") != edits_inputs)
        {
            return Err(Flaw::IdleSetting { key: key.into(), edits_inputs });
        }
        exercise.ensure_task()?;
        Ok(exercise)
    }

    pub fn with_sources(self, sources: Vec<(String, Compiled)>) -> Self {
        Self { sources, ..self }
    }

    /// Fails if there is nothing that the student could do, or nothing left to do.
    fn ensure_task(&self) -> Result<(), Flaw> {
        let passes = StepSetting::pipeline(&self.start.steps)?;
        match self.edit {
            Editable::Inputs if self.free.is_empty() => Err(Flaw::NothingFree),
            Editable::Inputs if passes.0.is_empty() => Err(Flaw::NoPassOn),
            // No compiler is at hand while a lesson is read.
            Editable::Inputs if Language::of(&self.start.input).is_some() => Ok(()),
            Editable::Inputs if !self.uses_free_part(passes)? => {
                Err(Flaw::UnusedFree(self.free.clone()))
            }
            Editable::Passes if self.start.steps.is_empty() => Err(Flaw::NoPasses),
            _ if self.grade(&self.start).is_solved => Err(Flaw::AlreadySolved),
            _ => Ok(()),
        }
    }

    fn uses_free_part(&self, passes: Pipeline) -> Result<bool, Flaw> {
        let shader = lowered(&self.start.input, None, &Pipeline::default(), LogEnd::Last)?;
        let pair = Subject::of_passes(shader, passes).pair();
        let (inputs, outcome) = pair.run_after(self.start.run_inputs.parse()?);
        Ok(match &*self.free {
            PRINTF_COUNTER => pair.printed_after(&outcome).is_some(),
            _ => inputs.data.keys().any(|name| self.is_free(name)),
        })
    }

    pub(super) fn is_free(&self, name: &Name) -> bool {
        format!("{} {}", name.space.field(), name.key_text()) == self.free
    }
}
