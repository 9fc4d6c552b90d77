//! What an instruction does, in the machine's terms. Numbers called `operand` count its operands.

use super::{Barrier, Opaque, Sampling};
use crate::interp::pointer::Pointer;
use crate::interp::{Name, Space};
use crate::ir::Crossing;
use crate::ir::{AluOp, ImageGeometry, IntrinsicOp, Numeric, Packing, Text, Type, VarId};
use crate::semantics::lanes::Kernel;
use crate::semantics::{Meaning, Vector};
use smallvec::SmallVec;

pub enum Action {
    Constant(Vector),
    Alu(Alu),
    /// Copies rows of registers, each given as where to and where from.
    Move(SmallVec<[(u32, u32); 4]>),
    Pick(Box<Pick>),
    /// An op that reads other lanes.
    Cross(Crossing),
    /// Passes its first operand on.
    Forward,
    Nothing,
    /// A deref of a variable that is kept in registers, and what it points at.
    Label(Text),

    Load(Address),
    Store {
        address: Address,
        operand: usize,
        mask: u16,
    },
    /// The data are the operands from `operand` on.
    Atomic {
        address: Address,
        operand: usize,
        update: Update,
    },
    Copy(Box<[Side; 2]>),
    CopyBytes,
    BufferSize(Space),
    ArrayLength {
        stride: u64,
    },
    ImageQuery(ImageQuery),
    Texture(Box<Sampling>),
    /// Gives a token for a place in the pixel, which is this text and then the operands.
    Barycentric(Text),
    /// Loads an input at the place of a barycentric operand, or else at this one.
    Interpolate(Address, Option<Text>),
    /// Some of the components of `frag_coord`, from the first, and whether as integers.
    FragCoord {
        first: usize,
        is_whole: bool,
    },
    Clock,
    AssertEqual,
    Opaque(Box<Opaque>),
    /// Where lavapipe has the descriptors of a set.
    DescriptorSet,
    Printf(Box<Printf>),
    Id(IdKind),

    /// Gives a pointer that never changes.
    Point(Pointer),
    /// Points at a variable of which each call, or each invocation, has its own.
    Private {
        variable: VarId,
        is_local: bool,
    },
    /// Points at a variable that holds an id.
    IdVariable(IdKind),
    /// Points at a variable that holds the sum of `instance_id` and `base_instance`.
    InstanceIndex,
    /// Makes a register, in NIR's sense, of this many bytes.
    Register(u64),
    Member {
        offset: u64,
    },
    Element(Element),
    /// Makes a pointer into this kind of memory out of a number.
    Cast(Option<Space>),
    /// Points at the block that is this far beyond the operand.
    Descriptor(Space, u64),
    /// Points at the block that is as far beyond the first operand as the second says.
    Reindex,

    Branch,
    Call(usize),
    Parameter(usize),
    Barrier(Barrier),
    Halt,
    /// A demoted invocation goes on as a helper.
    Discard {
        demotes: bool,
    },
    IsHelper,
    EmitVertex,
    EndPrimitive,
    /// It has no meaning here, for this reason.
    Unknown(String),
}

#[derive(Clone, Copy)]
pub struct Alu {
    pub op: AluOp,
    pub meaning: Meaning,
    /// The same for many lanes at once, if its sizes allow that.
    pub kernel: Option<Kernel>,
}

#[derive(Clone, Copy)]
pub enum ImageQuery {
    Size,
    Samples,
    Levels,
}

/// Where an access goes.
pub enum Address {
    /// Its first operand is a deref, of a vector whose components may lie this many bytes apart.
    Pointer(Option<u64>),
    Offset(Offset),
    Io(Box<IoAddress>),
    Image(ImageGeometry),
    /// The register is this operand; an index into it may follow.
    Register {
        operand: usize,
        base: u64,
        stride: u64,
    },
    /// An input or output that has no variable and no location.
    Named(Name),
}

/// The address is `(offset << shift) + base`. A block index is the operand before the offset.
pub struct Offset {
    pub space: Space,
    /// The memory, if the op has no operand for that.
    pub name: Option<Name>,
    pub operand: usize,
    pub shift: u32,
    pub base: i64,
}

pub struct IoAddress {
    pub space: Space,
    /// The operands that hold the offset and, for an array of vertices, the vertex.
    pub offset: usize,
    pub vertex: Option<usize>,
    pub component: u64,
    pub place: IoPlace,
}

pub enum IoPlace {
    /// So far into one of the interface's variables.
    Variable { index: usize, position: i64, unit: Packing },
    /// A slot that has no variable: its name up to the number, and the number.
    Slot(Text, u64),
}

/// A load from an array that is kept in registers, by an index that may differ from lane to lane.
pub struct Pick {
    pub name: Name,
    pub index: super::Operand,
    pub length: u64,
    /// The rows of the first element.
    pub first: std::ops::Range<u32>,
}

pub struct Element {
    /// Without one, the index is the second operand.
    pub literal: Option<i64>,
    pub stride: u64,
    /// The indices that are in bounds; any, for pointer arithmetic.
    pub length: Option<u64>,
    /// How many blocks or images an element has, where arrays count those.
    pub blocks: u64,
    pub is_array: bool,
}

#[derive(Clone, Copy)]
pub enum Update {
    Alu(Meaning),
    Exchange,
    /// Exchanges if this comparison with the first datum holds.
    CompareExchange(Meaning),
    IncrementWrap,
    DecrementWrap,
    /// An atomic counter's step, which has no datum.
    Count {
        by: i32,
        gives_new: bool,
    },
}

/// One end of a `copy_deref`.
pub struct Side {
    pub ty: Type,
    pub packing: Packing,
    /// The stride and length of each `[*]` in its path.
    pub wildcards: Vec<(u64, u64)>,
}

pub struct Printf {
    /// Without one, the format id is the first operand.
    pub format: Option<u32>,
    /// Each argument's offset in its struct, and its type.
    pub arguments: Vec<(u64, Numeric)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdKind {
    Local,
    LocalIndex,
    Global,
    GlobalIndex,
    Workgroup,
    WorkgroupIndex,
    WorkgroupSize,
    WorkgroupCount,
    GlobalSize,
    Zero,
    Lane,
    SubgroupSize,
    Subgroup,
    SubgroupCount,
    /// Whether it has the lanes below the invocation's, that one, and those above.
    Lanes([bool; 3]),
    /// Whether it was started as a helper.
    Helper,
}

impl IdKind {
    pub fn of(op: IntrinsicOp) -> Option<Self> {
        use IntrinsicOp::*;
        Some(match op {
            LoadLocalInvocationId => Self::Local,
            LoadLocalInvocationIndex => Self::LocalIndex,
            LoadGlobalInvocationId | LoadGlobalInvocationIdZeroBase => Self::Global,
            LoadGlobalInvocationIndex => Self::GlobalIndex,
            LoadWorkgroupId | LoadWorkgroupIdZeroBase => Self::Workgroup,
            LoadWorkgroupIndex => Self::WorkgroupIndex,
            LoadWorkgroupSize => Self::WorkgroupSize,
            LoadNumWorkgroups => Self::WorkgroupCount,
            LoadGlobalSize => Self::GlobalSize,
            LoadBaseWorkgroupId | LoadBaseGlobalInvocationId => Self::Zero,
            LoadSubgroupInvocation => Self::Lane,
            LoadSubgroupSize => Self::SubgroupSize,
            LoadSubgroupId => Self::Subgroup,
            LoadNumSubgroups => Self::SubgroupCount,
            LoadSubgroupLtMask => Self::Lanes([true, false, false]),
            LoadSubgroupLeMask => Self::Lanes([true, true, false]),
            LoadSubgroupEqMask => Self::Lanes([false, true, false]),
            LoadSubgroupGeMask => Self::Lanes([false, true, true]),
            LoadSubgroupGtMask => Self::Lanes([false, false, true]),
            LoadHelperInvocation => Self::Helper,
            _ => return None,
        })
    }

    pub fn depends_on_subgroups(self) -> bool {
        use IdKind::*;
        matches!(self, Lane | SubgroupSize | Subgroup | SubgroupCount | Lanes(_))
    }
}
