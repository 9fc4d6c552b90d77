//! Holds one run to the promises of the passes.

use crate::interp::conventions::Conventions;
use crate::interp::inputs::Feed;
use crate::interp::machine::{self, Settings};
use crate::interp::program::{Action, AluKind};

use super::compare::{Comparison, Mismatch};
use crate::interp::{End, Incident, MemoryAccess, Name, Outcome, Pair, Space};
use crate::ir::{Access, DataFlow, Index, Span};
use crate::limits;
use crate::passes::Promise;
use crate::semantics::Certainty;
use rustc_hash::FxHashSet;

pub enum Judgement {
    Agrees,
    /// The promises say nothing of this run. Completes "in each run, …".
    Discarded(String),
    /// One side could not be run to its end.
    Unknown(String),
    Differs(Difference),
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
}

impl Pair {
    /// Also returns the steps that it took.
    pub(super) fn judge(&self, feed: &mut Feed, max_steps: u64) -> (Judgement, u64) {
        let strict = Settings { unpromised: Certainty::Undefined, ..self.settings(max_steps) };
        let before = machine::run(&self.before, feed, strict);
        let verdict_on_before = match &before.end {
            End::Stuck { reason, .. } => Some(Judgement::Unknown(reason.clone())),
            End::OutOfSteps => {
                Some(Judgement::Discarded("the original's step budget ran out".into()))
            }
            End::Finished => {
                before.undefined_behaviour().filter(|_| !self.has_guards()).map(discard_for)
            }
        };
        if let Some(judgement) = verdict_on_before {
            return (judgement, before.steps);
        }
        // No pass makes a run this much longer.
        let allowance = if before.undefined_behaviour().is_some() {
            max_steps
        } else {
            (50 * before.steps + 10_000).min(limits::STEPS.max(2 * before.steps))
        };
        let after = machine::run(&self.after, feed, self.settings(allowance));
        let mut judgement = self.weigh(feed, &before, &after);
        if matches!(judgement, Judgement::Differs(Difference { kind: Fault::WrongValue(_), .. })) {
            for conventions in self.other_readings() {
                let before = machine::run(&self.before, feed, Settings { conventions, ..strict });
                if let Judgement::Agrees = self.weigh(feed, &before, &after) {
                    judgement = Judgement::Agrees;
                    break;
                }
            }
        }
        (judgement, before.steps + after.steps)
    }

    fn weigh(&self, feed: &Feed, before: &Outcome, after: &Outcome) -> Judgement {
        if let Some((incident, access)) =
            after.out_of_bounds().find(|(incident, access)| self.is_guarded(incident, access))
        {
            return self.blame(Fault::OutOfBounds(access.name.space), incident);
        }
        let first_out_of_bounds = before.out_of_bounds().next();
        match (&after.end, before.undefined_behaviour(), after.undefined_behaviour()) {
            (End::Stuck { reason, .. }, ..) => return Judgement::Unknown(reason.clone()),
            // Staying in bounds is all that was promised for this run.
            _ if self.has_guards() && first_out_of_bounds.is_some() => return Judgement::Agrees,
            (_, Some(incident), _) => return discard_for(incident),
            // A guard has to decide on that address.
            _ if self.has_guards() && before.has_blind_load => {
                return Judgement::Discarded("the original loads from an undefined address".into());
            }
            _ if self.promises.contains(&Promise::SameWithoutOverflow)
                && first_out_of_bounds.is_some() =>
            {
                return Judgement::Discarded("an access of the original is out of bounds".into());
            }
            _ if self.has_amul_overflow(before) => {
                return Judgement::Discarded("an `amul` overflows".into());
            }
            (_, _, Some(incident)) => {
                let kind =
                    incident.out_of_bounds.as_ref().map_or(Fault::UndefinedBehaviour, |access| {
                        Fault::OutOfBounds(access.name.space)
                    });
                return self.blame(kind, incident);
            }
            (End::OutOfSteps, ..) => {
                return Judgement::Unknown(
                    "the original ends, but the result's step budget ran out".into(),
                );
            }
            (End::Finished, ..) => {}
        }
        match self.compare(&feed.inputs, before, after) {
            Comparison::Same => Judgement::Agrees,
            Comparison::Undefined => {
                Judgement::Discarded("the original's result is undefined".into())
            }
            Comparison::Differs(Mismatch { space, mut message, .. }) => {
                if let Some(reason) = self.mismatched_memory(before, after) {
                    return Judgement::Unknown(reason);
                }
                // A load that strays only in the result is the likely cause.
                let stray = after.out_of_bounds().next().filter(|_| first_out_of_bounds.is_none());
                if let Some((incident, _)) = stray {
                    message += &format!("; the result's {}", incident.message);
                }
                let span = stray.map(|(incident, _)| self.after.shader[incident.instr].span);
                Judgement::Differs(Difference { kind: Fault::WrongValue(space), message, span })
            }
        }
    }

    /// Whether something is promised even of a run that is out of bounds.
    pub(super) fn has_guards(&self) -> bool {
        self.promises
            .iter()
            .any(|promise| matches!(promise, Promise::GuardsBuffers { .. } | Promise::GuardsImages))
    }

    fn blame(&self, kind: Fault, incident: &Incident) -> Judgement {
        let span = Some(self.after.shader[incident.instr].span);
        Judgement::Differs(Difference {
            kind,
            message: format!("the result's {}", incident.message),
            span,
        })
    }

    /// Whether a pass has promised that this access stays in bounds.
    fn is_guarded(&self, incident: &Incident, access: &MemoryAccess) -> bool {
        let instr = &self.after.shader[incident.instr];
        let base = instr.indices().number(Index::Base).max(0) as u64;
        // The pass assumes that each buffer can hold one access at offset 0.
        let is_buffer_access = Access::of(instr).is_some_and(|access| !access.is_variant)
            && access.size >= access.bytes + base;
        self.promises.iter().any(|promise| match (*promise, access.name.space) {
            (Promise::Printf { .. }, Space::Printf) => true,
            (Promise::GuardsImages, Space::Image) => !access.is_past_array,
            (Promise::GuardsBuffers { ubo, vulkan, .. }, Space::Ubo) => {
                ubo && is_buffer_access && !(vulkan && access.name == Name::only(Space::Ubo))
            }
            (Promise::GuardsBuffers { ssbo, .. }, Space::Ssbo) => ssbo && is_buffer_access,
            (Promise::GuardsBuffers { shared, .. }, Space::Shared) => {
                shared && is_buffer_access && self.after.shader.header.shared_size().is_some()
            }
            _ => false,
        })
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

    /// The other things that the original may rightly do, where it has a dot product, or a printf
    /// which is about to be lowered.
    fn other_readings(&self) -> Vec<Conventions> {
        let (own, mut readings) = (self.conventions, Vec::new());
        if self.before.ops().any(|op| matches!(op.action, Action::Alu(_, AluKind::Dot))) {
            readings.push(Conventions { lowers_dot_products: true, ..own });
        }
        if own.printf_size.is_some() {
            readings.extend([0, 1].map(|printf_margin| Conventions { printf_margin, ..own }));
            if self.promises.is_empty() {
                readings.push(Conventions { prints_doubles_as_floats: true, ..own });
            }
        }
        readings
    }

    /// Between two dumps, a driver may have moved data, as from uniforms to a UBO. Then the two sides
    /// see different inputs, and a difference means nothing.
    fn mismatched_memory(&self, before: &Outcome, after: &Outcome) -> Option<String> {
        let only_in = |own: &Outcome, other: &Outcome| {
            let is_interface =
                |name: &&Name| !matches!(name.space, Space::Shared | Space::Variable);
            own.memory
                .keys()
                .filter(is_interface)
                .filter(|name| !other.memory.contains_key(name))
                .cloned()
                .collect::<Vec<_>>()
        };
        let (lost, gained) = (only_in(before, after), only_in(after, before));
        let is_numbered = |name: &Name| name.is_buffer() || name.space == Space::Image;
        let is_move = |old: &Name, new: &Name| {
            old.space != new.space || (!is_numbered(old) && self.after.memory.interface.lacks(new))
        };
        let (old, new) = lost
            .iter()
            .find_map(|old| Some((old, gained.iter().find(|new| is_move(old, new))?)))?;
        self.promises.is_empty().then(|| format!("the first dump uses {old} and the second {new}, and nothing says how they correspond"))
    }
}

fn discard_for(incident: &Incident) -> Judgement {
    Judgement::Discarded(format!("the original's {}", incident.message))
}
