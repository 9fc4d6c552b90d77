//! Several lines written as one: `if %1 { break } else { continue }`.

use super::{Form, form};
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
        pieces.push((start..start + piece.len(), form_of(piece)?));
        start += piece.len();
    }
}

/// Whether a text starts with a line of NIR.
pub fn starts_with_piece(text: &str) -> bool {
    form_of(first_piece(text)).is_some()
}

fn form_of(piece: &str) -> Option<Form> {
    let form = form::unmistakable(piece).or_else(|| form::plain(piece));
    form.filter(|form| !matches!(form, Form::Field | Form::Blank | Form::StructListing))
}

fn first_piece(text: &str) -> &str {
    let is_closing = text.starts_with('}');
    let from = usize::from(is_closing);
    let end = text[from..].find(['{', '}', ';']).map_or(text.len(), |at| from + at);
    let opens = text[end..].starts_with('{');
    if is_closing && !(opens && matches!(text[from..end].trim(), "else" | "continue")) {
        return "}";
    }
    text[..end + usize::from(opens)].trim_ascii_end()
}
