//! A function's blocks, and the questions about their edges that decide how a construct is built.

use super::module::*;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;
use std::ops::Range;

#[derive(Clone, Copy)]
pub enum Merge {
    None,
    Selection(Id),
    Loop { merge: Id, continue_target: Id },
}

#[derive(Clone)]
pub struct SpirvBlock {
    /// Positions in the module. The last instruction ends the block.
    pub code: Range<usize>,
    pub merge: Merge,
    pub successors: Vec<Id>,
}

pub struct BlockGraph<'m> {
    module: &'m Module<'m>,
    pub entry: Id,
    all: FxHashMap<Id, SpirvBlock>,
    /// How many edges lead into each block that a path reaches.
    edges_in: FxHashMap<Id, usize>,
    /// For each block, the phis that it gives a value to: the phi's position and that value.
    pub phi_values: FxHashMap<Id, Vec<(usize, Id)>>,
}

/// An edge that leaves a stretch of code.
pub struct OutgoingBranch {
    pub target: Id,
    pub is_conditional: bool,
}

fn ends_block(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Branch
            | BranchConditional
            | Switch
            | Return
            | ReturnValue
            | Unreachable
            | Kill
            | TerminateInvocation
            | IgnoreIntersectionKHR
            | TerminateRayKHR
            | EmitMeshTasksEXT
    )
}

/// Each literal of an `OpSwitch`, with its target.
pub fn cases(it: &Instruction, is_wide: bool) -> Vec<(u64, Id)> {
    let case = |words: &[u32]| match *words {
        [low, high, target] => (u64::from(high) << 32 | u64::from(low), target),
        _ => (words[0].into(), words[1]),
    };
    it.words_from(2).chunks_exact(2 + usize::from(is_wide)).map(case).collect()
}

impl<'m> BlockGraph<'m> {
    /// `is_wide` tells whether a value has 64 bits. A switch on such a value has two words for each literal.
    pub fn of(
        module: &'m Module,
        code: Range<usize>,
        is_wide: impl Fn(Id) -> bool,
    ) -> Result<Self> {
        module.budget.spend(code.len())?;
        let (all, edges_in, phi_values) = Default::default();
        let mut blocks = Self { module, entry: 0, all, edges_in, phi_values };
        let (mut open, mut merge) = (None, Merge::None);
        for position in code {
            let it = &module.instructions[position];
            match it.op {
                Op::Label if open.is_some() => return damaged("a block has no end"),
                Op::Label => (open, merge) = (Some((it.word(0)?, position + 1)), Merge::None),
                Op::SelectionMerge => merge = Merge::Selection(it.word(0)?),
                Op::LoopMerge => {
                    merge = Merge::Loop { merge: it.word(0)?, continue_target: it.word(1)? }
                }
                Op::Phi => {
                    for pair in it.words_from(2).chunks_exact(2) {
                        blocks.phi_values.entry(pair[1]).or_default().push((position, pair[0]));
                    }
                }
                op if ends_block(op) => {
                    let Some((label, start)) = open.take() else {
                        return damaged("a block has no label");
                    };
                    let successors = match op {
                        Op::Branch => vec![it.word(0)?],
                        Op::BranchConditional => vec![it.word(1)?, it.word(2)?],
                        Op::Switch => {
                            let cases = cases(it, is_wide(it.word(0)?)).into_iter();
                            cases.map(|(_, target)| target).chain([it.word(1)?]).collect()
                        }
                        _ => Vec::new(),
                    };
                    if blocks.all.is_empty() {
                        blocks.entry = label;
                    }
                    blocks
                        .all
                        .insert(label, SpirvBlock { code: start..position + 1, merge, successors });
                }
                _ => {}
            }
        }
        if blocks.all.is_empty() {
            return unsupported("a function without a body");
        }
        blocks.count_edges()?;
        Ok(blocks)
    }

    fn count_edges(&mut self) -> Result<()> {
        let mut waiting = vec![self.entry];
        while let Some(label) = waiting.pop() {
            let count = self.edges_in.entry(label).or_default();
            *count += 1;
            if *count == 1 {
                waiting.extend(&self.get(label)?.successors);
            }
        }
        Ok(())
    }

    pub fn get(&self, label: Id) -> Result<&SpirvBlock> {
        self.all.get(&label).map_or_else(|| damaged(format!("%{label} is no block")), Ok)
    }

    pub fn edges_into(&self, label: Id) -> usize {
        self.edges_in.get(&label).copied().unwrap_or(0)
    }

    /// The edges that lead out of the code after `block`, without those from within an `if`, a switch or a
    /// loop in it. `block` itself may be a loop's header.
    pub fn outer_exits(
        &self,
        block: &SpirvBlock,
        is_exit: impl Fn(Id) -> bool,
    ) -> Result<Vec<OutgoingBranch>> {
        self.exits(block, is_exit, |inner, is_first| match inner.merge {
            Merge::Loop { .. } if is_first => None,
            Merge::Selection(merge) | Merge::Loop { merge, .. } => Some(merge),
            Merge::None => None,
        })
    }

    pub fn all_exits(
        &self,
        block: &SpirvBlock,
        is_exit: impl Fn(Id) -> bool,
    ) -> Result<Vec<OutgoingBranch>> {
        self.exits(block, is_exit, |_, _| None)
    }

    /// `skip` gives the end of a construct that is not to be entered.
    fn exits(
        &self,
        first: &SpirvBlock,
        is_exit: impl Fn(Id) -> bool,
        skip: impl Fn(&SpirvBlock, bool) -> Option<Id>,
    ) -> Result<Vec<OutgoingBranch>> {
        let (mut exits, mut seen, mut waiting) =
            (Vec::new(), FxHashSet::default(), vec![(first, true)]);
        while let Some((block, is_first)) = waiting.pop() {
            let skipped = skip(block, is_first)
                .map(|end| Vec::from_iter((self.edges_into(end) > 0).then_some(end)));
            self.module.budget.spend(block.successors.len())?;
            let is_conditional = skipped.is_some() || block.successors.len() > 1;
            for &target in skipped.as_ref().unwrap_or(&block.successors) {
                if is_exit(target) {
                    exits.push(OutgoingBranch { target, is_conditional });
                } else if seen.insert(target) {
                    waiting.push((self.get(target)?, false));
                }
            }
        }
        Ok(exits)
    }
}

impl SpirvBlock {
    /// An empty block that branches to `label`, so that a search can start there.
    pub fn leading_to(label: Id) -> Self {
        Self { code: 0..0, merge: Merge::None, successors: vec![label] }
    }
}
