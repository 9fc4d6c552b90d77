//! All that the page knows about compilers. It comes from here so that it cannot go out of date.

use super::StepSetting;
use crate::ir::Stage;
use crate::limits;
use crate::passes::{
    CONSTANTS_PASS, Group, PASSES, PRESETS, Pass, PassOption, Pipeline, Preset, RULES_PASS, Step,
    Value,
};
use crate::source;
use crate::text::TOKEN_RULES;
use serde::Serialize;

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Catalog {
    pub version: &'static str,
    /// In an order in which they work well together.
    pub passes: Vec<PassInfo>,
    /// The titles of the groups of passes. Those of the first are always in the list.
    pub groups: Vec<&'static str>,
    pub presets: Vec<PresetInfo>,
    /// The name of the pass that applies a person's rules.
    pub rules_pass: &'static str,
    /// The name of the pass whose worklist can be stepped through.
    pub constants_pass: &'static str,
    /// The list with nothing switched on.
    pub steps: Vec<StepSetting>,
    /// Each token class and its pattern.
    pub tokens: Vec<(&'static str, &'static str)>,
    /// The same for GLSL, WGSL and listings of SPIR-V.
    pub source_tokens: Vec<(&'static str, &'static str)>,
    /// Each stage's name in a `// stage:` line.
    pub stages: Vec<&'static str>,
    pub max_text_bytes: usize,
    /// The longest link that fits into a bug report.
    pub max_link_length: usize,
    /// What to say of a text of over `max_text_bytes`.
    pub too_large: String,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PassInfo {
    pub name: &'static str,
    pub summary: &'static str,
    pub group: &'static str,
    /// With its default options.
    pub promise: String,
    pub options: Vec<OptionInfo>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PresetInfo {
    pub name: &'static str,
    pub title: &'static str,
    /// Why the order matters.
    pub why: &'static str,
    pub steps: Vec<StepSetting>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct OptionInfo {
    pub name: &'static str,
    pub help: &'static str,
    pub kind: OptionKind,
    pub default: String,
    pub choices: Vec<&'static str>,
    pub closes_hole: bool,
    /// Where its slider ends, if it has one.
    pub slider_end: Option<u32>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum OptionKind {
    Flag,
    Number,
    Choice,
    Text,
}

pub fn catalog() -> Catalog {
    let option = |option: &PassOption| OptionInfo {
        name: option.name,
        help: option.help,
        kind: match option.default {
            Value::Flag(_) => OptionKind::Flag,
            Value::Number(_) => OptionKind::Number,
            Value::Choice(_) => OptionKind::Choice,
            Value::Text => OptionKind::Text,
        },
        default: option.default.to_string(),
        choices: option.choices.to_vec(),
        closes_hole: option.closes_hole,
        slider_end: option.slider_end,
    };
    let pass = |pass: &&'static Pass| PassInfo {
        name: pass.name,
        summary: pass.summary,
        group: pass.group().title(),
        promise: Step::new(pass).promise().to_string(),
        options: pass.options.iter().map(option).collect(),
    };
    let preset = |&Preset { name, title, why, passes }: &Preset| PresetInfo {
        name,
        title,
        why,
        steps: StepSetting::list(&passes.parse().unwrap_or_default()),
    };
    Catalog {
        groups: Group::ALL.map(Group::title).into(),
        presets: PRESETS.iter().map(preset).collect(),
        rules_pass: RULES_PASS.name,
        constants_pass: CONSTANTS_PASS.name,
        version: env!("CARGO_PKG_VERSION"),
        passes: PASSES.iter().map(pass).collect(),
        steps: StepSetting::list(&Pipeline::default()),
        tokens: TOKEN_RULES.to_vec(),
        source_tokens: source::TOKEN_RULES.to_vec(),
        stages: Stage::in_glsl().map(Stage::name).collect(),
        max_text_bytes: limits::TEXT_BYTES,
        max_link_length: crate::reproducer::MAX_REPORT_LINK,
        too_large: limits::Exceeded::Text.to_string(),
    }
}
