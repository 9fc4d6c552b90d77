//! Tells rounding from a fault. Both sides run again and again with jitter in their inexact arithmetic.
//! A difference is rounding if each result that differs moves about that far by jitter alone, or if it
//! rests on a NaN, an infinity or a denormal that the code does not ask to preserve.

use super::compare::components_agree;
use super::pair::Pair;
use crate::interp::inputs::Feed;
use crate::interp::machine::{self, RunSettings};
use crate::interp::program::{Action, Address};
use crate::interp::{Element, End, Inputs, Name, Outcome};
use crate::ir::{BaseType, float_value};
use crate::limits;
use crate::semantics::Certainty;

/// A result may be this many times as far off as jitter has moved it.
const MARGIN: f64 = 4.0;

/// One element on which the two sides disagree.
struct Spot<'a> {
    key: ResultKey<'a>,
    element: Element,
    /// What each side has there, and how far jitter has moved that, if at all.
    values: [Option<u64>; 2],
    spreads: [Option<f64>; 2],
}

enum ResultKey<'a> {
    Memory(&'a Name, u64),
    /// A fragment's value: its position among each side's values, and the component.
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
        // An original without floats may still gain some, where its inputs or textures are lowered. If it
        // only computes integers from buffers, though, it has one right result.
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
        if has_same_course && spots.is_empty() || spots.len() > limits::ROUNDED_RESULTS {
            return false;
        }
        for (round, side) in (0..2 * rounds).map(|turn| (turn / 2, turn as usize % 2)) {
            let unpromised = [Certainty::Undefined, Certainty::Exact][side];
            let settings = RunSettings {
                jitter: Some(round),
                unpromised,
                ..self.settings(4 * before.steps.max(after.steps.min(20 * before.steps)) + 1000)
            };
            let shaken = machine::run(self.side(side == 1), feed, settings);
            if shaken.is_out_of_memory {
                return false;
            }
            // A step with jitter takes about twice as long.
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

/// The elements that differ. It stops just past [`limits::ROUNDED_RESULTS`].
fn spots<'a>(inputs: &Inputs, before: &'a Outcome, after: &'a Outcome) -> Vec<Spot<'a>> {
    let in_memory = before.results_with(after).into_iter().flat_map(|name| {
        let (old, new) = (before.readout(inputs, name), after.readout(inputs, name));
        // One buffer may mix sizes, and the halves of a double move as integers would.
        let bytes = old.element().bytes().min(4);
        let positions = old.written().into_iter().chain(new.written());
        let differing = positions.filter(|&at| !old.agrees_with(&new, at));
        let mut starts: Vec<_> = differing.map(|at| at - at % bytes).collect();
        starts.sort_unstable();
        starts.dedup();
        starts.into_iter().map(move |start| {
            let element = Some(old.element_at(start)).filter(|element| element.bits < 64);
            (ResultKey::Memory(name, start), element.unwrap_or_default())
        })
    });
    let in_values = before.paired_positions(after).into_iter().flat_map(|positions| {
        let ((number, old), (_, new)) = (&before.values[positions[0]], &after.values[positions[1]]);
        let element = Element::new(before.is_float(*number), old.bits);
        let differs =
            move |&at: &usize| !components_agree(old.component(at), new.component(at), old.bits);
        (0..old.components.len())
            .filter(differs)
            .map(move |at| (ResultKey::Value(positions, at), element))
    });
    let spot = |(key, element): (ResultKey<'a>, Element)| {
        let values = [key.read(0, before, inputs, element), key.read(1, after, inputs, element)];
        Spot { key, element, values, spreads: [None; 2] }
    };
    in_memory.chain(in_values).take(limits::ROUNDED_RESULTS + 1).map(spot).collect()
}

impl ResultKey<'_> {
    fn read(&self, side: usize, run: &Outcome, inputs: &Inputs, element: Element) -> Option<u64> {
        match *self {
            Self::Memory(name, start) => run.readout(inputs, name).get(start, element),
            Self::Value(positions, component) => {
                run.values.get(positions[side])?.1.component(component).known()
            }
        }
    }
}

impl Spot<'_> {
    fn is_explained_by(&mut self, side: usize, shaken: &Outcome, inputs: &Inputs) -> bool {
        let moved = self.key.read(side, shaken, inputs, self.element);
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

    /// An element of unknown type counts as an integer. That suits floats too, since close ones have close bits.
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
