//! The ops through which invocations see each other: subgroup ops, derivatives and barriers.

use crate::interp::Space;
use crate::ir::{AluOp, Index, Instr, IntrinsicOp, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crossing {
    /// Each lane gets the value of another.
    Read(Source),
    /// Combines the values of some lanes of the cluster. A size of 0 is the whole subgroup.
    Combine {
        op: AluOp,
        among: Among,
        cluster: u32,
    },
    /// Whether all values pass this comparison with the first.
    AllEqual(AluOp),
    Ballot,
    Elect,
    /// The number of the first or the last active lane.
    Active {
        is_last: bool,
    },
    /// These only look at a ballot.
    CountBits(Among),
    FindBit {
        is_last: bool,
    },
    TestBit,
    /// `is_coarse` is `None` where the hardware may choose.
    Derivative {
        along_y: bool,
        is_coarse: Option<bool>,
    },
}

/// Which lane is read. All but two take a number from the second operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    First,
    Lane,
    Xor,
    Up,
    Down,
    Rotated {
        cluster: u32,
    },
    InQuad,
    /// The lane in the quad whose number differs in these bits.
    Swapped(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Among {
    All,
    UpToOwn,
    BelowOwn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Invocation,
    Subgroup,
    Workgroup,
}

#[derive(Clone, Copy, Debug)]
pub struct Barrier {
    /// Who waits for whom.
    pub waits: Scope,
    /// Who sees the accesses to `memories` in order.
    pub orders: Scope,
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

impl Crossing {
    pub fn of(instr: &Instr) -> Option<Self> {
        use IntrinsicOp::*;
        let cluster = || instr.indices().word(Index::ClusterSize)?.parse().ok();
        let combine = |among, cluster| {
            let op = AluOp::named(instr.indices().word(Index::ReductionOp)?)?;
            Some(Self::Combine { op, among, cluster })
        };
        let vote = |op, cluster| Self::Combine { op, among: Among::All, cluster };
        let derivative = |along_y, is_coarse| Self::Derivative { along_y, is_coarse };
        // Derivatives were ALU ops up to Mesa 24.2.
        let op = match instr.kind {
            Kind::Alu(op, _) => IntrinsicOp::named(
                op.name().strip_prefix('f').filter(|name| name.starts_with("dd"))?,
            )?,
            _ => instr.intrinsic_op()?,
        };
        Some(match op {
            ReadFirstInvocation | AsUniform => Self::Read(Source::First),
            ReadInvocation | Shuffle => Self::Read(Source::Lane),
            ShuffleXor => Self::Read(Source::Xor),
            ShuffleUp => Self::Read(Source::Up),
            ShuffleDown => Self::Read(Source::Down),
            Rotate => Self::Read(Source::Rotated { cluster: cluster().unwrap_or(0) }),
            QuadBroadcast => Self::Read(Source::InQuad),
            QuadSwapHorizontal => Self::Read(Source::Swapped(1)),
            QuadSwapVertical => Self::Read(Source::Swapped(2)),
            QuadSwapDiagonal => Self::Read(Source::Swapped(3)),
            Reduce => combine(Among::All, cluster().unwrap_or(0))?,
            InclusiveScan => combine(Among::UpToOwn, 0)?,
            ExclusiveScan => combine(Among::BelowOwn, 0)?,
            VoteAll => vote(AluOp::Iand, 0),
            VoteAny => vote(AluOp::Ior, 0),
            QuadVoteAll => vote(AluOp::Iand, 4),
            QuadVoteAny => vote(AluOp::Ior, 4),
            VoteIeq => Self::AllEqual(AluOp::Ieq),
            VoteFeq => Self::AllEqual(AluOp::Feq),
            Ballot | BallotRelaxed => Self::Ballot,
            Elect => Self::Elect,
            FirstInvocation => Self::Active { is_last: false },
            LastInvocation => Self::Active { is_last: true },
            BallotBitCountReduce => Self::CountBits(Among::All),
            BallotBitCountInclusive => Self::CountBits(Among::UpToOwn),
            BallotBitCountExclusive => Self::CountBits(Among::BelowOwn),
            BallotFindLsb => Self::FindBit { is_last: false },
            BallotFindMsb => Self::FindBit { is_last: true },
            BallotBitfieldExtract | InverseBallot => Self::TestBit,
            Ddx => derivative(false, None),
            DdxFine => derivative(false, Some(false)),
            DdxCoarse => derivative(false, Some(true)),
            Ddy => derivative(true, None),
            DdyFine => derivative(true, Some(false)),
            DdyCoarse => derivative(true, Some(true)),
            _ => return None,
        })
    }

    /// Whether it stays within four lanes, so that the subgroup's size does not matter.
    pub fn is_within_quad(self) -> bool {
        matches!(
            self,
            Self::Derivative { .. }
                | Self::Read(Source::InQuad | Source::Swapped(_))
                | Self::Combine { cluster: 4, .. }
        )
    }
}

impl Barrier {
    pub fn of(instr: &Instr) -> Option<Self> {
        use IntrinsicOp::*;
        let fence =
            |memories| Self { waits: Scope::Invocation, orders: Scope::Workgroup, memories };
        Some(match instr.intrinsic_op()? {
            Barrier | ScopedBarrier => Self::from_indices(instr),
            // As GLSL's `barrier()`, it also orders shared memory.
            ControlBarrier => Self { waits: Scope::Workgroup, ..fence(Memories::SHARED) },
            MemoryBarrier | GroupMemoryBarrier => fence(Memories::all()),
            MemoryBarrierBuffer => fence(Memories::BUFFERS),
            MemoryBarrierImage => fence(Memories::IMAGES),
            MemoryBarrierShared => fence(Memories::SHARED),
            MemoryBarrierTcsPatch => fence(Memories::empty()),
            _ => return None,
        })
    }

    /// What a line that someone has shortened leaves out is taken to be as strong as can be.
    fn from_indices(instr: &Instr) -> Self {
        let word = |index| instr.indices().word(index);
        let scope = |index| match word(index) {
            Some("NONE" | "INVOCATION") => Scope::Invocation,
            Some("SUBGROUP") => Scope::Subgroup,
            _ => Scope::Workgroup,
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
            orders: if has_semantics { scope(Index::MemoryScope) } else { Scope::Invocation },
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
