//! Bindings for the course.

use super::js::{Fallible, Js, from_js, option_to_js, replies, to_js};
use crate::course::{Grade, Lesson, Prose, Sources};
use crate::playground::Work;
use tsify::Ts;
use wasm_bindgen::prelude::*;

replies!(LessonReply(Lesson));

#[wasm_bindgen(js_name = readLesson)]
pub fn read_lesson(markdown: &str) -> Js<LessonReply> {
    to_js(Lesson::read(markdown).into())
}

/// Those of a lesson's shaders that have to be compiled.
#[wasm_bindgen(js_name = sourcesOfLesson)]
pub fn sources_of_lesson(markdown: &str) -> Vec<String> {
    let lesson = Lesson::read(markdown);
    lesson.iter().flat_map(Lesson::source_texts).map(String::from).collect()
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
    let sources = from_js(sources)?;
    option_to_js(exercise.map(|exercise| exercise.grade(&attempt, &sources)))
}

/// Whether the change that the prediction of that step is about has been made.
#[wasm_bindgen(js_name = isTried)]
pub fn is_tried(markdown: &str, step: usize, attempt: Ts<Work>) -> Fallible<bool> {
    let (lesson, attempt) = (Lesson::read(markdown).ok(), from_js(attempt)?);
    let prediction = lesson.as_ref().and_then(|lesson| lesson.steps.get(step)?.prediction.as_ref());
    Ok(prediction.and_then(|it| it.trial.as_ref()).is_some_and(|trial| trial.is_made(&attempt)))
}
