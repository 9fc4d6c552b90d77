//! The memory that invocations share. Each piece is made when it is first named.

use super::{Machine, Region, Start};
use crate::interp::conventions::Conventions;
use crate::interp::inputs::Wanted;
use crate::interp::program::{Piece, default_block_name};
use crate::interp::{Name, Space};
use crate::ir::{InitialScalar, Storage, VarId};
use crate::semantics::Component;

impl<'a> Machine<'a, '_> {
    /// A variable that others see too. What the shader leaves in it is a result.
    pub(super) fn external_variable(&mut self, id: VarId) -> usize {
        let variable = &self.program.shader.variables[id];
        let name = Name::word(Space::Variable, variable.name.clone());
        let region = self.variable_region(
            &name,
            self.program.memory.sizes[id],
            self.program.memory.initial(id),
        );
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
            self.regions[region].store(
                start.wrapping_add(offset),
                bits,
                value.map_or(Component::UNDEFINED, Component::exact),
                false,
            );
        }
    }

    /// Derefs and `load_push_constant` reach the same memory. Inputs may also name its variable.
    pub(super) fn push_constants(&mut self) -> usize {
        let (variable, size) = self.program.memory.push_constants;
        let by_variable = variable
            .map(|id| Name::word(Space::Variable, self.program.shader.variables[id].name.clone()));
        let name = by_variable
            .filter(|name| self.is_given(name))
            .unwrap_or_else(|| Name::word(Space::Uniform, "push_constants"));
        self.region(&name, Wanted::Exactly(size), 0)
    }

    pub(super) fn is_given(&self, name: &Name) -> bool {
        self.feed.inputs.data.contains_key(name)
    }

    pub(super) fn name_of(&self, space: Space, index: u64) -> Name {
        self.program
            .renumbering
            .original(self.program.memory.name_of(space, index, |name| self.is_given(name)))
    }

    pub(super) fn block(&mut self, space: Space, index: u64, reach: u64) -> usize {
        if space == Space::Shared {
            return self.shared_memory();
        }
        self.blocks.get(&(space, index)).copied().unwrap_or_else(|| {
            let (name, memory) = (self.name_of(space, index), &self.program.memory);
            let uniforms = &memory.forwarding.default_block;
            // A picture has sliders for uniforms, and none for a UBO.
            let is_for_picture = name == Name::only(Space::Ubo)
                && self.feed.inputs.launch.pixel.is_some()
                && !self.is_given(&name);
            let region = if !uniforms.is_empty() && (name == default_block_name() || is_for_picture)
            {
                self.view(
                    name,
                    uniforms
                        .iter()
                        .map(|piece| piece.bytes.end)
                        .max()
                        .unwrap_or(0)
                        .saturating_add(16),
                    uniforms,
                )
            } else {
                let name = if name.space == Space::Ssbo { self.feed.bound_to(name) } else { name };
                let is_renumbered =
                    name != Name::number(space, index) && !self.program.renumbering.is_empty();
                self.region(
                    &name,
                    if is_renumbered { Wanted::Any } else { memory.wanted_size(space, index) },
                    reach,
                )
            };
            self.blocks.insert((space, index), region);
            region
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
        let shared = || {
            program
                .shader
                .globals
                .iter()
                .filter(|&&id| program.shader.variables[id].storage == Storage::Shared)
        };
        if shared().next().is_some()
            && shared().all(|&id| matches!(program.memory.initial(id), Some([])))
        {
            return self.named_region(&name, size, Start::Zero);
        }
        let region = self.named_region(&name, size, Start::Undefined);
        for (id, _) in program.memory.initializers.iter().filter(|(_, scalars)| scalars.is_ok()) {
            let variable = &program.shader.variables[id];
            if let (Storage::Shared, Some(placement)) =
                (variable.storage, program.memory.placements.variables.get(id))
            {
                let bytes = program.memory.sizes[id];
                self.outcome.steps += bytes / 4;
                for byte in 0..bytes {
                    self.regions[region].store(
                        placement.offset.wrapping_add(byte),
                        8,
                        Component::exact(0),
                        false,
                    );
                }
                self.initialize(region, placement.offset, program.memory.initial(id));
            }
        }
        region
    }

    /// Each workgroup has shared memory of its own.
    pub(super) fn start_workgroup(&mut self) {
        self.races.start_workgroup();
        if let Some(shared) = self.named.remove(&Name::only(Space::Shared)) {
            self.spare_regions.push(shared);
        }
    }

    pub(super) fn printf_buffer(&mut self) -> usize {
        let name = Name::only(Space::Printf);
        self.named.get(&name).copied().unwrap_or_else(|| {
            let size = self.settings.conventions.printf_size.or(self.feed.inputs.printf_size);
            let size = size.unwrap_or(Conventions::DEFAULT_PRINTF_SIZE).max(4);
            let region = self.named_region(&name, size.into(), Start::Zero);
            let counter = self.feed.inputs.printf_counter.unwrap_or(4);
            self.regions[region].store(0, 32, Component::exact(counter.into()), false);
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

    pub(super) fn named_region(&mut self, name: &Name, size: u64, start: Start) -> usize {
        self.named.get(name).copied().unwrap_or_else(|| {
            let region = self.add_region(name.clone(), size, start);
            self.named.insert(name.clone(), region);
            region
        })
    }

    /// Takes the place of a spare one, if there is any.
    pub(super) fn add_region(&mut self, name: Name, size: u64, start: Start) -> usize {
        let Some(index) = self.spare_regions.pop() else {
            self.regions.push(Region::new(name, size, start));
            return self.regions.len() - 1;
        };
        self.regions[index].reuse(name, size, start);
        index
    }
}
