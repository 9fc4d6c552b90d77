//! Makes a function end only at its end. `inline_functions` needs that as much as `lower_returns` does.

use crate::analysis::Structure;
use crate::ir::*;

pub fn is_return(instr: &Instr) -> bool {
    matches!(instr.kind, Kind::Jump(Jump::Return))
}

/// Tells whether no return is left.
pub fn lower(
    shader: &mut Shader,
    journal: &mut Journal,
    function: usize,
    extent: &mut Extent,
) -> bool {
    let Some(body) = &shader.functions[function].body else { return true };
    let Some(first) = body.instrs().find(|&id| is_return(&shader[id])) else { return true };
    if body.is_fragment {
        journal.leave(&shader[first], super::FRAGMENT);
        return false;
    }
    let outcome =
        try_edit_function(shader, journal, function, extent, |editor| plan(editor, first));
    outcome.inspect_err(|limit| journal.leave(&shader[first], limit)).is_ok()
}

fn plan(editor: &mut Editor, first: InstrId) {
    let structure = Structure::of(editor.shader, editor.body());
    // Each with its block.
    let mut returns = Vec::new();
    for (number, block) in structure.blocks.iter().enumerate() {
        let last = block.instrs(editor.body()).next_back();
        returns.extend(last.filter(|_| block.jump == Some(Jump::Return)).map(|id| (id, number)));
    }
    let ends_function = final_blocks(&structure);
    if returns.iter().all(|&(_, block)| ends_function[block]) {
        editor.note_new_paths();
        for (id, _) in returns {
            editor.remove(id, "removed: nothing follows it, so the function ends anyway");
        }
        return;
    }
    if returns.iter().any(|&(_, block)| structure.blocks[block].innermost_loop.is_some()) {
        pass_on_by_flag(editor, &structure, first, &returns);
    }
    editor.remark("a return is now a break out of the loop that stands for the function");
    for (id, _) in returns {
        editor.change(id).kind = Kind::Jump(Jump::Break);
    }
    editor.remark("this loop runs once; it gives the function's returns something to break out of");
    editor.wrap_body_in_loop(first);
}

/// A `break` leaves one loop only. A flag tells the code after that loop to break again.
fn pass_on_by_flag(
    editor: &mut Editor,
    structure: &Structure,
    first: InstrId,
    returns: &[(InstrId, usize)],
) {
    editor
        .remark("`returned` notes that the function is done, while its loops are left one by one");
    let flag = editor.add_local(Variable::local("returned".into(), Type::named("bool")));
    let start = editor.body().nodes().next().unwrap_or(first);
    let mut set_flag = |place: InstrId, origin: InstrId, has_returned: bool| {
        let store = editor.build(origin, |b| {
            let (pointer, value) = (b.deref_local(flag), b.int(1, has_returned.into()));
            b.store_deref(pointer, value, "none");
        });
        editor.insert_before(place, store);
    };
    set_flag(start, first, false);
    let mut holds_return = vec![false; structure.constructs.len()];
    for &(id, block) in returns {
        if let Some(innermost) = structure.blocks[block].innermost_loop {
            holds_return[innermost] = true;
            set_flag(id, id, true);
        }
    }

    editor.remark("if the loop was left by a return, so is all that is around it");
    for &number in &structure.inner_first {
        if !holds_return[number] {
            continue;
        }
        if let Some(outer) = structure.block_before(number).innermost_loop {
            holds_return[outer] = true;
        }
        let the_loop = structure.constructs[number].id;
        let test = editor.build(the_loop, |b| {
            let pointer = b.deref_local(flag);
            let has_returned = b.load_deref(pointer, Shape::scalar(1), "none");
            b.if_then(has_returned, |b| b.jump(Jump::Break));
        });
        editor.insert_after(the_loop, test);
    }
}

/// For each block, whether only the ends of `if`s and other returns follow it.
fn final_blocks(structure: &Structure) -> Vec<bool> {
    let mut is_final = vec![false; structure.blocks.len()];
    is_final[structure.blocks.len() - 1] = true;
    for &number in structure.inner_first.iter().rev() {
        let construct = &structure.constructs[number];
        let after = &structure.blocks[construct.blocks.end];
        let is_empty = after.items.len() == usize::from(after.jump == Some(Jump::Return));
        if !construct.is_loop && is_empty && is_final[construct.blocks.end] {
            for arm in [Arm::First, Arm::Second] {
                is_final[construct.arm(arm).end - 1] = true;
            }
        }
    }
    is_final
}
