//! Bindings for homework: writing a lesson, opening its link, handing in and grading.

use super::js::{Js, from_js, replies, to_js};
use crate::course::homework::{
    self, Content, Gradebook, HandIn, Homework, HomeworkError, LessonText, Row,
};
use crate::course::{Lesson, Mistake, Sources};
use crate::source::Language;
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

replies!(
    TextReply(String),
    ReceivedReply(Received),
    HandInReply(PackedHandIn),
    MarksReply(MarkSheet)
);

/// A lesson that is ready to go out.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Handout {
    link: String,
    link_with_answers: String,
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
pub fn hand_out(markdown: &str, base: &str, sources: Ts<Sources>) -> Js<HandoutReply> {
    let marked =
        |mistake: Mistake| MarkedMistake { line: mistake.line, message: mistake.message() };
    let unmarked = |error: HomeworkError| MarkedMistake { line: 1, message: error.to_string() };
    let sources = from_js(sources)?;
    to_js(HandoutReply(Homework::read(markdown).map_err(marked).and_then(|homework| {
        if !sources.0.is_empty() {
            Lesson::read_with(markdown, &sources).map_err(marked)?;
        }
        Ok(Handout {
            link: homework.link(base).map_err(unmarked)?,
            link_with_answers: homework.link_with_answers(base).map_err(unmarked)?,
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

/// See [`homework::counterpart`].
#[wasm_bindgen]
pub fn counterpart(text: &str, candidates: Vec<String>) -> Option<usize> {
    homework::counterpart(text, candidates.iter().map(String::as_str))
}

/// Whether a file that was dropped is meant as a hand-in, and not as a lesson.
#[wasm_bindgen(js_name = holdsHandIns)]
pub fn holds_hand_ins(text: &str) -> bool {
    HandIn::is_meant(text)
}

#[wasm_bindgen(js_name = splitHandIns)]
pub fn split_hand_ins(text: &str) -> Vec<String> {
    HandIn::split(text).into_iter().map(String::from).collect()
}

/// The answers that have to be compiled.
#[wasm_bindgen(js_name = sourcesOfHandIn)]
pub fn sources_of_hand_in(text: &str) -> Vec<String> {
    let answers = HandIn::read(text).into_iter().flat_map(|hand_in| hand_in.answers);
    let inputs = answers.filter_map(|answer| Some(answer.attempt?.input));
    inputs.filter(|input| Language::of(input).is_some()).collect()
}

#[wasm_bindgen(js_name = gradeHandIn)]
pub fn grade_hand_in(markdown: &str, source: String, text: &str, sources: Ts<Sources>) -> Js<Row> {
    let sources = from_js(sources)?;
    let compile =
        |text: &str| Ok(Some(sources.get(text).ok_or("The compiler has stopped.")?.clone()));
    to_js(Row::grade(source, text, &LessonText::new(markdown), &compile))
}

#[derive(Deserialize, Tsify)]
pub struct Rows(Vec<Row>);

#[derive(Serialize, Tsify)]
pub struct MarkSheet {
    table: Vec<Vec<String>>,
    legend: Vec<String>,
    csv: String,
}

/// Fails if the lesson cannot be graded by.
#[wasm_bindgen(js_name = markSheet)]
pub fn mark_sheet(markdown: &str, rows: Ts<Rows>) -> Js<MarksReply> {
    let Rows(rows) = from_js(rows)?;
    let sheet = || -> Result<_, Box<dyn std::error::Error>> {
        let homework = Homework::read(markdown)?;
        homework.ensure_gradable()?;
        let (book, mut csv) = (Gradebook::new(&homework, rows), Vec::new());
        book.write_csv(&mut csv)?;
        Ok(MarkSheet { table: book.table(), legend: book.legend(), csv: String::from_utf8(csv)? })
    };
    to_js(sheet().into())
}
