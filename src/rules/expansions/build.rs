//! Replaces the builder's instruction with the code of a plan.
//!
//! That code has one way in and one way out, and its jumps stay within it. So no phi around it needs repair.

use super::expansion::{Action, Expansion, Line};
use super::plan::{Input, PlannedLine};
use crate::ir::*;
use rustc_hash::FxHashMap;

struct Construction<'b, 'a> {
    b: &'b mut Builder<'a>,
    expansion: &'b Expansion,
    plan: &'b [PlannedLine],
    /// What each value of the expansion has become.
    values: Vec<Src>,
    blocks: Vec<BlockId>,
    open: Vec<InstrId>,
    /// For each block, what phis read from it. A phi goes by the position of its line.
    awaited: FxHashMap<usize, Vec<(usize, Input)>>,
    /// The operands of each phi so far.
    arms: FxHashMap<usize, Vec<(BlockId, Src)>>,
    /// The comment that was last given as a reason.
    reason: Option<&'b Text>,
}

pub fn build(b: &mut Builder, expansion: &Expansion, plan: &[PlannedLine]) {
    // The instruction itself stands in for the values that are not built yet.
    let mut values = b.instr().srcs.to_vec();
    values.resize(expansion.values.len(), b.id().into());
    let mut awaited = FxHashMap::<_, Vec<_>>::default();
    for (position, line) in expansion.body.iter().enumerate() {
        let Action::Phi(sources) = &line.action else { continue };
        for (&source, &input) in sources.iter().zip(&plan[position].inputs) {
            awaited.entry(source).or_default().push((position, input));
        }
    }
    let (blocks, open, arms) = (vec![b.block()], Vec::new(), FxHashMap::default());
    Construction { b, expansion, plan, values, blocks, open, awaited, arms, reason: None }.run();
}

impl<'b> Construction<'b, '_> {
    fn run(mut self) {
        let (expansion, heir) = (self.expansion, self.heir());
        for (position, (line, planned)) in expansion.body.iter().zip(self.plan).enumerate() {
            if line.action.starts_block() || matches!(line.action, Action::Jump(_)) {
                self.serve_phis();
            }
            self.explain(&line.reason);
            if heir == Some(position) {
                self.turn_into(planned);
                break;
            }
            self.line(line, planned);
        }
        self.fill_phis();
        if heir.is_none() && !expansion.head.has_value {
            self.explain(&expansion.comment);
            self.b.remove();
        }
    }

    /// The last op takes the place of the instruction, so that the value keeps its number.
    fn heir(&self) -> Option<usize> {
        let expansion = self.expansion;
        let position =
            expansion.body.len().checked_sub(1 + usize::from(expansion.head.has_value))?;
        let line = &expansion.body[position];
        let is_heir = match expansion.head.has_value {
            true => line.value.is_some() && line.value == expansion.yielded(),
            false => line.value.is_none(),
        };
        (is_heir && matches!(line.action, Action::Op { .. })).then_some(position)
    }

    fn line(&mut self, line: &Line, planned: &PlannedLine) {
        let made = match (&line.action, &planned.kind) {
            (_, Some(kind)) => {
                let srcs = self.operands(planned);
                match line.value {
                    Some(_) => self.b.define(kind.clone(), &srcs, planned.shape),
                    None => return self.b.perform(kind.clone(), &srcs),
                }
            }
            (Action::Phi(_), _) => self.b.define(Kind::phi([]), &[], planned.shape),
            (Action::Yield, _) => {
                let result = self.input(planned.inputs[0]);
                self.explain(&self.expansion.comment);
                return self.b.forward(result);
            }
            _ => return self.control_flow(line, planned),
        };
        if let Some(value) = line.value {
            self.values[value] = made;
        }
    }

    fn control_flow(&mut self, line: &Line, planned: &PlannedLine) {
        match (&line.action, self.open.last().copied()) {
            (Action::If, _) => {
                let condition = self.input(planned.inputs[0]);
                self.open.push(self.b.open_if(condition));
            }
            (Action::Loop, _) => self.open.push(self.b.open_loop()),
            (Action::Else, Some(innermost)) => self.b.open_second_arm(innermost),
            (Action::Close, Some(innermost)) => {
                self.b.close(innermost);
                self.open.pop();
            }
            (Action::Jump(jump), _) => self.b.jump(*jump),
            _ => {}
        }
        if line.action.starts_block() {
            self.blocks.push(self.b.block());
        }
    }

    fn turn_into(&mut self, planned: &PlannedLine) {
        let srcs = self.operands(planned);
        if let Some(kind) = &planned.kind {
            let instr = self.b.edit();
            instr.kind = kind.clone();
            instr.set_operands(&srcs);
        }
    }

    /// A phi reads an operand at the end of the block that it arrives from. So that is where a constant or a
    /// swizzle for it is built.
    fn serve_phis(&mut self) {
        let block = self.blocks.len() - 1;
        for (position, input) in self.awaited.remove(&block).unwrap_or_default() {
            self.explain(&self.expansion.body[position].reason);
            let src = self.input(input);
            let arm = (self.blocks[block], self.b.value(src));
            self.arms.entry(position).or_default().push(arm);
        }
    }

    fn fill_phis(&mut self) {
        for (position, arms) in self.arms.drain() {
            let Some(value) = self.expansion.body[position].value else { continue };
            let phi = &mut self.b.shader[self.values[value].value];
            phi.kind = Kind::phi(arms.iter().map(|&(block, _)| block));
            phi.srcs = arms.iter().map(|&(_, src)| src).collect();
        }
    }

    /// Only a known ALU op reads through a swizzle. Any other gets a `mov`.
    fn operands(&mut self, planned: &PlannedLine) -> Vec<Src> {
        let can_swizzle = matches!(planned.kind, Some(Kind::Alu(..)));
        let operand = |&input| {
            let src = self.input(input);
            if can_swizzle { src } else { self.b.value(src) }
        };
        planned.inputs.iter().map(operand).collect()
    }

    fn input(&mut self, input: Input) -> Src {
        match input {
            Input::Constant(shape, bits) => self.b.splat(shape, bits),
            Input::Value(value, swizzle) if swizzle.is_empty() => self.values[value],
            Input::Value(value, swizzle) => self.values[value].swizzled(swizzle.iter()),
        }
    }

    /// Without a comment of its own, a line has that of the whole expansion.
    fn explain(&mut self, reason: &'b Text) {
        if self.reason.replace(reason) == Some(reason) {
            return;
        }
        let Expansion { comment, line, .. } = self.expansion;
        self.b.remark(match [reason, comment].into_iter().find(|text| !text.is_empty()) {
            Some(text) => text.to_string(),
            None => format!("the expansion in line {line} replaces `{}`", self.expansion.op()),
        });
    }
}
