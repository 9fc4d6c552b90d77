//! Bindings for homework: writing a lesson, opening its link, and handing in.

use super::js::{Js, from_js, replies, to_js};
use crate::course::homework::{self, Content, HandIn, Homework, HomeworkError, LessonText};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

replies!(TextReply(String), ReceivedReply(Received), HandInReply(PackedHandIn));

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

#[derive(Serialize, Tsify)]
pub struct HandoutReply(Result<Handout, MarkedMistake>);

#[wasm_bindgen(js_name = handOut)]
pub fn hand_out(markdown: &str, base: &str) -> Js<HandoutReply> {
    let homework = Homework::read(markdown)
        .map_err(|mistake| MarkedMistake { line: mistake.line, message: mistake.message() });
    to_js(HandoutReply(homework.and_then(|homework| {
        Ok(Handout {
            link: homework
                .link(base)
                .map_err(|error| MarkedMistake { line: 1, message: error.to_string() })?,
            step_lines: homework.lesson.steps.iter().map(|step| step.line).collect(),
            tasks: homework.tasks().count(),
        })
    })))
}

/// Why a file of this size is not worth reading as a lesson, if it is not.
#[wasm_bindgen(js_name = refusalOfLesson)]
pub fn refusal_of_lesson(bytes: f64) -> Option<String> {
    let (limit, excess) = Content::Lesson.limit();
    (bytes > limit as f64).then(|| excess.to_string())
}

/// Takes Markdown, or a link to a lesson.
#[wasm_bindgen(js_name = markdownIn)]
pub fn markdown_in(text: &str) -> Js<TextReply> {
    to_js(LessonText::find(text).map(|lesson| lesson.markdown).into())
}

/// Migrates a draft of format 1.
#[wasm_bindgen(js_name = keepAsPublished)]
pub fn keep_as_published(markdown: &str) -> String {
    homework::keep_as_published(markdown)
}

#[wasm_bindgen]
pub fn receive(link: &str) -> Js<ReceivedReply> {
    let received = match Content::of(link) {
        Some(Content::Lesson) => {
            LessonText::find(link).and_then(|text| Ok(Received::Homework(text.read()?)))
        }
        Some(Content::HandIn) => HandIn::read(link).map(Received::HandIn),
        None => return to_js(Err("it holds neither a lesson nor a hand-in").into()),
    };
    to_js(ReceivedReply(received.map_err(|error| match error {
        HomeworkError::Lesson(mistake) => format!("the lesson has a mistake at {mistake}"),
        _ => error.to_string(),
    })))
}

#[wasm_bindgen(js_name = packHandIn)]
pub fn pack_hand_in(hand_in: Ts<HandIn>, base: &str) -> Js<HandInReply> {
    let hand_in: HandIn = from_js(hand_in)?;
    to_js(
        hand_in
            .to_file()
            .and_then(|file| Ok(PackedHandIn { file, link: hand_in.to_link(base)? }))
            .into(),
    )
}
