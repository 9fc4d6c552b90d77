//! What a student hands in. It holds answers and no verdicts, so a student cannot forge a mark.

use super::{Content, HomeworkError};
use crate::limits::{self, Exceeded};
use crate::passes::PASSES;
use crate::playground::StepSetting;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct HandIn {
    /// The student's, as typed.
    pub name: String,
    /// The title of the lesson that it was made for, and that lesson's fingerprint.
    pub lesson: String,
    pub fingerprint: String,
    pub answers: Vec<StepAnswer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct StepAnswer {
    /// The step's title.
    pub step: String,
    /// For a prediction. It is the choice's text, which outlasts a change in their order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choice: Option<String>,
    /// For an exercise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<Attempt>,
}

/// The parts of a student's work that an exercise can be about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Attempt {
    pub input: String,
    pub steps: Vec<StepSetting>,
    pub run_inputs: String,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    #[serde(rename = "nirlabHandIn")]
    version: u32,
    #[serde(flatten)]
    content: T,
}

/// Skips the content, so that the version of a later format can still be read.
#[derive(Deserialize)]
struct Anything {}

impl HandIn {
    /// The text of each hand-in in a file: all of it, unless it is a list of links.
    pub fn split(text: &str) -> Vec<&str> {
        let links: Vec<_> = Content::HandIn.links(text).collect();
        if as_json(text).is_some() || links.is_empty() { vec![text] } else { links }
    }

    /// Whether a text is JSON or has the link of a hand-in, and is no lesson that cites one.
    pub fn is_meant(text: &str) -> bool {
        let has_heading = text.lines().any(|line| line.starts_with("## "));
        as_json(text).is_some() || Content::of(text) == Some(Content::HandIn) && !has_heading
    }

    /// Reads a file's text or a link.
    pub fn read(text: &str) -> Result<Self, HomeworkError> {
        if text.len() > limits::HAND_IN_BYTES {
            return Err(Exceeded::HandIn.into());
        }
        let json = match as_json(text) {
            Some(json) => json.into(),
            None => Content::HandIn.unpack(text)?.0,
        };

        let Versioned::<Anything> { version, .. } = serde_json::from_str(&json)?;
        if version != VERSION {
            return Err(HomeworkError::TooNew(version));
        }
        let hand_in: Self = serde_json::from_str(&json)?;
        hand_in.validate()?;
        Ok(hand_in)
    }

    pub fn to_file(&self) -> Result<String, HomeworkError> {
        self.validate()?;
        let versioned = Versioned { version: VERSION, content: self };
        let file = serde_json::to_string_pretty(&versioned)? + "\n";
        (file.len() <= limits::HAND_IN_BYTES).then_some(file).ok_or(Exceeded::HandIn.into())
    }

    pub fn to_link(&self, base: &str) -> Result<String, HomeworkError> {
        Content::HandIn.pack(&self.to_file()?, base)
    }

    fn validate(&self) -> Result<(), HomeworkError> {
        let mut attempts = self.answers.iter().filter_map(|answer| answer.attempt.as_ref());
        let steps = BTreeSet::from_iter(self.answers.iter().map(|answer| &answer.step));
        if self.name.trim().is_empty() {
            Err(HomeworkError::NoName)
        } else if self.name.chars().count() > limits::NAME_CHARACTERS {
            Err(HomeworkError::LongName)
        } else if steps.len() > limits::LESSON_STEPS {
            Err(HomeworkError::TooManyAnswers)
        } else if steps.len() < self.answers.len() {
            Err(HomeworkError::TwoAnswers)
        } else if attempts.any(|attempt| attempt.steps.len() > limits::PASSES + PASSES.len()) {
            Err(Exceeded::Passes.into())
        } else {
            Ok(())
        }
    }
}

fn as_json(text: &str) -> Option<&str> {
    Some(text.trim_start_matches('\u{feff}')).filter(|text| text.trim_start().starts_with('{'))
}
