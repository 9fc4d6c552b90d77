//! What the declarations say about a shader's memory.

use super::fixed_function::FixedFunction;
use super::interface::Interface;
use super::interpolation::Interpolations;
use super::sampling::TextureKinds;
use crate::interp::inputs::Wanted;
use crate::interp::pointer::Target;
use crate::interp::{CannotRun, Name, Space};
use crate::ir::*;
use crate::limits::{self, Exceeded};
use la_arena::ArenaMap;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// What a dump leaves open about the memory around a shader. Whoever runs the shader settles it.
pub struct Surroundings {
    pub layout: Layout,
    pub resources: Resources,
    pub block_sizes: BlockSizes,
    pub interface: Interface,
    pub interpolations: Interpolations,
    pub texture_kinds: TextureKinds,
    pub views: Views,
}

/// A view is memory that holds nothing. Each access to it goes on to one of the interface's variables.
/// Its pieces are sorted.
#[derive(Default)]
pub struct Views {
    /// The ports that are views of others.
    pub ports: FxHashMap<usize, Vec<Piece>>,
    /// UBO 0, where it holds the uniforms.
    pub default_block: Vec<Piece>,
    /// The uniforms by their driver locations, if a load spans several.
    pub uniforms: Vec<Piece>,
}

/// These bytes of a view are those of a port, from `offset` on.
#[derive(Clone, Debug)]
pub struct Piece {
    pub bytes: Range<u64>,
    pub port: usize,
    pub offset: u64,
}

/// What each workgroup's shared memory starts with.
pub struct SharedStart {
    pub is_all_zero: bool,
    /// The variables that have an initializer, each with its offset.
    pub initialized: Vec<(VarId, u64)>,
}

pub struct MemoryMap {
    pub layout: Layout,
    pub interface: Interface,
    pub views: Views,
    pub stage: FixedFunction,
    pub texture_kinds: TextureKinds,
    pub placements: Placements,
    pub resources: Resources,
    /// What each variable starts with, or why that is not known.
    pub initializers: ArenaMap<VarId, Result<Vec<InitialScalar>, CannotRun>>,
    /// Of each variable, in bytes.
    pub sizes: ArenaMap<VarId, u64>,
    /// Of each system variable, the value that it holds.
    pub system_values: ArenaMap<VarId, Name>,
    /// The variable that holds the push constants, and the bytes that they have.
    pub push_constants: (Option<VarId>, u64),
    block_sizes: BlockSizes,
}

/// Vulkan 1.4 promises this much room for push constants.
const PUSH_CONSTANT_BYTES: u64 = 256;

impl Views {
    pub fn default_block_size(&self) -> u64 {
        self.default_block.iter().map(|piece| piece.bytes.end).max().unwrap_or(0)
    }
}

impl MemoryMap {
    pub fn new(shader: &Shader, around: Surroundings) -> Self {
        let mut map = Self {
            stage: FixedFunction::new(shader, &around.interface, around.interpolations),
            placements: Placements::of(shader, &around.layout),
            layout: around.layout,
            interface: around.interface,
            views: around.views,
            texture_kinds: around.texture_kinds,
            resources: around.resources,
            block_sizes: around.block_sizes,
            initializers: ArenaMap::default(),
            sizes: ArenaMap::default(),
            system_values: ArenaMap::default(),
            push_constants: (None, PUSH_CONSTANT_BYTES),
        };
        let mut initialized_shared = 0_u64;
        for (id, variable) in shader.variables.iter() {
            let packing = map.layout.packing(variable.storage, &variable.ty);
            let size = map.layout.size(packing, &variable.ty).size;
            map.sizes.insert(id, size);
            match variable.storage {
                Storage::System => _ = map.system_values.insert(id, system_value(variable)),
                Storage::PushConst => {
                    map.push_constants = (Some(id), size.max(map.push_constants.1))
                }
                _ => {}
            }
            let Some(initializer) =
                variable.initializer.as_ref().filter(|_| !variable.ty.is_opaque())
            else {
                continue;
            };
            let packing = map.interface.index_of(id).map_or(packing, |_| Packing::Tight);
            let mut scalars =
                initializer.scalars(&map.layout, packing, &variable.ty).map_err(CannotRun::from);
            if variable.storage == Storage::Shared {
                match initialized_shared.saturating_add(size) {
                    total @ ..=limits::INITIALIZED_SHARED_BYTES => initialized_shared = total,
                    _ => scalars = Err(Exceeded::InitializedShared.into()),
                }
            }
            map.initializers.insert(id, scalars);
        }
        map
    }

    pub fn shared_start(&self, shader: &Shader) -> SharedStart {
        let is_shared = |id: &VarId| shader.variables[*id].storage == Storage::Shared;
        let shared: Vec<_> = shader.globals.iter().copied().filter(is_shared).collect();
        let is_zero = |&id: &VarId| matches!(self.initial(id), Some([]));
        let initialized = |&id: &VarId| {
            self.initial(id).and(Some((id, self.placements.variables.get(id)?.offset)))
        };
        SharedStart {
            is_all_zero: !shared.is_empty() && shared.iter().all(is_zero),
            initialized: shared.iter().filter_map(initialized).collect(),
        }
    }

    pub fn initial(&self, variable: VarId) -> Option<&[InitialScalar]> {
        self.initializers.get(variable)?.as_deref().ok()
    }

    /// What the declarations say about the size of a UBO or SSBO.
    pub fn wanted_size(&self, space: Space, index: u64) -> Wanted {
        let storage = storage_of(space);
        match self.block_sizes.at(&self.resources, storage, index).map(|block| &block.size) {
            Some(&Ok(size @ 1..)) => Wanted::Declared(size),
            None if self.block_sizes.largest(storage).is_some() => Wanted::Undeclared,
            _ => Wanted::Any,
        }
    }

    /// The name of the buffer or image with this block index. It is the full one, such as `1.0[2]`, if
    /// the inputs use that or if the plain number means another.
    pub fn name_of(&self, space: Space, index: u64, is_given: impl Fn(&Name) -> bool) -> Name {
        let storage = storage_of(space);
        let index = match lavapipe_binding(index) {
            Some((set, binding, rest @ 1..)) => {
                return Name::resource(space, set, binding, 0).with(format_args!(" + {rest}"));
            }
            Some((set, binding, _)) => {
                match self.resources.get(&ResourceId { storage, binding, set: Set::Number(set) }) {
                    Some(resource) => resource.first_index,
                    None => return Name::resource(space, set, binding, 0),
                }
            }
            None => index,
        };
        let Some((resource, element)) = self.resources.at(storage, index) else {
            return Name::number(space, index);
        };
        let ResourceId { binding, set, .. } = &resource.id;
        let full = match set {
            Set::Number(set) => Name::resource(space, *set, *binding, element),
            Set::OfImage(variable) if element == 0 => Name::word(space, variable.clone()),
            Set::OfImage(variable) => Name::word(space, format!("{variable}[{element}]")),
        };
        let number = u64::from(*binding) + element;
        let owns_number =
            self.resources.owner(storage, number).is_some_and(|owner| owner.id == resource.id);
        if owns_number && !is_given(&full) { Name::number(space, number) } else { full }
    }
}

/// `SYSTEM_VALUE_FRAG_COORD` is `frag_coord`, as in `load_frag_coord`.
fn system_value(variable: &Variable) -> Name {
    let name = match variable.system_value() {
        Some(SystemValue::Loaded(op)) => op.system_value(),
        _ => None,
    };
    Name::word(Space::System, name.unwrap_or(&variable.name))
}

/// The set and binding of the descriptor at this address, and how far into it that is. One takes 16 bytes
/// in Mesa 26.2.
fn lavapipe_binding(address: u64) -> Option<(u32, u32, u32)> {
    let set = (address ^ Target::DESCRIPTOR_TAG) >> 32;
    (1..=u16::MAX.into())
        .contains(&set)
        .then(|| (set as u32 - 1, address as u32 / 16, address as u32 % 16))
}

fn storage_of(space: Space) -> Storage {
    match space {
        Space::Ubo => Storage::Ubo,
        Space::Ssbo => Storage::Ssbo,
        Space::Image => Storage::Image,
        _ => Storage::Other,
    }
}
