//! Follows buffers, images and textures that a driver has given other numbers. Only the declarations
//! count as evidence, so a wrong number in the code is still a difference.

use super::styles::{Styles, selector};
use crate::analysis::OffsetSum;
use crate::interp::{Key, Name, Space};
use crate::ir::{Layout, Location, Placements, Shader, Storage, VarId, Variable, bare_name};
use crate::limits;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// From the names of the second dump to those of the first.
#[derive(Default)]
pub struct Renumbering {
    names: FxHashMap<Name, Name>,
    /// The same the other way round.
    new_names: FxHashMap<Name, Name>,
    /// Whether the uniforms have just become UBO 0.
    pub adds_default_block: bool,
    /// Whether that has moved all other UBOs up by one.
    shifts_ubos: bool,
}

/// Which number of a declaration the code uses.
type MovedColumn = fn(&Location) -> u32;
const BINDING: MovedColumn = |location| location.binding;
const DRIVER_LOCATION: MovedColumn = |location| location.driver_location;

/// Added to a number that the second dump does not declare and the first uses for something else.
/// No binding is this high, so the two stay apart.
const UNBOUND: u64 = 1 << 20;
const MAX_ELEMENTS: u64 = 1024;

impl Renumbering {
    pub(super) fn between(before: &mut Rc<Shader>, after: &Shader, styles: &[Styles; 2]) -> Self {
        let adds_default_block = has_default_block(after) && !has_default_block(before);
        let shifts_ubos = adds_default_block && !styles[0].has_variables(Space::Ubo);
        let mut renumbering = Self { adds_default_block, shifts_ubos, ..Self::default() };
        let kinds = [
            (Space::Ubo, Storage::Ubo),
            (Space::Ssbo, Storage::Ssbo),
            (Space::Image, Storage::Image),
        ];
        for (space, storage) in kinds {
            let is_plain =
                |styles: &Styles| styles.has_variables(space) != styles.has_numbers(space);
            if styles.iter().all(is_plain) && !(shifts_ubos && space == Space::Ubo) {
                renumbering.follow(before, after, styles, space, storage);
            }
        }
        if styles[0].has_variables(Space::Texture) && styles[1].has_numbers(Space::Texture) {
            renumbering.follow_textures(before, after);
        }
        if styles[0].reaches(Space::Counter) && !styles[1].reaches(Space::Counter) {
            for buffer in after.variables.values().filter(|it| it.storage == Storage::Ssbo) {
                let counters =
                    buffer.name.strip_prefix("counter").and_then(|number| number.parse().ok());
                let own = Name::number(Space::Ssbo, buffer.binding().into());
                renumbering
                    .names
                    .extend(counters.map(|number| (own, Name::number(Space::Counter, number))));
            }
        }
        for (new, old) in &renumbering.names {
            renumbering.new_names.entry(old.clone()).or_insert_with(|| new.clone());
        }
        renumbering
    }

    /// If so, some names have been left out.
    pub fn is_over_limit(&self) -> bool {
        self.names.len() > limits::MOVED_PARTS
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty() && !self.adds_default_block
    }

    pub fn original(&self, name: Name) -> Name {
        match (self.names.get(&name), name.space, &name.key) {
            (Some(original), ..) => original.clone(),
            (_, Space::Ubo, Key::Number(0)) if self.adds_default_block => Name::default_block(),
            (_, Space::Ubo, Key::Number(number)) if self.shifts_ubos => {
                Name::number(Space::Ubo, number - 1)
            }
            (_, space, Key::Number(number)) if self.new_names.contains_key(&name) => {
                Name::number(space, number.wrapping_add(UNBOUND))
            }
            _ => name,
        }
    }

    /// The other way round.
    pub fn renumbered(&self, name: &Name) -> Name {
        match (self.new_names.get(name), name.space, &name.key) {
            (Some(new), ..) => new.clone(),
            (_, Space::Ubo, Key::Number(number)) if self.shifts_ubos => {
                Name::number(Space::Ubo, number.wrapping_add(1))
            }
            _ => name.clone(),
        }
    }

    fn follow(
        &mut self,
        before: &mut Rc<Shader>,
        after: &Shader,
        styles: &[Styles; 2],
        space: Space,
        storage: Storage,
    ) {
        let twins = twins(before, after, |variable| variable.storage == storage);
        let location = |side: &Shader, id: VarId| side.variables[id].location.clone();
        let located = |(old, new)| Some((old, [location(before, old)?, location(after, new)?]));
        let locations: Vec<_> = twins.into_iter().filter_map(located).collect();
        let has_changed = |column: MovedColumn| {
            locations.iter().any(|(_, [old, new])| column(old) != column(new))
        };
        let is_lowering = styles[0].has_variables(space) != styles[1].has_variables(space);
        if !is_lowering && !has_changed(BINDING) && !has_changed(DRIVER_LOCATION) {
            return;
        }
        let [old_column, new_column] = [(0, &**before), (1, after)].map(|(side, shader)| {
            let declared: Vec<_> = locations.iter().map(|(_, pair)| &pair[side]).collect();
            let is_numbered = styles[side].has_numbers(space)
                && uses_driver_locations(shader, space, &declared, has_changed(DRIVER_LOCATION));
            if is_numbered { DRIVER_LOCATION } else { BINDING }
        });

        // OpenGL gives all blocks binding 0 unless the source says otherwise. Then only the second dump
        // tells them apart.
        let mut numbers = FxHashMap::default();
        let is_crowded = locations.iter().any(|(_, [old, new])| {
            *numbers.entry(old_column(old)).or_insert(new_column(new)) != new_column(new)
        });
        if is_crowded && styles[0].has_variables(space) {
            for (id, [old, new]) in locations {
                Rc::make_mut(before).variables[id].location =
                    Some(Location { binding: new_column(&new), ..old });
            }
            return;
        }
        let placements = Placements::of(before, &Layout::of(before));
        for (id, [old, new]) in locations {
            let is_array =
                placements.variables.get(id).is_none_or(|placement| placement.is_array_of_blocks);
            let count = before.variables[id].ty.element_count().filter(|_| is_array).unwrap_or(1);
            let name = |number: u32, element: u64| Name::number(space, u64::from(number) + element);
            self.add(count, |element| {
                (name(new_column(&new), element), name(old_column(&old), element))
            });
        }
    }

    /// Adds the new and the old name of each element of an array.
    fn add(&mut self, count: u64, names: impl Fn(u64) -> (Name, Name)) {
        if !self.is_over_limit() {
            self.names.extend((0..count.min(MAX_ELEMENTS)).map(names));
        }
    }

    fn follow_textures(&mut self, before: &Shader, after: &Shader) {
        let is_texture = |variable: &Variable| {
            variable.storage == Storage::Uniform
                && variable.ty.is_opaque()
                && !variable.is_counter()
        };
        for (old, new) in twins(before, after, is_texture) {
            let (old, first) = (&before.variables[old], u64::from(after.variables[new].binding()));
            let count = old.ty.element_count().unwrap_or(1);
            self.add(count, |element| {
                (Name::number(Space::Texture, first + element), Name::texture(old, element))
            });
        }
    }
}

pub fn has_default_block(shader: &Shader) -> bool {
    let is_it = |it: &Variable| &*it.name == "uniform_0" && it.storage == Storage::Ubo;
    shader.header.get("first_ubo_is_default_ubo") == Some("true")
        || shader.variables.values().any(is_it)
}

/// The global variables that both dumps declare, once each.
pub(super) fn twins(
    before: &Shader,
    after: &Shader,
    is_wanted: impl Fn(&Variable) -> bool,
) -> Vec<(VarId, VarId)> {
    let key = |variable: &Variable| {
        let title = variable.title();
        let title = if title == &*variable.name { title } else { bare_name(title) };
        (variable.storage, title.to_owned())
    };
    let unique = |shader: &Shader| {
        let mut ids = FxHashMap::default();
        for &id in shader.globals.iter().filter(|&&id| is_wanted(&shader.variables[id])) {
            ids.entry(key(&shader.variables[id])).and_modify(|id| *id = None).or_insert(Some(id));
        }
        ids
    };
    let (old, new) = (unique(before), unique(after));
    let twin = |&id: &VarId| {
        let key = key(&before.variables[id]);
        old.get(&key)?.filter(|&own| own == id).zip(*new.get(&key)?)
    };
    before.globals.iter().filter_map(twin).collect()
}

/// Whether the driver locations explain more of the numbers in the code than the bindings do.
fn uses_driver_locations(
    shader: &Shader,
    space: Space,
    declared: &[&Location],
    on_a_tie: bool,
) -> bool {
    let accesses =
        shader.code().filter(|(_, instr)| Space::reached_by(shader, instr) == Some(space));
    let numbers =
        accesses.filter_map(|(_, access)| Some(OffsetSum::of(shader, selector(access)?)?.constant));
    let used: FxHashSet<_> = numbers.collect();
    let [bindings, locations] = [BINDING, DRIVER_LOCATION].map(|column| {
        declared.iter().map(|location| i64::from(column(location))).collect::<FxHashSet<_>>()
    });
    let [by_binding, by_location] =
        [&bindings, &locations].map(|numbers| numbers.intersection(&used).count());
    locations.len() >= bindings.len()
        && (by_location > by_binding || by_location == by_binding && on_a_tie)
}
