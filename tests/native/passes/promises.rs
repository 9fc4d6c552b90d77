//! What the passes compute, against llvmpipe's memory and under the checker.

use super::orders::{random, shuffled};
use super::programs::program;
use crate::cli::nirlab;
use crate::support::*;
use nirlab::passes::{PASSES, Promise, Step};
use nirlab::run::{Check, Checker, Verdict};
use serde_json::Value;
use std::rc::Rc;

const DRIVER: &str = "lower_var_copies, lower_vars_to_ssa, lower_system_values, lower_explicit_io, \
    lower_amul, lower_robust_buffer_access, lower_frexp(exact=true), lower_alu_to_scalar, cleanup";

#[test]
fn a_whole_pipeline_still_gives_llvmpipes_memory() {
    for stage in [".derefs.nir", ".early.nir"] {
        for (name, dump) in files("tests/data/runs", stage) {
            let text = lower(DRIVER, &dump).text;
            for word in ["(ssbo ", "(ubo ", "(shared ", "amul", "frexp"] {
                assert!(!text.contains(word), "{name} keeps `{word}`");
            }
            let inputs = name.replace(stage, ".inputs.json");
            let expected = std::fs::read_to_string(name.replace(stage, ".expected.json")).unwrap();
            let found = nirlab(&["run", "-", "--inputs", &inputs, "--json"], &text).out;
            let memory =
                |json: &str| serde_json::from_str::<Value>(json).unwrap()["ssbo"]["0"].clone();
            assert!(memory(&expected).is_object());
            assert_eq!(memory(&found), memory(&expected), "{name}");
        }
    }
}

#[track_caller]
pub fn assert_kept(pipeline: &str, text: &str, max_runs: u32) {
    let check = Check { max_runs, shrinks: false, ..Check::default() };
    match Checker::of_passes(Rc::new(read(text)), &pipeline.parse().unwrap(), check).finish() {
        Verdict::NoDifference { runs: 1.., .. } => {}
        verdict => panic!("{pipeline}: {verdict:?} on\n{text}"),
    }
}

/// Those that promise the same bits and have no known hole, in an order that the seed decides.
pub fn exact_passes(seed: usize) -> String {
    let is_exact = |name: &&str| {
        let step = Step::named(name).unwrap();
        let has_hole = step.pass.options.iter().any(|option| option.closes_hole);
        matches!(step.promise(), Promise::SameBits | Promise::Convergent)
            && !has_hole
            && *name != "apply_rules"
    };
    let names: Vec<_> = shuffled(seed).into_iter().filter(is_exact).collect();
    assert!(names.contains(&"cleanup") && names.contains(&"lower_vars_to_ssa"), "{names:?}");
    names.join(", ")
}

#[test]
fn each_example_of_an_exact_pass_passes_the_check() {
    let examples = files("www/examples", ".nir");
    for pass in PASSES.iter().filter(|pass| exact_passes(0).contains(pass.name)) {
        let is_its_own =
            |text: &str| super::own_pipeline(text).split('(').next() == Some(pass.name);
        let (_, example) = examples.iter().find(|(_, text)| is_its_own(text)).unwrap();
        assert_kept(super::own_pipeline(example), example, 4);
    }
}

/// `PROGRAMS=5000` tries more.
#[test]
fn generated_programs_compute_the_same_after_passes_in_any_order() {
    let count = std::env::var("PROGRAMS").map_or(100, |count| count.parse().unwrap());
    for seed in 0..count {
        let text = program(&mut random(seed));
        let pipeline = format!(
            "{}, {}",
            ["lower_vars_to_ssa", "opt_dead_cf", "lower_vars_to_ssa, opt_loop_unroll"][seed % 3],
            exact_passes(seed)
        );
        lower(&pipeline, &text);
        assert_kept(&pipeline, &text, 4);
    }
}
