//! Which part of the later shader is which part of the earlier one.

use crate::ir::{BlockId, InstrId, Item, Shader, VarId};
use la_arena::ArenaMap;

/// Each map leads from the later shader to the earlier one. What is new has no entry.
#[derive(Debug, Default)]
pub struct Matching {
    pub(super) instrs: ArenaMap<InstrId, InstrId>,
    pub(super) blocks: ArenaMap<BlockId, BlockId>,
    pub(super) variables: ArenaMap<VarId, VarId>,
    pub(super) functions: Vec<Option<usize>>,
    /// Whether ids and value numbers mean the same in both.
    pub(super) shares_ids: bool,
}

impl Matching {
    /// For a shader and what passes made of it.
    pub fn by_id(before: &Shader) -> Self {
        Self {
            instrs: before.instrs.iter().map(|(id, _)| (id, id)).collect(),
            blocks: before.blocks.iter().map(|(id, _)| (id, id)).collect(),
            variables: before.variables.iter().map(|(id, _)| (id, id)).collect(),
            functions: (0..before.functions.len()).map(Some).collect(),
            shares_ids: true,
        }
    }

    #[inline]
    pub fn earlier(&self, id: InstrId) -> Option<InstrId> {
        self.instrs.get(id).copied()
    }

    pub fn earlier_variable(&self, id: VarId) -> Option<VarId> {
        self.variables.get(id).copied()
    }

    pub(super) fn earlier_item(&self, item: Item) -> Option<Item> {
        match item {
            Item::Block(id) => self.blocks.get(id).copied().map(Item::Block),
            Item::Instr(id) => self.earlier(id).map(Item::Instr),
            Item::Open(id) => self.earlier(id).map(Item::Open),
            Item::Else(id) => self.earlier(id).map(Item::Else),
            Item::Close(id) => self.earlier(id).map(Item::Close),
            Item::Gap(_) => Some(item),
        }
    }
}
