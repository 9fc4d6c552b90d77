//! If-conversion. When the lanes of a GPU disagree on a condition, it runs both arms anyway. So short
//! arms might as well run without a branch:
//!
//! ```text
//! if %c { %a = fneg %x } else { }      becomes    %a = fneg %x
//! %r = phi %a, %x                                 %r = bcsel %c, %a, %x
//! ```
//! Inner `if`s go first, and their code then counts to the arm around them.
//!
//! A load from a buffer, a texture op, a derivative, a subgroup op or a phi of derefs keeps its `if`.

use super::common::motion::can_speculate;
use super::common::{has_any, refuses_fragment};
use super::{Options, Pass, PassOption, Promise};
use crate::analysis::Structure;
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "opt_peephole_select",
    summary: "Runs both arms of a short if, and picks the results with bcsel.",
    looks_for: "if whose arms are within the limit, and have no jump, effect, derivative or access that may be out of bounds",
    options: &[LIMIT],
    applies: |shader| has_any(shader, Instr::is_if),
    run,
    promise: |_| Promise::SameBits,
};

const LIMIT: PassOption = PassOption::number(
    "limit",
    8,
    "The most instructions that both arms may hold together. Constants, derefs and copies are free.",
);

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    edit_control_flow(shader, journal, |editor| {
        if !refuses_fragment(editor, Instr::is_if) {
            convert_ifs(editor, options.number(&LIMIT));
        }
    });
}

fn convert_ifs(editor: &mut Editor, limit: u32) {
    let structure = Structure::of(editor.shader, editor.body());
    // What the arms of each construct cost. `None` if something in them must not run unasked.
    let mut costs: Vec<_> =
        structure.constructs.iter().map(|it| (!it.is_loop).then_some(0)).collect();
    for (number, block) in structure.blocks.iter().enumerate() {
        let mut cost = Some(0);
        if let Some(closed) = structure.closed_before(number) {
            let (shader, branch) = (&*editor.shader, &structure.constructs[closed]);
            let phis: Vec<_> = block.phis(shader, editor.body()).collect();
            let can_select = phis.iter().all(|&phi| !picks_pointer(shader, phi));
            cost = costs[closed].filter(|&cost| cost <= limit && can_select);
            if cost.is_some() {
                editor
                    .inline_both(branch.id, "both arms are short and harmless, so both always run");
                let end_of_first_arm = structure.blocks[branch.arm(Arm::First).end - 1].id;
                phis.into_iter().for_each(|phi| select(editor, phi, branch.id, end_of_first_arm));
            }
        }
        // If that `if` has gone, its code counts to the arm around it, and so do its new `bcsel`s.
        if let Some((around, _)) = block.within {
            let own =
                block.instrs(editor.body()).map(|id| cost_of(editor.shader, &editor.shader[id]));
            costs[around] = [costs[around], cost].into_iter().chain(own).sum();
        }
    }
}

fn cost_of(shader: &Shader, instr: &Instr) -> Option<u32> {
    can_speculate(shader, instr).then_some(match instr.kind {
        Kind::Alu(op, _) => u32::from(!op.info().is_copy),
        Kind::Intrinsic(..) => 1,
        _ => 0,
    })
}

fn picks_pointer(shader: &Shader, phi: InstrId) -> bool {
    shader[phi].reads_any(|value| shader[value].is_handle())
}

fn select(editor: &mut Editor, phi: InstrId, branch: InstrId, end_of_first_arm: BlockId) {
    let mut operands: Vec<_> = editor.shader[phi].incoming().collect();
    sort_by_rank(&mut operands, |&(block, _)| u128::from(block != end_of_first_arm));
    let mut condition = editor.shader[branch].srcs[0];
    let op =
        if editor.shader.shape_of(condition).bits == 1 { AluOp::Bcsel } else { AluOp::B32csel };
    let components = editor.shader[phi].shape().components;
    if components > 1 {
        condition = condition.swizzled((0..components).map(|_| 0));
    }
    editor.remark("both values are at hand now, so the if's condition picks one");
    let instr = editor.change(phi);
    instr.kind = Kind::Alu(op, AluFlags::empty());
    instr.srcs = [condition].into_iter().chain(operands.into_iter().map(|(_, src)| src)).collect();
}
