//! A dump that fails validation is shown and diffed, and nothing else.

use crate::cli::nirlab;
use crate::support::*;
use nirlab::playground::{Request, Session, StepSetting};
use nirlab::reproducer::View;

const FAULTS: [&str; 6] = [
    "32 %2 = fabs %0.w",
    "64 %2 = fabs %0.x",
    "32 %2 = fabs %2",
    "if %1 {\n}\n1 %2 = phi b7: %1",
    "32 %2 = @load_deref (%0)\n32 %3 = fabs %2\n32 %4 = deref_struct &%3->a (ssbo uint)",
    "break",
];

fn dump(code: &str) -> String {
    shader("", &format!("32x3 %0 = @load_workgroup_id\n1 %1 = undefined\n{code}"))
}

#[test]
fn the_command_line_marks_the_fault_and_refuses_to_go_further() {
    for fault in FAULTS {
        let shown = nirlab(&["opt", "-"], dump(fault));
        assert_eq!((shown.status, shown.out.contains("@load_workgroup_id")), (0, true), "{fault}");
        assert_has(&shown.err, &["<stdin>:", "invalid NIR"]);
        let pair = dump("32 %2 = fabs %0.z") + &dump(fault);
        assert_eq!(nirlab(&["diff", "-", "--shader", "2"], pair).status, 1, "{fault}");
        for command in ["opt", "run", "check"] {
            let refused = nirlab(&[command, "-", "-p", "opt_dce"], dump(fault));
            assert_eq!((refused.status, &*refused.out), (2, ""), "{fault}");
            assert_has(&refused.err, &["fails validation"]);
        }
    }
}

#[test]
fn the_page_shows_it_and_runs_no_pass() {
    for fault in FAULTS {
        let mut session = Session::new(|| 0.0);
        session.load(dump("32 %2 = fabs %0.z") + &dump(fault), |_| {});
        for against in [None, Some(0)] {
            let view = View { shader: 1, against, ..View::default() };
            let answer = session.answer(&Request { view, ..Request::default() });
            let lines = answer.comparison.unwrap().after.text.lines().count();
            assert!(!answer.problems.is_empty() && session.subject(&[], view).is_err(), "{fault}");
            (0..lines).for_each(|line| drop(session.explain(true, line)));
            assert!(session.graphs().is_ok());
        }
        let steps = StepSetting::list(&"opt_dce".parse().unwrap());
        let view = View { shader: 1, ..View::default() };
        let answer = session.answer(&Request { steps, view, ..Request::default() });
        assert!(
            answer.comparison.is_none() && answer.steps.iter().all(|step| step.counts.is_none())
        );
        let problems: Vec<_> = answer.steps.iter().flat_map(|step| &step.problems).collect();
        assert_has(&problems[0].message, &["fails validation"]);
    }
}

#[test]
fn mesas_own_complaint_is_passed_on() {
    let complaint = "error: a == b (../src/compiler/nir/nir_validate.c:12)";
    let line = "32 %2 = fabs %0.x // exact";
    for separator in [" ", "\n"] {
        let output = nirlab(&["opt", "-"], dump(&[line, separator, complaint].concat()));
        assert_has(&output.err, &["Mesa's validator", complaint]);
        assert_eq!(output.out, reprint(&dump(line)));
    }
}
