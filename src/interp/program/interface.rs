//! A shader's inputs, outputs and uniforms. Derefs reach them by name, and lowered code by location.
//! Both ways end in the same memory.

use super::action::{IoAddress, IoTarget};
use super::port::{IoSlot, Port};
use super::ranges::Ranges;
use crate::interp::Space;
use crate::ir::*;
use rustc_hash::FxHashMap;

pub struct Interface {
    /// If two have one location, the later one counts.
    pub ports: Vec<Port>,
    indices: FxHashMap<VarId, usize>,
    locations: FxHashMap<Storage, PortIndex>,
    /// Whether the shader's `FRAG_RESULT_DATA0` stands for `FRAG_RESULT_COLOR`.
    has_renamed_colour: bool,
}

/// What the driver locations of one kind of variable mean.
#[derive(Clone, Copy)]
pub struct DriverLocations {
    pub unit: Packing,
    /// Whether they are known to be right, so that an access's `base` alone picks its variable.
    pub is_trusted: bool,
}

/// Finds the ports of one kind by their locations.
struct PortIndex {
    numbering: DriverLocations,
    /// Whether Mesa has renumbered `base` and left the variables as they were.
    is_stale: bool,
    by_base: Ranges,
    /// By the name of the slot without its number.
    by_slot: FxHashMap<Text, Ranges>,
}

impl Interface {
    pub const COLOUR: &str = "FRAG_RESULT_COLOR";

    pub fn new(
        shader: &Shader,
        mut ports: Vec<Port>,
        has_renamed_colour: bool,
        numbering_of: impl Fn(Storage, &[&IoVariable]) -> DriverLocations,
    ) -> Self {
        for port in ports.iter_mut().filter(|port| port.id.is_some()) {
            port.slot = port.slot.take().map(|slot| renamed(slot, has_renamed_colour));
        }
        let indices =
            (0..).zip(&ports).filter_map(|(index, port)| Some((port.id?, index))).collect();
        let mut interface =
            Self { ports, indices, locations: FxHashMap::default(), has_renamed_colour };
        for (storage, _) in IO_TOTALS {
            let variables: Vec<_> = interface.ports_of(storage).map(|(_, port)| &port.io).collect();
            let mut index = interface.index(storage, numbering_of(storage, &variables));
            index.is_stale =
                !index.numbering.is_trusted && interface.is_stale(shader, storage, &index);
            interface.locations.insert(storage, index);
        }
        interface
    }

    fn index(&self, storage: Storage, numbering: DriverLocations) -> PortIndex {
        let (mut bases, mut slots) = (Vec::new(), FxHashMap::<Text, Vec<_>>::default());
        for (index, port) in self.ports_of(storage) {
            let range = |first: u64, unit| first..first.saturating_add(port.io.size(unit) as u64);
            bases.push((range(port.io.start as u64, numbering.unit), index));
            if let Some(IoSlot(prefix, first)) = &port.slot {
                slots
                    .entry(prefix.clone())
                    .or_default()
                    .push((range(*first, Packing::Slots), index));
            }
        }
        let by_slot =
            slots.into_iter().map(|(prefix, ports)| (prefix, Ranges::new(ports))).collect();
        PortIndex { numbering, is_stale: false, by_base: Ranges::new(bases), by_slot }
    }

    /// That shows in the header, in two variables with one driver location, or in an access whose `base`
    /// is outside the variable that it names.
    fn is_stale(&self, shader: &Shader, storage: Storage, index: &PortIndex) -> bool {
        let is_off = |access: &Instr| {
            let base = access.indices().number(Index::Base);
            let port = self.by_slot(index, access).map(|(port, _)| &self.ports[port]);
            port.is_some_and(|port| !port.has_base(index.numbering.unit, base))
        };
        let mut starts = FxHashMap::default();
        let mut placed = self
            .ports_of(storage)
            .filter_map(|(_, port)| Some((port.io.start, port.slot.as_ref()?)));
        shader.header.is_io_lowered()
            || placed.any(|(start, slot)| *starts.entry(start).or_insert(slot) != slot)
            || shader.code().any(|(_, instr)| instr.io_storage() == Some(storage) && is_off(instr))
    }

    /// What the driver locations of uniforms count.
    pub fn uniform_unit(&self) -> Packing {
        self.locations[&Storage::Uniform].numbering.unit
    }

    pub fn ports_of(&self, storage: Storage) -> impl DoubleEndedIterator<Item = (usize, &Port)> {
        self.ports.iter().enumerate().filter(move |(_, port)| port.variable.storage == storage)
    }

    pub fn index_of(&self, variable: VarId) -> Option<usize> {
        self.indices.get(&variable).copied()
    }

    /// Where a `load_input`, `store_output` or the like goes.
    pub fn address(&self, access: &Instr) -> Option<IoAddress> {
        let (storage, offset) = (access.io_storage()?, access.srcs.len().checked_sub(1)?);
        let (index, base) = (self.locations.get(&storage)?, access.indices().number(Index::Base));
        let own_slot = || self.slot_of(access).unwrap_or(IoSlot(Text::default(), base as u64));
        let target = if access.indices().has_io_word("high_16bits") {
            IoTarget::HighHalves(own_slot())
        } else if access.indices().has_io_word("no_validate") {
            IoTarget::Slot(own_slot())
        } else if let Some(port) = self.by_base(index, access, base) {
            let (io, unit) = (&self.ports[port].io, index.numbering.unit);
            let (position, range) = (base - io.start, access.indices().number(Index::Range));
            match storage == Storage::Uniform && range > io.size(unit) {
                true => {
                    IoTarget::Uniforms { base, stride: if unit == Packing::Slots { 16 } else { 4 } }
                }
                false => IoTarget::Port { port, position, unit },
            }
        } else if let Some((port, position)) = self.by_slot(index, access) {
            IoTarget::Port { port, position: position as i64, unit: Packing::Slots }
        } else {
            IoTarget::Slot(own_slot())
        };
        let has_vertex = matches!(access.class(), Some((_, Addressing::Vertex(_))));
        let (vertex, component) =
            (offset.checked_sub(1).filter(|_| has_vertex), component(access).into());
        Some(IoAddress { space: Space::of(storage)?, offset, vertex, component, target })
    }

    /// The port at an access's `base`. Unless that is trusted, its `io location` has to agree.
    fn by_base(&self, index: &PortIndex, access: &Instr, base: i64) -> Option<usize> {
        let fits = |&port: &usize| {
            let port = &self.ports[port];
            port.has_component(component(access)) && port.has_base(index.numbering.unit, base)
        };
        match self.slot_of(access).filter(|_| !index.numbering.is_trusted) {
            None => index.by_base.containing(base.try_into().ok()?).find(fits),
            Some(_) if index.is_stale => None,
            Some(IoSlot(prefix, number)) => {
                let named = index.by_slot.get(&prefix)?.containing(number);
                named.filter(fits).max_by_key(|&port| (self.ports[port].io.start, port))
            }
        }
    }

    /// The port at an access's `io location`, and how many slots into it that is.
    fn by_slot(&self, index: &PortIndex, access: &Instr) -> Option<(usize, u64)> {
        let (IoSlot(prefix, number), component) = (self.slot_of(access)?, component(access));
        let position_in = |port: &Port| {
            let position = number - port.slot.as_ref()?.1;
            // Two compact arrays can share a slot, as clip and cull distances do.
            let is_inside =
                !port.io.is_compact || port.element(position, component.into()).is_some();
            (is_inside && port.has_component(component)).then_some(position)
        };
        let named = index.by_slot.get(&prefix)?.containing(number);
        named.filter_map(|port| Some((port, position_in(&self.ports[port])?))).max()
    }

    fn slot_of(&self, access: &Instr) -> Option<IoSlot> {
        IoSlot::of(access).map(|slot| renamed(slot, self.has_renamed_colour))
    }
}

fn renamed(slot: IoSlot, has_renamed_colour: bool) -> IoSlot {
    let is_colour = has_renamed_colour && (&*slot.0, slot.1) == ("FRAG_RESULT_DATA", 0);
    if is_colour { IoSlot(Interface::COLOUR.into(), 0) } else { slot }
}

fn component(access: &Instr) -> u8 {
    access.indices().number(Index::Component).clamp(0, 3) as u8
}
