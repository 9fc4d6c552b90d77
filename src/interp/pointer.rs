//! What a deref points at while a shader runs.

use super::Space;
use crate::ir::VarId;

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
    /// A buffer or an image, by its binding.
    Block(Space, u64),
    /// An array of those.
    Blocks(Space, u64),
    /// One of the interface's variables.
    Io(usize),
    System(VarId),
    Global,
    Printf,
    Undefined,
}

impl Target {
    pub const PRINTF_ADDRESS: u64 = 0x1000;
}
