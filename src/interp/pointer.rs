//! What a deref points at while a shader runs.

use super::Space;
use crate::ir::{InstrId, VarId, truncate};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pointer {
    pub target: Target,
    /// In global memory and the printf buffer, the address.
    pub offset: u64,
    /// Whether an index on the way to it was outside its array.
    pub is_past_array: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Region(usize),
    /// A buffer or an image, by its block index.
    Block(Space, u64),
    /// An array of those.
    Blocks(Space, u64),
    /// One of the interface's variables.
    Io(usize),
    System(VarId),
    /// A texture or a sampler. The offset counts the elements of an array of them.
    Texture(VarId),
    /// A texture or an image in a struct, by its deref. The offset counts the elements of all arrays on the way.
    Member(InstrId),
    PushConstants(VarId),
    /// A variable that others see too, such as a ray payload.
    External(VarId),
    Global,
    Printf,
    Undefined,
}

impl Pointer {
    pub fn new(target: Target, offset: u64) -> Self {
        Self { target, offset, is_past_array: false }
    }

    pub fn plus(self, bytes: u64) -> Self {
        Self { offset: self.offset.wrapping_add(bytes), ..self }
    }

    /// Moves `distance` blocks along an array of blocks. `is_array` says that it then points at an inner
    /// array, and not at a block.
    pub fn block(self, distance: u64, is_array: bool) -> Option<Self> {
        let Target::Blocks(space, first) = self.target else { return None };
        let target = if is_array { Target::Blocks } else { Target::Block };
        Some(Self { target: target(space, truncate(first.wrapping_add(distance), 32)), ..self })
    }
}

impl Target {
    pub const PRINTF_ADDRESS: u64 = 0x1000;
    /// Marks the address of one of lavapipe's descriptors. Its upper half holds the set plus one.
    pub const DESCRIPTOR_TAG: u64 = 0x4c56 << 48;
}
