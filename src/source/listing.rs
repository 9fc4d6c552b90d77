//! A SPIR-V module as text, so that the editor, links and saved work can hold it: its words in
//! hexadecimal, as in a C array.

use super::compiled::SourceLines;
use super::spirv::HEADER_WORDS;
use super::tokens::tokens;
use crate::ir::Span;
use crate::limits::{self, Exceeded};
use std::fmt::Write;

const MAGIC: u32 = spirv::MAGIC_NUMBER;

pub fn is_spirv(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

/// A line for each instruction, with its name in a comment.
pub fn listing(bytes: &[u8]) -> Result<String, String> {
    if !is_spirv(bytes) {
        return Err("this is no SPIR-V module: it does not start with the magic number".into());
    } else if bytes.len() > limits::MODULE_BYTES {
        return Err(Exceeded::Source.to_string());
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

type Mistake = (Span, &'static str);

/// The words of a listing, each with its line.
pub fn words(text: &str) -> Result<(Vec<u32>, Vec<u32>), Mistake> {
    let (tokens, lines) = (tokens(text), SourceLines::of(text));
    let Some(start) = tokens.iter().position(|&(_, token)| token == "0x07230203") else {
        return Err((
            Span::default(),
            "this is SPIR-V assembly; make a module of it with `spirv-as`, and open that",
        ));
    };
    let mut words = (Vec::new(), Vec::new());
    for &(offset, token) in tokens[start..].iter().take_while(|(_, token)| *token != "}") {
        let span = Span::new(offset, offset + token.len());
        match token.strip_prefix("0x").map(|digits| (digits.len(), u32::from_str_radix(digits, 16)))
        {
            Some((8, Ok(word))) => words.extend([(word, lines.line_at(span.start))]),
            Some((_, Ok(_))) => return Err((span, "the SPIR-V module is cut off within a word")),
            _ if token == "," => {}
            _ => return Err((span, "expected a word of SPIR-V, such as `0x00020011`")),
        }
    }
    Ok(words)
}
