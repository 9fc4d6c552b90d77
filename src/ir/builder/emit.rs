//! The instructions and control flow that a pass can build.

use crate::ir::*;
use std::sync::Arc;

impl Builder<'_> {
    /// An integer, or any other bit pattern.
    pub fn int(&mut self, bits: u8, value: i64) -> Src {
        let values = smallvec::SmallVec::from_buf_and_len([truncate(value as u64, bits), 0], 1);
        self.define(Instr::new(Kind::Const(values), []), Shape::scalar(bits))
    }

    pub fn float(&mut self, bits: u8, value: f64) -> Src {
        self.splat(Shape::scalar(bits), float_bits(value, bits))
    }

    /// A constant with the same bit pattern in each component.
    pub fn splat(&mut self, shape: Shape, value: u64) -> Src {
        let values = smallvec::smallvec![truncate(value, shape.bits); shape.components.into()];
        self.define(Instr::new(Kind::Const(values), []), shape)
    }

    pub fn constant(&mut self, bits: u8, values: &[u64]) -> Src {
        let shape = Shape::new(bits, values.len() as u8);
        let values = values.iter().map(|&value| truncate(value, bits)).collect();
        self.define(Instr::new(Kind::Const(values), []), shape)
    }

    /// An ALU op. Its shape follows from the operands, and scalars are spread over vectors.
    pub fn alu(&mut self, name: &str, srcs: impl AsRef<[Src]>) -> Src {
        self.define_alu(AluOp::named(name), srcs.as_ref())
    }

    fn define_alu(&mut self, op: AluOp, srcs: &[Src]) -> Src {
        let (result, types) = op.info().map_or((None, &[][..]), |i| (Some(i.result), &i.operands));
        let mut shape = Shape::scalar(32);
        for (src, ty) in srcs.iter().zip(types) {
            let operand = self.shape(*src);
            if ty.bits.is_none() {
                shape.bits = operand.bits;
            }
            if ty.components.is_none() {
                shape.components = shape.components.max(operand.components);
            }
        }
        let mut instr = Instr::new(Kind::Alu(op, AluFlags::default()), srcs.iter().copied());
        for (src, ty) in instr.srcs.iter_mut().zip(types).filter(|_| shape.components > 1) {
            if ty.components.is_none() && self.shape(*src).components < shape.components {
                *src = src.swizzled((0..shape.components).map(|_| 0));
            }
        }
        let bits = result.and_then(|ty| ty.bits).unwrap_or(shape.bits);
        let components = result.and_then(|ty| ty.components).unwrap_or(shape.components);

        self.define(instr, Shape::new(bits, components))
    }

    /// A vector of these scalars.
    pub fn vec(&mut self, channels: &[Src]) -> Src {
        self.alu(&AluOp::vec_name(channels.len()), channels)
    }

    /// What an operand reads, as a value of its own: only ALU ops can swizzle.
    pub fn value(&mut self, src: Src) -> Src {
        self.shader.whole_value(src).map_or_else(|| self.alu("mov", [src]), Src::from)
    }

    /// An ALU op whose second operand is a constant of the first one's size.
    pub fn alu_imm(&mut self, name: &str, src: Src, value: i64) -> Src {
        let constant = self.int(self.shape(src).bits, value);
        self.alu(name, [src, constant])
    }

    /// Converts with `i2i` or `u2u`, unless the value has that size already.
    pub fn resize(&mut self, conversion: &str, src: Src, bits: u8) -> Src {
        if self.shape(src).bits == bits {
            src
        } else {
            self.alu(&format!("{conversion}{bits}"), [src])
        }
    }

    pub fn intrinsic(&mut self, name: &str, srcs: &[Src], indices: Indices, shape: Shape) -> Src {
        let kind = Kind::Intrinsic(IntrinsicOp::named(name), indices);
        self.define(Instr::new(kind, srcs.iter().copied()), shape)
    }

    /// An intrinsic without a result.
    pub fn effect(&mut self, name: &str, srcs: &[Src], indices: Indices) {
        let kind = Kind::Intrinsic(IntrinsicOp::named(name), indices);
        self.push(Instr::new(kind, srcs.iter().copied()), Item::Instr);
    }

    /// A step from `srcs[0]`, which gives the new pointer its shape.
    pub fn deref(&mut self, deref: Deref, srcs: &[Src]) -> Src {
        let shape = srcs.first().map_or(Shape::scalar(32), |parent| self.shape(*parent));
        self.define(Instr::new(Kind::Deref(Arc::new(deref)), srcs.iter().copied()), shape)
    }

    pub fn load_deref(&mut self, pointer: Src, shape: Shape, access: &str) -> Src {
        self.intrinsic("load_deref", &[pointer], Indices::new(format!("access={access}")), shape)
    }

    pub fn store_deref(&mut self, pointer: Src, value: Src, access: &str) {
        let components = self.shape(value).components;
        let mask: String = Swizzle::from_iter(0..components).to_letters(components).collect();
        let indices = Indices::new(format!("wrmask={mask}, access={access}"));
        self.effect("store_deref", &[pointer, value], indices);
    }

    /// Builds `if condition { then } else { otherwise }` and a phi of what the arms return.
    pub fn if_else(
        &mut self,
        condition: Src,
        then: impl FnOnce(&mut Self) -> Src,
        otherwise: impl FnOnce(&mut Self) -> Src,
    ) -> Src {
        let (blocks, values) = self.branch(condition, then, otherwise);
        let phi = Instr::new(Kind::Phi(blocks.into()), [values.0, values.1]);
        self.define(phi, self.shape(values.0))
    }

    pub fn if_then<T>(&mut self, condition: Src, then: impl FnOnce(&mut Self) -> T) {
        self.branch(condition, then, |_| ());
    }

    /// Returns the last block and the result of each arm.
    fn branch<A, B>(
        &mut self,
        condition: Src,
        then: impl FnOnce(&mut Self) -> A,
        otherwise: impl FnOnce(&mut Self) -> B,
    ) -> ([BlockId; 2], (A, B)) {
        let id = self.push(Instr::new(Kind::If, [condition]), Item::Open);
        self.start_block();
        let (first, first_block) = (then(self), self.block);
        self.emit(Item::Else(id));
        self.start_block();
        let (second, second_block) = (otherwise(self), self.block);
        self.emit(Item::Close(id));
        self.start_block();
        ([first_block, second_block], (first, second))
    }

    fn start_block(&mut self) {
        self.block = self.shader.blocks.alloc(Block { label: Label::Inserted, divergent: None });
        self.last_pieces.insert(self.original_block, self.block);
        self.emit(Item::Block(self.block));
    }

    #[inline]
    fn define(&mut self, mut instr: Instr, shape: Shape) -> Src {
        instr.def = Some(Def { number: self.body.take_number(), shape, divergent: None });
        self.push(instr, Item::Instr).into()
    }

    #[inline]
    fn push(&mut self, mut instr: Instr, item: fn(InstrId) -> Item) -> InstrId {
        instr.span = self.instr().span;
        let id = self.shader.instrs.alloc(instr);
        self.emit(item(id));
        self.stamp(id);
        id
    }
}
