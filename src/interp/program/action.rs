//! What an instruction does, in the machine's terms. A field called `operand` is a position in
//! its list of operands.

use super::registers::RowOperand;
use super::{Barrier, IoSlot, Opaque, Sampling};
use crate::interp::memory::bytes_of;
use crate::interp::pointer::Pointer;
use crate::interp::{CannotRun, Name, Space};
use crate::ir::{
    AluOp, Crossing, ImageGeometry, IntrinsicOp, Numeric, Packing, Shape, Stage, Text, Type, VarId,
};
use crate::semantics::{Integer, Meaning, Vector};
use smallvec::SmallVec;

#[derive(Clone)]
pub enum Action {
    Constant(Vector),
    Alu(Alu),
    /// Copies rows of registers. Each pair is `(to, from)`.
    Move(SmallVec<[(u32, u32); 4]>),
    Pick(Box<Pick>),
    /// Gives the row that its operand picks. For a store, that only tests the index.
    Choose {
        rows: Box<[u32]>,
        is_store: bool,
    },
    /// An op that reads other lanes.
    Cross(Crossing),
    /// Passes its first operand on.
    Forward,
    Nothing,
    /// A deref of a variable that is kept in registers. It does nothing, and the stepper shows this text.
    Label(Text),

    Load(Address),
    Store {
        address: Address,
        operand: usize,
        mask: u16,
    },
    /// Its data operands start at `operand`.
    Atomic {
        address: Address,
        operand: usize,
        update: Update,
    },
    Copy(Box<[CopySide; 2]>),
    CopyBytes,
    BufferSize(Space),
    ArrayLength {
        stride: u64,
    },
    ImageQuery(ImageQuery),
    Texture(Box<Sampling>),
    /// Gives a token that stands for a way to interpolate. The operands complete the text.
    Barycentric(Text),
    /// Loads an input, interpolated as the text says. Without one, the first operand is such a token.
    Interpolate(Address, Option<Text>),
    /// Gives the components of `frag_coord` from `first` on, as integers if `is_whole`.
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
    Element(ArrayStep),
    /// Points at a texture or an image in a struct. For each array on the way it has the length, and the
    /// index unless that is the next operand.
    Handle(Box<[(u64, Option<i64>)]>),
    /// Makes a pointer into this kind of memory out of a number.
    Cast(Option<Space>),
    /// Points at the block whose index is this number plus the operand.
    Descriptor(Space, u64),
    /// Points at the block whose index is the sum of the two operands.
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
    VertexCount,
    /// Stops a run that gets here.
    Stuck(CannotRun),
}

#[derive(Clone, Copy)]
pub struct Alu {
    pub op: AluOp,
    pub meaning: Meaning,
    /// Computes all lanes at once. Only common 32-bit ops have one.
    pub kernel: Option<AluOp>,
    /// Whether the header leaves rounding and denormals as they usually are.
    pub has_plain_floats: bool,
}

#[derive(Clone, Copy)]
pub enum ImageQuery {
    Size,
    Samples,
    Levels,
}

/// Where an access goes.
#[derive(Clone)]
pub enum Address {
    /// The first operand is a deref. The number is the stride of its components, if its type states one.
    Pointer(Option<u64>),
    Offset(Offset),
    Io(Box<IoAddress>),
    Image(ImageGeometry),
    /// `operand` is a NIR register. The next operand, if there is one, is an index into it.
    Register {
        operand: usize,
        base: u64,
        stride: u64,
    },
    /// An input or output that has no variable and no location.
    Named(Name),
}

/// The address is `(offset << shift) + base`. A block index is the operand before the offset.
#[derive(Clone)]
pub struct Offset {
    pub space: Space,
    /// The memory, if the op has no operand for that.
    pub name: Option<Name>,
    pub operand: usize,
    pub shift: u8,
    pub base: i64,
}

impl Offset {
    /// Nothing wraps, so an offset near 2³² cannot come back into bounds.
    pub fn address<I: Integer>(&self, offset: I) -> I {
        (offset << self.shift).plus(self.base.into())
    }
}

impl Address {
    /// From one component to the next. An image's channels have at least 32 bits.
    pub fn spacing(&self, bits: u8) -> u64 {
        match self {
            Self::Image(_) => bytes_of(bits).max(4),
            Self::Pointer(Some(stride @ 1..)) => *stride,
            _ => bytes_of(bits),
        }
    }

    /// From the first byte of an access to its last.
    pub fn extent(&self, Shape { bits, components }: Shape) -> u64 {
        match (self, u64::from(components)) {
            (Self::Image(_), count) => (self.spacing(bits) * count).min(16),
            (_, 0) => 0,
            (_, count) => {
                self.spacing(bits).saturating_mul(count - 1).saturating_add(bytes_of(bits))
            }
        }
    }
}

/// Whether so many bytes from `offset` on leave memory of this size.
pub fn is_outside<I: Integer>(offset: I, bytes: u64, size: I) -> I {
    offset.is_negative() | size.lt(offset.plus(bytes.into()))
}

#[derive(Clone)]
pub struct IoAddress {
    pub space: Space,
    /// The operands that hold the offset and, for an array of vertices, the vertex.
    pub offset: usize,
    pub vertex: Option<usize>,
    pub component: u64,
    pub target: IoTarget,
}

#[derive(Clone)]
pub enum IoTarget {
    /// `position` units into one of the interface's variables.
    Port { port: usize, position: i64, unit: Packing },
    /// A slot that has no variable.
    Slot(IoSlot),
    /// The upper halves of such a slot's components.
    HighHalves(IoSlot),
    /// All uniforms side by side, for a load that spans several. Each location takes `stride` bytes.
    Uniforms { base: i64, stride: u64 },
}

/// A load from an array that is kept in registers, by an index that may differ from lane to lane.
#[derive(Clone)]
pub struct Pick {
    pub name: Name,
    pub index: RowOperand,
    pub length: u64,
    /// The rows of the first element.
    pub first: std::ops::Range<u32>,
}

#[derive(Clone)]
pub struct ArrayStep {
    /// Without one, the index is the second operand.
    pub literal: Option<i64>,
    pub stride: u64,
    /// `None` for pointer arithmetic, where no index is out of bounds.
    pub length: Option<u64>,
    /// In an array of blocks or images, how many of them one element has.
    pub blocks: u64,
    pub is_array: bool,
}

impl ArrayStep {
    pub fn is_past<I: Integer>(&self, index: I) -> I {
        let is_past = |length: u64| index.is_negative() | index.constant(length.into()).le(index);
        self.length.map_or(index.constant(0), is_past)
    }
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
#[derive(Clone)]
pub struct CopySide {
    pub ty: Type,
    pub packing: Packing,
    /// The stride and length of each `[*]` in its path.
    pub wildcards: Vec<(u64, u64)>,
}

#[derive(Clone)]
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
    Lane,
    SubgroupSize,
    Subgroup,
    SubgroupCount,
    /// A mask of lanes. The flags select those below the invocation's own, that one, and those above.
    Lanes([bool; 3]),
    /// Whether it was started as a helper.
    Helper,
}

impl IdKind {
    pub fn of(op: IntrinsicOp, stage: Option<Stage>) -> Option<Self> {
        use IntrinsicOp::*;
        Some(match op {
            LoadInvocationId if stage == Some(Stage::TessControl) => Self::LocalIndex,
            LoadLocalInvocationId => Self::Local,
            LoadLocalInvocationIndex => Self::LocalIndex,
            LoadGlobalInvocationId | LoadGlobalInvocationIdZeroBase => Self::Global,
            LoadGlobalInvocationIndex => Self::GlobalIndex,
            LoadWorkgroupId | LoadWorkgroupIdZeroBase => Self::Workgroup,
            LoadWorkgroupIndex => Self::WorkgroupIndex,
            LoadWorkgroupSize => Self::WorkgroupSize,
            LoadNumWorkgroups => Self::WorkgroupCount,
            LoadGlobalSize => Self::GlobalSize,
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

    pub fn is_global(self) -> bool {
        matches!(self, Self::Global | Self::GlobalIndex)
    }

    pub fn depends_on_subgroups(self) -> bool {
        use IdKind::*;
        matches!(self, Lane | SubgroupSize | Subgroup | SubgroupCount | Lanes(_))
    }
}
