//! Why a module, or one of its entry points, has no translation.

use crate::limits::Exceeded;

pub type Result<T, E = TranslationError> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum TranslationError {
    #[error("nirlab does not support {0}")]
    Unsupported(String),
    #[error("the SPIR-V module is damaged: {0}")]
    Damaged(String),
    #[error("the SPIR-V module is cut off {0}")]
    CutOff(&'static str),
    #[error("{}", Exceeded::Translation)]
    TooManyInstructions,
    #[error("the translation is over the limit of 10 million steps")]
    TooManySteps,
}

pub fn unsupported<T>(what: impl ToString) -> Result<T> {
    Err(TranslationError::Unsupported(what.to_string()))
}

pub fn damaged<T>(how: impl ToString) -> Result<T> {
    Err(TranslationError::Damaged(how.to_string()))
}
