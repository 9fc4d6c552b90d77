//! The control flow that a pass or a front end can build.

use crate::ir::*;
use crate::limits::{self, Exceeded};

impl Builder<'_> {
    /// Fails if one more `if` or loop here would be nested too deeply for nirlab to read it back.
    pub fn check_nesting(&mut self) -> Result<(), Refusal> {
        if self.depth < limits::NESTING {
            return Ok(());
        }
        self.journal.exceeded = Some(Exceeded::Nesting);
        Err(Exceeded::Nesting.to_string())
    }

    /// Builds `if condition { then } else { otherwise }` and a phi of what the arms return.
    pub fn if_else(
        &mut self,
        condition: Src,
        then: impl FnOnce(&mut Self) -> Src,
        otherwise: impl FnOnce(&mut Self) -> Src,
    ) -> Src {
        let id = self.open_if(condition);
        let first = (then(self), self.block);
        self.open_second_arm(id);
        let second = (otherwise(self), self.block);
        self.close(id);
        self.define(Kind::phi([first.1, second.1]), &[first.0, second.0], self.shape(first.0))
    }

    pub fn if_then<T>(&mut self, condition: Src, then: impl FnOnce(&mut Self) -> T) {
        let id = self.open_if(condition);
        then(self);
        self.open_second_arm(id);
        self.close(id);
    }

    /// Starts the first arm of an `if`. Its second must be opened too, even if it stays empty.
    #[doc(hidden)]
    pub fn open_if(&mut self, condition: Src) -> InstrId {
        self.open(Instr::new(Kind::If, &[condition]))
    }

    #[doc(hidden)]
    pub fn open_loop(&mut self) -> InstrId {
        self.has_new_paths = true;
        self.open(Instr::new(Kind::Loop { divergent: None }, &[]))
    }

    /// Starts an else arm, or a loop's continue construct.
    #[doc(hidden)]
    pub fn open_second_arm(&mut self, id: InstrId) {
        self.emit(Item::Else(id));
        self.start_block();
    }

    #[doc(hidden)]
    pub fn close(&mut self, id: InstrId) {
        self.emit(Item::Close(id));
        self.depth = self.depth.saturating_sub(1);
        self.start_block();
    }

    /// What follows it in its block is removed, and the phis and uses that it disturbs are repaired.
    #[doc(hidden)]
    pub fn jump(&mut self, jump: Jump) {
        self.has_new_paths = true;
        self.perform(Kind::Jump(jump), &[]);
    }

    fn open(&mut self, instr: Instr) -> InstrId {
        let id = self.push(instr, Item::Open);
        self.depth += 1;
        self.start_block();
        id
    }

    fn start_block(&mut self) {
        self.block = self.shader.new_block();
        self.last_pieces.insert(self.original_block, self.block);
        self.emit(Item::Block(self.block));
    }
}
