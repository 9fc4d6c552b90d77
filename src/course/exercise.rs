//! What an exercise asks for.

use super::chapter::{Chapter, TestShader};
use super::quota::Quota;
use super::{Flaw, LogEnd, ShaderError, Sources, range, rules, settings};
use crate::check::Subject;
use crate::interp::Inputs;
use crate::interp::inputs::InputRange;
use crate::limits;
use crate::passes::Pipeline;
use crate::playground::{StepSetting, Work};
use crate::reproducer::{Tab, View};
use serde::Serialize;
use std::collections::BTreeSet;

#[derive(Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Exercise {
    pub edit: Editable,
    /// What draws the picture that the answer must draw, if the step is about that.
    pub target: Option<Work>,
    /// The `range` settings as they are written.
    pub stated_ranges: Vec<String>,
    /// The further shaders that it is graded on, as the student may see them. One that is held back is empty.
    pub shown_tests: Vec<String>,
    #[serde(skip)]
    pub(super) tests: Vec<TestShader>,
    #[serde(skip)]
    pub(super) ranges: Vec<InputRange>,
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
    Rules,
    Inputs,
}

impl Editable {
    /// Whether the answer is a way to transform any shader.
    pub(super) fn is_pipeline(self) -> bool {
        matches!(self, Self::Passes | Self::Rules)
    }
}

pub(super) const PRINTF_COUNTER: &str = "printf counter";

impl Exercise {
    /// Gives nothing if the step has none.
    pub(super) fn read(
        chapter: &mut Chapter,
        start: &Work,
        sources: &Sources,
    ) -> Result<Option<Self>, Flaw> {
        let Some(block) = chapter.take("exercise") else { return Ok(None) };
        let mut exercise = Self::of_block(&block, start)?;
        if exercise.edit.is_pipeline() {
            exercise.tests = std::mem::take(&mut chapter.tests);
        }
        let shown =
            |test: &TestShader| if test.is_hidden { String::new() } else { test.text.clone() };
        exercise.shown_tests = exercise.tests.iter().map(shown).collect();
        exercise.target = (start.view.tab == Tab::Picture).then(|| Work {
            steps: StepSetting::list(&exercise.like),
            view: View::default(),
            ..start.clone()
        });
        exercise.ensure_task(sources)?;
        Ok(Some(exercise))
    }

    fn of_block(block: &str, start: &Work) -> Result<Self, Flaw> {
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
                ("edit", "rules") => exercise.edit = Editable::Rules,
                ("edit", "inputs") => exercise.edit = Editable::Inputs,
                ("like", passes) => exercise.like = passes.parse()?,
                ("promise", passes) => exercise.promise = passes.parse()?,
                ("at most", text) => exercise.quotas.push(Quota::read(text, |most| 0..=most)?),
                ("at least", text) => {
                    exercise.quotas.push(Quota::read(text, |least| least..=usize::MAX)?)
                }
                ("range", text) => {
                    exercise.ranges.push(range::read(text)?);
                    exercise.stated_ranges.push(text.into());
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
        Ok(exercise)
    }

    /// Its own, and then the further ones that it has the text of.
    pub fn shaders(&self) -> impl Iterator<Item = &str> {
        let tests = self.tests.iter().filter(|test| !test.is_held_back());
        [&*self.start.input].into_iter().chain(tests.map(|test| &*test.text))
    }

    pub(super) fn held_back(&self) -> usize {
        self.tests.iter().filter(|test| test.is_held_back()).count()
    }

    pub(super) fn broken_shader(&self, sources: &Sources) -> Option<ShaderError> {
        self.shaders().find_map(|text| sources.lowered(text, &self.like, LogEnd::First).err())
    }

    /// Fails if there is nothing that the student could do, or nothing left to do.
    fn ensure_task(&self, sources: &Sources) -> Result<(), Flaw> {
        if self.tests.len() > limits::LESSON_TESTS {
            return Err(Flaw::TooManyTests);
        }
        for test in self.tests.iter().filter(|it| !it.is_held_back() && !sources.lack(&it.text)) {
            let shader = sources.lowered(&test.text, &self.like, LogEnd::First);
            shader.map_err(|error| Flaw::BrokenTest { line: test.line, error })?;
        }
        let passes = StepSetting::pipeline(&self.start.steps)?;
        match self.edit {
            Editable::Inputs if self.free.is_empty() => return Err(Flaw::NothingFree),
            Editable::Inputs if passes.0.is_empty() => return Err(Flaw::NoPassOn),
            Editable::Passes if self.start.steps.is_empty() => return Err(Flaw::NoPasses),
            Editable::Rules if rules::texts(&self.start.steps).next().is_none() => {
                return Err(Flaw::NoRulesPass);
            }
            _ if self.shaders().any(|text| sources.lack(text)) => return Ok(()),
            _ => {}
        }
        if self.edit == Editable::Inputs
            && !self.parts(&self.start.input, passes, sources)?.contains(&self.free)
        {
            return Err(Flaw::UnusedFree(self.free.clone()));
        }
        self.ensure_ranges(sources)?;
        // What is held back may be just what the start fails on.
        let is_solved = self.held_back() == 0 && self.grade(&self.start, sources).is_solved;
        if is_solved { Err(Flaw::AlreadySolved) } else { Ok(()) }
    }

    /// A range whose part is misspelt would hold nothing back.
    fn ensure_ranges(&self, sources: &Sources) -> Result<(), Flaw> {
        let mut used = BTreeSet::new();
        for text in self.shaders().filter(|_| !self.ranges.is_empty()) {
            used.extend(self.parts(text, Pipeline::default(), sources)?);
        }
        match self.ranges.iter().find(|range| !used.contains(&range.part) && self.held_back() == 0)
        {
            Some(range) => {
                let used =
                    used.iter().map(|part| format!("`{part}`")).collect::<Vec<_>>().join(", ");
                Err(Flaw::UnusedRange(
                    range.part.clone(),
                    if used.is_empty() { "none".into() } else { used },
                ))
            }
            None => Ok(()),
        }
    }

    /// The parts of the inputs that a run of this shader uses, such as `ubo 1`.
    fn parts(
        &self,
        text: &str,
        passes: Pipeline,
        sources: &Sources,
    ) -> Result<BTreeSet<String>, Flaw> {
        let shader = sources.lowered(text, &Pipeline::default(), LogEnd::Last)?;
        let pair = Subject::of_passes(shader, passes).pair();
        let (inputs, outcome) = pair.run_after(self.start.run_inputs.parse()?);
        let counter = pair.printed_after(&outcome).map(|_| PRINTF_COUNTER.into());
        Ok(inputs
            .data
            .keys()
            .flat_map(|name| [name.part(), name.stem().part()])
            .chain(counter)
            .collect())
    }
}
