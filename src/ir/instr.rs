//! Instructions and their operands.

use super::{
    AccessFlags, Addressing, AluFlags, AluOp, BlockId, Deref, Indices, IntrinsicOp, Jump, Kind,
    Operation, Shape, Swizzle,
};
use smallvec::SmallVec;

/// Names an instruction, and the value that it defines.
pub type InstrId = la_arena::Idx<Instr>;

/// Its place in a plain list with an entry for each instruction.
pub fn index_of(id: InstrId) -> usize {
    id.into_raw().into_u32() as usize
}

/// What an instruction does. Where it stands is up to its function's list of items.
#[derive(Debug)]
pub struct Instr {
    #[doc(hidden)]
    pub kind: Kind,
    /// Every operand, whatever the kind, so that walks over data flow need no `match`.
    pub srcs: SmallVec<[Src; 3]>,
    /// The pasted text that it comes from, directly or through passes.
    pub span: Span,
    /// The `7` of `%7`.
    pub(crate) number: u64,
    /// It has no components if the instruction defines no value.
    pub(crate) shape: Shape,
    /// Whether invocations disagree on the value, where the dump says.
    pub(crate) divergent: Option<bool>,
    pub(crate) comment: CommentId,
}

// Passes are bound by memory, so their speed follows this size.
const _: () = assert!(size_of::<Instr>() <= 96);

/// A use of a value. Only ALU instructions can swizzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Src {
    pub value: InstrId,
    pub swizzle: Swizzle,
}

/// Counts the shader's comments from 1. The default stands for none.
#[derive(Clone, Copy, Debug, Default)]
pub struct CommentId(pub(super) u32);

/// A range of bytes in the text as it was pasted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

// Deriving this would copy the operands one by one.
impl Clone for Instr {
    #[inline]
    fn clone(&self) -> Self {
        Self { kind: self.kind.clone(), srcs: operand_list(&self.srcs), ..*self }
    }
}

impl Instr {
    /// It defines no value until it is given a shape.
    #[inline(always)]
    pub(crate) fn new(kind: Kind, srcs: &[Src]) -> Self {
        Self {
            kind,
            srcs: operand_list(srcs),
            span: Span::default(),
            number: 0,
            shape: Shape::new(0, 0),
            divergent: None,
            comment: CommentId::default(),
        }
    }

    #[inline(always)]
    pub(crate) fn set_operands(&mut self, srcs: &[Src]) {
        self.srcs = operand_list(srcs);
    }

    /// Makes it a `mov`. It keeps its value, so its uses stay as they are.
    pub(crate) fn become_copy_of(&mut self, src: Src) {
        self.kind = Kind::Alu(AluOp::Mov, AluFlags::empty());
        self.set_operands(&[src]);
    }

    /// Whether the value of an operand passes the test.
    #[inline(always)]
    pub(crate) fn reads_any(&self, test: impl Fn(InstrId) -> bool) -> bool {
        let srcs = &self.srcs[..];
        match srcs.len() {
            // Three tests cost less than a loop, whose end the processor cannot predict.
            count @ 1..=3 => {
                test(srcs[0].value) | test(srcs[count / 2].value) | test(srcs[count - 1].value)
            }
            _ => srcs.iter().any(|src| test(src.value)),
        }
    }

    /// The op as a dump spells it, without an intrinsic's `@`.
    pub fn name(&self) -> &str {
        match &self.kind {
            Kind::Alu(op, _) => op.name(),
            Kind::Const(_) | Kind::ConstVector(_) => "load_const",
            Kind::Undef => "undefined",
            Kind::Deref(deref) => deref.step.name(),
            Kind::Intrinsic(op, _) => op.name(),
            Kind::Tex(tex) => &tex.name,
            Kind::Phi(_) => "phi",
            Kind::Jump(jump) => jump.name(),
            Kind::Call(call) => &call.op,
            Kind::If => "if",
            Kind::Loop { .. } => "loop",
            Kind::Input(_) => "input",
            Kind::Unknown(op) => &op.name,
        }
    }

    /// The shape of its value; no components if it defines none.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    #[inline]
    pub fn has_value(&self) -> bool {
        self.shape.components > 0
    }

    #[inline]
    pub fn alu_op(&self) -> Option<AluOp> {
        if let Kind::Alu(op, _) = self.kind { Some(op) } else { None }
    }

    #[inline]
    pub fn intrinsic_op(&self) -> Option<IntrinsicOp> {
        if let Kind::Intrinsic(op, _) = self.kind { Some(op) } else { None }
    }

    pub fn deref(&self) -> Option<&Deref> {
        if let Kind::Deref(deref) = &self.kind { Some(deref) } else { None }
    }

    /// What an intrinsic does to memory, and how it says where.
    pub(crate) fn class(&self) -> Option<(Operation, Addressing)> {
        self.intrinsic_op()?.info().class
    }

    #[inline]
    pub(crate) fn flags(&self) -> AluFlags {
        match &self.kind {
            Kind::Alu(_, flags) => *flags,
            Kind::Unknown(op) => op.flags,
            _ => AluFlags::empty(),
        }
    }

    pub(crate) fn indices(&self) -> &Indices {
        match &self.kind {
            Kind::Intrinsic(_, indices) => indices,
            Kind::Unknown(op) => op.indices.as_ref().unwrap_or(Indices::NONE),
            _ => Indices::NONE,
        }
    }

    /// Whether it stands for a value from outside a fragment.
    #[inline]
    pub(crate) fn is_free(&self) -> bool {
        matches!(self.kind, Kind::Input(_))
    }

    pub(crate) fn is_load_const(&self) -> bool {
        matches!(self.kind, Kind::Const(_) | Kind::ConstVector(_))
    }

    /// The bit pattern of each component; none if the value is not a constant.
    #[inline]
    pub fn constants(&self) -> &[u64] {
        match &self.kind {
            Kind::Const(value) => std::slice::from_ref(value),
            Kind::ConstVector(values) | Kind::Input(values) => values,
            _ => &[],
        }
    }

    /// The bit pattern of a scalar constant.
    pub fn constant(&self) -> Option<u64> {
        if let [value] = self.constants() { Some(*value) } else { None }
    }

    #[inline]
    pub fn is_phi(&self) -> bool {
        matches!(self.kind, Kind::Phi(_))
    }

    #[inline]
    pub(crate) fn jump(&self) -> Option<Jump> {
        if let Kind::Jump(jump) = self.kind { Some(jump) } else { None }
    }

    pub fn is_if(&self) -> bool {
        matches!(self.kind, Kind::If)
    }

    pub fn is_loop(&self) -> bool {
        matches!(self.kind, Kind::Loop { .. })
    }

    /// Whether its value names a variable or a resource. Such a value has no bits until it is lowered.
    pub(crate) fn is_handle(&self) -> bool {
        use IntrinsicOp::*;
        matches!(
            self.kind,
            Kind::Deref(_)
                | Kind::Intrinsic(
                    VulkanResourceIndex
                        | VulkanResourceReindex
                        | LoadVulkanDescriptor
                        | DerefTextureSrc,
                    _
                )
        )
    }

    /// A phi's operands, each with the block that it arrives from.
    pub(crate) fn incoming(&self) -> impl Iterator<Item = (BlockId, Src)> {
        let blocks = if let Kind::Phi(blocks) = &self.kind { &blocks[..] } else { &[] };
        blocks.iter().copied().zip(self.srcs.iter().copied())
    }

    /// Whether its own access flags say so. Its variable may be volatile too.
    pub fn is_volatile(&self) -> bool {
        self.indices().access().contains(AccessFlags::VOLATILE)
    }

    /// The components that a store writes, a bit each.
    pub fn write_mask(&self) -> u32 {
        self.indices().write_mask().map_or(u32::MAX, u32::from)
    }
}

/// Copying a length that the compiler knows takes a few moves, and any other takes a call.
#[inline(always)]
fn operand_list(srcs: &[Src]) -> SmallVec<[Src; 3]> {
    match *srcs {
        [] => SmallVec::new(),
        [a] => SmallVec::from_buf_and_len([a; 3], 1),
        [a, b] => SmallVec::from_buf_and_len([a, b, b], 2),
        [a, b, c] => SmallVec::from_buf([a, b, c]),
        _ => SmallVec::from_slice(srcs),
    }
}

impl Src {
    /// One component of what this operand reads.
    pub fn channel(self, component: u8) -> Self {
        self.swizzled([component])
    }

    /// Picks components from what this operand reads, through its own swizzle.
    pub fn swizzled(self, components: impl IntoIterator<Item = u8>) -> Self {
        Self {
            swizzle: components.into_iter().map(|component| self.swizzle.get(component)).collect(),
            ..self
        }
    }
}

impl From<InstrId> for Src {
    fn from(value: InstrId) -> Self {
        Self { value, swizzle: Swizzle::default() }
    }
}

impl Span {
    /// Pastes are far shorter than 4 GiB, so the offsets fit.
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// For slicing the text.
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}
