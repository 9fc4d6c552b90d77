//! Source as people paste it, made clean and split into tokens. Lines stay where they are.

use super::SourceLines;
use crate::ir::Span;

/// A word, number, string or sign, with the line of the source that it comes from.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub word: &'a str,
    pub line: u32,
}

/// The text that messages point into.
pub struct Source<'a> {
    pub text: &'a str,
    pub lines: SourceLines,
}

const LONG_SIGNS: [&str; 23] = [
    "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "++", "--", "+=", "-=",
    "*=", "/=", "%=", "&=", "|=", "^=", "##", "::",
];

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, lines: SourceLines::of(text) }
    }

    pub fn tokens(&self) -> Vec<Token<'a>> {
        let token = |(offset, word)| Token { word, line: self.lines.line_at(offset as u32) };
        tokens(self.text).map(token).collect()
    }

    /// Where a token stands. One that a macro has made gets its whole line.
    pub fn span_of(&self, all: &[Token], position: usize) -> Span {
        let Some(&Token { word, line }) = all.get(position) else { return Span::default() };
        let earlier = all[..position].iter().rev().take_while(|token| token.line == line);
        let rank = earlier.filter(|token| token.word == word).count();
        let whole = self.lines.span(line);
        let start = whole.start as usize;
        let found =
            tokens(&self.text[start..whole.end as usize]).filter(|it| it.1 == word).nth(rank);
        found.map_or(whole, |(at, _)| Span::new(start + at, start + at + word.len()))
    }

    /// In columns, with a tab stop at every fourth.
    pub fn indentation(&self, line: u32) -> usize {
        let before = &self.text[..self.lines.span(line).start as usize];
        let blanks = &before[before.rfind('\n').map_or(0, |at| at + 1)..];
        blanks
            .chars()
            .fold(0, |width, blank| if blank == '\t' { width / 4 * 4 + 4 } else { width + 1 })
    }
}

/// Blanks out what editors, chats and web pages add. Each byte stays in its place.
pub fn cleaned(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut offset = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        let is_fence = line.trim_start().starts_with("```");
        offset += line.len();
        for letter in line.chars() {
            match letter {
                '\r' if !text[offset..].starts_with('\n') => clean.push('\n'),
                '\n' | '\r' | '\t' => clean.push(letter),
                _ if is_fence
                    || letter.is_whitespace()
                    || "\u{feff}\u{200b}\0\u{1a}".contains(letter) =>
                {
                    clean.extend(std::iter::repeat_n(' ', letter.len_utf8()));
                }
                _ => clean.push(letter),
            }
        }
    }
    clean
}

/// The tokens outside of comments, each with its offset.
pub fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (offset, &text[offset..]);
            let first = rest.chars().next()?;
            let comment_up_to =
                |end: &str| rest[2..].find(end).map_or(rest.len(), |at| 2 + at + end.len());
            offset += match first {
                '/' if rest.starts_with("//") => comment_up_to("\n"),
                '/' if rest.starts_with("/*") => comment_up_to("*/"),
                _ if first.is_whitespace() => first.len_utf8(),
                _ => {
                    offset += token_length(rest).max(first.len_utf8());
                    return Some((start, &text[start..offset]));
                }
            };
        }
    })
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).map(|(_, word)| word)
}

pub fn is_name(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_')
}

fn token_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let is_in_word = |at: usize| bytes[at].is_ascii_alphanumeric() || bytes[at] == b'_';
    let length_while = |goes_on: &dyn Fn(usize) -> bool| {
        (1..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len())
    };
    match bytes {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let exponent = if rest.starts_with("0x") { b'p' } else { b'e' };
            let is_its_sign =
                |at: usize| b"+-".contains(&bytes[at]) && bytes[at - 1] | 0x20 == exponent;
            length_while(&|at| is_in_word(at) || bytes[at] == b'.' || is_its_sign(at))
        }
        [b'"', ..] => {
            let mut at = 1;
            while at < bytes.len() && !b"\"\n".contains(&bytes[at]) {
                at += if bytes[at] == b'\\' { 2 } else { 1 };
            }
            rest.ceil_char_boundary(at + 1)
        }
        _ if is_name(rest) => length_while(&is_in_word),
        _ => LONG_SIGNS.iter().find(|sign| rest.starts_with(*sign)).map_or(0, |sign| sign.len()),
    }
}

/// The text with spaces in place of its comments.
pub fn without_comments(text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    for (offset, word) in tokens(text).chain([(text.len(), "")]) {
        let skipped = text[code.len()..offset].bytes();
        code.extend(skipped.map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        code += word;
    }
    code
}

/// The text with each token that `replacement` has another for.
pub fn replaced(text: &str, mut replacement: impl FnMut(&str) -> Option<String>) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for (offset, word) in tokens(text) {
        if let Some(new) = replacement(word) {
            result += &text[copied..offset];
            result += &new;
            copied = offset + word.len();
        }
    }
    result + &text[copied..]
}
