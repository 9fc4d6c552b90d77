//! The kinds of cut that the reducer tries, from the boldest to the finest.

use super::cut::{Cut, stored_position};
use super::safety::Guarded;
use crate::analysis::Structure;
use crate::ir::*;
use crate::passes::Chore;
use rustc_hash::FxHashSet;

/// Lists the cuts of one kind that a shader allows.
pub type Strategy = fn(&Shader) -> Vec<Cut>;

const TIDYING: [Chore; 4] =
    [Chore::RemoveCopies, Chore::RemoveRepeats, Chore::RemovePhis, Chore::FoldConstants];

pub const STRATEGIES: [Strategy; 13] = [
    effects,
    |shader| constructs(shader, Cut::Remove),
    |_| vec![Cut::Passes(Chore::Simplify)],
    |shader| values(shader, |id, _| Some(Cut::Remove(id))),
    |shader| constructs(shader, |id| Cut::Unwrap { id, arm: Arm::First }),
    |shader| constructs(shader, |id| Cut::Unwrap { id, arm: Arm::Second }),
    |shader| shortcuts(shader, 0),
    |shader| shortcuts(shader, 1),
    |shader| shortcuts(shader, 2),
    isolations,
    |_| TIDYING.map(Cut::Passes).into(),
    variables,
    declarations,
];

/// Stores, calls and the like. A store to a variable that is still read stays, or that read would
/// be undefined.
fn effects(shader: &Shader) -> Vec<Cut> {
    let target = |instr: &Instr| {
        matches!(instr.intrinsic_op(), Some(IntrinsicOp::StoreDeref | IntrinsicOp::CopyDeref))
            .then(|| instr.srcs.first().copied())
            .flatten()
    };
    let uses = shader.code().filter(|(_, instr)| instr.deref().is_none());
    let uses =
        uses.flat_map(|(_, instr)| instr.srcs.iter().skip(usize::from(target(instr).is_some())));
    let read: FxHashSet<_> = uses.filter_map(|src| shader.deref_variable(src.value)).collect();
    let is_needed = |instr: &Instr| {
        let variable = target(instr).and_then(|pointer| shader.deref_variable(pointer.value));
        variable
            .is_some_and(|id| read.contains(&id) && shader.variables[id].storage != Storage::Ssbo)
    };
    let effects = shader.code().filter(|(_, instr)| {
        shader.must_keep(instr) && !matches!(instr.kind, Kind::Jump(_)) && !is_needed(instr)
    });
    effects.map(|(id, _)| Cut::Remove(id)).collect()
}

/// `if`s and loops. An `if` with a `break` in it is left alone, or its loop might never end.
fn constructs(shader: &Shader, cut: fn(InstrId) -> Cut) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for body in shader.bodies() {
        let structure = Structure::of(shader, body);
        let mut has_break = vec![false; structure.constructs.len()];
        for block in structure.blocks.iter().filter(|block| block.jump == Some(Jump::Break)) {
            let mut around = block.within.map(|(construct, _)| construct);
            while let Some(construct) =
                around.filter(|&it| !structure.constructs[it].is_loop && !has_break[it])
            {
                has_break[construct] = true;
                around = structure.parent(construct);
            }
        }
        let free = structure.constructs.iter().zip(has_break).filter(|(_, has_break)| !has_break);
        cuts.extend(free.map(|(construct, _)| cut(construct.id)));
    }
    cuts
}

fn values(shader: &Shader, cut: impl Fn(InstrId, &Guarded) -> Option<Cut>) -> Vec<Cut> {
    let guarded = Guarded::of(shader);
    let is_plain = |instr: &Instr| {
        instr.has_value()
            && instr.deref().is_none()
            && instr.intrinsic_op() != Some(IntrinsicOp::DeclReg)
    };
    let is_zero =
        |instr: &Instr| instr.is_load_const() && instr.constants().iter().all(|&value| value == 0);
    let values = shader
        .code()
        .filter(|(id, instr)| is_plain(instr) && !is_zero(instr) && !guarded.steering.contains(id));
    values.filter_map(|(id, _)| cut(id, &guarded)).collect()
}

/// Makes values copies of one of their operands.
fn shortcuts(shader: &Shader, operand: usize) -> Vec<Cut> {
    use AluOp::*;
    values(shader, |id, guarded| {
        let (instr, source) = (&shader[id], *shader[id].srcs.get(operand)?);
        // A mask or a minimum may be all that keeps an index in bounds.
        let is_safe = !guarded.addressing.contains(&id)
            || matches!(instr.alu_op(), Some(Iadd | Imul | Amul | Ishl | Ior | Vec2 | Vec3));
        let fits = shader.shape_of(source).bits == instr.shape().bits
            && shader[source.value].deref().is_none();
        (is_safe && fits && instr.alu_op() != Some(Mov) && !matches!(instr.kind, Kind::Phi(_)))
            .then_some(Cut::Shortcut { id, operand })
    })
}

/// Makes the last store write another value of the same shape. A value that reaches the store only
/// through a loop's phis can then do without the loop.
fn isolations(shader: &Shader) -> Vec<Cut> {
    let stores = shader.code().filter(|(_, instr)| match instr.class() {
        Some((Operation::Store, addressing)) => !matches!(addressing, Addressing::Image(_)),
        _ => false,
    });
    let Some((store, instr)) = stores.last() else { return Vec::new() };
    let shape = instr.srcs.get(stored_position(instr)).map(|&value| shader.shape_of(value));
    let values =
        shader.code().filter(|(_, value)| value.alu().is_some() && Some(value.shape()) == shape);
    values.map(|(id, _)| Cut::Isolate { id, store }).collect()
}

fn variables(shader: &Shader) -> Vec<Cut> {
    let variable =
        |instr: &Instr| if let DerefStep::Var(id) = instr.deref()?.step { Some(id) } else { None };
    let used: FxHashSet<_> = shader.code().filter_map(|(_, instr)| variable(instr)).collect();
    let declared = shader.globals.iter().chain(shader.bodies().flat_map(|body| &body.locals));
    declared.filter(|id| !used.contains(id)).map(|&id| Cut::Variable(id)).collect()
}

/// Header fields, and what nothing refers to any more.
fn declarations(shader: &Shader) -> Vec<Cut> {
    let mut names: FxHashSet<&str> = FxHashSet::default();
    for (_, instr) in shader.code() {
        match &instr.kind {
            Kind::Deref(deref) => names.insert(&deref.ty.name),
            Kind::Call(call) => names.insert(&call.callee),
            _ => names.insert(instr.name()),
        };
    }
    let variables = shader.globals.iter().chain(shader.bodies().flat_map(|body| &body.locals));
    let members = shader.structs.iter().flat_map(|decl| &decl.fields).map(|field| &field.ty);
    names.extend(variables.map(|&id| &shader.variables[id].ty).chain(members).map(|ty| &*ty.name));

    // The first field says that it is a whole shader, and of which stage.
    let fields = (1..shader.header.fields.len()).map(Cut::Field);
    let structs =
        (0..shader.structs.len()).filter(|&index| !names.contains(&*shader.structs[index].name));
    let formats =
        (0..shader.printf_formats.len()).filter(|_| !names.contains(IntrinsicOp::Printf.name()));
    let is_spare = |&index: &usize| {
        shader.functions.len() > 1 && !names.contains(&*shader.functions[index].name)
    };
    let functions = (0..shader.functions.len()).filter(is_spare);
    fields
        .chain(structs.map(Cut::Struct))
        .chain(formats.map(Cut::Format))
        .chain(functions.map(Cut::Function))
        .collect()
}
