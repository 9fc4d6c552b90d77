//! Messages about the text as it was pasted.

use crate::ir::{Shape, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub(crate) cause: Option<Cause>,
}

/// What lies behind a diagnostic, where a quick fix can build on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    UnknownOp,
    UndefinedValue(u64, Shape),
    UndeclaredVariable,
    Redefinition(u64),
    /// `load_const (0x4 = 5)`
    DisagreeingReadings,
    MissingBraces(usize),
    ForeignLine,
    /// A size, a number or an `@` is left out.
    Informal,
    /// The line can be read, and breaks one of the validator's rules.
    BrokenRule,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    /// Something that was assumed, and is probably right.
    Note,
}

impl Diagnostic {
    pub(crate) fn new(severity: Severity, span: Span, message: impl ToString) -> Self {
        Self { severity, span, message: message.to_string(), cause: None }
    }

    pub(crate) fn error(span: Span, message: impl ToString) -> Self {
        Self::new(Severity::Error, span, message)
    }
}

/// A place in a text, in the units that people and editors count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// From 1.
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    /// From the start of the text, as JavaScript counts.
    pub utf16: u32,
}

/// Turns byte offsets into positions. It is fastest when they are asked for in order.
pub struct Locator<'a> {
    text: &'a str,
    offset: usize,
    position: Position,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, position: Position { line: 1, column: 1, utf16: 0 } }
    }

    pub fn locate(&mut self, offset: u32) -> Position {
        let (bytes, target) = (self.text.as_bytes(), self.text.len().min(offset as usize));
        if target < self.offset {
            *self = Self::new(self.text);
        }
        self.skip_plain_lines(target);
        for index in self.offset..target {
            let starts_character = bytes[index] & 0xc0 != 0x80;
            self.position.utf16 += u32::from(starts_character) + u32::from(bytes[index] >= 0xf0);
            self.position.column += u32::from(starts_character);
            if bytes[index] == b'\n'
                || bytes[index] == b'\r' && bytes.get(index + 1) != Some(&b'\n')
            {
                self.position.line += 1;
                self.position.column = 1;
            }
        }
        self.offset = target;
        self.position
    }

    /// Whole lines of ASCII need only be counted, which is far quicker than going byte by byte.
    fn skip_plain_lines(&mut self, target: usize) {
        let ahead = &self.text.as_bytes()[self.offset..target];
        let lines = &ahead[..memchr::memrchr(b'\n', ahead).map_or(0, |last| last + 1)];
        if !lines.is_empty() && lines.is_ascii() && memchr::memchr(b'\r', lines).is_none() {
            self.position.line += memchr::memchr_iter(b'\n', lines).count() as u32;
            self.position.column = 1;
            self.position.utf16 += lines.len() as u32;
            self.offset += lines.len();
        }
    }

    /// Where a span starts and ends. The next span may start anywhere after this one's start.
    pub(crate) fn locate_span(&mut self, span: Span) -> (Position, Position) {
        (self.locate(span.start), Self { ..*self }.locate(span.end))
    }
}
