//! What an exercise asks for.

use super::{inputs, pipeline, settings};
use crate::interp::Inputs;
use crate::ir::Shader;
use crate::passes::Pipeline;
use crate::playground::Work;
use serde::Serialize;
use std::ops::RangeInclusive;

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

/// How often some ops may occur in the result.
#[derive(Debug)]
pub(super) struct Quota {
    /// None stands for all instructions.
    ops: Vec<String>,
    allowed: RangeInclusive<usize>,
    /// `{n}` stands for the count.
    feedback: String,
}

impl Exercise {
    pub(super) fn read(block: &str, start: &Work) -> Result<Self, String> {
        let mut exercise = Self { start: start.clone(), ..Self::default() };
        for setting in settings(block) {
            match setting? {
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
                (key, value) => {
                    return Err(format!("`{key}: {value}` is no setting of an exercise"));
                }
            }
        }
        if exercise.edit == Editable::Inputs && exercise.free.is_empty() {
            return Err("`edit: inputs` needs a `free` line".into());
        }
        Ok(exercise)
    }
}

impl Quota {
    /// Reads `0 amul imul | What to tell the student.`
    fn read(text: &str, allowed: fn(usize) -> RangeInclusive<usize>) -> Result<Self, String> {
        let malformed = || format!("`{text}` is not `COUNT OPS | feedback`");
        let (rule, feedback) = text.split_once('|').ok_or_else(malformed)?;
        let mut words = rule.split_whitespace();
        let count = words.next().and_then(|word| word.parse().ok()).ok_or_else(malformed)?;
        let ops = words.map(String::from).collect();
        Ok(Self { ops, allowed: allowed(count), feedback: feedback.trim().into() })
    }

    /// Dead code counts against a maximum and not toward a minimum, so that padding never helps.
    pub fn complaint(&self, whole: &Shader, live: &Shader) -> Option<String> {
        let counts = |op: &str| self.ops.is_empty() || self.ops.iter().any(|own| own == op);
        let count =
            |shader: &Shader| shader.code().filter(|(_, instr)| counts(instr.name())).count();
        let wrong = [whole, live].map(count).into_iter().find(|n| !self.allowed.contains(n))?;
        Some(self.feedback.replace("{n}", &wrong.to_string()))
    }
}
