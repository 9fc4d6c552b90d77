//! Rules about where instructions stand: dominance, phis and jumps.

use super::{Violation, value_name};
use crate::ir::cfg::Dominance;
use crate::ir::{BlockId, Body, Cfg, InstrId, Item, Jump, Kind, Shader, sort_by_rank};
use la_arena::ArenaMap;
use smallvec::SmallVec;

pub struct Checker<'a> {
    shader: &'a Shader,
    places: ArenaMap<InstrId, Place>,
    block_positions: ArenaMap<BlockId, usize>,
    /// Every instruction that stands anywhere comes before this position.
    position: usize,
}

#[derive(Clone, Copy)]
struct Place {
    position: usize,
    block: usize,
}

/// A fragment has no graph, because some of its edges are missing.
type Graph = Option<(Cfg, Dominance)>;

impl<'a> Checker<'a> {
    pub fn new(shader: &'a Shader) -> Self {
        let places = ArenaMap::with_capacity(shader.instrs.len());
        Self { shader, places, block_positions: ArenaMap::default(), position: 0 }
    }

    pub fn check(&mut self, body: &Body, violations: &mut Vec<Violation>) {
        self.locate(body);
        let graph = (!body.is_fragment).then(|| {
            let cfg = Cfg::of(self.shader, body);
            let dominance = cfg.dominance();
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
                    violations.push(Violation { instr, message });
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
                let block = blocks.saturating_sub(1);
                self.places.insert(id, Place { position: self.position, block });
                self.position += 1;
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
        let (instr, here) = (&self.shader[id], self.places[id]);
        let name = |value| value_name(self.shader, value);
        if let (Kind::Phi(blocks), Some((cfg, _))) = (&instr.kind, graph) {
            self.check_predecessors(blocks, &cfg.predecessors[here.block])?;
        }
        for (index, src) in instr.srcs.iter().enumerate() {
            let Some(definition) = self.places.get(src.value) else {
                if self.shader[src.value].is_free() {
                    continue;
                }
                return Err(format!("{} is used but stands nowhere", name(src.value)));
            };
            // A phi uses its operand at the end of the block that it arrives from.
            let block = match &instr.kind {
                Kind::Phi(blocks) => blocks.get(index).and_then(|b| self.block_positions.get(*b)),
                _ if definition.position >= here.position => {
                    return Err(format!("{} is used before its definition", name(src.value)));
                }
                _ => Some(&here.block),
            };
            if let (Some((_, dominance)), Some(&block)) = (graph, block)
                && definition.block != block
                && !dominance.dominates(definition.block, block)
            {
                return Err(format!("{} is not defined on every path to here", name(src.value)));
            }
        }
        Ok(())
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
