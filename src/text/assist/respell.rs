//! Rewrites code as a newcomer may write it, `%sum = fadd %a, %b;`, into NIR's spelling.

use super::words::{code_of, op_word, words};
use crate::ir::{IntrinsicOp, Shader, Shape};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Bytes of the text, and what replaces them.
pub type Splice = (Range<usize>, String);

#[derive(Default)]
struct Respeller {
    numbers: FxHashMap<String, u64>,
    next_number: u64,
    /// What it has done, for the fix's title.
    deeds: Vec<&'static str>,
}

/// A title, and a splice for each line that changes. New values count from `next_number`, and have the
/// sizes that reading the text gave them in `shader`.
pub fn respell(text: &str, shader: &Shader, next_number: u64) -> (String, Vec<Splice>) {
    let shapes: FxHashMap<_, _> =
        shader.code().map(|(_, instr)| (instr.span.start as usize, instr.shape())).collect();
    let mut respeller = Respeller { next_number, ..Respeller::default() };
    let mut splices = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let code = code_of(line).trim();
        let at = start + line.len() - line.trim_start().len();
        if let Some(new) = respeller.line(code, shapes.get(&at).copied()).filter(|new| new != code)
        {
            splices.push((at..at + code.len(), new));
        }
        start += line.len();
    }
    (format!("Spell it as NIR: {}", respeller.deeds.join(", ")), splices)
}

impl Respeller {
    /// Nothing for a line that does not look like code.
    fn line(&mut self, code: &str, shape: Option<Shape>) -> Option<String> {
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
            line = format!("{} {line}", shape.unwrap_or(Shape::scalar(32)));
            self.did("add sizes");
        }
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

    fn did(&mut self, deed: &'static str) {
        if !self.deeds.contains(&deed) {
            self.deeds.push(deed);
        }
    }
}
