//! Homework without a server: a lesson goes out in a link, and the answers come back in a link or a
//! file. `docs/teaching.md` describes both formats.

mod error;
mod gradebook;
mod hand_in;
mod link;
mod marks;
mod published;
mod seal;
mod typos;

pub use error::HomeworkError;
pub use gradebook::{Gradebook, Row, as_text};
pub use hand_in::{Attempt, HandIn, StepAnswer};
pub use marks::{Compile, Mark, Marks};
pub use published::keep_as_published;
pub use typos::counterpart;

use super::lesson::normalized;
use super::{Lesson, LessonStep, Mistake};
use crate::reproducer::checksum;
use serde::Serialize;

/// What a link can hold. As text, it is the label in the link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Content {
    Lesson,
    HandIn,
}

/// A lesson from outside the course.
#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Homework {
    pub lesson: Lesson,
    pub markdown: String,
    /// Tells this lesson from others, and from its own other versions.
    pub fingerprint: String,
}

/// A lesson that has not been read yet.
#[derive(Clone, Debug)]
pub struct LessonText {
    pub markdown: String,
    fingerprint: String,
}

impl LessonText {
    /// Takes either the lesson's Markdown or a link to it.
    pub fn find(text: &str) -> Result<Self, HomeworkError> {
        // A lesson may cite the link of another.
        let has_heading =
            normalized(text).lines().any(|line| line.starts_with("# ") || line.starts_with("## "));
        if has_heading || Content::of(text).is_none() {
            return Ok(Self::new(text));
        }
        Ok(match Content::Lesson.unpack(text)? {
            (markdown, 1) => Self::of_format_1(&markdown),
            (markdown, _) => Self::new(&markdown),
        })
    }

    pub fn new(markdown: &str) -> Self {
        let text = normalized(markdown);
        // If this text meant other passes in format 1, it needs another fingerprint than it had there.
        let mark = if keep_as_published(&text) == text { "" } else { "\n2" };
        Self { markdown: markdown.into(), fingerprint: fingerprint(&(text + mark)) }
    }

    /// It keeps the fingerprint under which students have their progress.
    fn of_format_1(markdown: &str) -> Self {
        let markdown = normalized(markdown);
        Self { fingerprint: fingerprint(&markdown), markdown: keep_as_published(&markdown) }
    }

    /// The lesson as the author of a hand-in had it, who may have got this text in a link of format 1.
    pub fn as_seen_by(&self, hand_in: &HandIn) -> Self {
        let earlier = Self::of_format_1(&self.markdown);
        if earlier.fingerprint == hand_in.fingerprint { earlier } else { self.clone() }
    }

    pub fn read(self) -> Result<Homework, Mistake> {
        let Self { markdown, fingerprint } = self;
        let lesson = Lesson::read(&markdown).map_err(|mistake| Mistake {
            counts_on_holes: Lesson::read(&keep_as_published(&markdown)).is_ok(),
            ..mistake
        })?;
        Ok(Homework { lesson, markdown: normalized(&markdown), fingerprint })
    }
}

fn fingerprint(text: &str) -> String {
    format!("{:08x}", checksum(text))
}

impl Homework {
    pub fn read(markdown: &str) -> Result<Self, Mistake> {
        LessonText::new(markdown).read()
    }

    /// The students' copy, which has no answers.
    pub fn sealed(&self) -> Result<String, Mistake> {
        seal::sealed(&self.markdown)
    }

    /// A link that opens the students' copy in the page at `base`.
    pub fn link(&self, base: &str) -> Result<String, HomeworkError> {
        let sealed = self.sealed()?;
        // A mistake in it must show now, and not when a student opens it.
        Lesson::read(&sealed)?;
        Content::Lesson.pack(&sealed, base)
    }

    pub fn link_with_answers(&self, base: &str) -> Result<String, HomeworkError> {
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
