//! The shaders that an input holds, for a picker or a log's timeline.

use super::{Problem, Session, Sides, StepSetting};
use crate::ir::Text;
use crate::text::{Entry, Locator, Severity};
use serde::Serialize;

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    /// Missing for NIR.
    pub language: Option<crate::source::Language>,
    pub taken_as: Option<crate::source::TakenAs>,
    pub shaders: Vec<ShaderInfo>,
    /// The comparison that the text asks for when it is opened.
    pub comparison: Option<Sides>,
    /// What the input's `// passes:` line asks for.
    pub steps: Option<Vec<StepSetting>>,
    /// What is wrong with that line.
    pub problem: Option<Problem>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ShaderInfo {
    pub line: u32,
    pub stage: Option<String>,
    pub name: Option<String>,
    /// The pass that made it.
    pub label: Option<String>,
    /// The passes before that one which changed nothing.
    pub idle_passes: Vec<String>,
    /// If this is its shader's last state, the passes after it, which changed nothing.
    pub trailing_passes: Vec<String>,
    /// The previous state of the same shader.
    pub previous: Option<usize>,
    pub instructions: usize,
}

impl Session {
    pub fn outline(&self) -> Outline {
        let (entries, locator) = (&self.contents.entries, &mut Locator::new(&self.text));
        let (steps, problem) = match self.contents.pipeline.as_ref().map(|_| self.pipeline(None)) {
            Some(Ok(pipeline)) => (Some(StepSetting::list(&pipeline)), None),
            Some(Err(problem)) => (None, Some(Problem { severity: Severity::Warning, ..problem })),
            None => (None, None),
        };
        Outline {
            language: self.language(),
            taken_as: self.source.as_ref().map(|(_, compiled)| compiled.taken_as.clone()),
            shaders: entries.iter().map(|entry| ShaderInfo::new(entry, locator)).collect(),
            comparison: self.opening_sides(),
            steps,
            problem,
        }
    }
}

impl ShaderInfo {
    /// `fragment` for `MESA_SHADER_FRAGMENT`. It goes by the spelling, so that an unknown stage keeps its name.
    pub fn short_stage(&self) -> Option<String> {
        Some(self.stage.as_ref()?.trim_start_matches("MESA_SHADER_").to_ascii_lowercase())
    }

    fn new(entry: &Entry, locator: &mut Locator) -> Self {
        let owned = |text: &Option<Text>| text.as_deref().map(String::from);
        Self {
            line: locator.locate(entry.span.start).line,
            stage: owned(&entry.stage),
            name: owned(&entry.name),
            label: owned(&entry.label),
            idle_passes: entry.idle_passes.iter().map(Text::to_string).collect(),
            trailing_passes: entry.trailing_passes.iter().map(Text::to_string).collect(),
            previous: entry.previous,
            instructions: entry.instructions,
        }
    }
}
