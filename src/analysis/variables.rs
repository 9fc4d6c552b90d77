//! Which local variable each value belongs to, so that a reader can follow it out of memory.

use crate::ir::{DerefStep, Instr, InstrId, IntrinsicOp, Kind, Shader, Text};
use rustc_hash::FxHashMap;

/// A value belongs to the variable that it is loaded from, or else to the first that it is stored to.
/// A constant belongs to none.
pub fn variables_of_values(shader: &Shader) -> FxHashMap<InstrId, Text> {
    let mut names = shader.former_variables.clone();
    for (id, instr) in shader.code() {
        let Some(name) = accessed_local(shader, instr) else { continue };
        match instr.srcs.get(1) {
            Some(stored) => _ = names.entry(stored.value).or_insert_with(|| name.clone()),
            None => _ = names.insert(id, name.clone()),
        }
    }
    names.retain(|&id, _| shader[id].constants().is_empty() && shader[id].kind != Kind::Undef);
    names
}

/// The name of the local variable that an instruction loads or stores as a whole.
pub fn accessed_local<'a>(shader: &'a Shader, instr: &Instr) -> Option<&'a Text> {
    if !matches!(instr.intrinsic_op(), Some(IntrinsicOp::LoadDeref | IntrinsicOp::StoreDeref)) {
        return None;
    }
    let deref = shader[instr.srcs.first()?.value].deref()?;
    let DerefStep::Var(variable) = deref.step else { return None };
    deref.storage().is_temporary().then_some(&shader.variables[variable].name)
}
