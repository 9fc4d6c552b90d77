//! What the declarations say about the size of each UBO and SSBO.

use super::{
    Layout, LayoutError, Placements, Resource, Resources, Shader, Storage, Text, sort_by_rank,
};
use rustc_hash::FxHashMap;
use std::collections::BinaryHeap;

pub struct BlockSize {
    /// The variable, for messages.
    pub title: Text,
    /// In bytes, or why the dump does not give that.
    pub size: Result<u64, LayoutError>,
    /// The block indices that it covers.
    start: (Storage, u64),
    end: (Storage, u64),
}

#[derive(Default)]
pub struct BlockSizes {
    blocks: Vec<BlockSize>,
    /// The block indices cut into stretches, in order: where each starts, and the largest block there.
    segments: Vec<((Storage, u64), Option<usize>)>,
    by_type: FxHashMap<(Storage, u32, Text), usize>,
    largest: FxHashMap<Storage, usize>,
}

impl BlockSizes {
    pub fn of(states: &[&Shader]) -> Self {
        let mut sizes = Self::default();
        for state in states {
            sizes.add(state, &Layout::among(state, states));
        }
        sizes.find_segments();
        sizes
    }

    fn add(&mut self, shader: &Shader, layout: &Layout) {
        let is_vulkan = shader.has_descriptors();
        for (id, placement) in Placements::of(shader, layout).variables.iter() {
            let variable = &shader.variables[id];
            let (storage, binding, block) =
                (variable.storage, variable.binding(), variable.ty.without_arrays());
            if !storage.has_blocks() || variable.location.is_none() {
                continue;
            }
            let is_member = block.numeric().is_some()
                || placement.offset > 0
                || variable.ty.is_array() && !placement.is_array_of_blocks;
            let size = match layout.unknown(&block) {
                _ if is_member => Err(LayoutError::OnlyAMember),
                // A guessed struct may have more members than the code shows.
                _ if layout.has_guess(&block) => {
                    let guesses = layout.guesses_in(&block, &mut Default::default());
                    let name = guesses.first().map_or(&block.name, |guess| &guess.name);
                    Err(LayoutError::UnlistedMembers(name.clone()))
                }
                Some(why) => Err(why),
                None => Ok(layout.size(layout.packing(storage, &block), &block).size),
            };
            // In OpenGL, an array of blocks covers consecutive bindings.
            let count = variable
                .ty
                .element_count()
                .filter(|_| placement.is_array_of_blocks && !is_vulkan)
                .unwrap_or(1);
            let (start, end) =
                ((storage, binding.into()), (storage, count.saturating_add(binding.into())));
            let position = self.blocks.len();
            self.blocks.push(BlockSize { title: variable.title().into(), size, start, end });
            self.by_type.entry((storage, binding, block.name)).or_insert(position);
            let largest = self.largest.entry(storage).or_insert(position);
            if self.blocks[position].rank() > self.blocks[*largest].rank() {
                *largest = position;
            }
        }
    }

    /// Sweeps over the block indices with a heap of the blocks that have started.
    fn find_segments(&mut self) {
        let mut edges: Vec<_> = (0..)
            .zip(&self.blocks)
            .flat_map(|(position, block)| [(block.start, Some(position)), (block.end, None)])
            .collect();
        sort_by_rank(&mut edges, |&((storage, index), _)| {
            (storage as u128) << 64 | u128::from(index)
        });
        let mut started = BinaryHeap::new();
        for (edge, starting) in edges {
            started.extend(starting.map(|position: usize| {
                (self.blocks[position].rank(), std::cmp::Reverse(position))
            }));
            while started.peek().is_some_and(|(_, position)| self.blocks[position.0].end <= edge) {
                started.pop();
            }
            self.segments.push((edge, started.peek().map(|(_, position)| position.0)));
        }
    }

    /// The largest block that a block index can name.
    pub fn at(&self, resources: &Resources, storage: Storage, index: u64) -> Option<&BlockSize> {
        match resources.at(storage, index) {
            Some((resource, _)) => self.of_resource(resource),
            None => self.covering(storage, index),
        }
    }

    /// A declaration does not show its descriptor set. So among those with one binding, the type decides.
    pub fn of_resource(&self, Resource { id, block_type, .. }: &Resource) -> Option<&BlockSize> {
        let exact =
            block_type.clone().and_then(|ty| self.by_type.get(&(id.storage, id.binding, ty)));
        exact
            .map(|&position| &self.blocks[position])
            .or_else(|| self.covering(id.storage, id.binding.into()))
    }

    pub fn largest(&self, storage: Storage) -> Option<&BlockSize> {
        self.largest.get(&storage).map(|&position| &self.blocks[position])
    }

    fn covering(&self, storage: Storage, index: u64) -> Option<&BlockSize> {
        let (_, position) = self.segments
            [..self.segments.partition_point(|(start, _)| *start <= (storage, index))]
            .last()?;
        Some(&self.blocks[(*position)?])
    }
}

impl BlockSize {
    /// An unknown size counts as the largest.
    fn rank(&self) -> u64 {
        *self.size.as_ref().unwrap_or(&u64::MAX)
    }
}
