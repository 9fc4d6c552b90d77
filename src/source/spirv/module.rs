//! Splits a module into instructions, and indexes what it says about each id.

use super::budget::Budget;
pub use super::error::{Result, TranslationError, damaged, unsupported};
use rustc_hash::FxHashMap;
use spirv::{Decoration, ExecutionModel, Op};
use std::ops::Range;

pub type Id = u32;

#[derive(Clone, Copy, Debug)]
pub struct Instruction<'m> {
    pub op: Op,
    pub operands: &'m [u32],
    /// Where it starts in the module, in words.
    pub offset: usize,
    /// The file and the line that the last `OpLine` names.
    pub line: Option<(Id, u32)>,
}

pub struct EntryPoint<'m> {
    pub model: ExecutionModel,
    pub function: Id,
    pub name: String,
    pub interface: &'m [Id],
}

/// An id, or one member of a struct.
pub type IdOrMember = (Id, Option<u32>);

#[derive(Default)]
pub struct Module<'m> {
    pub instructions: Vec<Instruction<'m>>,
    /// How many of them come before the first function.
    pub preamble: usize,
    pub entry_points: Vec<EntryPoint<'m>>,
    /// The instructions of each function.
    pub functions: FxHashMap<Id, Range<usize>>,
    /// Each `OpString`, and the name of each extended instruction set.
    pub strings: FxHashMap<Id, String>,
    pub budget: Budget,
    names: FxHashMap<IdOrMember, String>,
    decorations: FxHashMap<(IdOrMember, u32), u32>,
}

pub const HEADER_WORDS: usize = 5;

impl<'m> Instruction<'m> {
    pub fn word(&self, position: usize) -> Result<u32> {
        match self.operands.get(position) {
            Some(&word) => Ok(word),
            None => damaged(format!("an {} has too few operands", self.name())),
        }
    }

    pub fn words_from(&self, position: usize) -> &'m [u32] {
        self.operands.get(position..).unwrap_or_default()
    }

    /// Reads an operand as one of an enum's values.
    pub fn choice<T>(&self, position: usize, from_word: fn(u32) -> Option<T>) -> Result<T> {
        let word = self.word(position)?;
        from_word(word).map_or_else(|| unsupported(format!("{} with {word}", self.name())), Ok)
    }

    /// A string, and the operands after it.
    fn string(&self, position: usize) -> (String, &'m [u32]) {
        let bytes = self.words_from(position).iter().flat_map(|word| word.to_le_bytes());
        let bytes: Vec<u8> = bytes.take_while(|&byte| byte != 0).collect();
        (String::from_utf8_lossy(&bytes).into(), self.words_from(position + bytes.len() / 4 + 1))
    }

    pub fn name(&self) -> String {
        format!("Op{:?}", self.op)
    }
}

impl<'m> Module<'m> {
    /// An error comes with the word that it is about.
    pub fn read(words: &'m [u32]) -> Result<Self, (TranslationError, usize)> {
        if words.first() != Some(&spirv::MAGIC_NUMBER) {
            return Err((
                TranslationError::Damaged("it does not start with the magic number".into()),
                0,
            ));
        }
        let (mut module, mut offset, mut line) = (Self::default(), HEADER_WORDS, None);
        let mut open_function = None;
        module.budget.spend(words.len() / 2).map_err(|error| (error, 0))?;
        while offset < words.len() {
            let instruction = split(words, offset, line).map_err(|error| (error, offset))?;
            module
                .note(&instruction, &mut line, &mut open_function)
                .map_err(|error| (error, offset))?;
            module.instructions.push(instruction);
            offset += instruction.operands.len() + 1;
        }
        let is_missing = |entry: &EntryPoint| !module.functions.contains_key(&entry.function);
        let missing = match () {
            _ if open_function.is_some() => "within a function",
            _ if module.instructions.is_empty() => "before its first instruction",
            _ if module.entry_points.iter().any(is_missing) => "before an entry point's function",
            _ => return Ok(module),
        };
        Err((TranslationError::CutOff(missing), words.len() - 1))
    }

    fn note(
        &mut self,
        it: &Instruction<'m>,
        line: &mut Option<(Id, u32)>,
        open_function: &mut Option<(Id, usize)>,
    ) -> Result<()> {
        let position = self.instructions.len();
        let first_literal = |start: usize| it.word(start).unwrap_or(0);
        match it.op {
            Op::Line => *line = Some((it.word(0)?, it.word(1)?)),
            Op::NoLine => *line = None,
            Op::String | Op::ExtInstImport => _ = self.strings.insert(it.word(0)?, it.string(1).0),
            Op::Name => _ = self.names.insert((it.word(0)?, None), it.string(1).0),
            Op::MemberName => {
                self.names.insert((it.word(0)?, Some(it.word(1)?)), it.string(2).0);
            }
            Op::Decorate => {
                self.decorations.insert(((it.word(0)?, None), it.word(1)?), first_literal(2));
            }
            Op::MemberDecorate => {
                let target = (it.word(0)?, Some(it.word(1)?));
                self.decorations.insert((target, it.word(2)?), first_literal(3));
            }
            Op::DecorationGroup => return unsupported("decoration groups"),
            Op::EntryPoint => {
                let (model, (name, interface)) =
                    (it.choice(0, ExecutionModel::from_u32)?, it.string(2));
                self.entry_points.push(EntryPoint {
                    model,
                    function: it.word(1)?,
                    name,
                    interface,
                });
            }
            Op::Function if open_function.is_some() => return damaged("a function has no end"),
            Op::Function => *open_function = Some((it.word(1)?, position)),
            Op::FunctionEnd => {
                let Some((id, start)) = open_function.take() else {
                    return damaged("a function has no start");
                };
                self.functions.insert(id, start..position);
                *line = None;
            }
            _ => {}
        }
        if self.functions.is_empty() && open_function.is_none() {
            self.preamble = position + 1;
        }
        Ok(())
    }

    pub fn name(&self, target: IdOrMember) -> &str {
        self.names.get(&target).map_or("", String::as_str)
    }

    pub fn rename(&mut self, new_name: impl Fn(&str) -> String) {
        self.names.values_mut().for_each(|name| *name = new_name(name));
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration, literal: u32) {
        self.decorations.insert(((id, None), decoration as u32), literal);
    }

    /// The first literal of a decoration, or 0 if it has none.
    pub fn decoration(&self, target: IdOrMember, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(target, decoration as u32)).copied()
    }

    pub fn has(&self, target: IdOrMember, decoration: Decoration) -> bool {
        self.decoration(target, decoration).is_some()
    }
}

fn split(words: &[u32], offset: usize, line: Option<(Id, u32)>) -> Result<Instruction<'_>> {
    let (length, code) = ((words[offset] >> 16) as usize, words[offset] & 0xffff);
    if length == 0 {
        return damaged("an instruction has the length 0");
    }
    let Some(op) = Op::from_u32(code) else {
        return damaged(format!("the opcode {code} is not one that nirlab knows"));
    };
    let operands = words.get(offset + 1..offset + length);
    let operands = operands.ok_or(TranslationError::CutOff("within an instruction"))?;
    Ok(Instruction { op, operands, offset, line })
}
