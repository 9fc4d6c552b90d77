//! Follows data that a driver has moved from one variable to another, or from the uniforms into UBO 0.
//! The new place is only a view: each access to it goes on to the place that the first side uses.

use super::renumbering::has_default_block;
use crate::interp::program::{Interface, IoSlot, IoTarget, Piece, Port, Views};
use crate::ir::{Layout, Packing, Shader, Storage};
use crate::limits::{self, Exceeded};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Counts the parts that have been followed. A short declaration can have thousands.
#[derive(Default)]
struct PartCount(usize);

impl PartCount {
    fn add<T>(&mut self, parts: Vec<T>) -> Result<Vec<T>, Exceeded> {
        self.0 += parts.len();
        if self.0 > limits::MOVED_PARTS { Err(Exceeded::MovedParts) } else { Ok(parts) }
    }
}

pub fn views(shader: &Shader, interface: &Interface, layout: &Layout) -> Result<Views, Exceeded> {
    let (mut views, mut count) = (Views::default(), PartCount::default());
    for storage in [Storage::ShaderIn, Storage::ShaderOut] {
        let mut added = interface
            .ports_of(storage)
            .filter(|(_, port)| port.id.is_some() && !port.is_original)
            .peekable();
        if added.peek().is_none() {
            continue;
        }
        let (mut by_location, mut by_member, mut structs) =
            (FxHashMap::default(), FxHashMap::default(), FxHashSet::default());
        for (index, dropped) in
            interface.ports_of(storage).filter(|(_, port)| port.id.is_none() && port.is_original)
        {
            for (location, bytes) in count.add(scalars(dropped, layout))? {
                by_location.insert(location, (index, bytes.start));
            }
            if structs.insert(&dropped.io.ty.name) {
                for field in layout.fields(&dropped.io.ty) {
                    by_member.entry(&*field.name).or_insert((index, dropped));
                }
            }
        }
        for (index, port) in added {
            let pieces = match member_pieces(layout, port, &by_member) {
                Some(pieces) => count.add(pieces)?,
                None => {
                    let piece = |(location, bytes)| {
                        by_location.get(&location).map(|&(port, offset)| Piece {
                            bytes,
                            port,
                            offset,
                        })
                    };
                    count.add(scalars(port, layout))?.into_iter().filter_map(piece).collect()
                }
            };
            views.ports.extend((!pieces.is_empty()).then_some((index, pieces)));
        }
    }
    let mut uniforms = |unit| -> Result<Vec<Piece>, Exceeded> {
        let mut pieces = Vec::new();
        for (index, port) in own_uniforms(interface) {
            pieces.extend(count.add(uniform_pieces(layout, unit, index, port))?);
        }
        pieces.sort_by_key(|piece| piece.bytes.start);
        Ok(pieces)
    };
    if has_default_block(shader) {
        views.default_block = uniforms(default_block_unit(shader, interface))?;
    }
    let mut loads = shader.code().filter(|(_, load)| load.io_storage() == Some(Storage::Uniform));
    if loads.any(|(_, load)| {
        interface.address(load).is_some_and(|it| matches!(it.target, IoTarget::Uniforms { .. }))
    }) {
        views.uniforms = uniforms(interface.uniform_unit())?;
    }
    Ok(views)
}

/// Each scalar of a variable: its vertex, slot and component, and the bytes that it takes.
pub fn scalars(port: &Port, layout: &Layout) -> Vec<((u64, IoSlot, u64), Range<u64>)> {
    const MAX_VERTICES: u64 = 32;
    const MAX_SLOTS: i64 = 64;
    let (Some(IoSlot(prefix, first)), mut scalars) = (&port.slot, Vec::new()) else {
        return Vec::new();
    };
    let vertices = port.variable.ty.element().filter(|_| port.io.is_arrayed);
    let vertices =
        vertices.map_or(1, |(_, length)| length.unwrap_or(MAX_VERTICES).min(MAX_VERTICES));
    let size = port.variable.ty.numeric().map_or(4, |numeric| numeric.component_bytes().min(4));
    for vertex in 0..vertices {
        for position in 0..port.io.size(Packing::Slots).min(MAX_SLOTS) as u64 {
            let lowest =
                if port.io.is_compact && position > 0 { 0 } else { port.io.components.get(0) };
            for component in lowest.into()..4 {
                let arrayed = port.io.is_arrayed.then_some(vertex);
                if let Some((byte, 1..)) =
                    port.locate(layout, Packing::Slots, arrayed, position, component)
                {
                    let slot = IoSlot(prefix.clone(), first.saturating_add(position));
                    scalars.push(((vertex, slot, component), byte..byte.saturating_add(size)));
                }
            }
        }
    }
    scalars
}

fn own_uniforms(interface: &Interface) -> impl Iterator<Item = (usize, &Port)> {
    interface.ports_of(Storage::Uniform).filter(|(_, port)| port.id.is_some())
}

/// Locations count components if they would not fit into the block as slots.
fn default_block_unit(shader: &Shader, interface: &Interface) -> Packing {
    let block = shader.variables.values().find(|variable| &*variable.name == "uniform_0");
    let slots = block.and_then(|block| block.ty.element_count()).unwrap_or(u64::MAX);
    match own_uniforms(interface).any(|(_, port)| port.io.start as u64 >= slots) {
        true => Packing::Components,
        false => interface.uniform_unit(),
    }
}

/// Mesa splits a block such as `gl_PerVertex` into variables that are named after its members.
fn member_pieces(
    layout: &Layout,
    part: &Port,
    wholes: &FxHashMap<&str, (usize, &Port)>,
) -> Option<Vec<Piece>> {
    let (_, member) = part.variable.name.rsplit_once('.')?;
    let &(index, whole) = wholes.get(member)?;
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
