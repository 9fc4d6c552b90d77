//! Rules about where instructions stand: dominance, phis and jumps.

use super::{BrokenRule, Violation, value_name};
use crate::ir::{
    BlockId, Body, DominatorTree, FlowGraph, InstrId, Item, Jump, Kind, Shader, index_of,
    sort_by_rank,
};
use la_arena::ArenaMap;
use smallvec::SmallVec;
use std::num::NonZeroU32;

pub struct FlowRules<'a> {
    shader: &'a Shader,
    /// For each instruction that stands anywhere.
    positions: Vec<Option<Whereabouts>>,
    block_numbers: ArenaMap<BlockId, usize>,
    /// That of the next instruction to be located.
    rank: NonZeroU32,
}

#[derive(Clone, Copy)]
struct Whereabouts {
    /// Counts the instructions in program order.
    rank: NonZeroU32,
    block: u32,
}

/// A fragment has no graph, because some of its edges are missing.
type Paths = Option<(FlowGraph, DominatorTree)>;

impl<'a> FlowRules<'a> {
    pub fn new(shader: &'a Shader) -> Self {
        let positions = vec![None; shader.instrs.len()];
        Self { shader, positions, block_numbers: ArenaMap::default(), rank: NonZeroU32::MIN }
    }

    pub fn check(&mut self, body: &Body, violations: &mut Vec<Violation>) {
        self.locate(body);
        let graph = (!body.is_fragment).then(|| {
            let flow = FlowGraph::of(self.shader, body);
            let dominance = DominatorTree::of(&flow.predecessors);
            (flow, dominance)
        });
        let mut loop_depth = 0;
        let mut previous = None;
        for item in &body.items {
            if let Item::Open(id) | Item::Close(id) = *item
                && self.shader[id].is_loop()
            {
                loop_depth += if matches!(item, Item::Open(_)) { 1 } else { -1 };
            }
            if let Some(instr) = item.node() {
                let in_loop = loop_depth > 0 || body.is_fragment;
                let outcome = self.check_order(instr, previous, in_loop);
                if let Err(rule) = outcome.and_then(|()| self.check_uses(instr, &graph)) {
                    violations.push(Violation::new(instr, rule));
                }
            }
            previous = if let Item::Instr(id) = *item { Some(&self.shader[id].kind) } else { None };
        }
    }

    fn locate(&mut self, body: &Body) {
        let mut blocks = 0_usize;
        for item in &body.items {
            if let Item::Block(block) = *item {
                self.block_numbers.insert(block, blocks);
                blocks += 1;
            } else if let Some(id) = item.node() {
                let block = blocks.saturating_sub(1) as u32;
                self.positions[index_of(id)] = Some(Whereabouts { rank: self.rank, block });
                self.rank = self.rank.saturating_add(1);
            }
        }
    }

    fn check_order(
        &self,
        id: InstrId,
        previous: Option<&Kind>,
        in_loop: bool,
    ) -> Result<(), BrokenRule> {
        match (&self.shader[id].kind, previous) {
            (_, Some(Kind::Jump(jump))) => Err(BrokenRule::AfterJump(*jump)),
            (Kind::Phi(_), Some(other)) if !matches!(other, Kind::Phi(_)) => {
                Err(BrokenRule::LatePhi)
            }
            (Kind::Jump(jump @ (Jump::Break | Jump::Continue)), _) if !in_loop => {
                Err(BrokenRule::OutsideLoop(*jump))
            }
            _ => Ok(()),
        }
    }

    fn check_uses(&self, id: InstrId, graph: &Paths) -> Result<(), BrokenRule> {
        let (instr, Some(here)) = (&self.shader[id], self.positions[index_of(id)]) else {
            return Ok(());
        };
        let Kind::Phi(blocks) = &instr.kind else {
            return instr.srcs.iter().try_for_each(|src| self.check_use(src.value, here, graph));
        };
        if let Some((flow, _)) = graph {
            self.check_predecessors(blocks, &flow.predecessors[here.block as usize])?;
        }
        // A phi uses its operand at the end of the block that it arrives from.
        instr.srcs.iter().zip(blocks.iter()).try_for_each(|(src, &block)| {
            let block = self.block_numbers.get(block).map_or(0, |&block| block as u32);
            self.check_use(src.value, Whereabouts { rank: NonZeroU32::MAX, block }, graph)
        })
    }

    #[inline(always)]
    fn check_use(
        &self,
        value: InstrId,
        here: Whereabouts,
        graph: &Paths,
    ) -> Result<(), BrokenRule> {
        let rule = match (self.positions[index_of(value)], graph) {
            (None, _) if self.shader[value].is_free() => return Ok(()),
            (None, _) => BrokenRule::Unplaced,
            (Some(there), _) if there.rank >= here.rank => BrokenRule::UsedTooEarly,
            (Some(there), Some((_, dominance)))
                if there.block != here.block
                    && !dominance.dominates(there.block as usize, here.block as usize) =>
            {
                BrokenRule::NotDominated
            }
            _ => return Ok(()),
        };
        Err(rule(value_name(self.shader, value)))
    }

    fn check_predecessors(&self, named: &[BlockId], actual: &[usize]) -> Result<(), BrokenRule> {
        let position = |block: &BlockId| self.block_numbers.get(*block).copied();
        let mut named: SmallVec<[_; 4]> = named.iter().map(position).collect();
        sort_by_rank(&mut named, |position| position.unwrap_or(0) as u128);
        if named.into_iter().eq(actual.iter().copied().map(Some)) {
            return Ok(());
        }
        Err(match actual {
            [] => BrokenRule::NoPredecessors,
            _ => BrokenRule::WrongPredecessors(actual.to_vec()),
        })
    }
}
