//! Finds the first place where two runs' results differ. What the original leaves undefined, the
//! other side may fill as it likes.

use super::pair::Pair;
use crate::interp::memory::Cell;
use crate::interp::{Element, Inputs, Name, Outcome, Readout, Space};
use crate::ir::{BaseType, float_value};
use crate::semantics::{Certainty, Component, Vector};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

pub enum Likeness {
    Same,
    /// All that the original wrote is undefined.
    Undefined,
    Differs(Mismatch),
}

pub struct Mismatch {
    pub space: Space,
    /// The memory, and the byte of it. A discard or a fragment's value has none.
    pub place: Option<(Name, u64)>,
    pub message: String,
}

impl Pair {
    pub(crate) fn compare(&self, inputs: &Inputs, before: &Outcome, after: &Outcome) -> Likeness {
        match compare_bits(inputs, before, after) {
            Likeness::Same => self.changed_format(after).map_or(Likeness::Same, Likeness::Differs),
            other => other,
        }
    }

    /// A record that the result has printed under a changed format string. Its bytes may be the same, but
    /// its text is not.
    pub(crate) fn changed_format(&self, after: &Outcome) -> Option<Mismatch> {
        if after.printf.calls.is_empty() {
            return None;
        }
        let [old, new] = self.format_strings();
        let is_changed =
            |id: &u64| old.get(id).zip(new.get(id)).is_some_and(|(old, new)| old != new);
        if !old.keys().any(is_changed) {
            return None;
        }
        let (id, offset) =
            after.first_records().into_iter().filter(|(id, _)| is_changed(id)).min()?;
        let message =
            format!("printf's format {id} is {:.80} before and {:.80} after", old[&id], new[&id]);
        Some(Mismatch {
            space: Space::Printf,
            place: Some((Name::only(Space::Printf), offset)),
            message,
        })
    }
}

fn compare_bits(inputs: &Inputs, before: &Outcome, after: &Outcome) -> Likeness {
    let differs = |space, place, message| Likeness::Differs(Mismatch { space, place, message });
    if let Some(invocation) = before.discarded.symmetric_difference(&after.discarded).next() {
        let side =
            if before.discarded.contains(invocation) { "the original" } else { "the result" };
        let which = if before.invocations > 1 {
            format!(" of invocation {invocation}")
        } else {
            String::new()
        };
        return differs(Space::Output, None, format!("only {side} discards the fragment{which}"));
    }
    let (mut has_defined, mut has_undefined) = (before.is_discarded(), false);
    for name in before.results_with(after) {
        let (old, new) = (before.readout(inputs, name), after.readout(inputs, name));
        let written = old.written();
        has_undefined |= written.iter().any(|&position| old.cell(position) == Cell::Undefined);
        has_defined |= written.iter().any(|&position| old.cell(position) != Cell::Undefined);
        let first_in =
            |written: Vec<u64>| written.into_iter().find(|&at| !old.agrees_with(&new, at));
        if let Some(position) = first_in(written).into_iter().chain(first_in(new.written())).min() {
            let message = describe(name, position, &old, &new);
            return differs(name.space, Some((name.clone(), position)), message);
        }
    }
    for (number, old, new) in before.paired_values(after) {
        for (index, &component) in old.components.iter().enumerate() {
            has_defined |= component.known().is_some();
            has_undefined |= component.known().is_none();
            if !components_agree(component, new.component(index), old.bits) {
                let which = if old.components.len() > 1 {
                    format!("component {index} of ")
                } else {
                    String::new()
                };
                let [old, new] = [component, new.component(index)]
                    .map(|component| show(component.known(), Element::new(true, old.bits)));
                let message = format!("{which}%{number} is {old} before and {new} after");
                return differs(Space::Value, None, message);
            }
        }
    }
    if has_undefined && !has_defined { Likeness::Undefined } else { Likeness::Same }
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

    /// Values are paired by number, or else in order. If that fails too, only the last two are.
    pub(super) fn paired_positions(&self, after: &Self) -> Vec<[usize; 2]> {
        let numbered: FxHashMap<_, _> =
            after.values.iter().map(|(number, _)| number).zip(0..).collect();
        let twin = |(old, (number, _)): (usize, &(u64, _))| Some([old, *numbered.get(number)?]);
        let by_number: Vec<_> = self.values.iter().enumerate().filter_map(twin).collect();
        match (self.values.len(), after.values.len()) {
            (old, new) if old == new && by_number.len() < old => {
                (0..old).map(|at| [at; 2]).collect()
            }
            (old @ 1.., new @ 1..) if by_number.is_empty() => vec![[old - 1, new - 1]],
            _ => by_number,
        }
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

fn describe(name: &Name, position: u64, old: &Readout, new: &Readout) -> String {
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
