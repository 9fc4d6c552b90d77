//! Removes the variables that nothing reads, along with the stores to them:
//!
//! ```text
//! decl_var float x
//! %p = deref_var &x          all three go
//! @store_deref (%p, %a)
//! ```
//! Inputs, outputs, uniforms, buffers and shared variables stay: where the others lie depends on them.

use super::{Options, Pass, Promise};
use crate::ir::*;
use la_arena::ArenaMap;
use rustc_hash::FxHashSet;

pub static PASS: Pass = Pass {
    name: "remove_dead_variables",
    summary: "Removes local variables that nothing reads, and the stores to them.",
    looks_for: "local variable that nothing reads",
    options: &[],
    applies: |shader| !dead_variables(shader, &roots(shader)).is_empty(),
    run,
    promise: |_| Promise::SameBits,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    if !declared(shader).any(|id| is_private(&shader.variables[id])) {
        return;
    }
    let roots = roots(shader);
    let dead = dead_variables(shader, &roots);
    if dead.is_empty() {
        return;
    }
    journal.remark("removed: nothing reads this variable");
    for &id in &dead {
        journal.stamp(Entity::Var(id), Entity::Var(id));
    }
    let dead: FxHashSet<_> = dead.into_iter().collect();
    rewrite(shader, journal, |b| {
        // The only other use of a dead variable is as the destination of a store or a copy.
        let pointer = if b.instr().has_value() {
            Some(b.id())
        } else {
            b.instr().srcs.first().map(|src| src.value)
        };
        if let Some(&variable) =
            pointer.and_then(|pointer| roots.get(pointer)).filter(|root| dead.contains(root))
        {
            b.remark(format!("removed: nothing reads `{}`", b.shader.variables[variable].name));
            b.remove();
        }
        Ok(())
    });
    shader.bodies_mut().for_each(|body| body.locals.retain(|id| !dead.contains(id)));
    shader.globals.retain(|id| !dead.contains(id));
    remove_orphaned_structs(shader, &dead);
}

fn declared(shader: &Shader) -> impl Iterator<Item = VarId> {
    shader.globals.iter().chain(shader.bodies().flat_map(|body| &body.locals)).copied()
}

/// The variable that each deref points into.
fn roots(shader: &Shader) -> ArenaMap<InstrId, VarId> {
    let mut roots = ArenaMap::default();
    for (id, instr) in shader.code() {
        let root = match instr.deref().map(|deref| &deref.step) {
            Some(DerefStep::Var(variable)) => Some(*variable),
            Some(DerefStep::Cast) | None => None,
            Some(_) => instr.srcs.first().and_then(|parent| roots.get(parent.value).copied()),
        };
        if let Some(root) = root {
            roots.insert(id, root);
        }
    }
    roots
}

fn dead_variables(shader: &Shader, roots: &ArenaMap<InstrId, VarId>) -> Vec<VarId> {
    // The code that a fragment leaves out may read any variable.
    if shader.bodies().any(|body| body.is_fragment) {
        return Vec::new();
    }
    let mut read = ArenaMap::default();
    for id in shader.bodies().flat_map(Body::nodes) {
        let instr = &shader[id];
        let is_write =
            matches!(instr.intrinsic_op(), Some(IntrinsicOp::StoreDeref | IntrinsicOp::CopyDeref))
                && !shader.is_volatile(instr);
        // Writing through a pointer reads nothing, and nor does a further step from it.
        let first_read = usize::from(is_write || roots.contains_idx(id));
        for src in instr.srcs.iter().skip(first_read) {
            if let Some(&variable) = roots.get(src.value) {
                read.insert(variable, ());
            }
        }
    }
    let pointed_at: FxHashSet<_> = declared(shader)
        .filter_map(|id| match &shader.variables[id].initializer {
            Some(Initializer::Address(name)) => Some(name),
            _ => None,
        })
        .collect();
    let is_dead = |&id: &VarId| {
        let variable = &shader.variables[id];
        is_private(variable) && !read.contains_idx(id) && !pointed_at.contains(&variable.name)
    };
    declared(shader).filter(is_dead).collect()
}

/// Whether nothing outside the shader knows of it.
fn is_private(variable: &Variable) -> bool {
    match variable.storage {
        Storage::FunctionTemp => true,
        Storage::ShaderTemp | Storage::Constant | Storage::System => variable.is_declared(),
        _ => false,
    }
}

/// A `decl_struct` goes with the last variable of its type.
fn remove_orphaned_structs(shader: &mut Shader, dead: &FxHashSet<VarId>) {
    if shader.structs.is_empty() {
        return;
    }
    let name = |id: &VarId| shader.variables[*id].ty.name.clone();
    let mut orphans: FxHashSet<_> = dead.iter().map(name).collect();
    let pointees = shader.code().filter_map(|(_, instr)| Some(&instr.deref()?.ty));
    let members = shader.structs.iter().flat_map(|decl| &decl.fields).map(|field| &field.ty);
    for ty in declared(shader).map(|id| &shader.variables[id].ty).chain(pointees).chain(members) {
        orphans.remove(&ty.name);
    }
    shader.structs.retain(|decl| !orphans.contains(&decl.name));
}
