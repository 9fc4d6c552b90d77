//! Where each UBO, SSBO and shared variable starts.

use super::{Layout, Mode, Shader, VarId, Variable, sort_by_rank};
use la_arena::ArenaMap;
use rustc_hash::FxHashMap;

/// Where a UBO, SSBO or shared variable starts.
#[derive(Clone, Copy, Debug)]
pub struct Home {
    /// The block index; 0 for shared memory.
    pub binding: u32,
    pub offset: u64,
    /// Whether its arrays count blocks, at consecutive bindings, and not bytes.
    pub is_array_of_blocks: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Homes {
    pub variables: ArenaMap<VarId, Home>,
    /// The bytes that the shared variables take.
    pub shared_size: u64,
}

impl Layout {
    /// Places the shared variables in order of declaration, and each block's variables.
    pub fn homes(&self, shader: &Shader) -> Homes {
        let mut groups: FxHashMap<_, Vec<VarId>> = FxHashMap::default();
        for &id in &shader.globals {
            let variable = &shader.variables[id];
            let binding = variable.location.as_ref().map_or(0, |location| location.binding);
            match variable.mode {
                Mode::Ubo | Mode::Ssbo => {
                    groups.entry((variable.mode, binding)).or_default().push(id)
                }
                _ if variable.storage() == super::Storage::Shared && variable.is_declared() => {
                    groups.entry((Mode::Other, 0)).or_default().push(id)
                }
                _ => {}
            }
        }
        let mut homes = Homes::default();
        for ((mode, binding), mut group) in groups {
            let is_block = mode != Mode::Other;
            if is_block {
                // Mesa lists the members of a block without a name from the last to the first.
                sort_by_rank(&mut group, |&id| member_rank(&shader.variables[id], id));
            }
            let packing = Self::packing(mode);
            let types = || group.iter().map(|&id| &shader.variables[id].ty);
            let (offsets, whole) = packing.members(types().map(|ty| self.size(packing, ty)));
            let is_array_of_blocks = is_block
                && group.len() == 1
                && types().all(|ty| {
                    ty.is_array() && ty.numeric().is_none() && ty.element_count().is_some()
                });
            for (&id, offset) in group.iter().zip(offsets) {
                homes.variables.insert(id, Home { binding, offset, is_array_of_blocks });
            }
            if !is_block {
                homes.shared_size = whole.size;
            }
        }
        homes
    }
}

/// An unsized array comes last. After linking, a member's location is its position in the block.
fn member_rank(variable: &Variable, id: VarId) -> u128 {
    let position =
        variable.location.as_ref().and_then(|location| location.slot.parse::<u32>().ok());
    let is_unsized = u128::from(variable.ty.element_count().is_none());
    let position = position.map_or(0, |position| u128::from(position) + 1);
    let from_last = u128::from(u32::MAX - id.into_raw().into_u32());
    is_unsized << 96 | position << 32 | from_last
}
