//! The control flow that a pass or a front end can build.

use crate::ir::*;
use crate::limits::{self, Exceeded};

impl Builder<'_> {
    /// Fails if one more `if` or loop here would be nested too deeply for nirlab to read it back.
    pub fn check_nesting(&mut self) -> Result<(), Refusal> {
        if self.around().depth < limits::NESTING {
            return Ok(());
        }
        self.journal.exceeded = Some(Exceeded::Nesting);
        Err(Exceeded::Nesting.into())
    }

    /// Builds `if condition { then } else { otherwise }` and a phi of what the arms return.
    pub fn if_else(
        &mut self,
        condition: Src,
        then: impl FnOnce(&mut Self) -> Src,
        otherwise: impl FnOnce(&mut Self) -> Src,
    ) -> Src {
        let id = self.open_if(condition);
        let first = self.arm(then);
        self.open_second_arm(id);
        let second = self.arm(otherwise);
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
        let condition = self.value(condition);
        self.open(Instr::new(Kind::If, &[condition]))
    }

    /// Only for code that the control-flow editor gets.
    #[doc(hidden)]
    pub fn open_loop(&mut self) -> InstrId {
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
        self.around().depth = self.around().depth.saturating_sub(1);
        self.start_block();
    }

    /// Only for code that the control-flow editor gets. That removes what follows it in its block, and
    /// repairs the phis.
    #[doc(hidden)]
    pub fn jump(&mut self, jump: Jump) {
        self.perform(Kind::Jump(jump), &[]);
    }

    /// What an arm gives, and the block that it ends in.
    fn arm(&mut self, build: impl FnOnce(&mut Self) -> Src) -> (Src, BlockId) {
        let result = build(self);
        (self.value(result), self.around().block)
    }

    fn open(&mut self, instr: Instr) -> InstrId {
        let id = self.push(instr, Item::Open);
        self.around().depth += 1;
        self.start_block();
        id
    }

    fn start_block(&mut self) {
        let (block, around) = (self.shader.new_block(), self.around());
        let original = around.original_block;
        around.block = block;
        self.last_pieces.insert(original, block);
        self.emit(Item::Block(block));
    }
}
