//! The memory that invocations share. Each piece is made when it is first named.

use super::{Machine, Region, Start};
use crate::interp::conventions::Conventions;
use crate::interp::inputs::Wanted;
use crate::interp::{Name, Space};
use crate::ir::{InitialScalar, Storage, VarId};
use crate::semantics::Component;

impl Machine<'_, '_> {
    pub(super) fn io_variable(&mut self, index: usize) -> usize {
        let memory = &self.program.memory;
        let port = &memory.interface.ports[index];
        let (name, size) = (&port.name, port.bytes(&memory.layout));
        match name.space {
            Space::Uniform => self.variable_region(name, size, port.initial.as_deref()),
            _ => self.io_region(name.clone(), size),
        }
    }

    /// A variable that others see too. What the shader leaves in it is a result.
    pub(super) fn external_variable(&mut self, id: VarId) -> usize {
        let variable = &self.program.shader.variables[id];
        let name = Name::word(Space::Variable, variable.name.clone());
        let region = self.variable_region(
            &name,
            self.program.memory.size_of(variable),
            self.program.memory.initial(id),
        );
        self.regions[region].is_external = true;
        region
    }

    /// A variable holds what the inputs give it, or else its initializer, or else what is made up.
    fn variable_region(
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

    fn is_given(&self, name: &Name) -> bool {
        self.feed.inputs.data.contains_key(name)
    }

    pub(super) fn name_of(&self, space: Space, index: u64) -> Name {
        self.program.memory.name_of(space, index, |name| self.is_given(name))
    }

    /// Each vertex that a geometry shader emits has outputs of its own.
    pub(super) fn io_region(&mut self, name: Name, size: u64) -> usize {
        let region = match (name.space, self.emitted_vertices) {
            (Space::Output, 0) => self.named_region(&name, size, Start::Undefined),
            (Space::Output, vertex) => {
                let name =
                    Name::word(Space::Output, format!("{} of vertex {vertex}", name.key_text()));
                self.named_region(&name, size, Start::Undefined)
            }
            _ => self.region(&name, Wanted::Exactly(size), 0),
        };
        self.regions[region].size = self.regions[region].size.max(size);
        region
    }

    pub(super) fn block(&mut self, space: Space, index: u64, reach: u64) -> usize {
        if space == Space::Shared {
            return self.shared_memory();
        }
        self.blocks.get(&(space, index)).copied().unwrap_or_else(|| {
            let region = self.region(
                &self.name_of(space, index),
                self.program.memory.wanted_size(space, index),
                reach,
            );
            self.blocks.insert((space, index), region);
            region
        })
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
                .filter(|&&id| program.shader.variables[id].storage() == Storage::Shared)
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
                (variable.storage(), program.memory.placements.variables.get(id))
            {
                let bytes = program.memory.size_of(variable);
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
        self.spare_regions.extend(self.named.remove(&Name::only(Space::Shared)));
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
            let region = self.add_region(Region::new(name.clone(), size, start));
            self.named.insert(name.clone(), region);
            region
        })
    }

    /// Takes the place of a spare one, if there is any.
    pub(super) fn add_region(&mut self, region: Region) -> usize {
        match self.spare_regions.pop() {
            Some(index) => {
                self.regions[index] = region;
                index
            }
            None => {
                self.regions.push(region);
                self.regions.len() - 1
            }
        }
    }
}
