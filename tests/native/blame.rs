//! `nirlab blame`, on real logs and on faults planted in them.

use crate::cli::nirlab;
use crate::running::saved;
use crate::support::*;
use serde_json::Value;

pub fn blame(log: &str, flags: &[&str]) -> (i32, Vec<Value>) {
    let runs: &[_] = if flags.contains(&"--runs") { &[] } else { &["--runs", "100"] };
    let output = nirlab(&[&["blame", "-", "--json"], runs, flags].concat(), log);
    (output.status, serde_json::from_str(&output.out).unwrap())
}

pub fn having<'a>(steps: &'a [Value], verdict: &str) -> Vec<&'a Value> {
    steps.iter().filter(|step| step["verdict"] == verdict).collect()
}

/// The log with a change in one state, which counts from 1.
pub fn planted(log: &str, state: usize, right: &str, wrong: &str) -> String {
    let mut states: Vec<_> = log.split("shader: MESA").map(String::from).collect();
    assert!(states[state].contains(right));
    states[state] = states[state].replace(right, wrong);
    states.join("shader: MESA")
}

#[test]
fn no_pass_of_mesa_is_blamed() {
    for name in ["23.3-printf-loop", "26.2-robust-buffers", "26.2-lavapipe-scans"] {
        let (status, steps) = blame(&data(&format!("logs/print-{name}.log")), &[]);
        assert_eq!((status, having(&steps, "no difference").len()), (0, steps.len()), "{name}");
    }
}

#[test]
fn a_gap_in_a_guessed_struct_may_be_a_fault_or_an_unused_member() {
    let (status, steps) = blame(&data("logs/print-22.3-amul-small-large.log"), &[]);
    assert_eq!((status, having(&steps, "no difference").len()), (3, steps.len() - 1));
    assert_has(
        having(&steps, "cannot tell")[0]["reason"].as_str().unwrap(),
        &["gap", "decl_struct Small"],
    );
}

#[test]
fn where_the_linker_moves_code_it_cannot_tell() {
    let (status, steps) = blame(&data("logs/print-26.2-switch-tiles.log"), &[]);
    let unknown = having(&steps, "cannot tell");
    assert_eq!((status, unknown.len()), (3, 2));
    assert!(unknown.iter().all(|step| step["reason"].as_str().unwrap().contains("linker")));
}

#[test]
fn a_fault_is_blamed_on_the_state_that_it_is_planted_in() {
    let log = data("logs/print-26.2-lavapipe-scans.log");
    for state in [2, 12, 22, 34] {
        let faulty = planted(&log, state, "reduction_op=iadd", "reduction_op=ior");
        let (status, steps) = blame(&faulty, &[]);
        assert_eq!((status, &having(&steps, "differs")[0]["shader"]), (1, &state.into()));
    }
    let text = nirlab(&["blame", "-"], planted(&log, 12, "reduction_op=iadd", "reduction_op=ior"));
    assert_has(&text.out, &["The first pass at fault is", "--shader 12", "Counterexample:"]);
}

#[test]
fn given_inputs_are_the_only_ones_tried() {
    let state = |op: &str| {
        format!(
            "// dump: {op}\n{}",
            shader(
                "",
                &format!(
                    "32 %0 = load_const (0)\n32 %1 = @load_ssbo (%0, %0)\n32 %2 = {op} %1, %1\n@store_ssbo (%2, %0, %0)"
                )
            )
        )
    };
    let log = [state("iadd"), state("imul")].concat();
    let status = |value: u32| {
        let inputs = saved(&format!(r#"{{"ssbo": {{"0": {{"u32": [{value}]}}}}}}"#));
        blame(&log, &["--inputs", &inputs]).0
    };
    assert_eq!((status(2), status(3)), (0, 1));
}
