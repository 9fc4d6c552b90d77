//! What an instruction promises the compiler. Where a run breaks that, the instruction is undefined.

use crate::ir::*;
use crate::semantics::Integer;
use smallvec::SmallVec;
use std::ops::Range;

#[derive(Clone, Default)]
pub struct OpPromises {
    /// `align_mul` and `align_offset`.
    alignment: Option<(u64, u64)>,
    /// The bytes that it stays within. For a `load_uniform`, the locations from its `base` on.
    pub range: Option<Range<u64>>,
    pub is_in_bounds: bool,
    /// Nothing writes what it reads.
    pub is_read_only: bool,
    /// Nothing reads what it writes.
    pub is_write_only: bool,
    /// No other binding reaches its memory.
    pub is_restrict: bool,
    /// No helper invocation needs its result.
    pub skips_helpers: bool,
    /// It is safe at any address.
    pub is_speculatable: bool,
    /// The operands that are the same in all active lanes, or in those of a quad.
    pub uniform_operands: SmallVec<[usize; 2]>,
}

impl OpPromises {
    pub fn of(shader: &Shader, instr: &Instr) -> Self {
        let uniform_operands = uniform_operands(shader, instr);
        if instr.intrinsic_op().is_none() {
            let skips_helpers =
                matches!(&instr.kind, Kind::Tex(tex) if tex.settings.contains("skip_helpers"));
            return Self { uniform_operands, skips_helpers, ..Self::default() };
        }
        let indices = instr.indices();
        let variable = instr.srcs.first().and_then(|src| shader.deref_variable(src.value));
        let says = |word: &str| {
            indices.has_access(word) || variable.is_some_and(|id| shader.variables[id].says(word))
        };
        let start = match instr.intrinsic_op() {
            Some(IntrinsicOp::LoadUbo) => indices.unsigned(Index::RangeBase),
            Some(IntrinsicOp::LoadUniform) => Some(0),
            Some(IntrinsicOp::LoadPushConstant | IntrinsicOp::LoadConstant) => {
                indices.unsigned(Index::Base)
            }
            _ => None,
        };
        // Mesa has both 0 and all bits for a range that is not known.
        let length =
            indices.unsigned(Index::Range).filter(|&it| it != 0 && it != u64::from(u32::MAX));
        let multiple = indices.unsigned(Index::AlignMul).filter(|&multiple| multiple != 0);
        Self {
            alignment: multiple.zip(indices.unsigned(Index::AlignOffset).or(Some(0))),
            range: start.zip(length).map(|(start, length)| start..start + length),
            is_in_bounds: says("in-bounds"),
            is_read_only: says("readonly") || says("reorderable"),
            is_write_only: says("writeonly"),
            is_restrict: says("restrict"),
            skips_helpers: instr.has_value() && indices.has_access("skip-helpers"),
            is_speculatable: says("speculatable"),
            uniform_operands,
        }
    }

    pub fn is_aligned<I: Integer>(&self, offset: I) -> I {
        match self.alignment {
            None => offset.constant(1),
            Some((multiple, _)) if !multiple.is_power_of_two() => offset.constant(0),
            Some((multiple, rest)) => offset.low(multiple.ilog2() as u8).is(rest.into()),
        }
    }

    pub fn is_in_range<I: Integer>(&self, offset: I, length: u64) -> I {
        self.range.as_ref().map_or(offset.constant(1), |range| {
            let [start, end] = [range.start, range.end].map(|at| offset.constant(at.into()));
            start.le(offset) & offset.plus(length.into()).le(end)
        })
    }
}

fn uniform_operands(shader: &Shader, instr: &Instr) -> SmallVec<[usize; 2]> {
    use IntrinsicOp::{GetSsboSize, GetUboSize, QuadBroadcast, ReadInvocation, Rotate};
    let mut operands = SmallVec::<[usize; 2]>::new();
    match &instr.kind {
        Kind::Tex(tex) => {
            let must_agree = |role: &TexRole| {
                role.picks()
                    .is_some_and(|what| !tex.settings.contains(&format!("{what} non-uniform")))
            };
            operands.extend((0..tex.roles.len()).filter(|&at| must_agree(&tex.roles[at])));
        }
        Kind::Intrinsic(ReadInvocation | QuadBroadcast | Rotate, _) => operands.push(1),
        _ if instr.indices().access().contains(AccessFlags::NON_UNIFORM) => {}
        Kind::Intrinsic(GetSsboSize | GetUboSize, _) => operands.push(0),
        _ => operands.extend(match instr.class() {
            Some((_, Addressing::Image(_))) => Some(0),
            Some((_, Addressing::Deref)) => {
                let deref = instr.srcs.first().and_then(|src| shader[src.value].deref());
                deref.filter(|deref| deref.storage().has_blocks()).map(|_| 0)
            }
            _ => Access::of(instr).and_then(|it| it.block.map(|_| it.offset.start - 1)),
        }),
    }
    operands.retain(|at| instr.srcs.get(*at).is_some_and(|src| !shader[src.value].is_load_const()));
    operands
}
