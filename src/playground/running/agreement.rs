//! Whether the two sides of one run agree, and in which invocation they part. The checker's judge decides
//! that, and this only spreads its verdict over the results.

use crate::check::{Inspection, Mark, Pair, Runs, Spot, Verdict};
use crate::interp::memory::Cell;
use crate::interp::{Name, Readout, Space};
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
    #[serde(rename = "rounding")]
    Rounding,
    #[serde(rename = "cannot tell")]
    CannotTell,
    #[serde(rename = "differs")]
    Differs,
    /// There is no pass and no second dump.
    #[serde(rename = "not compared")]
    NotCompared,
}

impl Agreement {
    pub(super) fn of_verdict(inspection: Option<&Inspection>) -> Self {
        match inspection.map(|it| &it.verdict) {
            None => Self::NotCompared,
            Some(Verdict::NoDifference { .. }) => Self::Same,
            Some(Verdict::CannotTell(_)) => Self::CannotTell,
            Some(Verdict::Differs(found)) if found.is_rounding() => Self::Rounding,
            Some(Verdict::Differs(_)) => Self::Differs,
        }
    }

    /// What the judge makes of one result, whose bits compare as `self` says.
    pub(super) fn judged(self, name: &Name, inspection: Option<&Inspection>) -> Self {
        let marks = inspection.map(|it| &it.marks);
        match (marks.and_then(|marks| marks.get(name)), Self::of_verdict(inspection)) {
            (Some(Mark::Rounding), _) => Self::Rounding,
            (Some(Mark::Doubtful), _) => Self::CannotTell,
            (Some(Mark::Differs), _) => Self::Differs,
            (None, Self::NotCompared) => Self::NotCompared,
            // No result was marked, so the judge did not get as far as comparing them.
            (None, Self::CannotTell) if marks.is_some_and(|marks| marks.is_empty()) => {
                Self::CannotTell
            }
            (None, Self::Differs) => self,
            (None, _) => self.min(Self::PartlyUndefined),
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
    let writer = || match pair.differences(inputs, before, after).first().map(Spot::memory)? {
        Some((name, position)) if name.space != Space::Value => {
            pair.parting_writer(inputs, &name, position)
        }
        // The values of a fragment are those of its last invocation.
        _ => before
            .discarded
            .symmetric_difference(&after.discarded)
            .next()
            .copied()
            .or(before.invocations.checked_sub(1)),
    };
    let racer = || after.races.first().map(|race| race.invocation);
    incidents.clone().find(is_new).or_else(writer).or_else(|| incidents.next()).or_else(racer)
}
