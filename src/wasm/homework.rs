//! Bindings for homework: writing a lesson, opening its link, and handing in.

use super::{Result, reply, to_js};

use crate::course::homework::{self, Content, HandIn, Homework, HomeworkError, LessonText};
use serde::Serialize;
use serde_wasm_bindgen::from_value;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// A lesson that is ready to go out.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Handout {
    link: String,
    /// Of each step's heading.
    step_lines: Vec<usize>,
    tasks: usize,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Received {
    Homework(Homework),
    HandIn(HandIn),
}

#[derive(Serialize, Tsify)]
pub struct PackedHandIn {
    file: String,
    link: String,
}

/// A mistake in a lesson, as the editor marks it.
#[derive(Serialize, Tsify)]
pub struct MarkedMistake {
    /// From 1.
    line: usize,
    message: String,
}

#[wasm_bindgen(js_name = handOut, unchecked_return_type = "{ Ok: Handout } | { Err: MarkedMistake }")]
pub fn hand_out(markdown: &str, base: &str) -> Result {
    let homework = Homework::read(markdown)
        .map_err(|mistake| MarkedMistake { line: mistake.line, message: mistake.message() });
    to_js(homework.and_then(|homework| {
        Ok(Handout {
            link: homework
                .link(base)
                .map_err(|error| MarkedMistake { line: 1, message: error.to_string() })?,
            step_lines: homework.lesson.steps.iter().map(|step| step.line).collect(),
            tasks: homework.tasks().count(),
        })
    }))
}

/// Why a file of this size is not worth reading as a lesson, if it is not.
#[wasm_bindgen(js_name = refusalOfLesson)]
pub fn refusal_of_lesson(bytes: f64) -> Option<String> {
    let (limit, excess) = Content::Lesson.limit();
    (bytes > limit as f64).then(|| excess.to_string())
}

/// Takes Markdown, or a link to a lesson.
#[wasm_bindgen(js_name = markdownIn, unchecked_return_type = "{ Ok: string } | { Err: string }")]
pub fn markdown_in(text: &str) -> Result {
    reply(LessonText::find(text).map(|lesson| lesson.markdown))
}

/// Migrates a draft of format 1.
#[wasm_bindgen(js_name = keepAsPublished)]
pub fn keep_as_published(markdown: &str) -> String {
    homework::keep_as_published(markdown)
}

#[wasm_bindgen(unchecked_return_type = "{ Ok: Received } | { Err: string }")]
pub fn receive(link: &str) -> Result {
    let received = match Content::of(link) {
        Some(Content::Lesson) => {
            LessonText::find(link).and_then(|text| Ok(Received::Homework(text.read()?)))
        }
        Some(Content::HandIn) => HandIn::read(link).map(Received::HandIn),
        None => return to_js(Err::<(), _>("it holds neither a lesson nor a hand-in")),
    };
    to_js(received.map_err(|error| match error {
        HomeworkError::Lesson(mistake) => format!("the lesson has a mistake at {mistake}"),
        _ => error.to_string(),
    }))
}

#[wasm_bindgen(js_name = packHandIn, unchecked_return_type = "{ Ok: PackedHandIn } | { Err: string }")]
pub fn pack_hand_in(
    #[wasm_bindgen(unchecked_param_type = "HandIn")] hand_in: JsValue,
    base: &str,
) -> Result {
    let hand_in: HandIn = from_value(hand_in)?;
    reply(
        hand_in.to_file().and_then(|file| Ok(PackedHandIn { file, link: hand_in.to_link(base)? })),
    )
}
