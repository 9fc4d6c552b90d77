//! Bindings for the course.

use super::{Result, reply, to_js};
use crate::course::Lesson;
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = readLesson, unchecked_return_type = "{ Ok: Lesson } | { Err: string }")]
pub fn read_lesson(markdown: &str) -> Result {
    reply(Lesson::read(markdown))
}

/// Gives nothing if that step has no exercise.
#[wasm_bindgen(unchecked_return_type = "Grade | undefined")]
pub fn grade(
    markdown: &str,
    step: usize,
    #[wasm_bindgen(unchecked_param_type = "Work")] attempt: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "[string, Compiled][]")] sources: JsValue,
) -> Result {
    let (lesson, attempt) = (Lesson::read(markdown).ok(), from_value(attempt)?);
    let exercise = lesson.and_then(|lesson| lesson.steps.into_iter().nth(step)?.exercise);
    let sources = from_value::<Option<_>>(sources)?.unwrap_or_default();
    to_js(exercise.map(|exercise| exercise.with_sources(sources).grade(&attempt)))
}

/// Whether the change that the prediction of that step is about has been made.
#[wasm_bindgen(js_name = isTried)]
pub fn is_tried(
    markdown: &str,
    step: usize,
    #[wasm_bindgen(unchecked_param_type = "Work")] attempt: JsValue,
) -> Result<bool> {
    let (lesson, attempt) = (Lesson::read(markdown).ok(), from_value(attempt)?);
    let prediction = lesson.as_ref().and_then(|lesson| lesson.steps.get(step)?.prediction.as_ref());
    Ok(prediction.is_some_and(|prediction| prediction.is_tried(&attempt)))
}
