//! Computes now what depends only on constants, exactly as the interpreter would later:
//!
//! ```text
//! %c = iadd 2, 3     becomes   %c = load_const (5)
//! ```

use super::{Options, Pass, Promise};
use crate::ir::*;
use crate::semantics::fold;
use std::sync::Arc;

pub static PASS: Pass = Pass {
    name: "opt_constant_folding",
    summary: "Computes operations whose operands are all constant.",
    looks_for: "operation whose operands are all constant",
    options: &[],
    applies: |shader| {
        let controls = shader.header.float_controls();
        shader.code().any(|(id, instr)| {
            constant_result(shader, instr, controls).is_some()
                || constant_index(shader, id).is_some()
        })
    },
    run,
    promise: |_| Promise::SameBits,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let controls = shader.header.float_controls();
    rewrite_where(shader, journal, may_fold, |b| {
        if let Some(values) = constant_result(b.shader, b.instr(), controls) {
            b.remark("its operands are all constant, so its value is too");
            b.turn_into_constant(&values);
        } else if let Some(index) = constant_index(b.shader, b.id()) {
            b.remark("its index is constant, so it is part of the path and needs no value");
            make_literal(b.edit(), index);
        }
        Ok(())
    });
}

/// A first look, which rules out nearly everything.
#[inline]
fn may_fold(shader: &Shader, id: InstrId) -> bool {
    match (&shader[id].kind, &shader[id].srcs[..]) {
        (Kind::Alu(..), [first, ..]) => !shader[first.value].constants().is_empty(),
        (Kind::Deref(_), [_, _]) => true,
        _ => false,
    }
}

fn constant_result(shader: &Shader, instr: &Instr, controls: FloatControls) -> Option<Vec<u64>> {
    instr.alu_op()?;
    if instr.srcs.iter().any(|src| shader[src.value].constants().is_empty()) {
        return None;
    }
    fold(shader, instr, controls, |value| shader[value].constants())
}

/// The index of an array deref, if that is a constant operand.
fn constant_index(shader: &Shader, id: InstrId) -> Option<i64> {
    shader[id].deref()?;
    shader[id].srcs.get(1)?;
    shader.array_index(id)?.ok()
}

/// A dump prints a constant index as a literal. Making it one frees the `load_const`.
fn make_literal(instr: &mut Instr, index: i64) {
    instr.srcs.truncate(1);
    if let Kind::Deref(deref) = &mut instr.kind
        && let DerefStep::Array(literal) | DerefStep::PtrAsArray(literal) =
            &mut Arc::make_mut(deref).step
    {
        *literal = Some(index);
    }
}
