//! If-conversion. When the lanes of a GPU disagree on a condition, it runs both arms anyway. So short
//! arms might as well run without a branch:
//!
//! ```text
//! if %c { %a = fneg %x } else { }      becomes    %a = fneg %x
//! %r = phi %a, %x                                 %r = bcsel %c, %a, %x
//! ```
//! Inner `if`s go first, and their code then counts to the arm around them.

use super::common::motion::can_speculate;
use super::common::{has_any, is_if, refuses_fragment};
use super::{Options, Pass, PassOption, Promise};
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "opt_peephole_select",
    summary: "Runs both arms of a short if, and picks the results with bcsel.",
    looks_for: "if whose arms are within the limit, and have no jump, effect, derivative or access that may be out of bounds",
    options: &[LIMIT],
    applies: |shader| has_any(shader, is_if),
    run,
    promise: |_| Promise::SameBits,
};

const LIMIT: PassOption = PassOption::number(
    "limit",
    8,
    "The most instructions that both arms may hold together. Constants, derefs and copies are free.",
);

/// An `if` or loop whose end has not been reached yet.
struct Candidate {
    /// What its arms cost so far. `None` if something in them must not run unasked.
    cost: Option<u32>,
    end_of_first_arm: Option<BlockId>,
}

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    edit_control_flow(shader, journal, |editor| {
        if !refuses_fragment(editor, is_if) {
            convert_ifs(editor, options.number(&LIMIT));
        }
    });
}

fn convert_ifs(editor: &mut Editor, limit: u32) {
    let items = editor.body().items.clone();
    let (mut open, mut block) = (Vec::new(), None);
    for (position, &item) in items.iter().enumerate() {
        match item {
            Item::Block(id) => block = Some(id),
            Item::Open(id) => {
                let cost = is_if(&editor.shader[id]).then_some(0);
                open.push(Candidate { cost, end_of_first_arm: None });
            }
            Item::Else(_) => open.last_mut().into_iter().for_each(|it| it.end_of_first_arm = block),
            // The phis of an inner `if` are `bcsel`s by now, and cost as such.
            Item::Instr(id) => charge(&mut open, || cost_of(editor.shader, &editor.shader[id])),
            Item::Close(id) => {
                let Some(Candidate { cost, end_of_first_arm }) = open.pop() else { continue };
                let phis: Vec<_> = editor.shader.leading_phis(&items[position + 1..]).collect();
                let can_select = phis.iter().all(|&phi| !picks_pointer(editor.shader, phi));
                let cost = cost.filter(|&cost| cost <= limit && can_select);
                if cost.is_some() {
                    editor.inline_both(id, "both arms are short and harmless, so both always run");
                    phis.into_iter().for_each(|phi| select(editor, phi, id, end_of_first_arm));
                }
                charge(&mut open, || cost);
            }
            Item::Gap(_) => {}
        }
    }
}

fn charge(open: &mut [Candidate], cost: impl FnOnce() -> Option<u32>) {
    if let Some(innermost) = open.last_mut() {
        innermost.cost = innermost.cost.and_then(|so_far| Some(so_far + cost()?));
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

fn select(editor: &mut Editor, phi: InstrId, branch: InstrId, end_of_first_arm: Option<BlockId>) {
    let mut operands: Vec<_> = editor.shader[phi].incoming().collect();
    operands.sort_by_key(|&(block, _)| Some(block) != end_of_first_arm);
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
