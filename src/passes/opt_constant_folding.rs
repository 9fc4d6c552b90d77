//! Computes now what depends only on constants, exactly as the interpreter would later:
//!
//! ```text
//! %c = iadd 2, 3     becomes   %c = load_const (5)
//! ```

use super::{Options, Pass, Promise, common};
use crate::ir::*;
use crate::semantics::{Meaning, Vector};
use smallvec::SmallVec;
use std::sync::Arc;

pub static PASS: Pass = Pass {
    name: "opt_constant_folding",
    summary: "Computes operations whose operands are all constant.",
    looks_for: "operation whose operands are all constant",
    options: &[],
    applies: |shader| common::changes(shader, run),
    run,
    promise: |_| Promise::SameBits,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    rewrite(shader, journal, |b| {
        match &b.instr().kind {
            Kind::Alu(..) if b.instr().srcs.iter().all(|src| is_constant(b, src)) => fold_alu(b),
            Kind::Deref(_) => fold_index(b),
            _ => None,
        };
        Ok(())
    });
}

fn is_constant(b: &Builder, src: &Src) -> bool {
    !b.shader[src.value].constants().is_empty()
}

fn fold_alu(b: &mut Builder) -> Option<()> {
    let (shader, instr) = (&*b.shader, b.instr());
    let Kind::Alu(op, _) = &instr.kind else { return None };
    shader.alu_info(instr)?;
    let operand = |src: &Src| {
        let (shape, values) = (shader.shape_of(*src), shader[src.value].constants());
        let components = (0..shape.components)
            .filter_map(|component| values.get(usize::from(src.swizzle.get(component))));
        Vector::exact(shape.bits, components.copied())
    };
    let operands: SmallVec<[_; 4]> = instr.srcs.iter().map(operand).collect();
    let result = Meaning::of(op)?.apply(&operands, instr.shape());
    let values: SmallVec<[_; 4]> =
        result.components.iter().map(|component| component.known()).collect::<Option<_>>()?;
    b.remark("its operands are all constant, so its value is too");
    b.turn_into_constant(&values);
    Some(())
}

/// A dump prints a constant index as a literal. Making it one frees the `load_const`.
fn fold_index(b: &mut Builder) -> Option<()> {
    b.instr().srcs.get(1)?;
    let index = b.shader.array_index(b.id())?.ok()?;
    b.remark("its index is constant, so it is part of the path and needs no value");
    let instr = b.edit();
    instr.srcs.truncate(1);
    if let Kind::Deref(deref) = &mut instr.kind
        && let DerefStep::Array(literal) | DerefStep::PtrAsArray(literal) =
            &mut Arc::make_mut(deref).step
    {
        *literal = Some(index);
    }
    Some(())
}
