//! The rules that a shader can break. A `String` here is the name of a value, such as `%7`.

use crate::ir::{Jump, Shape, Type};

type OpName = &'static str;

#[derive(Debug, thiserror::Error)]
pub enum BrokenRule {
    #[error("{0} is placed twice")]
    PlacedTwice(String),
    #[error("this {0} is never closed")]
    NeverClosed(OpName),
    #[error("a block must start each function, and follow each brace")]
    MissingBlock,
    #[error("an `if` or loop stands without its braces")]
    MissingBraces,
    #[error("only an `if` or a loop has braces")]
    StrayBraces,
    #[error("its braces do not balance")]
    UnbalancedBraces,
    #[error("{0} gives a value, as in `32 %0 = …`")]
    MissingResult(OpName),
    #[error("{0} gives no value")]
    StrayResult(OpName),
    #[error("{op} takes {wanted} operand{}, not {found}", if *wanted == 1 { "" } else { "s" })]
    OperandCount { op: OpName, wanted: usize, found: usize },

    #[error("nothing can follow `{}` in its block", .0.name())]
    AfterJump(Jump),
    #[error("`{}` stands outside any loop", .0.name())]
    OutsideLoop(Jump),
    #[error("phis must come first in their block")]
    LatePhi,
    #[error("this phi's block has no predecessors")]
    NoPredecessors,
    #[error("a phi needs one operand for each predecessor of its block:{}", labels(.0))]
    WrongPredecessors(Vec<usize>),
    #[error("{0} is used but stands nowhere")]
    Unplaced(String),
    #[error("{0} is used before its definition")]
    UsedTooEarly(String),
    #[error("{0} is not defined on every path to here")]
    NotDominated(String),

    #[error("the swizzle reaches past the end of {0}, which is {1}")]
    SwizzleTooWide(String, Shape),
    #[error("{value} is {found}, but the phi is {wanted}")]
    PhiShape { value: String, wanted: Shape, found: Shape },
    #[error("the condition {0} is a vector")]
    VectorCondition(String),
    #[error("{op} gives a {wanted}-bit result, not {found} bits")]
    ResultBits { op: OpName, wanted: u8, found: u8 },
    #[error("{op} gives {wanted} components, not {found}")]
    ResultComponents { op: OpName, wanted: u8, found: u8 },
    #[error("{value} has {found} bits, but this {op} needs {wanted}")]
    OperandBits { op: OpName, value: String, wanted: u8, found: u8 },
    #[error("this {op} reads {wanted} of {value}'s components, not {found}")]
    OperandComponents { op: OpName, value: String, wanted: u8, found: u8 },
    #[error("a `{ty}` is {wanted}, not {found}")]
    AccessShape { ty: Box<Type>, wanted: Shape, found: Shape },
    #[error("{0} points at a `{1}`, which is no struct")]
    NoStruct(String, Box<Type>),
    #[error("{0} points at a `{1}`, which is no array")]
    NoArray(String, Box<Type>),
    #[error("{0} is not a deref")]
    NoDeref(String),
}

impl BrokenRule {
    pub fn is_malformed(&self) -> bool {
        use BrokenRule::*;
        let is_in_items = matches!(self, PlacedTwice(_) | NeverClosed(_) | MissingBlock);
        let is_in_braces = matches!(self, MissingBraces | StrayBraces | UnbalancedBraces);
        let is_in_parts = matches!(self, MissingResult(_) | StrayResult(_) | OperandCount { .. });
        is_in_items || is_in_braces || is_in_parts
    }
}

fn labels(blocks: &[usize]) -> String {
    blocks.iter().take(8).map(|block| format!(" b{block}")).collect()
}
