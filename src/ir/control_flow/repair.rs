//! Makes a function valid again after its control flow has changed.

use super::Editor;
use super::sweep::Swept;
use crate::ir::*;
use crate::limits::Exceeded;
use rustc_hash::{FxHashMap, FxHashSet};

/// The undefined values that stand in for what is gone, one for each shape.
type Fillers = Vec<InstrId>;

/// A use of a value, and the block that needs it. A phi needs it at the end of a predecessor.
#[derive(Clone, Copy)]
struct Use {
    user: InstrId,
    operand: usize,
    block: BlockId,
}

#[derive(Clone, Copy)]
enum VariableAccess {
    Write(InstrId),
    Read(Use),
}

impl Editor<'_> {
    pub(super) fn repair(&mut self, mut swept: Swept) -> Result<(), Exceeded> {
        self.body.items = std::mem::take(&mut swept.items);
        let mut fillers = Fillers::new();
        if self.body.is_fragment {
            self.rename_predecessors(&swept);
        } else {
            self.repair_phis(&swept, &mut fillers);
        }
        let cloned: FxHashSet<_> = self.originals.values().copied().collect();
        for id in self.body.nodes().collect::<Vec<_>>() {
            for operand in 0..self.shader[id].srcs.len() {
                let old = self.shader[id].srcs[operand].value;
                let mut value = swept.replacements.get(&old).copied().unwrap_or(old);
                if swept.removed.contains(&value) && !cloned.contains(&value) {
                    value = self.filler(&mut fillers, self.shader[value].shape(), id);
                }
                self.shader[id].srcs[operand].value = value;
            }
        }
        self.body.outputs.retain(|id| !swept.removed.contains(id));
        let entry = self.body.blocks().next();
        self.body
            .prepend(&mut self.shader.instrs, &mut FxHashMap::from_iter(entry.zip(Some(fillers))));
        if self.has_new_paths && !self.body.is_fragment {
            self.restore_ssa(&cloned)?;
        }
        Ok(())
    }

    /// Gives each phi one operand for each predecessor that its block has now.
    fn repair_phis(&mut self, swept: &Swept, fillers: &mut Fillers) {
        let (flow, mut blocks) = (FlowGraph::of(self.shader, &self.body), 0);
        for item in self.body.items.clone() {
            blocks += usize::from(matches!(item, Item::Block(_)));
            let Some(phi) = item.node().filter(|&id| self.shader[id].is_phi()) else { continue };
            let predecessors: Vec<_> =
                flow.predecessors[blocks - 1].iter().map(|&from| flow.blocks[from]).collect();
            let (operands, mut srcs) =
                (self.shader[phi].incoming().collect(), smallvec::SmallVec::new());
            for block in &predecessors {
                let src = self.operand_from(&operands, &swept.pieces[block]);
                srcs.push(
                    src.unwrap_or_else(|| {
                        self.filler(fillers, self.shader[phi].shape(), phi).into()
                    }),
                );
            }
            if srcs != self.shader[phi].srcs {
                self.journal.remark("the paths into this phi have changed");
                self.journal.touch(phi);
            }
            (self.shader[phi].kind, self.shader[phi].srcs) = (Kind::phi(predecessors), srcs);
        }
    }

    /// A fragment's predecessors are not all known, so its phis only follow the blocks that were merged.
    fn rename_predecessors(&mut self, swept: &Swept) {
        let hosts: FxHashMap<_, _> = swept
            .pieces
            .iter()
            .flat_map(|(host, pieces)| pieces.iter().map(move |piece| (piece, host)))
            .collect();
        for id in self.body.instrs() {
            if let Kind::Phi(blocks) = &self.shader[id].kind {
                self.shader[id].kind =
                    Kind::phi(blocks.iter().map(|block| **hosts.get(block).unwrap_or(&block)));
            }
        }
    }

    fn filler(&mut self, fillers: &mut Fillers, shape: Shape, user: InstrId) -> InstrId {
        fillers.iter().copied().find(|&id| self.shader[id].shape() == shape).unwrap_or_else(|| {
            let id = self.shader.unplaced(Kind::Undef, shape, user);
            self.journal.remark("stands in for a value that is no longer defined");
            self.journal.stamp(Entity::Instr(id), Entity::Instr(user));
            fillers.push(id);
            id
        })
    }

    /// Adds phis for the uses that their values no longer dominate. A value and its clones are treated as
    /// writes to one variable.
    fn restore_ssa(&mut self, cloned: &FxHashSet<InstrId>) -> Result<(), Exceeded> {
        let original = |id: InstrId| self.originals.get(&id).copied().unwrap_or(id);
        let mut broken = self.broken_uses(cloned);
        let (mut indices, mut variables) = (FxHashMap::default(), Vec::new());
        for &Use { user, operand, .. } in &broken {
            let value = self.shader[user].srcs[operand].value;
            indices.entry(original(value)).or_insert_with(|| {
                variables.push(SsaVariable::new(self.shader[value].shape()));
                variables.len() - 1
            });
        }
        let variable_of =
            |shader: &Shader, at: &Use| indices[&original(shader[at.user].srcs[at.operand].value)];

        // Each write and read in program order. A phi reads after all writes, so it goes last.
        let mut accesses = Vec::new();
        let phi_uses: Vec<_> = broken.extract_if(.., |at| self.shader[at.user].is_phi()).collect();
        let mut broken = broken.into_iter().peekable();
        for (block, id) in self.body.nodes_in_blocks() {
            while let Some(at) = broken.next_if(|at| at.user == id) {
                accesses.push((variable_of(self.shader, &at), block, VariableAccess::Read(at)));
            }
            accesses.extend(
                indices
                    .get(&original(id))
                    .map(|&variable| (variable, block, VariableAccess::Write(id))),
            );
        }
        accesses.extend(
            phi_uses
                .into_iter()
                .map(|at| (variable_of(self.shader, &at), at.block, VariableAccess::Read(at))),
        );
        for &(variable, block, access) in &accesses {
            match access {
                VariableAccess::Write(_) => variables[variable].note_write(block),
                VariableAccess::Read(_) => variables[variable].note_read(block),
            }
        }

        let mut ssa = Ssa::new(self.shader, [&self.body].into_iter(), &Vec::from_iter(&variables))?;
        for (variable, block, access) in accesses {
            match access {
                VariableAccess::Write(value) => ssa.write(variable, block, value),
                VariableAccess::Read(Use { user, operand, .. }) => {
                    self.shader[user].srcs[operand].value =
                        ssa.read(self.shader, variable, block, user)
                }
            }
        }
        let mut starts: FxHashMap<_, Vec<_>> = FxHashMap::default();
        self.journal.remark("paths with different definitions of a value meet here");
        for NewValue { id, block, origin, .. } in ssa.finish(self.shader) {
            self.journal.stamp(Entity::Instr(id), Entity::Instr(origin));
            starts.entry(block).or_default().push(id);
        }
        self.body.prepend(&mut self.shader.instrs, &mut starts);
        Ok(())
    }

    /// In program order, the uses of values that have clones, or that are not defined on every path there.
    fn broken_uses(&self, cloned: &FxHashSet<InstrId>) -> Vec<Use> {
        let flow = FlowGraph::of(self.shader, &self.body);
        let dominators = DominatorTree::of(&flow.predecessors);
        let numbers: FxHashMap<_, _> = flow.blocks.iter().copied().zip(0..).collect();
        let homes: FxHashMap<_, _> =
            self.body.nodes_in_blocks().map(|(block, id)| (id, block)).collect();
        let mut broken = Vec::new();
        for (block, user) in self.body.nodes_in_blocks() {
            for (operand, src) in self.shader[user].srcs.iter().enumerate() {
                let block = if let Kind::Phi(blocks) = &self.shader[user].kind {
                    blocks[operand]
                } else {
                    block
                };
                let is_defined = homes.get(&src.value).is_some_and(|&home| {
                    home == block || dominators.strictly_dominates(numbers[&home], numbers[&block])
                });
                let is_ambiguous = cloned.contains(&src.value) && !self.substituted.contains(&user);
                if is_ambiguous || !is_defined && !self.shader[src.value].is_free() {
                    broken.push(Use { user, operand, block });
                }
            }
        }
        broken
    }
}
