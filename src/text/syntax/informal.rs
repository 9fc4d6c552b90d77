//! What people write when they quote NIR from memory: names and literals as operands, `...` for what
//! does not matter, and words after an instruction. Mesa's own lines never get here.

use super::cursor::is_in_word;
use super::{
    Code, Cursor, Dest, Operand, OperandName, Result, SyntaxError, WrittenOp, parse_literal,
};
use crate::ir::{IntrinsicOp, Kind, Tex};
use std::ops::Range;

/// No written number reaches this.
const FIRST_NAMED: u64 = 1 << 63;

/// Whether a value's number only stands in for its name.
pub fn is_named(number: u64) -> bool {
    number >= FIRST_NAMED
}

/// Takes `%sum`, `ssa_sum` or `sum`. Returns the word, and its FNV hash to serve as a number.
pub fn named_value<'a>(cursor: &mut Cursor<'a>) -> Option<(u64, &'a str)> {
    cursor.attempt(|cursor| {
        let is_bare = !cursor.eat("%") && !cursor.eat("ssa_");
        let word = cursor.take_while(is_in_word);
        // In a torn line of an old dump, `ss` is no name. Only the line's start is searched, since a long
        // line may have a million words.
        let end = cursor.consumed().floor_char_boundary(1000);
        let is_cut =
            is_bare && "ssa".starts_with(word) && cursor.consumed()[..end].contains("ssa_");
        let is_register = is_bare && Cursor::new(word).name().is_some();
        let is_name =
            word.starts_with(|c: char| c.is_ascii_alphabetic()) && !is_cut && !is_register;
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        is_name
            .then(|| (FIRST_NAMED | word.bytes().fold(0xcbf2_9ce4_8422_2325, mix) << 2 >> 2, word))
    })
}

/// Takes `0.25`, `-1`, `2.0f` or `true`, and returns it without C's suffix.
pub fn literal<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    cursor.attempt(|cursor| {
        cursor.rest();
        let token = cursor.take_while(|byte| is_in_word(byte) || b".+-".contains(byte));
        let suffixes: &[char] = if token.contains('.') { &['f'] } else { &['u', 'U'] };
        let token = token.strip_suffix(suffixes).unwrap_or(token);
        parse_literal(token, 64).map(|_| token)
    })
}

/// A literal, a name or `...`.
#[cold]
pub fn operand<'a>(cursor: &mut Cursor<'a>) -> Result<Operand<'a>> {
    let start = cursor.position();
    let (name, shown_constant, suffix) = if cursor.eat_ellipsis() {
        (OperandName::LeftOut, "", "")
    } else if let Some(literal) = literal(cursor) {
        (OperandName::Literal, literal, "")
    } else if let Some((number, _)) = named_value(cursor) {
        (OperandName::Value(number), "", cursor.suffix())
    } else {
        return Err(cursor.expected("an operand such as `%7`"));
    };
    Ok(Operand { suffix, shown_constant, ..simple(name, start..cursor.position()) })
}

fn simple<'a>(name: OperandName, range: Range<usize>) -> Operand<'a> {
    Operand {
        name,
        range,
        suffix: "",
        shown_constant: "",
        element: (0, None),
        modifiers: [None; 2],
    }
}

impl Operand<'_> {
    #[inline]
    pub(super) fn is_informal(&self) -> bool {
        !matches!(self.name, OperandName::Value(..FIRST_NAMED) | OperandName::Register(_))
    }

    /// Whether it has no sigil, so that any word of other output could be taken for it.
    pub(super) fn is_bare(&self, line: &str) -> bool {
        let text = &line[self.range.clone()];
        self.is_informal() && !text.starts_with(['%', '.', '[', '<']) && !text.starts_with("ssa_")
    }
}

impl Code<'_> {
    pub fn has_unknown_op(&self) -> bool {
        match &self.operation {
            WrittenOp::Intrinsic(name, _) => IntrinsicOp::named(name).is_none(),
            WrittenOp::Ready(kind) | WrittenOp::Saturated(kind) => matches!(kind, Kind::Unknown(_)),
            _ => false,
        }
    }

    pub(super) fn warn(&mut self, range: Range<usize>, message: impl Into<String>) {
        self.warnings.push(SyntaxError { range, message: message.into() });
    }

    /// The number of operands that its op takes, if that is known and at least `least`.
    fn operand_count(&self, least: usize) -> Option<usize> {
        let op = match &self.operation {
            WrittenOp::Ready(Kind::Alu(op, _)) | WrittenOp::Saturated(Kind::Alu(op, _)) => {
                return Some(op.info().operands.len()).filter(|&count| count >= least);
            }
            WrittenOp::Ready(Kind::Intrinsic(op, _)) => *op,
            WrittenOp::Intrinsic(name, _) => IntrinsicOp::named(name)?,
            _ => return None,
        };
        op.info().forms.iter().map(|form| form.len()).find(|&count| count >= least)
    }
}

/// Decides on a line with informal operands, or with `...` at its end.
#[cold]
pub fn settle(cursor: &mut Cursor, code: &mut Code) -> Result<()> {
    let line = cursor.consumed();
    for operand in code.operands.iter().filter(|operand| operand.is_bare(line)) {
        let message = format!(
            "expected an operand such as `%7`, found `{:.24}`",
            &line[operand.range.clone()]
        );
        let error = SyntaxError { range: operand.range.clone(), message };
        // After an unknown op, this is more likely another language or a torn line.
        if code.has_unknown_op() {
            return Err(error);
        } else if operand.name != OperandName::Literal {
            code.objection.get_or_insert(error);
        }
    }
    let start = cursor.position();
    let ends_in_dots = cursor.eat_ellipsis();
    let first_gap = code.operands.iter().position(|operand| operand.name == OperandName::LeftOut);
    let dots = match first_gap {
        Some(index) => code.operands[index].range.clone(),
        None if ends_in_dots => cursor.error_from(start, "").range,
        None => return Ok(()),
    };
    if matches!(code.operation, WrittenOp::Phi(_)) {
        leave_out(code);
        return Ok(());
    }
    // The first `...` stands for as many operands as the op lacks.
    let others = code.operands.len() - usize::from(first_gap.is_some());
    if let Some(count) = code.operand_count(others) {
        let index = first_gap.unwrap_or(others);
        code.operands.drain(index..index + usize::from(first_gap.is_some()));
        (others..count)
            .for_each(|_| code.operands.insert(index, simple(OperandName::LeftOut, dots.clone())));
    }
    let message = match code.operands.iter().any(|operand| operand.name == OperandName::LeftOut) {
        true => "this line is shortened; each operand that is left out is taken as an input",
        false => "this line is shortened; what is left out is taken as not set",
    };
    code.is_shortened = true;
    code.warn(dots, message);
    Ok(())
}

/// Whether a line that cannot be read only hides a value behind `...`, and has no other effect.
pub fn hides_its_value(line: &str, code: &Code) -> bool {
    let op = &line[code.op.clone()];
    let is_pure = ["load_const", "phi"].contains(&op) || op.starts_with("deref_") || Tex::is_op(op);
    let rest = line[code.op.end..].split("//").next().unwrap_or_default();
    matches!(code.dest, Some(Dest::Value { .. })) && is_pure && rest.contains("...")
}

pub fn leave_out(code: &mut Code) {
    code.operands.clear();
    (code.operation, code.is_shortened) = (WrittenOp::LeftOut, true);
}

/// Whether the rest of a line is the rest of a sentence, and not other output that has torn it.
pub fn is_prose(mut cursor: Cursor, code: &Code) -> bool {
    let line = cursor.consumed().trim_ascii_end();
    let ends_clearly = line.ends_with(')')
        || !code.has_unknown_op() && !code.operands.last().is_some_and(|last| last.is_bare(line));
    let is_instruction = !matches!(code.operation, WrittenOp::Ready(Kind::If | Kind::Loop { .. }));
    let is_apart = cursor.eat(",") || line.len() < cursor.position();
    let word = cursor.word();
    let is_word = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    // `MESA: warning` is how other output starts.
    is_instruction && ends_clearly && is_apart && is_word && !cursor.eat(":")
}
