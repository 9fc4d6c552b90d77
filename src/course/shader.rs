//! From the text of a lesson's or a student's shader to the shader after its passes.

use crate::ir::Shader;
use crate::passes::Pipeline;
use crate::playground::{PlaygroundError, Problem, Session, StepFailure};
use crate::source::Compiled;
use std::rc::Rc;

#[derive(Debug, thiserror::Error)]
pub enum ShaderError {
    #[error("it reads as several shaders, as when a value's number is used twice")]
    Several,
    /// The reader's first error.
    #[error("{}{message}", line.map_or(String::new(), |line| format!("line {line}: ")))]
    Reading { line: Option<u32>, message: String },
    #[error("a pass fails on it")]
    PassFails,
    #[error("{0}")]
    PassRefuses(String),
}

/// Which shader is meant if the text is a log.
#[derive(Clone, Copy, PartialEq)]
pub enum LogEnd {
    First,
    Last,
}

pub fn lowered(
    input: &str,
    compiled: Option<Compiled>,
    passes: &Pipeline,
    end: LogEnd,
) -> Result<Rc<Shader>, ShaderError> {
    let mut session = Session::of(input, compiled);
    let outline = session.outline();
    let later = outline.shaders.get(1..).filter(|_| outline.language.is_none()).unwrap_or_default();
    if later.iter().any(|state| state.label.is_none() || state.previous.is_none()) {
        return Err(ShaderError::Several);
    }
    let shader = if end == LogEnd::First { 0 } else { later.len() };
    session.result(shader, passes).map_err(|error| match error {
        PlaygroundError::BadShader(Some(Problem { message, place, .. })) => {
            ShaderError::Reading { line: place.map(|place| place.line), message }
        }
        PlaygroundError::PassFails(failure @ StepFailure::Refused(..)) => {
            ShaderError::PassRefuses(failure.to_string())
        }
        _ => ShaderError::PassFails,
    })
}
