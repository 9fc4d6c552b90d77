//! Who waits at a barrier, and which memory it orders.

use crate::interp::Space;
use crate::ir::{Index, Instr, IntrinsicOp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BarrierScope {
    Invocation,
    Subgroup,
    Workgroup,
    /// Or any other that reaches beyond a workgroup.
    Device,
}

#[derive(Clone, Copy, Debug)]
pub struct Barrier {
    /// Who waits for whom.
    pub waits: BarrierScope,
    /// Who sees the accesses in order.
    pub orders: BarrierScope,
    /// The memory whose earlier accesses it hands on, and that in which it takes those of others over.
    /// Two accesses are ordered only by both.
    pub releases: Memories,
    pub acquires: Memories,
}

bitflags::bitflags! {
    /// The kinds of memory that invocations share.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Memories: u8 {
        const SHARED = 1;
        const BUFFERS = 2;
        const IMAGES = 4;
        const OUTPUTS = 8;
    }
}

impl Barrier {
    pub fn of(instr: &Instr) -> Option<Self> {
        use BarrierScope::{Device, Invocation, Workgroup};
        use IntrinsicOp::*;
        let fence = |orders, memories| Self {
            waits: Invocation,
            orders,
            releases: memories,
            acquires: memories,
        };
        Some(match instr.intrinsic_op()? {
            Barrier | ScopedBarrier => Self::from_indices(instr),
            // As GLSL's `barrier()`, it also orders what a workgroup has to itself.
            ControlBarrier => {
                Self { waits: Workgroup, ..fence(Workgroup, Memories::SHARED | Memories::OUTPUTS) }
            }
            MemoryBarrier => fence(Device, Memories::all()),
            GroupMemoryBarrier => fence(Workgroup, Memories::all()),
            MemoryBarrierBuffer => fence(Device, Memories::BUFFERS),
            MemoryBarrierImage => fence(Device, Memories::IMAGES),
            MemoryBarrierShared => fence(Workgroup, Memories::SHARED),
            MemoryBarrierTcsPatch => fence(Workgroup, Memories::OUTPUTS),
            _ => return None,
        })
    }

    /// An index that a shortened line leaves out is taken at its strongest.
    fn from_indices(instr: &Instr) -> Self {
        let word = |index| instr.indices().word(index);
        let scope = |index| match word(index) {
            Some("NONE" | "INVOCATION") => BarrierScope::Invocation,
            Some("SUBGROUP") => BarrierScope::Subgroup,
            Some("WORKGROUP") => BarrierScope::Workgroup,
            _ => BarrierScope::Device,
        };
        let memory = |mode: &str| match mode {
            "shared" => Memories::SHARED,
            "ssbo" | "global" => Memories::BUFFERS,
            "image" => Memories::IMAGES,
            "shader_out" => Memories::OUTPUTS,
            _ => Memories::empty(),
        };
        let modes =
            word(Index::MemModes).map_or(Memories::all(), |it| it.split('|').map(memory).collect());
        let [releases, acquires] = ["REL", "ACQ"].map(|half| {
            let has_it = word(Index::MemSemantics).is_none_or(|text| text.contains(half));
            if has_it { modes } else { Memories::empty() }
        });
        Self {
            waits: scope(Index::ExecutionScope),
            orders: scope(Index::MemoryScope),
            releases,
            acquires,
        }
    }
}

impl Memories {
    pub fn of(space: Space) -> Self {
        match space {
            Space::Shared => Self::SHARED,
            Space::Ssbo | Space::Global => Self::BUFFERS,
            Space::Image => Self::IMAGES,
            Space::Output => Self::OUTPUTS,
            _ => Self::empty(),
        }
    }

    /// Of a single kind, its place among all.
    pub fn position(self) -> usize {
        self.bits().max(1).ilog2() as usize
    }
}
