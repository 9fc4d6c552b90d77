//! Whether the two sides of one run agree, and in which invocation they part.

use crate::check::{Likeness, Pair, Runs};
use crate::interp::memory::Cell;
use crate::interp::{End, Outcome, Readout};
use serde::Serialize;

/// From the best to the worst, so that the whole is the greatest of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Agreement {
    #[serde(rename = "same")]
    Same,
    /// The original leaves some of it undefined, and there any result is right.
    #[serde(rename = "partly undefined")]
    PartlyUndefined,
    #[serde(rename = "differs")]
    Differs,
    /// A side stopped early or was steered by an undefined value, or a difference rests on a guess.
    #[serde(rename = "cannot tell")]
    CannotTell,
    /// There is no pass and no second dump.
    #[serde(rename = "not compared")]
    NotCompared,
}

impl Agreement {
    /// The best that can be said of any result of these runs.
    pub(super) fn at_best(pair: &Pair, runs: &Runs) -> Self {
        let is_sound = |outcome: &Outcome| {
            outcome.end == End::Finished
                && outcome.incidents.iter().all(|incident| incident.out_of_bounds.is_some())
        };
        let may_mislead = || {
            matches!(pair.compare(&runs.inputs, &runs.before, &runs.after), Likeness::Differs(_))
                && pair.obstacle(&runs.before, &runs.after).is_some()
        };
        if is_sound(&runs.before) && is_sound(&runs.after) && !may_mislead() {
            Self::Same
        } else {
            Self::CannotTell
        }
    }

    pub(super) fn of(agrees: bool, is_defined: bool) -> Self {
        match (agrees, is_defined) {
            (false, _) => Self::Differs,
            (true, false) => Self::PartlyUndefined,
            (true, true) => Self::Same,
        }
    }

    /// Of each byte that either side wrote.
    pub(super) fn of_memory(old: &Readout, new: &Readout) -> Self {
        let byte = |at| Self::of(old.agrees_with(new, at), old.cell(at) != Cell::Undefined);
        old.written().into_iter().chain(new.written()).map(byte).max().unwrap_or(Self::Same)
    }
}

/// An invocation in which the second side goes wrong, if it does.
pub fn parting_invocation(pair: &Pair, Runs { inputs, before, after }: &Runs) -> Option<u64> {
    let mut incidents = after.incidents.iter().map(|incident| incident.invocation);
    let first_old = before.incidents.iter().map(|incident| incident.invocation).min();
    let is_new = |&invocation: &u64| first_old.is_none_or(|old| old > invocation);
    let writer = || match pair.compare(inputs, before, after) {
        Likeness::Differs(mismatch) => match mismatch.place {
            Some((name, position)) => pair.parting_writer(inputs, &name, position),
            // The values of a fragment are those of its last invocation.
            None => before.invocations.checked_sub(1),
        },
        Likeness::Same | Likeness::Undefined => None,
    };
    let racer = || after.races.first().map(|race| race.invocation);
    incidents.clone().find(is_new).or_else(writer).or_else(|| incidents.next()).or_else(racer)
}
