//! Parses a whole line, up to any remark that someone added to it.

use super::{Code, Cursor, Form, Operation, Parsed, Result, Statement, code, declaration, operand};
use crate::ir::Instr;
use std::ops::Range;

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
        let length = operand::operand(&mut Cursor::new(&line[start + at..])).ok()?.range.end;
        Some(start + at..start + at + length)
    };
    line[start..].match_indices('%').filter_map(operand).take(count).collect()
}

/// The op of an instruction, under today's name.
pub fn op_name(form: Form, text: &str) -> Option<String> {
    let Statement::Code(code) = parse(form, text).ok()?.statement else { return None };
    Some(match code.operation {
        Operation::Ready(kind) | Operation::Saturated(kind) | Operation::WithoutLod(kind) => {
            Instr::new(kind, &[]).name().into()
        }
        Operation::Intrinsic(name, _) => name.into(),
        Operation::Const(_) => "load_const".into(),
        Operation::DerefVar(..) => "deref_var".into(),
        Operation::Phi(_) => "phi".into(),
    })
}
