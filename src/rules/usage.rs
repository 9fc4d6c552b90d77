//! How each value is used, for conditions such as `is_used_once`.

use crate::ir::{AluOp, BaseType, Instr, InstrId, Shader};
use rustc_hash::FxHashMap;

/// How many uses a value has, and how many of them are of each kind.
#[derive(Clone, Copy, Default)]
pub struct UseCounts {
    pub all: u32,
    pub by_if: u32,
    pub as_float: u32,
    pub by_fsat: u32,
    pub by_fadd: u32,
    pub by_iadd: u32,
}

pub type Usages = FxHashMap<InstrId, UseCounts>;

/// Dead code stays until `opt_dce`, and its uses do not count.
pub fn usages(shader: &Shader) -> Usages {
    let mut usages = Usages::default();
    for body in shader.bodies() {
        for id in body.items.iter().rev().filter_map(|item| item.node()) {
            let user = &shader[id];
            if user.alu_op().is_none() || body.is_fragment || usages.contains_key(&id) {
                user.srcs.iter().for_each(|src| usages.entry(src.value).or_default().add(user));
            }
        }
    }
    usages
}

impl UseCounts {
    fn add(&mut self, user: &Instr) {
        let op = user.alu_op();
        let takes_floats =
            |op: AluOp| op.info().operands.iter().all(|ty| ty.base == BaseType::Float);
        self.all += 1;
        self.by_if += u32::from(user.is_if());
        self.as_float += u32::from(op.is_some_and(takes_floats));
        self.by_fsat += u32::from(op == Some(AluOp::Fsat));
        self.by_fadd += u32::from(op == Some(AluOp::Fadd));
        self.by_iadd += u32::from(op == Some(AluOp::Iadd));
    }
}
