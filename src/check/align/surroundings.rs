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
use rustc_hash::FxHashMap;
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
fn ports(shader: &Shader, layout: &Layout, [before, after]: [&Shader; 2]) -> Vec<Port> {
    let types = |side: &Shader| -> FxHashMap<_, _> {
        io_variables(side).map(|(id, name)| (name, side.variables[id].ty.clone())).collect()
    };
    let (own, original, mut ports) = (types(shader), types(before), Vec::new());
    for (id, name) in io_variables(before) {
        // A variable whose type has changed counts as a new one, into which the data has moved.
        if own.get(&name).is_none_or(|ty| !ty.is_like(&before.variables[id].ty)) {
            ports.push(Port { id: None, ..Port::new(before, layout, id, name) });
        }
    }
    for (id, name) in io_variables(after) {
        if !own.contains_key(&name) && !original.contains_key(&name) {
            ports.push(Port { id: None, is_original: false, ..Port::new(after, layout, id, name) });
        }
    }
    for (id, name) in io_variables(shader) {
        let is_original = original.get(&name).is_some_and(|ty| ty.is_like(&own[&name]));
        ports.push(Port { is_original, ..Port::new(shader, layout, id, name) });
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
    let mut found = Interpolations::default();
    for side in sides.into_iter().rev() {
        for variable in side.variables.values().filter(|it| it.storage == Storage::ShaderIn) {
            let name = Name::word(Space::Input, variable.name.clone());
            found.usual.insert(name, interpolation::of_variable(side, variable));
        }
        if side.header.get("io_lowered") == Some("true") {
            let loads =
                side.code().filter(|(_, load)| load.intrinsic_op() == Some(IntrinsicOp::LoadInput));
            found
                .flat
                .extend(loads.filter_map(|(_, load)| Some(IoSlot::of(load)?.name(Space::Input))));
        }
    }
    found
}

fn has_colour(shader: &Shader) -> bool {
    let mut locations = shader.variables.values().filter_map(|variable| variable.location.as_ref());
    let mut slots = shader.code().filter_map(|(_, instr)| IoSlot::of(instr));
    locations.any(|location| location.slot.starts_with(Interface::COLOUR))
        || slots.any(|slot| &*slot.0 == Interface::COLOUR)
}
