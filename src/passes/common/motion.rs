//! Which instructions may be merged, moved, or run where they were not asked for.

use crate::ir::IntrinsicOp::*;
use crate::ir::*;

/// Whether its value depends on nothing but its operands.
#[inline]
pub fn is_repeatable(shader: &Shader, instr: &Instr) -> bool {
    if !instr.has_value() || shader.must_keep(instr) {
        return false;
    }
    match instr.intrinsic_op() {
        Some(IntrinsicOp::LoadDeref) if is_read_only(shader, instr) => true,
        Some(op) if op.info().effect == Effect::Reads => {
            instr.indices().access().contains(AccessFlags::REORDERABLE)
        }
        _ => true,
    }
}

fn is_read_only(shader: &Shader, load: &Instr) -> bool {
    use Storage::*;
    let pointer = load.srcs.first().and_then(|src| shader[src.value].deref());
    pointer.is_some_and(|pointer| match pointer.storage() {
        ShaderIn | Uniform | Ubo | Constant | PushConst => true,
        // `gl_HelperInvocation` changes when the invocation is demoted.
        System => load.shape().bits > 1,
        _ => false,
    })
}

/// Whether it gives the same value in another block. A derivative does not: it reads its neighbours, and
/// there others may be active. The same holds for subgroup ops.
pub fn is_movable(shader: &Shader, instr: &Instr) -> bool {
    let depends_on_place = match &instr.kind {
        Kind::Phi(_) => true,
        Kind::Tex(tex) => tex.op.is_none_or(TexOp::takes_derivatives),
        // Interpolation at an offset is done with derivatives.
        Kind::Intrinsic(
            LoadBarycentricAtOffset
            | LoadBarycentricAtSample
            | LoadBarycentricCoordAtOffset
            | LoadBarycentricCoordAtSample
            | InterpDerefAtOffset
            | InterpDerefAtSample,
            _,
        ) => true,
        Kind::Intrinsic(op, _) if op.info().belongs_to_driver => true,
        _ => Crossing::of(instr).is_some(),
    };
    !depends_on_place && is_repeatable(shader, instr)
}

/// Whether it may also run on paths that did not run it. The `if` around an access is often what keeps it
/// in bounds.
pub fn can_speculate(shader: &Shader, instr: &Instr) -> bool {
    let stays_in_bounds = match instr.kind {
        Kind::Tex(_) => false,
        Kind::Intrinsic(LoadDeref, _) => {
            instr.srcs.first().is_some_and(|pointer| is_always_there(shader, pointer.value))
        }
        Kind::Intrinsic(LoadInput | LoadInterpolatedInput | LoadUniform, _) => {
            instr.srcs.last().is_some_and(|offset| shader[offset.value].constant() == Some(0))
        }
        Kind::Intrinsic(op, _) => op.system_value().is_some(),
        _ => true,
    };
    stays_in_bounds && is_movable(shader, instr)
}

/// A buffer is not: the one that is bound may be shorter than its type.
fn is_always_there(shader: &Shader, pointer: InstrId) -> bool {
    let path = shader.deref_path(pointer);
    let has_no_index = |step: &DerefStep| matches!(step, DerefStep::Var(_) | DerefStep::Struct(_));
    shader.deref_variable(pointer).is_some()
        && path.iter().all(|(_, deref)| {
            has_no_index(&deref.step)
                && matches!(deref.storage(), Storage::ShaderIn | Storage::Uniform | Storage::System)
        })
}
