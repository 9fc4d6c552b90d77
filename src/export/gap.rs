//! Why a part of a shader cannot be exported.

use super::MESA;
use crate::ir::{InitializerError, Text};

#[derive(Debug, thiserror::Error)]
pub enum Gap {
    /// Completes the sentence.
    #[error("the dump does not show {0}")]
    NotShown(&'static str),
    #[error("the paste leaves out some lines")]
    MissingLines,
    #[error("the dump does not give its result's type")]
    NoResultType,
    #[error("the dump does not give a mode that Mesa has")]
    NoMode,
    #[error("the dump does not say which system value it is")]
    NoSystemValue,
    #[error("the dump leaves out a part of its initializer")]
    PartialInitializer,
    #[error("the dump declares no `{0:.60}` with these parameters")]
    NoCallee(Text),
    #[error("{MESA} needs its texture's dimension, which the dump does not give")]
    NoDimension,
    #[error("its struct is declared without the member `{0:.60}`")]
    NoMember(String),
    #[error("its write mask is empty")]
    EmptyWriteMask,
    #[error("an argument of its printf is no number")]
    PrintfArgument,
    #[error("`{0:.60}` is nested too deeply, or contains itself")]
    DeepType(Text),
    #[error(transparent)]
    Initializer(#[from] InitializerError),

    #[error("nirlab does not know what {MESA} calls `{0:.60}`")]
    UnknownWord(String),
    #[error("nirlab does not know this op, or cannot read its indices")]
    UnknownOp,
    #[error("only direct calls are exported")]
    IndirectCall,

    #[error("{MESA} no longer has this op")]
    DroppedOp,
    #[error("{MESA} has no such jump")]
    NoSuchJump,
    #[error("{MESA} has no such intrinsic")]
    NoSuchIntrinsic,
    #[error("{MESA} needs a constant format id")]
    VariableFormat,
    #[error("in {MESA} it has {0} operands")]
    OperandCount(usize),
    #[error("in {MESA} it has no index `{0:.60}`")]
    NoSuchIndex(String),
    #[error("in {MESA} its result has {size} {unit}")]
    ResultSize { size: u8, unit: &'static str },
    #[error("Mesa's types have no room for a size of {0}")]
    LargeType(u64),
    #[error("the entry point of a `nir_test` has no parameters")]
    EntryParameters,
}
