//! Which values are constant, and which blocks can run. Each answer helps the other, so they are found
//! together, as in Wegman and Zadeck's "Constant Propagation with Conditional Branches".
//!
//! The search is optimistic: no block runs and no value varies until that is shown. A value can only sink
//! in the lattice, at most twice, and each edge is taken once. So the work is linear.

use super::Structure;
use crate::ir::{Arm, Body, FloatControls, InstrId, Kind, Shader};
use crate::semantics::fold;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// What is known of a value, from the top of the lattice to its bottom.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Level {
    /// No path has reached it yet.
    Unreached,
    /// The bit pattern of each component.
    Constant(Vec<u64>),
    Varies,
}

/// An entry of the worklist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Control can pass from the first block to the second. The function's start has no first.
    Edge(Option<usize>, usize),
    /// This value has sunk, so its users need another look.
    Sunk(InstrId),
}

/// The search in one function.
pub struct Constants<'a> {
    shader: &'a Shader,
    body: &'a Body,
    structure: &'a Structure,
    controls: FloatControls,
    pub worklist: VecDeque<Task>,
    levels: FxHashMap<InstrId, Level>,
    is_reached: Vec<bool>,
    /// A block has at most two successors, so each edge is numbered by its block and its place there.
    is_taken: Vec<bool>,
    uses_of_value: FxHashMap<InstrId, Vec<Use>>,
    /// The phis' uses along each edge.
    uses_on_edge: Vec<Vec<Use>>,
}

#[derive(Clone, Copy)]
struct Use {
    user: InstrId,
    value: InstrId,
    block: usize,
    /// The edge along which a phi gets the value.
    edge: Option<usize>,
}

impl Level {
    /// The highest level that is above neither.
    fn meet(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Unreached, level) | (level, Self::Unreached) => level.clone(),
            _ if self == other => self.clone(),
            _ => Self::Varies,
        }
    }

    pub fn constants(&self) -> &[u64] {
        if let Self::Constant(values) = self { values } else { &[] }
    }
}

impl<'a> Constants<'a> {
    /// Nothing is known until [`Self::step`] or [`Self::finish`] is called.
    pub fn start(shader: &'a Shader, body: &'a Body, structure: &'a Structure) -> Self {
        let blocks = structure.blocks.len();
        let mut uses_on_edge = vec![Vec::new(); 2 * blocks];
        let mut uses_of_value: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (block, contents) in structure.blocks.iter().enumerate() {
            for user in contents.nodes(body) {
                let mut origins = shader[user].incoming().map(|(from, _)| from);
                for src in &shader[user].srcs {
                    let from = origins.next().and_then(|from| structure.number_of(from));
                    let edge = from.map(|from| edge_number(structure, from, block));
                    let found = Use { user, value: src.value, block, edge };
                    uses_of_value.entry(src.value).or_default().push(found);
                    if let Some(edge) = edge {
                        uses_on_edge[edge].push(found);
                    }
                }
            }
        }
        Self {
            shader,
            body,
            structure,
            controls: shader.header.float_controls(),
            worklist: [Task::Edge(None, 0)].into(),
            levels: FxHashMap::default(),
            is_reached: vec![false; blocks],
            is_taken: vec![false; 2 * blocks],
            uses_of_value,
            uses_on_edge,
        }
    }

    pub fn finish(mut self) -> Self {
        while self.step().is_some() {}
        self
    }

    /// Does the first task of the worklist, and returns it.
    pub fn step(&mut self) -> Option<Task> {
        let task = self.worklist.pop_front()?;
        match task {
            Task::Edge(from, to) => self.arrive(from, to),
            Task::Sunk(value) => {
                for found in self.uses_of_value.get(&value).cloned().unwrap_or_default() {
                    self.revisit(found);
                }
            }
        }
        Some(task)
    }

    pub fn level(&self, value: InstrId) -> &Level {
        self.levels.get(&value).unwrap_or(&Level::Unreached)
    }

    pub fn is_reached(&self, block: usize) -> bool {
        self.is_reached[block]
    }

    /// The arm that an `if` always takes, if there is one.
    pub fn only_arm(&self, branch: InstrId) -> Option<Arm> {
        let condition = self.level(self.shader[branch].srcs.first()?.value).constants().first()?;
        Some(if *condition == 0 { Arm::Second } else { Arm::First })
    }

    fn arrive(&mut self, from: Option<usize>, block: usize) {
        let is_first_visit = !std::mem::replace(&mut self.is_reached[block], true);
        if let Some(from) = from {
            let edge = edge_number(self.structure, from, block);
            for found in std::mem::take(&mut self.uses_on_edge[edge]) {
                self.revisit(found);
            }
        }
        if is_first_visit {
            for id in self.structure.blocks[block].instrs(self.body) {
                if !self.shader[id].is_phi() {
                    self.evaluate(id);
                }
            }
            self.leave(block);
        }
    }

    fn revisit(&mut self, Use { user, value, block, edge }: Use) {
        match edge {
            _ if !self.is_reached[block] => {}
            // A phi ignores what comes along an edge that is not taken.
            Some(edge) if !self.is_taken[edge] => {}
            Some(_) => self.lower(user, self.level(value).clone()),
            None if self.shader[user].is_if() => self.leave(block),
            None => self.evaluate(user),
        }
    }

    fn evaluate(&mut self, id: InstrId) {
        let instr = &self.shader[id];
        if !instr.has_value() || *self.level(id) == Level::Varies {
            return;
        }
        let is_constant = |value| !self.level(value).constants().is_empty();
        let values = match instr.kind {
            Kind::Const(_) | Kind::ConstVector(_) => Some(instr.constants().to_vec()),
            Kind::Alu(..) if instr.reads_any(is_constant) => {
                fold(self.shader, instr, self.controls, |value| self.level(value).constants())
            }
            _ => None,
        };
        self.lower(id, values.map_or(Level::Varies, Level::Constant));
    }

    fn lower(&mut self, value: InstrId, level: Level) {
        let lowered = self.level(value).meet(&level);
        if lowered == *self.level(value) {
            return;
        }
        // Its first level is no news, since control reaches each use only after the value.
        if self.levels.insert(value, lowered).is_some() {
            self.worklist.push_back(Task::Sunk(value));
        }
    }

    /// Puts the edges on the worklist that control can take from a block.
    fn leave(&mut self, block: usize) {
        let branch = self.structure.opened_after(block).map(|it| &self.structure.constructs[it]);
        let only_arm = branch.filter(|it| !it.is_loop).and_then(|it| self.only_arm(it.id));
        for (&to, arm) in self.structure.successors[block].iter().zip([Arm::First, Arm::Second]) {
            let is_possible = to < self.is_reached.len() && only_arm.is_none_or(|only| only == arm);
            let edge = edge_number(self.structure, block, to);
            if is_possible && !std::mem::replace(&mut self.is_taken[edge], true) {
                self.worklist.push_back(Task::Edge(Some(block), to));
            }
        }
    }
}

fn edge_number(structure: &Structure, from: usize, to: usize) -> usize {
    2 * from + usize::from(structure.successors[from].first() != Some(&to))
}
