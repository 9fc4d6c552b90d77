//! Bindings for the course.

use super::js::{Fallible, Js, from_js, option_to_js, replies, to_js};
use crate::course::{Grade, Lesson, Prose};
use crate::playground::Work;
use crate::source::Compiled;
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

replies!(LessonReply(Lesson));

/// Each text that is source, with what it compiles to.
#[derive(Deserialize, Tsify)]
pub struct Sources(Vec<(String, Compiled)>);

#[wasm_bindgen(js_name = readLesson)]
pub fn read_lesson(markdown: &str) -> Js<LessonReply> {
    to_js(Lesson::read(markdown).into())
}

#[wasm_bindgen(js_name = readProse)]
pub fn read_prose(markdown: String) -> Js<Prose> {
    to_js(Prose::read(markdown))
}

/// Gives nothing if that step has no exercise.
#[wasm_bindgen]
pub fn grade(
    markdown: &str,
    step: usize,
    attempt: Ts<Work>,
    sources: Ts<Sources>,
) -> Fallible<Option<Ts<Grade>>> {
    let (lesson, attempt) = (Lesson::read(markdown).ok(), from_js(attempt)?);
    let exercise = lesson.and_then(|lesson| lesson.steps.into_iter().nth(step)?.exercise);
    let sources = from_js(sources)?.0;
    option_to_js(exercise.map(|exercise| exercise.with_sources(sources).grade(&attempt)))
}

/// Whether the change that the prediction of that step is about has been made.
#[wasm_bindgen(js_name = isTried)]
pub fn is_tried(markdown: &str, step: usize, attempt: Ts<Work>) -> Fallible<bool> {
    let (lesson, attempt) = (Lesson::read(markdown).ok(), from_js(attempt)?);
    let prediction = lesson.as_ref().and_then(|lesson| lesson.steps.get(step)?.prediction.as_ref());
    Ok(prediction.is_some_and(|prediction| prediction.is_tried(&attempt)))
}
