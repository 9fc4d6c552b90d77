//! `@load_input (%0) (base=0, component=0)`

use super::operand::operand_list;
use super::{Code, Cursor, Result, WrittenOp};
use crate::ir::{Indices, Kind};
use std::borrow::Cow;

pub fn parse<'a>(
    cursor: &mut Cursor<'a>,
    name: &'a str,
    code: &mut Code<'a>,
) -> Result<WrittenOp<'a>> {
    if starts_operands(*cursor) {
        operand_list(cursor, code)?;
    }
    let start = cursor.position();
    let indices =
        if cursor.rest().starts_with('(') { index_list(cursor, code)? } else { "".into() };
    if code.operands.is_empty() && indices.starts_with(|c: char| !c.is_ascii_lowercase()) {
        return Err(cursor.error_from(start, "expected indices such as `(base=0)`"));
    }
    Ok(match indices {
        Cow::Borrowed(indices) => WrittenOp::Intrinsic(name, indices),
        Cow::Owned(indices) => WrittenOp::Ready(Kind::intrinsic_named(name, Indices::new(indices))),
    })
}

/// Newer releases leave an empty list out, so the first one may hold the indices.
#[inline]
fn starts_operands(mut cursor: Cursor) -> bool {
    cursor.eat("(")
        && (!cursor.rest().starts_with(|c: char| c.is_ascii_lowercase())
            || !cursor.word().is_empty() && cursor.rest().starts_with([',', ')']))
}

/// What stands in a list of indices, less any that `...` cuts short.
#[inline]
pub fn index_list<'a>(cursor: &mut Cursor<'a>, code: &mut Code) -> Result<Cow<'a, str>> {
    let (start, rest) = (cursor.position(), cursor.rest());
    let list = match cursor.parenthesized("the list of indices") {
        Err(_) if rest.ends_with("...") => &rest[1..],
        list => list?,
    };
    if !list.contains('.') || !list.contains("...") {
        return Ok(list.into());
    }
    code.is_shortened = true;
    let message = "this list is shortened; the indices that are left out are taken as not set";
    code.warn(cursor.error_from(start, "").range, message);
    let indices = Indices::new(list);
    let whole: Vec<_> = indices.iter().filter(|index| !index.contains("...")).collect();
    Ok(whole.join(", ").into())
}
