//! Tells from its first words what kind of line a text is, if it is NIR at all.

use crate::ir::{IntrinsicOp, Jump};
use crate::text::spelling::{nearest_in, similar_keywords};
use crate::text::syntax::{self, Code, Cursor, Dest, Form, WrittenOp, named_value};
use std::ops::Range;

impl Form {
    /// For a line that [`unmistakable`] or a short cut has recognized. Other languages have comments and
    /// closing braces too.
    #[inline]
    pub(super) fn is_unmistakable_in_plain_dump(self) -> bool {
        !matches!(self, Self::Comment | Self::Close)
    }
}

/// Recognizes the lines that can only be NIR, whatever stands before them.
pub fn unmistakable(text: &str) -> Option<Form> {
    let mut cursor = Cursor::new(text);
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return definition(cursor.word(), cursor).or_else(|| informal_definition(text));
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
        "impl" => {
            let has_name =
                cursor.untrimmed().starts_with([' ', '\t']) && !cursor.token().is_empty();
            (Form::Impl, has_name && opens_brace(cursor.rest()))
        }
        "block" => (Form::Block, cursor.block_label().is_some() && cursor.eat(":")),
        "if" => {
            cursor.eat("(");
            (Form::If, starts_with_value(cursor) && text.contains('{'))
        }
        "loop" => (Form::Loop, opens_brace(cursor.rest())),
        "intrinsic" => (Form::Instr(None), is_old_intrinsic(cursor)),
        _ if word.starts_with("cmat_call_") => (Form::Instr(None), text.contains('%')),
        _ if is_register_write(word, cursor.rest()) => (Form::Instr(None), text.contains("ssa_")),
        _ => return definition(word, cursor).or_else(|| informal_definition(text)),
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
        return is_alone.then_some(Form::Close).or_else(|| misspelt(text));
    } else if cursor.eat("@") {
        let name = cursor.word();
        let is_like_op = name.contains('_') || nearest_in(name, &ONE_WORD_INTRINSICS).is_some();
        return (is_like_op && (cursor.is_done() || cursor.eat("("))).then_some(Form::Instr(None));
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
        "if" if starts_with_value(cursor) => (Form::Suspect, true),
        "if" => {
            let has_condition = cursor.eat_ellipsis() || named_value(&mut cursor).is_some();
            (Form::If, has_condition && opens_brace(cursor.rest()))
        }
        // Mesa ends the header with this for a stage that has no fields of its own.
        "Unhandled" => (Form::Field, cursor.eat_word("stage") && cursor.number().is_some()),
        _ if is_register_write(word, cursor.rest()) => (Form::Instr(None), true),
        _ if word.parse::<Jump>().is_ok() => (Form::Jump, cursor.is_done()),
        // An intrinsic that lacks its `@`.
        _ if word.contains('_') && cursor.eat("(") && starts_with_value(cursor) => {
            (Form::Suspect, true)
        }
        _ => return misspelt(text).or_else(|| is_field(text).then_some(Form::Field)),
    };
    fits.then_some(form)
}

/// Those that stand alone in a line. Any other word after an `@` may be somebody's name.
const ONE_WORD_INTRINSICS: [&str; 4] = ["barrier", "discard", "demote", "terminate"];

fn misspelt(text: &str) -> Option<Form> {
    misspelt_keyword(text).map(|_| Form::Misspelt)
}

/// Where the slip is in `} esle {` or `decl_vra …`, and the keyword that would make the line NIR.
pub fn misspelt_keyword(text: &str) -> Option<(Range<usize>, &'static str)> {
    let mut cursor = Cursor::new(text);
    cursor.eat("}");
    let word = cursor.word();
    let range = cursor.position() - word.len()..cursor.position();
    let keyword = similar_keywords(word).find(|keyword| {
        let corrected = [&text[..range.start], keyword, &text[range.end..]].concat();
        unmistakable(&corrected).is_some() || corrected.parse::<Jump>().is_ok()
    })?;
    Some((range, keyword))
}

fn starts_with_value(mut cursor: Cursor) -> bool {
    let has_sigil = cursor.rest().starts_with('%') || cursor.rest().starts_with("ssa_");
    cursor.name().is_some() || has_sigil && named_value(&mut cursor).is_some()
}

/// `%7 = …` or `32 sum = …`. Other languages have such lines too, so all of it must read as NIR.
fn informal_definition(text: &str) -> Option<Form> {
    const LONGEST_DESTINATION: usize = 64;
    let equals = memchr::memchr(b'=', &text.as_bytes()[..text.len().min(LONGEST_DESTINATION)])?;
    let is_destination =
        text[..equals].bytes().all(|c| c.is_ascii_alphanumeric() || b"%_ \t".contains(&c));
    if !is_destination || !text[equals + 1..].starts_with(' ') {
        return None;
    }
    let code = &mut Code::default();
    let is_readable = syntax::parse_code(text, code).is_ok();
    let Some(Dest::Value { number, shape, .. }) = code.dest else { return None };
    // `x = ...` and `x = undefined` could be anything, and `%5 = OpLoad %3` is SPIR-V.
    let has_bare_name = code.objection.as_ref().is_some_and(|it| it.range.start < equals);
    let is_vague = match code.operation {
        _ if text[code.op.clone()].starts_with(|c: char| c.is_ascii_uppercase()) => true,
        WrittenOp::Const(_) => false,
        _ => has_bare_name && (code.operands.is_empty() || code.has_unknown_op()),
    };
    let is_nir = is_readable && (shape.is_some() || !is_vague);
    is_nir.then_some(Form::Informal(number))
}

/// Prose may start with the word `intrinsic` too.
fn is_old_intrinsic(mut cursor: Cursor) -> bool {
    let name = cursor.word();
    let is_known = || IntrinsicOp::named(name).is_some();
    if !cursor.eat("(") {
        return cursor.eat_ellipsis() && is_known();
    }
    !name.is_empty()
        && (starts_with_value(cursor) || name.contains('_') || cursor.eat(")") || is_known())
}

/// `32x4 %7 =` or `vec4 32 ssa_7 =`, of which `word` is the start.
#[inline]
fn definition(word: &str, mut cursor: Cursor) -> Option<Form> {
    match word.as_bytes() {
        [b'1' | b'8'] | [b'1' | b'8', b'x', ..] => {}
        [b'1', b'6', rest @ ..] | [b'3', b'2', rest @ ..] | [b'6', b'4', rest @ ..]
            if matches!(rest, [] | [b'x', ..]) => {}
        _ => {
            word.strip_prefix("vec")?.parse::<u8>().ok()?;
            cursor.number();
            cursor.divergence();
        }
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
        return (cursor.is_done() || cursor.eat_ellipsis()) && IntrinsicOp::named(name).is_some();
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
    cursor.is_done()
        || cursor.eat("(indirect")
        || cursor.name().is_some()
        || !cursor.word().is_empty() && cursor.eat("%")
}

/// Whether the rest of a line is `{`, perhaps with Mesa's hint before it or a remark after it.
pub fn opens_brace(rest: &str) -> bool {
    match rest.strip_prefix('{') {
        Some(after) => {
            let after = after.trim_start();
            !after.starts_with(char::is_alphanumeric) || form_of_piece(first_piece(after)).is_some()
        }
        None => rest.starts_with("//") && rest.ends_with('{'),
    }
}

/// The start of a text with several braces, as far as it would be one line in a dump.
pub fn first_piece(text: &str) -> &str {
    let is_closing = text.starts_with('}');
    let from = usize::from(is_closing);
    let end = text[from..].find(['{', '}', ';']).map_or(text.len(), |at| from + at);
    let opens = text[end..].starts_with('{');
    if is_closing && !(opens && matches!(text[from..end].trim(), "else" | "continue")) {
        return "}";
    }
    text[..end + usize::from(opens)].trim_ascii_end()
}

pub fn form_of_piece(piece: &str) -> Option<Form> {
    let form = unmistakable(piece).or_else(|| plain(piece));
    form.filter(|form| !matches!(form, Form::Field | Form::Blank | Form::StructListing))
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
