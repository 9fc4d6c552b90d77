//! Makes a ruling of the results that differ. Doubt about one of them excuses no other.

use super::compare::Spot;
use super::doubts::Doubts;
use super::hearing::{Evidence, Hearing};
use super::rounding::Bound;
use super::ruling::{Difference, Fault, Mark, Ruling, Unsteadiness};
use crate::interp::doubts::{OPEN_FLOAT, RACE};
use crate::limits;
use crate::semantics::Doubt;

/// Why one result differs, from the best reason to none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Excuse {
    Rounding,
    Unsteady(Unsteadiness),
    Doubt(Doubt),
    None,
}

impl Hearing<'_, '_> {
    pub(super) fn explain(
        &mut self,
        evidence: Evidence,
        describe: impl Fn(&Spot) -> Difference,
    ) -> Ruling {
        let (doubts, may_round) =
            (Doubts::of(self.pair, evidence.runs, self.feed.inputs.seed), self.pair.may_round());
        let rested_on = self.follow(&doubts, &evidence, may_round);
        // A result that may be anything needs no bound.
        let firm: Vec<_> = evidence
            .spots
            .iter()
            .zip(&rested_on)
            .map(|(spot, &doubt)| (may_round && doubt != OPEN_FLOAT).then_some(spot))
            .collect();
        let bounds = self.bound(evidence.runs[0], &firm);
        let excuse = |((spot, doubt), bound): ((&Spot, Doubt), Bound)| match (doubt, bound) {
            (_, Bound::Within) => Excuse::Rounding,
            (OPEN_FLOAT, _) if spot.is_far_from_a_number() => {
                Excuse::Unsteady(Unsteadiness::OpenFloat)
            }
            (OPEN_FLOAT, _) => Excuse::Rounding,
            (RACE, _) => Excuse::Unsteady(Unsteadiness::Race),
            (_, Bound::Amplified) => Excuse::Unsteady(Unsteadiness::Amplification),
            (Doubt::NONE, Bound::Beyond) => Excuse::None,
            (doubt, Bound::Beyond) => Excuse::Doubt(doubt),
        };
        let excuses: Vec<_> =
            evidence.spots.iter().zip(rested_on).zip(bounds).map(excuse).collect();
        for (spot, &excuse) in evidence.spots.iter().zip(&excuses) {
            if let Some((name, _)) = spot.memory() {
                let mark = self.trial.marks.entry(name).or_insert(Mark::Rounding);
                *mark = excuse.mark().max(*mark);
            }
        }
        // Of equally bad ones, the first is told.
        let Some((spot, &worst)) =
            evidence.spots.iter().zip(&excuses).rev().max_by_key(|(_, excuse)| **excuse)
        else {
            return Ruling::Agrees;
        };
        self.trial.told = spot.memory();
        let rounding = || Difference { kind: Fault::Rounding, ..describe(spot) };
        match worst {
            Excuse::None => Ruling::Differs(describe(spot)),
            _ if evidence.spots.len() > limits::EXPLAINED_RESULTS => {
                Ruling::Unknown("too many results differ to explain them all".into())
            }
            Excuse::Doubt(doubt) => {
                let is_suspect = |(_, excuse): &(&Spot, &Excuse)| matches!(excuse, Excuse::Doubt(doubt) if *doubt <= doubts.alike);
                self.trial.suspicion = evidence
                    .spots
                    .iter()
                    .zip(&excuses)
                    .find(is_suspect)
                    .map(|(spot, _)| describe(spot));
                Ruling::Unknown(doubts.reason(doubt).unwrap_or_default().into())
            }
            Excuse::Unsteady(why) => Ruling::Unsteady(why, rounding()),
            Excuse::Rounding => Ruling::Differs(rounding()),
        }
    }
}

impl Excuse {
    fn mark(self) -> Mark {
        match self {
            Self::Rounding | Self::Unsteady(Unsteadiness::OpenFloat) => Mark::Rounding,
            Self::Unsteady(_) | Self::Doubt(_) => Mark::Doubtful,
            Self::None => Mark::Differs,
        }
    }
}
