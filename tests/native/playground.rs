//! The façade, asked as the page asks it.

use crate::support::*;
use nirlab::diff::Counts;
use nirlab::passes::{Pipeline, Step};
use nirlab::playground::{Request, Session, StepSetting, run_step};
use nirlab::reproducer::View;

fn session(text: &str) -> Session {
    Session::of(text, None)
}

fn request(pipeline: &str) -> Request {
    Request { steps: StepSetting::list(&pipeline.parse().unwrap()), ..Request::default() }
}

const PRINTF: &str = include_str!("../../www/examples/1-printf.nir");

#[test]
fn each_step_says_what_it_did_or_could_do() {
    let steps = session(PRINTF).answer(&request("lower_printf, lower_frexp")).steps;
    assert_eq!(steps[0].counts.map(|counts| (counts.removed, counts.changed)), Some((1, 0)));
    assert_eq!((steps[1].applies, steps[1].counts), (true, None));
    assert_eq!(steps[2].idle.as_deref(), Some("found no frexp_sig or frexp_exp"));
    assert!(!steps[3].applies);
}

#[test]
fn one_step_can_be_viewed_alone() {
    let request = Request {
        view: View { step: Some(1), ..View::default() },
        ..request("lower_printf, lower_io, opt_dce")
    };
    let comparison = session(PRINTF).answer(&request).comparison.unwrap();
    assert!(
        comparison.before.text.contains("@deref_atomic")
            && !comparison.before.text.contains("@load_uniform")
    );
    assert_eq!(
        (comparison.counts.added, comparison.counts.removed, comparison.counts.changed),
        (1, 0, 1)
    );
}

#[test]
fn an_option_names_the_lines_that_it_changed() {
    let previous_steps = Some(request("lower_printf").steps);
    let request = Request { previous_steps, ..request("lower_printf(max_buffer_size=64)") };
    let comparison = session(PRINTF).answer(&request).comparison.unwrap();
    let lines: Vec<_> = comparison
        .option_effect
        .unwrap()
        .lines
        .iter()
        .map(|&line| comparison.after.text.lines().nth(line).unwrap())
        .collect();
    assert_eq!(squeeze(&lines.concat()), "32 %13 = load_const (0x00000030 = 48)\n");
}

#[test]
fn a_line_is_traced_to_its_origin_through_every_pass() {
    let mut session = session("32 %2 = amul %0, %1\n32 %3 = frexp_sig %2");
    let after = session
        .answer(&request("lower_frexp(exact=false), lower_amul"))
        .comparison
        .unwrap()
        .after
        .text;
    let made = session.explain(true, after.lines().position(|line| line.contains("iand")).unwrap());
    assert_eq!((&made.before, made.after.len()), (&vec![1], after.lines().count() - 1));
    assert_eq!((made.notes[0].pass, made.origin.unwrap().line), (Some("lower_frexp"), 2));
    assert_has(&made.notes[0].remark, &["keeps the sign and the mantissa"]);
    assert_eq!(session.explain(false, 1).after, made.after);
}

#[test]
fn the_reason_for_a_bound_names_the_bound_that_is_there() {
    for (options, bound, reason) in [
        ("max_buffer_size=8, unsigned_check", "(0x0)", "the bound is 0 and no offset"),
        ("max_buffer_size=64, unsigned_check", "(0x30)", "below 64 - 8 - 8 = 48"),
        (
            "max_buffer_size=8, unsigned_check=false",
            "8)",
            "= -8; the test is signed, so only offsets from 2³¹",
        ),
    ] {
        let mut session = session(PRINTF);
        let answer = session.answer(&request(&format!("lower_printf({options})")));
        let after = answer.comparison.unwrap().after.text;
        let test = after.lines().position(|line| line.contains("lt %") && line.contains(bound));
        assert_has(&session.explain(true, test.unwrap()).notes[0].remark, &[reason]);
    }
}

#[test]
fn a_wrong_option_is_reported_on_its_step() {
    let mut request = request("lower_printf");
    request.steps[0].options.insert("max_buffer_size".into(), "lots".into());
    let answer = session(PRINTF).answer(&request);
    assert_has(&answer.steps[0].problems[0].message, &["max_buffer_size must be", "`lots`"]);
    assert!(answer.comparison.is_none());
}

#[test]
fn places_count_as_an_editor_does() {
    let answer = session("💥 é\n32 %1 = fneg ?").answer(&request(""));
    assert_eq!(
        answer.problems[0].place.map(|place| (place.line, place.column, place.from, place.to)),
        Some((2, 14, 18, 19))
    );
    assert_eq!(answer.skipped, [0, 5]);
}

#[test]
fn a_shared_step_holds_only_its_two_states() {
    let mut log = session(&data("logs/print-23.3-printf-loop.log"));
    let view = View { shader: 9, against: Some(8), ..View::default() };
    let (input, shared_view) = log.shared_part(view).unwrap();
    let mut shared = session(&input);
    let labels = |session: &Session| {
        session.outline().shaders.into_iter().map(|shader| shader.label).collect::<Vec<_>>()
    };
    assert_eq!(labels(&shared), labels(&log)[8..10]);
    let marks = |session: &mut Session, view| {
        session.answer(&Request { view, ..Request::default() }).comparison.unwrap().after.marks
    };
    assert_eq!(marks(&mut shared, shared_view), marks(&mut log, view));
}

#[test]
fn ops_are_counted_by_either_name_and_not_in_types() {
    let session =
        session("32 %0 = deref_var &a (function_temp printf)\nvec1 32 ssa_1 = fne ssa_0, ssa_0");
    assert_eq!(["printf", "fne", "fneu"].map(|op| session.count_op(op, &[0])[0]), [0, 1, 1]);
}

#[test]
fn a_round_of_cleanup_can_be_viewed_alone() {
    let mut session = session(include_str!("../../www/examples/14-cleanup.nir"));
    let mut request = request("cleanup");
    let index = request.steps.iter().position(|step| step.on).unwrap();
    let parts = session.answer(&request).steps.swap_remove(index).parts;
    let part = parts.iter().position(|part| part.pass == "opt_cse").unwrap();

    (request.view.step, request.steps[index].part) = (Some(index), Some(part));
    let Counts { removed, changed, unchanged, .. } =
        session.answer(&request).comparison.unwrap().counts;
    assert_eq!(
        (removed + changed + unchanged, changed + unchanged),
        (parts[part].before, parts[part].after)
    );
    assert!(removed > 0 && parts[part].before < parts[0].before);
}

#[test]
fn a_history_runs_from_the_pasted_line_through_every_pass() {
    let text = include_str!("../../www/examples/13-alu-to-scalar.nir");
    let mut session = session(text);
    let after =
        session.answer(&request("lower_alu_to_scalar, cleanup")).comparison.unwrap().after.text;
    let explanation =
        session.explain(true, after.lines().position(|line| line.contains("= fmul")).unwrap());
    let passes: Vec<_> = explanation.notes.iter().filter_map(|note| note.pass).collect();
    assert_eq!(passes, ["lower_alu_to_scalar", "opt_copy_prop"]);
    assert!(
        text.lines().nth(explanation.origin.unwrap().line as usize - 1).unwrap().contains("fdot2")
    );
}

#[test]
fn passes_past_what_is_kept_are_run_again() {
    // Each pass changes the shader, so 110 copies of it are more than a session keeps.
    let padding: String = (2..40_000).map(|n| format!("32 %{n} = undefined\n")).collect();
    let mut session =
        session(&shader("", &format!("32 %0 = undefined\n32 %1 = fabs %0\n{padding}")));
    let rule = |from, to| format!("apply_rules(rules=\"(('{from}', a), ('{to}', a))\"),");
    let there_and_back = (rule("fabs", "fneg") + &rule("fneg", "fabs")).repeat(55);
    for op in ["fsin", "fcos"] {
        let answer = session.answer(&request(&(there_and_back.clone() + &rule("fabs", op))));
        let after = answer.comparison.unwrap().after.text;
        let line = after.lines().position(|line| line.contains(op)).unwrap();
        assert_eq!(session.explain(true, line).notes.len(), 111);
    }
}

#[test]
fn passes_that_undo_each_other_meet_a_limit() {
    let mut shader = read("32 %1 = fneg %0\n32 %2 = fabs %1");
    // Removed instructions stay in the arena, as these do.
    let removed = shader.code().next().unwrap().1.clone();
    shader.instrs.extend(std::iter::repeat_n(removed, 6_000_000));
    let failure = run_step(&Step::named("lower_frexp").unwrap(), &mut shader, || 0.0).unwrap_err();
    assert_has(&failure.to_string(), &["after lower_frexp", "6 million instructions"]);
}

#[test]
fn rules_are_not_copied_without_end() {
    let rules = format!("# {}\n(('fneg', a), a)", "x".repeat(20_000));
    let pipeline = |count| "apply_rules,".repeat(count).parse::<Pipeline>().unwrap();
    assert!(pipeline(10).use_rules(&rules).is_ok());
    assert_has(&pipeline(1000).use_rules(&rules).unwrap_err().to_string(), &["16 MiB"]);
}
