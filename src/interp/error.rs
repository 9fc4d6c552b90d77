//! Why a run cannot go on.

use crate::ir::{ImageError, InitializerError, LayoutError, PrintfError, Text};
use crate::limits::Exceeded;

/// Most of these complete "`op` cannot be run: …".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CannotRun {
    #[error("the shader has no code")]
    NoCode,
    #[error("the log is cut off in this state")]
    CutOff,
    #[error("the definitions of its ops cannot be applied: {0}")]
    Definitions(Text),
    #[error("nirlab has no semantics for it")]
    NoMeaning,
    #[error("nirlab has no semantics for its modifier")]
    UnknownModifier,
    #[error("nirlab has no semantics for its `atomic_op`")]
    UnknownAtomic,
    #[error("it lacks an operand")]
    NoOperand,
    #[error("it is no plain call")]
    SpecialCall,
    #[error("the dump does not have the body of `{0:.60}`")]
    NoBody(Text),
    #[error("the call has no argument of its size")]
    NoArgument,
    #[error("an argument is no scalar or vector")]
    PrintsAggregate,
    #[error("the dump does not show what its operand points at")]
    HiddenPointee,
    #[error("the dump does not show its parent")]
    HiddenParent,
    #[error("it copies an array of unknown length")]
    CopiesUnsized,
    #[error("it copies a handle")]
    CopiesHandle,
    #[error("the two structs have different members")]
    DifferentStructs,
    #[error("its type is nested too deeply")]
    TooDeep,
    #[error("the step budget ran out in a loop that has no fixed count, so it may never end")]
    EndlessLoop,
    #[error(transparent)]
    Layout(#[from] LayoutError),
    #[error(transparent)]
    Initializer(#[from] InitializerError),
    #[error(transparent)]
    Image(#[from] ImageError),
    #[error(transparent)]
    Printf(#[from] PrintfError),
    #[error(transparent)]
    Limit(#[from] Exceeded),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StopReason {
    #[error("`{0:.60}` cannot be run: {1}")]
    Op(Text, CannotRun),
    #[error(transparent)]
    Run(CannotRun),
}
