//! The checker, its inputs and its verdicts.

use crate::support::*;
use nirlab::ir::Shader;
use nirlab::passes::{Pass, Pipeline, Promise, Step};
use nirlab::run::{Check, Checker, Counterexample, Inputs, InputsError, Verdict};
use std::rc::Rc;

fn frexp() -> Rc<Shader> {
    Rc::new(read(&data("frexp.nir")))
}

fn checker(passes: &str, check: Check) -> Checker {
    Checker::of_passes(frexp(), &passes.parse().unwrap(), check)
}

fn only(json: &str) -> Check {
    Check { inputs: Some(json.parse().unwrap()), ..Check::default() }
}

/// Neither the enum nor its variants can grow, since programs match them like this.
fn summary(verdict: Verdict) -> String {
    assert_eq!(verdict.to_string().lines().count(), 1);
    match verdict {
        Verdict::NoDifference { runs, discarded } => format!("{runs} same, {discarded} discarded"),
        Verdict::Differs(found) => format!("differs at {:?}", found.pass),
        Verdict::CannotTell(_reason) => "cannot tell".into(),
    }
}

#[test]
fn a_check_has_defaults() {
    let Check { seed, max_runs, max_steps, max_run_steps, inputs, shrinks, .. } = Check::default();
    assert_eq!((seed, max_runs, inputs, shrinks), (0, 1000, None, true));
    assert!(max_steps > 0 && max_run_steps > 0);
}

#[test]
fn a_counterexample_names_the_pass_and_its_fix_and_fails_again() {
    for shrinks in [true, false] {
        let check = Check { seed: 1, shrinks, ..Check::default() };
        let verdict = checker("opt_dce, lower_frexp(exact=false)", check).finish();
        let Verdict::Differs(found) = verdict else { panic!("{verdict}") };
        let Counterexample { pass, message, inputs, fix, .. } = *found;
        assert_eq!((pass, fix), (Some((1, "lower_frexp")), Some("exact")));
        assert!(!message.is_empty());
        let again = |passes| summary(checker(passes, only(&inputs.to_string())).finish());
        assert_eq!(again("lower_frexp(exact=false)"), r#"differs at Some((0, "lower_frexp"))"#);
        assert_eq!(again("lower_frexp(exact)"), "1 same, 0 discarded");
    }
}

#[test]
fn a_check_goes_a_run_at_a_time() {
    let mut checker = checker("lower_frexp(exact)", Check { max_runs: 20, ..Check::default() });
    let mut seen = vec![checker.progress()];
    let verdict = loop {
        match checker.advance() {
            Some(verdict) => break verdict,
            None => seen.push(checker.progress()),
        }
    };
    assert!(seen[0] == (None, 0) && seen.contains(&(Some("lower_frexp"), 5)), "{seen:?}");
    assert!(matches!(verdict, Verdict::NoDifference { runs: 1..=20, .. }), "{verdict}");
}

#[test]
fn dumps_are_compared_with_or_without_promises() {
    let compare = |before: &str, after: &str, promises: &[Promise], check| {
        let [before, after] = [before, after].map(|code| Rc::new(read(code)));
        summary(Checker::of_dumps(&before, &after, promises, check).finish())
    };
    let (sum, product) = ("32 %2 = iadd %0, %1", "32 %2 = imul %0, %1");
    let twos = only(r#"{"values": {"0": {"u32": [2]}, "1": {"u32": [2]}}}"#);
    assert_eq!(compare(sum, product, &[], Check::default()), "differs at None");
    assert_eq!(compare(sum, product, &[], twos), "1 same, 0 discarded");
    assert_eq!(compare(sum, "32 %2 = frobnicate %0, %1", &[], Check::default()), "cannot tell");

    let load = "32 %2 = @load_ssbo (%0 (0x0), %1)";
    let guards = Promise::GuardsBuffers { ubo: true, ssbo: true, shared: false, vulkan: false };
    assert_has(&compare(load, load, &[], Check::default()), &["same"]);
    assert_eq!(compare(load, load, &[guards], Check::default()), "differs at None");
}

#[test]
fn a_run_that_takes_too_long_tells_nothing() {
    let shader = Rc::new(read("impl main {\n32 %0 = load_const (1)\nloop {\n}\n}"));
    let check = Check { max_steps: 1000, max_run_steps: 100, ..Check::default() };
    let checker = Checker::of_passes(shader, &"opt_dce".parse().unwrap(), check);
    assert_eq!(summary(checker.finish()), "cannot tell");
}

#[test]
fn a_pass_of_ones_own_is_held_to_its_promise() {
    static SWAP: Pass = Pass {
        name: "swap",
        summary: "Swaps operands without the builder.",
        looks_for: "anything",
        options: &[],
        applies: |_| true,
        run: |shader, _, journal| {
            for id in shader.code().map(|(id, _)| id).collect::<Vec<_>>() {
                shader[id].srcs.reverse();
                journal.touch(id);
            }
        },
        promise: |_| Promise::SameBits,
    };
    let verdict = |code| {
        let pipeline = Pipeline(vec![Step::new(&SWAP)]);
        summary(Checker::of_passes(Rc::new(read(code)), &pipeline, Check::default()).finish())
    };
    assert_has(&verdict("32 %2 = iadd %0, %1"), &["same"]);
    assert_eq!(verdict("32 %2 = isub %0, %1"), r#"differs at Some((0, "swap"))"#);
}

#[test]
fn inputs_read_and_print() {
    let inputs: Inputs = r#"{"workgroups": [2], "ssbo": {"0": {"u32": [1, 2]}}}"#.parse().unwrap();
    let json = serde_json::json!({"workgroups": [2, 1, 1], "ssbo": {"0": {"u32": [1, 2]}}});
    assert_json(&inputs.to_string().parse().unwrap(), json);
    assert_eq!(inputs.to_string().parse(), Ok(inputs));
    assert_eq!(["", "{}"].map(str::parse), [Ok(Inputs::default()), Ok(Inputs::default())]);

    let error = "{\n\"ssbo\": }".parse::<Inputs>().unwrap_err();
    let InputsError { message, position, .. } = error.clone();
    assert_eq!((message, position), (error.to_string(), Some((2, 9))));
    assert_eq!(r#"{"ssbo": 1}"#.parse::<Inputs>().unwrap_err().position, None);
}
