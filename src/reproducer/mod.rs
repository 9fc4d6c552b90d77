//! Reproducers: an input, its passes and a view, in a form that can be passed on.

mod address;
mod link;
mod markdown;
mod report;
pub mod unified;

pub use address::is_local;
pub use link::{LinkError, SettingError};
pub(crate) use link::{deflate, inflate};
pub use report::{MAX_REPORT, MAX_REPORT_LINK, Report};

use crate::check::Subject;
use crate::passes::{Pipeline, Step};
use crate::text::{TextForm, print};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reproducer {
    pub input: String,
    /// Each pass in the list, and whether it is on.
    pub steps: Vec<(Step, bool)>,
    pub view: View,
    /// If the step on view is made of other passes, the one of those on view.
    pub part: Option<usize>,
    /// The inputs for a run, as JSON.
    pub run_inputs: String,
    pub note: String,
    pub definitions: String,
    pub lines: Option<SelectedLines>,
    /// The release of nirlab that made it.
    pub version: String,
    /// A checksum of what that release printed, if the input was valid.
    pub result: Option<u32>,
}

/// What is being looked at. Shaders and steps count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct View {
    /// One of the input's shaders.
    pub shader: usize,
    /// Another shader of the input to compare it with, instead of running passes.
    #[serde(default)]
    pub against: Option<usize>,
    /// One step of the list, instead of the whole pipeline.
    #[serde(default)]
    pub step: Option<usize>,
    pub unified: bool,
    /// Whether unchanged stretches are shown in full.
    pub unfolded: bool,
    #[serde(default)]
    pub tab: Tab,
    /// Unless one is chosen, source is shown in the plain form and NIR in Mesa's.
    #[serde(default)]
    pub form: Option<TextForm>,
}

/// Selected lines of the result, counting from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SelectedLines {
    pub is_after: bool,
    pub first: usize,
    pub last: usize,
}

/// The ways to look at a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[derive(strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Tab {
    #[default]
    Changes,
    Run,
    Graph,
    Picture,
}

/// A reproducer as a file: a shader under a line that names its passes.
pub fn file(pipeline: &Pipeline, shader: &str) -> String {
    format!("// passes: {pipeline}\n{}", without_passes(shader))
}

/// A comparison as a file: each dump under a line with its label.
pub fn pair_file(dumps: [(&str, &str); 2]) -> String {
    let headed = |(label, dump): (&str, &str)| {
        let label = label.replace(char::is_control, " ");
        format!("// dump: {label}\n{}\n", without_passes(dump).trim_end())
    };
    dumps.map(headed).join("\n")
}

/// Either kind of file, with the shaders as nirlab prints them.
pub fn printed_file(subject: &Subject) -> String {
    let before = print(&subject.before).text;
    match &subject.pipeline {
        Some(pipeline) => file(pipeline, &before),
        None => {
            let label = Some(&*subject.terms.label).filter(|label| !label.is_empty());
            pair_file([
                ("before", &before),
                (label.unwrap_or("after"), &print(&subject.after).text),
            ])
        }
    }
}

fn without_passes(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("// passes:")).collect()
}

/// CRC-32, a bit at a time. A library's tables would add 8 KB to the module that a link waits for.
pub fn checksum(printed: &str) -> u32 {
    let mut crc = u32::MAX;
    for byte in printed.bytes() {
        crc ^= u32::from(byte);
        for _ in 0..8 {
            crc = (crc >> 1) ^ ((crc & 1) * 0xedb8_8320);
        }
    }
    !crc
}
