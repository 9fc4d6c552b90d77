//! Gives both sides of a comparison the same memory. What one leaves open, such as a struct's members
//! or a variable that it has dropped, it takes from the other.

use super::forwarding;
use crate::interp::program::interpolation::{self, Interpolations};
use crate::interp::program::{
    DriverLocations, Interface, IoSlot, Port, Program, Surroundings, TextureKinds,
};
use crate::interp::{Name, Space};
use crate::ir::*;
use crate::passes::Promise;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// Makes `shader`, which is one of the `sides`, ready to run.
pub fn program(shader: &Rc<Shader>, sides: [&Shader; 2], promises: &[Promise]) -> Program {
    let layout = Layout::among(shader, &sides);
    let has_renamed_colour = has_colour(sides[0]) && !has_colour(shader);
    let interface = Interface::new(
        shader,
        ports(shader, &layout, sides),
        has_renamed_colour,
        |storage, variables| numbering(shader, sides[0], promises, storage, variables),
    );
    let views = forwarding::views(shader, &interface, &layout);
    let exceeded = views.as_ref().err().copied();
    let surroundings = Surroundings {
        layout,
        resources: Resources::of(&sides),
        block_sizes: BlockSizes::of(&sides),
        interface,
        interpolations: interpolations(sides),
        texture_kinds: TextureKinds::of(
            sides.iter().rev().flat_map(|side| side.variables.values()),
        ),
        views: views.unwrap_or_default(),
    };
    let mut program = Program::new(shader, surroundings);
    if let Some(exceeded) = exceeded {
        program.entry = Err(exceeded.into());
    }
    program
}

/// The variables that only the other side declares, and then the shader's own.
fn ports<'a>(shader: &'a Shader, layout: &Layout, [before, after]: [&'a Shader; 2]) -> Vec<Port> {
    let declared = |side: &'a Shader| -> FxHashMap<_, _> {
        io_variables(side).map(|(id, name)| (name, &side.variables[id])).collect()
    };
    let (own, original, mut ports) = (declared(shader), declared(before), Vec::new());
    // A variable whose type or fixed place has changed counts as a new one, into which the data has moved.
    let is_kept = |name: &Name| {
        own.get(name).zip(original.get(name)).is_some_and(|(new, old)| {
            let places = [old, new]
                .map(|it| IoSlot::of_variable(it).filter(|slot| &*slot.0 != Interface::COLOUR));
            let has_moved = matches!(&places, [Some(old), Some(new)] if old != new);
            new.ty.is_like(&old.ty) && (!has_moved || before.header.is_varying(old.storage))
        })
    };
    for (id, name) in io_variables(before).filter(|(_, name)| !is_kept(name)) {
        ports.push(Port { id: None, ..Port::new(before, layout, id, name) });
    }
    for (id, name) in io_variables(after) {
        if !own.contains_key(&name) && !original.contains_key(&name) {
            ports.push(Port { id: None, is_original: false, ..Port::new(after, layout, id, name) });
        }
    }
    let has_counters = before.variables.values().any(Variable::is_counter);
    for (id, name) in io_variables(shader) {
        let mut port = Port { is_original: is_kept(&name), ..Port::new(shader, layout, id, name) };
        // Where counters become a buffer, Mesa adds where they start in it.
        if has_counters && !port.is_original && bare_name(&port.variable.name) == "offset" {
            port.initial = Some(Vec::new());
        }
        ports.push(port);
    }
    ports
}

fn io_variables(shader: &Shader) -> impl Iterator<Item = (VarId, Name)> {
    shader.globals.iter().filter_map(|&id| {
        let variable = &shader.variables[id];
        let space = Space::of(variable.storage)
            .filter(|_| variable.storage.is_io() && !variable.ty.is_opaque())?;
        Some((id, Name::word(space, variable.name.clone())))
    })
}

fn numbering(
    shader: &Shader,
    before: &Shader,
    promises: &[Promise],
    storage: Storage,
    variables: &[&IoVariable],
) -> DriverLocations {
    let is_lowered =
        |side: &Shader| side.code().any(|(_, instr)| instr.io_storage() == Some(storage));
    let was_lowered = is_lowered(before);
    let promised = promises.iter().filter(|_| !was_lowered).find_map(|promise| match promise {
        Promise::Io { counts_slots: true } => Some(Packing::Slots),
        Promise::Io { counts_slots: false } => Some(Packing::Components),
        _ => None,
    });
    // Once uniforms are in a UBO, only the first side has accesses that show their unit.
    let witness = if was_lowered && !is_lowered(shader) { before } else { shader };
    let unit = witness.io_unit(storage, variables).or(promised).unwrap_or(Packing::Slots);
    DriverLocations { unit, is_trusted: promised.is_some() }
}

/// An input's plain name stands for the way in which the first side interpolates it.
fn interpolations(sides: [&Shader; 2]) -> Interpolations {
    let mut ways = Interpolations::default();
    // A driver may set that flag some passes after it has lowered the loads.
    let is_lowered = sides.iter().any(|side| side.header.is_io_lowered());
    for side in sides.into_iter().rev() {
        let mut flat_slots = FxHashSet::default();
        for (_, load) in
            side.code().filter(|(_, load)| load.io_storage() == Some(Storage::ShaderIn))
        {
            let Some(slot) = IoSlot::of(load) else { continue };
            if load.intrinsic_op() == Some(IntrinsicOp::LoadInput) && is_lowered {
                ways.insert(slot.name(Space::Input), interpolation::FLAT.into());
                flat_slots.insert(slot);
            } else if !flat_slots.contains(&slot) {
                ways.remove(&slot.name(Space::Input));
            }
        }
        for variable in side.variables.values().filter(|it| it.storage == Storage::ShaderIn) {
            let is_flat =
                IoSlot::of_variable(variable).is_some_and(|slot| flat_slots.contains(&slot));
            let way = if is_flat {
                interpolation::FLAT.into()
            } else {
                interpolation::of_variable(side, variable)
            };
            ways.insert(Name::word(Space::Input, variable.name.clone()), way);
        }
    }
    ways
}

fn has_colour(shader: &Shader) -> bool {
    let mut locations = shader.variables.values().filter_map(|variable| variable.location.as_ref());
    let mut slots = shader.code().filter_map(|(_, instr)| IoSlot::of(instr));
    locations.any(|location| location.slot.starts_with(Interface::COLOUR))
        || slots.any(|slot| &*slot.0 == Interface::COLOUR)
}
