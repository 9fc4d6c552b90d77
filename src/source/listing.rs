//! A SPIR-V module as text, so that the editor, links and saved work can hold it: its words in
//! hexadecimal, as in a C array.

use super::Message;
use super::built::Built;
use super::spirv::HEADER_WORDS;
use super::tokens::{Source, tokens};
use crate::ir::Span;
use crate::limits::{self, Exceeded};
use std::fmt::Write;

const MAGIC: u32 = spirv::MAGIC_NUMBER;
const MAGIC_TEXT: &str = "0x07230203";

#[derive(Debug, thiserror::Error)]
pub enum ListingError {
    #[error("this is no SPIR-V module: it does not start with the magic number")]
    NoModule,
    #[error("{}", Exceeded::Source)]
    TooLarge,
}

pub fn is_spirv(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

/// A line for each instruction, with its name in a comment.
pub fn listing(bytes: &[u8]) -> Result<String, ListingError> {
    if !is_spirv(bytes) {
        return Err(ListingError::NoModule);
    } else if bytes.len() > limits::MODULE_BYTES {
        return Err(ListingError::TooLarge);
    }
    let (words, rest) = bytes.as_chunks();
    let from_bytes = if bytes.starts_with(&MAGIC.to_be_bytes()) {
        u32::from_be_bytes
    } else {
        u32::from_le_bytes
    };
    let words: Vec<_> = words.iter().copied().map(from_bytes).collect();
    let (mut text, mut offset) = (String::new(), 0);
    while let Some(&first) = words.get(offset) {
        let (length, name) = match spirv::Op::from_u32(first & 0xffff) {
            _ if offset == 0 => (HEADER_WORDS, "SPIR-V".into()),
            Some(op) => ((first >> 16).max(1) as usize, format!("Op{op:?}")),
            None => (1, "?".into()),
        };
        let _ = write!(text, "/* {name:24} */");
        for word in words[offset..].iter().take(length) {
            let _ = write!(text, " {word:#010x},");
        }
        text.push('\n');
        offset += length;
    }
    Ok(rest.iter().fold(text, |text, byte| format!("{text}{byte:#04x} ")))
}

/// `None` if the text has no magic number, as assembly has not.
pub fn to_spirv(source: &Source) -> Option<Result<Built, Message>> {
    tokens(source.text).any(|(_, token)| token == MAGIC_TEXT).then(|| read(source))
}

fn read(Source { text, lines }: &Source) -> Result<Built, Message> {
    let (mut words, mut word_lines) = (Vec::new(), Vec::new());
    let module = tokens(text).skip_while(|&(_, token)| token != MAGIC_TEXT);
    for (offset, token) in module.take_while(|&(_, token)| token != "}") {
        let span = Span::new(offset, offset + token.len());
        let fail = |message: &str| Err(Message::error(span, message));
        match token.strip_prefix("0x").and_then(|digits| u32::from_str_radix(digits, 16).ok()) {
            Some(_) if token.len() != MAGIC_TEXT.len() => {
                return fail("the SPIR-V module is cut off within a word");
            }
            Some(_) if 4 * words.len() >= limits::MODULE_BYTES => {
                return fail(&Exceeded::Source.to_string());
            }
            Some(word) => {
                words.push(word);
                word_lines.push(lines.line_at(span.start));
            }
            None if token == "," => {}
            None => return fail("expected a word of SPIR-V, such as `0x00020011`"),
        }
    }
    Ok(Built { words, word_lines: Some(word_lines), ..Built::default() })
}
