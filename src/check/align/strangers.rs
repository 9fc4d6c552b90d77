//! Memory that only the second side uses, and into which a driver may have moved data.

use super::pair::Pair;
use super::styles::Styles;
use crate::interp::program::{Action, Address, IoSlot, Program};
use crate::interp::{Name, Outcome, Space};
use crate::ir::{Shader, Storage, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Strangers {
    /// With the original's results that the second side may have written there instead.
    pub names: FxHashSet<Name>,
    pub reason: String,
}

impl Pair {
    pub(in crate::check) fn strangers(
        &self,
        before: &Outcome,
        after: &Outcome,
    ) -> Option<Strangers> {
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
        let is_mentioned =
            |name: &Name| mentioned.contains(name) || mentioned.contains(&name.stem());
        let driver_ubos = driver_ubos(&self.before.shader, &self.after.shader);
        let is_word = |name: &Name| name.key_text().starts_with(IoSlot::WORD);
        let is_foreign = |name: &&Name| match name.space {
            // The vertex id counts from it, whatever it is.
            Space::System if self.terms.driver().is_some() && name.key_text() == "first_vertex" => {
                false
            }
            Space::System => !is_mentioned(name) && !name.is_dispatch_base(),
            Space::Uniform => match port(name) {
                Some(port) => !port.is_original && port.initial.is_none() && !port.is_y_transform(),
                None => {
                    !old_styles.reaches(Space::Uniform)
                        || has_lost(Space::Uniform)
                            && new_styles.is_new_at(Space::Uniform, &old_styles)
                        || **name == Name::default_block()
                }
            },
            Space::Input => port(name).is_some_and(|port| !port.is_original),
            Space::Output if is_word(name) => !before.memory.keys().any(is_word),
            Space::Output => {
                port(name).is_some_and(|port| !port.is_original) && has_lost(Space::Output)
            }
            Space::Ubo if driver_ubos.contains(name) => true,
            Space::Value => has_lost(Space::Value) && !is_mentioned(name),
            space => {
                new_styles.is_new_at(space, &old_styles)
                    && (has_lost(space) || !old_styles.reaches(space))
            }
        };
        let new = only_in(after, before).find(is_foreign)?;
        let old = only_in(before, after)
            .find(|old| old.space == new.space)
            .or_else(|| only_in(before, after).next());
        let reason = match old {
            Some(old) => format!(
                "the first dump uses {old} and the second {new}, and nothing says how they correspond"
            ),
            None => format!(
                "only the second dump uses {new}, and nothing says what a driver puts there"
            ),
        };
        let mut names: FxHashSet<_> = only_in(after, before).filter(is_foreign).cloned().collect();
        if after.results().any(|name| names.contains(name)) {
            names.extend(only_in(before, after).cloned());
        }
        Some(Strangers { names, reason })
    }
}

/// The UBOs that a driver has added for values of its own. No source can start a name with `$`.
fn driver_ubos(before: &Shader, after: &Shader) -> Vec<Name> {
    let is_own = |it: &&Variable| it.storage == Storage::Ubo && it.name.starts_with('$');
    let known: FxHashSet<_> = before.variables.values().filter(is_own).map(|it| &it.name).collect();
    let added = after.variables.values().filter(is_own).filter(|it| !known.contains(&it.name));
    let place = |it: &Variable| Some(it.location.as_ref()?.driver_location.into());
    added.filter_map(place).map(|index| Name::number(Space::Ubo, index)).collect()
}

/// The system values and the values from outside that a program can read, even if a run misses them.
pub(super) fn mentioned(program: &Program) -> FxHashSet<&Name> {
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
