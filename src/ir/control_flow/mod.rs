//! The one place where control flow is edited.
//!
//! A pass says what is to go, to be inlined or to be inserted. All of that is then done in one sweep, so
//! many edits cost no more than one. Blocks are split where something is inserted, and merged where
//! braces go. Afterwards each phi has an operand for each predecessor, and each use has a value that is
//! defined on every path to it.

mod jumps;
mod repair;
mod snippet;
mod sweep;

pub use snippet::{Snippet, Substitutions};

use super::builder::build_items;
use super::*;
use crate::limits::{self, Exceeded};
use rustc_hash::{FxHashMap, FxHashSet};

/// The two parts of an `if`. Of a loop, the first is its body and the second its continue construct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arm {
    First,
    Second,
}

/// Edits one function.
pub struct Editor<'a> {
    pub shader: &'a mut Shader,
    journal: &'a mut Journal,
    body: Body,
    /// What goes, and why. Of an `if` or loop, the code in either arm may stay.
    cuts: FxHashMap<InstrId, ([bool; 2], &'static str)>,
    /// The instructions that are to stand in front of an item, and no longer where they are.
    arrivals: FxHashMap<Item, Vec<InstrId>>,
    insertions: FxHashMap<InstrId, Snippet>,
    /// What is inserted after an `if` or loop.
    trailers: FxHashMap<InstrId, Snippet>,
    /// What each clone was first cloned from.
    originals: FxHashMap<InstrId, InstrId>,
    /// The same for blocks. The rest of a block that is split counts as a clone of it.
    original_blocks: FxHashMap<BlockId, BlockId>,
    /// The `mov`s of substitutes. They read what they name, and none of its clones.
    substituted: FxHashSet<InstrId>,
    /// Where each `if` and loop has its braces. It is filled when it is first needed.
    positions: FxHashMap<Item, usize>,
    removes_unreachable: bool,
    /// Whether there may be paths that there were not before.
    has_new_paths: bool,
}

/// Calls `plan` for each function, and then makes the edits that it asked for.
pub fn edit_control_flow(
    shader: &mut Shader,
    journal: &mut Journal,
    mut plan: impl FnMut(&mut Editor),
) {
    for function in 0..shader.functions.len() {
        edit_function(shader, journal, function, &mut plan);
    }
}

fn edit_function(
    shader: &mut Shader,
    journal: &mut Journal,
    function: usize,
    plan: impl FnOnce(&mut Editor),
) {
    if let Err(limit) = edit(shader, journal, function, usize::MAX, plan) {
        journal.refuse(limit);
    }
}

/// The same, but the function stays as it was if the shader would pass a limit. `extent` is the shader's,
/// and is kept up to date.
pub fn try_edit_function(
    shader: &mut Shader,
    journal: &mut Journal,
    function: usize,
    extent: &mut Extent,
    plan: impl FnOnce(&mut Editor),
) -> Result<(), Exceeded> {
    let Some(body) = shader.functions[function].body.clone() else { return Ok(()) };
    let instrs: Vec<_> = body.nodes().map(|id| shader[id].clone()).collect();
    let (stamps, others) = (journal.stamps.len(), extent.minus(Extent::of_items(&body.items)));
    let outcome = edit(shader, journal, function, limits::NESTING, plan).and_then(|()| {
        let edited = shader.functions[function].body.as_ref().unwrap_or(&body);
        *extent = others.plus(Extent::of_items(&edited.items)).within_limits()?;
        Ok(())
    });
    if outcome.is_err() {
        for (id, instr) in body.nodes().zip(instrs) {
            shader[id] = instr;
        }
        shader.functions[function].body = Some(body);
        journal.stamps.truncate(stamps);
    }
    outcome
}

/// Adds a function with the code that `build` makes, as a front end does. That code may jump, and may use
/// a value that is not defined on a path that the front end knows to have ended.
pub fn build_function<T, E>(
    shader: &mut Shader,
    journal: &mut Journal,
    name: &str,
    build: impl FnOnce(&mut Builder) -> Result<T, E>,
) -> Result<T, E> {
    let origin = shader.instrs.alloc(Instr::new(Kind::Undef, &[]));
    let mut body = Body { has_braces: true, ..Body::default() };
    let (items, outcome) = build_items(shader, journal, &mut body, origin, build);
    let (outcome, body) = (outcome?, Some(Body { items, ..body }));
    shader.functions.push(Function { name: name.into(), signature: Some("()".into()), body });
    edit_function(shader, journal, shader.functions.len() - 1, |editor| editor.note_new_paths());
    Ok(outcome)
}

/// An error leaves the function unrepaired.
fn edit(
    shader: &mut Shader,
    journal: &mut Journal,
    function: usize,
    most_levels: usize,
    plan: impl FnOnce(&mut Editor),
) -> Result<(), Exceeded> {
    let Some(body) = shader.functions[function].body.take() else { return Ok(()) };
    let mut editor = Editor {
        shader,
        journal,
        body,
        cuts: FxHashMap::default(),
        arrivals: FxHashMap::default(),
        insertions: FxHashMap::default(),
        trailers: FxHashMap::default(),
        originals: FxHashMap::default(),
        original_blocks: FxHashMap::default(),
        substituted: FxHashSet::default(),
        positions: FxHashMap::default(),
        removes_unreachable: false,
        has_new_paths: false,
    };
    plan(&mut editor);
    let outcome = editor.finish(most_levels);
    editor.shader.functions[function].body = Some(editor.body);
    outcome
}

impl Editor<'_> {
    /// The function as it was. No edit shows in it yet.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// Removes an instruction, or an `if` or loop with all in it. Its values become undefined.
    pub fn remove(&mut self, id: InstrId, reason: &'static str) {
        self.cuts.insert(id, ([false; 2], reason));
    }

    /// Replaces an `if` by one of its arms, or a loop by one round. That loop's own jumps go: one that
    /// is always taken ends the round, and the others are not taken.
    pub fn inline(&mut self, id: InstrId, arm: Arm, reason: &'static str) {
        let is_loop = self.shader[id].is_loop();
        self.cuts.insert(id, ([arm == Arm::First, arm == Arm::Second || is_loop], reason));
    }

    /// Replaces an `if` by both of its arms, one after the other. The pass sees to the phis after it.
    pub(crate) fn inline_both(&mut self, id: InstrId, reason: &'static str) {
        self.cuts.insert(id, ([true; 2], reason));
    }

    /// Moves an instruction, or places a new one, in front of where an item stands now. No path changes,
    /// so nothing is repaired: its operands must be defined there.
    pub(crate) fn put_before(&mut self, place: Item, id: InstrId) {
        self.arrivals.entry(place).or_default().push(id);
    }

    /// The same for several, which go in front of all that has been put there.
    pub(crate) fn put_first_before(&mut self, place: Item, mut ids: Vec<InstrId>) {
        ids.extend(self.arrivals.remove(&place).unwrap_or_default());
        self.arrivals.insert(place, ids);
    }

    /// Splits a block in front of an instruction, `if` or loop, and puts code there. Edits apply within
    /// that code too.
    pub fn insert_before(&mut self, id: InstrId, snippet: Snippet) {
        self.insertions.entry(id).or_default().append(snippet);
        self.note_new_paths();
    }

    /// Puts code after an `if` or loop, and after the phis that follow it.
    pub fn insert_after(&mut self, id: InstrId, snippet: Snippet) {
        self.trailers.entry(id).or_default().append(snippet);
        self.note_new_paths();
    }

    /// Changes an instruction in place.
    pub fn change(&mut self, id: InstrId) -> &mut Instr {
        self.journal.touch(id);
        &mut self.shader[id]
    }

    pub fn warn(&mut self, id: InstrId, message: &str) {
        self.journal.warn(Some(self.shader[id].span), message);
    }

    /// Warns that an instruction, `if` or loop stays as it is.
    pub fn leave(&mut self, id: InstrId, reason: impl std::fmt::Display) {
        self.journal.leave(&self.shader[id], reason);
    }

    /// Also removes all code that no path reaches. A fragment's paths are not all known, so it keeps it.
    pub fn remove_unreachable(&mut self) {
        self.removes_unreachable = !self.body.is_fragment;
    }

    /// For a pass that has added or changed a jump itself.
    pub fn note_new_paths(&mut self) {
        self.has_new_paths = true;
    }

    pub fn add_local(&mut self, variable: Variable) -> VarId {
        let id = self.shader.variables.alloc(variable);
        self.body.locals.push(id);
        self.journal.stamp(Entity::Var(id), Entity::Var(id));
        id
    }

    /// Gives the reason for the code that is made next.
    pub fn remark(&mut self, remark: impl Into<std::borrow::Cow<'static, str>>) {
        self.journal.remark(remark);
    }

    fn finish(&mut self, most_levels: usize) -> Result<(), Exceeded> {
        if !self.arrivals.is_empty() {
            self.move_instructions();
        }
        if self.cuts.is_empty() && !self.has_new_paths && !self.removes_unreachable {
            return Ok(());
        }
        let stamps = self.journal.stamps.len();
        let swept = self.sweep();
        if !self.has_new_paths && self.journal.stamps.len() == stamps {
            Ok(())
        } else if Extent::of_items(&swept.items).depth > most_levels {
            // The repair takes long on code that is so deep.
            Err(Exceeded::Nesting)
        } else {
            self.repair(swept)
        }
    }

    fn move_instructions(&mut self) {
        let moved: FxHashSet<_> = self.arrivals.values().flatten().copied().collect();
        for item in std::mem::take(&mut self.body.items) {
            let arrivals = self.arrivals.remove(&item).unwrap_or_default();
            self.body.items.extend(arrivals.into_iter().map(Item::Instr));
            match item.node().filter(|id| moved.contains(id)) {
                Some(id) => *self.shader.moves.entry(id).or_default() += 1,
                None => self.body.items.push(item),
            }
        }
        debug_assert!(self.arrivals.is_empty(), "an instruction was put before no item");
    }

    /// The operand that a phi gets from a block that was merged from these pieces.
    fn operand_from(&self, operands: &FxHashMap<BlockId, Src>, pieces: &[BlockId]) -> Option<Src> {
        let lineage = |&piece: &BlockId| {
            std::iter::successors(Some(piece), |block| self.original_blocks.get(block).copied())
        };
        pieces.iter().rev().flat_map(lineage).find_map(|block| operands.get(&block).copied())
    }
}
