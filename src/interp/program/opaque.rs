//! An op whose meaning nirlab does not know stands for some function of its name, indices and operands.
//! It is the same function in every shader, so two that use the op alike still get the same results.

use crate::interp::noise::hash_text;
use crate::ir::{Effect, Index, Instr, Kind, Shader, Text};

#[derive(Clone)]
pub struct Opaque {
    pub name: Text,
    /// Of the name and the indices.
    pub hash: u64,
    pub effect: OpaqueEffect,
    /// Whether each component comes from the same one of each operand, so that it can be split up.
    pub is_per_component: bool,
    /// Whether it only fetches something that a driver supplies, which is then as good as an input.
    pub is_driver_input: bool,
    /// Whether it may read or write memory that changes.
    pub reaches_memory: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpaqueEffect {
    None,
    /// Each execution is part of the result.
    Event,
    /// It gives a value, and no table says whether it does more.
    Unknown,
}

/// These are promises. They do not change what the op does.
const HINTS: [&str; 4] = ["access", "align_", "range", "arg_"];

impl Opaque {
    /// `None` if it has a pointer. Its result could then depend on memory, and not just on its operands.
    pub fn of(shader: &Shader, instr: &Instr) -> Option<Self> {
        let is_pointer = |value| shader[value].deref().is_some_and(|deref| !deref.ty.is_opaque());
        if instr.reads_any(is_pointer) {
            return None;
        }
        let info = instr.intrinsic_op().map(|op| op.info());
        let is_alu = match &instr.kind {
            Kind::Unknown(op) => op.indices.is_none(),
            kind => matches!(kind, Kind::Alu(..)),
        };
        let effect = match info.map(|info| info.effect) {
            Some(Effect::Writes) => OpaqueEffect::Event,
            None if !instr.has_value() => OpaqueEffect::Event,
            None if !is_alu && !matches!(instr.kind, Kind::Tex(_)) => OpaqueEffect::Unknown,
            _ => OpaqueEffect::None,
        };
        let settings = if let Kind::Tex(tex) = &instr.kind { &*tex.settings } else { "" };
        let is_hint = |index: &&str| HINTS.iter().any(|hint| index.starts_with(hint));
        let indices: String = instr.indices().iter().filter(|index| !is_hint(index)).collect();
        let width = instr.shape().components;
        let has_access = info.is_none_or(|info| info.indices.contains(&Index::Access));
        Some(Self {
            reaches_memory: has_access
                && !is_alu
                && !matches!(instr.kind, Kind::Tex(_))
                && !instr.indices().has_access("reorderable"),
            name: instr.name().into(),
            hash: hash_text(&format!("{}{indices}{settings}", instr.name())),
            effect,
            is_per_component: is_alu
                && instr.srcs.iter().all(|&src| shader.shape_of(src).components == width),
            is_driver_input: effect == OpaqueEffect::None
                && info
                    .is_some_and(|info| info.belongs_to_driver && info.name.starts_with("load_")),
        })
    }
}
