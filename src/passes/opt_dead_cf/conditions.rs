//! Finds the conditions that are constant, and the code that no path reaches.
//!
//! Deciding one `if` can leave a phi with one constant, which decides the next. This follows such chains
//! in one sweep, as in Wegman and Zadeck's "Constant Propagation with Conditional Branches".

use crate::ir::*;
use crate::semantics::fold;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Conditions {
    /// For each `if` that always takes the same arm, whether that is the first.
    pub decided: FxHashMap<InstrId, bool>,
    pub has_unreachable_code: bool,
    /// The constants that follow from phis. Folding all others is up to `opt_constant_folding`.
    known: FxHashMap<InstrId, Vec<u64>>,
}

impl Conditions {
    pub fn of(shader: &Shader, body: &Body) -> Self {
        let (cfg, controls) = (FlowGraph::of(shader, body), shader.header.float_controls());
        let mut conditions = Self::default();
        // For each block so far, the successors that control can go on to.
        let mut exits: Vec<&[usize]> = Vec::new();
        let mut is_reached = true;
        for &item in &body.items {
            if let Item::Block(_) = item {
                let block = exits.len();
                is_reached = block == 0
                    || cfg.predecessors[block]
                        .iter()
                        .any(|&from| from < block && exits[from].contains(&block));
                exits.push(if is_reached { &cfg.successors[block] } else { &[] });
            }
            let Some((id, block)) = item.node().zip(exits.len().checked_sub(1)) else { continue };
            let instr = &shader[id];
            conditions.has_unreachable_code |= !is_reached;
            let value = match instr.kind {
                _ if !is_reached => None,
                Kind::Phi(_) => conditions.only_constant(shader, instr, &cfg, &exits),
                Kind::Alu(..)
                    if instr.srcs.iter().any(|src| conditions.known.contains_key(&src.value)) =>
                {
                    fold(shader, instr, controls, |value| conditions.constants(shader, value))
                }
                Kind::If => {
                    if let Some(&[condition]) =
                        instr.srcs.first().map(|src| conditions.constants(shader, src.value))
                    {
                        conditions.decided.insert(id, condition != 0);
                        exits[block] = std::slice::from_ref(
                            &cfg.successors[block][usize::from(condition == 0)],
                        );
                    }
                    None
                }
                _ => None,
            };
            conditions.known.extend(value.map(|value| (id, value)));
        }
        conditions
    }

    /// The value of a phi in the latest block, if all paths that can be taken bring the same constant.
    fn only_constant(
        &self,
        shader: &Shader,
        phi: &Instr,
        cfg: &FlowGraph,
        exits: &[&[usize]],
    ) -> Option<Vec<u64>> {
        let (Kind::Phi(blocks), block) = (&phi.kind, exits.len() - 1) else { return None };
        let mut found = None;
        for ((src, &named), &from) in
            phi.srcs.iter().zip(blocks.iter()).zip(&cfg.predecessors[block])
        {
            // Nothing is known yet of what comes round a loop.
            if from >= block || named != cfg.blocks[from] {
                return None;
            }
            let value = self.constants(shader, src.value);
            if exits[from].contains(&block)
                && (value.is_empty() || *found.get_or_insert(value) != value)
            {
                return None;
            }
        }
        found.map(<[u64]>::to_vec)
    }

    fn constants<'a>(&'a self, shader: &'a Shader, value: InstrId) -> &'a [u64] {
        self.known.get(&value).map_or(shader[value].constants(), Vec::as_slice)
    }
}
