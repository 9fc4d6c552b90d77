//! Instructions, and the lines that open an `if` or a `loop`.

use super::cursor::single_spaced;
use super::operand::{operand, operand_list};
use super::types::shape;
use super::{Code, Cursor, Dest, Name, Operation, Result, deref, legacy, literal};
use crate::ir::{AluFlags, AluOp, Call, Jump, Kind, Tex};
use std::sync::Arc;

pub fn parse<'a>(cursor: &mut Cursor<'a>, code: &mut Code<'a>) -> Result<()> {
    let divergent = cursor.divergence();
    code.is_old = cursor.rest().starts_with(['v', 'r']);
    code.dest = destination(cursor, divergent)?;

    let start = cursor.position();
    let result_type = cursor.parenthesized_if(|_| true);
    let is_intrinsic = cursor.eat("@");
    let name = cursor.word();
    code.operation = match (name, code.dest.is_some()) {
        ("", _) => return Err(cursor.expected("an op")),
        _ if is_intrinsic => intrinsic(cursor, name, code)?,
        ("intrinsic", _) => legacy::intrinsic(cursor, code)?,
        ("load_const", true) => constant(cursor, code)?,
        ("undefined" | "undef", true) => Operation::Ready(Kind::Undef),
        ("phi", true) => phi(cursor, code)?,
        (_, true) if name.starts_with("deref_") => return deref::parse(cursor, name, code),
        (_, true) if result_type.is_some() || Tex::is_op(name) => {
            tex(cursor, name, result_type, code)?
        }
        (_, true) => alu(cursor, name, code)?,
        ("call", false) => call(cursor, code)?,
        ("if", false) => {
            code.operands.push(operand(cursor)?);
            return opening_brace(cursor, Kind::If, code);
        }
        ("loop", false) => return opening_brace(cursor, Kind::Loop { divergent }, code),
        ("goto", false) => {
            let message =
                "`goto` is unstructured control flow; take a dump from after nir_lower_goto_ifs";
            return Err(cursor.error_from(start, message));
        }
        (_, false) => {
            let jump = name
                .parse::<Jump>()
                .map_err(|_| cursor.error_from(start, "expected an instruction"))?;
            Operation::Ready(Kind::Jump(jump))
        }
    };
    if cursor.eat("//") {
        code.comment = Some(cursor.take_rest());
    }
    Ok(())
}

/// `32x4 %7 =`, `vec4 32 ssa_7 =` or `r0.xy =`.
fn destination<'a>(cursor: &mut Cursor<'a>, divergent: Option<bool>) -> Result<Option<Dest<'a>>> {
    let starts_with_size = cursor.rest().starts_with(|c: char| c.is_ascii_digit() || c == 'v');
    let name = if starts_with_size { None } else { { *cursor }.name() };
    let dest = match name {
        Some(Name::Register(_)) => Dest::Register(Box::new(operand(cursor)?)),
        Some(Name::Value(_)) => {
            return Err(cursor.expected("the value's size first (as in `32x4 %7 = …`)"));
        }
        None if starts_with_size || cursor.rest().starts_with('%') => {
            let shape = shape(cursor)?;
            let divergent = divergent.or(cursor.divergence());
            let number =
                cursor.value_number().ok_or_else(|| cursor.expected("a value such as `%7`"))?;
            Dest::Value { number, shape, divergent, debug_name: cursor.suffix() }
        }
        None => return Ok(None),
    };
    cursor.expect("=")?;
    Ok(Some(dest))
}

fn intrinsic<'a>(
    cursor: &mut Cursor<'a>,
    name: &'a str,
    code: &mut Code<'a>,
) -> Result<Operation<'a>> {
    // Newer releases leave an empty list out, so the first one may hold the indices.
    let mut ahead = *cursor;
    if ahead.eat("(") && !ahead.rest().starts_with(|c: char| c.is_ascii_lowercase()) {
        operand_list(cursor, code)?;
    }
    let start = cursor.position();
    let indices = if cursor.rest().starts_with('(') {
        cursor.parenthesized("the list of indices")?
    } else {
        ""
    };
    if code.operands.is_empty() && indices.starts_with(|c: char| !c.is_ascii_lowercase()) {
        return Err(cursor.error_from(start, "expected indices such as `(base=0)`"));
    }
    Ok(Operation::Intrinsic(name, indices))
}

fn constant<'a>(cursor: &mut Cursor<'a>, code: &mut Code<'a>) -> Result<Operation<'a>> {
    let (literals, readings) = literal::parse_list(cursor)?;
    if let Some(Dest::Value { shape, .. }) = code.dest.as_ref().filter(|_| !readings.is_empty()) {
        code.doubt = literal::doubt(literals[0], readings, shape.bits);
    }
    Ok(Operation::Const(literals))
}

fn phi<'a>(cursor: &mut Cursor<'a>, code: &mut Code<'a>) -> Result<Operation<'a>> {
    let mut labels = smallvec::SmallVec::new();
    let has_labels = { *cursor }.name().is_none();
    while code.operands.is_empty() && !cursor.is_done() || cursor.eat(",") {
        if has_labels {
            labels
                .push(cursor.block_label().ok_or_else(|| cursor.expected("a block such as `b1`"))?);
            cursor.expect(":")?;
        }
        code.operands.push(operand(cursor)?);
    }
    Ok(Operation::Phi(labels))
}

fn alu<'a>(cursor: &mut Cursor<'a>, name: &str, code: &mut Code<'a>) -> Result<Operation<'a>> {
    let op = if code.is_old { legacy::alu_op(name, code) } else { AluOp::named(name) };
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
    while code.operands.is_empty() || cursor.eat(",") {
        if cursor.rest().starts_with('%') {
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
    Ok(if is_saturated { Operation::Saturated(kind) } else { Operation::Ready(kind) })
}

/// Mesa 26 prints flags as a comment: `// exact, preserve:sz,inf`. Returns the rest of the comment.
fn take_flags<'a>(mut comment: &'a str, flags: &mut AluFlags) -> &'a str {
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
) -> Result<Operation<'a>> {
    let mut roles = Vec::new();
    while { *cursor }.name().is_some() {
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
    if settings.contains("...") || settings.matches('(').count() != settings.matches(')').count() {
        return Err(cursor.error_from(start, "this texture instruction is cut short"));
    }
    let (result_type, settings) = (result_type.map(Into::into), single_spaced(settings).into());
    Ok(Operation::Ready(Kind::Tex(Arc::new(Tex {
        name: op.into(),
        op: op.parse().ok(),
        result_type,
        roles,
        settings,
    }))))
}

fn call<'a>(cursor: &mut Cursor<'a>, code: &mut Code<'a>) -> Result<Operation<'a>> {
    if cursor.is_done() {
        return Err(cursor.expected("a function's name"));
    }
    let mut call = Call { callee: cursor.token().into(), parameters: Vec::new() };
    while code.operands.is_empty() && !cursor.is_done() || cursor.eat(",") {
        let mut ahead = *cursor;
        let is_named = !ahead.token().ends_with(',') && ahead.name().is_some();
        call.parameters.push(if is_named { cursor.token().into() } else { Default::default() });
        code.operands.push(operand(cursor)?);
    }
    Ok(Operation::Ready(Kind::Call(Arc::new(call))))
}

/// `{`, or Mesa's `// flatten {`.
fn opening_brace<'a>(cursor: &mut Cursor<'a>, kind: Kind, code: &mut Code<'a>) -> Result<()> {
    if cursor.rest().starts_with("//") && cursor.rest().ends_with('{') {
        code.comment = Some(cursor.take_rest().trim_matches(['/', ' ', '{']));
    } else {
        cursor.expect("{")?;
    }
    code.operation = Operation::Ready(kind);
    Ok(())
}
