//! Hashes of an instruction that leave out all value and block numbers.

use crate::ir::*;
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash};
use std::mem::discriminant;

pub fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// Mesa tells equal names apart with a counter, which shifts when a variable goes.
pub fn stem(name: &str) -> &str {
    name.split('#').next().unwrap_or(name)
}

/// Hashes all of an instruction but the identity of its operands.
pub fn own_hash(shader: &Shader, id: InstrId) -> u64 {
    let instr = &shader[id];
    let kind = match &instr.kind {
        Kind::Phi(_) | Kind::Loop { .. } => hash(instr.name()),
        Kind::Deref(deref) => {
            let step = match (&deref.step, shader.array_index(id)) {
                (DerefStep::Var(variable), _) => hash(stem(&shader.variables[*variable].name)),
                (step, Some(index)) => hash((step.name(), index.ok())),
                (step, None) => hash(step),
            };
            hash((step, &deref.modes, stem(&deref.ty.name), &deref.ty.lengths, &deref.settings))
        }
        kind => hash(kind),
    };
    shown_operands(shader, id).iter().fold(hash((kind, instr.shape())), |sum, src| {
        let is_whole = src.swizzle.is_whole(shader[src.value].shape().components);
        hash((sum, (!is_whole).then_some(src.swizzle)))
    })
}

/// A constant index prints as a literal, so it makes no difference which value holds it, if any.
pub fn shown_operands(shader: &Shader, id: InstrId) -> &[Src] {
    match (&shader[id].srcs[..], shader.array_index(id)) {
        ([parent @ .., _], Some(Ok(_))) if !parent.is_empty() => parent,
        (all, _) => all,
    }
}

/// Tells only an ALU op from an intrinsic, a constant, a phi and so on. Scalar and vector constants
/// hash alike, and an unknown op hashes as the ALU op or intrinsic that it looks like.
pub fn kind_hash(instr: &Instr) -> u64 {
    let goes_by_variant =
        !matches!(instr.kind, Kind::Alu(..) | Kind::Intrinsic(..) | Kind::Unknown(_))
            && !instr.is_load_const();
    hash((
        goes_by_variant.then(|| discriminant(&instr.kind)),
        instr.alu().is_some(),
        instr.intrinsic().is_some(),
        instr.has_value(),
    ))
}
