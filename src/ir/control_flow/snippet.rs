//! Code that stands nowhere yet: cloning it, and wrapping it in a loop.

use super::{Arm, Editor};
use crate::ir::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Items that start with a block, and whose braces balance.
#[derive(Clone, Debug, Default)]
pub struct Snippet(pub(super) Vec<Item>);

/// What a clone has in place of the original's.
#[derive(Default)]
pub struct Substitutions {
    /// The clone of one of these is a `mov` of its substitute, as for a parameter or a loop's phi.
    pub values: FxHashMap<InstrId, Src>,
    pub variables: FxHashMap<VarId, VarId>,
}

impl Snippet {
    pub fn of(body: &Body) -> Self {
        Self(body.items.clone())
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Its instructions, `if`s and loops.
    pub fn nodes(&self) -> impl Iterator<Item = InstrId> {
        self.0.iter().filter_map(|item| item.node())
    }
}

impl Editor<'_> {
    /// What stands in one arm of an `if` or loop of this function. It is there to be cloned.
    pub fn arm(&mut self, id: InstrId, arm: Arm) -> Snippet {
        if self.positions.is_empty() {
            let braces =
                self.body.items.iter().copied().zip(0..).filter(|(item, _)| item.is_brace());
            self.positions = braces.collect();
        }
        let [open, middle, close] = [Item::Open(id), Item::Else(id), Item::Close(id)]
            .map(|item| self.positions.get(&item).copied());
        let braces = if arm == Arm::First { open.zip(middle.or(close)) } else { middle.zip(close) };
        Snippet(braces.map_or(Vec::new(), |(start, end)| self.body.items[start + 1..end].to_vec()))
    }

    /// Also returns the clone of each instruction. Any use of an original that stays in this function gets
    /// the value of whichever ran last, the original or a clone.
    pub fn clone_snippet(
        &mut self,
        snippet: &Snippet,
        substitutions: &Substitutions,
    ) -> (Snippet, FxHashMap<InstrId, InstrId>) {
        let (mut clones, mut blocks, mut items) =
            (FxHashMap::default(), FxHashMap::default(), Vec::new());
        for &item in &snippet.0 {
            if let Some(id) = item.node() {
                let clone = self.add(self.shader[id].clone(), id);
                self.originals.insert(clone, self.originals.get(&id).copied().unwrap_or(id));
                clones.insert(id, clone);
            }
            let clone = |id| clones.get(&id).copied().unwrap_or(id);
            items.push(match item {
                Item::Block(block) => {
                    Item::Block(*blocks.entry(block).or_insert_with(|| self.clone_block(block)))
                }
                Item::Instr(id) => Item::Instr(clone(id)),
                Item::Open(id) => Item::Open(clone(id)),
                Item::Else(id) => Item::Else(clone(id)),
                Item::Close(id) => Item::Close(clone(id)),
                Item::Gap(_) => item,
            });
        }
        // A phi can name what comes after it, so this waits until all is cloned.
        for (original, &clone) in &clones {
            let instr = &mut self.shader[clone];
            for src in &mut instr.srcs {
                src.value = clones.get(&src.value).copied().unwrap_or(src.value);
            }
            if let Some(&substitute) = substitutions.values.get(original) {
                instr.become_copy_of(substitute);
                self.substituted.insert(clone);
            } else if let Kind::Phi(predecessors) = &instr.kind {
                instr.kind =
                    Kind::phi(predecessors.iter().map(|block| *blocks.get(block).unwrap_or(block)));
            } else if let Kind::Deref(deref) = &mut instr.kind
                && let DerefStep::Var(variable) = deref.step
                && let Some(&substitute) = substitutions.variables.get(&variable)
            {
                Arc::make_mut(deref).step = DerefStep::Var(substitute);
            }
        }
        (Snippet(items), clones)
    }

    /// Makes `loop { snippet; break }`, so that a `break` in the snippet leaves it. Also returns the loop.
    pub fn wrap_in_loop(&mut self, snippet: Snippet, origin: InstrId) -> (Snippet, InstrId) {
        let span = self.shader[origin].span;
        let [id, jump] = [Kind::Loop { divergent: None }, Kind::Jump(Jump::Break)]
            .map(|kind| self.add(Instr { span, ..Instr::new(kind, &[]) }, origin));
        let [before, first, after] = [(); 3].map(|()| Item::Block(self.shader.new_block()));
        let items = [
            &[before, Item::Open(id), first],
            &snippet.0[..],
            &[Item::Instr(jump), Item::Close(id), after],
        ];
        (Snippet(items.concat()), id)
    }

    /// The same for all of the function.
    pub fn wrap_body_in_loop(&mut self, origin: InstrId) {
        let body = Snippet(std::mem::take(&mut self.body.items));
        self.body.items = self.wrap_in_loop(body, origin).0.0;
        self.note_new_paths();
    }

    /// New code, which comes from `origin`.
    pub fn build(&mut self, origin: InstrId, build: impl FnOnce(&mut Builder)) -> Snippet {
        Snippet(super::build_items(self.shader, self.journal, &mut self.body, origin, build).0)
    }

    pub(super) fn clone_block(&mut self, original: BlockId) -> BlockId {
        let block = self.shader.new_block();
        self.original_blocks.insert(block, original);
        block
    }

    /// A new instruction, which has yet to be placed.
    pub(crate) fn add(&mut self, mut instr: Instr, origin: InstrId) -> InstrId {
        if instr.has_value() {
            instr.number = self.body.take_number();
        }
        let id = self.shader.instrs.alloc(instr);
        self.journal.stamp(Entity::Instr(id), Entity::Instr(origin));
        id
    }
}
