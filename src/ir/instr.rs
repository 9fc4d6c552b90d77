//! Instructions.

use super::{AluOp, BlockId, Deref, Effect, Indices, IntrinsicOp, Src, Swizzle, Text};
use smallvec::SmallVec;
use std::{fmt, sync::Arc};

/// Names an instruction, and the value that it defines.
pub type InstrId = la_arena::Idx<Instr>;

/// Its place in a plain list with an entry for each instruction. Hot loops use those.
pub fn index_of(id: InstrId) -> usize {
    id.into_raw().into_u32() as usize
}

/// What an instruction does. Where it stands is up to its function's list of items.
#[derive(Debug)]
pub struct Instr {
    #[doc(hidden)]
    pub kind: Kind,
    pub(crate) def: Option<Def>,
    /// Every operand, whatever the kind, so that walks over data flow need no `match`.
    pub srcs: SmallVec<[Src; 3]>,
    pub(crate) comment: Option<Text>,
    /// The pasted text that it comes from, directly or through passes.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Alu(AluOp, AluFlags),
    /// A bit pattern for each component.
    Const(SmallVec<[u64; 2]>),
    Undef,
    /// Operands: the parent, if it has one, then a dynamic array index.
    Deref(Arc<Deref>),
    Intrinsic(IntrinsicOp, Indices),
    Tex(Arc<Tex>),
    /// The predecessor that each operand arrives from.
    Phi(SmallVec<[BlockId; 2]>),
    Jump(Jump),
    Call(Arc<Call>),
    /// Opens an `if`. Its operand is the condition.
    If,
    Loop {
        divergent: Option<bool>,
    },
    /// A value that a fragment uses and does not define. It stands in no block.
    /// Its bit patterns are known if a use shows them, as in `%5 (0x10)`.
    Input(SmallVec<[u64; 2]>),
}

/// The value that an instruction defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Def {
    /// The `7` of `%7`.
    pub number: u64,
    pub shape: Shape,
    /// Whether invocations disagree on it, where the dump says.
    pub divergent: Option<bool>,
}

/// NIR values have a size and no type: `32x4` is four components of 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub bits: u8,
    pub components: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AluFlags {
    pub exact: bool,
    pub no_signed_wrap: bool,
    pub no_unsigned_wrap: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tex {
    pub op: Text,
    /// `float32`; old dumps have none.
    pub result_type: Option<Text>,
    /// What each operand is for: `coord`, `lod`.
    pub roles: Vec<Text>,
    /// All that follows the operands: `0 (texture), 2D`.
    pub settings: Text,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub callee: Text,
    /// The name of each operand's parameter, or an empty one.
    pub parameters: Vec<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Jump {
    Break,
    Continue,
    Return,
    Halt,
    Abort,
}

/// A range of bytes in the text as it was pasted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

// Deriving this would copy the operands one by one, and each pass starts with a copy of the shader.
impl Clone for Instr {
    #[inline]
    fn clone(&self) -> Self {
        let Self { kind, def, srcs, comment, span } = self;
        Self {
            kind: kind.clone(),
            def: *def,
            srcs: SmallVec::from_slice(srcs),
            comment: comment.clone(),
            span: *span,
        }
    }
}

impl Instr {
    #[inline]
    pub(crate) fn new(kind: Kind, srcs: impl IntoIterator<Item = Src>) -> Self {
        let mut instr =
            Self { kind, def: None, srcs: SmallVec::new(), comment: None, span: Span::default() };
        srcs.into_iter().for_each(|src| instr.srcs.push(src));
        instr
    }

    /// Shows `visit` each value that it reads, some of them more than once. A processor cannot foresee
    /// where a loop over one, two or three operands ends, so those take no loop.
    #[inline(always)]
    pub(crate) fn visit_values(&self, mut visit: impl FnMut(InstrId)) {
        let srcs = &self.srcs[..];
        if let count @ 1..=3 = srcs.len() {
            visit(srcs[0].value);
            visit(srcs[count / 2].value);
            visit(srcs[count - 1].value);
        } else {
            srcs.iter().for_each(|src| visit(src.value));
        }
    }

    #[inline(always)]
    pub(crate) fn reads_any(&self, is_wanted: impl Fn(InstrId) -> bool) -> bool {
        let mut is_found = false;
        self.visit_values(|value| is_found |= is_wanted(value));
        is_found
    }

    /// The op as a dump spells it, without an intrinsic's `@`.
    #[inline]
    pub fn name(&self) -> &str {
        match &self.kind {
            Kind::Alu(op, _) => op.name(),
            Kind::Const(_) => "load_const",
            Kind::Undef => "undefined",
            Kind::Deref(deref) => deref.step.name(),
            Kind::Intrinsic(op, _) => op.name(),
            Kind::Tex(tex) => &tex.op,
            Kind::Phi(_) => "phi",
            Kind::Jump(jump) => jump.name(),
            Kind::Call(_) => "call",
            Kind::If => "if",
            Kind::Loop { .. } => "loop",
            Kind::Input(_) => "input",
        }
    }

    /// The shape of its value; no components if it defines none.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.def.map_or(Shape::new(0, 0), |def| def.shape)
    }

    #[inline]
    pub fn alu(&self) -> Option<&str> {
        matches!(self.kind, Kind::Alu(..)).then(|| self.name())
    }

    pub fn intrinsic(&self) -> Option<&str> {
        matches!(self.kind, Kind::Intrinsic(..)).then(|| self.name())
    }

    pub fn deref(&self) -> Option<&Deref> {
        if let Kind::Deref(deref) = &self.kind { Some(deref) } else { None }
    }

    /// Whether it stands for a value from outside a fragment.
    #[inline]
    pub(crate) fn is_free(&self) -> bool {
        matches!(self.kind, Kind::Input(_))
    }

    /// The bit pattern of each component; none if the value is not a constant.
    #[inline]
    pub fn constants(&self) -> &[u64] {
        if let Kind::Const(values) | Kind::Input(values) = &self.kind { values } else { &[] }
    }

    /// The bit pattern of a scalar constant.
    pub fn constant(&self) -> Option<u64> {
        if let [value] = self.constants() { Some(*value) } else { None }
    }

    /// The value of one of an intrinsic's indices.
    pub fn index(&self, name: &str) -> Option<&str> {
        if let Kind::Intrinsic(_, indices) = &self.kind { indices.get(name) } else { None }
    }

    #[inline]
    pub fn is_phi(&self) -> bool {
        matches!(self.kind, Kind::Phi(_))
    }

    pub fn is_volatile(&self) -> bool {
        matches!(&self.kind, Kind::Intrinsic(_, indices) if indices.is_volatile())
    }

    /// The components that a store writes, a bit each.
    pub fn write_mask(&self) -> u32 {
        match self.index("wrmask") {
            Some("") => 0,
            letters => letters.and_then(Swizzle::from_letters).map_or(u32::MAX, |components| {
                components.iter().fold(0, |mask, component| mask | 1 << component)
            }),
        }
    }

    /// Whether it must stay even if nothing uses its value. An unknown op must.
    pub fn has_side_effects(&self) -> bool {
        match &self.kind {
            Kind::Alu(op, _) => op.info().is_none(),
            Kind::Intrinsic(op, indices) => {
                op.info().is_none_or(|info| info.effect == Effect::Writes) || indices.is_volatile()
            }
            Kind::Tex(tex) => !Tex::is_op(&tex.op),
            Kind::Jump(_) | Kind::Call(_) | Kind::If | Kind::Loop { .. } => true,
            Kind::Const(_) | Kind::Undef | Kind::Deref(_) | Kind::Phi(_) | Kind::Input(_) => false,
        }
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

impl Shape {
    pub const fn new(bits: u8, components: u8) -> Self {
        Self { bits, components }
    }

    pub const fn scalar(bits: u8) -> Self {
        Self::new(bits, 1)
    }

    /// Its size in memory, where a boolean takes 32 bits.
    pub fn bytes(self) -> u64 {
        let bytes = if self.bits == 1 { 4 } else { self.bits / 8 };
        u64::from(bytes) * u64::from(self.components)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.components {
            1 => write!(f, "{}", self.bits),
            components => write!(f, "{}x{components}", self.bits),
        }
    }
}

impl Tex {
    pub fn is_op(name: &str) -> bool {
        // As a pattern, this compares lengths first. Every ALU op that is read comes through here.
        #[rustfmt::skip]
        let is_op = matches!(name,
            "tex" | "txb" | "txl" | "txd" | "txf" | "txf_ms" | "txf_ms_fb" | "txf_ms_mcs"
            | "txf_ms_mcs_intel" | "txs" | "lod" | "tg4" | "query_levels" | "texture_samples"
            | "samples_identical" | "lod_bias" | "tex_prefetch" | "fragment_fetch_amd"
            | "fragment_mask_fetch_amd" | "descriptor_amd" | "sampler_descriptor_amd"
        );
        is_op
    }
}

impl Jump {
    pub fn named(name: &str) -> Option<Self> {
        let all = [Self::Break, Self::Continue, Self::Return, Self::Halt, Self::Abort];
        all.into_iter().find(|jump| jump.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Break => "break",
            Self::Continue => "continue",
            Self::Return => "return",
            Self::Halt => "halt",
            Self::Abort => "abort",
        }
    }
}
