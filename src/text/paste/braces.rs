//! Several lines written as one: `if %1 { break } else { continue }`.

use super::Form;
use super::form::{first_piece, form_of_piece};
use std::ops::Range;

/// Nobody writes a longer one, and it bounds the search.
const MAX_LENGTH: usize = 1000;

/// Whether more code may follow a line's brace, or a brace its code.
#[inline]
pub fn may_have_pieces(form: Form, text: &str) -> bool {
    match form {
        Form::If | Form::Loop | Form::Else | Form::Impl => text.find('{') != Some(text.len() - 1),
        Form::Close => text.len() > 1,
        Form::Instr(_) | Form::Informal(_) => text.ends_with(['{', '}']),
        _ => false,
    }
}

/// The lines that a text would be if each brace had its own, provided that all of them are NIR.
pub fn pieces(text: &str) -> Option<Vec<(Range<usize>, Form)>> {
    let code = text.split("//").next().filter(|code| code.len() <= MAX_LENGTH)?;
    let mut pieces = Vec::new();
    let mut start = 0;
    loop {
        let rest = code[start..].trim_start_matches([' ', '\t', ';']);
        if rest.is_empty() {
            return (pieces.len() > 1).then_some(pieces);
        }
        start = code.len() - rest.len();
        let piece = first_piece(rest);
        pieces.push((start..start + piece.len(), form_of_piece(piece)?));
        start += piece.len();
    }
}
