//! The course: lessons in Markdown that set up the playground, and the grading of their exercises.
//! `docs/teaching.md` describes the format.

mod chapter;
mod exercise;
mod flaw;
mod grade;
pub mod homework;
mod lesson;
mod locate;
mod mistake;
mod prediction;
mod prose;
mod quota;
mod range;
mod rules;
mod scene;
mod shader;
mod sources;

pub use exercise::{Editable, Exercise};
pub use grade::Grade;
pub use lesson::{Lesson, LessonStep};
pub use mistake::Mistake;
pub use prediction::{Prediction, Trial};
pub use prose::{ElementName, Markup, Prose};
pub use scene::Scene;
pub use sources::Sources;

use flaw::Flaw;
use shader::{LogEnd, ShaderError};

/// The `###` headings that a step may have.
const SECTIONS: [&str; 4] = ["### Predict", "### Try", "### Hint", "### Afterwards"];
/// It stands for `### Predict` in the students' copy, and has no answer.
const SEALED_SECTION: &str = "### Choose";

/// The `key: value` lines of a fenced block.
fn settings(block: &str) -> impl Iterator<Item = Result<(&str, &str), Flaw>> {
    block.lines().filter(|line| !line.trim().is_empty()).enumerate().map(|(count, line)| match line
        .split_once(':')
    {
        _ if count == crate::limits::LESSON_SETTINGS => Err(Flaw::TooManySettings),
        Some((key, value)) => Ok((key.trim(), value.trim())),
        None => Err(Flaw::Malformed(line.into(), "key: value")),
    })
}

/// Whether two texts differ at most in their layout.
fn have_same_words(first: &str, second: &str) -> bool {
    first.split_whitespace().eq(second.split_whitespace())
}

/// The name that a word is, or is a slip of the finger away from.
fn nearest<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // The distance takes time for each pair of letters, and is at least the difference in length.
    let length = word.chars().count();
    let near = names.into_iter().filter(|name| name.len().abs_diff(length) <= name.len() / 4);
    let distances = near.map(|name| (strsim::osa_distance(word, name), name));
    distances.filter(|(distance, name)| *distance <= name.len() / 4).min().map(|(_, name)| name)
}
