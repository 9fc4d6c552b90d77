//! Why a link to a lesson, or a hand-in, cannot be read, written or graded.

use super::Content;
use crate::course::Mistake;
use crate::limits::{Exceeded, NAME_CHARACTERS};
use crate::reproducer::LinkError;

#[derive(Debug, thiserror::Error)]
pub enum HomeworkError {
    #[error("this is no {0}, and no link to one")]
    NoLink(Content),
    #[error("this is the link of a {found}, and not of a {wanted}")]
    OtherLink { found: Content, wanted: Content },
    #[error("the hand-in is damaged: {:.200}", .0.to_string())]
    Damaged(#[from] serde_json::Error),
    #[error("the hand-in has format {0}, which needs a newer nirlab")]
    TooNew(u32),
    #[error("the hand-in has no name")]
    NoName,
    #[error("the name is over the limit of {NAME_CHARACTERS} characters")]
    LongName,
    #[error("the hand-in has more answers than a lesson can have steps")]
    TooManyAnswers,
    #[error("the hand-in has two answers to one step")]
    TwoAnswers,
    #[error("it was made for another lesson, “{0:.100}”")]
    OtherLesson(String),
    #[error("the lesson has no prediction and no exercise to grade")]
    NoTasks,
    #[error(
        "this is the students' copy of the lesson, which lacks the answers; grade with the lesson's own file"
    )]
    Sealed,
    #[error(transparent)]
    Lesson(#[from] Mistake),
    #[error(transparent)]
    Link(#[from] LinkError),
    #[error(transparent)]
    TooLarge(#[from] Exceeded),
}
