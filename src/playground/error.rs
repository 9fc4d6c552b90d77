//! Why a request gets no answer.

use super::{Problem, StepFailure};
use crate::passes::StepError;
use crate::reproducer::{LinkError, MAX_REPORT};

#[derive(Debug, thiserror::Error)]
pub enum PlaygroundError {
    /// With the input's first error.
    #[error("the input or a pass has an error")]
    BadShader(Option<Problem>),
    #[error("the input or a pass has an error")]
    PassFails(StepFailure),
    #[error("these passes make no such value")]
    NoSuchValue,
    #[error("the input has no shader to share")]
    NothingToShare,
    #[error("the link has {0} characters, and a tracker takes {MAX_REPORT} in all")]
    LongLink(usize),
    #[error("the shader is over the limit of 64 MiB of text for a report; reduce it first")]
    LongReport,
    #[error(transparent)]
    Step(#[from] StepError),
    #[error(transparent)]
    Link(#[from] LinkError),
}
