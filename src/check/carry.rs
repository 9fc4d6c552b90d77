//! Renames inputs along a log, so that each state gets what the first was given.

use super::align::Pair;
use super::align::forwarding::scalars;
use crate::interp::{Data, Inputs, Name, Space};
use crate::limits;
use std::ops::Range;

impl Pair {
    /// The first side's inputs, by the names that the second side has for them.
    pub(super) fn carry(&self, inputs: &Inputs) -> Inputs {
        let (renumbering, memory) = (&self.moves.renumbering, &self.after.memory);
        let data =
            inputs.data.iter().map(|(name, data)| (renumbering.renumbered(name), data.clone()));
        let mut carried = Inputs { data: data.collect(), ..inputs.clone() };
        let mut add = |name: Name, size: u64, start: u64, source: &Data, bytes: Range<u64>| {
            let empty = || Data { element: source.element, ..Data::default() };
            let data = carried.data.entry(name).or_insert_with(empty);
            data.size = data.size.max(size);
            copy(data, start, source, bytes);
        };
        let block_size = memory.views.default_block_size();
        for piece in memory.views.default_block.iter().filter(|_| renumbering.adds_default_block) {
            if let Some(source) = inputs.data.get(&memory.interface.ports[piece.port].name) {
                let bytes =
                    piece.offset..piece.offset.saturating_add(piece.bytes.end - piece.bytes.start);
                add(Name::only(Space::Ubo), block_size, piece.bytes.start, source, bytes);
            }
        }
        // Later states may have only the location of an input.
        let dropped = memory
            .interface
            .ports
            .iter()
            .filter(|port| port.name.space == Space::Input && port.id.is_none());
        let given = dropped.filter_map(|port| Some((port, inputs.data.get(&port.name)?)));
        let parts = given.flat_map(|(port, source)| {
            scalars(port, &memory.layout).into_iter().map(move |part| (part, source))
        });
        for (((_, slot, component), bytes), source) in parts.take(limits::MOVED_PARTS) {
            if !inputs.data.contains_key(&slot.name(Space::Input)) {
                add(slot.name(Space::Input), 16, 4 * component, source, bytes);
            }
        }
        carried
    }
}

/// It visits only the words that are listed, since the range may span gigabytes of zeros.
fn copy(to: &mut Data, start: u64, from: &Data, bytes: Range<u64>) {
    let length = bytes.end.min(from.size).saturating_sub(bytes.start);
    for position in to.filled(start..start.saturating_add(length)).collect::<Vec<_>>() {
        to.set(position, 1, 0);
    }
    for position in from.filled(bytes.start..bytes.start + length) {
        to.set(start.saturating_add(position - bytes.start), 1, from.byte(position).into());
    }
}
