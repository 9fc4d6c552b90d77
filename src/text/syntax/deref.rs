//! `deref_array &(*%1)[%2] (ssbo vec4)` and its kin.

use super::cursor::single_spaced;
use super::operand::operand;
use super::types::parse_type;
use super::{Code, Cursor, Result, WrittenOp};
use crate::ir::{Deref, DerefStep, Kind, Modes};
use std::sync::Arc;

pub fn parse<'a>(cursor: &mut Cursor<'a>, op: &str, code: &mut Code<'a>) -> Result<()> {
    let mut variable = None;
    let step = match op {
        "deref_var" => {
            cursor.expect("&")?;
            variable = Some(name(cursor));
            // Only the assembler can look the variable up. It replaces this step.
            DerefStep::Cast
        }
        "deref_struct" => {
            cursor.expect("&")?;
            code.operands.push(operand(cursor)?);
            cursor.expect("->")?;
            DerefStep::Struct(name(cursor).into())
        }
        "deref_cast" => {
            cursor.parenthesized("the new type, as in `(vec4 *)`")?;
            code.operands.push(operand(cursor)?);
            DerefStep::Cast
        }
        "deref_array" => array_step(cursor, DerefStep::Array, code)?,
        "deref_ptr_as_array" => array_step(cursor, DerefStep::PtrAsArray, code)?,
        _ => {
            let message = format!("`{op}` is no kind of deref; an intrinsic starts with `@`");
            return Err(cursor.error_from(cursor.position() - op.len(), message));
        }
    };

    let start = cursor.position();
    let target = cursor.parenthesized("the mode and type, as in `(ssbo vec4)`")?;
    // A type's name has spaces only between angle brackets.
    let head = target.split('<').next().unwrap_or(target);
    let type_start = head.rfind([' ', '\t']).map_or(0, |space| space + 1);
    let ty = parse_type(&target[type_start..], cursor, start)?;
    let modes = Modes::from(&*single_spaced(target[..type_start].trim()));

    let old_settings =
        cursor.untrimmed().trim_start().strip_prefix("/* ").filter(|c| c.starts_with("ptr_stride"));
    let settings = match old_settings {
        // They are printed in parentheses, so they can hold none.
        Some(comment) => comment.split(['*', '(', ')']).next().unwrap_or(comment).trim(),
        None if cursor.rest().starts_with('(') => cursor.parenthesized("the deref's settings")?,
        None => "",
    };
    let deref = Deref { step, modes, ty, settings: single_spaced(settings).into() };
    code.operation = match variable {
        Some(name) => WrittenOp::DerefVar(name, Box::new(deref)),
        None => WrittenOp::Ready(Kind::Deref(Arc::new(deref))),
    };
    // Mesa's own comment spells out the path, and is worked out again when printing.
    if cursor.eat("//") {
        code.comment = Some(cursor.take_rest())
            .filter(|comment| !comment.is_empty() && !comment.starts_with('&'));
    }
    Ok(())
}

/// A variable's or member's name: anything, or nothing, up to the ` (` of the type.
fn name<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    let length = cursor.untrimmed().find(" (").unwrap_or(cursor.untrimmed().len());
    cursor.take(length).trim()
}

/// `&(*%1)[%2]`, with a value, a literal or `*` as the index.
fn array_step<'a>(
    cursor: &mut Cursor<'a>,
    step: fn(Option<i64>) -> DerefStep,
    code: &mut Code<'a>,
) -> Result<DerefStep> {
    ["&", "(", "*"].iter().try_for_each(|symbol| cursor.expect(symbol))?;
    code.operands.push(operand(cursor)?);
    [")", "["].iter().try_for_each(|symbol| cursor.expect(symbol))?;
    let literal = cursor
        .attempt(|c| c.take_while(|&byte| byte == b'-' || byte.is_ascii_digit()).parse().ok());
    let step = if cursor.eat("*") { DerefStep::Wildcard } else { step(literal) };
    if literal.is_none() && step != DerefStep::Wildcard {
        code.operands.push(operand(cursor)?);
    }
    cursor.expect("]")?;
    Ok(step)
}
