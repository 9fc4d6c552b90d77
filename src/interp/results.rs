//! Memory as a run leaves it: what was written, on top of what the inputs gave.

use super::inputs::{Json, lists_of};
use super::memory::{Cell, Region, Start};
use super::{Data, Element, Inputs, Name, Outcome, PrintfBuffer, Space};
use crate::semantics::Vector;
use std::collections::BTreeSet;

/// One piece of memory after a run.
#[derive(Clone, Copy)]
pub struct Readout<'a> {
    region: Option<&'a Region>,
    given: Option<&'a Data>,
    /// Whether it is a list of events. If the run has no such list, it counts as empty.
    is_event: bool,
}

impl Outcome {
    pub fn readout<'a>(&'a self, inputs: &'a Inputs, name: &Name) -> Readout<'a> {
        Readout {
            // Lookups read a texture straight from the inputs, and leave its region empty.
            region: self.memory.get(name).filter(|_| name.space != Space::Texture),
            given: inputs.data.get(name),
            is_event: name.space == Space::Event,
        }
    }

    /// The memory that the run wrote to and that outlives it.
    pub fn results(&self) -> impl Iterator<Item = &Name> {
        let outlives = |region: &Region| match region.name.space {
            Space::Ssbo | Space::Global | Space::Image | Space::Counter => true,
            Space::Output | Space::Event | Space::Printf => true,
            // Shared memory ends with its workgroup, unless it was there before the run.
            Space::Shared => region.start == Start::Inputs,
            _ => region.is_external,
        };
        self.memory
            .values()
            .filter(move |region| region.last_stored.is_some() && outlives(region))
            .map(|region| &region.name)
    }

    pub fn has_undefined_result(&self, inputs: &Inputs) -> bool {
        self.definedness(inputs).any(|is_defined| !is_defined)
    }

    /// Discarding a fragment counts as a result.
    pub fn has_only_undefined_results(&self, inputs: &Inputs) -> bool {
        let mut results = self.definedness(inputs).peekable();
        !self.is_discarded() && results.peek().is_some() && results.all(|is_defined| !is_defined)
    }

    /// For each byte and each component of the results, whether it is defined.
    fn definedness<'a>(&'a self, inputs: &'a Inputs) -> impl Iterator<Item = bool> {
        let listings = self.results().map(|name| self.readout(inputs, name));
        let bytes = listings
            .flat_map(|it| it.written().into_iter().map(move |at| it.cell(at) != Cell::Undefined));
        bytes.chain(
            self.values
                .iter()
                .flat_map(|(_, value)| &value.components)
                .map(|it| it.known().is_some()),
        )
    }

    /// What the inputs give and the run never touched.
    pub fn unused<'a>(&'a self, inputs: &'a Inputs) -> impl Iterator<Item = &'a Name> {
        let given = inputs
            .data
            .iter()
            .filter(|(name, data)| name.space != Space::Image && data.alias.is_none());
        given.map(|(name, _)| name).filter(|name| !self.memory.contains_key(name))
    }

    /// The final memory, in the shape of the inputs. `null` is undefined.
    pub fn to_json(&self, inputs: &Inputs, printed: Option<&PrintfBuffer>) -> String {
        let names: BTreeSet<_> = inputs
            .data
            .keys()
            .chain(self.results())
            .filter(|name| name.space != Space::Printf)
            .collect();
        let piece = |name: &Name| {
            let listing = self.readout(inputs, name);
            let element = listing.given.map_or_else(|| listing.element(), |given| given.element);
            let data = Data {
                size: listing.size(),
                element,
                extent: listing.given.and_then(|given| given.extent),
                alias: listing.given.and_then(|given| given.alias.clone()),
                ..Data::default()
            };
            let lists = lists_of(element, listing.positions().into_iter(), |position| {
                listing.get(position, element)
            });
            (name.clone(), Json::piece(&data, &lists))
        };
        let value = |(number, vector): &(u64, Vector)| {
            let element = Element::new(false, vector.bits);
            let data = Data {
                size: element.bytes() * vector.components.len() as u64,
                element,
                ..Data::default()
            };
            let components = vector.components.iter().map(|component| component.known()).collect();
            (Name::number(Space::Value, *number), Json::piece(&data, &vec![(0, components)]))
        };
        let mut pieces: Vec<_> =
            names.into_iter().map(piece).chain(self.values.iter().map(value)).collect();
        pieces.sort_by(|a, b| a.0.cmp(&b.0));
        pieces.dedup_by(|a, b| a.0 == b.0);
        let mut json = Json::default();
        json.memory(&pieces);
        if let Some(printed) = printed {
            let mut printf = Json::default();
            printf.field("counter", printed.counter);
            printf.field("text", Json::string(&printed.text()));
            json.field("printf", printf);
        }
        if self.is_discarded() {
            json.field("discarded", true);
        }
        json.in_lines("")
    }
}

impl Readout<'_> {
    pub fn size(&self) -> u64 {
        self.region.map(|region| region.size).or(self.given.map(|given| given.size)).unwrap_or(0)
    }

    /// What the run stored there, or else how the inputs write it.
    pub fn element(&self) -> Element {
        let stored = self
            .region
            .and_then(|region| region.last_stored)
            .map(|(is_float, bits)| Element::new(is_float, bits));
        let given = self.given.map(|given| given.element);
        // A store does not tell signed from unsigned, and may not tell a float either.
        let is_plain = |stored: &Element| *stored == Element::new(false, stored.bits);
        given
            .filter(|given| {
                stored.is_none_or(|stored| is_plain(&stored) && stored.bits == given.bits)
            })
            .or(stored)
            .unwrap_or_default()
    }

    /// One buffer may hold floats next to integers.
    pub fn element_at(&self, position: u64) -> Element {
        let element = self.element();
        match self.region.map(|region| region.cell(position)) {
            Some(Cell::Float(_) | Cell::Nan { .. }) => Element::new(true, element.bits),
            Some(Cell::Exact(_)) if self.region.is_some_and(|region| region.has_floats) => {
                Element::new(false, element.bits)
            }
            _ => element,
        }
    }

    /// The bytes that the run wrote, in order.
    pub fn written(&self) -> Vec<u64> {
        self.region.map(Region::written).unwrap_or_default()
    }

    /// The bytes worth showing, in order: those that the inputs list, those written, and all of a
    /// small variable.
    pub fn positions(&self) -> Vec<u64> {
        let mut positions = self.written();
        match self.given {
            Some(given) => positions.extend(given.positions()),
            None => positions.extend(0..self.size().min(256)),
        }
        // Closes the gaps near the start, so that a short buffer is one list.
        let near = positions.iter().copied().filter(|&position| position < 1024).max();
        positions.extend(0..near.unwrap_or(0));
        positions.sort_unstable();
        positions.dedup();
        positions
    }

    /// `None` if it is undefined.
    pub fn get(&self, position: u64, element: Element) -> Option<u64> {
        let byte = |index| {
            self.cell(position.wrapping_add(index))
                .value()
                .map(|value| u64::from(value) << (8 * index))
        };
        (0..element.bytes()).map(byte).sum()
    }

    pub(crate) fn cell(&self, position: u64) -> Cell {
        match (self.region.map(|region| (region.cell(position), region.start)), self.given) {
            (Some((cell, _)), _) if cell.is_written() => cell,
            (Some((_, Start::Zero)), _) => Cell::Exact(0),
            _ if self.is_event => Cell::Exact(0),
            (_, Some(given)) => Cell::Exact(given.byte(position)),
            (_, None) => Cell::Undefined,
        }
    }
}
