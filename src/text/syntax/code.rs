//! Instructions, and the lines that open an `if` or a `loop`.

use super::cursor::single_spaced;
use super::informal::{self, named_value};
use super::operand::operand;
use super::types::shape;
use super::{Code, Cursor, Dest, Result, WrittenOp, deref, intrinsic, legacy, literal};
use crate::ir::{AluFlags, AluOp, Call, IntrinsicOp, Jump, Kind, Tex, TexOp};
use std::sync::Arc;

pub fn parse<'a>(cursor: &mut Cursor<'a>, code: &mut Code<'a>) -> Result<()> {
    let divergent = cursor.divergence();
    code.is_old = cursor.rest().starts_with(['v', 'r', 's']);
    code.dest = destination(cursor, divergent, code)?;

    let start = cursor.position();
    let result_type = cursor.parenthesized_if(|_| true);
    let is_intrinsic = cursor.eat("@");
    let name = cursor.word();
    code.op = cursor.position() - name.len()..cursor.position();
    code.operation = match (name, code.dest.is_some()) {
        ("", true) if result_type == Some("...") || cursor.eat_ellipsis() => {
            code.is_shortened = true;
            WrittenOp::LeftOut
        }
        ("", _) => return Err(cursor.expected("an op")),
        _ if is_intrinsic => intrinsic::parse(cursor, name, code)?,
        ("intrinsic", _) => legacy::intrinsic(cursor, code)?,
        ("load_const", true) => constant(cursor, code)?,
        ("undefined" | "undef", true) => WrittenOp::Ready(Kind::Undef),
        ("phi", true) => phi(cursor, code)?,
        (_, true) if name.starts_with("deref_") => return deref::parse(cursor, name, code),
        (_, true) if result_type.is_some() || Tex::is_op(name) => {
            tex(cursor, name, result_type, code)?
        }
        (_, true) => alu(cursor, name, code)?,
        (_, false) if name == "call" || name.starts_with("cmat_call_") => call(cursor, name, code)?,
        ("if", false) => {
            let has_parentheses = cursor.eat("(");
            code.operands.push(operand(cursor)?);
            cursor.expect(if has_parentheses { ")" } else { "" })?;
            return opening_brace(cursor, Kind::If, code);
        }
        ("loop", false) => return opening_brace(cursor, Kind::Loop { divergent }, code),
        ("goto", false) => {
            let message =
                "`goto` is unstructured control flow; take a dump from after nir_lower_goto_ifs";
            return Err(cursor.error_from(start, message));
        }
        (_, false) => match name.parse::<Jump>() {
            Ok(jump) => WrittenOp::Ready(Kind::Jump(jump)),
            Err(_) if IntrinsicOp::named(name).is_some() => unmarked_intrinsic(cursor, name, code)?,
            Err(_) => return Err(cursor.error_from(start, "expected an instruction")),
        },
    };
    if cursor.eat("//") {
        code.comment = Some(cursor.take_rest());
    }
    Ok(())
}

/// `32x4 %7 =`, `vec4 32 ssa_7 =` or `r0.xy =`. People leave out the size, and name the value.
fn destination<'a>(
    cursor: &mut Cursor<'a>,
    divergent: Option<bool>,
    code: &mut Code<'a>,
) -> Result<Option<Dest<'a>>> {
    let shape = match cursor.rest().as_bytes() {
        [b'0'..=b'9', ..] | [b'v', b'e', b'c', b'0'..=b'9', ..] => Some(shape(cursor)?),
        [b'@', ..] => return Ok(None),
        [b'r', ..] if { *cursor }.name().is_some() => {
            let register = operand(cursor)?;
            cursor.expect("=")?;
            return Ok(Some(Dest::Register(Box::new(register))));
        }
        _ => None,
    };
    let divergent = divergent.or(cursor.divergence());
    let before = *cursor;
    let (number, name) = match cursor.value_number() {
        Some(number) => (number, cursor.suffix()),
        None => {
            let has_sigil = cursor.rest().starts_with('%') || cursor.rest().starts_with("ssa_");
            let error = || before.expected("a value such as `%7`");
            match named_value(cursor).filter(|_| has_sigil || cursor.rest().starts_with('=')) {
                Some(named) if has_sigil => named,
                Some(named) => {
                    code.objection = Some(error());
                    named
                }
                None if has_sigil || shape.is_some() => return Err(error()),
                None => {
                    *cursor = before;
                    return Ok(None);
                }
            }
        }
    };
    cursor.expect("=")?;
    Ok(Some(Dest::Value { number, shape, divergent, name }))
}

fn unmarked_intrinsic<'a>(
    cursor: &mut Cursor<'a>,
    name: &'a str,
    code: &mut Code<'a>,
) -> Result<WrittenOp<'a>> {
    code.warn(code.op.clone(), format!("an intrinsic starts with `@`; this is taken as `@{name}`"));
    intrinsic::parse(cursor, name, code)
}

fn constant<'a>(cursor: &mut Cursor<'a>, code: &mut Code<'a>) -> Result<WrittenOp<'a>> {
    let (literals, readings) = literal::parse_list(cursor)?;
    if literals.iter().any(|literal| literal.ends_with("...")) {
        return Err(cursor.error_from(code.op.end, "this constant is cut short"));
    }
    if let Some(Dest::Value { shape: Some(shape), .. }) = code.dest
        && !readings.is_empty()
    {
        code.doubt = literal::doubt(literals[0], readings, shape.bits);
    }
    Ok(WrittenOp::Const(literals))
}

fn phi<'a>(cursor: &mut Cursor<'a>, code: &mut Code<'a>) -> Result<WrittenOp<'a>> {
    let mut labels = smallvec::SmallVec::new();
    let has_labels = { *cursor }.block_label().is_some();
    while code.operands.is_empty() && !cursor.is_done() || cursor.eat(",") {
        if has_labels {
            labels
                .push(cursor.block_label().ok_or_else(|| cursor.expected("a block such as `b1`"))?);
            cursor.expect(":")?;
        }
        code.operands.push(operand(cursor)?);
    }
    Ok(WrittenOp::Phi(labels))
}

fn alu<'a>(cursor: &mut Cursor<'a>, name: &'a str, code: &mut Code<'a>) -> Result<WrittenOp<'a>> {
    let op = if code.is_old { legacy::alu_op(name, code) } else { AluOp::named(name) };
    if op.is_none()
        && IntrinsicOp::named(name).is_some()
        && (cursor.is_done() || cursor.rest().starts_with('('))
    {
        return unmarked_intrinsic(cursor, name, code);
    }
    let (mut flags, is_saturated) = op_flags(cursor)?;
    let count = op.map_or(usize::MAX, |op| op.info().operands.len());
    while code.operands.is_empty() || eat_comma(cursor, code.operands.len() >= count) {
        if cursor.rest().starts_with('%') || informal::literal(&mut { *cursor }).is_some() {
            code.operands.push(operand(cursor)?);
        } else {
            let is_float = legacy::has_float_modifiers(name, op, code.operands.len());
            code.operands.push(legacy::modified_operand(cursor, is_float)?);
        }
    }
    if cursor.eat("//") {
        code.comment = Some(take_flags(cursor.take_rest(), &mut flags));
    }
    let kind = op.map_or_else(|| Kind::alu_named(name, flags), |op| Kind::Alu(op, flags));
    Ok(if is_saturated { WrittenOp::Saturated(kind) } else { WrittenOp::Ready(kind) })
}

/// The `!` or `.nsw` after an op's name, and whether there is a `.sat`.
#[inline]
pub fn op_flags(cursor: &mut Cursor) -> Result<(AluFlags, bool)> {
    let mut flags = if cursor.eat("!") { AluFlags::EXACT } else { AluFlags::empty() };
    let mut is_saturated = false;
    let start = cursor.position();
    for flag in cursor.suffix().strip_prefix('.').into_iter().flat_map(|flags| flags.split('.')) {
        match flag {
            "nsw" => flags |= AluFlags::NO_SIGNED_WRAP,
            "nuw" => flags |= AluFlags::NO_UNSIGNED_WRAP,
            "sat" => is_saturated = true,
            _ => {
                return Err(cursor.error_from(start, "an op's flags are `.nsw`, `.nuw` and `.sat`"));
            }
        }
    }
    Ok((flags, is_saturated))
}

/// After an op's last operand, a comma and several words go on with a sentence.
#[inline]
fn eat_comma(cursor: &mut Cursor, has_all_operands: bool) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|c| c.is_ascii_alphabetic());
    let is_sentence = |mut ahead: Cursor| is_word(ahead.word()) && !ahead.word().is_empty();
    let take =
        |c: &mut Cursor| (c.eat(",") && !(has_all_operands && is_sentence(*c))).then_some(());
    cursor.attempt(take).is_some()
}

/// Mesa 26 prints flags as a comment: `// exact, preserve:sz,inf`. Returns the rest of the comment.
pub fn take_flags<'a>(mut comment: &'a str, flags: &mut AluFlags) -> &'a str {
    let named = |table: &[(AluFlags, &str)], word| {
        table.iter().find(|(_, name)| *name == word).map(|&(flag, _)| flag)
    };
    loop {
        let (item, rest) = comment.split_once(", ").unwrap_or((comment, ""));
        let found = match item.strip_prefix("preserve:") {
            Some(list) => list.split(',').map(|word| named(&AluFlags::PRESERVED, word)).collect(),
            None => named(&AluFlags::EXACTNESS, item),
        };
        let Some(found) = found else { return comment };
        (*flags, comment) = (*flags | found, rest);
    }
}

fn tex<'a>(
    cursor: &mut Cursor<'a>,
    op: &str,
    result_type: Option<&str>,
    code: &mut Code<'a>,
) -> Result<WrittenOp<'a>> {
    let (name, op) = match cursor.eat("(pre-dispatchable)") {
        true => ("tex (pre-dispatchable)", Some(TexOp::TexPrefetch)),
        false => (op, op.parse().ok()),
    };
    let is_operand = |mut ahead: Cursor| {
        ahead.name().is_some() || named_value(&mut ahead).is_some() && ahead.eat("(")
    };
    let mut roles = Vec::new();
    while is_operand(*cursor) {
        code.operands.push(operand(cursor)?);
        roles.push(cursor.parenthesized("the operand's role, such as `(coord)`")?.into());
        cursor.eat(",");
    }
    let start = cursor.position();
    let settings =
        cursor.take_while(|byte| !b"/<#\"`".contains(byte)).trim_matches([' ', '\t', ',']);
    if settings.contains('%') || settings.contains("ssa_") {
        return Err(cursor.error_from(start, "expected an operand such as `%7 (coord)`"));
    }
    if settings.matches('(').count() != settings.matches(')').count() {
        return Err(cursor.error_from(start, "this texture instruction is cut short"));
    } else if settings.contains("...") {
        code.is_shortened = true;
        let message = "this line is shortened; it is taken to have only the operands that it shows";
        code.warn(cursor.error_from(start, "").range, message);
    }
    let (result_type, settings) = (result_type.map(Into::into), single_spaced(settings).into());
    Ok(WrittenOp::Ready(Kind::Tex(Arc::new(Tex {
        name: name.into(),
        op,
        result_type,
        roles,
        settings,
    }))))
}

fn call<'a>(cursor: &mut Cursor<'a>, op: &str, code: &mut Code<'a>) -> Result<WrittenOp<'a>> {
    if cursor.is_done() {
        return Err(cursor.expected("a function's name"));
    }
    // Some of the matrix ops need no callee.
    let callee = if cursor.rest().starts_with('%') && op != "call" { "" } else { cursor.token() };
    let is_indirect = cursor.eat("(indirect");
    let mut call =
        Call { op: op.into(), is_indirect, callee: callee.into(), parameters: Vec::new() };
    if is_indirect {
        call.parameters.push(Default::default());
        code.operands.push(operand(cursor)?);
        cursor.expect(")")?;
    }
    while code.operands.len() == usize::from(is_indirect) && !cursor.is_done() || cursor.eat(",") {
        let mut ahead = *cursor;
        let is_named = !ahead.token().ends_with(',') && ahead.name().is_some();
        call.parameters.push(if is_named { cursor.token().into() } else { Default::default() });
        code.operands.push(operand(cursor)?);
    }
    Ok(WrittenOp::Ready(Kind::Call(Arc::new(call))))
}

/// `{`, or Mesa's `// flatten {`.
fn opening_brace<'a>(cursor: &mut Cursor<'a>, kind: Kind, code: &mut Code<'a>) -> Result<()> {
    if cursor.rest().starts_with("//") && cursor.rest().ends_with('{') {
        code.comment = Some(cursor.take_rest().trim_matches(['/', ' ', '{']));
    } else {
        cursor.expect("{")?;
    }
    code.operation = WrittenOp::Ready(kind);
    Ok(())
}
