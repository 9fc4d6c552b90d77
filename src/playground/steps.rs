//! The list of passes, as the page holds it.

use crate::passes::{PASSES, Pipeline, Step, StepError};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A pass in the list. Its options are text as typed, which may be wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(hashmap_as_object))]
pub struct StepSetting {
    pub pass: String,
    pub on: bool,
    pub options: BTreeMap<String, String>,
    /// Of a pass that is made of others, the one to show when this step is on view alone.
    #[serde(default)]
    pub part: Option<usize>,
}

impl StepSetting {
    pub fn new(step: &Step, on: bool) -> Self {
        let options = step
            .options
            .iter()
            .map(|(name, value)| (name.into(), step.options.typed(name, value)))
            .collect();
        Self { pass: step.pass.name.into(), on, options, part: None }
    }

    /// The pipeline's passes switched on, and the others that are always listed off, each near its
    /// usual place.
    pub fn list(pipeline: &Pipeline) -> Vec<Self> {
        let mut list: Vec<_> = pipeline.0.iter().map(|step| Self::new(step, true)).collect();
        for (rank, pass) in PASSES.iter().enumerate() {
            if pass.is_always_listed() && list.iter().all(|setting| setting.pass != pass.name) {
                let is_later =
                    |setting: &Self| PASSES[rank..].iter().any(|later| later.name == setting.pass);
                let place = list.iter().position(is_later).unwrap_or(list.len());
                list.insert(place, Self::new(&Step::new(pass), false));
            }
        }
        list
    }

    pub fn parse(&self) -> Result<Step, StepError> {
        // The page names every option. Only work that an old release stored lacks one, and there
        // the holes were open by default.
        let mut step = Step::named(&self.pass)?.into_published();
        for (name, value) in &self.options {
            // Messages name a rule by its line, so the blank lines before the first must stay.
            step.set(name, if value.contains('\n') { value } else { value.trim() })?;
        }
        Ok(step)
    }

    /// Whether two lists run the same passes with the same options.
    pub fn run_alike(first: &[Self], second: &[Self]) -> bool {
        Self::pipeline(first).ok() == Self::pipeline(second).ok()
    }

    /// The passes that are on.
    pub fn pipeline(list: &[Self]) -> Result<Pipeline, StepError> {
        list.iter()
            .filter(|setting| setting.on)
            .map(Self::parse)
            .collect::<Result<_, _>>()
            .map(Pipeline)
    }
}
