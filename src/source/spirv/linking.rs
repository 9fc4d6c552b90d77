//! Gives a location or a binding to each variable whose source states none. Stated ones are avoided.

use super::module::*;
use super::translator::Globals;
use super::types::Ty;
use super::variables::PLAIN_UNIFORMS;
use crate::ir::Stage;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, StorageClass};
use std::ops::Range;

/// Starts each name that glslang is not to recognise. The name gets back its spelling in NIR and in messages.
pub const HIDDEN: &str = "nirlab0";

/// What only the source tells. glslang lists variables as it meets them, and gives binding 0 to those without one.
#[derive(Default)]
pub struct Linking {
    /// The position of each global variable and block.
    pub order: FxHashMap<String, usize>,
    /// Those whose binding is stated.
    pub bound: FxHashSet<String>,
}

/// A variable, and the number that it gets for a decoration.
pub type Assignment = (Id, Decoration, u32);

struct Global<'m> {
    id: Id,
    class: StorageClass,
    ty: Id,
    /// Its type without arrays.
    element: Id,
    /// A block goes by the name of its type.
    name: &'m str,
}

impl Linking {
    pub(super) fn assignments(&self, globals: &Globals) -> Vec<Assignment> {
        // One whose type cannot be translated is an error only where it is used.
        let ids = globals.declarations.keys();
        let mut all: Vec<_> = ids.filter_map(|&id| Global::read(globals, id).ok()).collect();
        all.sort_unstable_by_key(|global| (self.order.get(global.name), global.id));
        let of_class = |class| all.iter().filter(move |global| global.class == class);
        let mut assignments = locations(globals, of_class(StorageClass::Input));
        assignments.extend(locations(globals, of_class(StorageClass::Output)));
        assignments.extend(self.bindings(globals, &all));
        assignments
    }

    /// As in OpenGL, each kind of resource has numbers of its own.
    fn bindings(&self, globals: &Globals, all: &[Global]) -> Vec<Assignment> {
        let number = |global: &Global, kind| globals.module.decoration((global.id, None), kind);
        let has_binding = |global: &&Global| {
            number(global, Decoration::Binding).is_some()
                && global.class != StorageClass::AtomicCounter
                && global.name != PLAIN_UNIFORMS
        };
        let mut resources: Vec<_> = all.iter().filter(has_binding).collect();
        resources.sort_by_key(|it| {
            (!self.bound.contains(it.name), number(it, Decoration::Binding) == Some(0))
        });

        let (mut kinds, mut assignments) = (FxHashMap::<_, Numbers>::default(), Vec::new());
        for global in resources {
            let is_image = globals.types.image(global.element).is_ok_and(|image| !image.is_sampled);
            let numbers =
                kinds.entry((number(global, Decoration::DescriptorSet), global.class, is_image));
            let lengths = globals.types.without_arrays(global.ty).map_or(Vec::new(), |it| it.1);
            let count = lengths.into_iter().flatten().fold(1, u64::saturating_mul);
            let wanted = number(global, Decoration::Binding).unwrap_or(0).into();
            if self.bound.contains(global.name) {
                numbers.or_default().reserve(wanted, count);
            } else {
                assignments.push((
                    global.id,
                    Decoration::Binding,
                    numbers.or_default().take(wanted, count),
                ));
            }
        }
        assignments
    }
}

fn locations<'a>(globals: &Globals, all: impl Iterator<Item = &'a Global<'a>>) -> Vec<Assignment> {
    let module = globals.module;
    let (mut numbers, mut open) = (Numbers::default(), Vec::new());
    for global in all {
        let (whole, first_member) = ((global.id, None), (global.element, Some(0)));
        let says = |kind| module.decoration(whole, kind).or(module.decoration(first_member, kind));
        let count = global.slots(globals, says(Decoration::Patch).is_some()).unwrap_or(1);
        match says(Decoration::Location) {
            _ if says(Decoration::BuiltIn).is_some() => {}
            Some(location) => {
                numbers.reserve(
                    u64::from(location) + u64::from(says(Decoration::Index).unwrap_or(0)),
                    count,
                );
            }
            None => open.push((global.id, count)),
        }
        for (position, member) in (0..).zip(global.members(globals)) {
            if let Some(location) =
                module.decoration((global.element, Some(position)), Decoration::Location)
            {
                numbers.reserve(location.into(), globals.types.slots(member).unwrap_or(1));
            }
        }
    }
    open.into_iter().map(|(id, count)| (id, Decoration::Location, numbers.take(0, count))).collect()
}

impl<'m> Global<'m> {
    fn read(globals: &Globals<'m>, id: Id) -> Result<Self> {
        let module = globals.module;
        let (class, ty) =
            globals.types.pointer(module.instructions[globals.declarations[&id]].word(0)?)?;
        let (element, _) = globals.types.without_arrays(ty)?;
        let named = if module.has((element, None), Decoration::Block) { element } else { id };
        Ok(Self { id, class, ty, element, name: module.name((named, None)) })
    }

    fn members(&self, globals: &Globals) -> Vec<Id> {
        match globals.types.get(self.element) {
            Ok(Ty::Struct(members)) => members.to_vec(),
            _ => Vec::new(),
        }
    }

    /// An array with an element for each vertex takes the locations of one element.
    fn slots(&self, globals: &Globals, is_of_patch: bool) -> Result<u64> {
        let is_for_each_vertex = match (globals.stage, self.class) {
            (Stage::TessControl, _) | (Stage::TessEvaluation, StorageClass::Input) => !is_of_patch,
            (Stage::Geometry, StorageClass::Input) | (Stage::Mesh, StorageClass::Output) => true,
            _ => globals.module.has((self.id, None), Decoration::PerVertexKHR),
        };
        match *globals.types.get(self.ty)? {
            Ty::Array(element, _) if is_for_each_vertex => globals.types.slots(element),
            _ => globals.types.slots(self.ty),
        }
    }
}

/// The locations or bindings that are taken, in ranges that are sorted by their start.
#[derive(Default)]
struct Numbers(Vec<Range<u64>>);

impl Numbers {
    fn reserve(&mut self, start: u64, count: u64) {
        let position = self.0.partition_point(|taken| taken.start <= start);
        self.0.insert(position, start..start.saturating_add(count));
    }

    /// The first free numbers from `start` on.
    fn take(&mut self, mut start: u64, count: u64) -> u32 {
        for taken in &self.0 {
            if taken.start < start.saturating_add(count) {
                start = start.max(taken.end);
            }
        }
        self.reserve(start, count);
        start.try_into().unwrap_or(u32::MAX)
    }
}
