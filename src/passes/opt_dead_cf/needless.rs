//! Finds the `if`s and loops that can go whatever their conditions are.

use crate::analysis::{Homes, Structure};
use crate::ir::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needless {
    /// Nothing in it has an effect, and nothing outside it uses its values.
    Unused,
    /// A loop whose only jump is the `break` at its end.
    RunsOnce,
}

/// The first and the last block that some code matters to.
#[derive(Clone, Copy)]
struct Reach(usize, usize);

impl Reach {
    const NOTHING: Self = Self(usize::MAX, 0);
    const EVERYTHING: Self = Self(0, usize::MAX);

    fn only(block: usize) -> Self {
        Self(block, block)
    }

    fn add(&mut self, other: Self) {
        *self = Self(self.0.min(other.0), self.1.max(other.1));
    }
}

#[derive(Clone, Copy, Default)]
struct LoopJumps {
    breaks: usize,
    can_continue: bool,
}

pub fn find(
    shader: &Shader,
    body: &Body,
    structure: &Structure,
    homes: &Homes,
) -> Vec<(InstrId, Needless)> {
    let Structure { blocks, constructs, .. } = structure;
    let mut reaches = vec![Reach::NOTHING; constructs.len()];
    let mut jumps = vec![LoopJumps::default(); constructs.len()];
    for (block, mut reach) in blocks.iter().zip(block_reaches(shader, body, structure, homes)) {
        if let (Some(jump @ (Jump::Break | Jump::Continue)), Some(innermost)) =
            (block.jump, block.innermost_loop)
        {
            jumps[innermost].breaks += usize::from(jump == Jump::Break);
            jumps[innermost].can_continue |= jump == Jump::Continue;
            reach.add(Reach::only(constructs[innermost].blocks.start));
        }
        if let Some((around, _)) = block.within {
            reaches[around].add(reach);
        }
    }

    let mut needless = Vec::new();
    for &number in &structure.inner_first {
        let (construct, LoopJumps { breaks, can_continue }) = (&constructs[number], jumps[number]);
        let is_endless = construct.is_loop && breaks == 0;
        let reach = if is_endless { Reach::EVERYTHING } else { reaches[number] };
        let (start, end) = (construct.blocks.start, construct.blocks.end);
        let feeds_phi = blocks[end].phis(shader, body).next().is_some();
        let ends_in_break =
            construct.second_arm.is_none() && blocks[end - 1].jump == Some(Jump::Break);
        if start <= reach.0 && reach.1 < end && !feeds_phi {
            needless.push((construct.id, Needless::Unused));
        } else if breaks == 1 && ends_in_break && !can_continue {
            needless.push((construct.id, Needless::RunsOnce));
        }
        if let Some(parent) = structure.parent(number) {
            reaches[parent].add(reach);
        }
    }
    needless
}

/// For each block, what its effects and its values matter to.
fn block_reaches(shader: &Shader, body: &Body, structure: &Structure, homes: &Homes) -> Vec<Reach> {
    let mut reaches = vec![Reach::NOTHING; structure.blocks.len()];
    for (number, block) in structure.blocks.iter().enumerate() {
        for id in block.nodes(body) {
            if has_effect(shader, &shader[id]) {
                reaches[number] = Reach::EVERYTHING;
            }
            for home in shader[id].srcs.iter().filter_map(|src| homes.get(src.value)) {
                reaches[home].add(Reach::only(number));
            }
        }
    }
    reaches
}

/// A load counts too: a loop around it may be waiting for another invocation's store.
fn has_effect(shader: &Shader, instr: &Instr) -> bool {
    match instr.kind {
        Kind::If | Kind::Loop { .. } | Kind::Jump(Jump::Break | Jump::Continue) => false,
        Kind::Intrinsic(op, _) if op.info().effect == Effect::Reads => true,
        _ => shader.must_keep(instr),
    }
}
