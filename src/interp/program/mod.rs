//! A shader made ready to run: each instruction's meaning looked up, and each value given a register.

mod action;
mod assemble;
mod barrier;
mod conversion;
mod decode;
mod fixed_function;
mod interface;
pub mod interpolation;
mod leeway;
mod memory_map;
mod opaque;
mod port;
mod promises;
mod promotion;
mod ranges;
mod registers;
mod roles;
mod routine;
mod sampling;
mod streamline;
mod variables;

pub use action::*;
pub use barrier::{Barrier, BarrierScope, Memories};
pub use conversion::{format_of, narrow_channels};
pub use fixed_function::FixedFunction;
pub use interface::{DriverLocations, Interface};
pub use leeway::Leeway;
pub use memory_map::{Piece, Surroundings, Views};
pub use opaque::{Opaque, OpaqueEffect};
pub use port::{IoSlot, Port};
pub use registers::{Register, RowOperand};
pub use routine::{Agenda, Op, OpBlock, OpEdge, Routine, RowOp};
pub use sampling::{Sampling, TextureKind, TextureKinds};

use super::{CannotRun, Name, Space};
use crate::ir::{InstrId, IntrinsicOp, Kind, Shader, Stage, Storage};
use crate::limits::{self, Exceeded};
use decode::Decoder;
use memory_map::{MemoryMap, SharedStart};
use promotion::Promoted;
use rustc_hash::FxHashMap;
use std::{cell::RefCell, rc::Rc};

pub struct Program {
    pub shader: Rc<Shader>,
    pub memory: MemoryMap,
    /// Gives the inputs' name for a buffer, image or texture, if they number those otherwise.
    pub renaming: Option<Box<dyn Fn(Name) -> Name>>,
    /// One for each of the shader's functions.
    pub routines: Vec<Routine>,
    /// The routine to start with, or why the shader cannot be run at all.
    pub entry: Result<usize, CannotRun>,
    pub shared_size: Option<u64>,
    pub shared_start: SharedStart,
    /// Whether some of its code is missing.
    pub is_fragment: bool,
    /// Whether it reads a buffer's size. It may then loop to the end, so a huge buffer will not do.
    pub asks_for_sizes: bool,
    pub has_float_controls: bool,
    pub reaches_global: bool,
    /// The kinds of memory that it may write. Only there can its invocations race.
    pub written: Memories,
    /// Whether the invocations of a workgroup have their outputs in common.
    pub shares_outputs: bool,
    /// The routines for pictures so far, by the instruction whose value they show.
    streamlined: RefCell<FxHashMap<Option<InstrId>, Option<Rc<Routine>>>>,
}

const SIZE_QUERIES: [IntrinsicOp; 3] =
    [IntrinsicOp::GetUboSize, IntrinsicOp::GetSsboSize, IntrinsicOp::DerefBufferArrayLength];

impl Program {
    pub fn new(shader: &Rc<Shader>, surroundings: Surroundings) -> Self {
        let memory = MemoryMap::new(shader, surroundings);
        let entry = match shader.instruction_count() {
            ..=limits::RUN_INSTRUCTIONS => entry_point(shader).ok_or(CannotRun::NoCode),
            _ => Err(Exceeded::RunInstructions.into()),
        };
        let routines = entry.as_ref().map_or(Vec::new(), |&entry| {
            routines(shader, &memory, |decoder| promotion::promote(decoder, entry))
        });
        // The header's size may be that of a tighter layout than the one that derefs follow here.
        let has_shared_derefs = || {
            shader
                .code()
                .any(|(_, instr)| instr.deref().is_some_and(|it| it.storage() == Storage::Shared))
        };
        let declared_shared = Some(memory.placements.shared_size).filter(|&size| size > 0);
        let shared_size = match shader.header.shared_size() {
            stated @ Some(_) if has_shared_derefs() => stated.max(declared_shared),
            stated => stated.or(declared_shared),
        };
        let shares_outputs =
            matches!(shader.header.stage(), Some(Stage::TessControl | Stage::Mesh));
        let private = if shares_outputs { Memories::empty() } else { Memories::OUTPUTS };
        Self {
            shares_outputs,
            reaches_global: shader
                .code()
                .any(|(_, instr)| Space::reached_by(shader, instr) == Some(Space::Global)),
            routines,
            entry,
            shared_size,
            shared_start: memory.shared_start(shader),
            is_fragment: shader.bodies().any(|body| body.is_fragment),
            asks_for_sizes: shader.code().any(|(_, instr)| {
                instr.intrinsic_op().is_some_and(|op| SIZE_QUERIES.contains(&op))
            }),
            has_float_controls: shader.header.float_controls() != Default::default(),
            written: written(shader) - private,
            shader: shader.clone(),
            renaming: None,
            streamlined: RefCell::default(),
            memory,
        }
    }

    /// All of it as one quick routine, if it can be made into one. That shows only the `probed` value.
    pub fn streamlined(&self, probed: Option<InstrId>) -> Option<Rc<Routine>> {
        let entry = *self.entry.as_ref().ok().filter(|_| !self.is_fragment)?;
        let make = || {
            let routines = routines(&self.shader, &self.memory, |_| Promoted::default());
            streamline::streamline(&routines, entry, &self.memory, probed).map(Rc::new)
        };
        self.streamlined.borrow_mut().entry(probed).or_insert_with(make).clone()
    }

    pub fn renamed(&self, name: Name) -> Name {
        match &self.renaming {
            Some(rename) => rename(name),
            None => name,
        }
    }

    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.routines.iter().flat_map(|routine| &routine.blocks).flat_map(|block| &block.ops)
    }

    pub fn has(&self, test: impl Fn(&Action) -> bool) -> bool {
        self.ops().any(|op| test(&op.action))
    }
}

fn routines(
    shader: &Shader,
    memory: &MemoryMap,
    promote: impl Fn(&Decoder) -> Promoted,
) -> Vec<Routine> {
    let decoder = Decoder::new(shader, memory);
    let (roles, promoted) = (roles::of(shader), promote(&decoder));
    let routine = |body| assemble::assemble(body, &decoder, &roles, &promoted);
    let bodies = shader.functions.iter().map(|function| function.body.as_ref());
    bodies.map(|body| body.map(routine).unwrap_or_default()).collect()
}

fn written(shader: &Shader) -> Memories {
    let writers =
        shader.code().filter(|(_, instr)| instr.class().is_some() && shader.must_keep(instr));
    writers.filter_map(|(_, instr)| Space::reached_by(shader, instr)).map(Memories::of).collect()
}

/// The function marked as the entry point, or else `main`, or else the last that nothing calls.
fn entry_point(shader: &Shader) -> Option<usize> {
    let callee =
        |kind: &Kind| if let Kind::Call(call) = kind { Some(call.callee.clone()) } else { None };
    let called: rustc_hash::FxHashSet<_> =
        shader.code().filter_map(|(_, instr)| callee(&instr.kind)).collect();
    let defined =
        shader.functions.iter().enumerate().filter(|(_, function)| function.body.is_some());
    let best = defined.max_by_key(|(_, function)| {
        let is_marked = function.is_marked_as_entry();
        (is_marked, &*function.name == "main", !called.contains(&function.name))
    });
    best.map(|(index, _)| index)
}
