//! Lines that a mail client or a terminal has broken in two.

use super::{Form, Line};
use crate::ir::Storage;
use crate::text::syntax::{self, Statement};

/// How many more parentheses and braces a line of NIR opens than it closes.
pub fn open_brackets(text: &str) -> isize {
    // A mangled function name opens a parenthesis for good: `lambert(vf3;`. So may a format string.
    if ["decl_function", "call ", "cmat_call_", "decl_printf"]
        .iter()
        .any(|start| text.starts_with(start))
    {
        return 0;
    }
    let code = text.split("//").next().unwrap_or(text);
    let count = |brackets: [char; 2]| code.matches(brackets).count() as isize;
    count(['(', '{']) - count([')', '}']) + text.matches("/*").count() as isize
        - text.matches("*/").count() as isize
}

/// A quick test that spares most lines the costly ones below.
#[inline]
pub fn may_continue(line: &Line, next: &Line) -> bool {
    match next.form {
        _ if next.is_unmistakable => false,
        Form::Foreign | Form::Field | Form::Suspect | Form::Misspelt => true,
        Form::Close => !matches!(line.form, Form::Instr(_)),
        // An old intrinsic's indices are comments.
        Form::Comment => next.text().starts_with("/*") && next.text().contains('='),
        _ => false,
    }
}

/// Whether `next`, which may continue it, is the rest of `line`, which leaves this many brackets `open`.
pub fn continues(line: &Line, next: &Line, open: isize) -> bool {
    match next.form {
        _ if line.text().ends_with("...") => false,
        Form::Foreign if starts_midway(next.text()) => line.form != Form::Field || open > 0,
        Form::Foreign | Form::Field | Form::Misspelt => {
            open > 0 || lacks_its_end(line.form, line.text())
        }
        Form::Close => open > 0,
        form => form == Form::Comment,
    }
}

/// Whether a line with balanced brackets still lacks its end.
fn lacks_its_end(form: Form, text: &str) -> bool {
    // Parsing again for each piece would take quadratic time.
    const LONGEST_PARSED: usize = 2000;
    if text.len() > LONGEST_PARSED {
        return text.ends_with(',');
    }
    match syntax::parse(form, text).map(|parsed| parsed.statement) {
        Ok(Statement::Variable(variable)) if variable.location.is_none() => {
            let storage = variable.storage;
            let is_placed = storage.is_io() || storage.has_blocks() || storage == Storage::Image;
            is_placed || variable.name.is_empty() || text.ends_with('=')
        }
        // An old texture instruction ends in a comma even when it is whole.
        Ok(_) => form != Form::Field && text.ends_with([',', '=']) && !text.contains("ssa_"),
        Err(error) => {
            error.range.end == text.len() && (error.range.is_empty() || form == Form::Declaration)
        }
    }
}

/// Whether a line can only be the rest of the one before it.
fn starts_midway(text: &str) -> bool {
    let is_setting = || text.split([' ', ')']).next().is_some_and(|word| word.contains('='));
    text.starts_with(['%', ',', '='])
        || text.starts_with("ssa_")
        || text.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(" (")
        || text.starts_with('(')
            && (is_setting()
                || text.contains(['%', ','])
                || !text.contains(' ')
                || text.ends_with(')'))
}
