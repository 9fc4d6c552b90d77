//! Finds the values on which all active lanes of a subgroup agree, and marks them `con`. A GPU can keep
//! such a value in one scalar register, and branch on it without masking lanes. All others are `div`.
//!
//! ```text
//! div %id = @load_local_invocation_index      differs by its nature
//! div %c  = ult %id, 4                        reads a divergent value
//! if %c { con %a = 1 } else { con %b = 2 }
//! div %p  = phi %a, %b                        lanes arrive by different paths
//! ```
//! Each rule has the form "if this diverges, so does that". The rules are edges of a graph, and what can be
//! reached from a source diverges. The edge by which it is first reached is its reason.

mod graph;
mod sources;

use super::common::{FRAGMENT, is_loop};
use super::{Options, Pass, Promise};
use crate::ir::*;
use graph::{Cause, Fact, Facts};
use sources::Nature;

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
    let has_calls = shader.code().any(|(_, instr)| matches!(instr.kind, Kind::Call(_)));
    for function in 0..shader.functions.len() {
        let Some(body) = shader.functions[function].body.take() else { continue };
        if body.is_fragment {
            let span = body.instrs().next().map(|id| shader[id].span);
            journal.warn(span, format!("nothing is marked: {FRAGMENT}"));
        } else if body.instrs().any(|id| shader[id].has_value()) {
            let facts = graph::solve(shader, &body);
            mark_values(shader, journal, &body, &facts);
            let is_entry = shader.functions[function]
                .signature
                .as_ref()
                .is_some_and(|it| it.contains("entrypoint"));
            mark_control_flow(shader, journal, &body, &facts, has_calls && !is_entry);
        }
        shader.functions[function].body = Some(body);
    }
}

fn mark_values(shader: &mut Shader, journal: &mut Journal, body: &Body, facts: &Facts) {
    for id in body.instrs() {
        let cause = facts.get(&Fact::Differs(id));
        if shader[id].has_value() && shader[id].divergent != Some(cause.is_some()) {
            journal.remark(reason(shader, id, cause.copied()));
            journal.touch(id);
            shader[id].divergent = Some(cause.is_some());
        }
    }
}

fn reason(shader: &Shader, id: InstrId, cause: Option<Cause>) -> String {
    let condition = |branch: InstrId| shader[shader[branch].srcs[0].value].number;
    match (cause, sources::nature(shader, &shader[id])) {
        (Some(_), Nature::Divergent(why)) => format!("div: {why}"),
        (None, Nature::Convergent(why)) => format!("con: {why}"),
        (None, _) if shader[id].is_phi() => {
            "con: all lanes arrive by one path, with one value".into()
        }
        (None, _) => "con: all lanes agree on what it depends on".into(),
        (Some(Some(Fact::Differs(branch))), _) if shader[branch].kind == Kind::If => {
            format!(
                "div: lanes disagree on the condition %{}, and so bring values from different arms",
                condition(branch)
            )
        }
        (Some(Some(Fact::Differs(value))), _) => {
            format!("div: it reads %{}, which is div", shader[value].number)
        }
        (Some(Some(Fact::Continues(_))), _) => {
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
    facts: &Facts,
    is_called: bool,
) {
    let mut is_split = vec![is_called];
    for &item in &body.items {
        let is_split_here = is_split.last() == Some(&true);
        match item {
            Item::Block(block) => shader.blocks[block].divergent = Some(is_split_here),
            Item::Open(id) => {
                let splits = [Fact::Differs(id), Fact::Breaks(id), Fact::Continues(id)];
                let splits = splits.iter().any(|fact| facts.contains_key(fact));
                is_split.push(is_split_here || splits);
                let marked = Kind::Loop { divergent: Some(splits) };
                if is_loop(&shader[id]) && shader[id].kind != marked {
                    journal.remark(match splits {
                        true => "div: only some lanes may take a break or a continue",
                        false => "con: all lanes go through the same rounds",
                    });
                    journal.touch(id);
                    shader[id].kind = marked;
                }
            }
            Item::Close(_) => _ = is_split.pop(),
            _ => {}
        }
    }
}
