//! Rewrites code as a newcomer may write it, `%sum = fadd %a, %b;`, into NIR's spelling.

use super::words::{code_of, op_word, words};
use crate::ir::{AluOp, IntrinsicOp, Shape};
use crate::text::syntax::Form;
use crate::text::syntax::{self, Cursor, Operation, Statement};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Bytes of the text, and what replaces them.
pub type Splice = (Range<usize>, String);

#[derive(Default)]
struct Respeller {
    numbers: FxHashMap<String, u64>,
    next_number: u64,
    shapes: FxHashMap<u64, Shape>,
    /// What it has done, for the fix's title.
    deeds: Vec<&'static str>,
}

/// A title, and a splice for each line that changes. New values count from `next_number`.
pub fn respell(text: &str, next_number: u64) -> (String, Vec<Splice>) {
    let mut respeller = Respeller { next_number, ..Respeller::default() };
    let mut splices = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let code = code_of(line).trim();
        if let Some(new) = respeller.line(code).filter(|new| new != code) {
            let at = start + line.len() - line.trim_start().len();
            splices.push((at..at + code.len(), new));
        }
        start += line.len();
    }
    (format!("Spell it as NIR: {}", respeller.deeds.join(", ")), splices)
}

impl Respeller {
    /// Nothing for a line that does not look like code.
    fn line(&mut self, code: &str) -> Option<String> {
        let (_, op) = op_word(code)?;
        let is_intrinsic = IntrinsicOp::named(op).is_some();
        let defines = code
            .split_once(" = ")
            .is_some_and(|(left, _)| words(left).count() < 3 && left.contains('%'));
        if !(defines || is_intrinsic && code.contains('(') || op == "if" && code.contains('%')) {
            return None;
        }
        let mut line = self.number_values(code);
        if line.ends_with(';') {
            line.pop();
            self.did("drop `;`");
        }
        if op == "if" && line.starts_with("if (%") {
            line = line.replacen('(', "", 1).replacen(')', "", 1);
            self.did("drop the parentheses of `if`");
        }
        if is_intrinsic && !line.contains('@') && !line.contains("intrinsic ") {
            line.insert(op_word(&line)?.0, '@');
            self.did("put `@` before intrinsics");
        }
        if defines && line.starts_with('%') {
            line = format!("{} {line}", self.infer_shape(&line).unwrap_or(Shape::scalar(32)));
            self.did("add sizes");
        }
        let cursor = &mut Cursor::new(&line);
        self.shapes.extend(
            syntax::shape(cursor).ok().and_then(|shape| Some((cursor.value_number()?, shape))),
        );
        Some(line)
    }

    fn number_values(&mut self, code: &str) -> String {
        let is_named = |word: &str| {
            word.strip_prefix('%').is_some_and(|name| name.starts_with(char::is_alphabetic))
        };
        let (mut line, mut copied) = (String::new(), 0);
        for (at, word) in words(code).filter(|(_, word)| is_named(word)) {
            let fresh = self.next_number + self.numbers.len() as u64;
            line += &format!(
                "{}%{}",
                &code[copied..at],
                self.numbers.entry(word.into()).or_insert(fresh)
            );
            copied = at + word.len();
            self.did("number the values");
        }
        line + &code[copied..]
    }

    /// The size that an op's signature and the sizes of its operands imply.
    fn infer_shape(&self, line: &str) -> Option<Shape> {
        let sized = format!("32 {line}");
        let Statement::Code(code) = syntax::parse(Form::Suspect, &sized).ok()?.statement else {
            return None;
        };
        let shape_of = |operand: &syntax::Operand| {
            let syntax::Name::Value(number) = operand.name else { return None };
            let shape = *self.shapes.get(&number)?;
            let picked = u8::try_from(
                operand.suffix.len().checked_sub(1).unwrap_or(shape.components.into()),
            );
            Some(Shape::new(shape.bits, picked.ok()?))
        };
        match &code.operation {
            Operation::Phi(_) => code.operands.iter().find_map(shape_of),
            Operation::Const(literals) => {
                let bits = if matches!(*literals.first()?, "true" | "false") { 1 } else { 32 };
                Some(Shape::new(bits, literals.len().try_into().ok()?))
            }
            _ => {
                let info = AluOp::named(op_word(line)?.1).map(AluOp::info)?;
                let known = || {
                    code.operands
                        .iter()
                        .zip(info.operands)
                        .filter_map(|(operand, ty)| Some((shape_of(operand)?, ty)))
                };
                let bits = known().find(|(_, ty)| ty.bits.is_none()).map(|(shape, _)| shape.bits);
                let components = known().next().map(|(shape, _)| shape.components);
                Some(Shape::new(
                    info.result.bits.or(bits).unwrap_or(32),
                    info.result.components.or(components).unwrap_or(1),
                ))
            }
        }
    }

    fn did(&mut self, deed: &'static str) {
        if !self.deeds.contains(&deed) {
            self.deeds.push(deed);
        }
    }
}
