//! Works out each deref's address from its parent's. Constant parts are only added up, and become an
//! instruction where the address is used.

use crate::ir::AluOp::*;
use crate::ir::*;
use la_arena::ArenaMap;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy)]
pub struct ByteAddress {
    pub storage: Storage,
    /// How many bytes a load may read from, or -1 for any.
    pub range: i64,
    packing: Packing,
    block: Sum,
    offset: Sum,
    /// The size of the offset.
    bits: u8,
    /// How many more array steps choose a block, and not bytes within one.
    block_levels: usize,
}

#[derive(Clone, Copy, Default)]
struct Sum {
    dynamic: Option<Src>,
    constant: i64,
}

pub struct Addresses {
    layout: Layout,
    placements: Placements,
    resources: Resources,
    known: ArenaMap<InstrId, Result<ByteAddress, Refusal>>,
    warned_structs: FxHashSet<Text>,
    uses_shared_variables: bool,
}

/// What a deref points into, if this pass lowers that.
pub fn storage_of(instr: &Instr) -> Option<Storage> {
    Some(instr.deref()?.storage())
        .filter(|&storage| storage.is_filled_by_host() || storage == Storage::Shared)
}

impl ByteAddress {
    /// That of one component of a vector.
    pub fn moved(mut self, component: u8, stride: u64) -> Self {
        self.offset.constant =
            self.offset.constant.wrapping_add((stride * u64::from(component)) as i64);
        self
    }

    pub fn block(&self, b: &mut Builder) -> Option<Src> {
        self.storage.has_blocks().then(|| {
            b.remark(match self.block.dynamic.and_then(|block| b.shader.descriptor(block.value)) {
                Some(_) => {
                    "bindings alone do not tell the buffers apart, so its descriptor names this one"
                }
                None => "the block index is the binding; an array of blocks takes consecutive ones",
            });
            self.block.build(b, 32)
        })
    }

    pub fn offset(&self, b: &mut Builder) -> Src {
        let Self { packing, offset, .. } = self;
        b.remark(format!(
            "under {packing}, the constant parts of the path add up to {} bytes",
            offset.constant
        ));
        offset.build(b, self.bits)
    }
}

impl Sum {
    /// Adds `index` times `factor`.
    fn add(
        &mut self,
        b: &mut Builder,
        index: Result<i64, Src>,
        factor: u64,
        multiply: AluOp,
        bits: u8,
    ) {
        match index {
            Ok(index) => {
                self.constant = self.constant.wrapping_add(index.wrapping_mul(factor as i64))
            }
            Err(index) => {
                let index = b.i2i(index, bits);
                let term =
                    if factor == 1 { index } else { b.op_imm(multiply, index, factor as i64) };
                self.dynamic = Some(self.dynamic.map_or(term, |sum| b.op(Iadd, [sum, term])));
            }
        }
    }

    fn build(self, b: &mut Builder, bits: u8) -> Src {
        match (self.dynamic, self.constant) {
            (None, constant) => b.int(bits, constant),
            (Some(dynamic), 0) => b.value(dynamic),
            (Some(dynamic), constant) => b.op_imm(Iadd, dynamic, constant),
        }
    }
}

impl Addresses {
    pub fn new(shader: &Shader) -> Self {
        let layout = Layout::of(shader);
        let (placements, resources) = (Placements::of(shader, &layout), Resources::of(&[shader]));
        let (known, warned_structs) = Default::default();
        Self { layout, placements, resources, known, warned_structs, uses_shared_variables: false }
    }

    pub fn get(&self, deref: InstrId) -> Result<ByteAddress, Refusal> {
        self.known
            .get(deref)
            .cloned()
            .unwrap_or_else(|| Err("the dump does not show where its pointer comes from".into()))
    }

    /// From one element or component of what a deref points at to the next.
    pub fn stride(&self, shader: &Shader, pointer: InstrId) -> u64 {
        self.layout
            .pointee(shader, pointer)
            .map_or(0, |Pointee { ty, packing }| self.layout.stride(packing, &ty))
    }

    pub fn shared_size(&self) -> u64 {
        if self.uses_shared_variables { self.placements.shared_size } else { 0 }
    }

    /// Builds the dynamic part of the current deref's address.
    pub fn follow(&mut self, b: &mut Builder) -> Result<ByteAddress, Refusal> {
        let instr = b.instr().clone();
        let Some((deref, storage)) = instr.deref().zip(storage_of(&instr)) else {
            return self.get(b.id());
        };
        let (packing, nothing) = (self.layout.packing(storage, &deref.ty), Sum::default());
        let start = ByteAddress {
            storage,
            range: -1,
            packing,
            block: nothing,
            offset: nothing,
            bits: 32,
            block_levels: 0,
        };
        let address = match (&deref.step, instr.srcs.first()) {
            (DerefStep::Var(id), _) => self.variable(b.shader, *id, start),
            (_, Some(parent)) if storage_of(&b.shader[parent.value]) == Some(storage) => {
                self.get(parent.value).and_then(|address| self.step(b, address, deref))
            }
            (DerefStep::Cast, Some(&pointer)) => self.cast(b, pointer, start),
            _ => self.get(b.id()),
        };
        self.known.insert(b.id(), address.clone());
        address
    }

    fn variable(
        &mut self,
        shader: &Shader,
        id: VarId,
        mut address: ByteAddress,
    ) -> Result<ByteAddress, Refusal> {
        let variable = &shader.variables[id];
        if address.storage == Storage::PushConst {
            address.range =
                self.layout.size(address.packing, &variable.ty).size.min(i32::MAX as u64) as i64;
            return Ok(address);
        }
        let is_placed = variable.storage == address.storage
            && (address.storage == Storage::Shared || variable.location.is_some());
        let placement = self.placements.variables.get(id).filter(|_| is_placed);
        let placement = placement
            .ok_or_else(|| format!("the dump does not say where `{}` lies", variable.title()))?;
        self.uses_shared_variables |= address.storage == Storage::Shared;
        (address.block.constant, address.offset.constant) =
            (variable.binding().into(), placement.offset as i64);
        address.block_levels =
            if placement.is_array_of_blocks { variable.ty.lengths.len() } else { 0 };
        Ok(address)
    }

    /// A cast of something that is no deref of the same memory.
    fn cast(
        &self,
        b: &mut Builder,
        pointer: Src,
        mut address: ByteAddress,
    ) -> Result<ByteAddress, Refusal> {
        let (source, shape) = (&b.shader[pointer.value], b.shape(pointer));
        if source.deref().is_some() {
            return Err("its pointer is cast from other memory".into());
        } else if !address.storage.has_blocks() {
            if shape.components != 1 || shape.bits < 16 {
                return Err("its pointer is not one integer".into());
            }
            address.bits = if address.storage == Storage::Global { shape.bits } else { 32 };
            b.remark(format!("an offset into {} has 32 bits", address.storage.noun()));
            address.offset.dynamic = Some(b.u2u(pointer, address.bits));
        } else if source.intrinsic_op() == Some(IntrinsicOp::LoadVulkanDescriptor) {
            address.block = self.descriptor(b, pointer)?;
        } else if shape != Shape::new(32, 2) {
            return Err(UNKNOWN_BUFFER.into());
        // OpenGL's drivers write a pointer into a buffer as a block index and an offset.
        } else if let [block, offset] = *source.constants() {
            (address.block.constant, address.offset.constant) = (block as i64, offset as i64);
        } else if source.alu_op() == Some(Vec2) {
            (address.block.dynamic, address.offset.dynamic) =
                (Some(pointer.channel(0)), Some(pointer.channel(1)));
        } else {
            return Err(UNKNOWN_BUFFER.into());
        }
        Ok(address)
    }

    /// The block index of the buffer that a descriptor names.
    fn descriptor(&self, b: &mut Builder, pointer: Src) -> Result<Sum, Refusal> {
        let descriptor = b.shader.descriptor(pointer.value).ok_or(UNKNOWN_BUFFER)?;
        let resource = self.resources.get(&descriptor.resource).ok_or(UNKNOWN_BUFFER)?;
        if !resource.is_numbered_by_binding() {
            // As in Mesa, the descriptor's last component is an offset, and the others name the buffer.
            let components = b.shape(pointer).components.saturating_sub(1).max(1);
            return Ok(Sum { dynamic: Some(pointer.swizzled(0..components)), constant: 0 });
        }
        let mut block = Sum { dynamic: None, constant: resource.id.binding.into() };
        b.remark("an array of blocks takes consecutive bindings");
        for element in descriptor.elements {
            let index = b.shader[element.value].constant().map(|index| index as i64);
            block.add(b, index.ok_or(element.channel(0)), 1, Imul, 32);
        }
        Ok(block)
    }

    fn step(
        &mut self,
        b: &mut Builder,
        mut address: ByteAddress,
        deref: &Deref,
    ) -> Result<ByteAddress, Refusal> {
        let index = b.shader.array_index(b.id()).map(|index| index.map_err(|src| src.channel(0)));
        if let (Some(index), 1..) = (index, address.block_levels) {
            b.remark("an array of blocks takes consecutive bindings");
            address.block.add(b, index, deref.ty.element_count().unwrap_or(1), Imul, 32);
            address.block_levels -= 1;
            return Ok(address);
        }
        let parent =
            self.layout.pointee(b.shader, b.instr().srcs[0].value).ok_or(UNKNOWN_BUFFER)?;
        let bytes = self.layout.step(b.shader, b.id(), &parent)?;
        match (&deref.step, index) {
            (DerefStep::Cast, _) => {}
            (DerefStep::Struct(_), _) => {
                for guess in self.layout.guesses_in(&parent.ty, &mut self.warned_structs) {
                    b.warn(Guess::Members(guess).to_string());
                }
                address.offset.add(b, Ok(1), bytes, Amul, address.bits);
            }
            (_, Some(index)) if bytes > 0 => {
                b.remark(format!("from one `{}` to the next there are {bytes} bytes", deref.ty));
                address.offset.add(b, index, bytes, Amul, address.bits);
            }
            _ => return Err(format!("the dump does not give the size of `{}`", deref.ty)),
        }
        Ok(address)
    }
}

const UNKNOWN_BUFFER: &str = "the dump does not show which buffer its pointer leads into";
