//! What a value is computed from: through operands, calls, and variables that the shader has to itself.

use super::{
    DerefStep, Index, InstrId, IntrinsicOp, Kind, MAX_DEREF_DEPTH, Shader, Storage, VarId,
};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder<'a> {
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
    /// What each holder gets its data from, besides an instruction's operands.
    sources: FxHashMap<Holder<'a>, Vec<Holder<'a>>>,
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
        let (instr, holder) = (&shader[id], Some(Holder::Instr(id)));
        let memory = |operand: usize| memory(shader, function, instr.srcs.get(operand)?.value);
        match &instr.kind {
            Kind::Intrinsic(IntrinsicOp::LoadParam, indices) => {
                self.link(
                    holder,
                    Some(Holder::Parameter(function, indices.number(Index::ParamIdx))),
                );
            }
            Kind::Intrinsic(IntrinsicOp::LoadDeref, _) => self.link(holder, memory(0)),
            Kind::Intrinsic(IntrinsicOp::StoreDeref, _) => self.link(memory(0), holder),
            Kind::Intrinsic(IntrinsicOp::CopyDeref | IntrinsicOp::MemcpyDeref, _) => {
                self.link(memory(0), holder);
                self.link(holder, memory(1));
            }
            Kind::Call(call) => {
                for (position, argument) in (0..).zip(&instr.srcs) {
                    self.link(
                        Some(Holder::Parameter(&call.callee, position)),
                        Some(Holder::Instr(argument.value)),
                    );
                    // The callee may read through a pointer, or write its result there.
                    let (inner, outer) =
                        (Some(Holder::Pointee(&call.callee, position)), memory(position as usize));
                    self.link(inner, outer);
                    self.link(outer, inner);
                }
            }
            _ => {}
        }
    }

    fn link(&mut self, holder: Option<Holder<'a>>, source: Option<Holder<'a>>) {
        if let (Some(holder), Some(source)) = (holder, source) {
            self.sources.entry(holder).or_default().push(source);
        }
    }

    /// Shows `visit` a value and all that it comes from. `visit` says whether to go on from there, and
    /// must say so only once for each. What an earlier trace has gone through is not followed again.
    pub fn trace(&mut self, value: InstrId, mut visit: impl FnMut(InstrId) -> bool) {
        let mut stack = vec![Holder::Instr(value)];
        while let Some(holder) = stack.pop() {
            if let Holder::Instr(id) = holder {
                if !visit(id) {
                    continue;
                }
                stack.extend(self.shader[id].srcs.iter().map(|src| Holder::Instr(src.value)));
            }
            stack.extend(self.sources.remove(&holder).unwrap_or_default());
        }
    }
}

/// The variable or parameter that a pointer leads into, through any casts.
fn memory<'a>(shader: &Shader, function: &'a str, mut pointer: InstrId) -> Option<Holder<'a>> {
    for _ in 0..MAX_DEREF_DEPTH {
        let instr = &shader[pointer];
        if instr.intrinsic_op() == Some(IntrinsicOp::LoadParam) {
            return Some(Holder::Pointee(function, instr.indices().number(Index::ParamIdx)));
        }
        let deref = instr.deref()?;
        if let DerefStep::Var(variable) = deref.step {
            let is_own = deref.storage().is_temporary() || deref.storage() == Storage::Shared;
            return is_own.then_some(Holder::Variable(variable));
        }
        pointer = instr.srcs.first()?.value;
    }
    None
}
