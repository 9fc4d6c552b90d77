//! A shader's inputs, outputs and uniforms. Derefs reach them by name and lowered code by location.
//! Both ways end in the same memory, so the two sides of `lower_io` can be compared.

use super::{IoAddress, IoPlace};
use crate::interp::{Name, Space};
use crate::ir::{
    Guesses, Instr, Layout, MAX_DEREF_DEPTH, Mode, Packing, Shader, Swizzle, Type, VarId, Variable,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

pub struct Interface {
    /// The shader's own come last, after those that only its other states declare.
    pub variables: Vec<IoVariable>,
    indices: FxHashMap<VarId, usize>,
    /// What the locations of each kind count, and whether that is certain.
    units: FxHashMap<Space, (Packing, bool)>,
}

pub struct IoVariable {
    pub name: Name,
    pub ty: Type,
    /// Each variable has its own, because members are guessed for each variable.
    pub layout: Rc<Layout>,
    start: i64,
    slot: Option<Slot>,
    components: Swizzle,
}

/// `VARYING_SLOT_VAR` and 3.
#[derive(Clone, PartialEq)]
struct Slot(String, u64);

const KINDS: [(Mode, Space, &str); 3] = [
    (Mode::Input, Space::Input, "inputs"),
    (Mode::Output, Space::Output, "outputs"),
    (Mode::Uniform, Space::Uniform, "uniforms"),
];

impl Interface {
    pub fn new(shader: &Shader, states: &[&Shader], assigned_unit: Option<Packing>) -> Self {
        let mut layouts = FxHashMap::default();
        let plain = Rc::new(Layout::default());
        for state in states {
            let guesses = Guesses::of(state);
            for (id, name) in
                io_variables(state).filter(|(id, _)| state.variables[*id].ty.numeric().is_none())
            {
                layouts.entry(name).or_insert_with(|| Rc::new(layout_of(state, &guesses, id)));
            }
        }
        let mut seen: FxHashSet<_> = io_variables(shader).map(|(_, name)| name).collect();
        let mut interface = Self {
            variables: Vec::new(),
            indices: FxHashMap::default(),
            units: FxHashMap::default(),
        };
        let make = |variable: &Variable, name: Name| {
            IoVariable::new(variable, layouts.get(&name).unwrap_or(&plain).clone(), name)
        };
        for state in states {
            let foreign = io_variables(state).filter(|(_, name)| seen.insert(name.clone()));
            interface.variables.extend(foreign.map(|(id, name)| make(&state.variables[id], name)));
        }
        for (id, name) in io_variables(shader) {
            interface.indices.insert(id, interface.variables.len());
            interface.variables.push(make(&shader.variables[id], name));
        }
        for (_, space, total) in KINDS {
            let is_lowered =
                |state: &Shader| state.code().any(|(_, instr)| lowered_space(instr) == Some(space));
            let assigned =
                assigned_unit.filter(|_| !states.first().is_some_and(|first| is_lowered(first)));
            let unit = assigned.unwrap_or_else(|| interface.likely_unit(shader, space, total));
            interface.units.insert(space, (unit, assigned.is_some()));
        }
        interface
    }

    pub fn index_of(&self, variable: VarId) -> Option<usize> {
        self.indices.get(&variable).copied()
    }

    /// Whether no variable has this name.
    pub fn lacks(&self, name: &Name) -> bool {
        self.variables.iter().all(|variable| variable.name != *name)
    }

    /// Where a `load_input`, `store_output` or the like goes.
    pub fn address(&self, instr: &Instr) -> Option<IoAddress> {
        let space = lowered_space(instr)?;
        let offset = instr.srcs.len().checked_sub(1)?;
        let number =
            |name| instr.index(name).and_then(|text| text.parse::<i64>().ok()).unwrap_or(0);
        let (base, component) = (number("base"), number("component").clamp(0, 3) as u8);
        let slot = instr.index("io location").and_then(|text| Slot::named(text.split(' ').next()?));
        let &(unit, is_certain) = self.units.get(&space)?;

        let candidates = || {
            let all = self.variables.iter().enumerate();
            all.filter(move |(_, variable)| {
                variable.name.space == space && variable.has_component(component)
            })
        };
        let by_base = candidates()
            .filter(|(_, variable)| {
                (0..variable.size(unit)).contains(&base.saturating_sub(variable.start))
            })
            .filter(|(_, variable)| {
                is_certain || slot.is_none() || variable.slots_to(slot.as_ref()).is_some()
            })
            .max_by_key(|(_, variable)| variable.start)
            .map(|(index, variable)| (index, base - variable.start, unit));
        let by_slot = || {
            candidates().rev().find_map(|(index, variable)| {
                Some((index, variable.slots_to(slot.as_ref())?, Packing::Slots))
            })
        };
        let (place, first_component) = match by_base.or_else(by_slot) {
            Some((index, position, unit)) => (
                IoPlace::Variable { index, position, unit },
                self.variables[index].components.get(0),
            ),
            None => {
                let Slot(prefix, number) = slot.unwrap_or(Slot(String::new(), base as u64));
                (IoPlace::Slot(prefix.into(), number), 0)
            }
        };
        let vertex = offset.checked_sub(1).filter(|_| instr.name().contains("_per_"));
        Some(IoAddress {
            space,
            offset,
            vertex,
            component: component.saturating_sub(first_component).into(),
            place,
        })
    }

    /// The unit in which more variables end where another starts, or where the header says all do.
    fn likely_unit(&self, shader: &Shader, space: Space, total: &str) -> Packing {
        let variables = || self.variables.iter().filter(|variable| variable.name.space == space);
        let mut ends: FxHashSet<_> = variables().map(|variable| variable.start).collect();
        ends.extend(shader.header.nonzero(total).map(|total| total as i64));
        for (_, access) in shader.code().filter(|(_, instr)| lowered_space(instr) == Some(space)) {
            let number = |name| access.index(name)?.parse::<i32>().ok().map(i64::from);
            ends.extend(
                number("base")
                    .zip(number("range").filter(|&range| range > 0))
                    .map(|(base, range)| base + range),
            );
        }
        let score = |unit| {
            variables()
                .filter(|variable| {
                    ends.contains(&variable.start.saturating_add(variable.size(unit)))
                })
                .count()
        };
        if score(Packing::Components) > score(Packing::Slots) {
            Packing::Components
        } else {
            Packing::Slots
        }
    }
}

impl IoVariable {
    fn new(variable: &Variable, layout: Rc<Layout>, name: Name) -> Self {
        let text = variable.location.as_ref().map_or("", |location| &location.slot);
        let (slot, letters) = text.split_once('.').unwrap_or((text, ""));
        Self {
            name,
            ty: variable.ty.clone(),
            layout,
            start: variable.location.as_ref().map_or(0, |location| location.driver_location.into()),
            slot: Slot::named(slot),
            components: Swizzle::from_letters(letters).unwrap_or_default(),
        }
    }

    pub fn bytes(&self) -> u64 {
        self.layout.size(Packing::Tight, &self.ty).size
    }

    /// The byte that a position and a component stand for, and how many bytes of its vector follow.
    pub fn locate(
        &self,
        unit: Packing,
        vertex: Option<u64>,
        mut position: u64,
        component: u64,
    ) -> Option<(u64, u64)> {
        let (mut ty, mut byte) = (self.ty.clone(), 0_u64);
        let mut vertex = vertex.filter(|_| ty.is_array());
        for _ in 0..MAX_DEREF_DEPTH {
            if let Some(vector) = ty.vector() {
                let words = position
                    .checked_mul(if unit == Packing::Slots { 4 } else { 1 })?
                    .checked_add(component)?;
                let within = words
                    .checked_mul(vector.shape().bytes().div_euclid(vector.rows.into()).min(4))?;
                return Some((
                    byte.checked_add(within)?,
                    vector.shape().bytes().checked_sub(within)?,
                ));
            }
            let (part, start, offset) = match ty.element() {
                Some((element, length)) => {
                    let stride = self.layout.stride(unit, &ty).max(1);
                    let (index, start) = vertex
                        .take()
                        .map_or((position / stride, position - position % stride), |vertex| {
                            (vertex, 0)
                        });
                    let offset = index.checked_mul(self.layout.stride(Packing::Tight, &ty))?;
                    length
                        .is_none_or(|length| index < length)
                        .then_some((element, start, offset))?
                }
                None => {
                    let members = self
                        .layout
                        .members(unit, &ty)
                        .zip(self.layout.members(Packing::Tight, &ty));
                    let ((field, start), (_, offset)) =
                        members.take_while(|((_, start), _)| *start <= position).last()?;
                    (field.ty.clone(), start, offset)
                }
            };
            (ty, position, byte) = (part, position - start, byte.checked_add(offset)?);
        }
        None
    }

    fn size(&self, unit: Packing) -> i64 {
        self.layout.size(unit, &self.ty).size.min(i32::MAX as u64) as i64
    }

    fn has_component(&self, component: u8) -> bool {
        self.components.is_empty() || self.components.iter().any(|own| own == component)
    }

    /// How far into this variable a slot lies.
    fn slots_to(&self, slot: Option<&Slot>) -> Option<i64> {
        let (Slot(own_prefix, first), Slot(prefix, number)) = (self.slot.as_ref()?, slot?);
        let distance = i64::try_from(number.checked_sub(*first)?).ok()?;
        (own_prefix == prefix && distance < self.size(Packing::Slots)).then_some(distance)
    }
}

impl Slot {
    fn named(name: &str) -> Option<Self> {
        let prefix = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let number = name[prefix.len()..].parse().unwrap_or(0);
        prefix.starts_with(char::is_alphabetic).then(|| Self(prefix.into(), number))
    }
}

fn io_variables(shader: &Shader) -> impl Iterator<Item = (VarId, Name)> {
    shader.globals.iter().filter_map(|&id| {
        let variable = &shader.variables[id];
        let (_, space, _) = KINDS.into_iter().find(|(mode, ..)| *mode == variable.mode)?;
        (!variable.ty.is_opaque()).then(|| (id, Name::word(space, variable.name.clone())))
    })
}

fn lowered_space(instr: &Instr) -> Option<Space> {
    Some(match instr.intrinsic()? {
        "load_input" | "load_interpolated_input" | "load_per_vertex_input" => Space::Input,
        "load_output" | "store_output" | "load_per_vertex_output" | "store_per_vertex_output" => {
            Space::Output
        }
        "load_uniform" => Space::Uniform,
        _ => return None,
    })
}

/// The structs within one variable: as declared, or else as its own derefs show them.
fn layout_of(shader: &Shader, guesses: &Guesses, variable: VarId) -> Layout {
    let (mut structs, mut seen) = (Vec::new(), FxHashSet::default());
    let mut names = vec![&shader.variables[variable].ty.name];
    while let Some(name) = names.pop() {
        let declared = || shader.structs.iter().find(|decl| decl.name == *name);
        if seen.insert(name)
            && let Some(decl) = declared().or_else(|| guesses.get(variable, name))
        {
            structs.push(decl);
            names.extend(decl.fields.iter().map(|field| &field.ty.name));
        }
    }
    Layout::of_structs(structs)
}
