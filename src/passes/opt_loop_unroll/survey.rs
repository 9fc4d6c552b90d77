//! The parts of each loop that matter for unrolling it.

use crate::analysis::Structure;
use crate::ir::*;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The exits whose conditions are known in one round, each with the arm that it takes.
pub type Round = Vec<(InstrId, Arm)>;

pub struct Loop {
    pub id: InstrId,
    /// Its place among the function's items.
    pub items: Range<usize>,
    /// In instructions.
    pub size: usize,
    /// How many `break`s and `continue`s it has.
    pub jumps: usize,
    /// Whether any path leads into a second round.
    pub repeats: bool,
    pub carried: Vec<Carried>,
    /// The ALU instructions that stand in no inner `if` or loop, and the phis after those `if`s.
    pub arithmetic: Vec<InstrId>,
    /// For each of those phis, the condition and what each arm gives. `a && b` may be one.
    pub choices: FxHashMap<InstrId, [InstrId; 3]>,
    /// The `if`s that every round gets to, with the arm that ends in a `break`.
    pub exits: Vec<(InstrId, Arm)>,
    pub has_continue_construct: bool,
    pub has_early_continue: bool,
    pub final_continue: Option<InstrId>,
    /// Whether an exit is the last thing in it, as in a `do … while`.
    tests_last: bool,
}

/// A value that one round hands to the next.
pub struct Carried {
    pub phi: InstrId,
    pub initial: Src,
    pub next: Src,
}

impl Loop {
    /// All that the start of a construct shows, if it is a loop.
    fn start(shader: &Shader, body: &Body, structure: &Structure, number: usize) -> Option<Self> {
        let construct = Some(&structure.constructs[number]).filter(|it| it.is_loop)?;
        let (header, entry) = (construct.blocks.start, structure.block_before(number).id);
        let is_way_back = |&from: &usize| from >= header && structure.dominators().is_reached(from);
        let carried =
            |phi| sides(shader, phi, entry).map(|[initial, next]| Carried { phi, initial, next });
        Some(Self {
            id: construct.id,
            items: construct.items.clone(),
            size: 0,
            jumps: 0,
            repeats: structure.predecessors[header].iter().any(is_way_back),
            carried: structure.blocks[header].phis(shader, body).filter_map(carried).collect(),
            arithmetic: Vec::new(),
            choices: FxHashMap::default(),
            exits: Vec::new(),
            has_continue_construct: construct.second_arm.is_some(),
            has_early_continue: false,
            final_continue: None,
            tests_last: false,
        })
    }

    /// Takes in the next block that is in this loop and in no inner one.
    fn note_block(&mut self, shader: &Shader, body: &Body, structure: &Structure, number: usize) {
        let block = &structure.blocks[number];
        let Some((around, arm)) = block.within else { return };
        self.size += block.items.len();
        self.jumps += usize::from(matches!(block.jump, Some(Jump::Break | Jump::Continue)));
        self.tests_last &= block.items.len() == usize::from(block.jump.is_some());
        if structure.constructs[around].is_loop {
            self.note_choices(shader, body, structure, number);
            self.arithmetic.extend(block.instrs(body).filter(|&id| shader[id].alu_op().is_some()));
            if block.jump == Some(Jump::Continue) {
                self.final_continue = block.instrs(body).next_back();
            }
        } else if block.jump == Some(Jump::Continue) {
            self.has_early_continue = true;
        } else if block.jump == Some(Jump::Break)
            && let Some((parent, part)) = structure.block_before(around).within
            && structure.constructs[parent].is_loop
            // A `continue` skips the tests between it and the continue construct.
            && (!self.has_early_continue || part == Arm::Second)
        {
            self.exits.push((structure.constructs[around].id, arm));
            self.tests_last = true;
        }
    }

    /// The phis of a block that follows an `if`.
    fn note_choices(&mut self, shader: &Shader, body: &Body, structure: &Structure, number: usize) {
        let closed = structure.closed_before(number).map(|it| &structure.constructs[it]);
        let Some(branch) = closed.filter(|it| !it.is_loop) else { return };
        let end_of_first_arm = structure.blocks[branch.arm(Arm::First).end - 1].id;
        for phi in structure.blocks[number].phis(shader, body) {
            if let Some([first, second]) = sides(shader, phi, end_of_first_arm) {
                self.arithmetic.push(phi);
                self.choices
                    .insert(phi, [shader[branch.id].srcs[0], first, second].map(|src| src.value));
            }
        }
    }

    /// The last of the rounds counts only if it gets through the whole body.
    pub fn trip_count(&self, rounds: &[Round]) -> usize {
        let last_test = rounds.last().and_then(|round| round.last());
        rounds.len() - usize::from(!self.tests_last || last_test != self.exits.last())
    }
}

/// In the order in which they end, so that an inner loop comes before the one around it.
pub fn loops_of(shader: &Shader, body: &Body) -> Vec<Loop> {
    let structure = Structure::of(shader, body);
    let constructs = 0..structure.constructs.len();
    let mut loops: Vec<_> =
        constructs.map(|it| Loop::start(shader, body, &structure, it)).collect();
    for (number, block) in structure.blocks.iter().enumerate() {
        if let Some(the_loop) = block.innermost_loop.and_then(|it| loops[it].as_mut()) {
            the_loop.note_block(shader, body, &structure, number);
        }
    }
    let mut inner_first = Vec::new();
    for &number in &structure.inner_first {
        let Some(inner) = loops[number].take() else { continue };
        if let Some(outer) =
            structure.block_before(number).innermost_loop.and_then(|it| loops[it].as_mut())
        {
            outer.size += inner.size;
        }
        inner_first.push(inner);
    }
    inner_first
}

/// What a phi gets from this block, and what from another.
fn sides(shader: &Shader, phi: InstrId, first: BlockId) -> Option<[Src; 2]> {
    let from =
        |is_first: bool| shader[phi].incoming().find(|&(block, _)| (block == first) == is_first);
    Some([from(true)?.1, from(false)?.1])
}
