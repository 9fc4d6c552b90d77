//! Prints a shader as Mesa 26.2 does, to the byte, and notes what each line shows.
//!
//! Values keep their numbers and new ones take the next free numbers, so unchanged lines stay unchanged.
//! Lines are indented by at most 64 levels. Past 256 MiB, a listing leaves out what only repeats.

mod body;
mod constant;
mod instr;
pub mod plain;
mod usage;

use super::nameless::MemberCounter;
use crate::ir::{BlockId, InstrId, Item, Shader, Spelling, VarId};
use crate::limits::TEXT_BYTES;
use la_arena::ArenaMap;
use rustc_hash::FxHashSet;
use std::fmt::{self, Write};

/// The two ways to print a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[derive(strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum TextForm {
    Mesa,
    Plain,
}

/// A printed shader.
#[derive(Debug, Default)]
pub struct Listing {
    pub text: String,
    /// What each line shows, and where it starts.
    pub(crate) lines: Vec<(LineId, usize)>,
    pub(crate) block_numbers: ArenaMap<BlockId, u64>,
}

/// What a line shows. A `usize` is a position in one of the shader's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LineId {
    Field(usize),
    Struct(usize),
    Printf(usize),
    Var(VarId),
    /// One of the fixed lines of a function.
    Frame(usize, Frame),
    Item(Item),
    /// A `// succs:` comment, named by the item after it. That item stays when a pass splits the block.
    Successors(Item),
    /// The comment that says where in the source an item comes from.
    Source(Item),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Frame {
    Signature,
    SpaceBefore,
    Open,
    Preamble,
    LastSuccessors,
    EndBlock,
    Close,
    SpaceAfter,
}

impl Frame {
    /// Whether the line says something of its own, rather than follow from the code.
    pub fn has_name(self) -> bool {
        matches!(self, Self::Signature | Self::Open | Self::Preamble)
    }
}

impl Listing {
    /// A line, counting from 0, without its newline.
    #[doc(hidden)]
    pub fn line(&self, index: usize) -> &str {
        let end = self.lines.get(index + 1).map_or(self.text.len(), |&(_, start)| start);
        &self.text[self.lines[index].1..end - 1]
    }
}

pub fn print(shader: &Shader) -> Listing {
    let mut printer = Printer {
        shader,
        listing: Listing::default(),
        usage: usage::Usage::of(shader),
        block_numbers: ArenaMap::default(),
        columns: Default::default(),
        members: MemberCounter::default(),
        nameless: FxHashSet::default(),
        shown_in_full: FxHashSet::default(),
    };
    let items: usize = shader.bodies().map(|body| body.items.len()).sum();
    printer.listing.text.reserve(items * 64);
    printer.listing.lines.reserve(items + items / 4);
    printer.declarations();
    for index in 0..shader.functions.len() {
        printer.function(index);
    }
    Listing { block_numbers: printer.block_numbers, ..printer.listing }
}

/// The spaces before a line. They stop growing where no real shader goes, or they would be most of a
/// deeply nested one.
fn indentation(depth: usize) -> usize {
    4 * depth.min(crate::ir::Extent::INDENTED_LEVELS)
}

/// Numbers the values of each function in program order, as Mesa does.
pub fn renumber(shader: &mut Shader) {
    let Shader { functions, instrs, .. } = shader;
    for body in functions.iter_mut().filter_map(|function| function.body.as_mut()) {
        let operands = body.nodes().flat_map(|id| &instrs[id].srcs).map(|src| src.value);
        let mut seen = FxHashSet::default();
        let inputs: Vec<_> =
            operands.filter(|&id| instrs[id].is_free() && seen.insert(id)).collect();
        let mut count = 0;
        for id in inputs.into_iter().chain(body.instrs()) {
            if instrs[id].has_value() {
                instrs[id].number = count;
                count += 1;
            }
        }
        body.next_number = count;
    }
}

struct Printer<'a> {
    shader: &'a Shader,
    listing: Listing,
    usage: usage::Usage,
    block_numbers: ArenaMap<BlockId, u64>,
    columns: body::Columns,
    members: MemberCounter,
    /// The derefs whose member is printed without its position.
    nameless: FxHashSet<InstrId>,
    /// The values whose name and constant an operand has shown since the listing became terse.
    shown_in_full: FxHashSet<InstrId>,
}

impl Printer<'_> {
    fn declarations(&mut self) {
        let shader = self.shader;
        for (index, (key, value)) in shader.header.fields.iter().enumerate() {
            let separator = if key.is_empty() { "" } else { ": " };
            self.line(LineId::Field(index), 0, &[key, separator, value]);
        }
        for (index, decl) in shader.structs.iter().enumerate() {
            self.line(LineId::Struct(index), 0, &[&decl.to_string()]);
        }
        for (index, format) in shader.printf_formats.iter().enumerate() {
            let id = format.id.to_string();
            self.line(LineId::Printf(index), 0, &["decl_printf ", &id, " ", &format.literal]);
        }
        shader.globals.iter().for_each(|&id| self.variable(id, 0));
    }

    fn variable(&mut self, id: VarId, depth: usize) {
        let variable = &self.shader.variables[id];
        let Some(Spelling { before_type, after_location }) = &variable.spelling else { return };
        self.start_line(LineId::Var(id), depth);
        self.write(format_args!("decl_var {before_type} {} {}", variable.ty, variable.name));
        if let Some(location) = &variable.location {
            self.write(format_args!(
                " ({}, {}, {})",
                location.slot, location.driver_location, location.binding
            ));
        }
        if !after_location.is_empty() {
            self.write(format_args!(" {after_location}"));
        }
        self.push("\n");
    }

    fn function(&mut self, index: usize) {
        let function = &self.shader.functions[index];
        let (name, frame) = (&function.name, |frame| LineId::Frame(index, frame));
        if let Some(signature) = &function.signature {
            self.line(frame(Frame::Signature), 0, &["decl_function ", name, " ", signature]);
        }
        let Some(body) = &function.body else { return };
        if !body.has_braces {
            return self.body(index, body, 0);
        }
        if !self.listing.lines.is_empty() {
            self.line(frame(Frame::SpaceBefore), 0, &[]);
        }
        self.line(frame(Frame::Open), 0, &["impl ", name, " {"]);
        if let Some(preamble) = &body.preamble {
            self.line(frame(Frame::Preamble), 1, &["preamble ", preamble]);
        }
        body.locals.iter().for_each(|&id| self.variable(id, 1));
        self.body(index, body, 1);
        self.line(frame(Frame::Close), 0, &["}"]);
        self.line(frame(Frame::SpaceAfter), 0, &[]);
    }

    fn line(&mut self, id: LineId, depth: usize, text: &[&str]) {
        self.start_line(id, depth);
        text.iter().for_each(|piece| self.push(piece));
        self.push("\n");
    }

    fn start_line(&mut self, id: LineId, depth: usize) {
        self.listing.lines.push((id, self.listing.text.len()));
        self.pad(if self.is_terse() { 0 } else { indentation(depth) });
    }

    /// Each use repeats a value's name and constant, and each deref its whole path, so a short input can
    /// have an endless listing. Once that is too long to be read back, all that only repeats is left out.
    #[inline]
    fn is_terse(&self) -> bool {
        self.listing.text.len() > TEXT_BYTES
    }

    #[inline]
    fn pad(&mut self, width: usize) {
        // A copy of a fixed length needs no call. What is too much is cut off again.
        const SPACES: &str = "                                ";
        let end = self.listing.text.len() + width;
        while self.listing.text.len() < end {
            self.push(SPACES);
        }
        self.listing.text.truncate(end);
    }

    #[inline(always)]
    fn push(&mut self, text: &str) {
        self.listing.text.push_str(text);
    }

    /// Most of a listing is numbers, and this is several times quicker than [`Self::write`].
    #[inline(always)]
    fn numbered(&mut self, prefix: &str, number: u64) {
        self.push(prefix);
        self.push(itoa::Buffer::new().format(number));
    }

    fn write(&mut self, text: fmt::Arguments) {
        // Writing to a string cannot fail.
        let _ = self.listing.text.write_fmt(text);
    }
}
