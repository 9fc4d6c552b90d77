//! Which operand of a load, store or atomic is which.

use super::{Instr, Shape, Src};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    Ubo,
    Ssbo,
    Shared,
    Global,
}

/// An intrinsic that reaches memory through an offset or address.
#[derive(Clone, Debug)]
pub struct Access {
    pub memory: Memory,
    /// The block index of a UBO or SSBO.
    pub block: Option<Src>,
    /// The positions of the operands that make up the offset.
    pub offset: Range<usize>,
    /// What a store writes. Loads and atomics have the shape of their result.
    pub stored: Option<Src>,
    /// Whether it is a variant such as `load_ubo_vec4`, whose offset may not count bytes.
    pub is_variant: bool,
}

/// A suffix on one of these names makes a variant of the access.
const FAMILIES: [(&str, Memory); 10] = [
    ("load_ubo", Memory::Ubo),
    ("load_ssbo", Memory::Ssbo),
    ("store_ssbo", Memory::Ssbo),
    ("ssbo_atomic", Memory::Ssbo),
    ("load_shared", Memory::Shared),
    ("store_shared", Memory::Shared),
    ("shared_atomic", Memory::Shared),
    ("load_global", Memory::Global),
    ("store_global", Memory::Global),
    ("global_atomic", Memory::Global),
];

impl Access {
    pub fn of(instr: &Instr) -> Option<Self> {
        let name = instr.intrinsic()?;
        let (suffix, memory) = FAMILIES
            .into_iter()
            .find_map(|(family, memory)| Some((name.strip_prefix(family)?, memory)))?;
        if suffix == "_address" {
            return None;
        }
        let is_store = name.starts_with("store");
        let has_block = matches!(memory, Memory::Ubo | Memory::Ssbo);
        let first = usize::from(is_store) + usize::from(has_block);
        // This also rules out system values such as `load_global_invocation_id`.
        instr.srcs.get(first)?;
        let is_variant = !["", "_swap", "_constant"].contains(&suffix);
        Some(Self {
            memory,
            block: has_block.then(|| instr.srcs[first - 1]),
            offset: first..if is_variant { instr.srcs.len() } else { first + 1 },
            stored: is_store.then(|| instr.srcs[0]),
            is_variant,
        })
    }

    /// The shape of the value that it moves.
    pub fn shape(&self, shader: &super::Shader, instr: &Instr) -> Shape {
        self.stored.map_or(instr.shape(), |value| shader.shape_of(value))
    }
}

impl Memory {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ubo => "UBO",
            Self::Ssbo => "SSBO",
            Self::Shared => "shared memory",
            Self::Global => "global memory",
        }
    }
}
