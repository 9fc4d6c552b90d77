//! Rules about where instructions stand: dominance, phis and jumps.

use super::{Violation, value_name};
use crate::ir::{
    BlockId, Body, DominatorTree, FlowGraph, InstrId, Item, Jump, Kind, Shader, index_of,
    sort_by_rank,
};
use la_arena::ArenaMap;
use smallvec::SmallVec;
use std::num::NonZeroU32;

pub struct Checker<'a> {
    shader: &'a Shader,
    /// For each instruction that stands anywhere.
    places: Vec<Option<Place>>,
    block_positions: ArenaMap<BlockId, usize>,
    /// That of the next instruction to be located.
    position: NonZeroU32,
}

#[derive(Clone, Copy)]
struct Place {
    position: NonZeroU32,
    block: u32,
}

/// A fragment has no graph, because some of its edges are missing.
type Graph = Option<(FlowGraph, DominatorTree)>;

impl<'a> Checker<'a> {
    pub fn new(shader: &'a Shader) -> Self {
        let places = vec![None; shader.instrs.len()];
        Self { shader, places, block_positions: ArenaMap::default(), position: NonZeroU32::MIN }
    }

    pub fn check(&mut self, body: &Body, violations: &mut Vec<Violation>) {
        self.locate(body);
        let graph = (!body.is_fragment).then(|| {
            let cfg = FlowGraph::of(self.shader, body);
            let dominance = DominatorTree::of(&cfg.predecessors);
            (cfg, dominance)
        });
        let mut loop_depth = 0;
        let mut previous = None;
        for item in &body.items {
            if let Item::Open(id) | Item::Close(id) = *item
                && self.shader[id].kind != Kind::If
            {
                loop_depth += if matches!(item, Item::Open(_)) { 1 } else { -1 };
            }
            if let Some(instr) = item.node() {
                let in_loop = loop_depth > 0 || body.is_fragment;
                let outcome = self.check_order(instr, previous, in_loop);
                if let Err(message) = outcome.and_then(|()| self.check_uses(instr, &graph)) {
                    violations.push(Violation::new(instr, message));
                }
            }
            previous = if let Item::Instr(id) = *item { Some(&self.shader[id].kind) } else { None };
        }
    }

    fn locate(&mut self, body: &Body) {
        let mut blocks = 0_usize;
        for item in &body.items {
            if let Item::Block(block) = *item {
                self.block_positions.insert(block, blocks);
                blocks += 1;
            } else if let Some(id) = item.node() {
                let block = blocks.saturating_sub(1) as u32;
                self.places[index_of(id)] = Some(Place { position: self.position, block });
                self.position = self.position.saturating_add(1);
            }
        }
    }

    fn check_order(
        &self,
        id: InstrId,
        previous: Option<&Kind>,
        in_loop: bool,
    ) -> Result<(), String> {
        match (&self.shader[id].kind, previous) {
            (_, Some(Kind::Jump(jump))) => {
                Err(format!("nothing can follow `{}` in its block", jump.name()))
            }
            (Kind::Phi(_), Some(other)) if !matches!(other, Kind::Phi(_)) => {
                Err("phis must come first in their block".into())
            }
            (Kind::Jump(jump @ (Jump::Break | Jump::Continue)), _) if !in_loop => {
                Err(format!("`{}` stands outside any loop", jump.name()))
            }
            _ => Ok(()),
        }
    }

    fn check_uses(&self, id: InstrId, graph: &Graph) -> Result<(), String> {
        let (instr, Some(here)) = (&self.shader[id], self.places[index_of(id)]) else {
            return Ok(());
        };
        let Kind::Phi(blocks) = &instr.kind else {
            return instr.srcs.iter().try_for_each(|src| self.check_use(src.value, here, graph));
        };
        if let Some((cfg, _)) = graph {
            self.check_predecessors(blocks, &cfg.predecessors[here.block as usize])?;
        }
        // A phi uses its operand at the end of the block that it arrives from.
        instr.srcs.iter().zip(blocks.iter()).try_for_each(|(src, &block)| {
            let block = self.block_positions.get(block).map_or(0, |&block| block as u32);
            self.check_use(src.value, Place { position: NonZeroU32::MAX, block }, graph)
        })
    }

    #[inline(always)]
    fn check_use(&self, value: InstrId, here: Place, graph: &Graph) -> Result<(), String> {
        let fault = match (self.places[index_of(value)], graph) {
            (None, _) if self.shader[value].is_free() => return Ok(()),
            (None, _) => "is used but stands nowhere",
            (Some(there), _) if there.position >= here.position => "is used before its definition",
            (Some(there), Some((_, dominance)))
                if there.block != here.block
                    && !dominance.dominates(there.block as usize, here.block as usize) =>
            {
                "is not defined on every path to here"
            }
            _ => return Ok(()),
        };
        Err(format!("{} {fault}", value_name(self.shader, value)))
    }

    fn check_predecessors(&self, named: &[BlockId], actual: &[usize]) -> Result<(), String> {
        let position = |block: &BlockId| self.block_positions.get(*block).copied();
        let mut named: SmallVec<[_; 4]> = named.iter().map(position).collect();
        sort_by_rank(&mut named, |position| position.unwrap_or(0) as u128);
        if named.into_iter().eq(actual.iter().copied().map(Some)) {
            return Ok(());
        }
        let labels: String = actual.iter().take(8).map(|block| format!(" b{block}")).collect();
        Err(match actual {
            [] => "this phi's block has no predecessors".into(),
            _ => format!("a phi needs one operand for each predecessor of its block:{labels}"),
        })
    }
}
