//! What stands before the NIR in a line: quote marks, timestamps, log tags.

use super::{Form, form};
use crate::text::syntax::is_in_word;

/// No log's prefix is longer, and it bounds the search in a huge foreign line.
const MAX_LENGTH: usize = 500;

/// Where unmistakable NIR starts in a line, and its form.
pub fn find_unmistakable(line: &str) -> Option<(usize, Form)> {
    let bytes = line.as_bytes();
    let indent = line.len() - line.trim_ascii_start().len();
    let can_start = |&at: &usize| {
        (is_in_word(&bytes[at]) || matches!(bytes[at], b'@' | b'}' | b'%'))
            && (at == 0 || !is_in_word(&bytes[at - 1]))
    };
    let mut starts = (indent..line.len().min(indent + MAX_LENGTH)).filter(can_start);
    // Before a definition without a size, a word or a number is more likely a wrong size.
    let is_apart = |&(start, form): &(usize, Form)| {
        !matches!(form, Form::Informal(_))
            || !line[..start].trim_ascii_end().ends_with(|c: char| c.is_alphanumeric() || c == '%')
    };
    starts.find_map(|start| Some((start, form::unmistakable(&line[start..])?)).filter(is_apart))
}

/// The length of a prefix like `model` at the start of `line`. Words and numbers may differ.
pub fn length_like(model: &str, line: &str) -> Option<usize> {
    let mut model = model.trim_end_matches([' ', '\t', '+']);
    let mut rest = line;
    loop {
        (model, rest) = (model.trim_ascii_start(), rest.trim_ascii_start());
        let Some(expected) = model.chars().next() else { return Some(line.len() - rest.len()) };
        if expected.is_alphanumeric() && rest.starts_with(char::is_alphanumeric) {
            model = model.trim_start_matches(char::is_alphanumeric);
            rest = rest.trim_start_matches(char::is_alphanumeric);
        } else {
            // grep separates with `:` on the lines that match and with `-` on those around them.
            let alternative = match expected {
                ':' => '-',
                '-' => ':',
                other => other,
            };
            model = &model[expected.len_utf8()..];
            rest = rest.strip_prefix([expected, alternative])?;
        }
    }
}

/// The same for a prefix with other words in it, such as another thread's name. If the model ends with its
/// third `]`, so does this prefix.
pub fn length_by_last_mark(model: &str, line: &str) -> Option<usize> {
    let mark = model.chars().next_back().filter(char::is_ascii_punctuation)?;
    let (at, _) = line.match_indices(mark).nth(model.matches(mark).count() - 1)?;
    Some(line.len() - line[at + 1..].trim_ascii_start().len())
}

/// What follows a prefix, less its counterpart at the line's end: the quote that closes a string,
/// the border of a table, or a macro's backslash.
pub fn enclosed<'a>(prefix: &str, rest: &'a str) -> &'a str {
    let quote =
        prefix.trim_ascii_end().chars().next_back().filter(|c| matches!(c, '"' | '\'' | '`'));
    let quoted = quote.and_then(|quote| {
        let mut candidates = rest.match_indices(quote).map(|(at, _)| &rest[..at]);
        candidates.find(|inner| !inner.ends_with('\\'))
    });
    quoted.unwrap_or(rest).trim_end_matches([' ', '\t', '\\', '|', '│', '┃', '║'])
}

/// Whether [`enclosed`] leaves a line with this last byte alone, if it has no prefix.
pub fn is_plain_end(byte: &u8) -> bool {
    byte.is_ascii() && !matches!(byte, b'\\' | b'|')
}

/// The length of the quote, diff and comment marks at the start of a line.
pub fn marks_length(line: &str) -> usize {
    let is_mark = |c: char| " \t>|+-*#`".contains(c) || !c.is_ascii() && !c.is_alphanumeric();
    line.len() - line.trim_start_matches(is_mark).len()
}

/// Whether a prefix may strike its line out: a diff's `-`, or the start of a comment.
pub fn strikes_out(prefix: &str) -> bool {
    let mark = prefix.trim_ascii().trim_start_matches([' ', '\t', '>']);
    mark.starts_with("//") || matches!(mark, "-" | "#")
}
