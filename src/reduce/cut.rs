//! Cuts pieces out of a shader. What comes out need not be valid: the reducer checks that.

use crate::analysis::Structure;
use crate::ir::*;
use crate::passes::Chore;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cut {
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
    Passes(Chore),
    /// This and the rest remove a declaration, which nothing may use.
    Variable(VarId),
    Field(usize),
    Struct(usize),
    Format(usize),
    Function(usize),
}

/// With `sweeps`, dead code goes too.
pub fn apply(shader: &Shader, cuts: &[Cut], sweeps: bool) -> Shader {
    let mut shader = shader.clone();
    let mut set: FxHashSet<_> = cuts.iter().copied().collect();
    if let Some(&Cut::Isolate { id, store }) = cuts.last() {
        set.extend(unwraps_around(&shader, id));
        let position = stored_position(&shader[store]);
        shader[store].srcs[position] = id.into();
    }
    cut_code(&mut shader, &set);
    for body in shader.functions.iter_mut().filter_map(|function| function.body.as_mut()) {
        body.locals.retain(|&id| !set.contains(&Cut::Variable(id)));
    }
    shader.globals.retain(|&id| !set.contains(&Cut::Variable(id)));
    retain(&mut shader.header.fields, &set, Cut::Field);
    retain(&mut shader.structs, &set, Cut::Struct);
    retain(&mut shader.printf_formats, &set, Cut::Format);
    retain(&mut shader.functions, &set, Cut::Function);
    for cut in cuts {
        if let &Cut::Shortcut { id, operand } = cut {
            make_copy(&mut shader, id, operand);
        }
    }
    shader.instrs.values_mut().for_each(|instr| instr.comment = CommentId::default());

    // Passes may count on valid IR.
    if validate(&shader).is_empty() {
        for cut in cuts {
            if let Cut::Passes(chore) = cut {
                chore.run(&mut shader);
            }
        }
        if sweeps {
            Chore::RemoveDeadCode.run(&mut shader);
        }
    }
    shader
}

fn cut_code(shader: &mut Shader, cuts: &FxHashSet<Cut>) {
    let count = shader.instrs.len();
    edit_control_flow(shader, &mut Journal::default(), |editor| {
        for id in editor.body().nodes().collect::<Vec<_>>() {
            if cuts.contains(&Cut::Remove(id)) {
                editor.remove(id, "");
            } else if let Some(arm) = [Arm::First, Arm::Second]
                .into_iter()
                .find(|&arm| cuts.contains(&Cut::Unwrap { id, arm }))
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

fn retain<T>(list: &mut Vec<T>, cuts: &FxHashSet<Cut>, cut: fn(usize) -> Cut) {
    let mut indices = 0..;
    list.retain(|_| indices.next().is_some_and(|index| !cuts.contains(&cut(index))));
}

/// Which operand of a store is its value.
pub fn stored_position(store: &Instr) -> usize {
    usize::from(store.intrinsic_op() == Some(IntrinsicOp::StoreDeref))
}

/// The cuts that bring an instruction out of all `if`s and loops.
fn unwraps_around(shader: &Shader, id: InstrId) -> Vec<Cut> {
    let mut unwraps = Vec::new();
    for body in shader.bodies() {
        let structure = Structure::of(shader, body);
        let block = structure.blocks.iter().find(|block| block.instrs(body).any(|own| own == id));
        let mut within = block.and_then(|block| block.within);
        while let Some((construct, arm)) = within {
            unwraps.push(Cut::Unwrap { id: structure.constructs[construct].id, arm });
            within = structure.block_before(construct).within;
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
