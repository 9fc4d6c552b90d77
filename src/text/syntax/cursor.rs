//! Takes words, numbers and brackets off the front of a line.
//!
//! There is no token list, because what counts as one word depends on where it stands:
//! `packed:a[0],b` is a variable's name.

use std::{borrow::Cow, ops::Range};

#[derive(Debug)]
pub struct SyntaxError {
    pub range: Range<usize>,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, SyntaxError>;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a str,
    /// The end of `text` that has not been taken.
    left: &'a str,
}

/// `%7` and `ssa_7` are values. Old dumps also have registers: `r7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandName {
    Value(u64),
    Register(u64),
    /// People write `0.25` as an operand.
    Literal,
    /// They also write `...` for any number of operands.
    LeftOut,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, left: text }
    }

    pub fn position(&self) -> usize {
        self.text.len() - self.left.len()
    }

    pub fn consumed(&self) -> &'a str {
        &self.text[..self.position()]
    }

    pub fn untrimmed(&self) -> &'a str {
        self.left
    }

    /// What is left, after any spaces and `/* comments */`.
    #[inline(always)]
    pub fn rest(&mut self) -> &'a str {
        // Most words and numbers are ruled out by one comparison.
        if self.left.as_bytes().first().is_some_and(|&byte| byte <= b'/') {
            self.left = self.left.trim_ascii_start();
            if let [b'/', b'*', ..] = self.left.as_bytes() {
                self.skip_comments();
            }
        }
        self.left
    }

    #[cold]
    fn skip_comments(&mut self) {
        while let Some((_, after)) = self.left.strip_prefix("/*").and_then(|c| c.split_once("*/")) {
            self.left = after.trim_ascii_start();
        }
    }

    pub fn take_rest(&mut self) -> &'a str {
        std::mem::take(&mut self.left).trim_ascii_start()
    }

    /// Whether only comments are left.
    pub fn is_done(&mut self) -> bool {
        matches!(self.rest().as_bytes(), [] | [b'/', b'/', ..])
    }

    #[inline(always)]
    pub fn eat(&mut self, expected: &str) -> bool {
        // Built for size, `starts_with` is a call. The first byte nearly always settles it.
        let rest = self.rest();
        let is_there = expected.is_empty()
            || rest.as_bytes().first() == expected.as_bytes().first()
                && (expected.len() == 1 || rest.starts_with(expected));
        if is_there {
            self.left = &rest[expected.len()..];
        }
        is_there
    }

    #[inline]
    pub fn expect(&mut self, expected: &str) -> Result<()> {
        if self.eat(expected) { Ok(()) } else { Err(self.lacks(expected)) }
    }

    #[cold]
    fn lacks(&self, symbol: &str) -> SyntaxError {
        self.expected(&format!("`{symbol}`"))
    }

    /// Runs `parse`, and goes back if it finds nothing.
    #[inline(always)]
    pub fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.left;
        let result = parse(self);
        if result.is_none() {
            self.left = start;
        }
        result
    }

    /// Takes bytes from right here. `accept` must treat all non-ASCII bytes alike.
    pub fn take_while(&mut self, accept: impl FnMut(&u8) -> bool) -> &'a str {
        self.take(self.left.bytes().take_while(accept).count())
    }

    #[inline(always)]
    pub fn take(&mut self, length: usize) -> &'a str {
        let (taken, left) = self.left.split_at(length);
        self.left = left;
        taken
    }

    /// Takes so many bytes, as a cursor of their own. Its positions are those of this one.
    pub fn split_off(&mut self, length: usize) -> Self {
        let left = self.take(length);
        Self { text: self.consumed(), left }
    }

    /// Letters, digits and underscores; perhaps none.
    #[inline]
    pub fn word(&mut self) -> &'a str {
        self.rest();
        self.take_while(is_in_word)
    }

    pub fn eat_word(&mut self, expected: &str) -> bool {
        self.attempt(|cursor| (cursor.word() == expected).then_some(())).is_some()
    }

    /// Everything up to the next space.
    pub fn token(&mut self) -> &'a str {
        self.rest();
        self.take_while(|byte| !byte.is_ascii_whitespace())
    }

    /// `.xyz`, or any other words joined by dots, from right here. A debug name may be in parentheses.
    #[inline]
    pub fn suffix(&mut self) -> &'a str {
        if !matches!(self.left.as_bytes(), [b'.', ..]) {
            return "";
        }
        let start = if self.left.starts_with(".(") { self.bracketed_name() } else { 0 };
        let mut rest = *self;
        rest.take(start);
        let words = rest.take_while(|byte| is_in_word(byte) || *byte == b'.');
        self.take(start + words.trim_end_matches('.').len())
    }

    /// The length of `.(a[0])`, or 0 if it does not end soon.
    fn bracketed_name(&self) -> usize {
        const LONGEST: usize = 200;
        let mut depth = 0;
        let end = self.left.bytes().take(LONGEST).skip(1).position(|byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth == 0
        });
        end.map_or(0, |end| end + 2)
    }

    /// `...`, perhaps in brackets.
    pub fn eat_ellipsis(&mut self) -> bool {
        let has_dots = self.eat("...");
        if has_dots {
            self.take_while(|&byte| byte == b'.');
        }
        has_dots || self.eat("[...]") || self.eat("<...>")
    }

    pub fn number(&mut self) -> Option<u64> {
        self.numbered("")
    }

    /// A number with `sigil` right before it. It is below 2^63, so the numbers of new values cannot overflow.
    #[inline(always)]
    fn numbered(&mut self, sigil: &str) -> Option<u64> {
        let mut ahead = *self;
        let number = if ahead.eat(sigil) { ahead.digits()? } else { return None };
        *self = ahead;
        Some(number)
    }

    /// A word from right here, if it is all digits.
    #[inline(always)]
    fn digits(&mut self) -> Option<u64> {
        let (mut number, mut length) = (0_u64, 0);
        let bytes = self.left.as_bytes();
        while let Some(digit @ b'0'..=b'9') = bytes.get(length) {
            // Multiplying with a check is slow in WebAssembly.
            number = (number <= u64::MAX / 16).then(|| number * 10 + u64::from(digit - b'0'))?;
            length += 1;
        }
        self.left = &self.left[length..];
        let is_whole_word = length > 0 && !bytes.get(length).is_some_and(is_in_word);
        (is_whole_word && number < 1 << 63).then_some(number)
    }

    #[inline(always)]
    pub fn value_number(&mut self) -> Option<u64> {
        self.numbered("%").or_else(|| self.numbered("ssa_"))
    }

    #[inline]
    pub fn name(&mut self) -> Option<OperandName> {
        self.value_number()
            .map(OperandName::Value)
            .or_else(|| self.numbered("r").map(OperandName::Register))
    }

    pub fn block_label(&mut self) -> Option<u64> {
        self.numbered("block_").or_else(|| self.numbered("b"))
    }

    /// `div` or `con`.
    #[inline]
    pub fn divergence(&mut self) -> Option<bool> {
        match self.rest().as_bytes().first()? {
            b'd' => self.eat("div ").then_some(true),
            b'c' => self.eat("con ").then_some(false),
            _ => None,
        }
    }

    /// What stands between `(` and its partner.
    pub fn parenthesized(&mut self, what: &str) -> Result<&'a str> {
        if !self.eat("(") {
            return Err(self.expected(what));
        }
        let start = self.position();
        let mut depth = 1_usize;
        let inner = self.take_while(|&byte| {
            depth = depth + usize::from(byte == b'(') - usize::from(byte == b')');
            depth > 0
        });
        if !self.eat(")") {
            return Err(self.error_from(start - 1, format!("the line ends inside {what}")));
        }
        Ok(inner.trim())
    }

    /// The same, if it is there and `accept`s what it holds.
    pub fn parenthesized_if(&mut self, accept: impl FnOnce(&str) -> bool) -> Option<&'a str> {
        self.attempt(|cursor| {
            matches!(cursor.rest().as_bytes(), [b'(', ..]).then_some(())?;
            cursor.parenthesized("").ok().filter(|inner| accept(inner))
        })
    }

    /// An error about all from `start` to here.
    pub fn error_from(&self, start: usize, message: impl Into<String>) -> SyntaxError {
        let start = self.position() - self.text[start..self.position()].trim_ascii_start().len();
        SyntaxError { range: start..self.position(), message: message.into() }
    }

    /// An error about the next token.
    #[cold]
    pub fn expected(&self, what: &str) -> SyntaxError {
        let mut ahead = *self;
        let found: String = ahead.token().chars().take(24).collect();
        let message = match &*found {
            "" => format!("expected {what}, but the line ends"),
            _ if found.starts_with("...") => format!("expected {what}, but it is left out (`...`)"),
            _ => format!("expected {what}, found `{found}`"),
        };
        ahead.error_from(self.position(), message)
    }
}

/// A table, because the processor could not predict branches within a word such as `u2f32`.
#[inline(always)]
pub fn is_in_word(byte: &u8) -> bool {
    static ANSWERS: [bool; 256] = {
        let (mut answers, mut index) = ([false; 256], 0);
        while index < answers.len() {
            answers[index] = (index as u8).is_ascii_alphanumeric() || index as u8 == b'_';
            index += 1;
        }
        answers
    };
    ANSWERS[usize::from(*byte)]
}

/// Wrapping and tabs change the spaces within a line, and nothing else.
pub fn single_spaced(text: &str) -> Cow<'_, str> {
    if text.contains("  ") || text.contains('\t') {
        text.split_whitespace().collect::<Vec<_>>().join(" ").into()
    } else {
        text.into()
    }
}
