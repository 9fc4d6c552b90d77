//! A person's work as the page holds it.

use super::StepSetting;
use crate::reproducer::{SelectedLines, View};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Work {
    pub input: String,
    pub steps: Vec<StepSetting>,
    pub view: View,
    /// The inputs for a run, as JSON that may be wrong. Empty for the defaults.
    #[serde(default)]
    pub run_inputs: String,
    /// What its author says of it.
    #[serde(default)]
    pub note: String,
    /// Expansions that give a meaning to ops which nirlab lacks.
    #[serde(default)]
    pub definitions: String,
    #[serde(default)]
    pub lines: Option<SelectedLines>,
}

impl Work {
    /// The same about another text. The old one may be huge, and is not copied.
    pub(super) fn with_input(&self, (input, view): (String, View)) -> Self {
        let Self { steps, run_inputs, note, definitions, lines, .. } = self;
        Self {
            input,
            view,
            steps: steps.clone(),
            run_inputs: run_inputs.clone(),
            note: note.clone(),
            definitions: definitions.clone(),
            lines: *lines,
        }
    }
}
