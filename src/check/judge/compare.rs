//! Lists the results in which two runs differ. What the original leaves undefined, the other side may fill
//! as it likes.

use super::ruling::{Difference, Fault};
use crate::check::align::Pair;
use crate::check::align::pair_results;
use crate::interp::memory::Cell;
use crate::interp::{Element, Inputs, Name, Outcome, Readout, Space};
use crate::ir::{BaseType, InstrId, float_value};
use crate::limits;
use crate::semantics::{Certainty, Component, Vector};
use std::collections::BTreeSet;

/// One result on which the two sides disagree.
pub struct Spot {
    pub place: Place,
    pub element: Element,
    /// What each side has there. `None` is undefined.
    pub values: [Option<u64>; 2],
}

#[derive(Clone, PartialEq, Eq)]
pub enum Place {
    Memory(Name, u64),
    /// A fragment's value: its number in the original, its position among each side's values, and the component.
    Value {
        number: u64,
        positions: [usize; 2],
        component: usize,
    },
    /// Whether this invocation is discarded.
    Discard(u64),
    /// A printed record whose format string has changed: its id and its offset. Its bytes may be the same.
    Format(u64, u64),
    /// What went wrong at an instruction of the result.
    Incident(InstrId),
    /// How the run goes as a whole: it hangs, or two writes race.
    Course,
}

impl Spot {
    /// For a place that holds no number.
    pub(super) fn at(place: Place) -> Self {
        Self { place, element: Element::default(), values: [None; 2] }
    }

    /// The name of the result that it is in, and its first differing byte there.
    pub fn memory(&self) -> Option<(Name, u64)> {
        match self.place {
            Place::Memory(ref name, start) => {
                let first = self.values[0]
                    .zip(self.values[1])
                    .map_or(0, |(old, new)| (old ^ new).trailing_zeros() / 8 % 8);
                Some((name.clone(), start.wrapping_add(first.into())))
            }
            Place::Value { number, .. } => Some((Name::number(Space::Value, number), 0)),
            Place::Format(_, offset) => Some((Name::only(Space::Printf), offset)),
            _ => None,
        }
    }

    /// What a run of one side has there.
    pub(super) fn read(&self, side: usize, run: &Outcome, inputs: &Inputs) -> Option<u64> {
        match self.place {
            Place::Memory(ref name, start) => run.readout(inputs, name).get(start, self.element),
            Place::Value { positions, component, .. } => {
                run.values.get(positions[side])?.1.component(component).known()
            }
            Place::Discard(invocation) => Some(run.discarded.contains(&invocation).into()),
            _ => None,
        }
    }
}

impl Pair {
    /// It stops just past [`limits::EXPLAINED_RESULTS`].
    pub(crate) fn differences(
        &self,
        inputs: &Inputs,
        before: &Outcome,
        after: &Outcome,
    ) -> Vec<Spot> {
        let discards = before.discarded.symmetric_difference(&after.discarded);
        let discards = discards.map(|&invocation| (Place::Discard(invocation), Element::default()));
        let names = before
            .results_with(after)
            .into_iter()
            .filter(|name| !before.is_lost(name) && !after.is_lost(name));
        let in_memory = names.flat_map(|name| {
            let (old, new) = (before.readout(inputs, name), after.readout(inputs, name));
            // One buffer may mix sizes, and the halves of a double move as integers would.
            let bytes = old.element().bytes().min(4);
            let differing = old
                .written()
                .into_iter()
                .chain(new.written())
                .filter(|&at| !old.agrees_with(&new, at));
            let mut starts: Vec<_> = differing.map(|at| at - at % bytes).collect();
            starts.sort_unstable();
            starts.dedup();
            starts.into_iter().map(move |start| {
                let element = Some(old.element_at(start)).filter(|element| element.bits < 64);
                (Place::Memory(name.clone(), start), element.unwrap_or_default())
            })
        });
        let in_values = before.paired_positions(after).into_iter().flat_map(|positions| {
            let (&(number, ref old), (_, new)) =
                (&before.values[positions[0]], &after.values[positions[1]]);
            let element = Element::new(before.is_float(number), old.bits);
            let differs = move |&at: &usize| {
                !components_agree(old.component(at), new.component(at), old.bits)
            };
            (0..old.components.len())
                .filter(differs)
                .map(move |component| (Place::Value { number, positions, component }, element))
        });
        let spot = |(place, element)| {
            let spot = Spot { element, ..Spot::at(place) };
            Spot { values: [spot.read(0, before, inputs), spot.read(1, after, inputs)], ..spot }
        };
        let places = discards.chain(in_memory).chain(in_values).take(limits::EXPLAINED_RESULTS + 1);
        places.map(spot).chain(self.changed_format(after)).collect()
    }

    pub(crate) fn changed_format(&self, after: &Outcome) -> Option<Spot> {
        if after.printf.calls.is_empty() {
            return None;
        }
        let [old, new] = self.format_strings();
        let is_changed =
            |id: &u64| old.get(id).zip(new.get(id)).is_some_and(|(old, new)| old != new);
        old.keys().any(is_changed).then_some(())?;
        let (id, offset) =
            after.first_records().into_iter().filter(|(id, _)| is_changed(id)).min()?;
        Some(Spot::at(Place::Format(id, offset)))
    }

    /// Puts a differing result into words, with its likely cause.
    pub(super) fn describe(
        &self,
        spot: &Spot,
        inputs: &Inputs,
        [before, after]: [&Outcome; 2],
    ) -> Difference {
        let mut message = match spot.place {
            Place::Memory(ref name, position) => describe_memory(
                name,
                position,
                &before.readout(inputs, name),
                &after.readout(inputs, name),
            ),
            Place::Value { number, positions, component } => {
                let value = &before.values[positions[0]].1;
                let which = if value.components.len() > 1 {
                    format!("component {component} of ")
                } else {
                    String::new()
                };
                let [old, new] = spot.values.map(|bits| show(bits, Element::new(true, value.bits)));
                format!("{which}%{number} is {old} before and {new} after")
            }
            Place::Discard(invocation) => {
                let side = if spot.values[0] == Some(1) { "the original" } else { "the result" };
                let which = if before.invocations > 1 {
                    format!(" of invocation {invocation}")
                } else {
                    String::new()
                };
                format!("only {side} discards the fragment{which}")
            }
            Place::Format(id, _) => {
                let [old, new] = self.format_strings();
                format!(
                    "printf's format {id} is {:.80} before and {:.80} after",
                    old[&id], new[&id]
                )
            }
            Place::Incident(_) | Place::Course => "the result goes wrong".into(),
        };
        if let Some(race) = after.races_beyond(before).next() {
            message += &format!("; only the result has {}", race.message);
        }
        // A load that goes wrong only in the result is the likely cause.
        let stray = after.incidents.first().filter(|_| before.incidents.is_empty());
        if let Some(incident) = stray {
            message += &format!("; the result's {}", incident.message);
        }
        let kind = Fault::WrongValue(spot.memory().map_or(Space::Output, |(name, _)| name.space));
        Difference {
            kind,
            message,
            span: stray.map(|incident| self.after.shader[incident.instr].span),
        }
    }
}

impl Outcome {
    /// The memory that either run wrote, without the outputs that both have discarded.
    pub fn results_with<'a>(&'a self, after: &'a Self) -> BTreeSet<&'a Name> {
        let names = self.results().chain(after.results());
        let is_lost = |name: &Name| {
            self.discarded == after.discarded && (self.is_lost(name) || after.is_lost(name))
        };
        names.filter(|name| !is_lost(name)).collect()
    }

    /// The values that two fragments end in, in pairs, each with its number in the first.
    pub fn paired_values<'a>(&'a self, after: &'a Self) -> Vec<(u64, &'a Vector, &'a Vector)> {
        let pair = |[old, new]: [usize; 2]| {
            (self.values[old].0, &self.values[old].1, &after.values[new].1)
        };
        self.paired_positions(after).into_iter().map(pair).collect()
    }

    fn paired_positions(&self, after: &Self) -> Vec<[usize; 2]> {
        let [old, new] = [self, after]
            .map(|run| run.values.iter().map(|(number, _)| *number).collect::<Vec<_>>());
        pair_results(&old, &new)
    }
}

/// Any NaN equals any NaN, if arithmetic made one of the two. Other bit patterns may be integers.
pub fn components_agree(old: Component, new: Component, bits: u8) -> bool {
    let is_nan = |component: Component| float_value(component.bits, bits).is_nan();
    match old.certainty.max(new.certainty) {
        Certainty::Undefined => old.certainty == Certainty::Undefined,
        Certainty::SomeNan => is_nan(old) && is_nan(new),
        Certainty::Exact => old.bits == new.bits,
    }
}

impl Readout<'_> {
    /// Whether the other side's byte is as good as this one.
    pub fn agrees_with(&self, new: &Self, position: u64) -> bool {
        match (self.cell(position), new.cell(position)) {
            (Cell::Undefined, _) => true,
            (old, new) if old.value() == new.value() => true,
            (Cell::Nan { index, bytes, .. }, _) | (_, Cell::Nan { index, bytes, .. }) => {
                let (start, float) =
                    (position.wrapping_sub(index.into()), Element::new(true, bytes * 8));
                [self, new].iter().all(|side| {
                    side.get(start, float)
                        .is_some_and(|bits| float_value(bits, float.bits).is_nan())
                })
            }
            _ => false,
        }
    }
}

fn describe_memory(name: &Name, position: u64, old: &Readout, new: &Readout) -> String {
    let element = if old.written().is_empty() { new } else { old }.element_at(position);
    let element = if name.space == Space::Printf { Element::default() } else { element };
    let start = position - position % element.bytes();
    let [old, new] = [old, new].map(|side| show(side.get(start, element), element));
    format!("{name} holds {old} before and {new} after, at byte {start}")
}

fn show(bits: Option<u64>, element: Element) -> String {
    match bits {
        None => "an undefined value".into(),
        Some(bits @ 0..10) if element.base != BaseType::Float => bits.to_string(),
        Some(bits)
            if element.base == BaseType::Float && float_value(bits, element.bits).is_nan() =>
        {
            format!("{bits:#x} (NaN)")
        }
        Some(bits) => format!("{bits:#x} ({})", element.show(bits)),
    }
}
