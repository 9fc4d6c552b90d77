//! Comparisons of two dumps: opening, checking, sharing and reducing them.

use crate::cli::nirlab;
use crate::support::*;
use nirlab::playground::running::Workbench;
use nirlab::playground::{Session, Sides, Work, open_link};
use nirlab::run::{Check, Checker, Verdict};
use std::rc::Rc;

const LOG: &str = "../released/data/passes.log";
const PAIR: [&str; 2] = ["runs/histogram.explicit.nir", "runs/histogram.mutant.nir"];

fn session(text: &str) -> Session {
    let mut session = Session::new(|| 0.0);
    session.load(text.into(), |_| {});
    session
}

fn asked_by(text: &str) -> Option<(usize, usize)> {
    session(text).outline().comparison.map(|sides| (sides.against, sides.shader))
}

fn named(name: &str, op: &str) -> String {
    let code = format!(
        "32 %0 = load_const (0)\n32 %1 = @load_ssbo (%0, %0)\n32 %2 = {op} %1\n@store_ssbo (%2, %0, %0) (wrmask=x)"
    );
    shader(&format!("name: {name}"), &code)
}

#[test]
fn a_text_says_which_comparison_it_asks_for() {
    let (a, b) = (named("a", "ineg"), named("b", "inot"));
    for (text, expected) in [
        (data(LOG), Some((0, 1))),
        (format!("// dump: a.nir\n{a}\n// dump: b.nir\n{b}"), Some((0, 1))),
        (format!("// dump:\n{a}\n// dump:\n{b}"), Some((0, 1))),
        (format!("// passes: opt_dce\n{a}\n// dump: b.nir\nHere it is:\n{b}"), Some((0, 1))),
        (format!("// dump: both\n{a}{b}// dump: one\n{a}"), Some((0, 2))),
        (format!("// dump: a.nir\n{a}\n// dump: empty.txt\nno code"), None),
        (format!("{a}{b}"), None),
        (data("../released/data/reproducer.nir"), None),
    ] {
        assert_eq!(asked_by(&text), expected, "{text}");
    }
}

#[test]
fn the_reproducer_of_a_comparison_opens_as_that_comparison() {
    let text = format!("// passes: opt_dce\n{}{}", named("a", "ineg"), named("b", "inot"));
    let work = Work { view: Sides { shader: 0, against: 1 }.view(), ..Work::default() };
    let file = session(&text).report(&work, None, "https://example.org/").unwrap().file;
    assert_eq!(asked_by(&file), Some((0, 1)));
    let diff = nirlab(&["diff", "-"], &file).out;
    assert_has(&squeeze(&diff), &["\n- 32 %2 = inot", "\n+ 32 %2 = ineg"]);
    assert_eq!(nirlab(&["check", "-"], &file).status, 1);
    let with_passes = file.replacen('\n', "\n// passes: opt_dce\n", 1);
    assert_eq!(nirlab(&["check", "-"], with_passes).status, 1);
}

#[test]
fn a_shader_is_never_compared_with_itself() {
    let lone = named("a", "ineg");
    let three = format!("// dump: a\n{lone}// dump: b\n{lone}// dump: c\n{}", named("a", "inot"));
    for command in ["check", "reduce"] {
        for (arguments, input, advice) in [
            (&[LOG][..], "", "--shader 2"),
            (&[LOG, "--shader", "1"], "", "--shader 2"),
            (&["-"], &three, "--shader 2"),
            (&["-"], &lone, "a second dump"),
            (&["passes/frexp-f32.before.nir", "-p", ""], "", "-p"),
        ] {
            let refused = nirlab(&[&[command], arguments].concat(), input);
            assert_eq!((refused.status, &*refused.out), (2, ""), "{command} {arguments:?}");
            assert_has(&refused.err, &[advice]);
        }
    }
    assert_eq!(nirlab(&["check", "-", "--shader", "2"], &three).status, 0);
    assert_eq!(nirlab(&["check", "-", "--shader", "3"], &three).status, 1);
    let report = nirlab(&["report", "-"], &lone);
    assert!(report.status == 0 && !report.out.contains("no difference"), "{}", report.out);

    let library = Checker::of_passes(Rc::new(read(&lone)), &Default::default(), Check::default());
    assert!(matches!(library.finish(), Verdict::CannotTell(_)));
    let mut workbench = Workbench::new(|| 0.0);
    workbench.load(lone);
    for view in [Default::default(), Sides { shader: 0, against: 0 }.view()] {
        let refusal = workbench.start_check(&[], view, Check::default()).unwrap_err();
        assert_has(&refusal.to_string(), &["nothing to compare"]);
    }
}

#[test]
fn links_and_reports_take_two_dumps_or_a_step_of_a_log() {
    for arguments in [&PAIR[..], &[LOG, "--shader", "3"]] {
        let output = |command, rest: &[&str]| nirlab(&[&[command], rest].concat(), "").out;
        let (link, report) = (output("link", arguments), output("report", arguments));
        assert_eq!(open_link(&link).unwrap().work.view, Sides::TWO_DUMPS.view());
        assert_has(
            &report,
            &["two dumps", output("check", arguments).split(':').next().unwrap().trim()],
        );
        let linked = report.split_once("](").unwrap().1.split(')').next().unwrap();
        for link in [link.trim(), linked] {
            assert_has(&output("diff", &[link]), &["@@", "\n-", "\n+"]);
            assert_eq!(output("diff", &[link]), output("diff", arguments));
        }
    }
    let refused = nirlab(&["link", PAIR[0], PAIR[1], "-p", "opt_dce"], "");
    assert!(refused.status == 2 && refused.err.contains("leave out -p"));
}

#[test]
fn a_reduced_pair_differs_where_the_original_did() {
    let chain = |op: &str| {
        let stores = (0..6).map(|n| {
            let op = if n == 3 { op } else { "ixor" };
            format!(
                "32 %1{n} = load_const ({})\n32 %2{n} = @load_ssbo (%0, %1{n})\n32 %3{n} = imul %2{n}, %2{n}
                32 %4{n} = {op} %3{n}, %1\n@store_ssbo (%4{n}, %0, %1{n}) (wrmask=x)\n",
                4 * n
            )
        });
        let start = "32 %0 = load_const (0)\n32 %1 = @load_ubo (%0, %0)\n";
        shader("", &(start.to_owned() + &stores.collect::<String>()))
    };
    for (before, after, most, marks) in [
        (chain("umin"), chain("imin"), 5, ["umin", "imin"]),
        (
            data("runs/random-22.explicit.nir"),
            data("runs/random-22.mutant.nir"),
            7,
            ["ixor", "ior"],
        ),
    ] {
        let reduced = nirlab(&["reduce", "-"], format!("{before}// dump: after\n{after}")).out;
        assert_eq!(nirlab(&["check", "-"], &reduced).status, 1, "{reduced}");
        assert!(read(&reduced).instruction_count() <= most, "{reduced}");
        let diff = nirlab(&["diff", "-"], &reduced).out;
        let changed: Vec<_> = diff.lines().filter(|line| line.starts_with(['-', '+'])).collect();
        assert!(
            changed.len() == 2 && changed[0].contains(marks[0]) && changed[1].contains(marks[1]),
            "{diff}"
        );
    }
}

#[test]
fn a_pair_is_reduced_to_any_goal() {
    let pair = ["passes/frexp-vec.before.nir", "passes/frexp-vec.after.nir"];
    let size = read(&data(pair[0])).instruction_count();
    for goal in [&[][..], &["--keep", "frexp_sig"], &["--test", "grep -q frexp_sig"]] {
        let reduced = nirlab(&[&["reduce"], &pair[..], goal].concat(), "").out;
        assert_eq!(asked_by(&reduced), Some((0, 1)));
        assert!(
            reduced.contains("frexp_") && 2 * read(&reduced).instruction_count() < size,
            "{reduced}"
        );
    }

    let mut workbench = Workbench::new(|| 0.0);
    workbench.load(PAIR.map(data).concat());
    let start =
        workbench.start_reducing(&[], Sides::TWO_DUMPS.view(), None, Check::default()).unwrap();
    assert!(workbench.advance_reducing(1.0).is_some_and(|end| end.instructions < start));
    assert_eq!(nirlab(&["check", "-"], workbench.finish_reducing().unwrap()).status, 1);
}
