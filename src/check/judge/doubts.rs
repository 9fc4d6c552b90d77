//! What nirlab does not know about a pair, and which of the differing results rest on that.

use super::compare::{Place, Spot};
use super::hearing::{Evidence, Hearing};
use crate::check::align::Pair;
use crate::check::drivers::definitions;
use crate::interp::doubts::{DoubtSources, RACE};
use crate::interp::machine::RunSettings;
use crate::interp::program::{Action, Address, Op, Program, format_of};
use crate::interp::{Name, Outcome, Space};
use crate::ir::{Guess, InstrId, IntrinsicOp, Text};
use crate::limits;
use crate::semantics::Doubt;
use rustc_hash::{FxHashMap, FxHashSet};

/// Each reason has a doubt of its own, which is greater than those before it.
#[derive(Default)]
pub struct Doubts<'a> {
    reasons: Vec<String>,
    /// Up to this one, they are ops without a meaning that both sides call alike.
    pub alike: Doubt,
    instrs: [FxHashMap<InstrId, Doubt>; 2],
    memory: Vec<(NameTest<'a>, Doubt)>,
}

type NameTest<'a> = Box<dyn Fn(&Name) -> bool + 'a>;

impl<'a> Doubts<'a> {
    pub fn of(pair: &'a Pair, runs: [&Outcome; 2], seed: u32) -> Self {
        let mut doubts = Self::default();
        doubts.add_unknown_ops(pair, runs);
        if pair.are_dumps {
            doubts.add_guesses(pair);
            doubts.add_driver_state(pair, runs, seed);
        }
        if let Some(reason) = pair.linking() {
            doubts.add_memory(reason, pair.after.linked_memory());
        }
        doubts
    }

    pub fn reason(&self, doubt: Doubt) -> Option<&str> {
        self.reasons.get(usize::from(doubt.0).checked_sub(usize::from(RACE.0) + 1)?).map(|it| &**it)
    }

    /// The last reasons share the greatest doubt, if there are too many.
    fn add(&mut self, reason: String) -> Doubt {
        if self.reasons.len() < usize::from(u8::MAX - RACE.0) {
            self.reasons.push(reason);
        }
        Doubt(RACE.0 + self.reasons.len() as u8)
    }

    fn add_memory(&mut self, reason: String, is_meant: impl Fn(&Name) -> bool + 'a) {
        let doubt = self.add(reason);
        self.memory.push((Box::new(is_meant), doubt));
    }

    fn add_ops(&mut self, pair: &Pair, reason: String, is_meant: impl Fn(usize, &Op) -> bool) {
        let doubt = self.add(reason);
        for side in [0, 1] {
            let ops = pair.side(side == 1).ops().filter(|op| is_meant(side, op));
            self.instrs[side].extend(ops.map(|op| (op.id, doubt)));
        }
    }

    /// An op without a meaning is some function of its operands.
    fn add_unknown_ops(&mut self, pair: &Pair, runs: [&Outcome; 2]) {
        let mut by_name: FxHashMap<&Text, Doubt> = FxHashMap::default();
        for wants_alike in [true, false] {
            for (name, own) in runs.iter().flat_map(|run| &run.stand_ins) {
                let calls = runs.map(|run| run.stand_ins.get(name).map(|it| &it.calls));
                let is_alike = matches!(calls, [Some(old), Some(new)] if new.is_subset(old) && (old.is_subset(new) || !own.has_effect));
                if is_alike != wants_alike
                    || is_alike && own.is_driver_input
                    || by_name.contains_key(name)
                {
                    continue;
                }
                let reason = match calls {
                    [None, _] => format!(
                        "only the result has `{name:.60}`, and nirlab has no semantics for it"
                    ),
                    [_, None] => format!(
                        "only the original has `{name:.60}`, and nirlab has no semantics for it"
                    ),
                    _ if is_alike => format!(
                        "a difference depends on what `{name:.60}` does, and nirlab has no semantics for it"
                    ),
                    _ => format!(
                        "the two sides do not call `{name:.60}` alike, and nirlab has no semantics for it"
                    ),
                };
                let advice = definitions::advice([&pair.after.shader, &pair.before.shader], name);
                by_name.insert(name, self.add(reason + &advice));
            }
            if wants_alike {
                self.alike = Doubt(RACE.0 + self.reasons.len() as u8);
            }
        }
        for side in [0, 1] {
            self.instrs[side].extend(pair.side(side == 1).ops().filter_map(
                |op| match &op.action {
                    Action::Opaque(opaque) => Some((op.id, *by_name.get(&opaque.name)?)),
                    _ => None,
                },
            ));
        }
        let [old, new] = runs.map(|run| run.call_sums.get(IntrinsicOp::ShaderClock.name()));
        if old != new {
            let reason = "the two sides do not read the clock equally often".into();
            self.add_ops(pair, reason, |_, op| matches!(op.action, Action::Clock));
        }
    }

    /// What a dump leaves out, and only one side depends on.
    fn add_guesses(&mut self, pair: &'a Pair) {
        for (space, guess) in &pair.moves.layouts.open_guesses {
            self.add_memory(guess.clone(), move |name| name.space == *space);
        }
        for (side, variables) in pair.moves.rounded.iter().enumerate() {
            let Some(&first) = variables.first() else { continue };
            let (shader, variables) =
                (&pair.side(side == 1).shader, FxHashSet::from_iter(variables));
            let is_rounded =
                |value| shader.deref_variable(value).is_some_and(|id| variables.contains(&id));
            let reason = Guess::Initializer(&shader.variables[first]).to_string();
            self.add_ops(pair, reason, |own, op| {
                own == side
                    && shader[op.id].deref().is_none()
                    && shader[op.id].reads_any(is_rounded)
            });
        }
    }

    /// What only the driver knows.
    fn add_driver_state(&mut self, pair: &'a Pair, [before, after]: [&Outcome; 2], seed: u32) {
        if let Some(strangers) = pair.strangers(before, after) {
            self.add_memory(strangers.reason, move |name| strangers.names.contains(name));
        }
        if let Some((spaces, reason)) = pair.settlement.doubt {
            self.add_memory(reason.into(), |name| spaces.contains(&name.space));
        }
        let ports = &pair.after.memory.interface.ports;
        // A driver may count pixels from another point than the shader does, and mend that in the same step.
        let header = &pair.after.shader.header;
        let has_own_origin = header.get("pixel_center_integer") == Some("true")
            || reads_sample_position(&pair.after);
        if ports.iter().any(|port| port.is_y_transform()) && (seed % 2 == 1 || has_own_origin) {
            let reason = "a result changes with the driver's y transform, and the dump does not say where the driver has its origin".into();
            self.add_memory(reason, move |name| {
                name.space == Space::System && has_own_origin
                    || ports.iter().any(|it| it.name == *name && it.is_y_transform())
            });
        }
        let narrowed: FxHashSet<_> = ports
            .iter()
            .filter(|port| port.id.is_none() && port.variable.is_mediump())
            .map(|port| &port.name)
            .collect();
        if ports.iter().any(|port| {
            !port.is_original && port.variable.ty.numeric().is_some_and(|it| it.bits == 16)
        }) && !narrowed.is_empty()
        {
            let reason = "a `mediump` variable has 16 bits only in the result, and nirlab does not convert those".into();
            self.add_memory(reason, move |name| narrowed.contains(&name.stem()));
        }
        let [old, new] = [&pair.before, &pair.after].map(|side| {
            side.shader
                .code()
                .filter_map(|(_, access)| format_of(&side.shader, access))
                .collect::<FxHashSet<_>>()
        });
        if let Some(format) = new.difference(&old).min() {
            let reason = format!(
                "only the result takes an image for `{format:.60}`, and nirlab does not know how its bytes lie"
            );
            self.add_memory(reason, |name| name.space == Space::Image);
        }
        let is_attachment =
            |it: &Action| matches!(it, Action::Load(Address::Image(image)) if image.is_attachment);
        if pair.before.has(is_attachment) != pair.after.has(is_attachment) {
            let reason = "only one side reads an input attachment, and nirlab does not know where the other finds it".into();
            self.add_ops(pair, reason, |_, op| is_attachment(&op.action));
        }
        if computes_with_barycentrics(&pair.after) {
            let reason =
                "the result computes with barycentric coordinates, which nirlab does not model"
                    .into();
            self.add_ops(pair, reason, |_, op| matches!(op.action, Action::Barycentric(_)));
        }
    }

    fn of_memory(&self, name: &Name) -> Doubt {
        self.memory
            .iter()
            .rev()
            .find(|(is_meant, _)| is_meant(name))
            .map_or(Doubt::NONE, |(_, doubt)| *doubt)
    }
}

impl Hearing<'_, '_> {
    /// Runs both sides again, and returns what each spot rests on.
    pub(super) fn follow(
        &mut self,
        doubts: &Doubts,
        evidence: &Evidence,
        minds_floats: bool,
    ) -> Vec<Doubt> {
        let racy_words = &evidence.runs[0].racy_words;
        if doubts.reasons.is_empty() && racy_words.is_empty() && !minds_floats {
            return vec![Doubt::NONE; evidence.spots.len()];
        }
        let memory = |name: &Name| doubts.of_memory(name);
        let runs = [0, 1].map(|side| {
            let sources = DoubtSources {
                instrs: doubts.instrs[side].clone(),
                memory: &memory,
                racy_words,
                minds_floats,
            };
            let usual = if side == 0 { self.pair.strict(false, 0) } else { evidence.settings };
            // Following doubts counts as steps too.
            let max_steps =
                evidence.runs[side].steps.saturating_mul(20).min(2 * limits::STEPS) + 10_000;
            let max_steps = if evidence.runs[side].is_endless() {
                max_steps.min(100_000 + 20 * evidence.runs[0].steps)
            } else {
                max_steps
            };
            self.run(side == 1, RunSettings { doubts: Some(&sources), max_steps, ..usual })
        });
        let has_followed = |side: usize| runs[side].end == evidence.runs[side].end;
        if !has_followed(0) || !has_followed(1) && !evidence.runs[1].is_endless() {
            // Then any result may rest on any of the doubts.
            let greatest = if doubts.reasons.is_empty() {
                Doubt::NONE
            } else {
                Doubt(RACE.0 + doubts.reasons.len() as u8)
            };
            return vec![greatest; evidence.spots.len()];
        }
        let of_spot = |spot: &Spot| {
            let own = [0, 1]
                .map(|side| doubt_at(spot, side, &runs[side]))
                .into_iter()
                .fold(Doubt::NONE, Doubt::max);
            match &spot.place {
                Place::Memory(name, start) if racy_words.contains(&(name.clone(), start / 4)) => {
                    own.max(RACE)
                }
                Place::Memory(name, _) => own.max(doubts.of_memory(name)),
                _ => own,
            }
        };
        evidence.spots.iter().map(of_spot).collect()
    }
}

fn doubt_at(spot: &Spot, side: usize, run: &Outcome) -> Doubt {
    match spot.place {
        Place::Memory(ref name, start) => (0..spot.element.bytes())
            .map(|byte| run.doubted.at(name, run.memory.get(name), start.wrapping_add(byte)))
            .fold(Doubt::NONE, Doubt::max),
        Place::Value { positions, component, .. } => run
            .values
            .get(positions[side])
            .map_or(Doubt::NONE, |(_, value)| value.component(component).doubt),
        Place::Discard(_) => run.doubted.ending,
        Place::Format(..) => Doubt::NONE,
        Place::Incident(instr) if side == 1 => run
            .incidents
            .iter()
            .filter(|it| it.instr == instr)
            .map(|it| it.doubt)
            .fold(Doubt::NONE, Doubt::max),
        Place::Incident(_) | Place::Course => run.doubted.course,
    }
}

/// nirlab's barycentrics are only tokens, so arithmetic on them means nothing.
fn computes_with_barycentrics(program: &Program) -> bool {
    let tokens: FxHashSet<_> = program
        .ops()
        .filter(|op| matches!(op.action, Action::Barycentric(_)))
        .map(|op| op.id)
        .collect();
    let mut computing = program.ops().filter(|op| {
        matches!(op.action, Action::Alu(_) | Action::Move(_) | Action::Cross(_) | Action::Opaque(_))
    });
    computing.any(|op| program.shader[op.id].reads_any(|value| tokens.contains(&value)))
}

fn reads_sample_position(program: &Program) -> bool {
    let is_position = |name: &Name| *name == Name::word(Space::System, "sample_pos");
    program.memory.system_values.values().any(is_position)
        || program.shader.code().any(|(_, it)| it.name().starts_with("load_sample_pos"))
}
