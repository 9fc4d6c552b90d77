//! The ops through which invocations see each other: subgroup ops and derivatives.

use super::{AluOp, Index, Instr, IntrinsicOp, Kind};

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
