//! Finds the values on which the active lanes of a subgroup may disagree.
//!
//! Each rule has the form "if this diverges, so does that". The rules are edges of a graph, and what can be
//! reached from a source diverges. The edge by which it is first reached is its reason.

mod nature;

pub use nature::Nature;

use super::{BasicBlock, Homes, Structure};
use crate::ir::*;
use std::collections::VecDeque;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fact {
    /// Lanes may disagree on this value, or on this `if`'s condition.
    Differs(InstrId),
    /// They may disagree at this `if`, or at one between it and the innermost loop.
    Splits(InstrId),
    /// They may leave this loop at different times.
    Breaks(InstrId),
    /// Only some may take a `continue` of this loop.
    Continues(InstrId),
}

#[derive(Clone, Copy)]
pub enum Reason {
    /// The op diverges whatever it reads.
    Nature,
    Fact(Fact),
}

/// It knows nothing of fragments, since some of their paths are missing.
pub struct Divergence {
    causes: Vec<Option<Reason>>,
}

#[derive(Default)]
struct Rules {
    sources: Vec<Fact>,
    /// For each rule, the node of its cause and its own position.
    edges: Vec<(usize, usize)>,
    effects: Vec<Fact>,
}

impl Fact {
    /// Each instruction has two nodes. No value or `if` is also a loop, so they can share them.
    fn node(self) -> usize {
        match self {
            Self::Differs(id) | Self::Breaks(id) => 2 * index_of(id),
            Self::Splits(id) | Self::Continues(id) => 2 * index_of(id) + 1,
        }
    }
}

impl Divergence {
    pub fn of(shader: &Shader) -> Self {
        let (homes, mut rules) = (Homes::of(shader), Rules::default());
        for body in shader.bodies().filter(|body| !body.is_fragment) {
            let structure = Structure::of(shader, body);
            rules.add_control_flow(shader, body, &structure);
            rules.add_data_flow(shader, body, &structure, &homes);
        }
        let mut causes = vec![None; 2 * shader.instrs.len()];
        let rules_from = Edges::new(causes.len(), &rules.edges);
        let mut waiting: VecDeque<_> =
            rules.sources.iter().map(|&fact| (fact, Reason::Nature)).collect();
        while let Some((fact, cause)) = waiting.pop_front() {
            if causes[fact.node()].is_none() {
                causes[fact.node()] = Some(cause);
                let effects = rules_from[fact.node()].iter().map(|&rule| rules.effects[rule]);
                waiting.extend(effects.map(|effect| (effect, Reason::Fact(fact))));
            }
        }
        Self { causes }
    }

    /// Why lanes may disagree on a value, if they may.
    pub fn cause(&self, value: InstrId) -> Option<Reason> {
        self.causes[Fact::Differs(value).node()]
    }

    /// Whether lanes may part at an `if`, or within a loop.
    pub fn splits_at(&self, id: InstrId, is_loop: bool) -> bool {
        let holds = |fact: Fact| self.causes[fact.node()].is_some();
        if is_loop {
            holds(Fact::Breaks(id)) || holds(Fact::Continues(id))
        } else {
            holds(Fact::Differs(id))
        }
    }
}

impl Rules {
    fn add(&mut self, cause: Fact, effect: Fact) {
        self.edges.push((cause.node(), self.effects.len()));
        self.effects.push(effect);
    }

    fn add_control_flow(&mut self, shader: &Shader, body: &Body, structure: &Structure) {
        let Structure { blocks, constructs, .. } = structure;
        // Lanes that parted meet again in a block. A phi there differs if it has more paths than all lanes
        // would take together anyway.
        let meet = |rules: &mut Self, parting: Fact, block: &BasicBlock, shared_paths: usize| {
            for phi in block.phis(shader, body).filter(|&phi| shader[phi].srcs.len() > shared_paths)
            {
                rules.add(parting, Fact::Differs(phi));
            }
        };
        let branch_around = |block: &BasicBlock| {
            let construct = &constructs[block.within?.0];
            (!construct.is_loop).then_some(Fact::Splits(construct.id))
        };
        for construct in constructs {
            let (id, after) = (construct.id, &blocks[construct.blocks.end]);
            if construct.is_loop {
                meet(self, Fact::Continues(id), &blocks[construct.blocks.start], 2);
                // Those that did not continue may break alone.
                self.add(Fact::Continues(id), Fact::Breaks(id));
                if let Some(continue_construct) = construct.second_arm {
                    meet(self, Fact::Continues(id), &blocks[continue_construct], 1);
                }
                meet(self, Fact::Breaks(id), after, 1);
            } else {
                self.add(Fact::Differs(id), Fact::Splits(id));
                if let Some(outer) = branch_around(after) {
                    self.add(outer, Fact::Splits(id));
                }
                meet(self, Fact::Differs(id), after, 1);
            }
        }
        for block in blocks {
            let Some((branch, innermost)) = branch_around(block).zip(block.innermost_loop) else {
                continue;
            };
            match block.jump {
                Some(Jump::Break) => self.add(branch, Fact::Breaks(constructs[innermost].id)),
                Some(Jump::Continue) => self.add(branch, Fact::Continues(constructs[innermost].id)),
                _ => {}
            }
        }
    }

    fn add_data_flow(
        &mut self,
        shader: &Shader,
        body: &Body,
        structure: &Structure,
        homes: &Homes,
    ) {
        for (number, block) in structure.blocks.iter().enumerate() {
            for id in block.nodes(body) {
                let operands = match Nature::of(shader, &shader[id]) {
                    Nature::Divergent(_) => {
                        self.sources.push(Fact::Differs(id));
                        continue;
                    }
                    Nature::Convergent(_) => continue,
                    Nature::Follows(operands) => operands,
                };
                for src in operands.iter().filter(|src| !shader[src.value].is_load_const()) {
                    self.add(Fact::Differs(src.value), Fact::Differs(id));
                    // Lanes that agree on a value in each round still disagree after the loop, if they
                    // leave it in different rounds.
                    let Some(home) = homes.get(src.value) else { continue };
                    let loops = structure
                        .loops_around(&structure.blocks[home])
                        .map(|it| &structure.constructs[it]);
                    for left in loops.take_while(|it| !it.blocks.contains(&number)) {
                        self.add(Fact::Breaks(left.id), Fact::Differs(id));
                    }
                }
            }
        }
    }
}
