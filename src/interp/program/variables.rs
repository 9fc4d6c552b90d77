//! What derefs point at, and what the declarations say about buffers.

use super::decode::Decoder;
use super::{Action, Element, IdKind, Side};
use crate::interp::inputs::Wanted;
use crate::interp::pointer::{Pointer, Target};
use crate::interp::{Name, Space};
use crate::ir::{
    Deref, DerefStep, InstrId, Layout, MAX_DEREF_DEPTH, Mode, Packing, Shader, Storage,
    SystemValue, Type, VarId,
};
use std::ops::Range;

/// The bindings that variables cover, each with its size if the dump gives that.
pub struct Blocks(Vec<(Space, Range<u64>, Option<u64>)>);

impl Blocks {
    pub fn of(states: &[&Shader], layout: &Layout) -> Self {
        let mut blocks = Vec::new();
        for state in states {
            for (id, home) in layout.homes(state).variables.iter() {
                let variable = &state.variables[id];
                let Some(space) = block_space(variable.mode) else { continue };
                let count =
                    variable.ty.element_count().filter(|_| home.is_array_of_blocks).unwrap_or(1);
                let block = variable.ty.without_arrays();
                // A variable that is no struct is only a member of its block.
                let is_whole = home.offset == 0
                    && block.numeric().is_none()
                    && (home.is_array_of_blocks || !variable.ty.is_array());
                let size = layout.size(Layout::packing(variable.mode), &block).size;
                let size = (is_whole && size > 0 && is_fully_known(layout, block)).then_some(size);
                let first = u64::from(home.binding);
                blocks.push((space, first..first.saturating_add(count), size));
            }
        }
        Self(blocks)
    }

    pub fn wanted_size(&self, space: Space, binding: u64) -> Wanted {
        let of_kind = || self.0.iter().filter(|(own, ..)| *own == space);
        let sizes = of_kind()
            .filter(|(_, bindings, _)| bindings.contains(&binding))
            .map(|(.., size)| *size);
        match sizes.min() {
            Some(Some(size)) => Wanted::Declared(size),
            None if of_kind().next().is_some() => Wanted::Undeclared,
            _ => Wanted::Any,
        }
    }
}

/// Whether a struct is declared to its end, and that is no unsized array.
fn is_fully_known(layout: &Layout, mut ty: Type) -> bool {
    for _ in 0..MAX_DEREF_DEPTH {
        if ty.element_count().is_none() || layout.guess_for(&ty).is_some() {
            return false;
        }
        match layout.members(Packing::Std430, &ty).last() {
            Some((last, _)) => ty = last.ty.clone(),
            None => return ty.numeric().is_some(),
        }
    }
    false
}

fn block_space(mode: Mode) -> Option<Space> {
    match mode {
        Mode::Ubo => Some(Space::Ubo),
        Mode::Ssbo => Some(Space::Ssbo),
        _ => None,
    }
}

impl Decoder<'_> {
    pub(super) fn deref(&self, id: InstrId, deref: &Deref) -> Result<Action, String> {
        let literal = match deref.step {
            DerefStep::Var(variable) => return Ok(self.variable(variable, deref)),
            DerefStep::Cast => return Ok(Action::Cast(cast_space(deref))),
            DerefStep::Struct(_) => return Ok(Action::Member { offset: self.step(id)? }),
            // A copy walks along the array from its first element.
            DerefStep::Wildcard => Some(0),
            DerefStep::Array(literal) | DerefStep::PtrAsArray(literal) => literal,
        };
        let is_arithmetic = matches!(deref.step, DerefStep::PtrAsArray(_))
            || cast_space(deref) == Some(Space::Global);
        let length = self.length(id).filter(|_| !matches!(deref.step, DerefStep::PtrAsArray(_)));
        Ok(Action::Element(Element {
            literal,
            stride: self.step(id)?,
            length: length.or((!is_arithmetic).then_some(i64::MAX as u64)),
            blocks: deref.ty.element_count().unwrap_or(1),
            is_array: deref.ty.is_array(),
        }))
    }

    /// One end of a copy, or whatever else needs the layout of what a deref points at.
    pub(super) fn side(&self, pointer: InstrId) -> Result<Side, String> {
        let deref = self.shader[pointer]
            .deref()
            .ok_or("the dump does not show what its operand points at")?;
        let path = self.shader.deref_path(pointer).into_iter();
        let wildcards = path.filter(|(_, step)| step.step == DerefStep::Wildcard).map(|(id, _)| {
            Ok((self.step(id)?, self.length(id).ok_or("it copies an array of unknown length")?))
        });
        let (io, packing) = self.packing(pointer, deref);
        Ok(Side {
            ty: deref.ty.clone(),
            packing,
            io,
            wildcards: wildcards.collect::<Result<_, String>>()?,
        })
    }

    fn packing(&self, id: InstrId, deref: &Deref) -> (Option<usize>, Packing) {
        let is_io = matches!(deref.mode(), Mode::Input | Mode::Output | Mode::Uniform);
        let io = is_io.then(|| self.interface.index_of(self.shader.deref_variable(id)?)).flatten();
        (io, if io.is_some() { Packing::Tight } else { Layout::packing(deref.mode()) })
    }

    fn step(&self, id: InstrId) -> Result<u64, String> {
        let step = self.shader[id].deref().and_then(|deref| {
            let (io, packing) = self.packing(id, deref);
            io.map_or(self.layout, |io| &self.interface.variables[io].layout).step(
                packing,
                self.shader,
                id,
            )
        });
        step.ok_or_else(|| {
            "the dump does not show its parent, or `decl_struct` lacks this member".into()
        })
    }

    /// The length of the array that a step indexes.
    fn length(&self, step: InstrId) -> Option<u64> {
        self.shader[self.shader[step].srcs.first()?.value].deref()?.ty.element()?.1
    }

    fn variable(&self, id: VarId, deref: &Deref) -> Action {
        let variable = &self.shader.variables[id];
        let location = variable.location.as_ref();
        let point =
            |target, offset| Action::Point(Pointer { target, offset, is_past_array: false });
        if let Some(index) = self.interface.index_of(id) {
            return point(Target::Io(index), 0);
        }
        if variable.ty.is_opaque() {
            return point(
                Target::Blocks(
                    Space::Image,
                    location.map_or(0, |location| location.binding.into()),
                ),
                0,
            );
        }
        if let Some(home) = self.homes.variables.get(id) {
            return match (block_space(variable.mode), home.binding.into()) {
                (Some(space), binding) if home.is_array_of_blocks => {
                    point(Target::Blocks(space, binding), 0)
                }
                (Some(space), binding) => point(Target::Block(space, binding), home.offset),
                (None, _) => point(Target::Block(Space::Shared, 0), home.offset),
            };
        }
        if deref.storage() != Storage::System {
            return Action::Private { variable: id, is_local: variable.mode == Mode::Local };
        }
        match variable.system_value() {
            Some(SystemValue::InstanceIndex) => Action::InstanceIndex,
            Some(SystemValue::Loaded(op)) => {
                IdKind::of(op).map_or(point(Target::System(id), 0), Action::IdVariable)
            }
            None => point(Target::System(id), 0),
        }
    }
}

/// `SYSTEM_VALUE_FRAG_COORD` is `frag_coord`, as in `load_frag_coord`.
pub fn system_value(shader: &Shader, id: VarId) -> Name {
    let variable = &shader.variables[id];
    let name = match variable.system_value() {
        Some(SystemValue::Loaded(op)) => op.system_value(),
        _ => None,
    };
    Name::word(Space::System, name.unwrap_or(&variable.name))
}

fn cast_space(deref: &Deref) -> Option<Space> {
    match deref.modes.split([' ', '|']).next().unwrap_or_default() {
        _ if deref.ty.is_opaque() => Some(Space::Image),
        "global" | "constant" | "generic" => Some(Space::Global),
        "shared" => Some(Space::Shared),
        _ => block_space(deref.mode()),
    }
}
