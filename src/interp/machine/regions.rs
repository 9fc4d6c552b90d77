//! The memory that invocations share. Each piece is made when it is first named.

use super::{Machine, Region, Start};
use crate::interp::conventions::Conventions;
use crate::interp::inputs::Wanted;
use crate::interp::{Name, Space};
use crate::semantics::Component;

impl Machine<'_, '_> {
    pub(super) fn io_variable(&mut self, index: usize) -> usize {
        let variable = &self.program.interface.variables[index];
        self.io_region(variable.name.clone(), variable.bytes())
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

    pub(super) fn block(&mut self, space: Space, binding: u64, reach: u64) -> usize {
        let name = Name::number(space, binding);
        if let Some(&region) = self.named.get(&name) {
            return region;
        }
        if space != Space::Shared {
            return self.region(&name, self.program.wanted_size(space, binding), reach);
        }
        let given = self.feed.inputs.data.get(&name).map(|data| data.size);
        let size = self.program.shared_size.or(given).unwrap_or(1 << 16);
        match given.is_some() || self.program.is_fragment {
            true => self.region(&name, Wanted::Exactly(size), reach),
            false => self.named_region(&name, size, Start::Undefined),
        }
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
