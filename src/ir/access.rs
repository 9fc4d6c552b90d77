//! Which operand of a load, store or atomic is which.

use super::{Addressing, Instr, Operation, Shader, Src, Storage};
use std::ops::Range;

/// An intrinsic that reaches memory through an offset or address.
#[derive(Clone, Debug)]
pub struct Access {
    pub storage: Storage,
    /// The block index of a UBO or SSBO.
    pub block: Option<Src>,
    /// The positions of the operands that make up the offset.
    pub offset: Range<usize>,
    /// What a store writes. Loads and atomics have the shape of their result.
    pub stored: Option<Src>,
    /// Whether it is a variant such as `load_ubo_vec4`, whose offset may not count bytes.
    pub is_variant: bool,
}

impl Access {
    pub fn of(instr: &Instr) -> Option<Self> {
        let (operation, addressing @ (Addressing::Offset(storage) | Addressing::Variant(storage))) =
            instr.class()?
        else {
            return None;
        };
        let (is_store, is_variant) =
            (operation == Operation::Store, addressing != Addressing::Offset(storage));
        let first = usize::from(is_store) + usize::from(storage.has_blocks());
        // The validator does not count the operands of a driver's own op.
        instr.srcs.get(first)?;
        Some(Self {
            storage,
            block: storage.has_blocks().then(|| instr.srcs[first - 1]),
            offset: first..if is_variant { instr.srcs.len() } else { first + 1 },
            stored: is_store.then(|| instr.srcs[0]),
            is_variant,
        })
    }

    /// The bytes that it moves. A store reaches as far as its last written component.
    pub fn bytes(&self, shader: &Shader, instr: &Instr) -> u64 {
        match self.stored {
            Some(value) => shader.shape_of(value).up_to_last_of(instr.write_mask()).bytes(),
            None => instr.shape().bytes(),
        }
    }
}
