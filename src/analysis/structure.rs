//! A function's tree of `if`s and loops, its edges and its dominators.
//!
//! ```text
//! b0                    constructs[0] is the loop: its blocks are 1..5
//! loop {                constructs[1] is the if:   its blocks are 2..4, and its second arm starts at 3
//!     b1
//!     if %c { b2; break } else { b3 }
//!     b4
//! }
//! b5
//! ```
//! Blocks and constructs go by their numbers in program order, so everything here is as large as the
//! function, however large the shader is.

use crate::ir::{Arm, BlockId, Body, DominatorTree, Edges, FlowGraph, InstrId, Item, Jump, Shader};
use rustc_hash::FxHashMap;
use std::{cell::OnceCell, ops::Range};

pub struct Structure {
    pub blocks: Vec<BasicBlock>,
    /// In the order in which they open, so each comes before those within it.
    pub constructs: Vec<Construct>,
    /// An `if`'s first arm comes first. The number after the last block's stands for the function's end.
    pub successors: Edges,
    /// Sorted.
    pub predecessors: Edges,
    /// The constructs in the order in which they close, so each comes after those within it.
    pub inner_first: Vec<usize>,
    dominators: OnceCell<DominatorTree>,
    numbers: OnceCell<FxHashMap<BlockId, usize>>,
}

pub struct BasicBlock {
    pub id: BlockId,
    /// The items after its label, up to the next label or brace.
    pub items: Range<usize>,
    /// The jump that it ends with.
    pub jump: Option<Jump>,
    /// The innermost construct around it, and its arm there.
    pub within: Option<(usize, Arm)>,
    pub innermost_loop: Option<usize>,
}

/// An `if` or a loop.
pub struct Construct {
    pub id: InstrId,
    pub is_loop: bool,
    /// From its opening brace up to its closing one.
    pub items: Range<usize>,
    /// All the blocks within it. The block at the end of this range follows it.
    pub blocks: Range<usize>,
    /// The first block of the else arm or the continue construct.
    pub second_arm: Option<usize>,
    /// How many constructs it is or is within.
    pub depth: usize,
}

impl Structure {
    pub fn of(shader: &Shader, body: &Body) -> Self {
        let (mut blocks, mut constructs) = (Vec::<BasicBlock>::new(), Vec::<Construct>::new());
        let (mut within, mut innermost_loop) = (None, None);
        let (mut around, mut inner_first) = (Vec::new(), Vec::new());
        let is_code = |item: &Item| matches!(item, Item::Instr(_) | Item::Gap(_));
        let mut position = 0;
        while let Some(&item) = body.items.get(position) {
            let next_block = blocks.len();
            let code = position + 1
                ..position
                    + 1
                    + body.items[position + 1..].iter().take_while(|it| is_code(it)).count();
            match (item, within) {
                (Item::Block(id), _) => {
                    let last = body.items[code.clone()].last().and_then(|item| item.node());
                    let jump = last.and_then(|id| shader[id].jump());
                    blocks.push(BasicBlock {
                        id,
                        items: code.clone(),
                        jump,
                        within,
                        innermost_loop,
                    });
                }
                (Item::Open(id), _) => {
                    around.push((within, innermost_loop));
                    let (number, is_loop) = (constructs.len(), shader[id].is_loop());
                    within = Some((number, Arm::First));
                    innermost_loop = if is_loop { Some(number) } else { innermost_loop };
                    constructs.push(Construct {
                        id,
                        is_loop,
                        items: position..body.items.len(),
                        blocks: next_block..next_block,
                        second_arm: None,
                        depth: around.len(),
                    });
                }
                (Item::Else(_), Some((number, _))) => {
                    constructs[number].second_arm = Some(next_block);
                    within = Some((number, Arm::Second));
                }
                (Item::Close(_), Some((number, _))) => {
                    constructs[number].items.end = position;
                    constructs[number].blocks.end = next_block;
                    inner_first.push(number);
                    (within, innermost_loop) = around.pop().unwrap_or_default();
                }
                _ => {}
            }
            position = code.end;
        }
        let FlowGraph { successors, predecessors, .. } = FlowGraph::of(shader, body);
        let (dominators, numbers) = Default::default();
        Self { blocks, constructs, successors, predecessors, inner_first, dominators, numbers }
    }

    pub fn dominators(&self) -> &DominatorTree {
        self.dominators.get_or_init(|| DominatorTree::of(&self.predecessors))
    }

    /// The number of a block, if it is in this function.
    pub fn number_of(&self, block: BlockId) -> Option<usize> {
        let numbers = || self.blocks.iter().map(|block| block.id).zip(0..).collect();
        self.numbers.get_or_init(numbers).get(&block).copied()
    }

    /// The block that branches to an `if`, or leads into a loop.
    pub fn block_before(&self, construct: usize) -> &BasicBlock {
        &self.blocks[self.constructs[construct].blocks.start - 1]
    }

    /// The construct around another.
    pub fn parent(&self, construct: usize) -> Option<usize> {
        self.block_before(construct).within.map(|(parent, _)| parent)
    }

    /// The construct that opens right after a block.
    pub fn opened_after(&self, block: usize) -> Option<usize> {
        let (construct, _) = self.blocks.get(block + 1)?.within?;
        (self.constructs[construct].blocks.start == block + 1).then_some(construct)
    }

    /// The construct that closes right before a block.
    pub fn closed_before(&self, block: usize) -> Option<usize> {
        let (construct, _) = self.blocks[block.checked_sub(1)?].within?;
        (self.constructs[construct].blocks.end == block).then_some(construct)
    }

    /// How many constructs are around a block.
    pub fn depth(&self, block: &BasicBlock) -> usize {
        block.within.map_or(0, |(construct, _)| self.constructs[construct].depth)
    }

    /// The blocks of each arm around a block, from the innermost.
    pub fn arms_around(&self, block: &BasicBlock) -> impl Iterator<Item = Range<usize>> {
        let arms =
            std::iter::successors(block.within, |&(inner, _)| self.block_before(inner).within);
        arms.map(|(construct, arm)| self.constructs[construct].arm(arm))
    }

    /// The loops around a block, from the innermost.
    pub fn loops_around(&self, block: &BasicBlock) -> impl Iterator<Item = usize> {
        std::iter::successors(block.innermost_loop, |&inner| {
            self.block_before(inner).innermost_loop
        })
    }
}

impl BasicBlock {
    pub fn instrs<'a>(&self, body: &'a Body) -> impl DoubleEndedIterator<Item = InstrId> + use<'a> {
        body.items[self.items.clone()].iter().filter_map(|item| item.node())
    }

    /// The same, and then the `if` or loop that opens after it.
    pub fn nodes<'a>(&self, body: &'a Body) -> impl DoubleEndedIterator<Item = InstrId> + use<'a> {
        let end = body.items.len().min(self.items.end + 1);
        body.items[self.items.start..end].iter().filter_map(|item| item.node())
    }

    pub fn phis<'a>(
        &self,
        shader: &'a Shader,
        body: &'a Body,
    ) -> impl Iterator<Item = InstrId> + use<'a> {
        self.instrs(body).take_while(|&id| shader[id].is_phi())
    }
}

impl Construct {
    /// The blocks of one arm, with those of the constructs within it.
    pub fn arm(&self, arm: Arm) -> Range<usize> {
        let middle = self.second_arm.unwrap_or(self.blocks.end);
        if arm == Arm::First { self.blocks.start..middle } else { middle..self.blocks.end }
    }
}
