//! Finds the values on which all active lanes of a subgroup agree, and marks them `con`. A GPU can keep
//! such a value in one scalar register, and branch on it without masking lanes. All others are `div`.
//!
//! ```text
//! div %id = @load_local_invocation_index      differs by its nature
//! div %c  = ult %id, 4                        reads a divergent value
//! if %c { con %a = 1 } else { con %b = 2 }
//! div %p  = phi %a, %b                        lanes arrive by different paths
//! ```
//! `analysis/divergence/` works that out, and this pass writes it down.
//!
//! The checker holds these marks to runs in lock step, but does not test those that a pasted dump brings.

use super::common::FRAGMENT;
use super::{Options, Pass, Promise};
use crate::analysis::{Divergence, Fact, Nature, Reason, Structure};
use crate::ir::*;
use std::borrow::Cow;

pub static PASS: Pass = Pass {
    name: "divergence_analysis",
    summary: "Marks each value con if all lanes of a subgroup agree on it, and else div.",
    looks_for: "value whose mark is missing or differs",
    options: &[],
    applies: |shader| shader.code().any(|(_, instr)| instr.has_value()),
    run,
    promise: |_| Promise::Convergent,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let divergence = Divergence::of(shader);
    let has_calls = shader.code().any(|(_, instr)| matches!(instr.kind, Kind::Call(_)));
    for function in 0..shader.functions.len() {
        let Some(body) = shader.functions[function].body.take() else { continue };
        if body.is_fragment {
            let span = body.instrs().next().map(|id| shader[id].span);
            journal.warn(span, format!("nothing is marked: {FRAGMENT}"));
        } else if body.instrs().any(|id| shader[id].has_value()) {
            let is_called = has_calls && !shader.functions[function].is_entry_point();
            mark_values(shader, journal, &body, &divergence);
            mark_control_flow(shader, journal, &body, &divergence, is_called);
        }
        shader.functions[function].body = Some(body);
    }
}

fn mark_values(shader: &mut Shader, journal: &mut Journal, body: &Body, divergence: &Divergence) {
    for id in body.instrs() {
        let cause = divergence.cause(id);
        if shader[id].has_value() && shader[id].divergent != Some(cause.is_some()) {
            journal.remark(reason(shader, id, cause));
            journal.touch(id);
            shader[id].divergent = Some(cause.is_some());
        }
    }
}

fn reason(shader: &Shader, id: InstrId, cause: Option<Reason>) -> Cow<'static, str> {
    let condition = |branch: InstrId| shader[shader[branch].srcs[0].value].number;
    match (cause, Nature::of(shader, &shader[id])) {
        (Some(_), Nature::Divergent(why)) => format!("div: {why}").into(),
        (None, Nature::Convergent(why)) => format!("con: {why}").into(),
        (None, _) if shader[id].is_phi() => {
            "con: all lanes arrive by one path, with one value".into()
        }
        (None, _) => "con: all lanes agree on what it depends on".into(),
        (Some(Reason::Fact(Fact::Differs(branch))), _) if shader[branch].is_if() => {
            let condition = condition(branch);
            format!("div: lanes disagree on the condition %{condition}, and so bring values from different arms").into()
        }
        (Some(Reason::Fact(Fact::Differs(value))), _) => {
            format!("div: it reads %{}, which is div", shader[value].number).into()
        }
        (Some(Reason::Fact(Fact::Continues(_))), _) => {
            "div: only some lanes take a continue, so they arrive by different paths".into()
        }
        (Some(_), _) => {
            "div: lanes leave a loop at different times, each with the values that it had then"
                .into()
        }
    }
}

/// A block is `div` if some lanes may be waiting elsewhere while it runs.
fn mark_control_flow(
    shader: &mut Shader,
    journal: &mut Journal,
    body: &Body,
    divergence: &Divergence,
    is_called: bool,
) {
    let structure = Structure::of(shader, body);
    let mut is_split: Vec<bool> = Vec::new();
    for (number, construct) in structure.constructs.iter().enumerate() {
        let (id, splits) = (construct.id, divergence.splits_at(construct.id, construct.is_loop));
        is_split.push(splits || structure.parent(number).is_some_and(|parent| is_split[parent]));
        let marked = Kind::Loop { divergent: Some(splits) };
        if construct.is_loop && shader[id].kind != marked {
            journal.remark(match splits {
                true => "div: only some lanes may take a break or a continue",
                false => "con: all lanes go through the same rounds",
            });
            journal.touch(id);
            shader[id].kind = marked;
        }
    }
    for block in &structure.blocks {
        let is_within_split = block.within.is_some_and(|(construct, _)| is_split[construct]);
        shader.blocks[block.id].divergent = Some(is_called || is_within_split);
    }
}
