//! A whole shader as blocks of values, each of which is one word in every lane.

use crate::interp::program::routine::Op;
use crate::ir::{AluOp, InstrId};
use la_arena::{Arena, Idx};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::Range;

pub type Value = Idx<Node>;
pub type Values = SmallVec<[Value; 4]>;

/// The block of all that is the same for every pixel. It runs only for the first tile.
pub const PROLOGUE: usize = 0;

#[derive(Default)]
pub struct Graph {
    pub nodes: Arena<Node>,
    /// In program order.
    pub blocks: Vec<Block>,
    /// Each comes before those within it.
    pub loops: Vec<Loop>,
    constants: FxHashMap<Option<u32>, Value>,
}

pub struct Node {
    pub kind: NodeKind,
    pub operands: Values,
    pub block: usize,
}

pub enum NodeKind {
    /// `None` is undefined.
    Constant(Option<u32>),
    /// Applies a kernel.
    Compute(AluOp),
    /// The first operand picks one of the others. If it is out of range, that instruction is at fault.
    Choose { access: InstrId, is_store: bool },
    /// It has an operand for each of its block's entrances.
    Phi,
    /// It has turned out to be its operand.
    Same,
    /// An op that stays as it is. The operands are the rows of its operands.
    Kept(Box<Op>),
    /// A row of such an op's result. It comes right after that op.
    Part(u32),
}

#[derive(Default)]
pub struct Block {
    /// If it ends in an `if`, that is the last.
    pub values: Vec<Value>,
    /// The exits that lead here, each as a block and a position among its exits.
    pub entrances: SmallVec<[(usize, usize); 2]>,
    pub exits: SmallVec<[Exit; 2]>,
    pub innermost_loop: Option<usize>,
}

#[derive(Clone, Default)]
pub struct Exit {
    pub target: usize,
    /// Each pair is a phi and what it gets.
    pub moves: Vec<(Value, Value)>,
}

pub struct Loop {
    pub id: InstrId,
    pub blocks: Range<usize>,
    pub parent: Option<usize>,
}

impl Graph {
    /// Makes a value without listing it in its block.
    pub fn unlisted(&mut self, block: usize, kind: NodeKind, operands: &[Value]) -> Value {
        self.nodes.alloc(Node { kind, operands: operands.into(), block })
    }

    pub fn append(&mut self, block: usize, kind: NodeKind, operands: &[Value]) -> Value {
        let value = self.unlisted(block, kind, operands);
        self.blocks[block].values.push(value);
        value
    }

    pub fn constant(&mut self, word: Option<u32>) -> Value {
        self.constants.get(&word).copied().unwrap_or_else(|| {
            let value = self.append(PROLOGUE, NodeKind::Constant(word), &[]);
            self.constants.insert(word, value);
            value
        })
    }

    pub fn known(&self, value: Value) -> Option<u32> {
        if let NodeKind::Constant(word) = self.nodes[value].kind { word } else { None }
    }

    /// The kernel that computes a value, and its operands.
    pub fn computation(&self, value: Value) -> Option<(AluOp, &[Value])> {
        let Node { kind: NodeKind::Compute(kernel), operands, .. } = &self.nodes[value] else {
            return None;
        };
        Some((*kernel, operands))
    }

    pub fn is_in_prologue(&self, value: Value) -> bool {
        self.nodes[value].block == PROLOGUE
    }

    pub fn is_phi_of(&self, block: usize, value: Value) -> bool {
        matches!(self.nodes[value].kind, NodeKind::Phi) && self.nodes[value].block == block
    }

    pub fn replace(&mut self, value: Value, by: Value) {
        let node = &mut self.nodes[value];
        (node.kind, node.operands) = (NodeKind::Same, [by][..].into());
    }

    /// What has replaced a value, or else that value.
    pub fn resolved(&self, mut value: Value) -> Value {
        while let Node { kind: NodeKind::Same, operands, .. } = &self.nodes[value] {
            value = operands[0];
        }
        value
    }

    /// From the innermost to the outermost.
    pub fn loops_around(&self, block: usize) -> impl Iterator<Item = &Loop> {
        let innermost = self.blocks[block].innermost_loop.map(|index| &self.loops[index]);
        std::iter::successors(innermost, |inner| Some(&self.loops[inner.parent?]))
    }
}
