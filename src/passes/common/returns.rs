//! Makes a function end only at its end. `inline_functions` needs that as much as `lower_returns` does.

use crate::ir::*;
use crate::limits::{self, Exceeded};
use rustc_hash::FxHashSet;

pub fn is_return(instr: &Instr) -> bool {
    instr.kind == Kind::Jump(Jump::Return)
}

pub fn lower(editor: &mut Editor) {
    let returns: Vec<_> =
        editor.body().instrs().filter(|&id| is_return(&editor.shader[id])).collect();
    let Some(&first) = returns.first() else { return };
    if editor.body().is_fragment {
        return editor.warn(first, format!("this return stays: {}", super::FRAGMENT));
    }
    let last = final_returns(editor.shader, editor.body());
    if returns.iter().all(|id| last.contains(id)) {
        editor.note_new_paths();
        return returns.into_iter().for_each(|id| {
            editor.remove(id, "removed: nothing follows it, so the function ends anyway")
        });
    }

    let Nesting { within_loops, loops, depth } = Nesting::of(editor.shader, editor.body());
    if depth + 2 > limits::NESTING {
        return editor.warn(first, format!("this return stays: {}", Exceeded::Nesting));
    }
    if !loops.is_empty() {
        pass_on_by_flag(editor, first, &within_loops, &loops);
    }
    editor.remark("a return is now a break out of the loop that stands for the function");
    returns.iter().for_each(|&id| editor.change(id).kind = Kind::Jump(Jump::Break));
    editor.remark("this loop runs once; it gives the function's returns something to break out of");
    editor.wrap_body_in_loop(first);
}

/// A `break` leaves one loop only. A flag tells the code after that loop to break again.
fn pass_on_by_flag(editor: &mut Editor, origin: InstrId, returns: &[InstrId], loops: &[InstrId]) {
    editor
        .remark("`returned` notes that the function is done, while its loops are left one by one");
    let flag = editor.add_local(Variable::local("returned".into(), Type::named("bool")));
    let start = editor.body().nodes().next();
    for (id, value) in start.map(|id| (id, 0)).into_iter().chain(returns.iter().map(|&id| (id, 1)))
    {
        let store = editor.build(if value == 0 { origin } else { id }, |b| {
            let (pointer, value) = (b.deref_local(flag), b.int(1, value));
            b.store_deref(pointer, value, "none");
        });
        editor.insert_before(id, store);
    }
    editor.remark("if the loop was left by a return, so is all that is around it");
    for &id in loops {
        let test = editor.build(id, |b| {
            let pointer = b.deref_local(flag);
            let has_returned = b.load_deref(pointer, Shape::scalar(1), "none");
            b.if_then(has_returned, |b| b.jump(Jump::Break));
        });
        editor.insert_after(id, test);
    }
}

/// The returns after which only the ends of `if`s follow.
fn final_returns(shader: &Shader, body: &Body) -> FxHashSet<InstrId> {
    let (mut found, mut is_last, mut after_ifs) = (FxHashSet::default(), true, Vec::new());
    for &item in body.items.iter().rev() {
        match item {
            Item::Block(_) => {}
            Item::Close(id) => {
                is_last &= shader[id].kind == Kind::If;
                after_ifs.push(is_last);
            }
            Item::Else(_) => is_last = after_ifs.last() == Some(&true),
            Item::Instr(id) if is_last && is_return(&shader[id]) => _ = found.insert(id),
            Item::Open(_) => (_, is_last) = (after_ifs.pop(), false),
            Item::Instr(_) | Item::Gap(_) => is_last = false,
        }
    }
    found
}

#[derive(Default)]
struct Nesting {
    /// The returns that stand in a loop, and the loops that they stand in.
    within_loops: Vec<InstrId>,
    loops: Vec<InstrId>,
    depth: usize,
}

impl Nesting {
    fn of(shader: &Shader, body: &Body) -> Self {
        let (mut nesting, mut depth) = (Self::default(), 0_usize);
        // For each open loop, how many such returns came before it.
        let mut open = Vec::new();
        for &item in &body.items {
            match item {
                Item::Open(id) => {
                    depth += 1;
                    nesting.depth = nesting.depth.max(depth);
                    open.extend(
                        (shader[id].kind != Kind::If).then_some(nesting.within_loops.len()),
                    );
                }
                Item::Close(id) => {
                    depth = depth.saturating_sub(1);
                    if shader[id].kind != Kind::If && open.pop() < Some(nesting.within_loops.len())
                    {
                        nesting.loops.push(id);
                    }
                }
                Item::Instr(id) if !open.is_empty() && is_return(&shader[id]) => {
                    nesting.within_loops.push(id)
                }
                _ => {}
            }
        }
        nesting
    }
}
