//! GLSL's built-in inputs start out as variables. The hardware has them in registers, which
//! intrinsics read, or has only the parts that they are computed from:
//!
//! ```text
//! @load_deref (&gl_VertexID)              becomes   @load_vertex_id
//! @load_deref (&gl_GlobalInvocationID)    becomes   @load_workgroup_id * workgroup_size
//!                                                       + @load_local_invocation_id
//! ```

use super::{Options, Pass, Promise};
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
    let pointer = match (instr.intrinsic()?, &instr.srcs[..]) {
        ("load_deref", [pointer]) | ("copy_deref", [_, pointer]) => pointer.value,
        _ => return None,
    };
    (shader[pointer].deref()?.mode_name() == "system").then_some(pointer)
}

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let mut names = la_arena::ArenaMap::default();
    rewrite(shader, journal, |b| {
        let Some(pointer) = system_pointer(b.shader, b.instr()) else { return Ok(()) };
        if b.instr().def.is_none() {
            return Err("it copies a system variable; run lower_var_copies first".into());
        }
        let id = b.shader.deref_variable(pointer).ok_or("the dump does not show its variable")?;
        let variable = b.shader.variables[id].clone();
        let name = *names.entry(id).or_insert_with(|| variable.system_value());
        let name = name.ok_or_else(|| format!("no intrinsic is known for `{}`", variable.name))?;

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
        let value = load(b, &variable.name, name, Shape::new(wanted.bits, count));
        let value = index.map_or(value, |index| component(b, value, index));
        b.remark(format!("`{}` is not in memory, so this load is replaced", variable.name));
        b.replace_with(value);
        Ok(())
    });
}

fn load(b: &mut Builder, variable: &str, name: &str, shape: Shape) -> Src {
    let read = |b: &mut Builder, name, shape| b.intrinsic(name, &[], Indices::default(), shape);
    let ids = Shape::new(32, 3);
    match name {
        "load_global_invocation_id" if shape.components == 3 && shape.bits >= 8 => {
            b.remark(format!("`{variable}` counts the invocations of all earlier workgroups, and then those of this one"));
            let group = read(b, "load_workgroup_id", ids);
            let size = match b.shader.header.workgroup_size() {
                Some(size) => b.constant(32, &size.map(u64::from)),
                None => read(b, "load_workgroup_size", ids),
            };
            let local = read(b, "load_local_invocation_id", ids);
            let [group, size, local] =
                [group, size, local].map(|id| b.resize("u2u", id, shape.bits));
            let first = b.alu("imul", [group, size]);
            b.alu("iadd", [first, local])
        }
        "load_instance_index" => {
            b.remark(format!("`{variable}` counts from the draw's first instance"));
            let parts = ["load_instance_id", "load_base_instance"].map(|name| read(b, name, shape));
            b.alu("iadd", parts)
        }
        _ => {
            b.remark(format!("the hardware provides `{variable}`"));
            read(b, name, shape)
        }
    }
}

fn component(b: &mut Builder, vector: Src, index: Result<i64, Src>) -> Src {
    b.remark("the index picks one component");
    match index {
        Ok(component) => b.value(vector.channel(component as u8)),
        Err(index) => {
            let first = b.value(vector.channel(0));
            (1..b.shape(vector).components).fold(first, |earlier, component| {
                let is_picked = b.alu_imm("ieq", index.channel(0), component.into());
                b.alu("bcsel", [is_picked, vector.channel(component), earlier])
            })
        }
    }
}
