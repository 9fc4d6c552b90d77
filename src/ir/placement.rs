//! Where each UBO, SSBO and shared variable starts, and each atomic counter.

use super::{Layout, Packing, Shader, Size, Storage, VarId, Variable, sort_by_rank};
use la_arena::ArenaMap;

#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// In its block, or in shared memory.
    pub offset: u64,
    /// Whether it is an array of buffers, so that an index picks a buffer and no place within one.
    pub is_array_of_blocks: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Placements {
    pub variables: ArenaMap<VarId, Placement>,
    /// The bytes that the shared variables take.
    pub shared_size: u64,
}

impl Placements {
    /// Shared variables lie in order of declaration. In OpenGL, the variables that share a binding are
    /// the members of a block without a name. In Vulkan, they are blocks in different descriptor sets.
    pub fn of(shader: &Shader, layout: &Layout) -> Self {
        let is_vulkan = shader.has_descriptors();
        let mut grouped = Vec::new();
        for &id in &shader.globals {
            let variable = &shader.variables[id];
            let group = match variable.storage {
                Storage::Ubo | Storage::Ssbo => (variable.binding(), is_vulkan.then_some(id)),
                Storage::Shared if variable.is_declared() => (0, None),
                Storage::Uniform if variable.is_counter() => (variable.binding(), None),
                _ => continue,
            };
            grouped.push(((variable.storage, group), id));
        }
        sort_by_rank(&mut grouped, |&((storage, (binding, _)), _)| {
            (storage as u128) << 32 | u128::from(binding)
        });
        let mut placements = Self::default();
        for members in grouped.chunk_by(|(a, _), (b, _)| a == b) {
            let ((storage, _), _) = members[0];
            let mut group: Vec<_> = members.iter().map(|&(_, id)| id).collect();
            if storage.has_blocks() {
                sort_by_rank(&mut group, |&id| member_rank(&shader.variables[id], id));
            }
            let types = || group.iter().map(|&id| &shader.variables[id].ty);
            let packing = Packing::usual(storage);
            let variables = group.iter().map(|&id| &shader.variables[id]);
            let members = variables.map(|member| match member.is_counter() {
                true => (counters_size(member), member.offset),
                false => (layout.size(packing, &member.ty), member.offset),
            });
            let (offsets, whole) = packing.members(members);
            let is_array_of_blocks = storage.has_blocks()
                && group.len() == 1
                && types().all(|ty| {
                    ty.is_array()
                        && ty.numeric().is_none()
                        && (is_vulkan || ty.element_count().is_some())
                });
            for (&id, offset) in group.iter().zip(offsets) {
                placements.variables.insert(id, Placement { offset, is_array_of_blocks });
            }
            if storage == Storage::Shared {
                placements.shared_size = whole.size;
            }
        }
        placements
    }
}

fn counters_size(variable: &Variable) -> Size {
    Size { size: variable.ty.element_count().unwrap_or(1).saturating_mul(4), align: 4 }
}

/// Mesa lists a block's members from the last to the first, and after linking gives each its position
/// as its location. An unsized array comes last.
fn member_rank(variable: &Variable, id: VarId) -> u128 {
    let position =
        variable.location.as_ref().and_then(|location| location.slot.parse::<u32>().ok());
    let is_unsized = u128::from(variable.ty.element_count().is_none());
    let position = position.map_or(0, |position| u128::from(position) + 1);
    let from_last = u128::from(u32::MAX - id.into_raw().into_u32());
    is_unsized << 96 | position << 32 | from_last
}
