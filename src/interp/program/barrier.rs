//! Who waits at a barrier, and which memory it orders.

use crate::interp::Space;
use crate::ir::{Index, Instr, IntrinsicOp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BarrierScope {
    Invocation,
    Subgroup,
    Workgroup,
}

#[derive(Clone, Copy, Debug)]
pub struct Barrier {
    /// Who waits for whom.
    pub waits: BarrierScope,
    /// Who sees the accesses to `memories` in order.
    pub orders: BarrierScope,
    pub memories: Memories,
}

bitflags::bitflags! {
    /// The kinds of memory that invocations share.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Memories: u8 {
        const SHARED = 1;
        const BUFFERS = 2;
        const IMAGES = 4;
    }
}

impl Barrier {
    pub fn of(instr: &Instr) -> Option<Self> {
        use IntrinsicOp::*;
        let fence = |memories| Self {
            waits: BarrierScope::Invocation,
            orders: BarrierScope::Workgroup,
            memories,
        };
        Some(match instr.intrinsic_op()? {
            Barrier | ScopedBarrier => Self::from_indices(instr),
            // As GLSL's `barrier()`, it also orders shared memory.
            ControlBarrier => Self { waits: BarrierScope::Workgroup, ..fence(Memories::SHARED) },
            MemoryBarrier | GroupMemoryBarrier => fence(Memories::all()),
            MemoryBarrierBuffer => fence(Memories::BUFFERS),
            MemoryBarrierImage => fence(Memories::IMAGES),
            MemoryBarrierShared => fence(Memories::SHARED),
            MemoryBarrierTcsPatch => fence(Memories::empty()),
            _ => return None,
        })
    }

    /// An index that a shortened line leaves out is taken at its strongest.
    fn from_indices(instr: &Instr) -> Self {
        let word = |index| instr.indices().word(index);
        let scope = |index| match word(index) {
            Some("NONE" | "INVOCATION") => BarrierScope::Invocation,
            Some("SUBGROUP") => BarrierScope::Subgroup,
            _ => BarrierScope::Workgroup,
        };
        let memory = |mode: &str| match mode {
            "shared" => Memories::SHARED,
            "ssbo" | "global" => Memories::BUFFERS,
            "image" => Memories::IMAGES,
            _ => Memories::empty(),
        };
        let has_semantics = word(Index::MemSemantics)
            .is_none_or(|text| text.contains("ACQ") || text.contains("REL"));
        let modes = word(Index::MemModes).map(|modes| modes.split('|').map(memory).collect());
        Self {
            waits: scope(Index::ExecutionScope),
            orders: if has_semantics {
                scope(Index::MemoryScope)
            } else {
                BarrierScope::Invocation
            },
            memories: modes.unwrap_or(Memories::all()),
        }
    }
}

impl Memories {
    pub fn of(space: Space) -> Self {
        match space {
            Space::Shared => Self::SHARED,
            Space::Ssbo | Space::Global => Self::BUFFERS,
            Space::Image => Self::IMAGES,
            _ => Self::empty(),
        }
    }
}
