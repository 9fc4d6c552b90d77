//! Works out each deref's address from its parent's. Constant parts are only added up, and become an
//! instruction where the address is used.

use crate::ir::AluOp::*;
use crate::ir::*;
use la_arena::ArenaMap;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
pub struct Address {
    pub memory: Storage,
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
    homes: Homes,
    known: ArenaMap<InstrId, Result<Address, Refusal>>,
    /// The descriptor set that each binding was first seen in.
    sets: FxHashMap<(Storage, i64), Text>,
    warned_structs: FxHashSet<Text>,
    uses_shared_variables: bool,
}

/// What a deref points into, if this pass lowers that.
pub fn memory_of(instr: &Instr) -> Option<Storage> {
    Some(match instr.deref()?.mode_name() {
        "ubo" => Storage::Ubo,
        "ssbo" | "shader_storage" => Storage::Ssbo,
        "shared" => Storage::Shared,
        "global" => Storage::Global,
        _ => return None,
    })
}

fn packing(memory: Storage) -> Packing {
    Layout::packing(if memory == Storage::Ubo { Mode::Ubo } else { Mode::Ssbo })
}

impl Address {
    fn new(memory: Storage) -> Self {
        Self { memory, block: Sum::default(), offset: Sum::default(), bits: 32, block_levels: 0 }
    }

    pub fn block(&self, b: &mut Builder) -> Option<Src> {
        matches!(self.memory, Storage::Ubo | Storage::Ssbo).then(|| {
            b.remark("the block index is the binding; an array of blocks takes consecutive ones");
            self.block.build(b, 32)
        })
    }

    pub fn offset(&self, b: &mut Builder) -> Src {
        let (bytes, rules) =
            (self.offset.constant, if self.memory == Storage::Ubo { 140 } else { 430 });
        b.remark(format!(
            "under std{rules}, the constant parts of the path add up to {bytes} bytes"
        ));
        self.offset.build(b, self.bits)
    }
}

impl Sum {
    /// Adds `index` times `factor`.
    fn add(
        &mut self,
        b: &mut Builder,
        index: Result<i64, Src>,
        factor: u64,
        multiply: &str,
        bits: u8,
    ) {
        match index {
            Ok(index) => {
                self.constant = self.constant.wrapping_add(index.wrapping_mul(factor as i64))
            }
            Err(index) => {
                let index = b.i2i(index, bits);
                let term =
                    if factor == 1 { index } else { b.alu_imm(multiply, index, factor as i64) };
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
        let (homes, (known, sets, warned_structs)) = (layout.homes(shader), Default::default());
        Self { layout, homes, known, sets, warned_structs, uses_shared_variables: false }
    }

    pub fn get(&self, deref: InstrId) -> Result<Address, Refusal> {
        self.known
            .get(deref)
            .cloned()
            .unwrap_or_else(|| Err("the dump does not show where its pointer comes from".into()))
    }

    /// From one element of the array that a deref points at to the next.
    pub fn stride(&self, shader: &Shader, array: InstrId, memory: Storage) -> u64 {
        shader[array].deref().map_or(0, |array| self.layout.stride(packing(memory), &array.ty))
    }

    pub fn shared_size(&self) -> u64 {
        if self.uses_shared_variables { self.homes.shared_size } else { 0 }
    }

    /// Builds the dynamic part of the current deref's address.
    pub fn follow(&mut self, b: &mut Builder) -> Result<Address, Refusal> {
        let instr = b.instr().clone();
        let parent = instr.srcs.first().copied();
        let address = match (instr.deref().zip(memory_of(&instr)), parent) {
            (Some((deref, _)), _)
                if deref.ty.name.ends_with("RM") && deref.ty.numeric().is_some() =>
            {
                Err("row-major matrices are not laid out".into())
            }
            (Some((Deref { step: DerefStep::Var(id), .. }, memory)), _) => {
                self.variable(b, *id, memory)
            }
            (Some((deref, memory)), Some(parent))
                if memory_of(&b.shader[parent.value]) == Some(memory) =>
            {
                self.get(parent.value).and_then(|address| self.step(b, address, deref))
            }
            (Some((Deref { step: DerefStep::Cast, .. }, memory)), Some(parent)) => {
                self.cast(b, parent, memory)
            }
            _ => self.get(b.id()),
        };
        self.known.insert(b.id(), address.clone());
        address
    }

    fn variable(&mut self, b: &Builder, id: VarId, memory: Storage) -> Result<Address, Refusal> {
        let variable = &b.shader.variables[id];
        let is_placed = if memory == Storage::Shared {
            variable.is_declared()
        } else {
            variable.location.is_some()
        };
        let home = self.homes.variables.get(id).filter(|_| is_placed && memory != Storage::Global);
        let home =
            home.ok_or_else(|| format!("the dump does not say where `{}` lies", variable.title()))?;
        self.uses_shared_variables |= memory == Storage::Shared;
        let mut address = Address::new(memory);
        (address.block.constant, address.offset.constant) =
            (home.binding.into(), home.offset as i64);
        address.block_levels = if home.is_array_of_blocks { variable.ty.lengths.len() } else { 0 };
        Ok(address)
    }

    /// A cast of something that is no deref of the same memory.
    fn cast(&mut self, b: &mut Builder, pointer: Src, memory: Storage) -> Result<Address, Refusal> {
        let (mut address, shape) = (Address::new(memory), b.shape(pointer));
        let source = &b.shader[pointer.value];
        match memory {
            _ if source.deref().is_some() => {
                return Err("its pointer is cast from other memory".into());
            }
            Storage::Global | Storage::Shared if shape.components == 1 && shape.bits >= 16 => {
                address.bits = if memory == Storage::Global { shape.bits } else { 32 };
                b.remark("an offset into shared memory has 32 bits");
                address.offset.dynamic = Some(b.u2u(pointer, address.bits));
            }
            Storage::Global | Storage::Shared => {
                return Err("its pointer is not one integer".into());
            }
            _ if source.intrinsic_op() == Some(IntrinsicOp::LoadVulkanDescriptor) => {
                address.block = self.descriptor(b, source.srcs[0], memory)?;
            }
            // OpenGL's drivers write a pointer into a buffer as a block index and an offset.
            _ if shape == Shape::new(32, 2) => match *source.constants() {
                [block, offset] => {
                    (address.block.constant, address.offset.constant) =
                        (block as i64, offset as i64)
                }
                _ if source.alu_op() == Some(Vec2) => {
                    (address.block.dynamic, address.offset.dynamic) =
                        (Some(pointer.channel(0)), Some(pointer.channel(1)));
                }
                _ => return Err(UNKNOWN_BUFFER.into()),
            },
            _ => return Err(UNKNOWN_BUFFER.into()),
        }
        Ok(address)
    }

    fn descriptor(
        &mut self,
        b: &mut Builder,
        resource: Src,
        memory: Storage,
    ) -> Result<Sum, Refusal> {
        let (mut resource, mut elements) = (&b.shader[resource.value], Vec::new());
        while resource.intrinsic_op() == Some(IntrinsicOp::VulkanResourceReindex)
            && elements.len() < MAX_DEREF_DEPTH
        {
            elements.push(resource.srcs[1]);
            resource = &b.shader[resource.srcs[0].value];
        }
        let binding = resource.index("binding").and_then(|binding| binding.parse().ok());
        let binding =
            binding.filter(|_| resource.intrinsic_op() == Some(IntrinsicOp::VulkanResourceIndex));
        let (constant, set) =
            (binding.ok_or(UNKNOWN_BUFFER)?, resource.index("desc_set").unwrap_or("0"));
        let first_set = self.sets.entry((memory, constant)).or_insert_with(|| set.into());
        if **first_set != *set {
            return Err(format!(
                "descriptor sets {first_set} and {set} both have a binding {constant}"
            ));
        }
        elements.push(resource.srcs[0]);
        let mut block = Sum { dynamic: None, constant };
        b.remark("an array of blocks takes consecutive bindings");
        for element in elements {
            let index = b.shader[element.value].constant().map(|index| index as i64);
            block.add(b, index.ok_or(element.channel(0)), 1, "imul", 32);
        }
        Ok(block)
    }

    fn step(
        &mut self,
        b: &mut Builder,
        mut address: Address,
        deref: &Deref,
    ) -> Result<Address, Refusal> {
        let owner =
            b.shader[b.instr().srcs[0].value].deref().map_or(&deref.ty, |owner| &owner.ty).clone();
        let index = b.shader.array_index(b.id()).map(|index| index.map_err(|src| src.channel(0)));
        if let (Some(index), 1..) = (index, address.block_levels) {
            b.remark("an array of blocks takes consecutive bindings");
            address.block.add(b, index, deref.ty.element_count().unwrap_or(1), "imul", 32);
            address.block_levels -= 1;
            return Ok(address);
        }
        let bytes = self.layout.step(packing(address.memory), b.shader, b.id());
        match (&deref.step, index, bytes) {
            (DerefStep::Cast, ..) => {}
            (DerefStep::Struct(_), _, Some(bytes)) => {
                self.warn_of_guess(b, &owner);
                address.offset.add(b, Ok(1), bytes, "amul", address.bits);
            }
            (DerefStep::Struct(member), ..) => {
                return Err(format!("`decl_struct {}` has no member `{member}`", owner.name));
            }
            (_, Some(index), Some(stride @ 1..)) => {
                b.remark(format!("from one `{}` to the next there are {stride} bytes", deref.ty));
                address.offset.add(b, index, stride, "amul", address.bits);
            }
            _ => return Err(format!("the dump does not give the size of `{}`", deref.ty)),
        }
        Ok(address)
    }

    fn warn_of_guess(&mut self, b: &mut Builder, ty: &Type) {
        if let Some(guess) = self.layout.guess_for(ty)
            && self.warned_structs.insert(guess.name.clone())
        {
            b.warn(format!(
                "the layout of `{}` is a guess; add and correct this line: `{guess}`",
                guess.name
            ));
        }
    }
}

const UNKNOWN_BUFFER: &str = "the dump does not show which buffer its pointer leads into";
