//! Tells rounding from a fault. Both sides run again and again with jitter in their inexact arithmetic.
//! A difference is rounding if each result that differs moves about that far by jitter alone, or if it
//! rests on a NaN, an infinity or a denormal that the code does not ask to preserve.

use super::compare::components_agree;
use crate::interp::inputs::Feed;
use crate::interp::machine::{self, Settings};
use crate::interp::program::{Action, Address};
use crate::interp::{Element, End, Inputs, Name, Outcome, Pair};
use crate::ir::{BaseType, float_value};
use crate::semantics::Certainty;

/// A result may be this many times as far off as jitter has moved it.
const MARGIN: f64 = 4.0;

/// One element on which the two sides disagree.
struct Spot<'a> {
    place: Place<'a>,
    element: Element,
    /// What each side has there, and how far jitter has moved that, if at all.
    values: [Option<u64>; 2],
    spreads: [Option<f64>; 2],
}

enum Place<'a> {
    Memory(&'a Name, u64),
    /// The position of a fragment's value on each side, and its component.
    Value([usize; 2], usize),
}

impl Pair {
    /// Also adds the steps that it takes to `spent`.
    pub(super) fn is_rounding(
        &self,
        feed: &mut Feed,
        runs: [&Outcome; 2],
        rounds: u64,
        spent: &mut u64,
    ) -> bool {
        let has_floats = |action: &Action| match action {
            Action::Alu(alu) => alu.op.info().has_floats(),
            action => matches!(action, Action::Cross(_)),
        };
        // Inputs and textures may be lowered to float arithmetic. Integers in buffers have one right result.
        let is_about_buffers = |action: &Action| match action {
            Action::Load(Address::Offset(_))
            | Action::Store { address: Address::Offset(_), .. } => true,
            action => matches!(
                action,
                Action::Alu(_)
                    | Action::Constant(_)
                    | Action::Move(_)
                    | Action::Nothing
                    | Action::Branch
                    | Action::Id(_)
            ),
        };
        if !self.before.has(has_floats)
            && (!self.after.has(has_floats) || !self.before.has(|it| !is_about_buffers(it)))
        {
            return false;
        }
        let [before, after] = runs;
        let is_sound =
            |run: &Outcome| run.end == End::Finished && run.undefined_behaviour().is_none();
        let has_same_course = is_sound(after) && before.discarded == after.discarded;
        let mut spots = spots(&feed.inputs, before, after);
        if has_same_course && spots.is_empty() {
            return false;
        }
        for (round, side) in (0..2 * rounds).map(|turn| (turn / 2, turn as usize % 2)) {
            let unpromised = [Certainty::Undefined, Certainty::Exact][side];
            let settings = Settings {
                jitter: Some(round),
                unpromised,
                ..self.settings(4 * before.steps.max(after.steps.min(20 * before.steps)) + 1000)
            };
            let shaken = machine::run(self.side(side == 1), feed, settings);
            // Jitter takes the slow way through each op.
            *spent += 2 * shaken.steps;
            let keeps_course = is_sound(&shaken) == is_sound(runs[side])
                && shaken.discarded == runs[side].discarded;
            if !keeps_course && (side == 0 || is_sound(&shaken) && !has_same_course) {
                return true;
            }
            if keeps_course && has_same_course {
                spots.retain_mut(|spot| !spot.is_explained_by(side, &shaken, &feed.inputs));
                if spots.is_empty() {
                    return true;
                }
            }
        }
        false
    }
}

/// Whether a finite result differs by over a thousandth.
pub(super) fn is_wide_apart(inputs: &Inputs, before: &Outcome, after: &Outcome) -> bool {
    spots(inputs, before, after).into_iter().any(|Spot { values, element, .. }| {
        let ([Some(old), Some(new)], 32..) = (values, element.bits) else { return false };
        let [old, new] = [old, new].map(|bits| float_value(bits, element.bits));
        (old - new).abs() > 0.001 * old.abs().max(new.abs()).max(1.0)
    })
}

fn spots<'a>(inputs: &Inputs, before: &'a Outcome, after: &'a Outcome) -> Vec<Spot<'a>> {
    let mut places = Vec::new();
    for name in before.results_with(after) {
        let (old, new) = (before.listing(inputs, name), after.listing(inputs, name));
        let positions = old.written().into_iter().chain(new.written());
        let mut starts: Vec<_> = positions.filter(|&at| !old.agrees_with(&new, at)).collect();
        // One buffer may mix sizes, and the halves of a double move as integers would.
        let bytes = old.element().bytes().min(4);
        starts.iter_mut().for_each(|start| *start -= *start % bytes);
        starts.sort_unstable();
        starts.dedup();
        places.extend(starts.into_iter().map(|start| {
            let element = old.element_at(start);
            (
                Place::Memory(name, start),
                if element.bits == 64 { Element::default() } else { element },
            )
        }));
    }
    for (number, old, new) in before.paired_values(after) {
        let position =
            |run: &Outcome, value| run.values.iter().position(|(_, own)| std::ptr::eq(own, value));
        let positions =
            [position(before, old), position(after, new)].map(Option::unwrap_or_default);
        let differing = (0..old.components.len())
            .filter(|&at| !components_agree(old.component(at), new.component(at), old.bits));
        places.extend(differing.map(|at| {
            (Place::Value(positions, at), Element::new(before.is_float(number), old.bits))
        }));
    }
    let spot = |(place, element): (Place<'a>, Element)| {
        let values =
            [place.read(0, before, inputs, element), place.read(1, after, inputs, element)];
        Spot { place, element, values, spreads: [None; 2] }
    };
    places.into_iter().map(spot).collect()
}

impl Place<'_> {
    fn read(&self, side: usize, run: &Outcome, inputs: &Inputs, element: Element) -> Option<u64> {
        match *self {
            Self::Memory(name, start) => run.listing(inputs, name).get(start, element),
            Self::Value(positions, component) => {
                run.values.get(positions[side])?.1.component(component).known()
            }
        }
    }
}

impl Spot<'_> {
    fn is_explained_by(&mut self, side: usize, shaken: &Outcome, inputs: &Inputs) -> bool {
        let moved = self.place.read(side, shaken, inputs, self.element);
        if moved == self.values[1 - side] || side == 0 && moved.is_none() {
            return true;
        }
        let ([Some(old), Some(new)], Some(moved)) = (self.values, moved) else { return false };
        let own = [old, new][side];
        if moved != own {
            let spread =
                Some(self.distance(own, moved)).filter(|spread| side == 0 || spread.is_finite());
            self.spreads[side] =
                [self.spreads[side], spread].into_iter().flatten().reduce(f64::max);
        }
        let spread = self.spreads.into_iter().flatten().reduce(|a, b| a + b);
        spread.is_some_and(|spread| self.distance(old, new) <= MARGIN * spread)
    }

    /// The bits of floats that lie close together do so too, so an element of unknown type counts as an integer.
    fn distance(&self, a: u64, b: u64) -> f64 {
        if self.element.base != BaseType::Float {
            let unused = 64 - u32::from(self.element.bits);
            return ((a.wrapping_sub(b) << unused).cast_signed() >> unused).unsigned_abs() as f64;
        }
        let distance =
            (float_value(a, self.element.bits) - float_value(b, self.element.bits)).abs();
        if distance.is_nan() { f64::INFINITY } else { distance }
    }
}
