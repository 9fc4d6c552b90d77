//! A shader made ready to run: each instruction's meaning looked up, and each value given a register.

mod action;
mod decode;
mod interface;
mod memory_map;
mod roles;
mod variables;

pub use action::*;
pub use variables::system_value;

use super::conventions::Conventions;
use super::inputs::Role;
use crate::ir::{BlockId, Body, Cfg, InstrId, IntrinsicOp, Item, Kind, Shader, Shape, Swizzle};
use decode::Decoder;
use la_arena::ArenaMap;
use memory_map::MemoryMap;
use smallvec::SmallVec;
use std::rc::Rc;

pub struct Program {
    pub shader: Rc<Shader>,
    pub memory: MemoryMap,
    /// One for each of the shader's functions.
    pub routines: Vec<Routine>,
    pub entry: Option<usize>,
    pub workgroup_size: [u32; 3],
    pub shared_size: Option<u64>,
    pub is_fragment: bool,
    /// Whether a buffer's size is more to it than a bound: it may loop to the end.
    pub asks_for_sizes: bool,
}

#[derive(Default)]
pub struct Routine {
    /// The last one is the end, and is empty.
    pub blocks: Vec<Block>,
    pub registers: usize,
    /// The values that a fragment ends in, with their numbers.
    pub outputs: Vec<(u64, Op)>,
}

#[derive(Default)]
pub struct Block {
    pub id: Option<BlockId>,
    pub phis: Vec<Op>,
    /// If it ends in an `if`, that is its last op.
    pub ops: Vec<Op>,
    pub successors: SmallVec<[usize; 2]>,
}

pub struct Op {
    pub id: InstrId,
    pub action: Action,
    pub operands: SmallVec<[(usize, Swizzle); 3]>,
    pub register: usize,
    pub shape: Shape,
    /// What becomes of the value that it loads or stores.
    pub role: Role,
    /// A bit for each component of that value, set if it is a float.
    pub float_components: u16,
}

const SIZE_QUERIES: [IntrinsicOp; 3] =
    [IntrinsicOp::GetUboSize, IntrinsicOp::GetSsboSize, IntrinsicOp::DerefBufferArrayLength];

impl Program {
    /// Makes one of several states of a shader ready.
    pub fn new(shader: &Rc<Shader>, states: &[&Shader], conventions: &Conventions) -> Self {
        let memory = MemoryMap::new(shader, states, conventions.io_unit);
        let decoder = Decoder::new(shader, &memory);
        let roles = roles::of(shader);
        let routine =
            |body: Option<&Body>| body.map(|body| Routine::new(shader, body, &decoder, &roles));
        let routines = shader
            .functions
            .iter()
            .map(|function| routine(function.body.as_ref()).unwrap_or_default());
        let declared_shared = Some(memory.placements.shared_size).filter(|&size| size > 0);
        Self {
            routines: routines.collect(),
            entry: entry_point(shader),
            workgroup_size: shader.header.workgroup_size().unwrap_or([1; 3]),
            shared_size: shader.header.shared_size().or(declared_shared),
            is_fragment: shader.bodies().any(|body| body.is_fragment),
            asks_for_sizes: shader.code().any(|(_, instr)| {
                instr.intrinsic_op().is_some_and(|op| SIZE_QUERIES.contains(&op))
            }),
            shader: shader.clone(),
            memory,
        }
    }

    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.routines.iter().flat_map(|routine| &routine.blocks).flat_map(|block| &block.ops)
    }
}

impl Routine {
    fn new(
        shader: &Shader,
        body: &Body,
        decoder: &Decoder,
        roles: &ArenaMap<InstrId, Role>,
    ) -> Self {
        let mut registers = rustc_hash::FxHashMap::default();
        let mut free_values = Vec::new();
        let mut register_of = |id: InstrId, free_values: &mut Vec<InstrId>| {
            let next = registers.len();
            *registers.entry(id).or_insert_with(|| {
                free_values.extend(shader[id].is_free().then_some(id));
                next
            })
        };
        let mut op = |id: InstrId, free_values: &mut Vec<InstrId>| Op {
            id,
            action: decoder.decode(id),
            operands: shader[id]
                .srcs
                .iter()
                .map(|src| (register_of(src.value, free_values), src.swizzle))
                .collect(),
            register: register_of(id, free_values),
            shape: shader[id].shape(),
            role: roles.get(id).copied().unwrap_or_default(),
            float_components: roles::float_components(shader, roles, id),
        };

        let cfg = Cfg::of(shader, body);
        let successors = cfg.successors.iter().map(Into::into);
        let mut blocks: Vec<_> =
            successors.map(|successors| Block { successors, ..Block::default() }).collect();
        let mut count = 0;
        for item in &body.items {
            match *item {
                Item::Block(id) => (blocks[count].id, count) = (Some(id), count + 1),
                Item::Instr(id) | Item::Open(id) => {
                    let block = &mut blocks[count.saturating_sub(1)];
                    match shader[id].kind {
                        Kind::Loop { .. } => {}
                        Kind::Phi(_) => block.phis.push(op(id, &mut free_values)),
                        _ => block.ops.push(op(id, &mut free_values)),
                    }
                }
                _ => {}
            }
        }
        let outputs = body
            .outputs
            .iter()
            .filter(|&&id| shader[id].has_value() && shader[id].deref().is_none());
        let outputs = outputs.map(|&id| (shader[id].number, op(id, &mut free_values)));
        let outputs = outputs.collect();
        // The values from outside a fragment are read before all else.
        let prologue: Vec<_> = free_values.into_iter().map(|id| op(id, &mut Vec::new())).collect();
        blocks[0].ops.splice(0..0, prologue);
        Self { blocks, registers: registers.len(), outputs }
    }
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
