//! Divergence analysis, against runs in lock step.

use super::orders::random;
use super::programs::program;
use super::promises::assert_kept;
use crate::support::*;
use nirlab::passes::{Pass, Pipeline, Promise, Step};
use nirlab::run::{Check, Checker, Verdict};
use std::rc::Rc;

const ANALYSIS: &str = "lower_vars_to_ssa, opt_copy_prop, divergence_analysis";

/// It vouches for whatever marks the text has.
static CREDULOUS: Pass = Pass {
    name: "credulous",
    summary: "",
    looks_for: "",
    options: &[],
    applies: |_| true,
    run: |shader, _, journal| shader.code().for_each(|(id, _)| journal.touch(id)),
    promise: |_| Promise::Convergent,
};

/// A generated program for eight lanes, of which each starts with its own `a` and leaves only its log.
fn program_for_lanes(seed: usize) -> String {
    let text = program(&mut random(seed)).replace("workgroup_size: 1,", "workgroup_size: 8,");
    let text = text.replacen("load_const (0x7)", "@load_local_invocation_index", 1);
    let (start, end) = text.rsplit_once("@copy_deref").unwrap();
    format!("{start}// {end}")
}

fn shaders(programs: usize) -> impl Iterator<Item = String> {
    let dumps = files("tests/data/subgroups", ".late.nir").into_iter().map(|(_, text)| text);
    dumps.chain((0..programs).map(program_for_lanes))
}

#[test]
fn lanes_agree_on_what_is_con() {
    shaders(150).for_each(|text| assert_kept(ANALYSIS, &text, 10));
}

#[test]
fn the_checker_notices_wrong_marks() {
    let is_noticed = |text: &String| {
        let all_con = read(&lower(ANALYSIS, text).text.replace("\ndiv ", "\ncon "));
        let check = Check { max_runs: 10, shrinks: false, ..Check::default() };
        let checker =
            Checker::of_passes(Rc::new(all_con), &Pipeline(vec![Step::new(&CREDULOUS)]), check);
        matches!(checker.finish(), Verdict::Differs(_))
    };
    let noticed = shaders(30).filter(is_noticed).count();
    assert!(noticed >= 10, "only in {noticed} shaders");
}
