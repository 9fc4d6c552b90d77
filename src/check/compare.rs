//! Finds the first place where two runs' results differ. What the original leaves undefined, the
//! other side may fill as it likes.

use crate::interp::memory::Cell;
use crate::interp::{Element, Inputs, Listing, Name, Outcome, Pair, Space};
use crate::ir::{BaseType, PrintfFormat, float_value};
use crate::semantics::{Certainty, Component, Vector};
use std::collections::BTreeSet;

pub enum Comparison {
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
    pub(crate) fn compare(&self, inputs: &Inputs, before: &Outcome, after: &Outcome) -> Comparison {
        match compare_bits(inputs, before, after) {
            Comparison::Same => {
                self.changed_format(after).map_or(Comparison::Same, Comparison::Differs)
            }
            other => other,
        }
    }

    /// The same bytes print another text under another format string.
    pub(crate) fn changed_format(&self, after: &Outcome) -> Option<Mismatch> {
        let [old, new] = [&self.before, &self.after].map(|side| &side.shader.printf_formats);
        if old
            .iter()
            .map(|old| (old.id, &old.literal))
            .eq(new.iter().map(|new| (new.id, &new.literal)))
        {
            return None;
        }
        old.iter().find_map(|PrintfFormat { id, literal }| {
            let changed = new.iter().find(|new| new.id == *id && new.literal != *literal)?;
            Some(Mismatch {
                space: Space::Printf,
                place: Some((Name::only(Space::Printf), after.first_record_of(*id)?)),
                message: format!(
                    "printf's format {id} is {literal:.80} before and {:.80} after",
                    changed.literal
                ),
            })
        })
    }
}

fn compare_bits(inputs: &Inputs, before: &Outcome, after: &Outcome) -> Comparison {
    let differs = |space, place, message| Comparison::Differs(Mismatch { space, place, message });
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
        let (old, new) = (before.listing(inputs, name), after.listing(inputs, name));
        let mut positions = old.written();
        for &position in &positions {
            *(if old.cell(position) == Cell::Undefined {
                &mut has_undefined
            } else {
                &mut has_defined
            }) = true;
        }
        positions.extend(new.written());
        if let Some(position) =
            positions.into_iter().filter(|&position| !old.agrees_with(&new, position)).min()
        {
            let message = describe(name, position, &old, &new);
            return differs(name.space, Some((name.clone(), position)), message);
        }
    }
    for (number, old, new) in before.paired_values(after) {
        for (index, &component) in old.components.iter().enumerate() {
            *(if component.known().is_some() { &mut has_defined } else { &mut has_undefined }) =
                true;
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
    if has_undefined && !has_defined { Comparison::Undefined } else { Comparison::Same }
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

    /// Pairs the values that two fragments end in: by number, or else in order, or else the last ones.
    pub fn paired_values<'a>(&'a self, after: &'a Self) -> Vec<(u64, &'a Vector, &'a Vector)> {
        let numbered: rustc_hash::FxHashMap<_, _> =
            after.values.iter().map(|(number, value)| (number, value)).collect();
        let by_number = self
            .values
            .iter()
            .filter_map(|(number, old)| Some((*number, old, *numbered.get(number)?)));
        let by_number: Vec<_> = by_number.collect();
        let is_parallel = self.values.len() == after.values.len();
        if by_number.len() == self.values.len() || (!is_parallel && !by_number.is_empty()) {
            return by_number;
        }
        let skipped = |values: &[_]| if is_parallel { 0 } else { values.len().saturating_sub(1) };
        let pairs = self.values[skipped(&self.values)..]
            .iter()
            .zip(&after.values[skipped(&after.values)..]);
        pairs.map(|((number, old), (_, new))| (*number, old, new)).collect()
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

impl Listing<'_> {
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

fn describe(name: &Name, position: u64, old: &Listing, new: &Listing) -> String {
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
