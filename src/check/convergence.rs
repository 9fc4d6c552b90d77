//! Puts the marks `con` to the test. A driver keeps one copy of such a value for a whole subgroup, so the
//! checker runs a shader that does just that.

use crate::ir::*;

/// Makes all lanes take the first lane's copy of each ALU result that is marked `con`. A wrong mark on
/// another kind of value shows too, in the ALU results that use it.
pub fn share_convergent_values(shader: &Shader) -> Shader {
    let (mut shader, symbolic) = (shader.clone(), shader.symbolic_values());
    rewrite(&mut shader, &mut Journal::default(), |b| {
        if b.instr().alu_op().is_some()
            && b.instr().divergent == Some(false)
            && !symbolic.contains(&b.id())
        {
            let (value, op) = (b.place(), IntrinsicOp::ReadFirstInvocation);
            let shared = b.intrinsic_op(op, &[value], Indices::default(), b.shape(value));
            b.redirect_uses(shared);
        }
        Ok(())
    });
    shader
}
