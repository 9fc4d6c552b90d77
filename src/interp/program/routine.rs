//! One function as the machine runs it: blocks of ops, and the edges between them.

use super::action::Action;
use super::conversion::Conversion;
use super::leeway::Leeway;
use super::promises::OpPromises;
use super::registers::{Register, RowOperand};
use crate::interp::inputs::Role;
use crate::ir::{AluOp, InstrId, Shape};
use crate::semantics::Vector;
use smallvec::SmallVec;
use std::ops::Range;

#[derive(Default)]
pub struct Routine {
    /// The function's blocks, between two more: the first loads the values from outside a fragment, and
    /// the last is the empty end.
    pub blocks: Vec<OpBlock>,
    pub rows: usize,
    pub pointer_rows: usize,
    /// The registers that hold something from the start: variables, or the constants of a streamlined routine.
    pub variables: Vec<(Register, Vector)>,
    /// The values that a fragment ends in, with their numbers.
    pub outputs: Vec<(u64, Op)>,
}

#[derive(Default)]
pub struct OpBlock {
    /// If it ends in an `if`, that is its last op.
    pub ops: Vec<Op>,
    /// An `if`'s first arm comes first.
    pub edges: SmallVec<[OpEdge; 2]>,
    /// The blocks that run, or run again, depending on that `if`.
    pub swayed: Range<usize>,
    /// The loop whose first block it is, and the block after that loop.
    pub starts_loop: Option<(InstrId, usize)>,
    /// In a streamlined routine, the arithmetic after its last op.
    pub lead_out: Vec<RowOp>,
    /// There too: the loop around it that may never end, and what the block takes from that loop's budget.
    pub toll: Option<(InstrId, u64)>,
}

#[derive(Default)]
pub struct OpEdge {
    pub target: usize,
    /// Of the lanes that wait at edges, those of the lowest rank go on first. Ranks follow program
    /// order, and the way back to a loop's start ranks after its last block. So lanes that an `if` or a
    /// loop has parted meet again at its end.
    pub rank: usize,
    /// The copies that the phis at the target stand for, to be made in order. Each pair is `(to, from)`.
    pub moves: Vec<(Register, Register)>,
    /// In a fragment, the phis that have no operand for this edge, each with its operands from outside.
    pub open_phis: Vec<(Register, Vec<Register>)>,
}

#[derive(Clone)]
pub struct Op {
    pub id: InstrId,
    pub action: Action,
    pub operands: SmallVec<[RowOperand; 3]>,
    pub result: Register,
    pub shape: Shape,
    /// What becomes of the value that it loads or stores.
    pub role: Role,
    /// A bit for each component of that value, set if it is a float.
    pub float_components: u16,
    /// Whether lanes with the same operands get the same result, so that one can do it for all.
    pub is_shareable: bool,
    pub is_volatile: bool,
    /// Whether it is a load or store that counts as an atomic.
    pub is_atomic_access: bool,
    pub promises: OpPromises,
    pub leeway: Leeway,
    pub conversion: Option<Conversion>,
    /// In a streamlined routine, the arithmetic that comes before it.
    pub lead_in: Vec<RowOp>,
}

/// Fills one row with a kernel.
#[derive(Clone, Copy)]
pub struct RowOp {
    pub kernel: AluOp,
    pub to: u32,
    pub from: [u32; 3],
}

impl Op {
    /// An op that does a part of an instruction's work, and promises nothing.
    pub fn new(id: InstrId, action: Action, operands: &[RowOperand], shape: Shape) -> Self {
        Self {
            id,
            action,
            operands: operands.into(),
            result: RowOperand::from(shape).register,
            shape,
            role: Role::Unknown,
            float_components: 0,
            is_shareable: false,
            is_volatile: false,
            is_atomic_access: false,
            promises: OpPromises::default(),
            leeway: Leeway::Exact,
            conversion: None,
            lead_in: Vec::new(),
        }
    }
}

/// Who waits at which edge. For the machine that is a set of lanes, and for the prover a set of inputs.
pub struct Agenda<T> {
    /// Each with its rank and its block, from the highest rank to the lowest.
    waiting: SmallVec<[(usize, usize, T); 4]>,
}

impl<T> Agenda<T> {
    pub fn new() -> Self {
        Self { waiting: SmallVec::new() }
    }

    /// `join` adds the newcomers to those who wait there already.
    #[inline]
    pub fn add(&mut self, edge: &OpEdge, newcomers: T, join: impl FnOnce(&mut T, T)) {
        if self.waiting.last().is_none_or(|(rank, ..)| *rank > edge.rank) {
            return self.waiting.push((edge.rank, edge.target, newcomers));
        }
        let position = self.waiting.partition_point(|(rank, ..)| *rank > edge.rank);
        match self.waiting.get_mut(position).filter(|(rank, ..)| *rank == edge.rank) {
            Some((.., others)) => join(others, newcomers),
            None => self.waiting.insert(position, (edge.rank, edge.target, newcomers)),
        }
    }

    /// The block to run next, and for whom.
    #[inline]
    pub fn take_next(&mut self) -> Option<(usize, T)> {
        self.waiting.pop().map(|(_, block, waiting)| (block, waiting))
    }

    pub fn edge_count(&self) -> usize {
        self.waiting.len()
    }
}
