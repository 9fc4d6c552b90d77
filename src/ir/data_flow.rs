//! What a value is computed from: through operands, calls, and variables that the shader has to itself.

use super::{
    DerefStep, Index, InstrId, IntrinsicOp, Kind, MAX_DEREF_DEPTH, Shader, Storage, VarId,
};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node<'a> {
    Instr(InstrId),
    /// A function's name, and a parameter's position.
    Parameter(&'a str, i64),
    /// All that a variable holds, whichever part.
    Variable(VarId),
    /// All that a parameter points at.
    Pointee(&'a str, i64),
}

pub struct DataFlow<'a> {
    shader: &'a Shader,
    /// What each node gets its data from, besides an instruction's operands.
    sources: FxHashMap<Node<'a>, Vec<Node<'a>>>,
}

impl<'a> DataFlow<'a> {
    pub fn of(shader: &'a Shader) -> Self {
        let mut flow = Self { shader, sources: FxHashMap::default() };
        for function in &shader.functions {
            for id in function.body.iter().flat_map(|body| body.instrs()) {
                flow.add(&function.name, id);
            }
        }
        flow
    }

    fn add(&mut self, function: &'a str, id: InstrId) {
        let shader = self.shader;
        let (instr, node) = (&shader[id], Some(Node::Instr(id)));
        let memory = |operand: usize| memory(shader, function, instr.srcs.get(operand)?.value);
        match &instr.kind {
            Kind::Intrinsic(IntrinsicOp::LoadParam, indices) => {
                self.link(node, Some(Node::Parameter(function, indices.number(Index::ParamIdx))));
            }
            Kind::Intrinsic(IntrinsicOp::LoadDeref, _) => self.link(node, memory(0)),
            Kind::Intrinsic(IntrinsicOp::StoreDeref, _) => self.link(memory(0), node),
            Kind::Intrinsic(IntrinsicOp::CopyDeref | IntrinsicOp::MemcpyDeref, _) => {
                self.link(memory(0), node);
                self.link(node, memory(1));
            }
            Kind::Call(call) => {
                for (position, argument) in (0..).zip(&instr.srcs) {
                    self.link(
                        Some(Node::Parameter(&call.callee, position)),
                        Some(Node::Instr(argument.value)),
                    );
                    // The callee may read through a pointer, or write its result there.
                    let (inner, outer) =
                        (Some(Node::Pointee(&call.callee, position)), memory(position as usize));
                    self.link(inner, outer);
                    self.link(outer, inner);
                }
            }
            _ => {}
        }
    }

    fn link(&mut self, node: Option<Node<'a>>, source: Option<Node<'a>>) {
        if let (Some(node), Some(source)) = (node, source) {
            self.sources.entry(node).or_default().push(source);
        }
    }

    /// Shows `visit` a value and all that it comes from. `visit` says whether to go on from there, and
    /// must say so only once for each. What an earlier trace has gone through is not followed again.
    pub fn trace(&mut self, value: InstrId, mut visit: impl FnMut(InstrId) -> bool) {
        let mut stack = vec![Node::Instr(value)];
        while let Some(node) = stack.pop() {
            if let Node::Instr(id) = node {
                if !visit(id) {
                    continue;
                }
                stack.extend(self.shader[id].srcs.iter().map(|src| Node::Instr(src.value)));
            }
            stack.extend(self.sources.remove(&node).unwrap_or_default());
        }
    }
}

/// The variable or parameter that a pointer leads into, through any casts.
fn memory<'a>(shader: &Shader, function: &'a str, mut pointer: InstrId) -> Option<Node<'a>> {
    for _ in 0..MAX_DEREF_DEPTH {
        let instr = &shader[pointer];
        if instr.intrinsic_op() == Some(IntrinsicOp::LoadParam) {
            return Some(Node::Pointee(function, instr.indices().number(Index::ParamIdx)));
        }
        let deref = instr.deref()?;
        if let DerefStep::Var(variable) = deref.step {
            let is_own = deref.storage().is_temporary() || deref.storage() == Storage::Shared;
            return is_own.then_some(Node::Variable(variable));
        }
        pointer = instr.srcs.first()?.value;
    }
    None
}
