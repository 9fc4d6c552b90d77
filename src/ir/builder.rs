//! How passes change code.
//!
//! [`rewrite`] copies each function's items into a new list and shows the pass each instruction on
//! the way. What the pass builds goes in front of that instruction. So inserting is a push, and
//! splitting a block costs nothing extra.

use super::*;
use la_arena::ArenaMap;
use std::{borrow::Cow, mem, sync::Arc};

/// Why a pass leaves an instruction as it is. It becomes a warning.
pub type Refusal = String;

/// Builds code in front of the current instruction, and stamps it as coming from there.
pub struct Builder<'a> {
    pub shader: &'a mut Shader,
    journal: &'a mut Journal,
    /// The function as rewritten so far.
    body: Body,
    block: BlockId,
    current: InstrId,
    /// Whether the current instruction has been placed or removed.
    is_settled: bool,
    replacements: ArenaMap<InstrId, InstrId>,
}

/// Calls `visit` for each instruction of each function, in program order.
pub fn rewrite(
    shader: &mut Shader,
    journal: &mut Journal,
    mut visit: impl FnMut(&mut Builder) -> Result<(), Refusal>,
) {
    let placeholder = la_arena::RawIdx::from_u32(0);
    let mut builder = Builder {
        shader,
        journal,
        body: Body::default(),
        block: BlockId::from_raw(placeholder),
        current: InstrId::from_raw(placeholder),
        is_settled: false,
        replacements: ArenaMap::default(),
    };
    // A block that was split hands its successors over to its last piece.
    let mut last_pieces = ArenaMap::default();
    for function in 0..builder.shader.functions.len() {
        let Some(body) = builder.shader.functions[function].body.take() else { continue };
        builder.body = body;
        builder.rewrite_body(&mut visit, &mut last_pieces);
        builder.shader.functions[function].body = Some(mem::take(&mut builder.body));
    }
}

impl Builder<'_> {
    fn rewrite_body(
        &mut self,
        visit: &mut dyn FnMut(&mut Builder) -> Result<(), Refusal>,
        last_pieces: &mut ArenaMap<BlockId, BlockId>,
    ) {
        let capacity = self.body.items.len();
        let items = mem::replace(&mut self.body.items, Vec::with_capacity(capacity));
        let mut original_block = self.block;
        let mut phis = Vec::new();
        for item in items {
            if let Some(id) = item.node() {
                self.apply_replacements(id);
            }
            match item {
                Item::Instr(id) => {
                    if matches!(self.shader[id].kind, Kind::Phi(_)) {
                        phis.push(id);
                    }
                    self.offer(id, visit);
                    if self.block != original_block {
                        last_pieces.insert(original_block, self.block);
                    }
                }
                Item::Block(block) => {
                    (self.block, original_block) = (block, block);
                    self.body.items.push(item);
                }
                _ => self.body.items.push(item),
            }
        }

        // Only phis can refer to what comes after them.
        for phi in phis {
            self.apply_replacements(phi);
            if let Kind::Phi(predecessors) = &mut self.shader[phi].kind {
                for block in predecessors {
                    *block = last_pieces.get(*block).copied().unwrap_or(*block);
                }
            }
        }
        for output in &mut self.body.outputs {
            *output = self.replacements.get(*output).copied().unwrap_or(*output);
        }
    }

    fn offer(&mut self, id: InstrId, visit: &mut dyn FnMut(&mut Builder) -> Result<(), Refusal>) {
        (self.current, self.is_settled) = (id, false);
        if let Err(reason) = visit(self) {
            let instr = &self.shader[id];
            self.journal.warn(Some(instr.span), format!("this {} stays: {reason}", instr.name()));
        }
        if !self.is_settled {
            self.body.items.push(Item::Instr(id));
        }
    }

    fn apply_replacements(&mut self, id: InstrId) {
        for src in &mut self.shader.instrs[id].srcs {
            src.value = self.replacements.get(src.value).copied().unwrap_or(src.value);
        }
    }

    // The current instruction.

    pub fn id(&self) -> InstrId {
        self.current
    }

    pub fn instr(&self) -> &Instr {
        &self.shader[self.current]
    }

    /// Changes it in place. It keeps its value, so its uses stay as they are.
    pub fn edit(&mut self) -> &mut Instr {
        self.stamp(self.current);
        &mut self.shader[self.current]
    }

    /// Puts it here. What is built next follows it.
    pub fn place(&mut self) -> Src {
        self.stamp(self.current);
        self.body.items.push(Item::Instr(self.current));
        self.is_settled = true;
        self.current.into()
    }

    pub fn remove(&mut self) {
        self.stamp(self.current);
        self.is_settled = true;
    }

    /// Makes the code after it use `value` instead.
    pub fn redirect_uses(&mut self, value: Src) {
        self.replacements.insert(self.current, value.value);
    }

    pub fn replace_with(&mut self, value: Src) {
        self.redirect_uses(value);
        self.remove();
    }

    /// Gives the reason for what is built or changed next.
    pub fn remark(&mut self, remark: impl Into<Cow<'static, str>>) {
        self.journal.remark(remark);
    }

    pub fn warn(&mut self, message: String) {
        self.journal.warn(Some(self.shader[self.current].span), message);
    }

    pub fn shape(&self, src: Src) -> Shape {
        self.shader.shape_of(src)
    }

    // New instructions.

    /// An integer, or any other bit pattern.
    pub fn int(&mut self, bits: u8, value: i64) -> Src {
        self.splat(Shape::scalar(bits), value as u64)
    }

    pub fn float(&mut self, bits: u8, value: f64) -> Src {
        self.splat(Shape::scalar(bits), float_bits(value, bits))
    }

    /// A constant with the same bit pattern in each component.
    pub fn splat(&mut self, shape: Shape, value: u64) -> Src {
        let values = smallvec::smallvec![truncate(value, shape.bits); shape.components.into()];
        self.define(Instr::new(Kind::Const(values), []), shape)
    }

    /// An ALU op. Its shape follows from the operands, and scalars are spread over vectors.
    pub fn alu<const N: usize>(&mut self, name: &str, mut srcs: [Src; N]) -> Src {
        let op = AluOp::named(name);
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
        for (src, ty) in srcs.iter_mut().zip(types) {
            if ty.components.is_none() && self.shape(*src).components < shape.components {
                *src = src.swizzled((0..shape.components).map(|_| 0));
            }
        }
        let bits = result.and_then(|ty| ty.bits).unwrap_or(shape.bits);
        let components = result.and_then(|ty| ty.components).unwrap_or(shape.components);
        self.define(
            Instr::new(Kind::Alu(op, AluFlags::default()), srcs),
            Shape::new(bits, components),
        )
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

    /// A step from `srcs[0]`, which gives the new pointer its shape.
    pub fn deref(&mut self, deref: Deref, srcs: &[Src]) -> Src {
        let shape = srcs.first().map_or(Shape::scalar(32), |parent| self.shape(*parent));
        self.define(Instr::new(Kind::Deref(Arc::new(deref)), srcs.iter().copied()), shape)
    }

    pub fn load_deref(&mut self, pointer: Src, shape: Shape) -> Src {
        self.intrinsic("load_deref", &[pointer], Indices::new("access=none"), shape)
    }

    pub fn store_deref(&mut self, pointer: Src, value: Src) {
        let components = self.shape(value).components;
        let mask: String = Swizzle::from_iter(0..components).to_letters(components).collect();
        let indices = Indices::new(format!("wrmask={mask}, access=none"));
        let kind = Kind::Intrinsic(IntrinsicOp::named("store_deref"), indices);
        self.push(Instr::new(kind, [pointer, value]), Item::Instr);
    }

    // New control flow.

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
        self.body.items.push(Item::Else(id));
        self.start_block();
        let (second, second_block) = (otherwise(self), self.block);
        self.body.items.push(Item::Close(id));
        self.start_block();
        ([first_block, second_block], (first, second))
    }

    fn start_block(&mut self) {
        self.block = self.shader.blocks.alloc(Block { label: Label::Inserted, divergent: None });
        self.body.items.push(Item::Block(self.block));
    }

    fn define(&mut self, mut instr: Instr, shape: Shape) -> Src {
        instr.def = Some(Def { number: self.body.take_number(), shape, divergent: None });
        self.push(instr, Item::Instr).into()
    }

    fn push(&mut self, mut instr: Instr, item: fn(InstrId) -> Item) -> InstrId {
        instr.span = self.instr().span;
        let id = self.shader.instrs.alloc(instr);
        self.body.items.push(item(id));
        self.stamp(id);
        id
    }

    fn stamp(&mut self, id: InstrId) {
        self.journal.stamp(Subject::Instr(id), Subject::Instr(self.current));
    }
}
