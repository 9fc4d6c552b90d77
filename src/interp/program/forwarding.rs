//! Follows data that a driver has moved from one variable to another, or from the uniforms into UBO 0.
//! The new place is only a view: each access to it goes on to the place that the first state uses.

use super::interface::{Interface, Port};
use crate::interp::moves::has_default_block;
use crate::interp::{Name, Space};
use crate::ir::{InitialScalar, Layout, Packing, Shader, Storage};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// These bytes of a view are those from `offset` on of one of the interface's variables.
#[derive(Clone, Debug)]
pub struct Piece {
    pub bytes: Range<u64>,
    pub port: usize,
    pub offset: u64,
}

/// Each list is in order.
#[derive(Default)]
pub struct Forwarding {
    pub ports: FxHashMap<usize, Vec<Piece>>,
    pub default_block: Vec<Piece>,
}

/// What UBO 0 is called where a pass has just made it.
pub fn default_block_name() -> Name {
    Name::word(Space::Uniform, "uniform_0")
}

impl Forwarding {
    pub fn new(shader: &Shader, interface: &Interface, layout: &Layout) -> Self {
        let mut forwarding = Self::default();
        for storage in [Storage::ShaderIn, Storage::ShaderOut] {
            let left =
                interface.ports_of(storage).filter(|(_, port)| port.is_original && !port.is_own);
            let left: Vec<_> = left.collect();
            let mut places = FxHashMap::default();
            for &(index, port) in &left {
                places.extend(
                    port.scalars(layout).into_iter().map(|(at, bytes)| (at, (index, bytes.start))),
                );
            }
            for (index, port) in
                interface.ports_of(storage).filter(|(_, port)| port.is_own && !port.is_original)
            {
                let by_location = || {
                    let pieces = port.scalars(layout).into_iter().filter_map(|(at, bytes)| {
                        places.get(&at).map(|&(port, offset)| Piece { bytes, port, offset })
                    });
                    pieces.collect()
                };
                let as_member = left
                    .iter()
                    .find_map(|&(index, whole)| member_pieces(layout, port, index, whole));
                let pieces: Vec<_> = as_member.unwrap_or_else(by_location);
                forwarding.ports.extend((!pieces.is_empty()).then_some((index, pieces)));
            }
        }
        if has_default_block(shader) {
            let unit = default_block_unit(shader, interface);
            for (index, port) in
                interface.ports_of(Storage::Uniform).filter(|(_, port)| port.is_own)
            {
                forwarding.default_block.extend(uniform_pieces(layout, unit, index, port));
            }
            forwarding.default_block.sort_by_key(|piece| piece.bytes.start);
        }
        forwarding
    }
}

/// Locations count components if they would not fit into the block as slots.
fn default_block_unit(shader: &Shader, interface: &Interface) -> Packing {
    let block = shader.variables.values().find(|variable| &*variable.name == "uniform_0");
    let slots = block.and_then(|block| block.ty.element_count()).unwrap_or(u64::MAX);
    let mut uniforms = interface.ports_of(Storage::Uniform).filter(|(_, port)| port.is_own);
    match uniforms.any(|(_, port)| port.io.start as u64 >= slots) {
        true => Packing::Components,
        false => interface.uniform_unit(),
    }
}

/// Mesa splits a block such as `gl_PerVertex` into variables that are named after its members.
fn member_pieces(layout: &Layout, part: &Port, index: usize, whole: &Port) -> Option<Vec<Piece>> {
    let (_, member) = part.variable.name.rsplit_once('.')?;
    let offset = layout.offset(Packing::Tight, &whole.io.ty, member).ok()?;
    let [size, stride] = [part, whole].map(|port| layout.size(Packing::Tight, &port.io.ty).size);
    let piece = |vertex: u64| {
        let start = vertex.saturating_mul(size);
        let offset = vertex.saturating_mul(stride).saturating_add(offset);
        Piece { bytes: start..start.saturating_add(size), port: index, offset }
    };
    Some((0..(part.bytes / size.max(1)).min(256)).map(piece).collect())
}

fn uniform_pieces(layout: &Layout, unit: Packing, index: usize, port: &Port) -> Vec<Piece> {
    const MAX_SLOTS: i64 = 4096;
    let start = port.io.start as u64;
    if unit == Packing::Components {
        let bytes = 4 * start..(4 * start).saturating_add(port.bytes);
        return vec![Piece { bytes, port: index, offset: 0 }];
    }
    let slot = |position: u64| {
        let (offset, room) = port.locate(layout, unit, None, position, 0)?;
        let first = 16 * (start + position);
        Some(Piece { bytes: first..first + room.min(16), port: index, offset })
    };
    (0..port.io.size(unit).min(MAX_SLOTS) as u64).filter_map(slot).collect()
}

/// What a uniform that Mesa's passes add holds if it changes nothing: no flip of y, and no offset for
/// the atomic counters. In a picture with this `side`, it also knows what shader playgrounds supply.
pub fn usual_state(port: &Port, side: Option<u32>) -> Option<Vec<InitialScalar>> {
    let size = side.map(|side| [side as f32, side as f32, 1.0]);
    let floats: &[f32] = match &*port.variable.name {
        "iResolution" | "u_resolution" | "resolution" => {
            size.as_ref()?.get(..port.bytes as usize / 4)?
        }
        "iTime" | "iFrame" | "iMouse" | "u_time" | "u_mouse" if side.is_some() => &[],
        "gl_FbWposYTransform" | "gl_PntcYTransform" => &[1.0, 0.0, 1.0, 0.0],
        name if crate::ir::bare_name(name) == "offset" && !port.is_original => &[],
        _ => return None,
    };
    let scalar = |(offset, float): (u64, &f32)| InitialScalar {
        offset,
        bits: 32,
        value: Some(float.to_bits().into()),
    };
    Some((0..).step_by(4).zip(floats).map(scalar).collect())
}
