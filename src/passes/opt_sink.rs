//! What only one arm of an `if` uses is computed in that arm, so that the other paths skip it:
//!
//! ```text
//! %s = fsin %x                 becomes    if %c {
//! if %c {                                     %s = fsin %x
//!     @store (%s)                             @store (%s)
//! }                                       }
//! ```
//! The pass works backwards, so a value follows its users down. Nothing moves into a loop, where it would
//! run again and again.

use super::common::motion::is_movable;
use super::common::{has_any, is_if, is_loop, refuses_fragment};
use super::{Options, Pass, PassOption, Promise};
use crate::ir::*;
use la_arena::ArenaMap;
use std::ops::Range;

pub static PASS: Pass = Pass {
    name: "opt_sink",
    summary: "Moves an instruction into the one arm of an if that uses it.",
    looks_for: "instruction that only one arm of a later if uses, and that may move",
    options: &[LOADS],
    applies: |shader| has_any(shader, is_if),
    run,
    promise: |_| Promise::SameBits,
};

const LOADS: PassOption = PassOption::flag(
    "loads",
    true,
    "Also moves loads of what cannot change. They then have less time to arrive.",
);

/// A whole function, an arm of an `if` or a part of a loop.
struct Scope {
    items: Range<usize>,
    outer: usize,
    /// How many loops it is or is in.
    loops: usize,
}

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    journal.remark("moved: only this arm uses it, so the other paths need not compute it");
    let mut uses = ArenaMap::default();
    edit_control_flow(shader, journal, |editor| {
        if !refuses_fragment(editor, is_if) {
            sink(editor, &mut uses, options.is_on(&LOADS));
        }
    });
}

/// `uses` has the positions of the first and the last use of each value.
fn sink(editor: &mut Editor, uses: &mut ArenaMap<InstrId, (usize, usize)>, moves_loads: bool) {
    let items = editor.body().items.clone();
    let (scopes, scope_at) = scopes(editor.shader, &items);
    note_uses_by_phis(editor.shader, &items, uses);
    let mut moves = Vec::new();
    for (mut position, item) in items.iter().enumerate().rev() {
        let Some(id) = item.node().filter(|&id| !editor.shader[id].is_phi()) else { continue };
        let instr = &editor.shader[id];
        let is_load = matches!(instr.kind, Kind::Intrinsic(..) | Kind::Tex(_));
        if let Some(&(first, last)) = uses.get(id)
            && (moves_loads || !is_load)
            && is_movable(editor.shader, instr)
        {
            let (home, mut arm) = (&scopes[scope_at[position]], &scopes[scope_at[first]]);
            while arm.items.start > position && (arm.items.end <= last || arm.loops != home.loops) {
                arm = &scopes[arm.outer];
            }
            if arm.items.start > position && arm.items.end <= home.items.end {
                position = arm.items.start;
                moves.push((id, position));
            }
        }
        instr.srcs.iter().for_each(|src| note_use(uses, src.value, position));
    }
    for (id, start) in moves.into_iter().rev() {
        let phis = editor.shader.leading_phis(&items[start..]).count();
        editor.change(id);
        editor.put_before(items[start + 1 + phis], id);
    }
}

/// All scopes, and the innermost one at each position.
fn scopes(shader: &Shader, items: &[Item]) -> (Vec<Scope>, Vec<usize>) {
    let mut scopes = vec![Scope { items: 0..items.len(), outer: 0, loops: 0 }];
    let (mut scope_at, mut current) = (Vec::new(), 0);
    for (position, &item) in items.iter().enumerate() {
        if let Item::Else(_) | Item::Close(_) = item {
            scopes[current].items.end = position;
            current = scopes[current].outer;
        }
        scope_at.push(current);
        if let Item::Open(id) | Item::Else(id) = item {
            let loops = scopes[current].loops + usize::from(is_loop(&shader[id]));
            scopes.push(Scope { items: position + 1..items.len(), outer: current, loops });
            current = scopes.len() - 1;
        }
    }
    (scopes, scope_at)
}

/// A phi uses each operand in the block that it arrives from.
fn note_uses_by_phis(
    shader: &Shader,
    items: &[Item],
    uses: &mut ArenaMap<InstrId, (usize, usize)>,
) {
    let positions: rustc_hash::FxHashMap<_, _> =
        items.iter().zip(0..).filter(|(item, _)| matches!(item, Item::Block(_))).collect();
    for id in items.iter().filter_map(|item| item.node()) {
        for (block, src) in shader[id].incoming() {
            note_use(uses, src.value, positions[&Item::Block(block)]);
        }
    }
}

fn note_use(uses: &mut ArenaMap<InstrId, (usize, usize)>, value: InstrId, position: usize) {
    let (first, last) = uses.entry(value).or_insert((position, position));
    (*first, *last) = (position.min(*first), position.max(*last));
}
