//! What the fixed parts of a GPU put into a shader's inputs, and take from its outputs.

use super::interface::{Interface, Port, Slot};
use crate::interp::{Name, Space};
use crate::ir::{BaseType, IntrinsicOp, Shader, Storage, Text};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Stage {
    /// The system values that a fragment shader can also read as inputs: each name of one, with all of
    /// its names.
    pub synonyms: FxHashMap<Name, Vec<Name>>,
    /// The inputs that are the same all over a primitive.
    pub flat: FxHashSet<Name>,
    /// How the first state interpolates each input. That is what the input's plain name stands for.
    pub interpolations: FxHashMap<Name, Text>,
    /// The input that runs from 0 to 1 across a picture, and the output that is its colour.
    pub position: Option<Name>,
    pub colour: Option<Colour>,
}

pub struct Colour {
    pub name: Name,
    pub is_float: bool,
    pub bits: u8,
}

const SYSTEM_INPUTS: [(&str, &str); 5] = [
    ("VARYING_SLOT_POS", "frag_coord"),
    ("VARYING_SLOT_FACE", "front_face"),
    ("VARYING_SLOT_PNTC", "point_coord"),
    ("VARYING_SLOT_PRIMITIVE_ID", "primitive_id"),
    ("VARYING_SLOT_LAYER", "layer_id"),
];

impl Stage {
    pub fn new(shader: &Shader, states: &[&Shader], interface: &Interface) -> Self {
        let mut stage = Self::default();
        if shader.header.stage().is_some_and(|stage| stage != crate::ir::Stage::Fragment) {
            return stage;
        }
        let inputs = || interface.ports_of(Storage::ShaderIn).map(|(_, port)| port);
        // Without a header, these may be the outputs of an earlier stage.
        for (slot, value) in SYSTEM_INPUTS.into_iter().filter(|_| shader.header.stage().is_some()) {
            let slot = Slot(slot.into(), 0);
            let variables = inputs().filter(|port| port.slot.as_ref() == Some(&slot));
            let mut names = vec![Name::word(Space::System, value), slot.name(Space::Input)];
            names.extend(variables.map(|port| port.name.clone()));
            stage.synonyms.extend(names.iter().map(|name| (name.clone(), names.clone())));
        }
        for port in
            inputs().filter(|port| port.variable.says("INTERP_MODE_FLAT") || !is_float(port))
        {
            stage.flat.insert(port.name.clone());
        }
        for state in states.iter().filter(|state| state.header.get("io_lowered") == Some("true")) {
            let loads = state
                .code()
                .filter(|(_, load)| load.intrinsic_op() == Some(IntrinsicOp::LoadInput));
            stage
                .flat
                .extend(loads.filter_map(|(_, load)| Some(Slot::of(load)?.name(Space::Input))));
        }
        for state in states.iter().rev() {
            let variables = state.variables.values().filter(|it| it.storage == Storage::ShaderIn);
            stage.interpolations.extend(variables.map(|variable| {
                let name = Name::word(Space::Input, variable.name.clone());
                (name, super::interpolation::of_variable(state, variable))
            }));
        }

        let first_varying = Slot("VARYING_SLOT_VAR".into(), 0);
        let is_first = |port: &&Port| {
            port.slot.as_ref().is_none_or(|slot| *slot == first_varying)
                && port.io.components.get(0) == 0
        };
        let position =
            inputs().filter(|port| is_float(port)).find(is_first).map(|port| port.name.clone());
        stage.position = position.or(Some(first_varying.name(Space::Input)));
        stage.colour = colour(shader, interface);
        stage
    }
}

fn is_float(port: &Port) -> bool {
    port.variable.ty.numeric().is_none_or(|numeric| numeric.base == BaseType::Float)
}

/// The output for the first render target.
fn colour(shader: &Shader, interface: &Interface) -> Option<Colour> {
    let is_first = |Slot(prefix, number): &Slot| {
        *number == 0 && ["FRAG_RESULT_DATA", "FRAG_RESULT_COLOR"].contains(&&**prefix)
    };
    let mut outputs = interface.ports_of(Storage::ShaderOut).map(|(_, port)| port).rev();
    let of_port = |port: &Port| {
        let bits = port.variable.ty.numeric().map_or(32, |numeric| numeric.bits);
        Colour { name: port.name.clone(), is_float: is_float(port), bits }
    };
    let stored = || {
        shader.code().find_map(|(_, store)| {
            let slot = Slot::of(store).filter(is_first)?;
            let base = store.indices().base_type(crate::ir::Index::SrcType);
            let bits = shader.shape_of(*store.srcs.first()?).bits;
            let is_float = base.is_none_or(|base| base == BaseType::Float);
            Some(Colour { name: slot.name(Space::Output), is_float, bits })
        })
    };
    let mut unplaced =
        interface.ports_of(Storage::ShaderOut).filter(|(_, port)| port.slot.is_none());
    let placed = outputs.find(|port| port.slot.as_ref().is_some_and(is_first)).map(of_port);
    placed.or_else(stored).or_else(|| Some(of_port(unplaced.next()?.1)))
}
