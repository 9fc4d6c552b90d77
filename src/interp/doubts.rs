//! Doubt follows the data. A run can be told which instructions and which memory to doubt, and it then
//! finds the results that rest on those.

use super::memory::Region;
use super::program::{Action, Op, OpaqueEffect};
use super::{Name, Space};
use crate::ir::{Access, Index, InstrId, Shader};
use crate::semantics::Doubt;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// A NaN, an infinity or a denormal that the code does not ask to preserve.
pub const OPEN_FLOAT: Doubt = Doubt(1);
/// A word that lanes race for.
pub const RACE: Doubt = Doubt(2);

pub struct DoubtSources<'a> {
    pub instrs: FxHashMap<InstrId, Doubt>,
    pub memory: &'a dyn Fn(&Name) -> Doubt,
    pub racy_words: &'a FxHashSet<(Name, u64)>,
    pub minds_floats: bool,
}

/// What a run's doubts reach, apart from the values that carry them.
#[derive(Debug, Default)]
pub struct Doubted {
    /// Of any branch or any address of a store, and so of whether the run is sound and ends.
    pub course: Doubt,
    /// Of which invocations end early.
    pub ending: Doubt,
    /// The stores that may or may not have happened, or have gone elsewhere.
    stores: FxHashMap<InstrId, DoubtedStore>,
    /// Goes up with each of those, so that a later store can settle a byte again.
    pub time: u64,
}

#[derive(Debug)]
struct DoubtedStore {
    doubt: Doubt,
    time: u64,
    reach: Reach,
}

/// All that an op could write.
#[derive(Debug)]
enum Reach {
    /// All but the variables that the shader has to itself.
    Anything,
    Variable(Option<Name>),
    Bytes(Space, Range<u64>),
}

impl Doubted {
    /// Does nothing if the op writes no memory.
    pub fn add_store(&mut self, shader: &Shader, op: &Op, doubt: Doubt) {
        let Some(reach) = Reach::of(shader, op) else { return };
        (self.time, self.course) = (self.time + 1, self.course.max(doubt));
        let doubt = self.stores.get(&op.id).map_or(doubt, |earlier| earlier.doubt.max(doubt));
        self.stores.insert(op.id, DoubtedStore { doubt, time: self.time, reach });
    }

    pub fn at(&self, name: &Name, region: Option<&Region>, position: u64) -> Doubt {
        let own = region.and_then(|region| region.byte_doubts.get(&position));
        let (own, written) = own.copied().unwrap_or_default();
        let later =
            self.stores.values().filter(|it| it.time > written && it.reach.covers(name, position));
        let whole = region.map_or(Doubt::NONE, |region| region.doubt);
        later.map(|store| store.doubt).fold(own.max(whole), Doubt::max)
    }

    pub fn store_count(&self) -> usize {
        self.stores.len()
    }
}

impl Reach {
    fn of(shader: &Shader, op: &Op) -> Option<Self> {
        let instr = &shader[op.id];
        match &op.action {
            Action::Store { .. } | Action::Atomic { .. } | Action::Copy(_) | Action::CopyBytes => {}
            Action::Printf(_) => return Some(Self::Bytes(Space::Printf, 0..u64::MAX)),
            Action::EmitVertex | Action::EndPrimitive | Action::VertexCount => {
                return Some(Self::Anything);
            }
            Action::Opaque(opaque) if opaque.effect != OpaqueEffect::None => {
                return Some(Self::Anything);
            }
            _ => return None,
        }
        let fixed_bytes = || {
            let access = Access::of(instr).filter(|access| !access.is_variant)?;
            let offset = shader[instr.srcs[access.offset.start].value].constant()?;
            let shift = instr.indices().number(Index::OffsetShift) as u32;
            let start = offset
                .checked_shl(shift)?
                .checked_add_signed(instr.indices().number(Index::Base))?;
            Some(start..start.checked_add(access.bytes(shader, instr))?)
        };
        Some(match Space::reached_by(shader, instr) {
            // The printf buffer is reached as global memory is.
            Some(Space::Global) => Self::Anything,
            Some(space) => Self::Bytes(space, fixed_bytes().unwrap_or(0..u64::MAX)),
            None => {
                let variable = instr.srcs.first().and_then(|src| shader.deref_variable(src.value));
                Self::Variable(
                    variable
                        .map(|id| Name::word(Space::Variable, shader.variables[id].name.clone())),
                )
            }
        })
    }

    fn covers(&self, name: &Name, position: u64) -> bool {
        use Space::*;
        match self {
            Self::Anything => matches!(
                name.space,
                Ssbo | Global | Image | Counter | Shared | Output | Event | Printf
            ),
            Self::Variable(own) => {
                name.space == Variable && own.as_ref().is_none_or(|own| *own == name.stem())
            }
            Self::Bytes(space, bytes) => *space == name.space && bytes.contains(&position),
        }
    }
}
