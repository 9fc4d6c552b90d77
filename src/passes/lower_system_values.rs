//! GLSL's built-in inputs start out as variables. The hardware has them in registers, which
//! intrinsics read, or has only the parts that they are computed from:
//!
//! ```text
//! @load_deref (&gl_VertexID)              becomes   @load_vertex_id
//! @load_deref (&gl_GlobalInvocationID)    becomes   @load_workgroup_id * workgroup_size
//!                                                       + @load_local_invocation_id
//! ```
//!
//! A dump without locations goes by the variable's name. The instance index is `instance_id + base_instance`.
//! A volatile `gl_HelperInvocation` becomes `@is_helper_invocation`, which follows `demote`.

use super::{Options, Pass, Promise};
use crate::ir::AluOp::{Bcsel, Iadd, Ieq, Imul};
use crate::ir::IntrinsicOp::*;
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "lower_system_values",
    summary: "Reads built-in variables such as gl_GlobalInvocationID with intrinsics.",
    looks_for: "load of a system variable",
    options: &[],
    applies: |shader| shader.code().any(|(_, instr)| system_pointer(shader, instr).is_some()),
    run,
    promise: |_| Promise::SameBits,
};

fn system_pointer(shader: &Shader, instr: &Instr) -> Option<InstrId> {
    let pointer = match (instr.intrinsic_op()?, &instr.srcs[..]) {
        (LoadDeref, [pointer]) | (CopyDeref, [_, pointer]) => pointer.value,
        _ => return None,
    };
    (shader[pointer].deref()?.storage() == Storage::System).then_some(pointer)
}

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let mut meanings = la_arena::ArenaMap::default();
    rewrite(shader, journal, |b| {
        let Some(pointer) = system_pointer(b.shader, b.instr()) else { return Ok(()) };
        if !b.instr().has_value() {
            return Err("it copies a system variable; run lower_var_copies first".into());
        }
        let id = b.shader.deref_variable(pointer).ok_or("the dump does not show its variable")?;
        let variable = b.shader.variables[id].clone();
        let meaning = *meanings.entry(id).or_insert_with(|| variable.system_value());
        let meaning =
            meaning.ok_or_else(|| format!("no intrinsic is known for `{}`", variable.name))?;

        // A short array, such as the tessellation levels, is loaded as a vector.
        let (index, wanted) = (b.shader.array_index(pointer), b.instr().shape());
        let count = match (index, variable.ty.element()) {
            (None, _) => wanted.components,
            (Some(_), Some((_, Some(count @ 1..=4)))) if wanted.components == 1 => count as u8,
            _ => return Err(format!("`{}` does not fit a vector", variable.ty)),
        };
        if matches!(index, Some(Ok(component)) if !(0..count.into()).contains(&component)) {
            return Err(format!("its index is outside `{}`", variable.name));
        }
        let value = load(b, &variable.name, meaning, Shape::new(wanted.bits, count));
        let value = index.map_or(value, |index| component(b, value, index));
        b.remark(format!("`{}` is not in memory, so this load is replaced", variable.name));
        b.replace_with(value);
        Ok(())
    });
}

fn load(b: &mut Builder, variable: &str, meaning: SystemValue, shape: Shape) -> Src {
    let read = |b: &mut Builder, op, shape| b.intrinsic_op(op, &[], Indices::default(), shape);
    let ids = Shape::new(32, 3);
    match meaning {
        SystemValue::Loaded(LoadGlobalInvocationId) if shape.components == 3 && shape.bits >= 8 => {
            b.remark(format!("`{variable}` counts the invocations of all earlier workgroups, and then those of this one"));
            let group = read(b, LoadWorkgroupId, ids);
            let size = match b.shader.header.workgroup_size() {
                Some(size) => b.constant(32, &size.map(u64::from)),
                None => read(b, LoadWorkgroupSize, ids),
            };
            let local = read(b, LoadLocalInvocationId, ids);
            let [group, size, local] = [group, size, local].map(|id| b.u2u(id, shape.bits));
            let first = b.op(Imul, [group, size]);
            b.op(Iadd, [first, local])
        }
        SystemValue::InstanceIndex => {
            b.remark(format!("`{variable}` counts from the draw's first instance"));
            let parts = [LoadInstanceId, LoadBaseInstance].map(|op| read(b, op, shape));
            b.op(Iadd, parts)
        }
        SystemValue::Loaded(LoadHelperInvocation) if b.shader.is_volatile(b.instr()) => {
            b.remark(format!("`{variable}` is volatile, so it tells of a demote that came before"));
            read(b, IsHelperInvocation, shape)
        }
        SystemValue::Loaded(op) => {
            b.remark(format!("the hardware provides `{variable}`"));
            read(b, op, shape)
        }
    }
}

fn component(b: &mut Builder, vector: Src, index: Result<i64, Src>) -> Src {
    b.remark("the index picks one component");
    match index {
        Ok(component) => b.value(vector.channel(component as u8)),
        Err(index) => {
            let mut picked = b.value(vector.channel(0));
            for component in 1..b.shape(vector).components {
                let is_picked = b.op_imm(Ieq, index.channel(0), component.into());
                picked = b.op(Bcsel, [is_picked, vector.channel(component), picked]);
            }
            picked
        }
    }
}
