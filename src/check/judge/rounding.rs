//! Bounds how far rounding may move each result. The original alone decides that: it runs again and again
//! with jitter in its inexact ops, and a result may be a few times as far off as that has moved it.

use super::compare::{Place, Spot};
use super::hearing::Hearing;
use super::ruling::Care;
use crate::check::align::Pair;
use crate::diff::{Changes, Matching};
use crate::interp::machine::RunSettings;
use crate::interp::program::{Action, Leeway, Op};
use crate::interp::{Element, Outcome};
use crate::ir::{AluFlags, BaseType, Shader, float_value, sign_extend, smallest_normal};
use crate::passes::Promise;
use rustc_hash::FxHashSet;

/// A result may be this many times as far off as jitter has moved it.
const MARGIN: f64 = 4.0;
/// The steps that runs with jitter may take for one trial.
const JITTER_BUDGET: u64 = 10_000_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    /// The two are close, or the original can come close to the result's value, as when a branch flips.
    Within,
    /// Jitter moves it that far, and the bound is too wide to mean anything.
    Amplified,
    Beyond,
}

/// What jitter has done to one result so far.
#[derive(Clone, Copy)]
struct Spread {
    /// As an integer and as a float, since a store need not say which it has.
    distances: [f64; 2],
    bound: Bound,
}

impl Pair {
    /// Rounding explains a difference only if code that may round has changed. The rest rounds alike on both sides.
    pub(super) fn may_round(&self) -> bool {
        *self.touches_inexact_code.get_or_init(|| {
            let (before, after) = (&self.before.shader, &self.after.shader);
            if !self.are_dumps && !self.promises(Promise::Inexact) {
                return false;
            }
            let matching = Matching::by_structure(before, after);
            let changes = Changes::new(before, after, &matching);
            let new: FxHashSet<_> =
                after.code().map(|(id, _)| id).filter(|&id| changes.is_kept(id)).collect();
            let old = new.iter().filter_map(|&id| matching.earlier(id)).collect();
            [(&self.before, old), (&self.after, new)].iter().any(|(side, kept)| {
                let is_touched = |op: &Op| {
                    !kept.contains(&op.id)
                        || side.shader[op.id].reads_any(|value| !kept.contains(&value))
                };
                side.ops().any(|op| is_inexact(&side.shader, op) && is_touched(op))
            })
        })
    }
}

fn is_inexact(shader: &Shader, op: &Op) -> bool {
    let has_floats = matches!(&op.action, Action::Alu(alu) if alu.op.info().has_floats());
    op.leeway != Leeway::Exact || has_floats && !shader[op.id].flags().contains(AluFlags::EXACT)
}

impl Hearing<'_, '_> {
    /// A spot that is left out is beyond its bound.
    pub(super) fn bound(&mut self, before: &Outcome, spots: &[Option<&Spot>]) -> Vec<Bound> {
        let mut spreads = vec![Spread { distances: [0.0; 2], bound: Bound::Beyond }; spots.len()];
        let rounds = if self.care == Care::Quick {
            6
        } else {
            (JITTER_BUDGET / (before.steps + 1)).clamp(6, 100)
        };
        for round in 0..rounds {
            if spots
                .iter()
                .zip(&spreads)
                .all(|(spot, spread)| spot.is_none() || spread.bound == Bound::Within)
            {
                break;
            }
            let settings = RunSettings {
                jitter: Some(round),
                ..self.pair.strict(false, 4 * before.steps + 1000)
            };
            let shaken = self.run(false, settings);
            let strays = shaken.out_of_bounds().count() > before.out_of_bounds().count();
            for (spot, spread) in
                spots.iter().zip(&mut spreads).filter_map(|(spot, spread)| Some(((*spot)?, spread)))
            {
                match &spot.place {
                    // The original too goes wrong if it rounds a little otherwise.
                    Place::Incident(_) | Place::Course
                        if !shaken.is_sound()
                            || strays
                            || shaken.races_beyond(before).next().is_some() =>
                    {
                        spread.bound = Bound::Within
                    }
                    Place::Incident(_) | Place::Course | Place::Format(..) => {}
                    Place::Memory(name, _) if shaken.is_lost(name) => {}
                    _ if !shaken.is_sound() => spread.bound = spread.bound.min(Bound::Amplified),
                    _ => spread.add(spot, spot.read(0, &shaken, &self.feed.inputs)),
                }
            }
        }
        spreads.into_iter().map(|spread| spread.bound).collect()
    }
}

impl Spread {
    /// `moved` is what the original has given with jitter.
    fn add(&mut self, &Spot { values, element, .. }: &Spot, moved: Option<u64>) {
        let bound = match (values, moved) {
            _ if moved == values[1] || moved.is_none() => Bound::Within,
            ([Some(old), Some(new)], Some(moved)) => {
                let (by, wanted) = (distances(old, moved, element), distances(old, new, element));
                self.distances = [0, 1].map(|kind| self.distances[kind].max(by[kind]));
                match moved != old
                    && (0..2).any(|kind| wanted[kind] <= MARGIN * self.distances[kind])
                {
                    true if is_far(old, new, element) && is_far(moved, new, element) => {
                        Bound::Amplified
                    }
                    true => Bound::Within,
                    false => Bound::Beyond,
                }
            }
            _ => Bound::Beyond,
        };
        self.bound = bound.min(self.bound);
    }
}

impl Spot {
    /// Whether the original has an ordinary number there, and the result nothing like it.
    pub(super) fn is_far_from_a_number(&self) -> bool {
        let ([Some(old), new], bits) = (self.values, self.element.bits) else { return true };
        (bits < 16 || float_value(old, bits).is_finite())
            && new.is_none_or(|new| is_far(old, new, self.element))
    }
}

/// How far apart two elements are as integers and as floats. A way that does not fit them gives a NaN.
fn distances(a: u64, b: u64, Element { base, bits }: Element) -> [f64; 2] {
    let whole = sign_extend(a.wrapping_sub(b), bits).unsigned_abs() as f64;
    let is_float = |value: &u64| base == BaseType::Float || looks_like_a_float(*value, bits);
    let real = if [a, b].iter().all(is_float) {
        (float_value(a, bits) - float_value(b, bits)).abs()
    } else {
        f64::NAN
    };
    [if base == BaseType::Float { f64::NAN } else { whole }, real]
}

fn looks_like_a_float(value: u64, bits: u8) -> bool {
    bits >= 16 && {
        let size = float_value(value, bits).abs();
        size == 0.0 || size.is_finite() && size >= smallest_normal(bits)
    }
}

/// Whether two floats differ by over a hundredth, or two integers by over one.
fn is_far(a: u64, b: u64, element: Element) -> bool {
    match distances(a, b, element) {
        [whole, real] if real.is_nan() => whole.is_nan() || whole > 1.0,
        [_, real] => {
            real.is_infinite() || real > 0.01 * float_value(a, element.bits).abs().max(1.0)
        }
    }
}
