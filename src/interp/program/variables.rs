//! What derefs point at.

use super::action::{Action, ArrayStep, CopySide, IdKind};
use super::decode::Decoder;
use crate::interp::pointer::{Pointer, Target};
use crate::interp::{CannotRun, Space};
use crate::ir::{
    Deref, DerefStep, InstrId, Packing, Pointee, Shader, Src, Storage, SystemValue, VarId,
};

impl Decoder<'_> {
    pub(super) fn deref(&self, id: InstrId, deref: &Deref) -> Result<Action, CannotRun> {
        let literal = match deref.step {
            DerefStep::Var(variable) => return self.variable(variable),
            DerefStep::Cast => return Ok(Action::Cast(cast_space(deref))),
            DerefStep::Struct(_) if deref.ty.is_opaque() => return self.handle(id),
            DerefStep::Struct(_) => return Ok(Action::Member { offset: self.step(id)? }),
            // A copy walks along the array from its first element.
            DerefStep::Wildcard => Some(0),
            DerefStep::Array(literal) | DerefStep::PtrAsArray(literal) => literal,
        };
        let is_arithmetic = matches!(deref.step, DerefStep::PtrAsArray(_))
            || cast_space(deref) == Some(Space::Global);
        let length = self.length(id).filter(|_| !matches!(deref.step, DerefStep::PtrAsArray(_)));
        let blocks = deref.ty.element_count().unwrap_or(1);
        Ok(Action::Element(ArrayStep {
            literal,
            stride: match &*deref.ty.name {
                "atomic_uint" => blocks.saturating_mul(4),
                _ if deref.ty.is_opaque() => blocks,
                _ => self.step(id)?,
            },
            length: length.or((!is_arithmetic).then_some(i64::MAX as u64)),
            blocks,
            is_array: deref.ty.is_array(),
        }))
    }

    /// A texture takes no room in its struct, so its path has to tell it from the others.
    fn handle(&self, id: InstrId) -> Result<Action, CannotRun> {
        self.shader.deref_variable(id).ok_or(CannotRun::HiddenParent)?;
        let path = self.shader.deref_path(id).into_iter();
        let arrays = path.filter_map(|(step, _)| {
            let index = self.shader.array_index(step)?;
            Some((self.length(step).unwrap_or(1), index.ok()))
        });
        Ok(Action::Handle(arrays.collect()))
    }

    /// One end of a copy, or whatever else needs the layout of what a deref points at.
    pub(super) fn side(&self, pointer: InstrId) -> Result<CopySide, CannotRun> {
        let Pointee { ty, packing } = self.pointee(pointer).ok_or(CannotRun::HiddenPointee)?;
        let path = self.shader.deref_path(pointer).into_iter();
        let wildcards = path
            .filter(|(_, step)| step.step == DerefStep::Wildcard)
            .map(|(id, _)| Ok((self.step(id)?, self.length(id).ok_or(CannotRun::CopiesUnsized)?)));
        Ok(CopySide { ty, packing, wildcards: wildcards.collect::<Result<_, CannotRun>>()? })
    }

    /// Inputs, outputs and uniforms are held without gaps, as a run's inputs list them.
    pub(super) fn pointee(&self, pointer: InstrId) -> Option<Pointee> {
        let pointee = self.memory.layout.pointee(self.shader, pointer)?;
        let port =
            self.shader.deref_variable(pointer).and_then(|id| self.memory.interface.index_of(id));
        Some(if port.is_some() { Pointee { packing: Packing::Tight, ..pointee } } else { pointee })
    }

    pub(super) fn step(&self, id: InstrId) -> Result<u64, CannotRun> {
        let parent = self.shader[id].srcs.first().and_then(|parent| self.pointee(parent.value));
        Ok(self.memory.layout.step(self.shader, id, &parent.ok_or(CannotRun::HiddenParent)?)?)
    }

    /// The length of the array that a step indexes.
    pub(super) fn length(&self, step: InstrId) -> Option<u64> {
        self.shader[self.shader[step].srcs.first()?.value].deref()?.ty.element()?.1
    }

    fn variable(&self, id: VarId) -> Result<Action, CannotRun> {
        let variable = &self.shader.variables[id];
        let point = |target, offset| Action::Point(Pointer::new(target, offset));
        if let Some(Err(reason)) = self.memory.initializers.get(id) {
            return Err(reason.clone());
        }
        if let Some(index) = self.memory.interface.index_of(id) {
            return Ok(point(Target::Io(index), 0));
        }
        if variable.is_counter() {
            let start =
                self.memory.placements.variables.get(id).map_or(0, |placement| placement.offset);
            return Ok(point(Target::Block(Space::Counter, variable.binding().into()), start));
        }
        if ["sampler", "texture"].iter().any(|kind| variable.ty.name.contains(kind))
            && variable.ty.is_opaque()
            && variable.storage == Storage::Uniform
        {
            return Ok(point(Target::Texture(id), 0));
        }
        if variable.ty.is_opaque() && !variable.storage.is_temporary() {
            let first = self.memory.resources.image_index(variable);
            return Ok(point(Target::Blocks(Space::Image, first), 0));
        }
        if let Some((placement, space)) =
            self.memory.placements.variables.get(id).zip(Space::of(variable.storage))
        {
            let binding = if space == Space::Shared { 0 } else { variable.binding().into() };
            let target = if placement.is_array_of_blocks { Target::Blocks } else { Target::Block };
            return Ok(point(target(space, binding), placement.offset));
        }
        Ok(match variable.storage {
            Storage::System => match variable.system_value() {
                Some(SystemValue::InstanceIndex) => Action::InstanceIndex,
                Some(SystemValue::Loaded(op)) => IdKind::of(op, self.shader.header.stage())
                    .map_or(point(Target::System(id), 0), Action::IdVariable),
                None => point(Target::System(id), 0),
            },
            Storage::PushConst => point(Target::PushConstants(id), 0),
            Storage::Global | Storage::Constant | Storage::Other => point(Target::External(id), 0),
            storage => Action::Private { variable: id, is_local: storage == Storage::FunctionTemp },
        })
    }
}

/// For a deref of a texture or an image in a struct, the indices on its path that are not constants.
pub fn indices_toward_handle(shader: &Shader, id: InstrId) -> Vec<Src> {
    let is_handle = |it: &Deref| matches!(it.step, DerefStep::Struct(_)) && it.ty.is_opaque();
    if !shader[id].deref().is_some_and(is_handle) {
        return Vec::new();
    }
    shader
        .deref_path(id)
        .into_iter()
        .filter_map(|(step, _)| shader.array_index(step)?.err())
        .collect()
}

fn cast_space(deref: &Deref) -> Option<Space> {
    let space = Space::of(deref.storage())
        .filter(|space| matches!(space, Space::Global | Space::Shared | Space::Ubo | Space::Ssbo));
    if deref.ty.is_opaque() { Some(Space::Image) } else { space }
}
