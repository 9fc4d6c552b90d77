//! Copies the items that stay, and merges the blocks that no brace separates any more.

use super::Editor;
use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub const UNREACHABLE: &str = "removed: no path reaches it";

/// What is left, before its phis and uses are repaired.
#[derive(Default)]
pub struct Swept {
    pub items: Vec<Item>,
    /// For each block that is left, those that it was merged from, itself first.
    pub pieces: FxHashMap<BlockId, Vec<BlockId>>,
    /// What the phis of merged blocks stand for.
    pub replacements: FxHashMap<InstrId, InstrId>,
    pub removed: FxHashSet<InstrId>,
}

/// An `if` or loop that the sweep is within.
struct OpenConstruct {
    is_loop: bool,
    /// Whether a path reaches it, and whether its braces stay.
    is_reached: bool,
    has_braces: bool,
    /// Whether the code of each arm stays.
    keeps: [bool; 2],
    /// Why the code in it goes, where it does.
    reason: &'static str,
    /// Whether a path goes on after it, from a first arm or a `break`.
    is_left: bool,
    is_continued: bool,
}

struct Sweep<'e, 'a> {
    editor: &'e mut Editor<'a>,
    swept: Swept,
    open: Vec<OpenConstruct>,
    is_reached: bool,
    /// The block that the items go into, until a brace ends it.
    block: Option<BlockId>,
    /// The instructions that have clones, or are clones.
    cloned: FxHashSet<InstrId>,
}

impl Editor<'_> {
    pub(super) fn sweep(&mut self) -> Swept {
        let items = self.with_insertions();
        let cloned =
            self.originals.iter().flat_map(|(&clone, &original)| [clone, original]).collect();
        let mut sweep = Sweep {
            editor: self,
            swept: Swept::default(),
            open: Vec::new(),
            is_reached: true,
            block: None,
            cloned,
        };
        for item in items {
            let stays = match item {
                Item::Block(block) => sweep.block(block),
                Item::Instr(id) => sweep.instr(id),
                Item::Open(id) => sweep.open(id),
                Item::Else(_) => sweep.second_arm(),
                Item::Close(_) => sweep.close(),
                Item::Gap(_) => sweep.gap(),
            };
            if stays {
                sweep.swept.items.push(item);
                sweep.block = sweep.block.filter(|_| !item.is_brace());
            }
        }
        sweep.swept
    }

    fn with_insertions(&mut self) -> Vec<Item> {
        let (mut items, mut block) = (Vec::with_capacity(self.body.items.len()), None);
        // The pieces of a block all count as clones of that block, so they form no long chain.
        let first_piece = self.shader.blocks.len();
        let mut waiting: Vec<_> = self.body.items.iter().rev().copied().collect();
        while let Some(item) = waiting.pop() {
            if let Some((snippet, split)) =
                item.node().and_then(|id| self.insertions.remove(&id)).zip(block)
            {
                waiting.extend([item, Item::Block(self.clone_block(split))]);
                waiting.extend(snippet.0.into_iter().rev());
                continue;
            }
            if let Item::Block(id) = item {
                let is_piece = id.into_raw().into_u32() as usize >= first_piece;
                block = if is_piece { self.original_blocks.get(&id).copied() } else { Some(id) };
            }
            items.push(item);
            if let Item::Close(id) = item
                && let Some(snippet) = self.trailers.remove(&id)
                && let Some(Item::Block(split)) = waiting.pop()
            {
                items.push(Item::Block(split));
                let is_phi =
                    |item: &mut Item| item.node().is_some_and(|id| self.shader[id].is_phi());
                items.extend(std::iter::from_fn(|| waiting.pop_if(is_phi)));
                waiting.push(Item::Block(self.clone_block(split)));
                waiting.extend(snippet.0.into_iter().rev());
            }
        }
        items
    }
}

/// Each of these tells whether its item stays.
impl Sweep<'_, '_> {
    fn block(&mut self, block: BlockId) -> bool {
        let is_first = self.block.is_none();
        let host = *self.block.get_or_insert(block);
        if is_first || self.is_reached {
            self.swept.pieces.entry(host).or_default().push(block);
        }
        is_first
    }

    fn instr(&mut self, id: InstrId) -> bool {
        let reason = match (&self.editor.shader[id].kind, self.editor.cuts.get(&id)) {
            _ if !self.is_reached => Some(self.reason_here()),
            (_, Some(&(_, reason))) => Some(reason),
            (Kind::Phi(_), _) => self.phi(id),
            (&Kind::Jump(jump), _) => self.jump(jump),
            _ => None,
        };
        reason.inspect(|reason| self.remove(id, reason)).is_none()
    }

    /// A phi of a block that is merged into the one before it has only one path left.
    fn phi(&mut self, id: InstrId) -> Option<&'static str> {
        let (_, earlier @ [_, ..]) = self.swept.pieces.get(&self.block?)?.split_last()? else {
            return None;
        };
        let Some(src) =
            self.editor.operand_from(&self.editor.shader[id].incoming().collect(), earlier)
        else {
            return Some("removed: none of the paths into it is left");
        };
        if self.cloned.contains(&id) || self.cloned.contains(&src.value) {
            // Which clone it means depends on where it is read, so it has to be read here.
            self.editor.shader[id].become_copy_of(src);
            self.editor.journal.remark("only one path is left, so it copies the value from there");
            self.editor.journal.touch(id);
            return None;
        }
        let value = self.swept.replacements.get(&src.value).copied().unwrap_or(src.value);
        self.swept.replacements.insert(id, value);
        Some("removed: only one path is left, so its users read the value from there")
    }

    /// Returns why the jump goes, if it does.
    fn jump(&mut self, jump: Jump) -> Option<&'static str> {
        let innermost = self.open.iter().rposition(|construct| construct.is_loop);
        let Some(position) = innermost.filter(|_| matches!(jump, Jump::Break | Jump::Continue))
        else {
            self.is_reached = false;
            return None;
        };
        let is_conditional = self.open[position..].iter().any(|construct| construct.has_braces);
        let target = &mut self.open[position];
        if !target.has_braces && is_conditional {
            self.editor.has_new_paths = true;
        } else {
            self.is_reached = false;
            target.is_left |= jump == Jump::Break;
            target.is_continued |= jump == Jump::Continue;
        }
        (!target.has_braces).then_some(target.reason)
    }

    fn open(&mut self, id: InstrId) -> bool {
        let cut = self.editor.cuts.get(&id).copied();
        let is_loop = self.editor.shader[id].is_loop();
        let (keeps, reason) = match cut {
            _ if !self.is_reached => ([false; 2], self.reason_here()),
            None => ([true; 2], UNREACHABLE),
            Some(cut) => cut,
        };
        let has_braces = self.is_reached && cut.is_none();
        if !has_braces {
            self.remove(id, reason);
        }
        self.open.push(OpenConstruct {
            is_loop,
            is_reached: self.is_reached,
            has_braces,
            keeps,
            reason,
            is_left: false,
            is_continued: false,
        });
        self.is_reached = keeps[0];
        has_braces
    }

    fn second_arm(&mut self) -> bool {
        let Some(construct) = self.open.last_mut() else { return false };
        let is_entered = if construct.is_loop && construct.keeps[0] {
            self.is_reached || std::mem::take(&mut construct.is_continued)
        } else {
            construct.is_left = self.is_reached;
            true
        };
        self.is_reached = construct.keeps[1] && is_entered
            || construct.has_braces && !self.editor.removes_unreachable;
        construct.has_braces
    }

    fn close(&mut self) -> bool {
        let Some(construct) = self.open.pop() else { return false };
        self.is_reached = match construct {
            OpenConstruct { has_braces: true, .. } if !self.editor.removes_unreachable => true,
            OpenConstruct { has_braces: true, is_loop: true, is_left, .. } => is_left,
            OpenConstruct { keeps: [false, false], is_reached, .. } => is_reached,
            OpenConstruct { keeps: [false, true], is_loop: true, is_reached, .. } => is_reached,
            OpenConstruct { is_left, is_continued, .. } => {
                self.is_reached || is_left || is_continued
            }
        };
        construct.has_braces
    }

    /// A path may come in from the lines that a fragment leaves out.
    fn gap(&mut self) -> bool {
        self.is_reached |= self.open.iter().all(|construct| construct.has_braces);
        self.is_reached
    }

    fn reason_here(&self) -> &'static str {
        self.open
            .last()
            .filter(|construct| construct.keeps == [false; 2])
            .map_or(UNREACHABLE, |construct| construct.reason)
    }

    fn remove(&mut self, id: InstrId, reason: &'static str) {
        self.swept.removed.insert(id);
        self.editor.journal.remark(reason);
        self.editor.journal.touch(id);
    }
}
