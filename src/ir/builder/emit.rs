//! The instructions that a pass can build.

use crate::ir::AluOp::*;
use crate::ir::*;
use crate::limits::{self, Exceeded};
use smallvec::SmallVec;
use std::sync::Arc;

impl Builder<'_> {
    /// An integer, or any other bit pattern.
    #[inline]
    pub fn int(&mut self, bits: u8, value: i64) -> Src {
        self.define(Kind::Const(truncate(value as u64, bits)), &[], Shape::scalar(bits))
    }

    pub fn float(&mut self, bits: u8, value: f64) -> Src {
        self.int(bits, float_bits(value, bits) as i64)
    }

    /// A constant with the same bit pattern in each component.
    pub fn splat(&mut self, shape: Shape, value: u64) -> Src {
        self.constant(shape.bits, &vec![value; shape.components.into()])
    }

    pub fn constant(&mut self, bits: u8, values: &[u64]) -> Src {
        let values: Vec<_> = values.iter().map(|&value| truncate(value, bits)).collect();
        self.define(Kind::constant(&values), &[], Shape::new(bits, values.len() as u8))
    }

    pub fn undef(&mut self, shape: Shape) -> Src {
        self.define(Kind::Undef, &[], shape)
    }

    /// An ALU op. Its shape follows from the operands, and scalars are spread over vectors. It is
    /// exact if the current instruction is.
    pub fn op(&mut self, op: AluOp, srcs: impl AsRef<[Src]>) -> Src {
        let (srcs, AluInfo { result, operands, .. }) = (srcs.as_ref(), op.info());
        let mut common = Shape::scalar(32);
        for (&src, ty) in srcs.iter().zip(*operands) {
            let operand = self.shape(src);
            if ty.bits.is_none() {
                common.bits = operand.bits;
            }
            if ty.components.is_none() {
                common.components = common.components.max(operand.components);
            }
        }
        let kind = Kind::Alu(op, self.instr().flags().inherited_by(op));
        let components = result.components.unwrap_or(common.components);
        let value =
            self.define(kind, srcs, Shape::new(result.bits.unwrap_or(common.bits), components));
        if common.components > 1 {
            self.spread_scalars(value.value, operands, common.components);
        }
        value
    }

    fn spread_scalars(&mut self, id: InstrId, types: &[AluType], components: u8) {
        for (position, ty) in types.iter().enumerate().take(self.shader[id].srcs.len()) {
            let src = self.shader[id].srcs[position];
            if ty.components.is_none() && self.shape(src).components < components {
                self.shader[id].srcs[position] = src.swizzled((0..components).map(|_| 0));
            }
        }
    }

    /// An ALU op whose second operand is a constant of the first one's size.
    pub fn op_imm(&mut self, op: AluOp, src: Src, value: i64) -> Src {
        let constant = self.int(self.shape(src).bits, value);
        self.op(op, [src, constant])
    }

    /// A shift by a constant. Its count has 32 bits, whatever the size of the value.
    pub(crate) fn shift(&mut self, op: AluOp, src: Src, count: u32) -> Src {
        if count == 0 {
            return src;
        }
        let count = self.int(32, count.into());
        self.op(op, [src, count])
    }

    /// Fails once a pass that makes many instructions of one has made more than nirlab could read back.
    pub(crate) fn check_size(&mut self) -> Result<(), Refusal> {
        if self.shader.instrs.len() - self.first_new <= limits::INSTRUCTIONS {
            return Ok(());
        }
        self.journal.exceeded = Some(Exceeded::Instructions);
        Err(Exceeded::Instructions.into())
    }

    /// A vector of these scalars.
    pub fn vec(&mut self, channels: &[Src]) -> Src {
        match AluOp::vec(channels.len()) {
            Some(op) => self.op(op, channels),
            None => self.alu(&format!("vec{}", channels.len()), channels),
        }
    }

    /// What an operand reads, as a value of its own: only ALU ops can swizzle.
    pub fn value(&mut self, src: Src) -> Src {
        self.shader.whole_value(src).map_or_else(|| self.op(Mov, [src]), Src::from)
    }

    pub(in crate::ir) fn values(&mut self, srcs: &[Src]) -> SmallVec<[Src; 5]> {
        srcs.iter().map(|&src| self.value(src)).collect()
    }

    /// Sign-extends or truncates an integer, unless it has this size already.
    pub fn i2i(&mut self, src: Src, bits: u8) -> Src {
        self.convert([I2i1, I2i8, I2i16, I2i32, I2i64], src, bits)
    }

    /// Zero-extends or truncates an integer, unless it has this size already.
    pub fn u2u(&mut self, src: Src, bits: u8) -> Src {
        self.convert([U2u1, U2u8, U2u16, U2u32, U2u64], src, bits)
    }

    fn convert(&mut self, ops: [AluOp; 5], src: Src, bits: u8) -> Src {
        match ops.into_iter().find(|op| op.info().result.bits == Some(bits)) {
            Some(op) if self.shape(src).bits != bits => self.op(op, [src]),
            _ => src,
        }
    }

    /// An intrinsic with a result.
    pub fn intrinsic_op(
        &mut self,
        op: IntrinsicOp,
        srcs: &[Src],
        indices: Indices,
        shape: Shape,
    ) -> Src {
        let srcs = self.values(srcs);
        self.define(Kind::Intrinsic(op, indices), &srcs, shape)
    }

    /// An intrinsic without a result.
    pub fn effect_op(&mut self, op: IntrinsicOp, srcs: &[Src], indices: Indices) {
        let srcs = self.values(srcs);
        self.perform(Kind::Intrinsic(op, indices), &srcs);
    }

    /// A step from `srcs[0]`, which gives the new pointer its shape.
    pub fn deref(&mut self, deref: Deref, srcs: &[Src]) -> Src {
        let shape = srcs.first().map_or(Shape::scalar(32), |parent| self.shape(*parent));
        let srcs = self.values(srcs);
        self.define(Kind::Deref(Arc::new(deref)), &srcs, shape)
    }

    /// Points at a variable that has these modes.
    pub(crate) fn deref_variable(&mut self, variable: VarId, modes: Modes) -> Src {
        let (step, ty) = (DerefStep::Var(variable), self.shader.variables[variable].ty.clone());
        self.deref(Deref { step, modes, ty, settings: Text::default() }, &[])
    }

    pub(crate) fn deref_local(&mut self, variable: VarId) -> Src {
        self.deref_variable(variable, Storage::FunctionTemp.into())
    }

    pub fn load_deref(&mut self, pointer: Src, shape: Shape, access: &str) -> Src {
        let op = IntrinsicOp::LoadDeref;
        self.intrinsic_op(op, &[pointer], Indices::of(op, &[(Index::Access, &access)]), shape)
    }

    pub fn store_deref(&mut self, pointer: Src, value: Src, access: &str) {
        let (op, mask) =
            (IntrinsicOp::StoreDeref, mask_letters(u32::MAX, self.shape(value).components));
        self.effect_op(
            op,
            &[pointer, value],
            Indices::of(op, &[(Index::Wrmask, &mask), (Index::Access, &access)]),
        );
    }

    /// Any instruction that has a value. Only that of an ALU op may have swizzled operands.
    #[doc(hidden)]
    pub fn define(&mut self, kind: Kind, srcs: &[Src], shape: Shape) -> Src {
        let instr = Instr { number: self.body.take_number(), shape, ..Instr::new(kind, srcs) };
        self.push(instr, Item::Instr).into()
    }

    /// Any instruction that has none.
    #[doc(hidden)]
    pub fn perform(&mut self, kind: Kind, srcs: &[Src]) {
        self.push(Instr::new(kind, srcs), Item::Instr);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, mut instr: Instr, item: fn(InstrId) -> Item) -> InstrId {
        instr.span = self.instr().span;
        let id = self.shader.instrs.alloc(instr);
        self.emit(item(id));
        self.stamp(id);
        id
    }
}
