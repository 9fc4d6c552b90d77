//! A shader's inputs, outputs and uniforms. Derefs reach them by name and lowered code by location.
//! Both ways end in the same memory, so the two sides of `lower_io` can be compared.

use super::action::{IoAddress, IoPlace};
use super::interpolation;
use crate::interp::{Name, Space};
use crate::ir::*;
use rustc_hash::FxHashMap;
use std::ops::Range;

pub struct Interface {
    /// The shader's own come last, after those that only its other states declare.
    pub ports: Vec<Port>,
    indices: FxHashMap<VarId, usize>,
    locations: FxHashMap<Storage, Locations>,
    /// Whether `FRAG_RESULT_DATA0` is what the first state calls `FRAG_RESULT_COLOR`.
    has_renamed_colour: bool,
}

/// One variable.
pub struct Port {
    pub name: Name,
    pub variable: Variable,
    pub bytes: u64,
    /// Whether this state declares it, and whether the first one does.
    pub is_own: bool,
    pub is_original: bool,
    /// How a plain load of it is interpolated.
    pub interpolation: Text,
    /// A uniform's initializer.
    pub initial: Option<Vec<InitialScalar>>,
    pub io: IoVariable,
    pub slot: Option<Slot>,
}

/// What the driver locations of one kind of variable mean.
#[derive(Clone, Copy)]
struct Locations {
    unit: Packing,
    /// Whether a pass here has assigned them, so that `base` alone must be right.
    are_assigned: bool,
    /// Whether Mesa has renumbered `base` and left the variables as they were.
    are_stale: bool,
}

/// `VARYING_SLOT_VAR` and 3.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Slot(pub String, pub u64);

impl Interface {
    pub fn new(
        shader: &Shader,
        layout: &Layout,
        states: &[&Shader],
        assigned_unit: Option<Packing>,
    ) -> Self {
        let mut interface = Self {
            ports: Vec::new(),
            indices: FxHashMap::default(),
            locations: FxHashMap::default(),
            has_renamed_colour: states
                .first()
                .is_some_and(|first| has_colour(first) && !has_colour(shader)),
        };
        let types = |state: &Shader| -> FxHashMap<_, _> {
            io_variables(state).map(|(id, name)| (name, state.variables[id].ty.clone())).collect()
        };
        let (own, original) =
            (types(shader), states.first().map(|first| types(first)).unwrap_or_default());
        for (position, state) in states.iter().enumerate() {
            for (id, name) in io_variables(state) {
                // A variable whose type has changed is one that data has moved into.
                let is_reshaped = |ty: &Type| position == 0 && !ty.is_like(&state.variables[id].ty);
                if own
                    .get(&name)
                    .map_or(position == 0 || !original.contains_key(&name), is_reshaped)
                {
                    let port = Port::new(state, layout, id, name);
                    interface.ports.push(Port {
                        is_own: false,
                        is_original: position == 0,
                        ..port
                    });
                }
            }
        }
        for (id, name) in io_variables(shader) {
            let is_original = original.get(&name).is_some_and(|ty| ty.is_like(&own[&name]));
            let port = Port::new(shader, layout, id, name);
            let slot = port.slot.clone().map(|slot| interface.renamed(slot));
            interface.indices.insert(id, interface.ports.len());
            interface.ports.push(Port { is_original, slot, ..port });
        }
        for (storage, _) in IO_TOTALS {
            let was_lowered = states.first().is_some_and(|first| {
                first.code().any(|(_, instr)| instr.io_storage() == Some(storage))
            });
            let assigned = assigned_unit.filter(|_| !was_lowered);
            let variables: Vec<_> = interface.ports_of(storage).map(|(_, port)| &port.io).collect();
            // Once uniforms are in a UBO, only an earlier state has accesses that show their unit.
            let has_accesses = shader.code().any(|(_, instr)| instr.io_storage() == Some(storage));
            let witness =
                states.first().filter(|_| was_lowered && !has_accesses).unwrap_or(&shader);
            let unit = witness.io_unit(storage, &variables).or(assigned).unwrap_or(Packing::Slots);
            let are_stale = assigned.is_none() && interface.are_stale(shader, storage, unit);
            interface
                .locations
                .insert(storage, Locations { unit, are_assigned: assigned.is_some(), are_stale });
        }
        interface
    }

    fn renamed(&self, slot: Slot) -> Slot {
        let is_colour = self.has_renamed_colour && slot == Slot("FRAG_RESULT_DATA".into(), 0);
        if is_colour { Slot(COLOUR.into(), 0) } else { slot }
    }

    fn slot_of(&self, access: &Instr) -> Option<Slot> {
        Slot::of(access).map(|slot| self.renamed(slot))
    }

    /// What the driver locations of uniforms count.
    pub fn uniform_unit(&self) -> Packing {
        self.locations.get(&Storage::Uniform).map_or(Packing::Slots, |locations| locations.unit)
    }

    pub fn ports_of(&self, storage: Storage) -> impl DoubleEndedIterator<Item = (usize, &Port)> {
        self.ports.iter().enumerate().filter(move |(_, port)| port.variable.storage == storage)
    }

    /// It shows in the header, or in an access whose `base` is outside the variable that it names.
    fn are_stale(&self, shader: &Shader, storage: Storage, unit: Packing) -> bool {
        let is_off = |access: &Instr| {
            let base = access.indices().number(Index::Base);
            self.by_slot(storage, access)
                .is_some_and(|(index, _)| !self.ports[index].has_base(unit, base))
        };
        let mut starts = FxHashMap::default();
        let mut placed = self
            .ports_of(storage)
            .filter_map(|(_, port)| Some((port.io.start, port.slot.as_ref()?)));
        shader.header.get("io_lowered") == Some("true")
            || placed.any(|(start, slot)| *starts.entry(start).or_insert(slot) != slot)
            || shader.code().any(|(_, instr)| instr.io_storage() == Some(storage) && is_off(instr))
    }

    pub fn index_of(&self, variable: VarId) -> Option<usize> {
        self.indices.get(&variable).copied()
    }

    /// Where a `load_input`, `store_output` or the like goes.
    pub fn address(&self, access: &Instr) -> Option<IoAddress> {
        let (storage, offset) = (access.io_storage()?, access.srcs.len().checked_sub(1)?);
        let (base, slot) = (access.indices().number(Index::Base), self.slot_of(access));
        let Locations { unit, are_assigned, are_stale } = *self.locations.get(&storage)?;

        let fits = |port: &Port| {
            let is_named = slot
                .as_ref()
                .is_none_or(|slot| are_assigned || !are_stale && port.slots_to(slot).is_some());
            is_named && port.has_component(access) && port.has_base(unit, base)
        };
        let by_base = self
            .ports_of(storage)
            .filter(|(_, port)| fits(port))
            .max_by_key(|(_, port)| port.io.start);
        let place = match (by_base, self.by_slot(storage, access), slot) {
            (Some((index, port)), ..) => {
                IoPlace::Variable { index, position: base - port.io.start, unit }
            }
            (None, Some((index, position)), _) => {
                IoPlace::Variable { index, position, unit: Packing::Slots }
            }
            (None, None, Some(Slot(prefix, number))) => IoPlace::Slot(prefix.into(), number),
            (None, None, None) => IoPlace::Slot(Text::default(), base as u64),
        };
        let vertex = offset
            .checked_sub(1)
            .filter(|_| matches!(access.class(), Some((_, Addressing::Vertex(_)))));
        Some(IoAddress {
            space: Space::of(storage)?,
            offset,
            vertex,
            component: component(access).into(),
            place,
        })
    }

    /// The variable at an access's `io location`, and how many slots into it that is.
    fn by_slot(&self, storage: Storage, access: &Instr) -> Option<(usize, i64)> {
        let slot = self.slot_of(access)?;
        let mut candidates =
            self.ports_of(storage).rev().filter(|(_, port)| port.has_component(access));
        // Two compact arrays can share a slot, as clip and cull distances do.
        let is_inside = |port: &Port, position| {
            !port.io.is_compact || port.element(position, component(access).into()).is_some()
        };
        candidates.find_map(|(index, port)| {
            Some((
                index,
                port.slots_to(&slot).filter(|&position| is_inside(port, position as u64))?,
            ))
        })
    }
}

impl Port {
    fn new(shader: &Shader, layout: &Layout, id: VarId, name: Name) -> Self {
        let variable = shader.variables[id].clone();
        let slot = variable
            .location
            .as_ref()
            .and_then(|location| Slot::named(location.slot_and_components().0));
        let initial = variable
            .initializer
            .as_ref()
            .and_then(|values| values.scalars(layout, Packing::Tight, &variable.ty).ok());
        let (io, interpolation) = (
            IoVariable::of(shader, layout, &variable),
            interpolation::of_variable(shader, &variable),
        );
        let bytes = layout.size(Packing::Tight, &variable.ty).size;
        Self {
            name,
            io,
            slot,
            variable,
            bytes,
            initial,
            interpolation,
            is_own: true,
            is_original: true,
        }
    }

    /// Each of its scalars: the vertex, slot and component that it is at, and its bytes.
    pub fn scalars(&self, layout: &Layout) -> Vec<((u64, Slot, u64), Range<u64>)> {
        const MAX_VERTICES: u64 = 32;
        const MAX_SLOTS: i64 = 64;
        let (Some(Slot(prefix, first)), mut scalars) = (&self.slot, Vec::new()) else {
            return Vec::new();
        };
        let vertices = self.variable.ty.element().filter(|_| self.io.is_arrayed);
        let vertices =
            vertices.map_or(1, |(_, length)| length.unwrap_or(MAX_VERTICES).min(MAX_VERTICES));
        let size = self.variable.ty.numeric().map_or(4, |numeric| numeric.component_bytes().min(4));
        for vertex in 0..vertices {
            for position in 0..self.io.size(Packing::Slots).min(MAX_SLOTS) as u64 {
                let lowest =
                    if self.io.is_compact && position > 0 { 0 } else { self.io.components.get(0) };
                for component in lowest.into()..4 {
                    let arrayed = self.io.is_arrayed.then_some(vertex);
                    if let Some((byte, 1..)) =
                        self.locate(layout, Packing::Slots, arrayed, position, component)
                    {
                        let slot = Slot(prefix.clone(), first.saturating_add(position));
                        scalars.push(((vertex, slot, component), byte..byte.saturating_add(size)));
                    }
                }
            }
        }
        scalars
    }

    /// The byte that a position and a component stand for, and how many bytes of its vector follow.
    pub fn locate(
        &self,
        layout: &Layout,
        unit: Packing,
        vertex: Option<u64>,
        mut position: u64,
        component: u64,
    ) -> Option<(u64, u64)> {
        let (mut ty, mut byte) = (self.io.ty.clone(), 0);
        // Without a header the stage is not known, and only the access shows that there are vertices.
        if let (Some(vertex), Some((element, length))) =
            (vertex, self.variable.ty.element().filter(|_| self.variable.ty.is_array()))
        {
            length.is_none_or(|length| vertex < length).then_some(())?;
            (byte, ty) =
                (vertex.checked_mul(layout.stride(Packing::Tight, &self.variable.ty))?, element);
        }
        if self.io.is_compact {
            let element =
                if unit == Packing::Slots { self.element(position, component)? } else { position };
            let within = element.checked_mul(layout.stride(Packing::Tight, &ty))?;
            return Some((
                byte.checked_add(within)?,
                layout.size(Packing::Tight, &ty).size.checked_sub(within)?,
            ));
        }
        for _ in 0..MAX_DEREF_DEPTH {
            if let Some(vector) = ty.vector() {
                let words = position.checked_mul(if unit == Packing::Slots { 4 } else { 1 })?;
                let words = words
                    .checked_add(component.saturating_sub(self.io.components.get(0).into()))?;
                let within = words.checked_mul(vector.component_bytes().min(4))?;
                return Some((
                    byte.checked_add(within)?,
                    vector.shape().bytes().checked_sub(within)?,
                ));
            }
            let (part, start, offset) = part_at(layout, unit, &ty, position)?;
            (ty, position, byte) = (part, position - start, byte.checked_add(offset)?);
        }
        None
    }

    /// The element of a compact array that lies in a component of one of its slots.
    fn element(&self, slot: u64, component: u64) -> Option<u64> {
        let element = slot
            .checked_mul(4)?
            .checked_add(component)?
            .checked_sub(self.io.components.get(0).into())?;
        (element < self.io.size(Packing::Components) as u64).then_some(element)
    }

    fn has_base(&self, unit: Packing, base: i64) -> bool {
        (0..self.io.size(unit)).contains(&(base - self.io.start))
    }

    fn has_component(&self, access: &Instr) -> bool {
        let own = self.io.components;
        self.io.is_compact || own.is_empty() || own.iter().any(|own| own == component(access))
    }

    /// How far into this variable a slot lies.
    fn slots_to(&self, Slot(prefix, number): &Slot) -> Option<i64> {
        let Slot(own_prefix, first) = self.slot.as_ref()?;
        let distance = i64::try_from(number.checked_sub(*first)?).ok()?;
        (own_prefix == prefix && distance < self.io.size(Packing::Slots)).then_some(distance)
    }
}

/// The element or member that a position lies in: its type, its first position and its first byte.
fn part_at(layout: &Layout, unit: Packing, ty: &Type, position: u64) -> Option<(Type, u64, u64)> {
    if let Some((element, length)) = ty.element() {
        let stride = layout.stride(unit, ty).max(1);
        let index =
            Some(position / stride).filter(|&index| length.is_none_or(|length| index < length))?;
        return Some((
            element,
            index * stride,
            index.checked_mul(layout.stride(Packing::Tight, ty))?,
        ));
    }
    let members = layout.members(unit, ty).zip(layout.members(Packing::Tight, ty));
    let ((field, start), (_, offset)) =
        members.take_while(|((_, start), _)| *start <= position).last()?;
    Some((field.ty.clone(), start, offset))
}

fn component(access: &Instr) -> u8 {
    access.indices().number(Index::Component).clamp(0, 3) as u8
}

const COLOUR: &str = "FRAG_RESULT_COLOR";

fn has_colour(shader: &Shader) -> bool {
    let mut locations = shader.variables.values().filter_map(|variable| variable.location.as_ref());
    locations.any(|location| location.slot.starts_with(COLOUR))
        || shader.code().any(|(_, instr)| Slot::of(instr).is_some_and(|slot| slot.0 == COLOUR))
}

impl Slot {
    /// Its memory, where no variable covers it.
    pub fn name(&self, space: Space) -> Name {
        Name::word(space, format!("{}{}", self.0, self.1))
    }

    pub fn of(access: &Instr) -> Option<Self> {
        Self::named(access.indices().word(Index::IoLocation)?.split(' ').next()?)
    }

    fn named(name: &str) -> Option<Self> {
        let prefix = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let number = name[prefix.len()..].parse().unwrap_or(0);
        prefix.starts_with(char::is_alphabetic).then(|| Self(prefix.into(), number))
    }
}

fn io_variables(shader: &Shader) -> impl Iterator<Item = (VarId, Name)> {
    shader.globals.iter().filter_map(|&id| {
        let variable = &shader.variables[id];
        let space = Space::of(variable.storage)
            .filter(|_| variable.storage.is_io() && !variable.ty.is_opaque())?;
        Some((id, Name::word(space, variable.name.clone())))
    })
}
