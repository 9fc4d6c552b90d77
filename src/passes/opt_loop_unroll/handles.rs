//! A value that is used after an unrolled loop gets a phi, with an operand for each way out. The lowerings
//! cannot see through a phi of derefs, so such a use first gets a deref of its own.

use super::survey::Loop;
use crate::ir::*;
use rustc_hash::FxHashMap;

/// Tells whether there was any such use. Inner loops must come first.
pub fn repeat_after<'a>(editor: &mut Editor, loops: impl Iterator<Item = &'a Loop>) -> bool {
    let items = editor.body().items.clone();
    let mut loop_ends = FxHashMap::default();
    for the_loop in loops {
        let nodes = items[the_loop.items.clone()].iter().filter_map(|item| item.node());
        for id in nodes.filter(|&id| editor.shader[id].is_handle()) {
            loop_ends.entry(id).or_insert(the_loop.items.end);
        }
    }
    let mut has_repeated = false;
    editor.remark("the pointer is computed again after the loop, so that it needs no phi");
    for (position, &item) in items.iter().enumerate() {
        let Some(user) = item.node().filter(|&id| !editor.shader[id].is_phi()) else { continue };
        let has_left = |id: &InstrId| loop_ends.get(id).is_some_and(|&end| end < position);
        for operand in 0..editor.shader[user].srcs.len() {
            let parent = |&id: &InstrId| editor.shader[id].srcs.first().map(|src| src.value);
            let leaf = Some(editor.shader[user].srcs[operand].value);
            let path: Vec<_> = std::iter::successors(leaf, parent)
                .take_while(has_left)
                .take(MAX_DEREF_DEPTH)
                .collect();
            let mut last = None;
            for original in path.into_iter().rev() {
                let mut copy = editor.shader[original].clone();
                if let Some(parent) = last {
                    copy.srcs[0].value = parent;
                }
                let id = editor.add(copy, original);
                editor.put_before(item, id);
                last = Some(id);
            }
            if let Some(copy) = last {
                editor.change(user).srcs[operand].value = copy;
                has_repeated = true;
            }
        }
    }
    has_repeated
}
