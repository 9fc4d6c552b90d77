//! Why a difference between two runs may mean nothing: it rests on a guess, on an op that only one side
//! has and nirlab does not know, or on data that has moved where nirlab cannot follow.

use crate::interp::moves::Styles;
use crate::interp::program::{Action, Address, Program, Slot, default_block_name, usual_state};
use crate::interp::{Name, Outcome, Pair, Space};
use crate::ir::{Index, IntrinsicOp, Shader, Stage, Storage, Variable};
use rustc_hash::FxHashSet;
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

    fn lone_op(&self, before: &Outcome, after: &Outcome) -> Option<String> {
        let lacks = |side: &Program, name: &str| {
            !side.has(|it| matches!(it, Action::Opaque(op) if &*op.name == name))
        };
        let sides = [(before, &self.after, "the original"), (after, &self.before, "the result")];
        let lone = sides.into_iter().find_map(|(run, other, side)| {
            let name = run.stand_ins.keys().find(|name| lacks(other, name))?;
            Some(format!("only {side} has `{name:.60}`, and nirlab has no semantics for it"))
        });
        let readings = |run: &Outcome| run.doubtful_calls.get("shader_clock").copied();
        lone.or_else(|| {
            (readings(before) != readings(after))
                .then(|| "the two sides do not read the clock equally often".into())
        })
    }

    fn unfollowed_move(&self, before: &Outcome, after: &Outcome) -> Option<String> {
        fn only_in<'a>(own: &'a Outcome, other: &'a Outcome) -> impl Iterator<Item = &'a Name> {
            let is_interface = |name: &&Name| {
                !matches!(name.space, Space::Shared | Space::Variable | Space::Event)
            };
            own.memory.keys().filter(is_interface).filter(|name| !other.memory.contains_key(name))
        }
        let [old_styles, new_styles] =
            [&self.before, &self.after].map(|side| Styles::of(&side.shader));
        let port =
            |name: &Name| self.after.memory.interface.ports.iter().find(|port| port.name == *name);
        let has_lost = |space: Space| only_in(before, after).any(|name| name.space == space);
        let is_foreign = |name: &&Name| match name.space {
            Space::System => !mentions(&self.before, name),
            Space::Uniform => match port(name) {
                Some(port) => {
                    !port.is_original && port.initial.is_none() && usual_state(port, None).is_none()
                }
                None => {
                    !old_styles.reaches(Space::Uniform)
                        || has_lost(Space::Uniform)
                            && new_styles.is_new_at(Space::Uniform, &old_styles)
                        || **name == default_block_name()
                }
            },
            Space::Input => port(name).is_some_and(|port| !port.is_original),
            Space::Output => {
                port(name).is_some_and(|port| !port.is_original) && has_lost(Space::Output)
            }
            Space::Value => has_lost(Space::Value) && !mentions(&self.before, name),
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
        let has_new_places =
            old.variables.values().filter(|it| is_varying(old, it.storage)).any(|variable| {
                let twin = new
                    .variables
                    .values()
                    .find(|twin| twin.name == variable.name && twin.storage == variable.storage);
                let slot =
                    |it: &Variable| it.location.as_ref().map(|location| location.slot.clone());
                twin.map_or(!is_lowered, |twin| slot(twin) != slot(variable))
            });
        self.changed_varying().filter(|_| {
            has_new_places || is_announced("inputs_read") || is_announced("outputs_written")
        })
    }

    /// Says so if the two do not read and write the same of what passes between stages.
    pub(crate) fn changed_varying(&self) -> Option<String> {
        let [old, new] = [&self.before, &self.after].map(|side| varyings(&side.shader));
        let is_comparable = old
            .iter()
            .chain(&new)
            .map(|(is_lowered, ..)| is_lowered)
            .collect::<FxHashSet<_>>()
            .len()
            < 2;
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

/// Whether each is lowered, its name, and the op and component that reach it.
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
        if let Some((Slot(prefix, number), _)) =
            Slot::of(instr).zip(instr.io_storage().filter(|&it| is_varying(shader, it)))
            && !prefix.ends_with("POS")
        {
            let count = instr
                .srcs
                .first()
                .filter(|_| !instr.has_value())
                .map_or(instr.shape(), |&src| shader.shape_of(src))
                .components;
            let written = (0..count).filter(|component| instr.write_mask() >> component & 1 == 1);
            let first = instr.indices().number(Index::Component);
            found.extend(written.map(|component| {
                (true, format!("{prefix}{number}"), (instr.name(), first + i64::from(component)))
            }));
        }
    }
    found
}

/// Whether a program has an op for a system value or a value from outside, even if this run missed it.
fn mentions(program: &Program, name: &Name) -> bool {
    let key = name.key_text();
    let name = &Name::word(name.space, key.split(' ').next().unwrap_or_default());
    program.memory.system_values.values().any(|own| own == name)
        || program.memory.stage.synonyms.contains_key(name)
            && program.has(|it| matches!(it, Action::FragCoord { .. }))
        || program.has(|it| matches!(it, Action::Load(Address::Named(own)) if own == name))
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
