//! What can be wrong with a pass's name or options.

use super::Pass;

#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StepError {
    #[error("there is no pass `{name:.60}`; the passes are {}, and the presets {}", passes.join(", "), presets.join(", "))]
    NoSuchPass { name: String, passes: Vec<&'static str>, presets: Vec<&'static str> },
    #[error("{} has no option `{option:.60}`; {}", pass.name, options_of(pass))]
    NoSuchOption { pass: &'static Pass, option: String },
    #[error("{option} must be {expected}, but has no value")]
    NoValue { option: &'static str, expected: String },
    #[error("{option} must be {expected}, not `{found:.40}`")]
    WrongValue { option: &'static str, expected: String, found: String },
    #[error("line {line} of the rules: {mistake}")]
    Rules { line: u32, mistake: String },
    #[error("each pass gets a copy of the rules, and together they are over the limit of 16 MiB")]
    TooManyCopies,
}

fn options_of(pass: &Pass) -> String {
    match &Vec::from_iter(pass.options.iter().map(|option| option.name))[..] {
        [] => "it has none".into(),
        names => format!("its options are {}", names.join(", ")),
    }
}
