//! Blocks and braces. Whatever the input leaves out, the items come out balanced.

use super::{Assembler, Severity};
use crate::ir::{Block, BlockId, Instr, InstrId, Item, Kind, Label, Shape};
use crate::limits::{self, Exceeded};
use crate::text::Cause;

#[derive(Default)]
pub struct OpenBlocks {
    /// Each open `if` or `loop`, and whether its second part has started.
    open: Vec<(InstrId, bool)>,
    /// Whether the function's own closing brace has been seen.
    pub is_closed: bool,
    /// The `if`s that a fragment starts within, innermost first.
    outer_ifs: Vec<InstrId>,
    pub phis: Vec<super::phis::Phi>,
}

impl Assembler {
    /// Makes sure that there is an open function for a line of code to go into.
    pub(super) fn expect_code(&mut self) {
        if !self.is_in_function {
            self.start_function("", false);
        }
        if std::mem::take(&mut self.function.blocks.is_closed) && !self.function.body.is_fragment {
            self.warn(
                "the `}` above ends the function, yet code follows; is an `if` or `loop` missing?",
            );
            self.insert_gap();
        }
    }

    /// A jump ends its block, so what follows it needs another.
    #[inline]
    pub(super) fn leave_jump(&mut self) {
        let Some(&Item::Instr(last)) = self.function.body.items.last() else { return };
        let Kind::Jump(jump) = self.shader[last].kind else { return };
        let jump = jump.name();
        self.warn(format!(
            "nothing can follow `{jump}` in its block, so this starts a block that is never reached"
        ));
        self.function.body.items.push(Item::Block(self.shader.new_block()));
    }

    pub(super) fn start_block(&mut self) -> BlockId {
        let block = self.shader.blocks.alloc(Block { label: Label::Implied, divergent: None });
        self.function.body.items.push(Item::Block(block));
        block
    }

    pub(super) fn label_block(&mut self, label: u64, divergent: Option<bool>) {
        let block = match self.function.body.items.last() {
            Some(&Item::Block(block)) if self.shader.blocks[block].label == Label::Implied => block,
            _ => self.start_block(),
        };
        self.shader.blocks[block] = Block { label: Label::Written(label), divergent };
    }

    pub(super) fn insert_gap(&mut self) {
        if self.is_in_function {
            let body = &mut self.function.body;
            body.is_fragment = true;
            body.items.push(Item::Gap(self.span.start));
        }
    }

    pub(super) fn open(&mut self, instr: Instr) {
        let id = self.shader.instrs.alloc(Instr { span: self.span, ..instr });
        self.function.blocks.open.push((id, false));
        self.push_brace(Item::Open(id));
        self.check_nesting();
    }

    fn check_nesting(&mut self) {
        let blocks = &self.function.blocks;
        if blocks.open.len().max(blocks.outer_ifs.len()) > limits::NESTING {
            self.stop(Exceeded::Nesting);
        }
    }

    fn push_brace(&mut self, item: Item) {
        self.function.body.items.push(item);
        self.function.members.restart();
        self.start_block();
    }

    /// `} else {` or `} continue {`.
    pub(super) fn start_second_part(&mut self, is_continue: bool) {
        if self.function.blocks.open.is_empty() && !is_continue {
            self.assume_outer_if();
        }
        match self.function.blocks.open.last_mut() {
            Some((id, started @ false)) if is_continue != (self.shader[*id].kind == Kind::If) => {
                *started = true;
                let item = Item::Else(*id);
                self.push_brace(item);
            }
            _ if is_continue => self.error("this `continue` part has no `loop` to belong to"),
            _ => self.error("this `else` has no `if` to belong to"),
        }
    }

    fn assume_outer_if(&mut self) {
        self.warn(
            "this `else` has no `if` above it; the lines before it are taken as its first arm",
        );
        if self.function.body.has_braces && !self.function.body.is_fragment {
            self.insert_gap();
        }
        let condition = self.unnamed_input(Shape::scalar(1));
        let instr = Instr { span: self.span, ..Instr::new(Kind::If, &[condition.into()]) };
        let id = self.shader.instrs.alloc(instr);
        self.function.blocks.open.push((id, false));
        self.function.blocks.outer_ifs.push(id);
        self.check_nesting();
    }

    pub(super) fn close_brace(&mut self) {
        match self.function.blocks.open.pop() {
            Some((id, has_second_part)) => {
                if !has_second_part && self.shader[id].kind == Kind::If {
                    self.push_brace(Item::Else(id));
                }
                self.push_brace(Item::Close(id));
            }
            None if self.function.body.has_braces && !self.function.blocks.is_closed => {
                self.function.blocks.is_closed = true;
            }
            None => {
                self.skipped.push(self.span);
                self.start_block();
            }
        }
    }

    pub(super) fn finish_blocks(&mut self) {
        let (body, blocks) = (&self.function.body, &self.function.blocks);
        let missing = blocks.open.len() + usize::from(body.has_braces && !blocks.is_closed);
        if missing > 0 {
            let message = "a `}` is missing after this; the rest is taken as left out";
            self.report_cause(Cause::MissingBraces(missing), Severity::Warning, self.span, message);
            if !matches!(self.function.body.items.last(), Some(Item::Gap(_))) {
                self.insert_gap();
            }
        }
        while !self.function.blocks.open.is_empty() {
            self.close_brace();
        }
        debug_assert!(matches!(self.function.body.items[..], [Item::Block(_), ..]));
        let code = std::mem::take(&mut self.function.body.items);
        for id in std::mem::take(&mut self.function.blocks.outer_ifs).into_iter().rev() {
            self.start_block();
            self.function.body.items.push(Item::Open(id));
        }
        let body = &mut self.function.body;
        body.items.extend(code);
        body.is_fragment |= self.function.has_errors;

        // Mesa prints a label for the function's end. That is no block here, and the printer adds it again.
        if !body.is_fragment
            && matches!(body.items[..], [.., Item::Block(_) | Item::Instr(_), Item::Block(_)])
        {
            body.items.pop();
        }
        self.resolve_phis();
    }
}
