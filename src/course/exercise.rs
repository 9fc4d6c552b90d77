//! What an exercise asks for.

use super::quota::Quota;
use super::{compile, inputs, pipeline, settings};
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
    /// Inputs that tell a likely mistake, which a search might miss.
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
    pub(super) fn read(block: &str, start: &Work) -> Result<Self, String> {
        let mut exercise = Self { start: start.clone(), ..Self::default() };
        let mut keys = Vec::new();
        for setting in settings(block) {
            let (key, value) = setting?;
            match (key, value) {
                ("edit" | "like" | "promise" | "free", _) if keys.contains(&key) => {
                    return Err(format!("`{key}` comes twice"));
                }
                ("edit", "shader") => exercise.edit = Editable::Shader,
                ("edit", "passes") => exercise.edit = Editable::Passes,
                ("edit", "inputs") => exercise.edit = Editable::Inputs,
                ("like", passes) => exercise.like = pipeline(passes)?,
                ("promise", passes) => exercise.promise = pipeline(passes)?,
                ("at most", text) => exercise.quotas.push(Quota::read(text, |most| 0..=most)?),
                ("at least", text) => {
                    exercise.quotas.push(Quota::read(text, |least| least..=usize::MAX)?)
                }
                ("probe", json) => exercise.probes.push(inputs(json)?),
                ("free", part) => exercise.free = part.into(),
                _ => return Err(format!("`{key}: {value}` is no setting of an exercise")),
            }
            keys.push(key);
        }
        let edits_inputs = exercise.edit == Editable::Inputs;
        if let Some(key) =
            keys.iter().find(|&&key| key != "edit" && (key == "free") != edits_inputs)
        {
            let when = if edits_inputs { "with" } else { "without" };
            return Err(format!("`{key}` has no effect {when} `edit: inputs`"));
        }
        exercise.ensure_task()?;
        Ok(exercise)
    }

    pub fn with_sources(self, sources: Vec<(String, Compiled)>) -> Self {
        Self { sources, ..self }
    }

    /// Fails if there is nothing that the student could do, or nothing left to do.
    fn ensure_task(&self) -> Result<(), String> {
        let passes = StepSetting::pipeline(&self.start.steps)?;
        let complaint = match self.edit {
            Editable::Inputs if self.free.is_empty() => "`edit: inputs` needs a `free` line".into(),
            Editable::Inputs if passes.0.is_empty() => {
                "`edit: inputs` needs a pass that is on".into()
            }
            Editable::Inputs if Language::of(&self.start.input).is_some() => return Ok(()),
            Editable::Inputs if !self.uses_free_part(&passes)? => {
                format!("`free: {}` names no input that the shader uses", self.free)
            }
            Editable::Passes if self.start.steps.is_empty() => {
                "`edit: passes` needs a `passes` line in the `show` block".into()
            }
            _ if self.grade(&self.start).is_solved => {
                "the exercise is solved before the student has done anything".into()
            }
            _ => return Ok(()),
        };
        Err(complaint)
    }

    fn uses_free_part(&self, passes: &Pipeline) -> Result<bool, String> {
        let shader = compile(&self.start.input, None, &Pipeline::default())?;
        let pair = Subject::of_passes(shader, passes.clone()).pair();
        let (inputs, outcome) = pair.run_after(inputs(&self.start.run_inputs)?);
        Ok(match &*self.free {
            PRINTF_COUNTER => pair.printed_after(&outcome).is_some(),
            _ => inputs.data.keys().any(|name| self.is_free(name)),
        })
    }

    pub(super) fn is_free(&self, name: &Name) -> bool {
        format!("{} {}", name.space.field(), name.key_text()) == self.free
    }
}
