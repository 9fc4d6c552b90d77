//! Operands, alone and in lists.

use super::{Code, Cursor, Operand, OperandName, Result, informal};
use crate::ir::Swizzle;

/// `%7`, `%7 (0x1, 0x2).yx` or `r0[1 + ssa_2].x`.
#[inline]
pub fn operand<'a>(cursor: &mut Cursor<'a>) -> Result<Operand<'a>> {
    cursor.rest();
    let start = cursor.position();
    let Some(name) = cursor.name() else { return informal::operand(cursor) };
    let mut element = (0, None);
    if matches!(name, OperandName::Register(_)) && cursor.untrimmed().starts_with('[') {
        cursor.expect("[")?;
        element.0 = cursor.number().ok_or_else(|| cursor.expected("an element's number"))?;
        element.1 = if cursor.eat("+") { cursor.name() } else { None };
        cursor.expect("]")?;
    }
    let mut suffix = cursor.suffix();
    let shown_constant = cursor.parenthesized_if(is_constant);
    if shown_constant.is_some() {
        suffix = cursor.suffix();
    }
    let (range, shown_constant) = (start..cursor.position(), shown_constant.unwrap_or_default());
    Ok(Operand { name, range, suffix, shown_constant, element, modifiers: [None; 2] })
}

/// `%7`, `%7.xy` or `%7 (0x1, 0x2).yx`, as Mesa prints an operand. Gives the number and the swizzle.
#[inline(always)]
pub fn usual_operand(cursor: &mut Cursor) -> Option<(u64, Swizzle)> {
    let number = cursor.value_number()?;
    if cursor.untrimmed().starts_with(" (") {
        cursor.parenthesized_if(is_constant)?;
    }
    Some((number, parse_swizzle(cursor.suffix())?))
}

/// `.xy` or nothing.
#[inline]
pub fn parse_swizzle(suffix: &str) -> Option<Swizzle> {
    match suffix.strip_prefix('.') {
        None => suffix.is_empty().then(Swizzle::default),
        Some(letters) => Swizzle::from_letters(letters),
    }
}

/// Tells `(0x4)` and `(inf)` from `(coord)` and `(ssbo int)`.
fn is_constant(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit() || c == '-')
        || matches!(text.split(',').next(), Some("true" | "false" | "inf" | "nan"))
}

/// `(%1, %2)`
pub fn operand_list<'a>(cursor: &mut Cursor<'a>, code: &mut Code<'a>) -> Result<()> {
    cursor.expect("(")?;
    while !cursor.eat(")") {
        if !code.operands.is_empty() && !cursor.eat(",") && !cursor.rest().starts_with("...") {
            let is_shortened =
                code.operands.last().is_some_and(|last| last.name == OperandName::LeftOut);
            if is_shortened && cursor.is_done() {
                break;
            }
            return Err(cursor.expected("`,` or `)`"));
        }
        code.operands.push(operand(cursor)?);
    }
    Ok(())
}

/// Tells the name in `%7.total` from a swizzle, even a mistyped one such as `.q` or `.xyq`.
pub fn is_no_swizzle(word: &str) -> bool {
    word.len() > 1 && Swizzle::from_letters(word).is_none() && !word.starts_with(['x', 'y', 'z'])
}
