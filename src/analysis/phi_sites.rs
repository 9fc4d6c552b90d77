//! Why a variable gets its phis where it does, step by step as in Cytron and others. `ir/ssa.rs` comes to
//! the same phis by shortcuts that suit large shaders, and a test holds the two together.

use super::Structure;
use crate::ir::{Body, DerefStep, InstrId, IntrinsicOp, Shader, VarId};
use std::collections::BTreeMap;

impl Structure {
    /// The blocks where the dominance of this one ends: it dominates a way into each, but not all of them.
    pub fn frontier(&self, block: usize) -> Vec<usize> {
        let tree = self.dominators();
        let leads_in = |&from: &usize| tree.is_reached(from) && tree.dominates(block, from);
        let is_at_edge = |&join: &usize| {
            self.predecessors[join].iter().any(leads_in) && !tree.strictly_dominates(block, join)
        };
        (0..self.blocks.len()).filter(is_at_edge).collect()
    }
}

/// What each block does with one local variable. The lists are in program order.
#[derive(Default)]
pub struct PhiSites {
    pub stores: Vec<usize>,
    /// The blocks that need its value before they have stored one.
    loads: Vec<usize>,
}

/// One block's turn in the search.
pub struct Visit {
    pub block: usize,
    pub frontier: Vec<usize>,
    /// Those of the frontier that no earlier turn has found.
    pub new: Vec<usize>,
    /// The blocks whose turn is yet to come.
    pub waiting: Vec<usize>,
}

impl PhiSites {
    /// For each local variable that is stored to, and is only ever loaded and stored as a whole.
    pub fn of_variables(shader: &Shader, body: &Body, structure: &Structure) -> Vec<(VarId, Self)> {
        let local = |value: InstrId| match shader[value].deref()?.step {
            DerefStep::Var(id) if body.locals.contains(&id) => Some(id),
            _ => None,
        };
        let mut all: BTreeMap<VarId, Option<Self>> = BTreeMap::new();
        for (number, block) in structure.blocks.iter().enumerate() {
            for instr in block.nodes(body).map(|id| &shader[id]) {
                for (position, src) in instr.srcs.iter().enumerate() {
                    let Some(id) = local(src.value) else { continue };
                    let entry = all.entry(id).or_insert_with(|| Some(Self::default()));
                    match (instr.intrinsic_op(), position, &mut *entry) {
                        (Some(IntrinsicOp::LoadDeref), 0, Some(sites)) => sites.load(number),
                        (Some(IntrinsicOp::StoreDeref), 0, Some(sites)) => {
                            // The components that a store leaves out keep their value.
                            let components =
                                instr.srcs.last().map_or(0, |&it| shader.shape_of(it).components);
                            if (0..components).any(|at| instr.write_mask() >> at & 1 == 0) {
                                sites.load(number);
                            }
                            sites
                                .stores
                                .extend((sites.stores.last() != Some(&number)).then_some(number));
                        }
                        _ => *entry = None,
                    }
                }
            }
        }
        let whole = all.into_iter().filter_map(|(id, sites)| Some((id, sites?)));
        whole.filter(|(_, sites)| !sites.stores.is_empty()).collect()
    }

    fn load(&mut self, block: usize) {
        if self.stores.last() != Some(&block) {
            self.loads.push(block);
        }
    }

    /// A phi may be needed in the frontier of each store. That phi is a store in its turn.
    pub fn search(&self, structure: &Structure) -> Vec<Visit> {
        let (mut queue, mut sites, mut visits) = (self.stores.clone(), Vec::new(), Vec::new());
        while let Some(&block) = queue.get(visits.len()) {
            let frontier = structure.frontier(block);
            let new: Vec<_> = frontier.iter().copied().filter(|it| !sites.contains(it)).collect();
            sites.extend(&new);
            queue.extend(new.iter().filter(|it| !self.stores.contains(it)));
            visits.push(Visit {
                block,
                frontier,
                new,
                waiting: queue[visits.len() + 1..].to_vec(),
            });
        }
        visits
    }

    /// For each block, whether a path from its start leads to a load before any store. If not, a phi there
    /// would be dead.
    pub fn live_in(&self, structure: &Structure) -> Vec<bool> {
        let (mut is_live, mut pending) = (vec![false; structure.blocks.len()], self.loads.clone());
        while let Some(block) = pending.pop() {
            if structure.dominators().is_reached(block)
                && !std::mem::replace(&mut is_live[block], true)
            {
                let earlier = structure.predecessors[block].iter();
                pending.extend(earlier.filter(|from| !self.stores.contains(from)));
            }
        }
        is_live
    }
}
