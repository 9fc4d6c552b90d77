//! What the fixed parts of a GPU put into a shader's inputs, and take from its outputs.

use super::interface::Interface;
use super::interpolation::Interpolations;
use super::port::{IoSlot, Port};
use crate::interp::{Name, Space};
use crate::ir::{BaseType, DerefStep, Index, Instr, IntrinsicOp, Shader, Src, Stage, Storage};
use rustc_hash::FxHashMap;
use std::{ops::Range, rc::Rc};

#[derive(Default)]
pub struct FixedFunction {
    /// A fragment shader can read some system values as inputs too. Each name of one maps to all its
    /// names, the system value's first.
    pub synonyms: FxHashMap<Name, Rc<[Name]>>,
    /// `None` for a stage that does not interpolate.
    pub interpolations: Option<Interpolations>,
    /// Whether a driver has added the uniform that turns the window upside down.
    pub may_flip: bool,
    /// The input that runs from 0 to 1 across a picture, and the output that is its colour.
    pub position: Option<Name>,
    pub colour: Option<Colour>,
    /// Whether outputs are reached only in words and at constant offsets, so that the colour needs no memory.
    pub has_plain_outputs: bool,
    /// Whether `frag_coord` is a whole number at the centre of a pixel.
    pub has_whole_centres: bool,
}

pub struct Colour {
    /// Several outputs may share a location. Each comes with its channels.
    pub parts: Vec<(Name, Range<usize>)>,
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

impl FixedFunction {
    pub fn new(shader: &Shader, interface: &Interface, interpolations: Interpolations) -> Self {
        if shader.header.stage().is_some_and(|stage| stage != Stage::Fragment) {
            return Self::default();
        }
        // The interface also has the other side's ports.
        let may_flip =
            interface.ports.iter().any(|port| port.is_y_transform() && port.id.is_some());
        let mut stage = Self { interpolations: Some(interpolations), may_flip, ..Self::default() };
        let inputs = || interface.ports_of(Storage::ShaderIn).map(|(_, port)| port);
        // Without a header, these may be the outputs of an earlier stage.
        for (slot, value) in SYSTEM_INPUTS.into_iter().filter(|_| shader.header.stage().is_some()) {
            let slot = IoSlot(slot.into(), 0);
            let variables = inputs().filter(|port| port.slot.as_ref() == Some(&slot));
            let mut names = vec![Name::word(Space::System, value), slot.name(Space::Input)];
            names.extend(variables.map(|port| port.name.clone()));
            let names = Rc::<[Name]>::from(names);
            stage.synonyms.extend(names.iter().map(|name| (name.clone(), names.clone())));
        }

        let first_varying = IoSlot("VARYING_SLOT_VAR".into(), 0);
        let is_first = |port: &&Port| {
            port.slot.as_ref().is_none_or(|slot| *slot == first_varying)
                && port.io.components.get(0) == 0
        };
        let position =
            inputs().filter(|port| is_float(port)).find(is_first).map(|port| port.name.clone());
        stage.position = position.or(Some(first_varying.name(Space::Input)));
        stage.colour = colour(shader, interface);
        stage.has_plain_outputs =
            shader.code().all(|(_, instr)| is_plain_toward_outputs(shader, instr));
        stage.has_whole_centres = shader.header.get("pixel_center_integer") == Some("true");
        stage
    }

    /// The `frag_coord` of a pixel in a picture.
    pub fn frag_coord(&self, pixel: [u32; 2]) -> [f32; 4] {
        let [x, y] = pixel.map(|at| at as f32 + if self.has_whole_centres { 0.0 } else { 0.5 });
        [x, y, 0.5, 1.0]
    }

    /// What the input that runs across a picture holds, at an offset from the centre of a pixel.
    pub fn position_at([x, y]: [u32; 2], [right, down]: [f32; 2], side: u32) -> [f32; 4] {
        [(x as f32 + 0.5 + right) / side as f32, (y as f32 + 0.5 + down) / side as f32, 0.0, 1.0]
    }

    /// The way to interpolate that an input's plain name stands for.
    pub fn usual_way(&self, name: &Name) -> &str {
        self.interpolations.as_ref().and_then(|ways| ways.get(name)).map_or("", |way| way)
    }
}

fn is_float(port: &Port) -> bool {
    port.variable.ty.numeric().is_none_or(|numeric| numeric.base == BaseType::Float)
}

fn is_plain_toward_outputs(shader: &Shader, instr: &Instr) -> bool {
    let has_words = |value: Src| shader.shape_of(value).bits == 32;
    let is_output =
        |src: &Src| shader[src.value].deref().is_some_and(|it| it.storage() == Storage::ShaderOut);
    let is_whole = |pointer: Src| {
        shader[pointer.value].deref().is_some_and(|it| matches!(it.step, DerefStep::Var(_)))
    };
    match (instr.intrinsic_op(), &instr.srcs[..]) {
        (Some(IntrinsicOp::LoadDeref), &[from]) if is_output(&from) => {
            is_whole(from) && instr.shape().bits == 32
        }
        (Some(IntrinsicOp::StoreDeref), &[to, value]) if is_output(&to) => {
            is_whole(to) && has_words(value)
        }
        (_, &[value, offset]) if instr.io_storage() == Some(Storage::ShaderOut) => {
            !instr.has_value() && has_words(value) && shader[offset.value].constant() == Some(0)
        }
        (_, srcs) => instr.io_storage() != Some(Storage::ShaderOut) && !srcs.iter().any(is_output),
    }
}

/// The outputs for the first render target. Of two that have a channel in common, the later one counts.
fn colour(shader: &Shader, interface: &Interface) -> Option<Colour> {
    let is_first = |IoSlot(prefix, number): &IoSlot| {
        *number == 0 && ["FRAG_RESULT_DATA", "FRAG_RESULT_COLOR"].contains(&&**prefix)
    };
    let part = |port: &Port| {
        let first = usize::from(port.io.components.get(0)).min(3);
        let count = port.variable.ty.numeric().map_or(4, |numeric| numeric.rows.into());
        (port.name.clone(), first..(first + count).min(4))
    };
    let of_port = |port: &Port| {
        let bits = port.variable.ty.numeric().map_or(32, |numeric| numeric.bits);
        Colour { parts: vec![part(port)], is_float: is_float(port), bits }
    };
    let stored = || {
        shader.code().find_map(|(_, store)| {
            let slot = IoSlot::of(store).filter(is_first)?;
            let base = store.indices().base_type(Index::SrcType);
            let bits = shader.shape_of(*store.srcs.first()?).bits;
            let is_float = base.is_none_or(|base| base == BaseType::Float);
            Some(Colour { parts: vec![(slot.name(Space::Output), 0..4)], is_float, bits })
        })
    };
    let mut unplaced =
        interface.ports_of(Storage::ShaderOut).filter(|(_, port)| port.slot.is_none());
    let outputs = interface.ports_of(Storage::ShaderOut).map(|(_, port)| port).rev();
    let placed = outputs.filter(|port| port.slot.as_ref().is_some_and(is_first)).map(of_port);
    let placed = placed.reduce(|mut colour, earlier| {
        let is_apart = |(_, new): &(Name, Range<usize>)| {
            colour.parts.iter().all(|(_, old)| old.end <= new.start || new.end <= old.start)
        };
        let added =
            earlier.parts.into_iter().find(is_apart).filter(|_| earlier.bits == colour.bits);
        colour.parts.extend(added);
        colour
    });
    placed.or_else(stored).or_else(|| Some(of_port(unplaced.next()?.1)))
}
