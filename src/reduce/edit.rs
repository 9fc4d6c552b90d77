//! Cuts pieces out of a shader. What comes out need not be valid: the reducer checks that.

use crate::ir::*;
use crate::passes::Pipeline;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Edit {
    /// Removes an instruction, or an `if` or loop with all in it. Its values become zero.
    Remove(InstrId),
    /// Replaces an `if` by one of its arms, or a loop by one pass through its body.
    Unwrap {
        id: InstrId,
        arm: Arm,
    },
    /// Makes a value a copy of one of its operands.
    Shortcut {
        id: InstrId,
        operand: usize,
    },
    /// Makes a store write a value, and unwraps all control flow around that value.
    Isolate {
        id: InstrId,
        store: InstrId,
    },
    Passes(&'static str),
    Variable(VarId),
    Field(usize),
    Struct(usize),
    Format(usize),
    Function(usize),
}

/// With `sweeps`, dead code goes too.
pub fn apply(shader: &Shader, edits: &[Edit], sweeps: bool) -> Shader {
    let mut shader = shader.clone();
    let mut set: FxHashSet<_> = edits.iter().copied().collect();
    if let Some(&Edit::Isolate { id, store }) = edits.last() {
        set.extend(unwraps_around(&shader, id));
        let position = stored_position(&shader[store]);
        shader[store].srcs[position] = id.into();
    }
    cut(&mut shader, &set);
    for body in shader.functions.iter_mut().filter_map(|function| function.body.as_mut()) {
        body.locals.retain(|&id| !set.contains(&Edit::Variable(id)));
    }
    shader.globals.retain(|&id| !set.contains(&Edit::Variable(id)));
    retain(&mut shader.header.fields, &set, Edit::Field);
    retain(&mut shader.structs, &set, Edit::Struct);
    retain(&mut shader.printf_formats, &set, Edit::Format);
    retain(&mut shader.functions, &set, Edit::Function);
    for edit in edits {
        if let &Edit::Shortcut { id, operand } = edit {
            make_copy(&mut shader, id, operand);
        }
    }
    shader.instrs.values_mut().for_each(|instr| instr.comment = CommentId::default());

    let passes = edits
        .iter()
        .filter_map(|edit| if let Edit::Passes(passes) = edit { Some(*passes) } else { None });
    // Passes may count on valid IR.
    if validate(&shader).is_empty() {
        let pipelines = passes
            .chain(sweeps.then_some("opt_dce"))
            .filter_map(|passes| passes.parse::<Pipeline>().ok());
        pipelines.for_each(|pipeline| pipeline.run(&mut shader));
    }
    shader
}

fn cut(shader: &mut Shader, edits: &FxHashSet<Edit>) {
    let count = shader.instrs.len();
    edit_control_flow(shader, &mut Journal::default(), |editor| {
        for id in editor.body().nodes().collect::<Vec<_>>() {
            if edits.contains(&Edit::Remove(id)) {
                editor.remove(id, "");
            } else if let Some(arm) = [Arm::First, Arm::Second]
                .into_iter()
                .find(|&arm| edits.contains(&Edit::Unwrap { id, arm }))
            {
                editor.inline(id, arm, "");
            }
        }
    });
    // A reproducer must not rest on undefined values, so zeros stand in for what is gone.
    for instr in shader.instrs.values_mut().skip(count).filter(|instr| instr.kind == Kind::Undef) {
        instr.kind = Kind::constant(&vec![0; instr.shape().components.into()]);
    }
}

fn retain<T>(list: &mut Vec<T>, edits: &FxHashSet<Edit>, edit: fn(usize) -> Edit) {
    let mut indices = 0..;
    list.retain(|_| indices.next().is_some_and(|index| !edits.contains(&edit(index))));
}

/// Which operand of a store is its value.
pub fn stored_position(store: &Instr) -> usize {
    usize::from(store.intrinsic_op() == Some(IntrinsicOp::StoreDeref))
}

fn unwraps_around(shader: &Shader, id: InstrId) -> Vec<Edit> {
    let mut unwraps = Vec::new();
    for &item in
        shader.bodies().flat_map(|body| &body.items).take_while(|&&item| item != Item::Instr(id))
    {
        if let Item::Else(_) | Item::Close(_) = item {
            unwraps.pop();
        }
        if let Item::Open(id) | Item::Else(id) = item {
            unwraps.push(Edit::Unwrap {
                id,
                arm: if item == Item::Open(id) { Arm::First } else { Arm::Second },
            });
        }
    }
    unwraps
}

fn make_copy(shader: &mut Shader, id: InstrId, operand: usize) {
    let Some(&source) = shader[id].srcs.get(operand) else { return };
    let last = shader.shape_of(source).components.saturating_sub(1);
    let source =
        source.swizzled((0..shader[id].shape().components).map(|component| component.min(last)));
    shader[id].become_copy_of(source);
}

/// The `if`s that hold a `break` of the loop around them.
pub fn loop_exits(shader: &Shader) -> FxHashSet<InstrId> {
    let (mut open, mut exits) = (Vec::new(), FxHashSet::default());
    for &item in shader.bodies().flat_map(|body| &body.items) {
        match item {
            Item::Open(id) => open.push(id),
            Item::Close(_) => _ = open.pop(),
            Item::Instr(id) if shader[id].kind == Kind::Jump(Jump::Break) => {
                exits.extend(
                    open.iter().rev().take_while(|&&construct| shader[construct].kind == Kind::If),
                );
            }
            _ => {}
        }
    }
    exits
}
