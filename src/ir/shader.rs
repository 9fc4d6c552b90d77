//! A shader: its header, declarations and functions.

use super::{
    Block, BlockId, CommentId, Header, Instr, InstrId, Kind, Label, Shape, Src, StructDecl, Text,
    VarId, Variable,
};
use la_arena::Arena;
use rustc_hash::FxHashMap;
use std::ops::{Index, IndexMut};

/// Ids index the three arenas and are never reused, so they mean the same before and after a pass.
#[derive(Debug, Default)]
pub struct Shader {
    pub header: Header,
    pub(crate) structs: Vec<StructDecl>,
    pub(crate) printf_formats: Vec<PrintfFormat>,
    pub globals: Vec<VarId>,
    pub(crate) functions: Vec<Function>,
    #[doc(hidden)]
    pub instrs: Arena<Instr>,
    pub(crate) blocks: Arena<Block>,
    pub variables: Arena<Variable>,
    comments: Vec<Text>,
    /// Empty for most dumps.
    pub(crate) debug_info: FxHashMap<InstrId, DebugInfo>,
    /// For a value that has taken the place of a local variable, that one's name. It has no bearing on the meaning.
    pub(crate) former_variables: FxHashMap<InstrId, Text>,
    /// How often passes have moved an instruction. Of two that have swapped places, it tells a diff which.
    pub(crate) moves: FxHashMap<InstrId, u32>,
}

/// What Mesa prints about an instruction on request. It has no bearing on the meaning.
#[derive(Clone, Debug, Default)]
pub struct DebugInfo {
    /// The `total` of `%14.total`.
    pub name: Option<Text>,
    /// The line above it that says where it comes from: `// 0xd7c a.comp:12:5`.
    pub source: Option<Text>,
    /// `(pass_flags: 0x1)`
    pub pass_flags: Option<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PrintfFormat {
    pub id: u32,
    /// The string literal, with its quotes and escapes.
    pub literal: Text,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Text,
    /// All after the name in `decl_function`, if the dump has that line.
    pub signature: Option<Text>,
    pub body: Option<Body>,
}

impl Function {
    /// Old dumps and fragments mark no function as the entry point.
    pub(crate) fn is_marked_as_entry(&self) -> bool {
        self.signature.as_ref().is_some_and(|it| it.contains("(entrypoint)"))
    }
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
            comments: self.comments.clone(),
            debug_info: self.debug_info.clone(),
            former_variables: self.former_variables.clone(),
            moves: self.moves.clone(),
        }
    }
}

impl Shader {
    /// An arena with some to spare, so that the first instruction a pass adds does not move them all.
    pub(crate) fn room_for(instructions: usize) -> Arena<Instr> {
        Arena::with_capacity(instructions + instructions / 2)
    }

    #[doc(hidden)]
    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.functions.iter().filter_map(|function| function.body.as_ref())
    }

    pub(crate) fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Body> {
        self.functions.iter_mut().filter_map(|function| function.body.as_mut())
    }

    /// Every instruction that stands in a block, in program order.
    pub fn code(&self) -> impl Iterator<Item = (InstrId, &Instr)> {
        self.bodies().flat_map(Body::instrs).map(|id| (id, &self[id]))
    }

    /// The function that a call of each name reaches. Of two with one name it is the first, since the
    /// second is a wrapper that calls it, as Mesa makes for a kernel.
    pub(crate) fn callable_functions(&self) -> FxHashMap<&str, usize> {
        let defined = self.functions.iter().enumerate().filter(|(_, it)| it.body.is_some());
        defined.rev().map(|(position, function)| (&*function.name, position)).collect()
    }

    /// The phis that these items start with, after the label of their block.
    pub(crate) fn leading_phis(&self, items: &[Item]) -> impl Iterator<Item = InstrId> {
        items.iter().skip(1).map_while(|item| item.node().filter(|&id| self[id].is_phi()))
    }

    pub fn instruction_count(&self) -> usize {
        self.bodies().flat_map(Body::instrs).count()
    }

    pub(crate) fn new_block(&mut self) -> BlockId {
        self.blocks.alloc(Block { label: Label::Inserted, divergent: None })
    }

    /// A value without operands that comes from `origin`. It can be used at once, and gets its place
    /// and its number from [`Body::prepend`].
    pub(crate) fn unplaced(&mut self, kind: Kind, shape: Shape, origin: InstrId) -> InstrId {
        self.instrs.alloc(Instr { shape, span: self[origin].span, ..Instr::new(kind, &[]) })
    }

    pub(crate) fn comment(&self, instr: &Instr) -> Option<&str> {
        self.comments.get((instr.comment.0 as usize).checked_sub(1)?).map(|text| &**text)
    }

    pub(crate) fn add_comment(&mut self, text: &str) -> CommentId {
        self.comments.push(text.into());
        CommentId(self.comments.len() as u32)
    }

    #[inline]
    pub(crate) fn debug_name(&self, value: InstrId) -> Option<&str> {
        self.debug_info.get(&value)?.name.as_deref()
    }

    /// The shape of what an operand reads, after its swizzle.
    #[inline]
    pub fn shape_of(&self, src: Src) -> Shape {
        let shape = self[src.value].shape();
        if src.swizzle.is_empty() { shape } else { Shape::new(shape.bits, src.swizzle.len()) }
    }

    /// The component that moves and vectors have brought to the first one of this operand.
    pub(crate) fn origin(&self, src: Src) -> Src {
        let mut src = src.channel(0);
        // A bound keeps the cost linear.
        for _ in 0..super::MAX_DEREF_DEPTH {
            let (instr, component) = (&self[src.value], src.swizzle.get(0));
            let copied = match instr.alu_op().map(|op| op.info().family) {
                Some(super::AluOp::Mov) => instr.srcs.first().map(|it| it.channel(component)),
                Some(super::AluOp::Vec2) => {
                    instr.srcs.get(usize::from(component)).map(|it| it.channel(0))
                }
                _ => None,
            };
            let Some(copied) = copied else { break };
            src = copied;
        }
        src
    }

    /// The operand as a value of its own, if it reads all of one in order.
    #[inline]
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

impl Function {
    pub fn is_entry_point(&self) -> bool {
        self.signature.as_ref().is_some_and(|signature| signature.contains("entrypoint"))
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

    /// The same, each with its block. An `if` or loop counts to the block before it.
    pub fn nodes_in_blocks(&self) -> impl Iterator<Item = (BlockId, InstrId)> {
        let mut block = None;
        self.items.iter().filter_map(move |&item| {
            if let Item::Block(id) = item {
                block = Some(id);
            }
            block.zip(item.node())
        })
    }

    /// Places values at the start of their blocks, for those of the blocks that it has.
    pub(crate) fn prepend(
        &mut self,
        instrs: &mut Arena<Instr>,
        starts: &mut FxHashMap<BlockId, Vec<InstrId>>,
    ) {
        for item in std::mem::take(&mut self.items) {
            self.items.push(item);
            let Item::Block(block) = item else { continue };
            for id in starts.remove(&block).unwrap_or_default() {
                self.items.push(Item::Instr(id));
                instrs[id].number = self.take_number();
            }
        }
    }

    /// Drops the items at these positions, which are in order. The others move in runs.
    pub(crate) fn remove_items(&mut self, positions: &[usize]) {
        for (earlier, &position) in positions.iter().enumerate() {
            let end = positions.get(earlier + 1).copied().unwrap_or(self.items.len());
            self.items.copy_within(position + 1..end, position - earlier);
        }
        self.items.truncate(self.items.len() - positions.len());
    }

    pub fn take_number(&mut self) -> u64 {
        self.next_number += 1;
        self.next_number - 1
    }
}

impl Item {
    pub fn is_brace(self) -> bool {
        matches!(self, Self::Open(_) | Self::Else(_) | Self::Close(_))
    }

    /// The instruction, `if` or `loop` that starts here.
    pub fn node(self) -> Option<InstrId> {
        if let Self::Instr(id) | Self::Open(id) = self { Some(id) } else { None }
    }
}
