//! A shader: its header, declarations and functions.

use super::{Instr, InstrId, Shape, Src, StructDecl, Text, Type};
use la_arena::{Arena, Idx};
use std::ops::{Index, IndexMut};

pub type VarId = Idx<Variable>;
pub type BlockId = Idx<Block>;

/// Ids index the three arenas and are never reused, so they mean the same before and after a pass.
#[derive(Debug, Default)]
pub struct Shader {
    pub header: Header,
    pub structs: Vec<StructDecl>,
    pub printf_formats: Vec<PrintfFormat>,
    pub globals: Vec<VarId>,
    pub functions: Vec<Function>,
    pub instrs: Arena<Instr>,
    pub blocks: Arena<Block>,
    pub variables: Arena<Variable>,
}

/// The `key: value` lines at the top of a dump, in order.
#[derive(Clone, Debug, Default)]
pub struct Header {
    pub fields: Vec<(Text, Text)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PrintfFormat {
    pub id: u32,
    /// The string literal, with its quotes and escapes.
    pub literal: Text,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub name: Text,
    pub mode: Mode,
    pub ty: Type,
    /// All between `decl_var` and the type: `patch shader_out INTERP_MODE_NONE none`.
    /// `None` for a variable that a fragment uses and does not declare.
    pub qualifiers: Option<Text>,
    pub location: Option<Location>,
    /// All after the location: `compact`, `= { 1.0 }`.
    pub initializer: Text,
}

/// `(VARYING_SLOT_VAR0.xy, 3, 0)`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub slot: Text,
    pub driver_location: u32,
    pub binding: u32,
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Input,
    Output,
    Uniform,
    Ubo,
    Ssbo,
    Local,
    Other,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Text,
    /// All after the name in `decl_function`, if the dump has that line.
    pub signature: Option<Text>,
    pub body: Option<Body>,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub locals: Vec<VarId>,
    pub preamble: Option<Text>,
    /// The code, in program order. It starts with a block, and a block follows every brace.
    pub items: Vec<Item>,
    /// Whether `impl NAME {` stands around it.
    pub has_braces: bool,
    /// Whether some of the function is missing, so that its control flow is not all known.
    pub is_fragment: bool,
    /// The values that a fragment leaves for the code that is missing.
    pub outputs: Vec<InstrId>,
    /// The number that the next new value takes.
    pub next_number: u64,
}

/// One line of code. Nesting is spelled out with brackets, so nothing needs to recurse over it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Block(BlockId),
    Instr(InstrId),
    /// The start of an `if` or `loop`.
    Open(InstrId),
    /// The start of its second part: the else arm, or a loop's continue construct.
    Else(InstrId),
    Close(InstrId),
    /// Lines that the paste leaves out.
    Gap(u32),
}

#[derive(Clone, Debug)]
pub struct Block {
    pub label: Label,
    pub divergent: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Written(u64),
    /// The input leaves the label out.
    Implied,
    /// A pass made the block.
    Inserted,
}

impl Clone for Shader {
    fn clone(&self) -> Self {
        let mut instrs = Self::room_for(self.instrs.len());
        instrs.extend(self.instrs.values().cloned());
        Self {
            header: self.header.clone(),
            structs: self.structs.clone(),
            printf_formats: self.printf_formats.clone(),
            globals: self.globals.clone(),
            functions: self.functions.clone(),
            instrs,
            blocks: self.blocks.clone(),
            variables: self.variables.clone(),
        }
    }
}

impl Shader {
    /// An arena with some to spare, so that the first instruction a pass adds does not move them all.
    pub(crate) fn room_for(instructions: usize) -> Arena<Instr> {
        Arena::with_capacity(instructions + instructions / 2)
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.functions.iter().filter_map(|function| function.body.as_ref())
    }

    /// Every instruction that stands in a block, in program order.
    pub fn code(&self) -> impl Iterator<Item = (InstrId, &Instr)> {
        self.bodies().flat_map(Body::instrs).map(|id| (id, &self[id]))
    }

    pub fn instruction_count(&self) -> usize {
        self.bodies().flat_map(Body::instrs).count()
    }

    /// The shape of what an operand reads, after its swizzle.
    pub fn shape_of(&self, src: Src) -> Shape {
        let shape = self[src.value].shape();
        if src.swizzle.is_empty() { shape } else { Shape::new(shape.bits, src.swizzle.len()) }
    }

    /// The operand as a value of its own, if it reads all of one in order.
    pub fn whole_value(&self, src: Src) -> Option<InstrId> {
        src.swizzle.is_whole(self[src.value].shape().components).then_some(src.value)
    }
}

impl Index<InstrId> for Shader {
    type Output = Instr;

    fn index(&self, id: InstrId) -> &Instr {
        &self.instrs[id]
    }
}

impl IndexMut<InstrId> for Shader {
    fn index_mut(&mut self, id: InstrId) -> &mut Instr {
        &mut self.instrs[id]
    }
}

impl Body {
    pub fn instrs(&self) -> impl DoubleEndedIterator<Item = InstrId> {
        self.items
            .iter()
            .filter_map(|item| if let Item::Instr(id) = item { Some(*id) } else { None })
    }

    pub fn blocks(&self) -> impl Iterator<Item = BlockId> {
        self.items
            .iter()
            .filter_map(|item| if let Item::Block(id) = item { Some(*id) } else { None })
    }

    /// The instructions, and the `if`s and `loop`s among them.
    pub fn nodes(&self) -> impl Iterator<Item = InstrId> {
        self.items.iter().filter_map(|item| item.node())
    }

    pub fn take_number(&mut self) -> u64 {
        self.next_number += 1;
        self.next_number - 1
    }
}

impl Item {
    /// The instruction, `if` or `loop` that starts here.
    pub fn node(self) -> Option<InstrId> {
        if let Self::Instr(id) | Self::Open(id) = self { Some(id) } else { None }
    }
}

/// Today's, then those of older releases.
const SHARED_SIZE_KEYS: [&str; 3] = ["shared_size", "shared-size", "shared"];

impl Header {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.fields.iter().find(|(name, _)| &**name == key).map(|(_, value)| &**value)
    }

    /// A field that holds a number other than 0, which Mesa writes for "not set".
    pub fn nonzero(&self, key: &str) -> Option<u64> {
        self.get(key)?.parse().ok().filter(|&number| number != 0)
    }

    /// `None` for a kernel's, which is 0 or variable because the host chooses it.
    pub fn workgroup_size(&self) -> Option<[u32; 3]> {
        let keys = ["workgroup_size", "workgroup-size", "local-size"];
        let text = keys.into_iter().find_map(|key| self.get(key))?;
        let sizes = text.split(',').map(|size| size.trim().parse().ok().filter(|&size| size > 0));
        let sizes = sizes.collect::<Option<Vec<_>>>()?.try_into().ok();
        sizes.filter(|_| self.get("workgroup_size_variable") != Some("true"))
    }

    pub fn shared_size(&self) -> Option<u64> {
        SHARED_SIZE_KEYS.iter().find_map(|key| self.nonzero(key))
    }

    pub fn set_shared_size(&mut self, size: u64) {
        let position =
            |is_wanted: fn(&str) -> bool| self.fields.iter().position(|(key, _)| is_wanted(key));
        let usual =
            position(|key| key.starts_with("workgroup")).map_or(self.fields.len(), |at| at + 1);
        match position(|key| SHARED_SIZE_KEYS.contains(&key)) {
            Some(at) => self.fields[at].1 = size.to_string().into(),
            None => {
                self.fields.insert(usual, (SHARED_SIZE_KEYS[0].into(), size.to_string().into()))
            }
        }
    }

    /// Sets a total such as `inputs`. Mesa prints these last, in a fixed order.
    pub fn set_total(&mut self, key: &str, total: u32) {
        const ORDER: [&str; 5] = ["inputs", "outputs", "uniforms", "scratch", "constants"];
        let rank = |name: &str| ORDER.iter().position(|total| *total == name);
        let value = total.to_string().into();
        if let Some(field) = self.fields.iter_mut().find(|(name, _)| &**name == key) {
            field.1 = value;
        } else {
            let later = self.fields.iter().position(|(name, _)| rank(name) > rank(key));
            self.fields.insert(later.unwrap_or(self.fields.len()), (key.into(), value));
        }
    }
}

impl Mode {
    pub fn named(name: &str) -> Self {
        match name {
            "shader_in" => Self::Input,
            "shader_out" => Self::Output,
            "uniform" => Self::Uniform,
            "ubo" => Self::Ubo,
            "ssbo" | "shader_storage" => Self::Ssbo,
            "function_temp" => Self::Local,
            _ => Self::Other,
        }
    }
}

impl Variable {
    /// A name for messages: an anonymous block goes by its type.
    pub fn title(&self) -> &str {
        if self.name.is_empty() || self.name.starts_with(['#', '@']) {
            &self.ty.name
        } else {
            &self.name
        }
    }
}
