//! What the declarations say about a shader's memory.

use super::forwarding::Forwarding;
use super::interface::Interface;
use super::stage::Stage;
use crate::interp::inputs::Wanted;
use crate::interp::pointer::Target;
use crate::interp::{Name, Space};
use crate::ir::*;
use la_arena::ArenaMap;

/// What each variable starts with, or why that is not known.
pub type Initializers = ArenaMap<VarId, Result<Vec<InitialScalar>, String>>;

pub struct MemoryMap {
    pub layout: Layout,
    pub interface: Interface,
    pub forwarding: Forwarding,
    pub stage: Stage,
    pub placements: Placements,
    pub resources: Resources,
    pub initializers: Initializers,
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
/// Zeroing shared memory takes time, and no GPU has this much.
const MAX_ZEROED_BYTES: u64 = 1 << 20;

impl MemoryMap {
    /// For one of several states of a shader. What it leaves open, such as a struct's members, it takes
    /// from the others, so that all of them see the same memory.
    pub fn new(shader: &Shader, states: &[&Shader], io_unit: Option<Packing>) -> Self {
        let layout = Layout::among(shader, states);
        let interface = Interface::new(shader, &layout, states, io_unit);
        let mut map = Self {
            forwarding: Forwarding::new(shader, &interface, &layout),
            stage: Stage::new(shader, states, &interface),
            placements: Placements::of(shader, &layout),
            resources: Resources::of(states),
            initializers: ArenaMap::default(),
            sizes: ArenaMap::default(),
            system_values: ArenaMap::default(),
            push_constants: (None, PUSH_CONSTANT_BYTES),
            block_sizes: BlockSizes::of(states),
            layout,
            interface,
        };
        for (id, variable) in shader.variables.iter() {
            let packing = if map.interface.index_of(id).is_some() {
                Packing::Tight
            } else {
                map.layout.packing(variable.storage, &variable.ty)
            };
            let size = map
                .layout
                .size(map.layout.packing(variable.storage, &variable.ty), &variable.ty)
                .size;
            map.sizes.insert(id, size);
            if variable.storage == Storage::System {
                map.system_values.insert(id, system_value(variable));
            }
            if variable.storage == Storage::PushConst {
                map.push_constants = (Some(id), size.max(map.push_constants.1));
            }
            if let Some(initializer) =
                variable.initializer.as_ref().filter(|_| !variable.ty.is_opaque())
            {
                let is_too_large = variable.storage == Storage::Shared && size > MAX_ZEROED_BYTES;
                let scalars = initializer.scalars(&map.layout, packing, &variable.ty);
                map.initializers.insert(
                    id,
                    if is_too_large {
                        Err("it is too large to initialize".into())
                    } else {
                        scalars.map_err(|error| error.to_string())
                    },
                );
            }
        }
        map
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
            Some((set, binding)) => {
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

/// The set and binding whose descriptor has this address. One takes 16 bytes in Mesa 26.2.
fn lavapipe_binding(address: u64) -> Option<(u32, u32)> {
    let set = (address ^ Target::DESCRIPTOR_TAG) >> 32;
    (1..=u16::MAX.into()).contains(&set).then(|| (set as u32 - 1, address as u32 / 16))
}

fn storage_of(space: Space) -> Storage {
    match space {
        Space::Ubo => Storage::Ubo,
        Space::Ssbo => Storage::Ssbo,
        Space::Image => Storage::Image,
        _ => Storage::Other,
    }
}
