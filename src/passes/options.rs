//! What can be set on a pass. Controls, flags and reference entries are all made from this.

use super::StepError;
use std::{collections::BTreeMap, fmt, sync::Arc};

#[derive(Debug)]
#[non_exhaustive]
pub struct PassOption {
    pub name: &'static str,
    pub help: &'static str,
    pub default: Value,
    /// The values of an option that is neither a flag nor a number.
    pub choices: &'static [&'static str],
    /// Whether it mends a flaw that the published algorithm has.
    pub closes_hole: bool,
    /// For a number that is worth playing with, where its slider ends.
    pub(crate) slider_end: Option<u32>,
    /// Checks the value of an option that is a text.
    mistake_in: fn(&str) -> Option<StepError>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    Flag(bool),
    Number(u32),
    Choice(&'static str),
    /// The text itself is in [`Options`]. By default it is empty.
    Text,
}

/// A value for each option of one pass, in the pass's order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub(super) values: Vec<(&'static str, Value)>,
    /// The values of the options that are texts, unless they are empty.
    pub(super) texts: BTreeMap<&'static str, Arc<str>>,
}

impl PassOption {
    pub const fn flag(name: &'static str, default: bool, help: &'static str) -> Self {
        Self {
            name,
            help,
            default: Value::Flag(default),
            choices: &[],
            closes_hole: false,
            slider_end: None,
            mistake_in: |_| None,
        }
    }

    /// A flag that closes a hole. It is on by default, so that the pass gives right code. With it off, the
    /// pass is as published, for those who study or report the hole.
    pub const fn fix(name: &'static str, help: &'static str) -> Self {
        Self { closes_hole: true, ..Self::flag(name, true, help) }
    }

    pub const fn number(name: &'static str, default: u32, help: &'static str) -> Self {
        Self { default: Value::Number(default), ..Self::flag(name, false, help) }
    }

    pub(crate) const fn with_slider(self, end: u32) -> Self {
        Self { slider_end: Some(end), ..self }
    }

    /// The first choice is the default.
    pub const fn choice(
        name: &'static str,
        choices: &'static [&'static str],
        help: &'static str,
    ) -> Self {
        Self { default: Value::Choice(choices[0]), choices, ..Self::flag(name, false, help) }
    }

    pub(crate) const fn text(
        name: &'static str,
        mistake_in: fn(&str) -> Option<StepError>,
        help: &'static str,
    ) -> Self {
        Self { default: Value::Text, mistake_in, ..Self::flag(name, false, help) }
    }

    pub(crate) fn parse(&self, text: &str) -> Result<Value, StepError> {
        let (value, expected) = match self.default {
            Value::Text => return (self.mistake_in)(text).map_or(Ok(Value::Text), Err),
            Value::Flag(_) => (text.parse().ok().map(Value::Flag), "true or false".into()),
            Value::Number(_) => {
                let number = text
                    .strip_prefix("0x")
                    .map_or(text.parse(), |hex| u32::from_str_radix(hex, 16));
                (number.ok().map(Value::Number), format!("a whole number from 0 to {}", u32::MAX))
            }
            Value::Choice(_) => {
                let choice = self.choices.iter().find(|choice| **choice == text);
                (choice.map(|choice| Value::Choice(choice)), self.choices.join(" or "))
            }
        };
        value.ok_or_else(|| match text {
            "" => StepError::NoValue { option: self.name, expected },
            _ => StepError::WrongValue { option: self.name, expected, found: text.into() },
        })
    }
}

impl Options {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'static str, Value)> {
        self.values.iter().copied()
    }

    pub(crate) fn get(&self, option: &PassOption) -> Value {
        self.iter()
            .find(|&(name, _)| name == option.name)
            .map_or(option.default, |(_, value)| value)
    }

    /// A value as it is typed in the page.
    pub(crate) fn typed(&self, name: &str, value: Value) -> String {
        self.texts.get(name).map_or_else(|| value.to_string(), |text| text.to_string())
    }

    pub(crate) fn text(&self, option: &PassOption) -> &str {
        self.texts.get(option.name).map_or("", |text| text)
    }

    pub fn is_on(&self, option: &PassOption) -> bool {
        self.get(option) == Value::Flag(true)
    }

    pub fn number(&self, option: &PassOption) -> u32 {
        if let Value::Number(number) = self.get(option) { number } else { 0 }
    }

    pub fn is(&self, option: &PassOption, choice: &'static str) -> bool {
        self.get(option) == Value::Choice(choice)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Choice(choice) => choice.fmt(f),
            Self::Text => Ok(()),
        }
    }
}
