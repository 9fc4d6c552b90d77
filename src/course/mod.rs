//! The course: lessons in Markdown that set up the playground, and the grading of their exercises.
//! `docs/teaching.md` describes the format.

mod chapter;
mod exercise;
mod grade;
pub mod homework;
mod lesson;
mod mistake;
mod prediction;
mod quota;
mod scene;

pub use exercise::{Editable, Exercise};
pub use grade::Grade;
pub use lesson::{Lesson, LessonStep};
pub use mistake::Mistake;
pub use prediction::Prediction;
pub use scene::Scene;

use crate::ir::Shader;
use crate::passes::Pipeline;
use crate::playground::{Problem, Session};
use crate::source::Compiled;
use std::rc::Rc;

/// The `key: value` lines of a fenced block.
fn settings(block: &str) -> impl Iterator<Item = Result<(&str, &str), String>> {
    block.lines().filter(|line| !line.trim().is_empty()).map(|line| {
        let (key, value) = line.split_once(':').ok_or(format!("`{line}` is not `key: value`"))?;
        Ok((key.trim(), value.trim()))
    })
}

fn pipeline(text: &str) -> Result<Pipeline, String> {
    text.parse().map_err(|error: crate::passes::PipelineError| error.message)
}

fn inputs(json: &str) -> Result<crate::run::Inputs, String> {
    json.parse().map_err(|error: crate::run::InputsError| error.message)
}

/// The shader after the passes, or else what is wrong. Of a log, that is the last state.
fn compile(
    input: &str,
    compiled: Option<Compiled>,
    passes: &Pipeline,
) -> Result<Rc<Shader>, String> {
    compile_state(input, compiled, passes, usize::MAX)
}

fn compile_state(
    input: &str,
    compiled: Option<Compiled>,
    passes: &Pipeline,
    state: usize,
) -> Result<Rc<Shader>, String> {
    let mut session = Session::new(|| 0.0);
    session.load_compiled(input.into(), compiled, |_| {});
    let later = session
        .contents
        .entries
        .get(1..)
        .filter(|_| session.language().is_none())
        .unwrap_or_default();
    if later.iter().any(|entry| entry.label.is_none() || entry.previous.is_none()) {
        return Err("it reads as several shaders, as when a value's number is used twice".into());
    }
    let shader = state.min(later.len());
    let result = session.result(shader, passes);
    let loaded = session.select(shader);
    result.ok_or_else(|| match loaded.problems.first().filter(|_| loaded.shader.is_none()) {
        Some(Problem { message, place: Some(place), .. }) => {
            format!("line {}: {message}", place.line)
        }
        Some(problem) => problem.message.clone(),
        None => "a pass fails on it".into(),
    })
}

/// Whether two texts differ at most in their layout.
fn have_same_words(first: &str, second: &str) -> bool {
    first.split_whitespace().eq(second.split_whitespace())
}

/// The name that a word is, or is a slip of the finger away from.
fn nearest<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let distances = names.into_iter().map(|name| (strsim::osa_distance(word, name), name));
    distances.filter(|(distance, name)| *distance <= name.len() / 4).min().map(|(_, name)| name)
}
