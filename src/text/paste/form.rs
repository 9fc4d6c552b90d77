//! Tells from its first words what kind of line a text is, if it is NIR at all.

use crate::ir::{IntrinsicOp, Jump};
use crate::text::syntax::{Cursor, Form};

impl Form {
    /// Any other text may have comments and closing braces too.
    #[inline]
    pub(super) fn is_unmistakable_in_plain_dump(self) -> bool {
        !matches!(self, Self::Comment | Self::Close)
    }
}

/// Recognizes the lines that can only be NIR, whatever stands before them.
pub fn unmistakable(text: &str) -> Option<Form> {
    let mut cursor = Cursor::new(text);
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return definition(cursor.word(), cursor);
    }
    if cursor.eat("@") {
        return is_intrinsic(&mut cursor).then_some(Form::Instr(None));
    }
    if cursor.eat("}") {
        let is_second_part = cursor.eat_word("else") || cursor.eat_word("continue");
        return (is_second_part && opens_brace(cursor.rest())).then_some(Form::Else);
    }
    cursor.divergence();
    let word = cursor.word();
    let (form, is_certain) = match word {
        "shader" => (Form::Stage, cursor.eat(":") && cursor.eat("MESA_SHADER_")),
        "decl_var" | "decl_reg" | "decl_function" | "decl_struct" | "decl_printf" => {
            (Form::Declaration, cursor.untrimmed().starts_with([' ', '\t']))
        }
        "impl" => (Form::Impl, !cursor.token().is_empty() && opens_brace(cursor.rest())),
        "block" => (Form::Block, cursor.block_label().is_some() && cursor.eat(":")),
        "if" => (Form::If, cursor.name().is_some() && text.contains('{')),
        "loop" => (Form::Loop, opens_brace(cursor.rest())),
        "intrinsic" => (Form::Instr(None), !cursor.word().is_empty() && cursor.eat("(")),
        _ if is_register_write(word, cursor.rest()) => (Form::Instr(None), text.contains("ssa_")),
        _ => return definition(word, cursor),
    };
    is_certain.then_some(form)
}

/// Recognizes the lines that are NIR only if they stand where NIR is expected.
pub fn plain(text: &str) -> Option<Form> {
    let mut cursor = Cursor::new(text);
    if text.trim().is_empty() {
        return Some(Form::Blank);
    } else if is_gap(text) {
        return Some(Form::Gap);
    } else if cursor.is_done() {
        return Some(Form::Comment);
    } else if cursor.eat("}") {
        let is_alone = cursor.is_done() || !cursor.rest().contains(char::is_alphanumeric);
        return is_alone.then_some(Form::Close);
    } else if cursor.eat("@") {
        return (cursor.word().contains('_') && cursor.is_done()).then_some(Form::Instr(None));
    }
    if names_a_value(cursor) {
        return Some(Form::Suspect);
    }
    cursor.divergence();
    let word = cursor.word();
    let (form, fits) = match word {
        "call" => (Form::Instr(None), cursor.token().is_empty() || is_operand_list(cursor)),
        "preamble" => (Form::Declaration, !cursor.token().is_empty() && cursor.is_done()),
        "struct" => (Form::StructListing, !cursor.token().is_empty() && cursor.eat("{")),
        "goto" => (Form::Suspect, cursor.block_label().is_some()),
        "if" => (Form::Suspect, cursor.name().is_some()),
        _ if is_register_write(word, cursor.rest()) => (Form::Instr(None), true),
        _ if word.parse::<Jump>().is_ok() => (Form::Jump, cursor.is_done()),
        _ => (Form::Field, is_field(text)),
    };
    fits.then_some(form)
}

/// `32x4 %7 =` or `vec4 32 ssa_7 =`, of which `word` is the start.
#[inline]
fn definition(word: &str, mut cursor: Cursor) -> Option<Form> {
    if let Some(components) = word.strip_prefix("vec") {
        components.parse::<u8>().ok()?;
        cursor.number();
        cursor.divergence();
    } else if !matches!(
        word.as_bytes().split(|&byte| byte == b'x').next(),
        Some(b"1" | b"8" | b"16" | b"32" | b"64")
    ) {
        return None;
    }
    let number = cursor.value_number()?;
    cursor.suffix();
    cursor.eat("=").then_some(Form::Instr(Some(number)))
}

/// `%7 = …` or `33 %7 …`: a definition with a part missing or wrong.
fn names_a_value(mut cursor: Cursor) -> bool {
    cursor.divergence();
    let has_shape =
        cursor.rest().starts_with(|c: char| c.is_ascii_digit()) || cursor.rest().starts_with("vec");
    if has_shape {
        cursor.word();
        cursor.number();
    }
    let names_one = (cursor.eat("%") || cursor.eat("ssa_"))
        && cursor.untrimmed().starts_with(char::is_alphanumeric);
    cursor.word();
    names_one && (has_shape || cursor.eat("="))
}

fn is_intrinsic(cursor: &mut Cursor) -> bool {
    let name = cursor.word();
    if !cursor.eat("(") {
        return cursor.is_done() && IntrinsicOp::named(name).is_some();
    }
    cursor.eat("%")
        || IntrinsicOp::named(name).is_some()
        || cursor.eat(")")
        || !cursor.word().is_empty() && cursor.eat("=")
}

fn is_register_write(word: &str, rest: &str) -> bool {
    let is_register = word.strip_prefix('r').is_some_and(|number| number.parse::<u32>().is_ok());
    is_register && rest.starts_with(['=', '.', '[']) && rest.contains("= ")
}

fn is_operand_list(mut cursor: Cursor) -> bool {
    // The first operand may have its parameter's name before it.
    cursor.is_done() || cursor.name().is_some() || !cursor.word().is_empty() && cursor.eat("%")
}

/// Whether the rest of a line is `{`, perhaps with Mesa's hint before it or a remark after it.
fn opens_brace(rest: &str) -> bool {
    match rest.strip_prefix('{') {
        Some(after) => !after.trim_start().starts_with(|c: char| c.is_alphanumeric() || c == '}'),
        None => rest.starts_with("//") && rest.ends_with('{'),
    }
}

fn is_gap(text: &str) -> bool {
    let inner = text.trim_matches(|c: char| " \t[]()<>/*".contains(c));
    let is_bracketed = text.starts_with(['[', '(', '<']);
    inner.starts_with("...") && (is_bracketed || inner.ends_with("..."))
        || is_bracketed
            && ["snip", "cut", "omitted", "skipped"].iter().any(|word| inner.contains(word))
}

fn is_field(text: &str) -> bool {
    let is_key_character = |c: char| c.is_ascii_alphanumeric() || "_- .".contains(c);
    text.split_once(':').is_some_and(|(key, _)| {
        key.starts_with(|c: char| c.is_ascii_lowercase())
            && key.chars().all(is_key_character)
            && key.matches(' ').count() < 2
    })
}
