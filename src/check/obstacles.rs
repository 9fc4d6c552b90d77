//! Why a difference between two runs may mean nothing: it rests on a guess, on an op that only one side
//! has and nirlab does not know, or on data that has moved where nirlab cannot follow.

use super::align::Styles;
use super::pair::Pair;
use crate::interp::program::{Action, Address, IoSlot, Program};
use crate::interp::{Name, Outcome, Space};
use crate::ir::{Index, IntrinsicOp, Shader, Stage, Storage, Variable};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

impl Pair {
    pub(crate) fn obstacle(&self, before: &Outcome, after: &Outcome) -> Option<String> {
        let between_dumps = || {
            let unfollowed =
                || self.moves.open_guess.clone().or_else(|| self.unfollowed_move(before, after));
            self.linking().or_else(|| own_interpolation(&self.after)).or_else(unfollowed)
        };
        self.lone_op(before, after)
            .or_else(|| self.promises.is_empty().then(between_dumps).flatten())
    }

    /// An unknown op may do more than give its value. That is no matter if both sides call it alike.
    pub(super) fn doubt(&self, before: &Outcome, after: &Outcome) -> Option<String> {
        let names = before.doubtful_calls.keys().chain(after.doubtful_calls.keys());
        let mut unknown =
            names.filter(|name| IntrinsicOp::named(name) != Some(IntrinsicOp::ShaderClock));
        let name = unknown
            .find(|name| before.doubtful_calls.get(*name) != after.doubtful_calls.get(*name))?;
        Some(format!(
            "the two sides do not call `{name:.60}` alike, and nirlab does not know whether that matters"
        ))
    }

    /// An op without a meaning that only one side has.
    fn lone_op(&self, before: &Outcome, after: &Outcome) -> Option<String> {
        let sides = [(before, &self.after, "the original"), (after, &self.before, "the result")];
        let lone = sides.into_iter().find_map(|(run, other, side)| {
            let others = other.ops().filter_map(|op| match &op.action {
                Action::Opaque(opaque) => Some(&opaque.name),
                _ => None,
            });
            let others: FxHashSet<_> = others.collect();
            let name = run.stand_ins.keys().find(|name| !others.contains(name))?;
            Some(format!("only {side} has `{name:.60}`, and nirlab has no semantics for it"))
        });
        let readings = |run: &Outcome| run.doubtful_calls.get("shader_clock").copied();
        lone.or_else(|| {
            (readings(before) != readings(after))
                .then(|| "the two sides do not read the clock equally often".into())
        })
    }

    /// Memory that only the second side uses, and into which a driver may have moved data.
    fn unfollowed_move(&self, before: &Outcome, after: &Outcome) -> Option<String> {
        fn only_in<'a>(own: &'a Outcome, other: &'a Outcome) -> impl Iterator<Item = &'a Name> {
            let is_interface = |name: &&Name| {
                !matches!(name.space, Space::Shared | Space::Variable | Space::Event)
            };
            own.memory.keys().filter(is_interface).filter(|name| !other.memory.contains_key(name))
        }
        let [old_styles, new_styles] =
            [&self.before, &self.after].map(|side| Styles::of(&side.shader));
        let ports = self.after.memory.interface.ports.iter().rev();
        let ports: FxHashMap<_, _> = ports.map(|port| (&port.name, port)).collect();
        let lost: FxHashSet<_> = only_in(before, after).map(|name| name.space).collect();
        let (port, has_lost) = (|name: &Name| ports.get(name), |space| lost.contains(&space));
        let mentioned = mentioned(&self.before);
        let is_mentioned = |name: &Name| {
            // A neighbour's copy has words after its name.
            let key = name.key_text();
            mentioned.contains(&Name::word(name.space, key.split(' ').next().unwrap_or_default()))
        };
        let is_foreign = |name: &&Name| match name.space {
            Space::System => !is_mentioned(name),
            Space::Uniform => match port(name) {
                Some(port) => {
                    !port.is_original && port.initial.is_none() && port.usual_state(None).is_none()
                }
                None => {
                    !old_styles.reaches(Space::Uniform)
                        || has_lost(Space::Uniform)
                            && new_styles.is_new_at(Space::Uniform, &old_styles)
                        || **name == Name::default_block()
                }
            },
            Space::Input => port(name).is_some_and(|port| !port.is_original),
            Space::Output => {
                port(name).is_some_and(|port| !port.is_original) && has_lost(Space::Output)
            }
            Space::Value => has_lost(Space::Value) && !is_mentioned(name),
            space => {
                new_styles.is_new_at(space, &old_styles)
                    && (has_lost(space) || !old_styles.reaches(space))
            }
        };
        let new = only_in(after, before).find(is_foreign)?;
        let mut lost = only_in(before, after);
        let old = only_in(before, after).find(|old| old.space == new.space).or_else(|| lost.next());
        Some(match old {
            Some(old) => format!(
                "the first dump uses {old} and the second {new}, and nothing says how they correspond"
            ),
            None => format!(
                "only the second dump uses {new}, and nothing says what a driver puts there"
            ),
        })
    }

    /// The linker changes two stages at once, so neither stays the same by itself. It shows in the
    /// declarations or in the header.
    fn linking(&self) -> Option<String> {
        let [old, new] = [&self.before.shader, &self.after.shader];
        let is_announced =
            |key| old.header.get(key).zip(new.header.get(key)).is_some_and(|(old, new)| old != new);
        let is_lowered = new.code().any(|(_, instr)| {
            instr.io_storage().is_some_and(|storage| storage != Storage::Uniform)
        });
        let slot = |it: &Variable| it.location.as_ref().map(|location| location.slot.clone());
        let twins: FxHashMap<_, _> =
            new.variables.values().rev().map(|it| ((&it.name, it.storage), it)).collect();
        let has_new_places =
            old.variables.values().filter(|it| is_varying(old, it.storage)).any(|variable| {
                let twin = twins.get(&(&variable.name, variable.storage));
                twin.map_or(!is_lowered, |twin| slot(twin) != slot(variable))
            });
        self.changed_varying().filter(|_| {
            has_new_places || is_announced("inputs_read") || is_announced("outputs_written")
        })
    }

    /// Names a varying that the two sides do not use alike, if there is one.
    pub(crate) fn changed_varying(&self) -> Option<String> {
        let [old, new] = [&self.before, &self.after].map(|side| varyings(&side.shader));
        let styles: FxHashSet<_> =
            old.iter().chain(&new).map(|(is_lowered, ..)| is_lowered).collect();
        let is_comparable = styles.len() < 2;
        let (_, name, _) = old.symmetric_difference(&new).next().filter(|_| is_comparable)?;
        Some(format!(
            "the two do not use {name} alike, as when the linker moves code between stages, and one stage alone cannot show whether that is right"
        ))
    }
}

fn is_varying(shader: &Shader, storage: Storage) -> bool {
    match (storage, shader.header.stage()) {
        (Storage::ShaderIn, Some(stage)) => stage != Stage::Vertex,
        (Storage::ShaderOut, Some(stage)) => stage != Stage::Fragment,
        _ => false,
    }
}

/// The varyings that a shader uses. Each has whether it is lowered, its name, and the op and component
/// that reach it.
fn varyings(shader: &Shader) -> BTreeSet<(bool, String, (&str, i64))> {
    let mut found = BTreeSet::new();
    for (_, instr) in shader.code().filter(|(_, instr)| instr.class().is_some()) {
        let variables = instr
            .srcs
            .iter()
            .filter_map(|src| Some(&shader.variables[shader.deref_variable(src.value)?]));
        for variable in variables.filter(|variable| is_varying(shader, variable.storage)) {
            let slot = variable.location.as_ref().map_or("", |location| &location.slot);
            // The rasterizer reads the position, so no linker may touch it.
            if !slot.starts_with("VARYING_SLOT_POS") {
                found.insert((false, format!("`{}` at {slot}", variable.name), ("", 0)));
            }
        }
        if let Some((IoSlot(prefix, number), _)) =
            IoSlot::of(instr).zip(instr.io_storage().filter(|&it| is_varying(shader, it)))
            && !prefix.ends_with("POS")
        {
            let stored = instr.srcs.first().filter(|_| !instr.has_value());
            let count = stored.map_or(instr.shape(), |&src| shader.shape_of(src)).components;
            let written = (0..count).filter(|component| instr.write_mask() >> component & 1 == 1);
            let first = instr.indices().number(Index::Component);
            found.extend(written.map(|component| {
                (true, format!("{prefix}{number}"), (instr.name(), first + i64::from(component)))
            }));
        }
    }
    found
}

/// The system values and the values from outside that a program can read, even if a run misses them.
fn mentioned(program: &Program) -> FxHashSet<&Name> {
    let mut names: FxHashSet<_> = program.memory.system_values.values().collect();
    if program.has(|it| matches!(it, Action::FragCoord { .. })) {
        names.extend(program.memory.stage.synonyms.keys());
    }
    for op in program.ops() {
        if let Action::Load(Address::Named(name)) = &op.action {
            names.insert(name);
        }
    }
    names
}

/// nirlab's barycentrics are only tokens, so arithmetic on them means nothing.
fn own_interpolation(program: &Program) -> Option<String> {
    let tokens: FxHashSet<_> = program
        .ops()
        .filter(|op| matches!(op.action, Action::Barycentric(_)))
        .map(|op| op.id)
        .collect();
    let mut computing = program.ops().filter(|op| {
        matches!(op.action, Action::Alu(_) | Action::Move(_) | Action::Cross(_) | Action::Opaque(_))
    });
    computing.any(|op| program.shader[op.id].reads_any(|value| tokens.contains(&value))).then(
        || "the result computes with barycentric coordinates, which nirlab does not model".into(),
    )
}
