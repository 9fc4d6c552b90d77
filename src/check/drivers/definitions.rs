//! Gives a driver's ops a meaning, by expanding them into common NIR. The checker then needs to know none of them.

use crate::ir::*;
use crate::rules::{ExpansionError, Expansions};
use std::rc::Rc;
use std::sync::Arc;

const BUILT_IN: &str =
    concat!(include_str!("amd.nir"), include_str!("ir3.nir"), include_str!("v3d.nir"));

thread_local! {
    static DRIVERS: Expansions = Expansions::read(BUILT_IN).0;
}

/// Applies the user's definitions. Tells whether any op had one.
pub fn expand_own(shader: &mut Rc<Shader>, definitions: &str) -> Result<bool, ExpansionError> {
    if definitions.is_empty() {
        return Ok(false);
    }
    let (expansions, mistakes) = Expansions::read(definitions);
    match mistakes.into_iter().next() {
        Some(mistake) => Err(ExpansionError::Unsuited(mistake.message)),
        None => expansions.apply_fully(Rc::make_mut(shader)),
    }
}

/// The same for those that come with nirlab.
pub fn expand_built_in(shader: &mut Rc<Shader>) -> Result<bool, ExpansionError> {
    let is_a_drivers = |name: &str| {
        ["_amd", "_ir3", "_v3d", "_mix16", "_preamble"].iter().any(|ending| name.ends_with(ending))
    };
    if !shader.code().any(|(_, instr)| is_a_drivers(instr.name())) {
        return Ok(false);
    }
    let shader = Rc::make_mut(shader);
    add_prologue(shader);
    Ok(DRIVERS.with(|drivers| drivers.apply(shader))?.has_changes())
}

/// What the hardware does before a shader starts: it fills the constant file, and runs the preamble.
fn add_prologue(shader: &mut Shader) {
    let has_constants = shader.code().any(|(_, instr)| instr.name() == "load_const_ir3");
    let has_preamble = shader.bodies().any(|body| body.preamble.is_some());
    if has_constants || has_preamble {
        // Both lie beyond the scratch memory that the header asks for.
        shader.header.fields.retain(|(name, _)| &**name != "scratch");
    }
    let entry = shader.functions.iter_mut().find(|function| function.is_marked_as_entry());
    let Some(body) = entry.and_then(|function| function.body.as_mut()) else { return };
    let fill =
        has_constants.then(|| Kind::intrinsic_named("start_const_file_ir3", Indices::default()));
    let call = body.preamble.take().map(|callee| {
        Kind::Call(Arc::new(Call {
            op: "call".into(),
            is_indirect: false,
            callee,
            parameters: Vec::new(),
        }))
    });
    let prologue = fill
        .into_iter()
        .chain(call)
        .map(|kind| Item::Instr(shader.instrs.alloc(Instr::new(kind, &[]))));
    // The first item is the label of a block.
    let start = body.items.len().min(1);
    body.items.splice(start..start, prologue);
}

/// Stands between a reason and a stub.
pub const ADVICE: &str = "; `--define` takes ";

/// What to add to a reason that is about an op without a meaning. A texture op cannot be defined.
pub fn advice(sides: [&Shader; 2], op: &str) -> String {
    let mut code = sides.into_iter().flat_map(Shader::code).map(|(_, instr)| instr);
    let instr = code.find(|it| it.name() == op).filter(|it| !matches!(it.kind, Kind::Tex(_)));
    instr.map(|instr| format!("{ADVICE}`{}`", stub(instr))).unwrap_or_default()
}

/// The first line of an expansion for this op, for its user to complete.
fn stub(instr: &Instr) -> String {
    let names = ('a'..='z').take(instr.srcs.len()).map(|letter| format!("%{letter}"));
    let (name, operands) = (instr.name(), names.collect::<Vec<_>>().join(", "));
    let result = if instr.has_value() { "%result = " } else { "" };
    match instr.intrinsic() {
        Some(_) => format!("expand {result}@{name:.60} ({operands}) {{ … }}"),
        None => format!("expand {result}{name:.60} {operands} {{ … }}"),
    }
}
