//! The checker: it finds what is wrong, and nothing else.

use crate::cli::nirlab;
use crate::running::saved;
use crate::support::*;
use nirlab::check::Fault;
use nirlab::interp::Space;
use nirlab::passes::{PASSES, Pipeline, Step};
use nirlab::run::{Check, Checker, Verdict};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner};
use std::{cell::Cell, rc::Rc};

fn quick() -> Check {
    Check { max_runs: 40, max_steps: 50_000, ..Check::default() }
}

fn check(passes: &str, text: &str, check: Check) -> Verdict {
    Checker::of_passes(Rc::new(read(text)), &passes.parse().unwrap(), check).finish()
}

fn check_dumps(before: &str, after: &str, check: Check) -> Verdict {
    Checker::of_dumps(&Rc::new(read(before)), &Rc::new(read(after)), &[], check).finish()
}

fn example(name: &str) -> String {
    std::fs::read_to_string(path(&format!("www/examples/{name}.nir"))).unwrap()
}

#[test]
fn each_hole_is_found_and_its_option_closes_it() {
    let scalar_load = shader(
        "",
        "32 %0 = load_const (0)\n32 %1 = @load_ubo (%0, %0)\n32 %2 = @load_ssbo (%0, %1)",
    );
    for (text, pass, fix, fault) in [
        (
            example("1-printf"),
            "lower_printf(unsigned_check=false)",
            "unsigned_check",
            Fault::OutOfBounds(Space::Printf),
        ),
        (example("3-frexp"), "lower_frexp(exact=false)", "exact", Fault::WrongValue(Space::Ssbo)),
        (
            example("3-frexp"),
            "lower_frexp(keep_nonfinite, exact=false)",
            "exact",
            Fault::WrongValue(Space::Ssbo),
        ),
        (
            "16 %1 = frexp_sig %0".into(),
            "lower_frexp(exact=false)",
            "exact",
            Fault::WrongValue(Space::Value),
        ),
        (
            example("5-buffers"),
            "lower_robust_buffer_access(no_wrap=false)",
            "no_wrap",
            Fault::OutOfBounds(Space::Ssbo),
        ),
        (
            scalar_load,
            "lower_robust_buffer_access(no_wrap=false)",
            "no_wrap",
            Fault::OutOfBounds(Space::Ssbo),
        ),
        (
            example("6-images"),
            "lower_robust_image_access(check_sample=false)",
            "check_sample",
            Fault::OutOfBounds(Space::Image),
        ),
    ] {
        for seed in 0..5 {
            let passes = format!("opt_cse, {pass}, cleanup");
            let Verdict::Differs(found) = check(&passes, &text, Check { seed, ..Check::default() })
            else {
                panic!("{pass}, seed {seed}")
            };
            assert_eq!((found.pass.unwrap().0, found.fix, found.fault), (1, Some(fix), fault));

            // As it is printed, the counterexample is small and still is one.
            let printed = found.inputs.to_string();
            assert!(printed.len() < 300, "{printed}");
            let replay = Check { inputs: Some(printed.parse().unwrap()), ..Check::default() };
            assert!(matches!(check(&passes, &text, replay), Verdict::Differs(_)), "{printed}");
        }
        let mended = mended(pass.parse::<Pipeline>().unwrap().0.remove(0)).to_string();
        assert_has(&check(&mended, &text, Check::default()).to_string(), &["no difference in"]);
    }
}

#[test]
fn every_mutant_is_told_from_its_original() {
    let mutants = files("tests/data/runs", ".mutant.nir");
    assert_eq!(mutants.len(), 27);
    for (name, _) in mutants {
        assert_eq!(
            nirlab(&["check", &name.replace("mutant", "explicit"), &name], "").status,
            1,
            "{name}"
        );
    }
}

#[test]
fn mesas_own_stages_of_a_shader_agree() {
    for (name, early) in files("tests/data/runs", ".early.nir") {
        let explicit = std::fs::read_to_string(name.replace("early", "explicit")).unwrap();
        assert_has(
            &format!("{name}: {}", check_dumps(&early, &explicit, quick())),
            &["no difference in"],
        );
    }
}

#[test]
fn mesas_lowerings_agree_with_their_input_apart_from_frexp() {
    for (name, before) in files("tests/data/passes", ".before.nir") {
        let after = std::fs::read_to_string(name.replace("before", "after")).unwrap();
        let expected = match () {
            _ if name.contains("frexp") => "differs",
            // All that it stores comes from shared memory that it never wrote.
            _ if name.contains("amul-global-shared") => "result is undefined",
            _ => "no difference in",
        };
        assert_has(
            &format!(
                "{name}: {}",
                check_dumps(&before, &after, Check { max_runs: 300, ..quick() })
            ),
            &[expected],
        );
    }
}

#[test]
fn a_lowering_that_is_spoiled_by_hand_is_caught() {
    for (name, passes, right, wrong) in [
        ("1-printf", "lower_printf", "load_const (0x0000000c", "load_const (0x00000010"),
        ("1-printf", "lower_printf", "load_const (0x00000004", "load_const (0x00000008"),
        ("2-io", "lower_io", "base=4,", "base=1,"),
        ("2-io", "lower_io(unit=vec4)", "base=2,", "base=1,"),
        (
            "5-buffers",
            "lower_robust_buffer_access",
            "load_const (0x00000007",
            "load_const (0x00000008",
        ),
        ("6-images", "lower_robust_image_access", "inot", "mov"),
    ] {
        let (before, after) = (example(name), lower(passes, &example(name)).text);
        assert!(after.contains(right), "{right} in {after}");
        assert_has(&check_dumps(&before, &after, quick()).to_string(), &["no difference"]);
        assert_has(
            &format!(
                "{wrong}: {}",
                check_dumps(&before, &after.replace(right, wrong), Check::default())
            ),
            &["differs"],
        );
    }
}

#[test]
fn an_amul_needs_more_than_24_bits_only_for_a_large_buffer() {
    let code = "32 %0 = load_const (0)\n32 %1 = load_const (4)\n32 %2 = @load_ubo (%0, %0)\n32 %3 = amul %2, %1\n@store_ssbo (%1, %0, %3)";
    for (length, expected) in [("64", "no difference"), ("", "differs")] {
        let before = shader(
            &format!(
                "decl_struct B {{ uint[{length}] a; }}\ndecl_var ssbo INTERP_MODE_NONE none B b (~0, 0, 0)"
            ),
            code,
        );
        assert_has(
            &check_dumps(&before, &before.replace("amul", "imul24"), Check::default()).to_string(),
            &[expected],
        );
        assert_has(&check("lower_amul", &before, Check::default()).to_string(), &["no difference"]);
    }
}

#[test]
fn nans_are_alike_and_integers_are_not() {
    let storing = |value: &str| {
        shader("", &format!("32 %0 = load_const (0)\n32 %1 = {value}\n@store_ssbo (%1, %0, %0)"))
    };
    let verdict = |a, b| check_dumps(&storing(a), &storing(b), quick()).to_string();
    assert_has(&verdict("fdiv %0, %0", "load_const (0xffc00001)"), &["no difference"]);
    assert_has(&verdict("fdiv %0, %0", "load_const (0x7f800000)"), &["differs"]);
    assert_has(&verdict("load_const (0xffffffff)", "load_const (0xfffffffe)"), &["differs"]);
    assert_has(&verdict("load_const (1)", "undefined"), &["differs", "an undefined value after"]);
    assert_has(&verdict("undefined", "load_const (1)"), &["cannot tell", "result is undefined"]);
}

#[test]
fn the_command_tells_the_three_verdicts_apart() {
    let frexp = example("3-frexp").replacen("lower_frexp", "lower_frexp(exact=false)", 1);
    let differs = nirlab(&["check", "-"], &frexp);
    assert_has(
        &differs.out,
        &["differs after lower_frexp", "lower_frexp(exact=true)", "Counterexample:"],
    );
    assert_eq!((differs.status, &nirlab(&["check", "-"], &frexp).out), (1, &differs.out));

    let tame = nirlab(
        &["check", "-", "--inputs", &saved(r#"{"ssbo": {"0": {"f32": [3, 0, 0]}}}"#)],
        &frexp,
    );
    assert_eq!((tame.status, &*tame.out), (0, "no difference in 1 run\n"));

    for (code, cause) in [("call elsewhere", "`elsewhere`"), ("loop {\n}", "step budget")] {
        let unknown = nirlab(&["check", "-", "-p", "opt_cse", "--runs", "3"], shader("", code));
        assert_eq!(unknown.status, 3);
        assert_has(&unknown.out, &["cannot tell", cause]);
    }
}

/// Why the checker cannot tell, for the few dumps where it cannot.
fn obstacle(dump: &str) -> Option<&'static str> {
    if dump.contains("amul-global-shared") {
        // All that it stores comes from shared memory that it never wrote.
        Some("result is undefined")
    } else if dump.contains("textures-images") {
        Some("`image_store` is out of bounds")
    } else {
        None
    }
}

#[test]
fn no_dump_raises_a_false_alarm() {
    let everything = Pipeline(PASSES.iter().map(|pass| mended(Step::new(pass))).collect());
    let mut failures = Vec::new();
    for (name, text) in files("tests/data/dumps", ".nir") {
        let dump = name.strip_prefix(&path("tests/data/dumps/")).unwrap();
        // Some index their arrays with inputs, so that most runs are discarded.
        let check = Check { max_steps: 300_000, ..quick() };
        let verdict = Checker::of_passes(Rc::new(read(&text)), &everything, check).finish();
        match (&verdict, obstacle(dump)) {
            (Verdict::NoDifference { runs: 1.., .. }, None) => {}
            (Verdict::CannotTell(reason), Some(obstacle)) if reason.contains(obstacle) => {}
            (_, obstacle) => failures.push(format!("{dump}: {verdict}; obstacle: {obstacle:?}")),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Each pass goes first, on shaders that it changes, and others follow it in any order.
#[test]
fn every_pass_keeps_its_promise() {
    // `PROPTEST_CASES` sets the total.
    let cases = ProptestConfig::default().cases.div_ceil(PASSES.len() as u32);
    let inputs = (vec(any::<u32>(), 40..240), vec(any::<Index>(), 0..8), any::<u64>());
    for (position, pass) in PASSES.iter().enumerate() {
        let mut runner = TestRunner::new(ProptestConfig {
            cases,
            max_global_rejects: 100 * cases,
            rng_seed: RngSeed::Fixed(position as u64),
            failure_persistence: None,
            ..ProptestConfig::default()
        });
        let compared = Cell::new(0);
        let outcome = runner.run(&inputs, |(choices, order, seed)| {
            let text = runnable::shader(&choices);
            let mut steps = vec![mended(Step::new(pass))];
            prop_assume!(steps[0].run(&mut read(&text)).has_changes());
            for index in order {
                steps.push(mended(Step::new(index.get::<&_>(PASSES))));
            }
            let pipeline = Pipeline(steps);
            let check = Check { seed, max_runs: 12, ..quick() };
            match Checker::of_passes(Rc::new(read(&text)), &pipeline, check).finish() {
                Verdict::NoDifference { runs: 1.., .. } => compared.set(compared.get() + 1),
                // Some generated shaders are undefined on every input.
                Verdict::CannotTell(reason) if reason.starts_with("no run was left") => {}
                verdict => prop_assert!(false, "{pipeline}: {verdict:?}\n{text}"),
            }
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{}: {failure}", pass.name));
        let compared = compared.get();
        assert!(2 * compared >= cases, "{}: only {compared} of {cases} were compared", pass.name);
    }
}
