//! Sparse conditional constant propagation. It finds constants that folding cannot, because it ignores the
//! paths that are never taken, and assumes the best of a loop until it learns otherwise:
//!
//! ```text
//! loop {                                          loop {
//!     %x = phi 1, %y                                  %x = 1
//!     %c = ine %x, 1                   becomes        %c = false
//!     if %c { … }
//!     %y = phi 2, %x                                  %y = 1
//! ```
//! `analysis/constants.rs` does the search, and this pass writes its findings down. What is then unused is
//! left for `opt_dce`.

use super::common::{has_any, refuses_fragment};
use super::{Options, Pass, Promise};
use crate::analysis::{Constants, Structure};
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "opt_sccp",
    summary: "Propagates constants through phis and branches, and removes the arms that are never taken.",
    looks_for: "value or condition that is constant on all the paths that can be taken",
    options: &[],
    applies: |shader| has_any(shader, Instr::is_load_const),
    run,
    promise: |_| Promise::SameBits,
};

#[derive(Default)]
struct Findings {
    /// Each with its bit patterns and, for a phi, the item that follows its block's phis.
    values: Vec<(InstrId, Vec<u64>, Option<Item>)>,
    branches: Vec<(InstrId, Arm)>,
}

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    const TRUE: &str =
        "the condition is true on every path that can be taken, so only the first arm stays";
    const FALSE: &str =
        "the condition is false on every path that can be taken, so only the else arm stays";

    edit_control_flow(shader, journal, |editor| {
        if refuses_fragment(editor, |instr| instr.alu_op().is_some() || instr.is_phi()) {
            return;
        }
        let Findings { values, branches } = find(editor.shader, editor.body());
        for (id, values, after_phis) in values {
            editor.remark(match editor.shader[id].is_phi() {
                true => "every path that can be taken brings this constant",
                false => "what it depends on is constant on every path that can be taken",
            });
            let instr = editor.change(id);
            (instr.kind, instr.comment) = (Kind::constant(&values), CommentId::default());
            instr.srcs.clear();
            if let Some(place) = after_phis {
                editor.put_before(place, id);
            }
        }
        for &(id, arm) in &branches {
            editor.inline(id, arm, if arm == Arm::First { TRUE } else { FALSE });
        }
        if !branches.is_empty() {
            editor.remove_unreachable();
        }
    });
}

fn find(shader: &Shader, body: &Body) -> Findings {
    let structure = Structure::of(shader, body);
    let constants = Constants::start(shader, body, &structure).finish();
    let mut findings = Findings::default();
    for (number, block) in structure.blocks.iter().enumerate() {
        if !constants.is_reached(number) {
            continue;
        }
        let phis = block.phis(shader, body).count();
        let after_phis = body.items.get(block.items.start + phis).copied();
        for id in block.nodes(body) {
            let (instr, values) = (&shader[id], constants.level(id).constants());
            if instr.is_if() {
                findings.branches.extend(constants.only_arm(id).map(|arm| (id, arm)));
            } else if values.is_empty() || instr.is_load_const() {
                continue;
            } else if !instr.is_phi() {
                findings.values.push((id, values.to_vec(), None));
            } else if after_phis.is_some() {
                findings.values.push((id, values.to_vec(), after_phis));
            }
        }
    }
    findings
}
