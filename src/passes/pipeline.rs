//! A list of passes with their options.

use super::registry::{PASSES, RULES_OPTION, RULES_PASS};
use super::{Group, Options, PRESETS, Pass, PassOption, Promise, StepError, Value};
use crate::ir::{Journal, Shader};
use crate::limits;
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pipeline(pub Vec<Step>);

#[derive(Clone, Debug)]
pub struct Step {
    pub pass: &'static Pass,
    pub options: Options,
}

impl Pipeline {
    /// Runs each pass in turn. The shader must be valid.
    pub fn run(&self, shader: &mut Shader) {
        for step in &self.0 {
            step.run(shader);
        }
    }

    /// Gives these rules to each `apply_rules`, or to a new one at the end.
    pub fn use_rules(&mut self, rules: &str) -> Result<(), StepError> {
        let takes_rules = |step: &Step| step.pass.name == RULES_PASS.name;
        if !self.0.iter().any(takes_rules) {
            self.0.push(Step::new(RULES_PASS));
        }
        if self.0.iter().filter(|step| takes_rules(step)).count()
            > limits::COPIED_RULE_BYTES / rules.len().max(1)
        {
            return Err(StepError::TooManyCopies);
        }
        for step in self.0.iter_mut().filter(|step| takes_rules(step)) {
            step.set(RULES_OPTION, rules)?;
        }
        Ok(())
    }

    pub fn promises(&self) -> Vec<Promise> {
        self.0.iter().map(Step::promise).collect()
    }
}

impl Step {
    /// The pass with its default options.
    pub fn new(pass: &'static Pass) -> Self {
        let values = pass.options.iter().map(|option| (option.name, option.default)).collect();
        Self { pass, options: Options { values, texts: Default::default() } }
    }

    pub fn named(name: &str) -> Result<Self, StepError> {
        let bare = name.strip_prefix("v3d_nir_").or(name.strip_prefix("nir_")).unwrap_or(name);
        PASSES.iter().find(|pass| pass.name == bare).map(|pass| Self::new(pass)).ok_or_else(|| {
            StepError::NoSuchPass {
                name: name.into(),
                passes: Group::ALL
                    .into_iter()
                    .flat_map(Group::passes)
                    .map(|pass| pass.name)
                    .collect(),
                presets: PRESETS.iter().map(|preset| preset.name).collect(),
            }
        })
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<(), StepError> {
        let index = self.pass.options.iter().position(|option| option.name == name);
        let index = index
            .ok_or_else(|| StepError::NoSuchOption { pass: self.pass, option: name.into() })?;
        let option = &self.pass.options[index];
        self.options.values[index].1 = option.parse(value)?;
        self.options.texts.remove(name);
        if option.default == Value::Text && !value.is_empty() {
            self.options.texts.insert(option.name, value.into());
        }
        Ok(())
    }

    /// As in a pipeline's text, with the options that `is_named` picks.
    pub(super) fn written(&self, is_named: impl Fn(&PassOption) -> bool) -> String {
        let setting = |option: &PassOption| match self.options.get(option) {
            Value::Text => {
                let quoted = serde_json::to_string(self.options.text(option)).unwrap_or_default();
                format!("{}={quoted}", option.name)
            }
            value => format!("{}={value}", option.name),
        };
        let named = self.pass.options.iter().filter(|option| is_named(option));
        match &named.map(setting).collect::<Vec<_>>()[..] {
            [] => self.pass.name.into(),
            settings => format!("{}({})", self.pass.name, settings.join(", ")),
        }
    }

    pub fn promise(&self) -> Promise {
        (self.pass.promise)(&self.options)
    }

    pub fn run(&self, shader: &mut Shader) -> Journal {
        let mut journal = Journal::default();
        (self.pass.run)(shader, &self.options, &mut journal);
        journal
    }
}

impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        self.pass.name == other.pass.name && self.options == other.options
    }
}

/// Spells out every option, so that a later default cannot change what the text means.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.written(|_| true))
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(Step::to_string).collect::<Vec<_>>().join(", "))
    }
}
