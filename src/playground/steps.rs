//! The list of passes, as the page holds it.

use crate::passes::{Group, PASSES, Pipeline, Step};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A pass in the list. Its options are text as typed, which may be wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct StepSetting {
    pub pass: String,
    pub on: bool,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, string>"))]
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
            let is_listed = pass.group() == Group::Published || pass.name == "cleanup";
            if is_listed && list.iter().all(|setting| setting.pass != pass.name) {
                let is_later =
                    |setting: &Self| PASSES[rank..].iter().any(|later| later.name == setting.pass);
                let place = list.iter().position(is_later).unwrap_or(list.len());
                list.insert(place, Self::new(&Step::new(pass), false));
            }
        }
        list
    }

    pub fn parse(&self) -> Result<Step, String> {
        // The page names every option. What was stored without one is from before corrections were on.
        let mut step = Step::named(&self.pass).map_err(|error| error.to_string())?.into_published();
        for (name, value) in &self.options {
            // Rules are known by their lines, so their blank lines stay.
            step.set(name, if value.contains('\n') { value } else { value.trim() })
                .map_err(|error| error.to_string())?;
        }
        Ok(step)
    }

    /// The passes that are on.
    pub fn pipeline(list: &[Self]) -> Result<Pipeline, String> {
        list.iter()
            .filter(|setting| setting.on)
            .map(Self::parse)
            .collect::<Result<_, _>>()
            .map(Pipeline)
    }
}
