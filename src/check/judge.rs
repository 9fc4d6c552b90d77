//! Holds one run to the promises of the passes.

use super::compare::{Likeness, Mismatch};
use super::pair::Pair;
use super::rounding::is_wide_apart;
use crate::interp::conventions::Conventions;
use crate::interp::inputs::Feed;
use crate::interp::machine::{self, RunSettings};
use crate::interp::program::Action;
use crate::interp::{End, Incident, Inputs, MemoryAccess, Name, Outcome, Race, Space};
use crate::ir::{Access, AluOp, Crossing, DataFlow, Index, InstrId, Span};
use crate::limits;
use crate::passes::Promise;

use rustc_hash::FxHashSet;

pub enum Ruling {
    Agrees,
    /// The promises say nothing of this run. Completes "in each run, …".
    Discarded(String),
    /// One side could not be run to its end, or a difference may mean nothing.
    Unknown(String),
    Differs(Difference),
}

/// A judgement, and what else a search can learn from the run.
pub struct Trial {
    pub ruling: Ruling,
    /// The steps of the original alone.
    pub own_steps: u64,
    /// The steps of all runs together.
    pub steps: u64,
    pub is_endless: bool,
    /// Whether the original races within a workgroup, and between two.
    pub races: [bool; 2],
}

/// How much to spend on telling a fault from rounding, and a hang from a long run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Care {
    Quick,
    Thorough,
}

#[derive(Clone, Debug)]
pub struct Difference {
    pub kind: Fault,
    pub message: String,
    /// The input's text that an instruction at fault comes from.
    pub span: Option<Span>,
}

/// The ways to break a promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    WrongValue(Space),
    OutOfBounds(Space),
    UndefinedBehaviour,
    Race,
    Hang,
    /// Any of those, but only as an inexact transformation may cause it.
    Rounding {
        /// Whether the results are ordinary numbers, and far more than their last bits apart.
        is_wide: bool,
    },
}

/// No pass makes a run this many times as long.
const SLOWDOWN: u64 = 50;
/// The steps that runs with jitter may take for one difference.
const JITTER_BUDGET: u64 = 10_000_000;

impl Pair {
    /// Judges inputs whose gaps get the defaults. Also returns them with those filled in.
    pub(super) fn judge_inputs(
        &self,
        inputs: Inputs,
        max_steps: u64,
        care: Care,
    ) -> (Trial, Inputs) {
        let mut defaults = self.defaults();
        let mut feed = Feed::new(inputs, &mut defaults);
        (self.judge(&mut feed, max_steps, care), feed.inputs)
    }

    pub(super) fn judge(&self, feed: &mut Feed, max_steps: u64, care: Care) -> Trial {
        let before = machine::run(&self.before, feed, self.strict(max_steps));
        let races = [false, true]
            .map(|far| before.races.iter().any(|race| race.is_between_workgroups == far));
        // Filling the memory takes about as long as the longest run does.
        let own_steps = if before.is_out_of_memory { limits::STEPS } else { before.steps };
        let mut steps = own_steps;
        let mut ruling = match &before.end {
            End::Stuck { reason, .. } if before.is_out_of_memory => {
                Ruling::Discarded(reason.to_string())
            }
            End::Stuck { reason, .. } => Ruling::Unknown(reason.to_string()),
            End::OutOfSteps => Ruling::Discarded("the original's step budget ran out".into()),
            End::Finished => match before.undefined_behaviour().filter(|_| !self.has_guards()) {
                Some(incident) => discard_for(incident),
                None => self.judge_result(feed, &before, max_steps, care, &mut steps),
            },
        };
        if let (Ruling::Differs(_), Some(race)) = (&ruling, self.race_that_shows(feed, &before)) {
            // In lock step, a harmless change can alter who wins a race. So the run is repeated with
            // invocations that take turns, if they do not need each other.
            if !self.conventions.lanes.cross() {
                feed.inputs.launch.subgroup_size = Some(1);
                let retrial = self.judge(feed, max_steps, care);
                return Trial { steps: steps + retrial.steps, ..retrial };
            }
            ruling = Ruling::Discarded(format!("the original has {}", race.message));
        }
        Trial { ruling, own_steps, steps, is_endless: before.is_endless(), races }
    }

    /// A race of the original whose outcome depends on how its lanes run in lock step.
    fn race_that_shows<'a>(&self, feed: &Feed, before: &'a Outcome) -> Option<&'a Race> {
        let size = feed.inputs.launch.subgroup_size.unwrap_or(self.conventions.lanes.usual);
        before.races.iter().find(|race| !race.is_between_workgroups && size > 1)
    }

    fn judge_result(
        &self,
        feed: &mut Feed,
        before: &Outcome,
        max_steps: u64,
        care: Care,
        steps: &mut u64,
    ) -> Ruling {
        let patience = if care == Care::Thorough { 2_000_000 } else { 10_000 };
        let allowance = match before.undefined_behaviour() {
            Some(_) => max_steps,
            None => (SLOWDOWN * before.steps + patience).min(limits::STEPS.max(2 * before.steps)),
        };
        let after = machine::run(&self.after, feed, self.settings(allowance));
        *steps += after.steps;
        let mut difference = match self.weigh(feed, before, &after) {
            Ruling::Differs(difference) => difference,
            Ruling::Agrees => match self.new_race(feed, before, &after, steps) {
                Some(difference) => difference,
                None => {
                    return self.doubt(before, &after).map_or(Ruling::Agrees, Ruling::Unknown);
                }
            },
            other => return other,
        };
        if matches!(difference.kind, Fault::WrongValue(_)) {
            for conventions in self.other_readings() {
                let settings = RunSettings { conventions, ..self.strict(max_steps) };
                let before = machine::run(&self.before, feed, settings);
                *steps += before.steps;
                if !before.is_out_of_memory
                    && matches!(self.weigh(feed, &before, &after), Ruling::Agrees)
                {
                    return Ruling::Agrees;
                }
            }
        }
        if let Some(reason) = self.obstacle(before, &after) {
            return Ruling::Unknown(reason);
        }
        let rounds = if care == Care::Quick {
            5
        } else {
            (JITTER_BUDGET / (before.steps + after.steps + 1)).clamp(5, 40)
        };
        let may_round = self.promises.is_empty() || self.promises.contains(&Promise::Inexact);
        if may_round && self.is_rounding(feed, [before, &after], rounds, steps) {
            difference.kind =
                Fault::Rounding { is_wide: is_wide_apart(&feed.inputs, before, &after) };
        }
        Ruling::Differs(difference)
    }

    /// A race that only the result has. A load that races does no harm unless its value is used.
    fn new_race(
        &self,
        feed: &mut Feed,
        before: &Outcome,
        after: &Outcome,
        steps: &mut u64,
    ) -> Option<Difference> {
        if self.has_guards() && before.out_of_bounds().next().is_some() {
            return None;
        }
        let race = added_races(before, after).max_by_key(|race| race.has_two_writes)?;
        if !race.has_two_writes {
            let settings = RunSettings {
                racy_reads: Some(&after.racy_reads),
                ..self.settings(2 * after.steps)
            };
            let doubting = machine::run(&self.after, feed, settings);
            *steps += doubting.steps;
            matches!(self.weigh(feed, before, &doubting), Ruling::Differs(_)).then_some(())?;
        }
        let span = Some(self.after.shader[race.instr].span);
        let message = format!("only the result has {}", race.message);
        Some(Difference { kind: Fault::Race, message, span })
    }

    /// Compares two finished runs, before any attempt to explain a difference.
    fn weigh(&self, feed: &Feed, before: &Outcome, after: &Outcome) -> Ruling {
        if let Some((incident, access)) =
            after.out_of_bounds().find(|(incident, access)| self.is_guarded(incident, access))
        {
            return self.blame(Fault::OutOfBounds(access.name.space), incident);
        }
        let first_out_of_bounds = before.out_of_bounds().next();
        let is_hanging = after.is_endless() && after.steps > SLOWDOWN * before.steps;
        match (&after.end, before.undefined_behaviour(), after.undefined_behaviour()) {
            (End::Stuck { reason, .. }, ..) if !is_hanging => {
                return Ruling::Unknown(reason.to_string());
            }
            // The original is out of bounds, so the guards promise only that the result stays within them.
            _ if self.has_guards() && first_out_of_bounds.is_some() => return Ruling::Agrees,
            (_, Some(incident), _) => return discard_for(incident),
            // A guard would branch on that address, which is undefined behaviour.
            _ if self.has_guards() && before.has_blind_load => {
                return Ruling::Discarded("the original loads from an undefined address".into());
            }
            _ if self.promises.contains(&Promise::SameWithoutOverflow)
                && first_out_of_bounds.is_some() =>
            {
                return Ruling::Discarded("an access of the original is out of bounds".into());
            }
            _ if self.has_amul_overflow(before) => {
                return Ruling::Discarded("an `amul` overflows".into());
            }
            (_, _, Some(incident)) => {
                let kind =
                    incident.out_of_bounds.as_ref().map_or(Fault::UndefinedBehaviour, |access| {
                        Fault::OutOfBounds(access.name.space)
                    });
                return self.blame(kind, incident);
            }
            _ if is_hanging => {
                let message = format!(
                    "the result hangs: the original ends after {} instructions, and the result is still running after {}",
                    before.steps, after.steps
                );
                return Ruling::Differs(Difference { kind: Fault::Hang, message, span: None });
            }
            (End::OutOfSteps | End::Stuck { .. }, ..) => {
                return Ruling::Unknown(
                    "the original ends, but the result's step budget ran out".into(),
                );
            }
            (End::Finished, ..) => {}
        }
        match self.compare(&feed.inputs, before, after) {
            Likeness::Same => Ruling::Agrees,
            Likeness::Undefined => Ruling::Discarded("the original's result is undefined".into()),
            Likeness::Differs(Mismatch { space, mut message, .. }) => {
                if let Some(race) = added_races(before, after).next() {
                    message += &format!("; only the result has {}", race.message);
                }
                // A load that strays only in the result is the likely cause.
                let stray = after.out_of_bounds().next().filter(|_| first_out_of_bounds.is_none());
                if let Some((incident, _)) = stray {
                    message += &format!("; the result's {}", incident.message);
                }
                let span = stray.map(|(incident, _)| self.after.shader[incident.instr].span);
                Ruling::Differs(Difference { kind: Fault::WrongValue(space), message, span })
            }
        }
    }

    /// Whether something is promised even of a run that is out of bounds.
    pub(super) fn has_guards(&self) -> bool {
        self.promises
            .iter()
            .any(|promise| matches!(promise, Promise::GuardsBuffers { .. } | Promise::GuardsImages))
    }

    fn blame(&self, kind: Fault, incident: &Incident) -> Ruling {
        let span = Some(self.after.shader[incident.instr].span);
        let message = format!("the result's {}", incident.message);
        Ruling::Differs(Difference { kind, message, span })
    }

    /// Whether a pass has promised that this access stays in bounds.
    fn is_guarded(&self, incident: &Incident, access: &MemoryAccess) -> bool {
        match access.name.space {
            Space::Printf => self.promises.iter().any(|it| matches!(it, Promise::Printf { .. })),
            Space::Image => self.promises.contains(&Promise::GuardsImages) && !access.is_past_array,
            _ => self
                .guarded_from(incident.instr, &access.name, access.bytes)
                .is_some_and(|least| access.size >= least),
        }
    }

    /// If one of the result's accesses is guarded, the least size of buffer for which that holds. A guard
    /// sends a stray access to offset 0, so the buffer must have room for it there.
    pub(super) fn guarded_from(&self, id: InstrId, name: &Name, bytes: u64) -> Option<u64> {
        let guards = |promise: &Promise| match (*promise, name.space) {
            (Promise::GuardsBuffers { ubo, vulkan, .. }, Space::Ubo) => {
                ubo && !(vulkan && *name == Name::only(Space::Ubo))
            }
            (Promise::GuardsBuffers { ssbo, .. }, Space::Ssbo) => ssbo,
            (Promise::GuardsBuffers { shared, .. }, Space::Shared) => {
                shared && self.after.shader.header.shared_size().is_some()
            }
            _ => false,
        };
        let instr = self.promises.iter().any(guards).then(|| &self.after.shader[id])?;
        Access::of(instr).filter(|access| !access.is_variant)?;
        Some(bytes + instr.indices().number(Index::Base).max(0) as u64)
    }

    /// An `amul` is good for 24 bits, unless it leads to an offset that needs more.
    fn has_amul_overflow(&self, before: &Outcome) -> bool {
        let may_narrow =
            self.promises.is_empty() || self.promises.contains(&Promise::SameWithoutOverflow);
        if !may_narrow || before.has_amul_overflow || before.wide_amuls.is_empty() {
            return may_narrow && before.has_amul_overflow;
        }
        let shader = &self.before.shader;
        let offsets = before
            .far_accesses
            .iter()
            .filter_map(|&id| Some(&shader[id].srcs[Access::of(&shader[id])?.offset]));
        let (mut flow, mut needed) = (DataFlow::of(shader), FxHashSet::default());
        for offset in offsets.flatten() {
            flow.trace(offset.value, |id| needed.insert(id));
        }
        !before.wide_amuls.is_subset(&needed)
    }

    /// The other things that the original may rightly do, where it has a dot product, a derivative
    /// of either kind, or a printf which is about to be lowered.
    fn other_readings(&self) -> Vec<Conventions> {
        let (own, mut readings) = (self.conventions, Vec::new());
        if self
            .before
            .has(|it| matches!(it, Action::Alu(alu) if alu.op.info().family == AluOp::Fdot2))
        {
            readings.push(Conventions { lowers_dot_products: true, ..own });
        }
        if self.after.has(|it| {
            matches!(it, Action::Cross(Crossing::Derivative { is_coarse: Some(true), .. }))
        }) {
            readings.push(Conventions { has_coarse_derivatives: true, ..own });
        }
        if own.printf_size.is_some() {
            readings.extend([0, 1].map(|printf_margin| Conventions { printf_margin, ..own }));
            if self.promises.is_empty() {
                readings.push(Conventions { prints_doubles_as_floats: true, ..own });
            }
        }
        readings
    }
}

fn added_races<'a>(before: &'a Outcome, after: &'a Outcome) -> impl Iterator<Item = &'a Race> {
    after.races.iter().filter(|race| before.races.iter().all(|old| old.space != race.space))
}

fn discard_for(incident: &Incident) -> Ruling {
    Ruling::Discarded(format!("the original's {}", incident.message))
}
