//! What one line says.

use super::cursor::{OperandName, SyntaxError};
use crate::ir::{AluOp, Deref, Kind, PrintfFormat, Shape, StructDecl, Variable};
use smallvec::SmallVec;
use std::ops::Range;

/// The kind of a line, as its first words tell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `shader: MESA_SHADER_VERTEX`
    Stage,
    /// Any other `key: value`.
    Field,
    Declaration,
    /// `struct Light {`, which newer releases print on request.
    StructListing,
    Impl,
    Block,
    /// An instruction, with the number of the value that it defines.
    Instr(Option<u64>),
    /// A definition that lacks its size or has a name for a number: `%sum = iadd %1, %2`.
    Informal(u64),
    /// It would be NIR, but for a slip in its first word.
    Misspelt,
    /// Starts like an instruction and names a value, but could be from another IR.
    Suspect,
    Jump,
    If,
    Loop,
    Else,
    Close,
    Gap,
    Comment,
    Blank,
    Foreign,
}

impl Form {
    /// Whether it is an instruction, an `if` or a `loop`.
    pub fn is_code(self) -> bool {
        use Form::*;
        matches!(self, Instr(_) | Informal(_) | Suspect | Jump | If | Loop)
    }
}

pub struct ParsedLine<'a> {
    pub statement: Statement<'a>,
    /// Where a remark starts that someone added to the line.
    pub leftover: Option<usize>,
}

#[expect(
    clippy::large_enum_variant,
    reason = "nearly every line is code, and a box would cost each one"
)]
pub enum Statement<'a> {
    Field {
        key: &'a str,
        value: &'a str,
    },
    Struct(StructDecl),
    Printf(PrintfFormat),
    Variable(Variable),
    Register {
        number: u64,
        shape: Shape,
        length: u64,
    },
    Function {
        name: &'a str,
        signature: &'a str,
    },
    Impl(&'a str),
    Preamble(&'a str),
    Block {
        label: u64,
        divergent: Option<bool>,
    },
    /// An instruction, an `if` or a `loop`.
    Code(Code<'a>),
    Else {
        is_continue: bool,
    },
    Close,
    Gap,
}

#[derive(Default)]
pub struct Code<'a> {
    pub dest: Option<Dest<'a>>,
    pub operation: WrittenOp<'a>,
    pub operands: SmallVec<[Operand<'a>; 3]>,
    pub comment: Option<&'a str>,
    /// Whether the result is spelled as before Mesa 23.2.
    pub is_old: bool,
    /// Something that looks like a slip, although the line can be read.
    pub doubt: Option<String>,
    /// Where its op stands. This is known even if the rest cannot be read.
    pub op: Range<usize>,
    /// What had to be assumed to read it.
    pub warnings: Vec<SyntaxError>,
    /// The line is too informal for a whole function, where this is its error. A fragment may have it.
    pub objection: Option<SyntaxError>,
    /// Whether `...` stands for a part of it.
    pub is_shortened: bool,
}

/// What a line says about its op. The assembler makes a [`Kind`] of it, with what it knows of other lines.
pub enum WrittenOp<'a> {
    Ready(Kind),
    /// A name and indices. Few lists of indices differ, so each is parsed only once.
    Intrinsic(&'a str, &'a str),
    /// `.sat` follows the op.
    Saturated(Kind),
    /// An old image intrinsic, which needs a 0 as its last operand.
    WithoutLod(Kind),
    /// The literals as text, since their size may be that of a register.
    Const(SmallVec<[&'a str; 4]>),
    DerefVar(&'a str, Box<Deref>),
    /// The labels of its operands, or none if it leaves them out.
    Phi(SmallVec<[u64; 2]>),
    /// `...` hides what the value is.
    LeftOut,
}

impl Default for WrittenOp<'_> {
    fn default() -> Self {
        Self::Ready(Kind::Undef)
    }
}

pub enum Dest<'a> {
    Value {
        number: u64,
        shape: Option<Shape>,
        divergent: Option<bool>,
        /// `.total`, or else the `sum` that stands in place of a number.
        name: &'a str,
    },
    /// Its suffix is the write mask.
    Register(Box<Operand<'a>>),
}

pub struct Operand<'a> {
    pub name: OperandName,
    pub range: Range<usize>,
    /// The swizzle with its dot, after the value's debug name if it has one.
    pub suffix: &'a str,
    /// The `0x4` of `%7 (0x4)`.
    pub shown_constant: &'a str,
    /// The element of a register array: a constant, plus perhaps a value.
    pub element: (u64, Option<OperandName>),
    /// The ops that an old dump folds into the operand, innermost first.
    pub modifiers: [Option<AluOp>; 2],
}
