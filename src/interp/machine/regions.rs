//! The memory that invocations share. Each piece is made when it is first named.

use super::{Machine, Region, Start};

use crate::interp::inputs::Wanted;
use crate::interp::program::Piece;
use crate::interp::{Name, Space};
use crate::ir::{InitialScalar, VarId};
use crate::semantics::Component;

const DEFAULT_PRINTF_SIZE: u32 = 1 << 20;

impl<'a> Machine<'a, '_> {
    /// A variable that others see too. What the shader leaves in it is a result.
    pub(super) fn external_variable(&mut self, id: VarId) -> usize {
        let (name, memory) = (self.variable_name(id), &self.program.memory);
        let region = self.variable_region(&name, memory.sizes[id], memory.initial(id));
        self.regions[region].is_external = true;
        region
    }

    /// A variable holds what the inputs give it, or else its initializer, or else what is made up.
    pub(super) fn variable_region(
        &mut self,
        name: &Name,
        size: u64,
        initial: Option<&[InitialScalar]>,
    ) -> usize {
        if self.named.contains_key(name) || self.is_given(name) || initial.is_none() {
            return self.region(name, Wanted::Exactly(size), 0);
        }
        let region = self.named_region(name, size, Start::Zero);
        self.initialize(region, 0, initial);
        region
    }

    /// Stores the scalars of a variable's initializer.
    pub(super) fn initialize(
        &mut self,
        region: usize,
        start: u64,
        initial: Option<&[InitialScalar]>,
    ) {
        let scalars = initial.unwrap_or_default();
        self.outcome.steps += scalars.len() as u64;
        for &InitialScalar { offset, bits, value } in scalars {
            let component = value.map_or(Component::UNDEFINED, Component::exact);
            self.put(region, start.wrapping_add(offset), bits, component, false);
        }
    }

    /// Derefs and `load_push_constant` reach the same memory. Inputs may also name its variable.
    pub(super) fn push_constants(&mut self) -> usize {
        let (variable, size) = self.program.memory.push_constants;
        let name = variable
            .map(|id| self.variable_name(id))
            .filter(|name| self.is_given(name))
            .unwrap_or_else(|| Name::word(Space::Uniform, "push_constants"));
        self.region(&name, Wanted::Exactly(size), 0)
    }

    pub(super) fn variable_name(&self, id: VarId) -> Name {
        Name::word(Space::Variable, self.program.shader.variables[id].name.clone())
    }

    pub(super) fn is_given(&self, name: &Name) -> bool {
        self.feed.inputs.data.contains_key(name)
    }

    pub(super) fn name_of(&self, space: Space, index: u64) -> Name {
        self.program.renamed(self.program.memory.name_of(space, index, |name| self.is_given(name)))
    }

    /// The region of a buffer. `reach` is where the access ends that asks for it.
    pub(super) fn block(&mut self, space: Space, index: u64, reach: u64) -> usize {
        if space == Space::Shared {
            return self.shared_memory();
        }
        if let Some(&region) = self.blocks.get(&(space, index)) {
            return region;
        }
        let (name, memory) = (self.name_of(space, index), &self.program.memory);
        let uniforms = &memory.views.default_block;
        // A picture has sliders for uniforms, and none for a UBO.
        let is_for_picture = name == Name::only(Space::Ubo)
            && self.feed.inputs.launch.pixel.is_some()
            && !self.is_given(&name);
        let region = if !uniforms.is_empty() && (name == Name::default_block() || is_for_picture) {
            self.view(name, memory.views.default_block_size().saturating_add(16), uniforms)
        } else {
            let name = if name.space == Space::Ssbo { self.feed.bound_to(name) } else { name };
            let is_renamed = name != Name::number(space, index) && self.program.renaming.is_some();
            let wanted = if is_renamed { Wanted::Any } else { memory.wanted_size(space, index) };
            self.region(&name, wanted, reach)
        };
        self.count_entry(0);
        self.blocks.insert((space, index), region);
        region
    }

    /// All uniforms side by side.
    pub(super) fn all_uniforms(&mut self) -> usize {
        let (key, pieces) = ((Space::Uniform, 0), &self.program.memory.views.uniforms);
        self.blocks.get(&key).copied().unwrap_or_else(|| {
            let size = pieces.last().map_or(0, |piece| piece.bytes.end);
            let view = self.view(Name::default_block(), size, pieces);
            self.blocks.insert(key, view);
            view
        })
    }

    /// A region that only passes accesses on.
    pub(super) fn view(&mut self, name: Name, size: u64, pieces: &'a [Piece]) -> usize {
        let view = self.add_region(name, size, Start::Undefined);
        self.views.insert(view, pieces);
        view
    }

    fn shared_memory(&mut self) -> usize {
        let (name, program) = (Name::only(Space::Shared), self.program);
        if let Some(&region) = self.named.get(&name) {
            return region;
        }
        let given = self.feed.inputs.data.get(&name).map(|data| data.size);
        let size = program.shared_size.or(given).unwrap_or(1 << 16);
        if given.is_some() || program.is_fragment {
            return self.region(&name, Wanted::Exactly(size), 0);
        }
        // A lowered dump may not tell where a struct ends. That is no matter if all of the memory is zero.
        if program.shared_start.is_all_zero {
            return self.named_region(&name, size, Start::Zero);
        }
        let region = self.named_region(&name, size, Start::Undefined);
        for &(id, start) in &program.shared_start.initialized {
            let bytes = program.memory.sizes[id];
            self.outcome.steps += bytes / 4;
            for byte in 0..bytes {
                self.put(region, start.wrapping_add(byte), 8, Component::exact(0), false);
            }
            self.initialize(region, start, program.memory.initial(id));
        }
        region
    }

    /// Each workgroup has shared memory of its own.
    pub(super) fn start_workgroup(&mut self) {
        self.races.start_workgroup();
        if let Some((name, shared)) = self.named.remove_entry(&Name::only(Space::Shared)) {
            self.footprint -= name.footprint();
            self.spare_regions.push(shared);
        }
    }

    pub(super) fn printf_buffer(&mut self) -> usize {
        let name = Name::only(Space::Printf);
        self.named.get(&name).copied().unwrap_or_else(|| {
            let size = self.settings.conventions.printf_size.or(self.feed.inputs.printf_size);
            let size = size.unwrap_or(DEFAULT_PRINTF_SIZE).max(4);
            let region = self.named_region(&name, size.into(), Start::Zero);
            let counter = self.feed.inputs.printf_counter.unwrap_or(4);
            self.put_word(region, 0, counter.into());
            region
        })
    }

    /// Memory that the inputs fill.
    pub(super) fn region(&mut self, name: &Name, wanted: Wanted, reach: u64) -> usize {
        self.named.get(name).copied().unwrap_or_else(|| {
            let size = self.feed.open(name, wanted, reach);
            self.named_region(name, size, Start::Inputs)
        })
    }

    /// Memory that shows in the outcome.
    pub(super) fn named_region(&mut self, name: &Name, size: u64, start: Start) -> usize {
        self.named.get(name).copied().unwrap_or_else(|| {
            let region = self.add_region(name.clone(), size, start);
            self.footprint += name.footprint();
            self.named.insert(name.clone(), region);
            region
        })
    }

    /// Takes the place of a spare one, if there is any.
    pub(super) fn add_region(&mut self, name: Name, size: u64, start: Start) -> usize {
        let doubt = self.settings.doubts.map(|sources| (sources.memory)(&name)).unwrap_or_default();
        let Some(index) = self.spare_regions.pop() else {
            self.footprint += name.footprint();
            let mut region = Region::new(name, size, start);
            region.doubt = doubt;
            self.regions.push(region);
            return self.regions.len() - 1;
        };
        let region = &mut self.regions[index];
        self.footprint -= region.footprint();
        region.reuse(name, size, start);
        region.doubt = doubt;
        self.footprint += region.footprint();
        index
    }
}
