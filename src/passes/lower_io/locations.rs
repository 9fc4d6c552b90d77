//! Gives each input, output and uniform its driver location.

use crate::ir::*;
use la_arena::ArenaMap;
use rustc_hash::FxHashSet;

pub struct Located {
    pub io: IoVariable,
    /// What its location counts.
    pub unit: Packing,
}

/// Each variable's place, or why it has none.
#[derive(Default)]
pub struct Locations(ArenaMap<VarId, Result<Located, Refusal>>);

impl Locations {
    pub fn assign(
        shader: &mut Shader,
        journal: &mut Journal,
        layout: &Layout,
        unit: Packing,
    ) -> Self {
        let (mut locations, mut guessed) = (Self::default(), FxHashSet::default());
        for (storage, field) in IO_TOTALS {
            let variables: Vec<_> = shader
                .globals
                .iter()
                .copied()
                .filter(|&id| shader.variables[id].storage == storage)
                .collect();
            if variables.is_empty() {
                continue;
            } else if is_partly_lowered(shader, storage) {
                let kept = locations.keep(shader, layout, storage, &variables, unit);
                let aside = if kept == unit {
                    String::new()
                } else {
                    format!(", and go on counting {kept}")
                };
                journal.warn(
                    None,
                    format!(
                        "the dump has already lowered some {field}, so their locations stay{aside}"
                    ),
                );
            } else {
                let total = locations.lay_out(shader, journal, layout, &variables, unit);
                set_total(&mut shader.header, journal, field, total);
            }
            for &id in &variables {
                for guess in layout.guesses_in(&shader.variables[id].ty, &mut guessed) {
                    journal.warn(None, Guess::Members(guess).to_string());
                }
            }
        }
        locations
    }

    pub fn get(&self, variable: VarId) -> Result<&Located, Refusal> {
        self.0
            .get(variable)
            .ok_or("its variable is no input, output or uniform")?
            .as_ref()
            .map_err(String::clone)
    }

    /// Takes the locations as they are, and returns what they count. One mode never has two units.
    fn keep(
        &mut self,
        shader: &Shader,
        layout: &Layout,
        storage: Storage,
        variables: &[VarId],
        wanted: Packing,
    ) -> Packing {
        let all: Vec<_> = variables
            .iter()
            .map(|&id| IoVariable::of(shader, layout, &shader.variables[id]))
            .collect();
        let unit = shader.io_unit(storage, &Vec::from_iter(&all)).unwrap_or(wanted);
        for (&id, io) in variables.iter().zip(all) {
            let has_location = shader.variables[id].location.is_some();
            self.0.insert(
                id,
                if has_location {
                    Located::new(layout, io, unit)
                } else {
                    Err("the variable has no location".into())
                },
            );
        }
        unit
    }

    /// Lays variables out from 0, in order of declaration, and returns the room that they take.
    fn lay_out(
        &mut self,
        shader: &mut Shader,
        journal: &mut Journal,
        layout: &Layout,
        variables: &[VarId],
        unit: Packing,
    ) -> u32 {
        let mut next = 0_u32;
        for &id in variables {
            let io = IoVariable::of(shader, layout, &shader.variables[id]);
            let (size, variable) = (io.size(unit), &mut shader.variables[id]);
            let located = Located::new(layout, IoVariable { start: next.into(), ..io }, unit);
            let remark = match &located {
                Ok(_) => format!("`{}` starts at {next} and takes {size}", variable.title()),
                Err(reason) => format!("`{}` gets no room: {reason}", variable.title()),
            };
            if located.is_err() {
                journal.warn(None, &remark);
            } else if !variable.is_declared() {
                journal.warn(None, format!("{remark}; it is not declared, so it comes last"));
            }
            let location = variable.location.get_or_insert(Location {
                slot: "~0".into(),
                driver_location: 0,
                binding: 0,
            });
            if location.driver_location != next {
                location.driver_location = next;
                journal.remark(remark);
                journal.stamp(Entity::Var(id), Entity::Var(id));
            }
            next += if located.is_ok() { size as u32 } else { 0 };
            self.0.insert(id, located);
        }
        next
    }
}

impl Located {
    fn new(layout: &Layout, io: IoVariable, unit: Packing) -> Result<Self, Refusal> {
        match layout.unknown(&io.ty) {
            Some(reason) => Err(reason.into()),
            None if io.start + io.size(unit) > i32::MAX.into() => {
                Err(format!("a `{}` is too large to have a location", io.ty))
            }
            None => Ok(Self { io, unit }),
        }
    }
}

/// Whether code already reaches these variables by number, so that their locations must not move.
fn is_partly_lowered(shader: &Shader, storage: Storage) -> bool {
    let has_moved_to_ubo = storage == Storage::Uniform
        && shader.header.get("first_ubo_is_default_ubo") == Some("true");
    has_moved_to_ubo || shader.code().any(|(_, instr)| instr.io_storage() == Some(storage))
}

fn set_total(header: &mut Header, journal: &mut Journal, field: &str, total: u32) {
    // A fragment has no header to keep up to date.
    if !header.fields.is_empty() && header.nonzero(field).unwrap_or(0) != u64::from(total) {
        journal.remark("count the slots: the header says how many the variables of each mode take");
        journal.stamp(Entity::Header, Entity::Header);
        header.set_total(field, total);
    }
}
