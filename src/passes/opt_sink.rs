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
use super::common::{has_any, refuses_fragment};
use super::{Options, Pass, PassOption, Promise};
use crate::analysis::Structure;
use crate::ir::*;
use la_arena::ArenaMap;

pub static PASS: Pass = Pass {
    name: "opt_sink",
    summary: "Moves an instruction into the one arm of an if that uses it.",
    looks_for: "instruction that only one arm of a later if uses, and that may move",
    options: &[LOADS],
    applies: |shader| has_any(shader, Instr::is_if),
    run,
    promise: |_| Promise::SameBits,
};

const LOADS: PassOption = PassOption::flag(
    "loads",
    true,
    "Also moves loads of what cannot change. They then have less time to arrive.",
);

/// For each value, the first and the last block that uses it.
type Uses = ArenaMap<InstrId, (usize, usize)>;

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    journal.remark("moved: only this arm uses it, so the other paths need not compute it");
    let mut uses = Uses::default();
    edit_control_flow(shader, journal, |editor| {
        if !refuses_fragment(editor, Instr::is_if) {
            sink(editor, &mut uses, options.is_on(&LOADS));
        }
    });
}

fn sink(editor: &mut Editor, uses: &mut Uses, moves_loads: bool) {
    let (shader, body) = (&*editor.shader, editor.body());
    let (structure, mut moves) = (Structure::of(shader, body), Vec::new());
    // A phi uses each operand in the block that it arrives from.
    for (block, src) in body.instrs().flat_map(|id| shader[id].incoming()) {
        if let Some(number) = structure.number_of(block) {
            note_use(uses, src.value, number);
        }
    }
    // In each block, the first item that is no phi.
    let starts: Vec<_> =
        structure.blocks.iter().map(|it| it.items.start + it.phis(shader, body).count()).collect();
    for (home, block) in structure.blocks.iter().enumerate().rev() {
        for id in block.nodes(body).rev().filter(|&id| !shader[id].is_phi()) {
            let instr = &shader[id];
            let is_load = matches!(instr.kind, Kind::Intrinsic(..) | Kind::Tex(_));
            let target = uses.get(id).and_then(|&used_in| destination(&structure, home, used_in));
            let target = target.filter(|_| (moves_loads || !is_load) && is_movable(shader, instr));
            moves.extend(target.map(|target| (id, body.items[starts[target]])));
            for src in &instr.srcs {
                note_use(uses, src.value, target.unwrap_or(home));
            }
        }
    }
    for (id, place) in moves.into_iter().rev() {
        editor.change(id);
        editor.put_before(place, id);
    }
}

/// The first block of the innermost arm that holds all uses of a value and is in no further loop. It must
/// come after the value's block, and within the arm around that.
fn destination(structure: &Structure, home: usize, (first, last): (usize, usize)) -> Option<usize> {
    let blocks = &structure.blocks;
    let mut later = structure.arms_around(&blocks[first]).take_while(|arm| arm.start > home);
    let arm = later.find(|arm| {
        last < arm.end && blocks[arm.start].innermost_loop == blocks[home].innermost_loop
    })?;
    let home_arm = structure.arms_around(&blocks[home]).next();
    home_arm.is_none_or(|home_arm| arm.end <= home_arm.end).then_some(arm.start)
}

fn note_use(uses: &mut Uses, value: InstrId, block: usize) {
    let (first, last) = uses.entry(value).or_insert((block, block));
    (*first, *last) = (block.min(*first), block.max(*last));
}
