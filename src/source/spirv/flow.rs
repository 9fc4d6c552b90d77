//! Structured control flow. SPIR-V has blocks and branches, and names the block at which each construct
//! ends. NIR has `if` and `loop`, and can leave only the innermost loop.
//!
//! Where NIR has no jump for a branch, the code sets a flag. It tests the flag later, at a place from which
//! a jump does reach the target.

use super::blocks::{BlockGraph, Merge, SpirvBlock};
use super::module::*;
use super::translator::*;
use crate::ir::{AluOp, Jump, Shape, Src, Type, VarId};
use rustc_hash::FxHashSet;
use spirv::Op;

/// Each level takes room on the stack, of which WebAssembly has little.
const MAX_NESTING: usize = 200;

/// What a branch to some block means within a construct.
#[derive(Clone, Copy)]
pub enum Branch {
    /// The block is translated next.
    Onward(Id),
    /// The arm or the body ends here, and control reaches the block by itself.
    FallOut,
    Jump(Jump),
    /// Sets the flag and leaves a switch's loop. The code after the loop tests the flag, and takes the branch.
    FlaggedBreak(VarId),
    /// A continue construct cannot jump. So it sets the flag, and the loop tests that at its top.
    Flag(VarId),
}

/// The branches that leave a construct.
pub type Exits = Vec<(Id, Branch)>;

pub struct FlowBuilder<'f, 't, 'b, 'm> {
    pub t: &'f mut Translator<'t, 'b, 'm>,
    pub blocks: &'f BlockGraph<'m>,
    /// The innermost comes last.
    pub constructs: Vec<Exits>,
    pub depth: usize,
    pub translated: FxHashSet<Id>,
}

impl FlowBuilder<'_, '_, '_, '_> {
    pub fn edge(&self, target: Id) -> Branch {
        let mut exits = self.constructs.iter().rev().flatten();
        exits.find(|(label, _)| *label == target).map_or(Branch::Onward(target), |&(_, edge)| edge)
    }

    /// Translates all that follows from a branch, until it leaves the construct.
    pub fn follow(&mut self, target: Id) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return unsupported(format!("control flow nested over {MAX_NESTING} levels deep"));
        }
        let mut next = Some(target);
        while let Some(target) = next {
            next = match self.edge(target) {
                Branch::Onward(label) => self.block(label)?,
                edge => self.leave(edge, target).map(|()| None)?,
            };
        }
        self.depth -= 1;
        Ok(())
    }

    fn leave(&mut self, edge: Branch, target: Id) -> Result<()> {
        match edge {
            Branch::Onward(_) => {}
            Branch::FallOut
                if self
                    .constructs
                    .last()
                    .is_some_and(|own| own.iter().any(|exit| exit.0 == target)) => {}
            Branch::FallOut => return unsupported("a branch out of several selections at once"),
            Branch::Jump(jump) => self.t.b.jump(jump),
            Branch::FlaggedBreak(flag) => {
                self.set(flag, true);
                self.t.b.jump(Jump::Break);
            }
            Branch::Flag(flag) => self.set(flag, true),
        }
        Ok(())
    }

    /// Translates a block, or the construct that it heads. Returns the branch that comes after.
    fn block(&mut self, label: Id) -> Result<Option<Id>> {
        if !self.translated.insert(label) {
            return unsupported("control flow that is not structured");
        }
        let block = self.blocks.get(label)?;
        match block.merge {
            Merge::Loop { merge, continue_target } => {
                self.translate_loop(label, block, merge, continue_target)?;
                Ok(self.if_reached(merge))
            }
            _ => self.code(label, block),
        }
    }

    fn if_reached(&self, label: Id) -> Option<Id> {
        (self.blocks.edges_into(label) > 0).then_some(label)
    }

    fn code(&mut self, label: Id, block: &SpirvBlock) -> Result<Option<Id>> {
        let last = block.code.end - 1;
        for position in block.code.start..last {
            self.t.instruction(position)?;
        }
        for &(phi, value) in self.blocks.phi_values.get(&label).into_iter().flatten() {
            self.t.give_to_phi(phi, value)?;
        }
        let it = self.t.go_to(last)?;
        match (it.op, block.merge, &block.successors[..]) {
            (Op::Branch, _, &[target]) => return Ok(Some(target)),
            (Op::BranchConditional, merge, &[first, second]) => {
                let condition = self.t.operand(&it, 0)?;
                let Merge::Selection(merge) = merge else {
                    return self.fork(condition, first, second);
                };
                self.within(vec![(merge, Branch::FallOut)], |flow| {
                    flow.branch(condition, first, second)
                })?;
                return Ok(self.if_reached(merge));
            }
            (Op::Switch, Merge::Selection(merge), _) => {
                self.switch(&it, merge)?;
                return Ok(self.if_reached(merge));
            }
            (Op::Switch, ..) => return unsupported("a switch without a merge block"),
            (Op::Return | Op::ReturnValue, ..) => {
                if it.op == Op::ReturnValue {
                    self.t.give_result(it.word(0)?)?;
                }
                if self.depth > 1 {
                    self.t.b.jump(Jump::Return);
                }
            }
            (Op::Unreachable, ..) => {}
            (op, ..) => {
                self.t.instruction(last)?;
                // `terminate` ends the invocation by itself.
                if !matches!(op, Op::Kill | Op::TerminateInvocation) {
                    self.t.b.jump(Jump::Halt);
                }
            }
        }
        Ok(None)
    }

    pub fn within(
        &mut self,
        exits: Exits,
        build: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let outer = self.constructs.len();
        self.constructs.push(exits);
        build(self)?;
        self.constructs.pop();
        debug_assert_eq!(self.constructs.len(), outer, "each construct closes what it opens");
        Ok(())
    }

    /// `if condition { … } else { … }`, with no arm for a side that has no target.
    pub fn arms(&mut self, condition: Src, targets: [Option<Id>; 2]) -> Result<()> {
        let condition = self.t.b.value(condition);
        let id = self.t.b.open_if(condition);
        targets[0].map_or(Ok(()), |target| self.follow(target))?;
        self.t.b.open_second_arm(id);
        targets[1].map_or(Ok(()), |target| self.follow(target))?;
        self.t.b.close(id);
        Ok(())
    }

    fn branch(&mut self, condition: Src, first: Id, second: Id) -> Result<()> {
        if first == second {
            self.follow(first)
        } else {
            self.arms(condition, [Some(first), Some(second)])
        }
    }

    /// A conditional branch without a merge block. If one side jumps away, the other needs no arm.
    fn fork(&mut self, condition: Src, first: Id, second: Id) -> Result<Option<Id>> {
        let jumps = |target| matches!(self.edge(target), Branch::Jump(_) | Branch::FlaggedBreak(_));
        if first == second {
            Ok(Some(first))
        } else if jumps(second) {
            self.arms(condition, [None, Some(second)]).map(|()| Some(first))
        } else if jumps(first) {
            self.arms(condition, [Some(first), None]).map(|()| Some(second))
        } else {
            self.branch(condition, first, second).map(|()| None)
        }
    }

    fn translate_loop(
        &mut self,
        header: Id,
        block: &SpirvBlock,
        merge: Id,
        continue_target: Id,
    ) -> Result<()> {
        let is_exit = |label| [header, merge, continue_target].contains(&label);
        let exits = self.blocks.outer_exits(block, is_exit)?;
        // Where only the end of the body leads to the continue block, that is just more of the body.
        let is_plain = continue_target == header
            || match self.blocks.edges_into(continue_target) {
                0 => true,
                1 => exits.iter().any(|exit| exit.target == continue_target),
                _ => false,
            };
        let mut body = vec![(merge, Branch::Jump(Jump::Break))];
        let mut done = None;
        if is_plain {
            let is_nested = continue_target == header && self.blocks.edges_into(header) > 2;
            body.push((
                header,
                if is_nested { Branch::Jump(Jump::Continue) } else { Branch::FallOut },
            ));
        } else {
            body.push((continue_target, Branch::Jump(Jump::Continue)));
            let start = SpirvBlock::leading_to(continue_target);
            let exits = self.blocks.all_exits(&start, |label| label == header || label == merge)?;
            done = exits.iter().any(|exit| exit.target == merge).then(|| self.flag("loop_break"));
        }

        let id = self.t.b.open_loop();
        if let Some(done) = done {
            let is_done = self.get(done);
            self.t.b.if_then(is_done, |b| b.jump(Jump::Break));
        }
        self.depth += 1;
        self.within(body, |flow| {
            flow.code(header, block)?.map_or(Ok(()), |next| flow.follow(next))
        })?;
        if !is_plain {
            self.t.b.open_second_arm(id);
            let exits = [(header, Branch::FallOut)]
                .into_iter()
                .chain(done.map(|done| (merge, Branch::Flag(done))));
            self.within(exits.collect(), |flow| flow.follow(continue_target))?;
        }
        self.depth -= 1;
        self.t.b.close(id);
        Ok(())
    }

    /// A new variable, which is false from here on.
    pub fn flag(&mut self, name: &str) -> VarId {
        let flag = self.t.temporary(name, Type::named("bool"));
        self.set(flag, false);
        flag
    }

    fn set(&mut self, flag: VarId, value: bool) {
        let (pointer, value) = (self.t.deref_variable(flag), self.t.b.int(1, value.into()));
        self.t.b.store_deref(pointer, value, "none");
    }

    pub fn get(&mut self, flag: VarId) -> Src {
        let pointer = self.t.deref_variable(flag);
        self.t.b.load_deref(pointer, Shape::scalar(1), "none")
    }

    pub fn either(&mut self, first: Option<Src>, second: Src) -> Src {
        first.map_or(second, |first| self.t.b.op(AluOp::Ior, [first, second]))
    }
}
