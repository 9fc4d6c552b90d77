//! The course: lessons in Markdown that set up the playground, and the grading of their exercises.
//! `docs/teaching.md` describes the format.

mod exercise;
mod grade;
mod lesson;
mod scene;

pub use exercise::{Editable, Exercise};
pub use grade::Grade;
pub use lesson::{Lesson, LessonStep};
pub use scene::Scene;

/// The `key: value` lines of a fenced block.
fn settings(block: &str) -> impl Iterator<Item = Result<(&str, &str), String>> {
    block.lines().filter(|line| !line.trim().is_empty()).map(|line| {
        let (key, value) = line.split_once(':').ok_or(format!("`{line}` is not `key: value`"))?;
        Ok((key.trim(), value.trim()))
    })
}

fn pipeline(text: &str) -> Result<crate::passes::Pipeline, String> {
    text.parse().map_err(|error: crate::passes::PipelineError| error.message)
}

fn inputs(json: &str) -> Result<crate::run::Inputs, String> {
    json.parse().map_err(|error: crate::run::InputsError| error.message)
}
