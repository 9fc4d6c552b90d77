//! Access chains, loads, stores and atomics.

use super::derefs::DerefChain;
use super::module::*;
use super::translator::*;
use super::variables::has_layout;
use crate::ir::*;
use spirv::{MemoryAccess, Op};
use strum::VariantNames;

type Flags<'a> = &'a [&'static str];

impl Translator<'_, '_, '_> {
    /// `None` if it is another kind of instruction.
    pub fn memory(&mut self, it: &Instruction) -> Option<Result<()>> {
        Some(match it.op {
            Op::Variable => self.local_variable(it),
            Op::AccessChain | Op::InBoundsAccessChain => self.access_chain(it),
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => self.pointer_arithmetic(it),
            Op::Load => self.load_op(it, volatility(it, 3)),
            Op::Store => self.store_op(it, 1, volatility(it, 2)),
            Op::CopyMemory => self.copy(it),
            Op::ArrayLength => self.array_length(it),
            op => self.atomic(it, atomic_op(op)?),
        })
    }

    fn local_variable(&mut self, it: &Instruction) -> Result<()> {
        let pointer = self.pointer_to(it)?;
        self.define(it, pointer)?;
        self.initialize(it)
    }

    /// A variable's initializer becomes stores, so that `lower_vars_to_ssa` can take it.
    pub fn initialize(&mut self, variable: &Instruction) -> Result<()> {
        let Ok(initializer) = variable.word(3) else { return Ok(()) };
        let (pointer, value) = (self.pointer(variable.word(1)?)?, self.value(initializer)?);
        self.store(&pointer, &value, &[])
    }

    fn subscript(&mut self, id: Id) -> Result<Subscript> {
        if self.globals.constants.get(id).is_some() {
            let bits = self.globals.types.numeric(self.type_of(id)?)?.bits;
            if let Ok(index) = self.globals.constants.scalar(id) {
                return Ok(Subscript::Constant(sign_extend(index, bits)));
            }
        }
        Ok(Subscript::Dynamic(self.value(id)?.vector()?))
    }

    fn extend(&mut self, it: &Instruction, mut pointer: PointerPath, indices: &[Id]) -> Result<()> {
        for &index in indices {
            pointer.indices.push(self.subscript(index)?);
        }
        if pointer.indices.len() > MAX_DEREF_DEPTH {
            return damaged("an access chain is deeper than any type");
        }
        self.define(it, Translated::Pointer(pointer))
    }

    fn access_chain(&mut self, it: &Instruction) -> Result<()> {
        let pointer = self.pointer(it.word(2)?)?;
        self.extend(it, pointer, it.words_from(3))
    }

    fn pointer_arithmetic(&mut self, it: &Instruction) -> Result<()> {
        let (address, count, ty) =
            (self.operand(it, 2)?, self.operand(it, 3)?, self.type_of(it.word(2)?)?);
        let Some(stride) =
            self.globals.module.decoration((ty, None), spirv::Decoration::ArrayStride)
        else {
            return damaged("a pointer that is added to has no stride");
        };
        let count = self.b.i2i(count, 64);
        let bytes = self.b.op_imm(AluOp::Imul, count, stride.into());
        let address = self.b.op(AluOp::Iadd, [address, bytes]);
        let pointer = self.pointer_at(address, ty)?;
        self.extend(it, pointer, it.words_from(4))
    }

    fn load_op(&mut self, it: &Instruction, flags: Flags) -> Result<()> {
        let pointer = self.pointer(it.word(2)?)?;
        let value = self.load(&pointer, flags)?;
        self.define(it, value)
    }

    fn store_op(&mut self, it: &Instruction, position: usize, flags: Flags) -> Result<()> {
        let (pointer, value) = (self.pointer(it.word(0)?)?, self.value(it.word(position)?)?);
        self.store(&pointer, &value, flags)
    }

    fn copy(&mut self, it: &Instruction) -> Result<()> {
        let (to, from) = (self.pointer(it.word(0)?)?, self.pointer(it.word(1)?)?);
        let value = self.load(&from, volatility(it, 2))?;
        self.store(&to, &value, volatility(it, 2))
    }

    pub fn pointee(&self, pointer: &PointerPath) -> Result<Id> {
        pointer.indices.iter().try_fold(pointer.root_type, |ty, &index| self.part_type(ty, index))
    }

    /// No deref can point at a split block, or at a whole array of blocks or images. For those, this gives a
    /// pointer to each part.
    fn pointers_to_parts(&self, pointer: &PointerPath) -> Result<Option<Vec<PointerPath>>> {
        let ty = self.pointee(pointer)?;
        let holds_handles = self.globals.types.is_handle(self.globals.types.without_arrays(ty)?.0);
        if pointer.indices.len() >= self.root_indices(pointer)? && !holds_handles {
            return Ok(None);
        }
        let part = |index| {
            let indices = [&pointer.indices[..], &[Subscript::Constant(index)]].concat();
            PointerPath { indices, ..*pointer }
        };
        let count = self.globals.types.parts(ty)?.len();
        self.spend(count * (1 + pointer.indices.len()))?;
        Ok(Some((0..count as i64).map(part).collect()))
    }

    pub fn load(&mut self, pointer: &PointerPath, flags: Flags) -> Result<Translated> {
        if self.globals.types.is_handle(self.pointee(pointer)?) {
            return Ok(Translated::Pointer(pointer.clone()));
        }
        if let Some(parts) = self.pointers_to_parts(pointer)? {
            return Translated::of_parts(parts.iter().map(|part| self.load(part, flags)));
        }
        let Some((vector, index)) = self.vector_around(pointer)? else {
            let chain = self.deref_chain(pointer)?;
            return self.load_from(&chain, flags);
        };
        let vector = self.load_from(&vector, flags)?;
        match index {
            Subscript::Constant(index) => self.part(&vector, index as u32),
            Subscript::Dynamic(index) => Ok(Translated::Vector(self.pick(vector.vector()?, index))),
        }
    }

    /// As in Mesa, a component is reached through its whole vector, unless other invocations may write the rest.
    fn vector_around(&mut self, pointer: &PointerPath) -> Result<Option<(DerefChain, Subscript)>> {
        let Some((&index, path)) = pointer.indices.split_last() else { return Ok(None) };
        let vector = PointerPath { indices: path.into(), ..*pointer };
        let storage = self.storage(pointer)?;
        let is_shared = has_layout(storage) || storage == Storage::Shared;
        if is_shared || self.globals.types.shape(self.pointee(&vector)?).is_none() {
            return Ok(None);
        }
        Ok(Some((self.deref_chain(&vector)?, index)))
    }

    pub fn load_from(&mut self, chain: &DerefChain, flags: Flags) -> Result<Translated> {
        self.check_size()?;
        if let Some(shape) = self.globals.types.shape(chain.ty) {
            let access = self.access(chain, flags);
            return Ok(Translated::Vector(self.b.load_deref(chain.deref, shape, &access)));
        }
        let mut parts = Vec::new();
        for index in 0..self.globals.types.parts(chain.ty)?.len() {
            let part = self.step(chain, Subscript::Constant(index as i64))?;
            parts.push(self.load_from(&part, flags)?);
        }
        Ok(Translated::Parts(parts.into()))
    }

    pub fn store(&mut self, pointer: &PointerPath, value: &Translated, flags: Flags) -> Result<()> {
        if self.globals.types.is_handle(self.pointee(pointer)?) {
            return unsupported("storing an image or a sampler in a variable");
        }
        if let Some(parts) = self.pointers_to_parts(pointer)? {
            let values = value.parts()?;
            return parts
                .iter()
                .zip(values.iter())
                .try_for_each(|(part, value)| self.store(part, value, flags));
        }
        match self.vector_around(pointer)? {
            None => self.deref_chain(pointer).and_then(|chain| self.store_to(&chain, value, flags)),
            Some((vector, Subscript::Dynamic(index))) => {
                let old = self.load_from(&vector, flags)?.vector()?;
                let new = self.put(old, index, value.vector()?);
                self.store_to(&vector, &Translated::Vector(new), flags)
            }
            Some((vector, Subscript::Constant(index))) => {
                let count = self.globals.types.numeric(vector.ty)?.rows;
                if !(0..count.into()).contains(&index) {
                    return damaged(format!("a vector has no component {index}"));
                }
                let (mask, access) = (mask_letters(1 << index, count), self.access(&vector, flags));
                let srcs = [vector.deref, value.vector()?.swizzled((0..count).map(|_| 0))];
                let settings: &Settings = &[(Index::Wrmask, &mask), (Index::Access, &access)];
                self.effect(IntrinsicOp::StoreDeref, &srcs, settings);
                Ok(())
            }
        }
    }

    pub fn store_to(&mut self, chain: &DerefChain, value: &Translated, flags: Flags) -> Result<()> {
        self.check_size()?;
        if let Translated::Parts(parts) = value {
            for (index, part) in (0..).zip(parts.iter()) {
                let chain = self.step(chain, Subscript::Constant(index))?;
                self.store_to(&chain, part, flags)?;
            }
            return Ok(());
        }
        let src = self.number(value)?;
        if self.globals.types.shape(chain.ty) != Some(self.b.shape(src)) {
            return damaged("a value is stored where another type belongs");
        }
        let src = self.b.value(src);
        self.b.store_deref(chain.deref, src, &self.access(chain, flags));
        Ok(())
    }

    fn array_length(&mut self, it: &Instruction) -> Result<()> {
        let mut pointer = self.pointer(it.word(2)?)?;
        pointer.indices.push(Subscript::Constant(it.word(3)?.into()));
        let array = self.deref_chain(&pointer)?.deref;
        let (op, shape) = (IntrinsicOp::DerefBufferArrayLength, Shape::scalar(32));
        let length = self.intrinsic(op, &[array], &[(Index::Access, &"none")], shape);
        let length = self.b.u2u(length, self.result_shape(it)?.bits);
        self.define(it, Translated::Vector(length))
    }

    fn atomic(&mut self, it: &Instruction, op: AtomicOp) -> Result<()> {
        const ATOMIC: Flags = &["coherent", "atomic"];
        let target = self.value(it.word(if it.op == Op::AtomicStore { 0 } else { 2 })?)?;
        if let Translated::Pointer(pointer) = &target
            && pointer.class == spirv::StorageClass::AtomicCounter
        {
            return self.counter_op(it, pointer);
        }
        let data = match (it.op, &target) {
            (Op::AtomicLoad, Translated::Pointer(_) | Translated::Vector(_)) => {
                return self.load_op(it, ATOMIC);
            }
            (Op::AtomicStore, Translated::Pointer(_) | Translated::Vector(_)) => {
                return self.store_op(it, 3, ATOMIC);
            }
            // On an image, a load is an `ior` of nothing, and a store is an exchange.
            (Op::AtomicLoad, _) => vec![self.b.int(self.result_shape(it)?.bits, 0)],
            (Op::AtomicStore, Translated::Parts(texel)) => {
                let value = self.operand(it, 3)?;
                return self.image_atomic(texel, op, &[value], self.b.shape(value)).map(drop);
            }
            (Op::AtomicIIncrement, _) => vec![self.b.int(self.result_shape(it)?.bits, 1)],
            (Op::AtomicIDecrement, _) => vec![self.b.int(self.result_shape(it)?.bits, -1)],
            (Op::AtomicISub, _) => {
                let amount = self.operand(it, 5)?;
                vec![self.b.op(AluOp::Ineg, [amount])]
            }
            (Op::AtomicCompareExchange, _) => vec![self.operand(it, 7)?, self.operand(it, 6)?],
            _ => vec![self.operand(it, 5)?],
        };
        let shape = self.result_shape(it)?;
        let old = if let Translated::Parts(texel) = target {
            self.image_atomic(&texel, op, &data, shape)?
        } else {
            let pointer = self.pointer(it.word(2)?)?;
            let chain = self.deref_chain(&pointer)?;
            let intrinsic = if data.len() == 2 {
                IntrinsicOp::DerefAtomicSwap
            } else {
                IntrinsicOp::DerefAtomic
            };
            let access = self.access(&chain, &[]);
            let srcs = [&[chain.deref], &data[..]].concat();
            let name = AtomicOp::VARIANTS[op as usize];
            let settings: &Settings = &[(Index::Access, &access), (Index::AtomicOp, &name)];
            self.intrinsic(intrinsic, &srcs, settings, shape)
        };
        self.define(it, Translated::Vector(old))
    }
}

fn volatility(it: &Instruction, position: usize) -> Flags<'static> {
    let access = MemoryAccess::from_bits_retain(it.word(position).unwrap_or(0));
    if access.contains(MemoryAccess::VOLATILE) { &["volatile"] } else { &[] }
}

fn atomic_op(op: Op) -> Option<AtomicOp> {
    Some(match op {
        Op::AtomicIAdd | Op::AtomicISub | Op::AtomicIIncrement | Op::AtomicIDecrement => {
            AtomicOp::Iadd
        }
        Op::AtomicSMin => AtomicOp::Imin,
        Op::AtomicUMin => AtomicOp::Umin,
        Op::AtomicSMax => AtomicOp::Imax,
        Op::AtomicUMax => AtomicOp::Umax,
        Op::AtomicAnd => AtomicOp::Iand,
        Op::AtomicOr | Op::AtomicLoad => AtomicOp::Ior,
        Op::AtomicXor => AtomicOp::Ixor,
        Op::AtomicExchange | Op::AtomicStore => AtomicOp::Xchg,
        Op::AtomicCompareExchange => AtomicOp::Cmpxchg,
        Op::AtomicFAddEXT => AtomicOp::Fadd,
        Op::AtomicFMinEXT => AtomicOp::Fmin,
        Op::AtomicFMaxEXT => AtomicOp::Fmax,
        _ => return None,
    })
}
