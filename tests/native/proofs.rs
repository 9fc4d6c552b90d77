//! What the solver adds to the checker's runs.

use crate::cli::nirlab;
use crate::support::*;
use nirlab::run::{Check, Checker, Verdict};
use std::rc::Rc;

const START: &str =
    "32 %0 = load_const (0)\n32 %1 = load_const (1)\n32 %2 = @load_ssbo (%0, %0) (access=none)\n";

fn program(code: &str) -> String {
    shader("workgroup_size: 1, 1, 1", &format!("{START}{code}"))
}

fn store(value: &str) -> String {
    format!("\n@store_ssbo ({value}, %1, %0) (wrmask=x, access=none)")
}

fn outcome(mut checker: Checker) -> &'static str {
    match checker.run_to_end() {
        Verdict::NoDifference { .. } if checker.is_proved() => "proved",
        verdict => verdict.word(),
    }
}

fn of_passes(pipeline: &str, text: &str) -> &'static str {
    outcome(Checker::of_passes(Rc::new(read(text)), &pipeline.parse().unwrap(), Check::default()))
}

/// One run, so that whatever is found is the solver's.
fn of_dumps(before: &str, after: &str) -> &'static str {
    let [before, after] = [before, after].map(|code| Rc::new(read(&program(code))));
    outcome(Checker::of_dumps(&before, &after, &[], Check { max_runs: 1, ..Check::default() }))
}

#[test]
fn faults_that_few_inputs_show_are_found() {
    let needles = files("tests/data/needles", ".before.nir");
    assert_eq!(needles.len(), 6);
    for (before, _) in needles {
        let output = nirlab(&["check", &before, &before.replace(".before", ".after")], "");
        assert_eq!(output.status, 1, "{before}");
    }
    let division = ["before", "after"].map(|side| format!("needles/udiv-off-by-one.{side}.nir"));
    assert!(nirlab(&["check", &division[0], &division[1]], "").out.starts_with("differs: "));
}

#[test]
fn exact_frexp_is_proved_for_halves_and_floats() {
    for bits in [16, 32] {
        let text = program(&format!(
            "{bits} %3 = @load_ssbo (%0, %0) (access=none)\n{bits} %4 = frexp_sig %3\n32 %5 = frexp_exp %3{}\n\
             @store_ssbo (%5, %0, %0) (wrmask=x, access=none)",
            store("%4")
        ));
        assert_eq!(
            [of_passes("lower_frexp(exact)", &text), of_passes("lower_frexp(exact=false)", &text)],
            ["proved", "differs"]
        );
    }
}

#[test]
fn no_wrap_is_proved_for_every_offset() {
    let text = program(
        "32x2 %3 = @load_ssbo (%0, %2) (access=none)\n@store_ssbo (%3, %1, %2) (wrmask=xy, access=none)",
    );
    assert_eq!(of_passes("lower_robust_buffer_access(no_wrap)", &text), "proved");
    assert_eq!(of_passes("lower_robust_buffer_access(no_wrap=false)", &text), "differs");
    let output =
        nirlab(&["check", "-", "-p", "lower_robust_buffer_access(no_wrap)", "--json"], &text);
    assert_has(&output.out, &[r#""proved":true"#, r#""verdict":"no difference""#]);
}

#[test]
fn branches_and_memory_are_followed() {
    let test = "32 %3 = load_const (0x12345)\n1 %4 = ieq %2, %3\n";
    let branch =
        format!("{test}if %4 {{\n}} else {{\n}}\n32 %5 = phi b1: %1, b2: %0{}", store("%5"));
    assert_eq!(of_dumps(&branch, &format!("{test}32 %5 = b2i32 %4{}", store("%5"))), "proved");
    assert_eq!(of_dumps(&branch, &store("%0")), "differs");
    assert_eq!(of_dumps(&format!("{test}if %4 {{{}\n}}", store("%1")), test), "differs");

    // The load sees the store only if the two offsets are the same.
    let stored = "32 %3 = load_const (0x4444)\n@store_ssbo (%1, %0, %2) (wrmask=x, access=none)\n";
    let loaded = "32 %3 = load_const (0x4444)\n32 %4 = @load_ssbo (%0, %3) (access=none)\n";
    let second = |code: &'static str| code.split_once('\n').unwrap().1;
    let [before, after] = [[stored, second(loaded)], [loaded, second(stored)]]
        .map(|code| code.concat() + &store("%4"));
    assert_eq!(of_dumps(&before, &after), "differs");
}

#[test]
fn a_loop_is_proved_only_if_it_ends_within_the_bound() {
    let counted = |mask: u32| {
        format!(
            "32 %3 = load_const ({mask})\n32 %4 = iand %2, %3\nloop {{\n32 %5 = phi b0: %0, b4: %7\n1 %6 = uge %5, %4\n\
             if %6 {{\nbreak\n}}\n32 %7 = iadd %5, %1\n}}{}",
            store("%5")
        )
    };
    let masked =
        |mask: u32| format!("32 %3 = load_const ({mask})\n32 %4 = iand %2, %3{}", store("%4"));
    assert_eq!(of_dumps(&counted(7), &masked(7)), "proved");
    assert_eq!(of_dumps(&counted(255), &masked(255)), "no difference");
    // These differ only after more rounds than are unrolled.
    assert_eq!(of_dumps(&counted(255), &masked(127)), "no difference");
}

#[test]
fn nothing_is_proved_of_what_the_circuits_do_not_model() {
    let atomic =
        format!("32 %3 = @ssbo_atomic (%0, %0, %1) (access=none, atomic_op=iadd){}", store("%3"));
    assert_eq!(of_dumps(&atomic, &atomic), "no difference");
}

/// The runs have shown that each mutant behaves otherwise.
#[test]
fn no_mutant_is_proved() {
    let mutants = files("tests/data/runs", ".mutant.nir");
    assert!(!mutants.is_empty());
    for (name, text) in mutants {
        let original = std::fs::read_to_string(name.replace(".mutant", ".explicit")).unwrap();
        let [before, after] = [&original, &text].map(|text| Rc::new(read(text)));
        assert_ne!(
            outcome(Checker::of_dumps(
                &before,
                &after,
                &[],
                Check { max_runs: 1, ..Check::default() }
            )),
            "proved",
            "{name}"
        );
    }
}

/// The solver gets less time for these, and that must still be enough.
#[test]
fn a_simple_quotient_that_only_one_side_has_is_proved() {
    let [quotient, least] =
        ["udiv %2, %2", "umin %2, %1"].map(|op| format!("32 %3 = {op}{}", store("%3")));
    let [before, after] = [quotient, least].map(|code| Rc::new(read(&program(&code))));
    assert_eq!(outcome(Checker::of_dumps(&before, &after, &[], Check::default())), "proved");
}
