//! The kinds of instruction. Whatever is large or rare stands behind a shared pointer.

use super::{AluOp, BaseType, BlockId, Deref, Indices, IntrinsicOp, TexOp, Text};
use smallvec::SmallVec;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Alu(AluOp, AluFlags),
    /// The bit pattern of a scalar.
    Const(u64),
    /// A bit pattern for each of several components.
    ConstVector(Arc<Vec<u64>>),
    Undef,
    /// Operands: the parent, if it has one, then a dynamic array index.
    Deref(Arc<Deref>),
    Intrinsic(IntrinsicOp, Indices),
    Tex(Arc<Tex>),
    /// The predecessor that each operand arrives from.
    Phi(Predecessors),
    Jump(Jump),
    Call(Arc<Call>),
    /// Opens an `if`. Its operand is the condition.
    If,
    Loop {
        divergent: Option<bool>,
    },
    /// A value that a fragment uses and does not define. It stands in no block.
    /// Its bit patterns are known if a use shows them, as in `%5 (0x10)`.
    Input(Arc<Vec<u64>>),
    Unknown(Arc<UnknownOp>),
}

pub type Predecessors = Arc<SmallVec<[BlockId; 4]>>;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct AluFlags: u8 {
        const NO_SIGNED_WRAP = 1;
        const NO_UNSIGNED_WRAP = 2;
        const NO_CONTRACT = 4;
        const NO_REASSOC = 8;
        const NO_TRANSFORM = 16;
        const PRESERVE_SIGNED_ZERO = 32;
        const PRESERVE_INF = 64;
        const PRESERVE_NAN = 128;

        const EXACT = Self::NO_CONTRACT.bits() | Self::NO_REASSOC.bits() | Self::NO_TRANSFORM.bits();
        const PRESERVE = Self::PRESERVE_SIGNED_ZERO.bits() | Self::PRESERVE_INF.bits() | Self::PRESERVE_NAN.bits();
    }
}

/// An op that the tables lack, as Mesa adds some every month. It is carried through as it is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UnknownOp {
    pub name: Text,
    pub flags: AluFlags,
    /// `None` if it is written like an ALU op.
    pub indices: Option<Indices>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tex {
    pub name: Text,
    pub op: Option<TexOp>,
    /// `float32`; old dumps have none.
    pub result_type: Option<Text>,
    /// One for each operand.
    pub roles: Vec<TexRole>,
    /// All that follows the operands: `0 (texture), 2D`.
    pub settings: Text,
}

/// What an operand of a texture instruction is for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum TexRole {
    Coord,
    Projector,
    Comparator,
    Offset,
    Bias,
    Lod,
    MinLod,
    MsIndex,
    Ddx,
    Ddy,
    TextureDeref,
    SamplerDeref,
    TextureDerefIntrinsic,
    SamplerDerefIntrinsic,
    TextureOffset,
    SamplerOffset,
    TextureHandle,
    SamplerHandle,
    /// A driver's own, such as `backend1`.
    #[strum(default)]
    Other(Text),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// `call`, or one of the `cmat_call_…` ops, which apply the callee to a cooperative matrix.
    pub op: Text,
    /// Whether its first operand points at the function. The callee then only gives the signature.
    pub is_indirect: bool,
    pub callee: Text,
    /// The name of each operand's parameter, or an empty one.
    pub parameters: Vec<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Jump {
    Break,
    Continue,
    Return,
    Halt,
    Abort,
}

impl Kind {
    pub fn constant(values: &[u64]) -> Self {
        if let [value] = values {
            Self::Const(*value)
        } else {
            Self::ConstVector(Arc::new(values.into()))
        }
    }

    pub fn phi(predecessors: impl IntoIterator<Item = BlockId>) -> Self {
        Self::Phi(Arc::new(predecessors.into_iter().collect()))
    }

    pub fn alu_named(name: &str, flags: AluFlags) -> Self {
        match AluOp::named(name) {
            Some(op) => Self::Alu(op, flags),
            None => Self::Unknown(Arc::new(UnknownOp { name: name.into(), flags, indices: None })),
        }
    }

    pub fn intrinsic_named(name: &str, indices: Indices) -> Self {
        match IntrinsicOp::named(name) {
            Some(op) if indices.is_readable() => Self::Intrinsic(op, indices),
            _ => Self::unknown_intrinsic(name, indices),
        }
    }

    pub fn unknown_intrinsic(name: &str, indices: Indices) -> Self {
        let (name, flags, indices) = (name.into(), AluFlags::empty(), Some(indices));
        Self::Unknown(Arc::new(UnknownOp { name, flags, indices }))
    }
}

impl AluFlags {
    /// How Mesa 26.2 spells the parts of `exact`. It prints only the first that holds.
    pub const EXACTNESS: [(Self, &str); 4] = [
        (Self::EXACT, "exact"),
        (Self::NO_CONTRACT, "no-contract"),
        (Self::NO_REASSOC, "no-reassoc"),
        (Self::NO_TRANSFORM, "no-transform"),
    ];
    /// What can follow `preserve:`.
    pub const PRESERVED: [(Self, &str); 3] = [
        (Self::PRESERVE_SIGNED_ZERO, "sz"),
        (Self::PRESERVE_INF, "inf"),
        (Self::PRESERVE_NAN, "nan"),
    ];

    /// Those that `op` takes over when it computes a part of an instruction with these flags.
    #[inline]
    pub fn inherited_by(self, op: AluOp) -> Self {
        let preserves = self.intersects(Self::PRESERVE) && op.info().has_floats();
        self & if preserves { Self::EXACT | Self::PRESERVE } else { Self::EXACT }
    }
}

impl TexRole {
    /// `texture` or `sampler`, if the operand picks one.
    pub fn picks(&self) -> Option<&'static str> {
        use TexRole::*;
        match self {
            TextureDeref | TextureDerefIntrinsic | TextureOffset | TextureHandle => Some("texture"),
            SamplerDeref | SamplerDerefIntrinsic | SamplerOffset | SamplerHandle => Some("sampler"),
            _ => None,
        }
    }
}

impl Tex {
    pub fn is_op(name: &str) -> bool {
        name.parse::<TexOp>().is_ok()
    }

    pub fn base_type(&self) -> Option<BaseType> {
        BaseType::of_sized(self.result_type.as_ref()?)
    }

    /// The number in a setting such as `2 (sampler)`, or 0 without one.
    pub(crate) fn number(&self, label: &str) -> u64 {
        let front = self.settings.split_once(label).map(|(front, _)| front.trim_end());
        front.and_then(|front| front.rsplit(' ').next()?.parse().ok()).unwrap_or(0)
    }
}

impl Call {
    /// Whether it just runs its callee once.
    pub fn is_plain(&self) -> bool {
        &*self.op == "call" && !self.is_indirect
    }
}

impl Jump {
    pub fn name(self) -> &'static str {
        self.into()
    }
}
