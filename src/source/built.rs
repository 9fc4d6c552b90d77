//! What each language's door hands to the translator.

use super::spirv::{HEADER_WORDS, Linking};
use super::{Message, TakenAs};
use crate::ir::Stage;
use spirv::Op;

/// What a text has been compiled to.
#[derive(Default)]
pub struct Build {
    /// One, unless the text has several stages that are compiled apart.
    pub modules: Vec<Built>,
    pub taken_as: TakenAs,
    pub rises: bool,
}

/// One module of SPIR-V.
#[derive(Default)]
pub struct Built {
    /// Empty after an error.
    pub words: Vec<u32>,
    pub messages: Vec<Message>,
    /// The line of each word, if the text spells the module out. Otherwise its `OpLine`s give the lines.
    pub word_lines: Option<Vec<u32>>,
    /// Where glslang has left locations and bindings open.
    pub linking: Option<Linking>,
    /// What to list it as, where the module cannot tell.
    pub name: Option<String>,
    pub stage: Option<Stage>,
}

impl Build {
    pub fn of(module: Result<Built, Message>) -> Self {
        Self { modules: vec![module.unwrap_or_else(Built::failure)], ..Self::default() }
    }
}

impl Built {
    pub fn failure(error: Message) -> Self {
        Self { messages: vec![error], ..Self::default() }
    }
}

/// Lets `amend` change the words of each instruction in a compiler's module.
pub fn amend_instructions(words: &mut [u32], mut amend: impl FnMut(Op, &mut [u32])) {
    let mut offset = HEADER_WORDS;
    while let Some(&first) = words.get(offset) {
        let end = offset + (first >> 16).max(1) as usize;
        if let (Some(op), Some(all)) = (Op::from_u32(first & 0xffff), words.get_mut(offset..end)) {
            amend(op, all);
        }
        offset = end;
    }
}
