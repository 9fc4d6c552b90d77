//! Homework without a server: a lesson goes out in a link, and the answers come back in a link or a
//! file. `docs/teaching.md` describes both formats.

mod hand_in;
mod link;
mod marks;

pub use hand_in::{Attempt, HandIn, StepAnswer};
pub use link::Content;
pub use marks::{Compile, Mark, Marks};

use super::lesson::normalized;
use super::{Lesson, LessonStep, Mistake};
use crate::reproducer::checksum;
use serde::Serialize;

/// A lesson from outside the course.
#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Homework {
    pub lesson: Lesson,
    pub markdown: String,
    /// Tells this lesson from others, and from its own other versions.
    pub fingerprint: String,
}

impl Homework {
    pub fn read(markdown: &str) -> Result<Self, Mistake> {
        let lesson = Lesson::read_or_locate(markdown)?;
        let markdown = normalized(markdown);
        Ok(Self { lesson, fingerprint: format!("{:08x}", checksum(&markdown)), markdown })
    }

    /// The lesson in a text that is either its Markdown or a link to it.
    pub fn markdown_in(text: &str) -> Result<String, String> {
        // A lesson may cite the link of another.
        let has_heading =
            normalized(text).lines().any(|line| line.starts_with("# ") || line.starts_with("## "));
        match Content::of(text) {
            Some(_) if !has_heading => Content::Lesson.unpack(text),
            _ => Ok(text.into()),
        }
    }

    /// A link that opens the lesson in the page at `base`.
    pub fn link(&self, base: &str) -> Result<String, String> {
        Content::Lesson.pack(&self.markdown, base)
    }

    /// The steps that ask for an answer, with their positions.
    pub fn tasks(&self) -> impl Iterator<Item = (usize, &LessonStep)> {
        self.lesson.steps.iter().enumerate().filter(|(_, step)| is_task(step))
    }
}

fn is_task(step: &LessonStep) -> bool {
    step.exercise.is_some() || step.prediction.is_some()
}
