//! Why a run, a picture, a check or a reduction cannot be had.

use super::NoPicture;
use crate::check::NoSecondSide;
use crate::export::TooLongToExport;
use crate::interp::InputsError;
use crate::playground::{PlaygroundError, Problem};
use crate::reduce::ReduceError;

#[derive(Debug, thiserror::Error)]
pub enum WorkbenchError {
    #[error(transparent)]
    Playground(#[from] PlaygroundError),
    #[error(transparent)]
    Inputs(#[from] InputsError),
    #[error(transparent)]
    Picture(#[from] NoPicture),
    #[error(transparent)]
    Check(#[from] NoSecondSide),
    #[error(transparent)]
    Reduce(#[from] ReduceError),
    #[error(transparent)]
    Export(#[from] TooLongToExport),
    #[error("{}", .0.message)]
    Pipeline(Problem),
    /// With the interpreter's reason.
    #[error("{0}")]
    Stopped(String),
}
