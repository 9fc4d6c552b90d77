//! Vulkan's buffers and images. A resource is its descriptor set, its binding and an array element.
//!
//! Lowered code and the interpreter name a buffer by one number, its block index. That is the binding
//! plus the element, unless two would then share a number. Then all buffers, or all images, get numbers
//! from 2³¹ up.

use super::{
    AluOp, DerefStep, Index, Instr, InstrId, IntrinsicOp, MAX_DEREF_DEPTH, Shader, Src, Storage,
    Text, Variable, sort_by_rank,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// What one binding of one set holds: a buffer, an image, or an array of them.
#[derive(Clone, Debug)]
pub struct Resource {
    pub id: ResourceId,
    /// How many elements the code can reach.
    count: u64,
    /// The block index of its first element.
    pub first_index: u64,
    /// The type that its descriptor is cast to.
    pub block_type: Option<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ResourceId {
    pub storage: Storage,
    pub binding: u32,
    pub set: Set,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Set {
    Number(u32),
    /// A dump does not print an image's set. Of those with one binding, the first is taken to be in
    /// set 0, and each other in a set of its own, which goes by the variable's name.
    OfImage(Text),
}

#[derive(Clone, Debug, Default)]
pub struct Resources {
    /// By storage and binding, and then from the last set to the first.
    list: Vec<Resource>,
    positions: FxHashMap<ResourceId, usize>,
    /// The positions of those whose numbers are made up, and how many numbers each has.
    renumbered: Vec<usize>,
    spacing: u64,
}

/// A `vulkan_resource_index`, with the operands that add up to the array element.
pub struct Descriptor {
    pub resource: ResourceId,
    pub elements: Vec<Src>,
}

const FIRST_MADE_UP: u64 = 1 << 31;

impl Resources {
    /// Those of all states of a shader, so that a block index means the same in each.
    pub fn of(states: &[&Shader]) -> Self {
        let mut resources = Self::default();
        for state in states {
            resources.add_buffers(state);
            resources.add_images(state);
        }
        resources.number();
        resources
    }

    fn add_buffers(&mut self, shader: &Shader) {
        let mut declared_counts = FxHashMap::default();
        for variable in shader.variables.values().filter(|variable| variable.storage.has_blocks()) {
            let count = declared_counts.entry((variable.storage, variable.binding())).or_insert(0);
            *count = variable.ty.element_count().unwrap_or(u64::MAX).max(*count);
        }
        for (id, instr) in shader.instrs.iter() {
            let cast = instr.deref().filter(|deref| deref.step == DerefStep::Cast);
            let value = match (instr.intrinsic_op(), instr.srcs.first()) {
                (
                    Some(IntrinsicOp::VulkanResourceIndex | IntrinsicOp::VulkanResourceReindex),
                    _,
                ) => id,
                (_, Some(parent)) if cast.is_some() => parent.value,
                _ => continue,
            };
            let Some(Descriptor { resource, elements }) = shader.descriptor(value) else {
                continue;
            };
            let constant = elements
                .iter()
                .try_fold(0_u64, |sum, src| sum.checked_add(shader[src.value].constant()?));
            let declared = declared_counts.get(&(resource.storage, resource.binding)).copied();
            let count =
                constant.map(|last| last.saturating_add(1)).or(declared).unwrap_or(u64::MAX);
            let resource = self.add(resource, count);
            if let Some(cast) = cast {
                resource.block_type.get_or_insert_with(|| cast.ty.name.clone());
            }
        }
    }

    fn add_images(&mut self, shader: &Shader) {
        // In OpenGL, variables with one binding are one image.
        if !shader.has_descriptors() && !shader.header.is_from_spirv() {
            return;
        }
        let mut first_names = FxHashMap::default();
        for variable in
            shader.variables.values().filter(|variable| variable.storage == Storage::Image)
        {
            let is_first =
                *first_names.entry(variable.binding()).or_insert(&variable.name) == &variable.name;
            let set = if is_first { Set::Number(0) } else { Set::OfImage(variable.name.clone()) };
            let id = ResourceId { storage: Storage::Image, binding: variable.binding(), set };
            self.add(id, variable.ty.element_count().unwrap_or(u64::MAX));
        }
    }

    fn add(&mut self, id: ResourceId, count: u64) -> &mut Resource {
        let position = *self.positions.entry(id.clone()).or_insert(self.list.len());
        if position == self.list.len() {
            self.list.push(Resource {
                first_index: id.binding.into(),
                id,
                count: 1,
                block_type: None,
            });
        }
        let resource = &mut self.list[position];
        resource.count = resource.count.max(count);
        resource
    }

    fn number(&mut self) {
        sort_by_rank(&mut self.list, |Resource { id, .. }| {
            let set = if let Set::Number(set) = id.set { set } else { u32::MAX };
            (id.storage as u128) << 64 | u128::from(id.binding) << 32 | u128::from(!set)
        });
        self.positions = self.list.iter().map(|resource| resource.id.clone()).zip(0..).collect();
        let overlaps = self.list.windows(2).filter(|pair| pair[1].start() < pair[0].end());
        let crowded: FxHashSet<_> = overlaps.map(|pair| pair[0].id.storage.has_blocks()).collect();
        self.renumbered = (0..self.list.len())
            .filter(|&position| crowded.contains(&self.list[position].id.storage.has_blocks()))
            .collect();
        self.spacing = FIRST_MADE_UP / self.renumbered.len().max(1) as u64;
        for (rank, &position) in (0..).zip(&self.renumbered) {
            self.list[position].first_index = FIRST_MADE_UP + rank * self.spacing;
        }
    }

    pub fn get(&self, id: &ResourceId) -> Option<&Resource> {
        self.positions.get(id).map(|&position| &self.list[position])
    }

    /// The block index of an image variable's first element.
    pub fn image_index(&self, variable: &Variable) -> u64 {
        let in_set = |set| {
            self.get(&ResourceId { storage: variable.storage, binding: variable.binding(), set })
        };
        let resource =
            in_set(Set::OfImage(variable.name.clone())).or_else(|| in_set(Set::Number(0)));
        resource.map_or(variable.binding().into(), |resource| resource.first_index)
    }

    /// The resource and the element that a block index stands for.
    pub fn at(&self, storage: Storage, index: u64) -> Option<(&Resource, u64)> {
        let resource = match index.checked_sub(FIRST_MADE_UP) {
            Some(beyond) => {
                &self.list[*self
                    .renumbered
                    .get(usize::try_from(beyond.checked_div(self.spacing)?).ok()?)?]
            }
            None => {
                self.owner(storage, index).filter(|resource| resource.is_numbered_by_binding())?
            }
        };
        (resource.id.storage == storage)
            .then_some((resource, index.checked_sub(resource.first_index)?))
    }

    /// The resource that a plain number names in a run's inputs: the nearest binding at or below it,
    /// in the lowest set.
    pub fn owner(&self, storage: Storage, number: u64) -> Option<&Resource> {
        let resource = self.list
            [..self.list.partition_point(|resource| resource.start() <= (storage, number))]
            .last()?;
        ((storage, number) < resource.end()).then_some(resource)
    }
}

impl Resource {
    pub fn is_numbered_by_binding(&self) -> bool {
        self.first_index == u64::from(self.id.binding)
    }

    fn end(&self) -> (Storage, u64) {
        (self.id.storage, self.count.saturating_add(self.id.binding.into()))
    }

    fn start(&self) -> (Storage, u64) {
        (self.id.storage, self.id.binding.into())
    }
}

impl Shader {
    pub(crate) fn has_descriptors(&self) -> bool {
        self.instrs
            .values()
            .any(|instr| instr.intrinsic_op() == Some(IntrinsicOp::VulkanResourceIndex))
    }

    /// The descriptor that a value is, or is the first component of.
    pub(crate) fn descriptor(&self, mut value: InstrId) -> Option<Descriptor> {
        let mut elements = Vec::new();
        for _ in 0..MAX_DEREF_DEPTH {
            let instr = &self[value];
            let first = *instr.srcs.first()?;
            match instr.intrinsic_op() {
                Some(IntrinsicOp::VulkanResourceIndex) => {
                    elements.push(first);
                    return Some(Descriptor { resource: ResourceId::of(instr), elements });
                }
                Some(IntrinsicOp::VulkanResourceReindex) => elements.push(*instr.srcs.get(1)?),
                Some(IntrinsicOp::LoadVulkanDescriptor) => {}
                _ if instr.alu_op().map(AluOp::info)?.is_copy && first.swizzle.get(0) == 0 => {}
                _ => break,
            }
            value = first.value;
        }
        None
    }
}

impl ResourceId {
    /// That of a `vulkan_resource_index`.
    pub fn of(instr: &Instr) -> Self {
        let indices = instr.indices();
        let is_ubo = indices.word(Index::DescType).is_some_and(|kind| kind.contains("UBO"));
        Self {
            storage: if is_ubo { Storage::Ubo } else { Storage::Ssbo },
            binding: indices.number(Index::Binding) as u32,
            set: Set::Number(indices.number(Index::DescSet) as u32),
        }
    }
}
