//! What is known about each op. `build.rs` makes the enums from `alu_ops.tsv` and `intrinsics.tsv`.

use super::Storage;
use strum::{EnumString, IntoStaticStr, VariantNames};

include!(concat!(env!("OUT_DIR"), "/ops.rs"));

#[derive(Debug)]
pub struct AluInfo {
    pub name: &'static str,
    pub result: AluType,
    pub operands: &'static [AluType],
    /// The op that stands for this one at all sizes: `flt` for `flt32`, `fdot2` for `fdot4`.
    pub family: AluOp,
    /// Whether its first two operands can change places.
    pub is_commutative: bool,
    /// Whether it is a `mov` or a `vecN`, which computes nothing.
    pub is_copy: bool,
}

/// How an ALU op reads an operand or writes its result.
#[derive(Clone, Copy, Debug)]
pub struct AluType {
    pub base: BaseType,
    /// `None`: any size, the same for all such operands and the result.
    pub bits: Option<u8>,
    /// `None`: as many as the result has.
    pub components: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum BaseType {
    Float,
    Int,
    Uint,
    Bool,
}

#[derive(Debug)]
pub struct IntrinsicInfo {
    pub name: &'static str,
    pub has_result: bool,
    pub effect: Effect,
    /// For each form that a release had, the components of each operand (0: any).
    pub forms: &'static [&'static [u8]],
    /// The operand that Mesa regards as its offset.
    pub offset: Option<u8>,
    /// In the order in which Mesa prints them.
    pub indices: &'static [Index],
    /// What it does to memory, and how it says where.
    pub class: Option<(Operation, Addressing)>,
    /// A driver's own ops change their operands from release to release.
    pub belongs_to_driver: bool,
    /// Whether it is a system value that follows from others, as a subgroup mask does. The checker
    /// cannot make up any number for it.
    pub is_tied: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Pure,
    Reads,
    Writes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Load,
    SparseLoad,
    Store,
    Atomic,
    Copy,
    Size,
    Samples,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addressing {
    /// The first operand is a deref.
    Deref,
    /// By an offset in bytes, after a block index in a UBO or SSBO.
    Offset(Storage),
    /// By an offset of another kind. That of `load_ubo_vec4`, for one, does not count bytes.
    Variant(Storage),
    /// By a driver location. The last operand is added to it.
    Location(Storage),
    /// The same, in the vertex, primitive or view that the operand before the last picks.
    Vertex(Storage),
    Image(ImageName),
    Register,
}

/// What an image intrinsic's first operand is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageName {
    Deref,
    Index,
    Handle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum TexOp {
    Tex,
    Txb,
    Txl,
    Txd,
    Txf,
    TxfMs,
    TxfMsFb,
    TxfMsMcs,
    TxfMsMcsIntel,
    Txs,
    Lod,
    Tg4,
    QueryLevels,
    TextureSamples,
    SamplesIdentical,
    LodBias,
    TexPrefetch,
    FragmentFetchAmd,
    FragmentMaskFetchAmd,
    DescriptorAmd,
    SamplerDescriptorAmd,
}

/// The name of every ALU op and intrinsic in the tables, in no order.
pub fn op_names() -> impl Iterator<Item = &'static str> {
    AluOp::by_name().keys().chain(IntrinsicOp::by_name().keys()).copied()
}

impl AluOp {
    pub fn named(name: &str) -> Option<Self> {
        Self::by_name().get(name).copied()
    }

    pub fn name(self) -> &'static str {
        self.info().name
    }

    /// The op that joins this many scalars.
    pub fn vec(components: usize) -> Option<Self> {
        Some(match components {
            1 => Self::Mov,
            2 => Self::Vec2,
            3 => Self::Vec3,
            4 => Self::Vec4,
            5 => Self::Vec5,
            8 => Self::Vec8,
            16 => Self::Vec16,
            _ => return None,
        })
    }
}

impl AluInfo {
    /// Whether each component of the result comes from the same component of each operand.
    pub fn is_per_component(&self) -> bool {
        self.operands.iter().chain([&self.result]).all(|ty| ty.components.is_none())
    }

    /// Whether it reads or gives a float.
    pub fn has_floats(&self) -> bool {
        self.operands.iter().chain([&self.result]).any(|ty| ty.base == BaseType::Float)
    }
}

impl IntrinsicOp {
    pub fn named(name: &str) -> Option<Self> {
        Self::by_name().get(name).copied()
    }

    pub fn name(self) -> &'static str {
        self.info().name
    }

    /// For an op that just gives what the hardware supplies, the name of that: `frag_coord`.
    pub(crate) fn system_value(self) -> Option<&'static str> {
        let IntrinsicInfo { name, forms, effect, .. } = self.info();
        let is_supplied = forms.iter().all(|form| form.is_empty()) && *effect != Effect::Writes;
        name.strip_prefix("load_").filter(|_| is_supplied)
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Self::by_name().values().copied()
    }
}

impl TexOp {
    /// Whether it picks a level of detail from how the coordinates change across the quad.
    pub fn takes_derivatives(self) -> bool {
        matches!(self, Self::Tex | Self::Txb | Self::Lod)
    }

    /// Whether its coordinates are integers that count texels.
    pub fn is_fetch(self) -> bool {
        use TexOp::*;
        matches!(
            self,
            Txf | TxfMs
                | TxfMsFb
                | TxfMsMcs
                | TxfMsMcsIntel
                | FragmentFetchAmd
                | FragmentMaskFetchAmd
        )
    }
}

impl BaseType {
    /// That of a type such as `float32`.
    pub fn of_sized(name: &str) -> Option<Self> {
        name.trim_end_matches(|c: char| c.is_ascii_digit()).parse().ok()
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}
