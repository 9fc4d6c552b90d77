//! Cuts a line at its commas and brackets. Each piece is a cursor that knows its place in the whole text.

use crate::text::syntax::{Cursor, Result, SyntaxError, is_in_word};
use std::ops::Range;

/// The first place outside all brackets at which the rest of the text passes the test.
pub fn find_outside(text: &str, is_there: impl Fn(&str) -> bool) -> Option<usize> {
    let mut depth = 0_usize;
    for (at, letter) in text.char_indices() {
        if depth == 0 && is_there(&text[at..]) {
            return Some(at);
        }
        match letter {
            '(' | '{' => depth += 1,
            ')' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}

/// Takes all before a separator, and the separator, if there is one outside all brackets.
pub fn take_before<'a>(cursor: &mut Cursor<'a>, separator: &str) -> Option<Cursor<'a>> {
    let length = find_outside(cursor.untrimmed(), |rest| rest.starts_with(separator))?;
    let before = cursor.split_off(length);
    cursor.take(separator.len());
    Some(before)
}

/// An empty text has no parts.
pub fn split<'a>(mut cursor: Cursor<'a>, separator: &str) -> Vec<Cursor<'a>> {
    if cursor.rest().is_empty() {
        return Vec::new();
    }
    let mut parts = Vec::new();
    while let Some(part) = take_before(&mut cursor, separator) {
        parts.push(part);
    }
    parts.push(cursor);
    parts
}

/// Takes a `(`, its partner, and what stands between them.
pub fn bracketed<'a>(cursor: &mut Cursor<'a>) -> Result<Cursor<'a>> {
    let whole = *cursor;
    cursor.expect("(")?;
    take_before(cursor, ")").ok_or_else(|| mistake(whole, "this bracket is never closed"))
}

/// Takes `%sum`, and gives `sum`.
pub fn value_name<'a>(cursor: &mut Cursor<'a>) -> Result<&'a str> {
    let name = |it: &mut Cursor<'a>| it.eat("%").then(|| it.take_while(is_in_word));
    let found = cursor.attempt(|it| name(it).filter(|name| !name.is_empty()));
    found.ok_or_else(|| cursor.expected("a value such as `%x`"))
}

pub fn expect_end(mut cursor: Cursor) -> Result<()> {
    if cursor.rest().is_empty() { Ok(()) } else { Err(cursor.expected("nothing more")) }
}

pub fn text_of<'a>(mut cursor: Cursor<'a>) -> &'a str {
    cursor.rest().trim_end()
}

pub fn range_of(mut cursor: Cursor) -> Range<usize> {
    let length = cursor.rest().trim_end().len();
    cursor.position()..cursor.position() + length
}

/// An error about all of a piece.
pub fn mistake(cursor: Cursor, message: impl ToString) -> SyntaxError {
    mistake_at(&range_of(cursor), message)
}

pub fn mistake_at(range: &Range<usize>, message: impl ToString) -> SyntaxError {
    SyntaxError { range: range.clone(), message: message.to_string() }
}
