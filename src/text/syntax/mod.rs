//! Parses one line. One grammar covers every syntax that Mesa has printed since 2018.

mod code;
mod cursor;
mod declaration;
mod deref;
mod legacy;
mod literal;

pub use code::shape;
pub use cursor::{Cursor, Name};
pub use legacy::variable_name;
pub use literal::parse_literal;

use super::paste::Form;
use crate::ir::{Deref, Instr, Kind, PrintfFormat, Shape, StructDecl, Variable};
use smallvec::SmallVec;
use std::ops::Range;

pub struct Parsed<'a> {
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
    pub operation: Operation<'a>,
    pub operands: SmallVec<[Operand<'a>; 3]>,
    pub comment: Option<&'a str>,
    /// Whether the result is spelled as before Mesa 23.2.
    pub is_old: bool,
    /// Something that looks like a slip, although the line can be read.
    pub doubt: Option<String>,
}

/// A [`Kind`], or one that still holds names from other lines.
pub enum Operation<'a> {
    Ready(Kind),
    /// `.sat` follows the op.
    Saturated(Kind),
    /// An old image intrinsic, which needs a 0 as its last operand.
    WithoutLod(Kind),
    /// Constants wait for a register's size.
    Const(SmallVec<[&'a str; 4]>),
    DerefVar(&'a str, Box<Deref>),
    /// The labels of its operands, or none if it leaves them out.
    Phi(SmallVec<[u64; 2]>),
}

impl Default for Operation<'_> {
    fn default() -> Self {
        Self::Ready(Kind::Undef)
    }
}

pub enum Dest<'a> {
    Value {
        number: u64,
        shape: Shape,
        divergent: Option<bool>,
        debug_name: &'a str,
    },
    /// Its suffix is the write mask.
    Register(Box<Operand<'a>>),
}

pub struct Operand<'a> {
    pub name: Name,
    pub range: Range<usize>,
    /// The swizzle with its dot, after the value's debug name if it has one.
    pub suffix: &'a str,
    /// The `0x4` of `%7 (0x4)`.
    pub shown_constant: &'a str,
    /// The element of a register array: a constant, plus perhaps a value.
    pub element: (u64, Option<Name>),
    /// The ops that an old dump folds into the operand, innermost first.
    pub modifiers: [Option<&'static str>; 2],
}

#[derive(Debug)]
pub struct SyntaxError {
    pub range: Range<usize>,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, SyntaxError>;

/// Parses a line whose form is known.
pub fn parse(form: Form, text: &str) -> Result<Parsed<'_>> {
    let cursor = &mut Cursor::new(text);
    let statement = match form {
        Form::Stage | Form::Field => {
            let (key, value) = cursor.take_rest().split_once(':').unwrap_or_default();
            Statement::Field { key: key.trim(), value: value.trim() }
        }
        Form::Declaration | Form::StructListing | Form::Impl => declaration::parse(cursor)?,
        Form::Block => {
            let divergent = cursor.divergence();
            cursor.word();
            let label = cursor.block_label().ok_or_else(|| cursor.expected("a block's label"))?;
            cursor.expect(":")?;
            Statement::Block { label, divergent }
        }
        Form::Else => {
            cursor.expect("}")?;
            let is_continue = cursor.word() == "continue";
            cursor.expect("{")?;
            Statement::Else { is_continue }
        }
        Form::Close => {
            cursor.expect("}")?;
            Statement::Close
        }
        Form::Gap => {
            cursor.take_rest();
            Statement::Gap
        }
        _ => {
            let mut code = Code::default();
            code::parse(cursor, &mut code)?;
            Statement::Code(code)
        }
    };
    Ok(Parsed { statement, leftover: leftover(cursor)? })
}

/// The same for a line of code, and returns its leftover. [`Code`] is large, so this fills it in place.
pub fn parse_code<'a>(text: &'a str, code: &mut Code<'a>) -> Result<Option<usize>> {
    let cursor = &mut Cursor::new(text);
    code::parse(cursor, code)?;
    leftover(cursor)
}

/// Lets an arrow, a closing quote or a remark set well apart follow a line, but no stray operand.
fn leftover(cursor: &mut Cursor) -> Result<Option<usize>> {
    if cursor.is_done() {
        return Ok(None);
    }
    let is_apart = cursor.consumed().ends_with("  ") || cursor.consumed().ends_with('\t');
    let rest = cursor.rest();
    let is_marked = rest.starts_with(|c: char| "<#;\"'`|*!\\=".contains(c) || !c.is_ascii())
        || ["--", "->", "/*", ")\"", "error:"].iter().any(|mark| rest.starts_with(mark));
    let is_aside = rest.starts_with('(') && rest.ends_with(')') && !rest.contains(['%', '=']);
    let is_operand = rest.starts_with([',', '.', '%']) || rest.starts_with("ssa_");
    if is_marked || is_aside || is_apart && !is_operand {
        return Ok(Some(cursor.position()));
    }
    Err(cursor.expected("the end of the line"))
}

/// Where the first `count` operands of a printed instruction stand, with constant and swizzle.
pub fn operand_ranges(line: &str, count: usize) -> Vec<Range<usize>> {
    let start = line.find(" = ").filter(|&equals| !line[..equals].contains('@')).unwrap_or(0);
    let operand = |(at, _): (usize, &str)| {
        let length = code::operand(&mut Cursor::new(&line[start + at..])).ok()?.range.end;
        Some(start + at..start + at + length)
    };
    line[start..].match_indices('%').filter_map(operand).take(count).collect()
}

/// The op of an instruction, under today's name.
pub fn op_name(form: Form, text: &str) -> Option<String> {
    let Statement::Code(code) = parse(form, text).ok()?.statement else { return None };
    Some(match code.operation {
        Operation::Ready(kind) | Operation::Saturated(kind) | Operation::WithoutLod(kind) => {
            Instr::new(kind, []).name().into()
        }
        Operation::Const(_) => "load_const".into(),
        Operation::DerefVar(..) => "deref_var".into(),
        Operation::Phi(_) => "phi".into(),
    })
}
