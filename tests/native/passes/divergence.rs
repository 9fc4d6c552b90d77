//! Divergence analysis, against runs in lock step. A driver keeps one lane's copy of a `con` value for all,
//! so a shader that does just that must give the same results.

use super::orders::random;
use super::programs::program;
use crate::support::*;
use nirlab::ir::*;
use nirlab::run::{Check, Checker, Verdict};
use std::collections::HashSet;
use std::rc::Rc;

/// Makes each lane read the first one's copy of each ALU result that is marked so. A wrong mark on anything
/// else spreads to those.
fn sharing(marked: &str, mark: &str) -> Shader {
    let mut shader = read(marked);
    let has_mark = |span: Span| {
        let start = marked[..span.start as usize].rfind('\n').map_or(0, |end| end + 1);
        marked[start..].trim_start().starts_with(mark)
    };
    let is_data = |instr: &Instr| instr.alu().is_some();
    let shared: HashSet<_> = shader
        .code()
        .filter(|(_, it)| it.has_value() && is_data(it) && has_mark(it.span))
        .map(|(id, _)| id)
        .collect();
    rewrite(&mut shader, &mut Journal::default(), |b| {
        if shared.contains(&b.id()) {
            let value = b.place();
            let copy = b.intrinsic_op(
                IntrinsicOp::ReadFirstInvocation,
                &[value],
                Indices::default(),
                b.shape(value),
            );
            b.redirect_uses(copy);
        }
        Ok(())
    });
    shader
}

fn differs(text: &str, mark: &str) -> bool {
    let marked = lower("lower_vars_to_ssa, opt_copy_prop, divergence_analysis", text).text;
    let (before, after) = (Rc::new(read(&marked)), Rc::new(sharing(&marked, mark)));
    let check = Check { max_runs: 10, shrinks: false, ..Check::default() };
    match Checker::of_dumps(&before, &after, &[], check).finish() {
        Verdict::CannotTell(reason) => panic!("{reason} for\n{marked}"),
        verdict => matches!(verdict, Verdict::Differs(_)),
    }
}

/// A generated program for eight lanes, of which each starts with its own `a` and leaves only its log.
fn program_for_lanes(seed: usize) -> String {
    let text = program(&mut random(seed)).replace("workgroup_size: 1,", "workgroup_size: 8,");
    let text = text.replacen("load_const (0x7)", "@load_local_invocation_index", 1);
    let (start, end) = text.rsplit_once("@copy_deref").unwrap();
    format!("{start}// {end}")
}

#[test]
fn lanes_agree_on_what_is_con_and_often_disagree_on_what_is_div() {
    let dumps = files("tests/data/subgroups", ".late.nir").into_iter().map(|(_, text)| text);
    let shaders: Vec<_> = dumps.chain((0..150).map(program_for_lanes)).collect();
    for text in &shaders {
        assert!(
            !differs(text, "con "),
            "{}",
            lower("lower_vars_to_ssa, opt_copy_prop, divergence_analysis", text).text
        );
    }
    let noticed = shaders.iter().take(40).filter(|text| differs(text, "div ")).count();
    assert!(noticed >= 10, "a wrong mark would have shown in only {noticed} of 40 shaders");
}
