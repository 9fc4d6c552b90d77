//! Finds the inputs whose names match nothing. With a mistyped name, a run would silently be about other values.

use super::pair::Pair;
use super::strangers::mentioned;
use super::styles::{Styles, selector};
use crate::analysis::OffsetSum;
use crate::interp::program::{Action, Address, IoTarget, Program};
use crate::interp::{Inputs, InputsError, Key, Name, Space};
use crate::ir::*;
use rustc_hash::FxHashSet;

/// The names that a shader declares or can reach.
#[derive(Default)]
struct Reachable {
    names: FxHashSet<Name>,
    /// The kinds of memory in which it computes a number, so that any may be meant.
    open: FxHashSet<Space>,
}

const MAX_ELEMENTS: u64 = 1024;

impl Pair {
    pub fn require_known_names(&self, inputs: &Inputs) -> Result<(), InputsError> {
        Self::require_names_known_to(&[self], inputs)
    }

    pub(in crate::check) fn require_names_known_to(
        pairs: &[&Self],
        inputs: &Inputs,
    ) -> Result<(), InputsError> {
        let programs = || pairs.iter().flat_map(|pair| [&pair.before, &pair.after]);
        if inputs.data.is_empty() || pairs.is_empty() || programs().any(|side| side.entry.is_err())
        {
            return Ok(());
        }
        let sides: Vec<_> = programs().map(|side| (side, Reachable::by(side))).collect();
        let is_known =
            |name: &Name| sides.iter().any(|(side, reachable)| reachable.has(side, name));
        // An alias may make a buffer count that has no binding of its own.
        let aliased: FxHashSet<_> = inputs
            .data
            .iter()
            .filter_map(|(name, data)| Some((name.space, data.alias.as_ref()?)))
            .collect();
        let Some(name) = inputs
            .data
            .keys()
            .find(|name| !is_known(name) && !aliased.contains(&(name.space, &name.key)))
        else {
            return Ok(());
        };
        let mut others: Vec<_> =
            sides[0].1.names.iter().filter(|other| other.space == name.space).collect();
        others.sort();
        let others: Vec<_> =
            others.iter().take(10).map(|other| format!("`{:.60}`", other.key_text())).collect();
        let advice = if others.is_empty() {
            String::new()
        } else {
            format!("; it has {}", others.join(", "))
        };
        let path = format!("{}.{:.60}", name.space.field(), name.key_text());
        Err(InputsError::new(format!("`{path}`: the shader has no {name}{advice}")))
    }
}

impl Reachable {
    fn by(program: &Program) -> Self {
        let (shader, mut found) = (&program.shader, Self::default());
        found.names.extend(mentioned(program).into_iter().cloned());
        found.names.extend(program.memory.interface.ports.iter().map(|port| port.name.clone()));
        shader.variables.values().for_each(|variable| found.add_variable(variable));
        let styles = Styles::of(shader);
        found.open.extend(
            [Space::Global, Space::Shared, Space::Constant]
                .into_iter()
                .filter(|&it| styles.reaches(it)),
        );
        program.ops().for_each(|op| found.add_op(program, &shader[op.id], &op.action, &styles));
        if program.is_fragment {
            found.names.insert(Name::word(Space::Value, "edge"));
        }
        // A draw has both, so the same inputs serve a shader that counts from the base and one that does not.
        if found.names.contains(&Name::word(Space::System, "instance_id")) {
            found.names.insert(Name::word(Space::System, "base_instance"));
        }
        found
    }

    fn add_variable(&mut self, variable: &Variable) {
        let space = match variable.storage {
            _ if variable.is_counter() => Space::Counter,
            Storage::Uniform | Storage::Image
                if ["image", "subpassInput"].iter().any(|kind| variable.ty.name.contains(kind)) =>
            {
                Space::Image
            }
            Storage::Uniform if variable.ty.is_opaque() => Space::Texture,
            Storage::Ubo => Space::Ubo,
            Storage::Ssbo => Space::Ssbo,
            Storage::Shared => return self.open.extend([Space::Shared]),
            Storage::PushConst => {
                return self.names.extend(
                    ["push_constants", &variable.name].map(|it| Name::word(Space::Uniform, it)),
                );
            }
            Storage::System | Storage::ShaderIn | Storage::ShaderOut | Storage::Uniform => return,
            _ => return self.names.extend([Name::word(Space::Variable, variable.name.clone())]),
        };
        let count = variable.ty.element_count().unwrap_or(MAX_ELEMENTS).clamp(1, MAX_ELEMENTS);
        // An array in a buffer without a name is no array of buffers, which errs toward accepting.
        self.names.extend(
            (0..count).map(|element| Name::number(space, u64::from(variable.binding()) + element)),
        );
        self.names.extend(
            space
                .has_texels()
                .then(|| Name::word(space, variable.name.trim_start_matches("lower@"))),
        );
    }

    fn add_op(&mut self, program: &Program, instr: &Instr, action: &Action, styles: &Styles) {
        let shader = &program.shader;
        match action {
            Action::Parameter(index) => {
                _ = self.names.insert(Name::word(Space::Value, format!("param{index}")))
            }
            Action::InstanceIndex => self
                .names
                .extend(["instance_id", "base_instance"].map(|it| Name::word(Space::System, it))),
            Action::Load(Address::Image(geometry)) if geometry.is_attachment => {
                _ = self.names.insert(Name::word(Space::System, "frag_coord"))
            }
            Action::Handle(_) => self.open.extend([Space::Texture, Space::Image]),
            Action::Texture(_) if styles.has_selectors(Space::Texture) => {
                _ = self.open.insert(Space::Texture)
            }
            Action::Cast(Some(space)) if shader[instr.srcs[0].value].alu_op().is_some() => {
                _ = self.open.insert(*space)
            }
            Action::Load(Address::Io(address)) | Action::Interpolate(Address::Io(address), _) => {
                match &address.target {
                    IoTarget::Slot(slot) | IoTarget::HighHalves(slot) => {
                        let is_direct =
                            shader[instr.srcs[address.offset].value].constant() == Some(0);
                        self.names.insert(slot.name(address.space));
                        self.open.extend((!is_direct).then_some(address.space));
                    }
                    _ => {}
                }
            }
            Action::Load(Address::Offset(offset))
            | Action::Atomic { address: Address::Offset(offset), .. }
                if offset.name.is_some() =>
            {
                self.names.extend(offset.name.clone())
            }
            Action::Load(Address::Offset(offset)) if offset.space == Space::Uniform => {
                self.names.insert(Name::word(Space::Uniform, "push_constants"));
            }
            _ => {
                let (space, picker) = match action {
                    Action::BufferSize(space) => (Some(*space), instr.srcs.first().copied()),
                    _ => (Space::reached_by(shader, instr), selector(instr)),
                };
                let Some((space, picker)) =
                    space.zip(picker).filter(|(_, it)| !shader[it.value].is_handle())
                else {
                    return;
                };
                match OffsetSum::of(shader, picker)
                    .filter(|sum| sum.terms.is_empty() && space != Space::Image)
                {
                    Some(sum) => _ = self.names.insert(Name::number(space, sum.constant as u64)),
                    None => _ = self.open.insert(space),
                }
            }
        }
    }

    fn has(&self, program: &Program, name: &Name) -> bool {
        let text = name.stem().key_text();
        let array = Name::word(name.space, text.split('[').next().unwrap_or_default());
        let storage = match name.space {
            Space::Ubo => Storage::Ubo,
            Space::Ssbo => Storage::Ssbo,
            _ => Storage::Image,
        };
        let is_resource = || match (&name.key, array.key_text().split_once('.')) {
            _ if !matches!(name.space, Space::Ubo | Space::Ssbo | Space::Image) => false,
            (Key::Number(number), _) => program.memory.resources.owner(storage, *number).is_some(),
            (_, parts) => {
                let (set, binding) =
                    parts.unwrap_or(("0", text.split('[').next().unwrap_or_default()));
                let id = set
                    .parse()
                    .ok()
                    .zip(binding.parse().ok())
                    .map(|(set, binding)| ResourceId { storage, binding, set: Set::Number(set) });
                id.is_some_and(|id| program.memory.resources.get(&id).is_some())
            }
        };
        self.open.contains(&name.space)
            || self.names.contains(name)
            || self.names.contains(&array)
            || is_resource()
    }
}
