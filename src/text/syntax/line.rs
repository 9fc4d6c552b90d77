//! Parses a whole line, up to any remark that someone added to it.

use super::{
    Code, Cursor, Form, Operand, ParsedLine, Result, Statement, SyntaxError, WrittenOp, code,
    declaration, informal, operand,
};
use crate::ir::Instr;
use crate::limits::{Exceeded, LINE_BYTES};
use std::ops::Range;

/// Parses a line whose form is known.
pub fn parse(form: Form, text: &str) -> Result<ParsedLine<'_>> {
    let cursor = &mut cursor_for(text)?;
    let statement = match form {
        Form::Stage | Form::Field => {
            let (key, value) = cursor.take_rest().split_once(':').unwrap_or(("", text));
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
            let leftover = parse_code(text, &mut code)?;
            return Ok(ParsedLine { statement: Statement::Code(code), leftover });
        }
    };
    Ok(ParsedLine { statement, leftover: leftover(cursor)? })
}

/// Parses a line of code, and returns where a remark after it starts. [`Code`] is large, so this fills it in
/// place.
pub fn parse_code<'a>(text: &'a str, code: &mut Code<'a>) -> Result<Option<usize>> {
    let cursor = &mut cursor_for(text)?;
    match code::parse(cursor, code) {
        Err(_) if informal::hides_its_value(text, code) => {
            informal::leave_out(code);
            return Ok(None);
        }
        result => result?,
    }
    if code.operands.iter().any(|operand| operand.is_informal()) || !cursor.is_done() {
        informal::settle(cursor, code)?;
        return leftover_of_code(cursor, code);
    }
    Ok(None)
}

fn cursor_for(text: &str) -> Result<Cursor<'_>> {
    if text.len() > LINE_BYTES {
        return Err(SyntaxError { range: 0..0, message: Exceeded::LineBytes.to_string() });
    }
    Ok(Cursor::new(text))
}

/// Also lets a sentence go on after an instruction, in a fragment.
fn leftover_of_code(cursor: &mut Cursor, code: &mut Code) -> Result<Option<usize>> {
    let (line, start) = (cursor.consumed(), cursor.position());
    // `sin(x)` is a call in another language, and not the operand `sin` with a remark after it.
    let touches =
        |last: &Operand| last.is_bare(line) && last.range.end == line.trim_ascii_end().len();
    if code.operands.last().is_some_and(touches) && cursor.rest().starts_with('(') {
        return Err(cursor.expected("the end of the line"));
    }
    match leftover(cursor) {
        Err(error) if informal::is_prose(*cursor, code) => {
            cursor.take_rest();
            let words = cursor.error_from(start, "").range;
            code.warn(words.clone(), "these words are taken as a remark, and skipped");
            code.objection.get_or_insert(error);
            Ok(Some(words.start))
        }
        Err(_) if !code.operands.is_empty() && { *cursor }.name().is_some() => {
            Err(cursor.expected("a comma between operands"))
        }
        result => result,
    }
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
    if (is_marked || is_aside || is_apart && !is_operand) && !is_infix(*cursor) {
        return Ok(Some(cursor.position()));
    }
    Err(cursor.expected("the end of the line"))
}

/// Whether the rest of a line is an operator and an operand, as in `* %3`.
fn is_infix(mut cursor: Cursor) -> bool {
    let operator = cursor.take_while(|byte| b"+-*/<>=!&|^".contains(byte));
    let is_arrow = operator.len() > 2 || operator.len() == 2 && operator.contains('-');
    cursor.eat("(");
    let Ok(operand) = operand::operand(&mut cursor) else { return false };
    // After a mark, a word is the start of a remark.
    let is_word = operand.is_bare(cursor.consumed()) && !cursor.is_done();
    !operator.is_empty() && !is_arrow && !is_word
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
        WrittenOp::Ready(kind) | WrittenOp::Saturated(kind) | WrittenOp::WithoutLod(kind) => {
            Instr::new(kind, &[]).name().into()
        }
        WrittenOp::Intrinsic(name, _) => name.into(),
        WrittenOp::Const(_) => "load_const".into(),
        WrittenOp::DerefVar(..) => "deref_var".into(),
        WrittenOp::Phi(_) => "phi".into(),
        WrittenOp::LeftOut => text[code.op].into(),
    })
}
