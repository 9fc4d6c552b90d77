//! The sizes of values and the types of variables.

use super::{Cursor, Result};
use crate::ir::{Shape, Type};
use crate::limits::{Exceeded, TYPE_BYTES};

/// `32x4`, `vec4 32`, or the oldest form, `vec4`.
#[inline]
pub fn shape(cursor: &mut Cursor) -> Result<Shape> {
    let before = *cursor;
    match cursor.word() {
        "32" => Ok(Shape::scalar(32)),
        "1" => Ok(Shape::scalar(1)),
        word => rarer_shape(word, cursor, before),
    }
}

fn rarer_shape(word: &str, cursor: &mut Cursor, before: Cursor) -> Result<Shape> {
    let (bits, components) = match word.strip_prefix("vec") {
        Some(components) => (Some(cursor.number().unwrap_or(32)), components),
        None => match word.bytes().position(|byte| byte == b'x') {
            Some(x) => (word[..x].parse().ok(), &word[x + 1..]),
            None => (word.parse().ok(), "1"),
        },
    };
    match (bits, components.parse()) {
        (Some(bits @ (1 | 8 | 16 | 32 | 64)), Ok(components @ 1..=16)) => {
            Ok(Shape::new(bits as u8, components))
        }
        _ => Err(before
            .expected("a size of 1, 8, 16, 32 or 64 bits and up to 16 components, such as `32x4`")),
    }
}

/// `vec4`, `Light[4][]` or `uint[8]#4`. The cursor has taken it, and an error is about all from `start`.
pub fn parse_type(text: &str, cursor: &Cursor, start: usize) -> Result<Type> {
    if text.len() > TYPE_BYTES {
        return Err(cursor.error_from(start, Exceeded::TypeBytes.to_string()));
    }
    let (name, mut arrays) = text.split_at(text.find('[').unwrap_or(text.len()));
    let malformed = || {
        let message = format!("expected a type such as `vec4` or `float[3]`, found `{text:.40}`");
        cursor.error_from(start, message)
    };
    let mut lengths = Vec::new();
    let copy_number = arrays.rsplit_once('#').and_then(|(before, number)| {
        let number = number.parse().ok()?;
        arrays = before;
        Some(number)
    });
    while !arrays.is_empty() {
        let (length, rest) =
            arrays.strip_prefix('[').and_then(|a| a.split_once(']')).ok_or_else(malformed)?;
        lengths.push(if length.is_empty() {
            None
        } else {
            Some(length.parse().map_err(|_| malformed())?)
        });
        arrays = rest;
    }
    if name.is_empty() || name.ends_with("...") {
        return Err(malformed());
    }
    Ok(Type::new(name, lengths).with_copy_number(copy_number))
}
