//! Cuts Python into words, numbers, strings and signs.

use crate::rules::Literal;

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Word,
    Number,
    Text,
    Sign,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
    /// If it starts a line, how far that is indented.
    pub indentation: Option<usize>,
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut start, mut line_start) = (Vec::new(), 0, Some(0));
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let until = |is_end: &dyn Fn(usize, char) -> bool| {
            rest.char_indices()
                .skip(1)
                .find(|&(at, letter)| is_end(at, letter))
                .map_or(rest.len(), |(at, _)| at)
        };
        let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let (kind, length) = match first {
            '#' => (None, until(&|_, letter| letter == '\n' || letter == '\r')),
            // A Markdown fence.
            '`' => (None, until(&|_, letter| letter.is_whitespace())),
            _ if first.is_whitespace() || "\\\u{feff}".contains(first) => (None, first.len_utf8()),
            '\'' | '"' if rest[1..].starts_with(&rest[..1].repeat(2)) => {
                (Some(TokenKind::Text), rest[3..].find(&rest[..3]).map_or(3, |at| at + 6))
            }
            '\'' | '"' | '‘' | '“' => {
                let closes = |letter| letter == first || !first.is_ascii() && "’”".contains(letter);
                let is_escaped = |at: usize| rest[..at].trim_end_matches('\r').ends_with('\\');
                let end =
                    until(&|at, letter| (closes(letter) || letter == '\n') && !is_escaped(at));
                (
                    Some(TokenKind::Text),
                    end + rest[end..]
                        .chars()
                        .next()
                        .filter(|&it| closes(it))
                        .map_or(0, char::len_utf8),
                )
            }
            '0'..='9' | '.'
                if rest.trim_start_matches('.').starts_with(|it: char| it.is_ascii_digit()) =>
            {
                let is_hexadecimal = rest.starts_with("0x") || rest.starts_with("0X");
                let is_exponent = |at: usize| !is_hexadecimal && rest[..at].ends_with(['e', 'E']);
                let goes_on = |at, letter| {
                    is_in_word(letter) || letter == '.' || "+-".contains(letter) && is_exponent(at)
                };
                (Some(TokenKind::Number), until(&|at, letter| !goes_on(at, letter)))
            }
            _ if is_in_word(first) => {
                (Some(TokenKind::Word), until(&|_, letter| !is_in_word(letter)))
            }
            '<' | '>' | '*' | '/' if rest[1..].starts_with(first) => (Some(TokenKind::Sign), 2),
            _ => (Some(TokenKind::Sign), first.len_utf8()),
        };
        if let Some(kind) = kind {
            let indentation = line_start.take().map(|line_start| start - line_start);
            tokens.push(Token { kind, text: &rest[..length], start, indentation });
        }
        start += length;
        if first == '\n' || first == '\r' {
            line_start = Some(start);
        }
    }
    tokens
}

pub fn number(text: &str) -> Option<Literal> {
    let (digits, sign) = text.strip_prefix('-').map_or((text, 1), |digits| (digits, -1));
    let digits = digits.replace('_', "").to_ascii_lowercase();
    let radix = [("0x", 16), ("0b", 2), ("0o", 8)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((digits.strip_prefix(prefix)?, radix)));
    let (whole, radix) = radix.unwrap_or((&digits, 10));
    let integer = i128::from_str_radix(whole, radix)
        .ok()
        .and_then(|value| value.checked_mul(sign))
        .map(Literal::Int);
    let is_float =
        radix == 10 && digits.contains(['.', 'e']) && !digits.starts_with(char::is_alphabetic);
    integer.or_else(|| {
        Some(Literal::Float(
            f64::from(sign as i8) * digits.parse::<f64>().ok().filter(|_| is_float)?,
        ))
    })
}

pub fn unquoted(text: &str) -> &str {
    text.trim_matches(['\'', '"', '‘', '’', '“', '”'])
}
