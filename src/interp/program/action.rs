//! What an instruction does, in the machine's terms. Numbers called `operand` count its operands.

use crate::interp::pointer::Pointer;
use crate::interp::{Name, Space};
use crate::ir::{ImageGeometry, IntrinsicOp, Numeric, Packing, Predecessors, Text, Type, VarId};
use crate::semantics::{Meaning, Vector};

pub enum Action {
    Constant(Vector),
    Alu(Meaning, AluKind),
    Phi(Predecessors),
    /// Passes its first operand on.
    Forward,
    Nothing,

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
    ImageSize(ImageGeometry),
    ImageSamples,
    Texture,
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
    Barrier,
    Halt,
    Discard,
    EmitVertex,
    /// It has no meaning here, for this reason.
    Unknown(String),
}

/// The ALU ops that the machine has to know by name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AluKind {
    Move,
    Select,
    Amul,
    Dot,
    Other,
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
    Named(Name),
}

/// The address is `(offset << shift) + base`. A block index is the operand before the offset.
pub struct Offset {
    pub space: Space,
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
            _ => return None,
        })
    }
}
