//! A shader made ready to run: each instruction's meaning looked up, and each value given a register.

mod action;
mod barrier;
mod decode;
mod forwarding;
mod interface;
mod interpolation;
mod memory_map;
mod opaque;
mod promotion;
mod roles;
mod routine;
mod sampling;
mod stage;
mod variables;

pub use action::*;
pub use barrier::{Barrier, Memories, Scope};
pub use decode::NO_MEANING;
pub use forwarding::{Piece, default_block_name, usual_state};
pub use interface::Slot;
pub use opaque::{Opaque, OpaqueEffect};
pub use routine::{Edge, Op, Operand, Register, Routine};
pub use sampling::{Sampling, TextureKind};

use super::conventions::Conventions;
use super::moves::{Renumbering, space_of};
use crate::ir::{IntrinsicOp, Kind, Shader, Storage};
use decode::Decoder;
use memory_map::MemoryMap;
use std::rc::Rc;

pub struct Program {
    pub shader: Rc<Shader>,
    pub memory: MemoryMap,
    /// The first state's names for the buffers, images and textures that this one numbers otherwise.
    pub renumbering: Renumbering,
    /// One for each of the shader's functions.
    pub routines: Vec<Routine>,
    pub entry: Option<usize>,
    pub shared_size: Option<u64>,
    /// Whether some of its code is missing.
    pub is_fragment: bool,
    /// Whether a buffer's size is more to it than a bound: it may loop to the end.
    pub asks_for_sizes: bool,
    pub has_float_controls: bool,
    /// The kinds of memory that it may write. Only there can its invocations race.
    pub written: Memories,
}

const SIZE_QUERIES: [IntrinsicOp; 3] =
    [IntrinsicOp::GetUboSize, IntrinsicOp::GetSsboSize, IntrinsicOp::DerefBufferArrayLength];

impl Program {
    /// Makes one of several states of a shader ready.
    pub fn new(shader: &Rc<Shader>, states: &[&Shader], conventions: &Conventions) -> Self {
        let memory = MemoryMap::new(shader, states, conventions.io_unit);
        let decoder = Decoder::new(shader, states, &memory);
        let (roles, entry) = (roles::of(shader), entry_point(shader));
        let promoted = promotion::promote(&decoder, entry);
        let routines = shader.functions.iter().map(|function| {
            let body = function.body.as_ref();
            body.map(|body| Routine::new(body, &decoder, &roles, &promoted)).unwrap_or_default()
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
        Self {
            routines: routines.collect(),
            entry,
            shared_size,
            is_fragment: shader.bodies().any(|body| body.is_fragment),
            asks_for_sizes: shader.code().any(|(_, instr)| {
                instr.intrinsic_op().is_some_and(|op| SIZE_QUERIES.contains(&op))
            }),
            has_float_controls: shader.header.float_controls() != Default::default(),
            written: written(shader),
            shader: shader.clone(),
            renumbering: Renumbering::default(),
            memory,
        }
    }

    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.routines.iter().flat_map(|routine| &routine.blocks).flat_map(|block| &block.ops)
    }

    pub fn has(&self, test: impl Fn(&Action) -> bool) -> bool {
        self.ops().any(|op| test(&op.action))
    }
}

fn written(shader: &Shader) -> Memories {
    let writers =
        shader.code().filter(|(_, instr)| instr.class().is_some() && shader.must_keep(instr));
    writers.filter_map(|(_, instr)| space_of(shader, instr)).map(Memories::of).collect()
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
        let is_marked =
            function.signature.as_ref().is_some_and(|text| text.contains("(entrypoint)"));
        (is_marked, &*function.name == "main", !called.contains(&function.name))
    });
    best.map(|(index, _)| index)
}
