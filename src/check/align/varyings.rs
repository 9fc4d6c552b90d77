//! The linker changes two stages at once, so neither stays the same by itself. What rests on a varying is
//! then in doubt, and all else is compared as ever.

use super::pair::Pair;
use crate::check::terms::Terms;
use crate::interp::program::{IoSlot, Port, Program};
use crate::interp::{Name, Space};
use crate::ir::{Index, Location, Shader, Storage, Variable};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// The rasterizer reads the position, so no linker may touch it.
const POSITION: &str = "VARYING_SLOT_POS";

impl Pair {
    /// Why the varyings are in doubt, if the other stage has changed too.
    pub(in crate::check) fn linking(&self) -> Option<String> {
        const ALONE: &str = "one stage alone cannot show whether that is right";
        if self.terms.label.contains(Terms::MOVED_CODE) {
            return Some(format!("the linker has moved code between stages, and {ALONE}"));
        }
        if self.are_dumps && self.has_met_other_stage() {
            return Some(format!(
                "the driver has linked the stages without printing that, and {ALONE}"
            ));
        }
        (Terms::is_linker(&self.terms.label) || self.are_dumps && self.shows_linking())
            .then_some(())?;
        let [old, new] = [&self.before, &self.after].map(|side| varyings(&side.shader));
        let mut styles = old.iter().chain(&new).map(|(is_lowered, ..)| is_lowered);
        let is_comparable = styles.next().is_none_or(|first| styles.all(|other| other == first));
        let (_, name, _) = old.symmetric_difference(&new).next().filter(|_| is_comparable)?;
        Some(format!(
            "the two do not use {name} alike, as when the linker moves code between stages, and {ALONE}"
        ))
    }

    /// Vulkan drivers note the neighbouring stages in the header just before they link.
    fn has_met_other_stage(&self) -> bool {
        let [old, new] = [&self.before, &self.after].map(|side| &side.shader.header);
        let is_new = |key| old.get(key).is_none() && new.get(key).is_some();
        self.terms.driver().is_some() && (is_new("next_stage") || is_new("prev_stage"))
    }

    /// Whether the declarations or the header show the linker's hand.
    fn shows_linking(&self) -> bool {
        let [old, new] = [&self.before.shader, &self.after.shader];
        let is_announced =
            |key| old.header.get(key).zip(new.header.get(key)).is_some_and(|(old, new)| old != new);
        let is_lowered = new.code().any(|(_, instr)| {
            instr.io_storage().is_some_and(|storage| storage != Storage::Uniform)
        });
        // A vector that is split into scalars leaves its name to one of them.
        let lies_within = |part: &Variable, whole: &Variable| {
            let [part, whole] = [part, whole].map(|it| it.location.as_ref());
            let [part, whole] = [part, whole].map(|it| it.map(Location::slot_and_components));
            part == whole
                || part.zip(whole).is_some_and(|((slot, own), (old_slot, old))| {
                    slot == old_slot && own.iter().all(|at| old.iter().any(|old| old == at))
                })
        };
        let twins: FxHashMap<_, _> =
            new.variables.values().rev().map(|it| ((&it.name, it.storage), it)).collect();
        let has_new_places =
            old.variables.values().filter(|it| old.header.is_varying(it.storage)).any(|variable| {
                let twin = twins.get(&(&variable.name, variable.storage));
                twin.map_or(!is_lowered, |twin| !lies_within(twin, variable))
            });
        has_new_places || is_announced("inputs_read") || is_announced("outputs_written")
    }
}

impl Program {
    /// Tells of a piece of memory whether it passes from one stage to the next, so that the linker may change it.
    pub(in crate::check) fn linked_memory(&self) -> impl Fn(&Name) -> bool {
        let is_position =
            |port: &&Port| port.slot.as_ref().is_some_and(|slot| &*slot.0 == POSITION);
        let positions: Vec<_> =
            self.memory.interface.ports.iter().filter(is_position).map(|port| &port.name).collect();
        move |name| {
            let storage = match name.space {
                Space::Input => Storage::ShaderIn,
                Space::Output => Storage::ShaderOut,
                _ => return false,
            };
            self.shader.header.is_varying(storage)
                && !name.key_text().starts_with(POSITION)
                && !positions.contains(&&name.stem())
        }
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
        for variable in variables.filter(|variable| shader.header.is_varying(variable.storage)) {
            let slot = variable.location.as_ref().map_or("", |location| &location.slot);
            if !slot.starts_with(POSITION) {
                found.insert((false, format!("`{}` at {slot}", variable.name), ("", 0)));
            }
        }
        if let Some((IoSlot(prefix, number), _)) =
            IoSlot::of(instr).zip(instr.io_storage().filter(|&it| shader.header.is_varying(it)))
            && &*prefix != POSITION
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
