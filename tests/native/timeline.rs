//! What the timeline learns of each state, and of a pinned value.

use crate::support::*;
use nirlab::playground::running::{RunRequest, Workbench};
use nirlab::playground::{Request, Session, StepSetting};
use nirlab::reproducer::View;

const LOOP: &str = include_str!("../../www/examples/10-vars-to-ssa.nir");
const TO_REGISTERS: &str = "lower_vars_to_ssa, lower_frexp, opt_dce, convert_from_ssa";

fn workbench(text: &str) -> Workbench {
    let mut workbench = Workbench::new(|| 0.0);
    workbench.load(text.into());
    workbench
}

fn request(pipeline: &str, step: Option<usize>) -> Request {
    let pipeline: nirlab::passes::Pipeline = pipeline.parse().unwrap();
    let steps = pipeline.0.iter().map(|step| StepSetting::new(step, true)).collect();
    Request { steps, view: View { step, ..View::default() }, previous_steps: None }
}

fn live_values(code: &str) -> usize {
    workbench(&shader("", code)).cost(&request("", None), "").unwrap().live_values.unwrap()
}

#[test]
fn a_value_is_live_only_on_the_paths_to_its_uses() {
    let start =
        "32 %0 = load_const (0)\n32 %1 = @load_ssbo (%0, %0)\n32 %2 = ineg %1\n1 %3 = ieq %1, %0";
    let busy = "32 %4 = inot %1\n32 %5 = iabs %1\n32 %6 = iadd %4, %5\n32 %7 = iadd %6, %1\n@store_ssbo (%7, %0, %0)";
    let last_use = "@store_ssbo (%2, %0, %0)";
    assert_eq!(live_values(&format!("{start}\nif %3 {{\n{busy}\n}} else {{\n{last_use}\n}}")), 3);
    assert_eq!(live_values(&format!("{start}\nif %3 {{\n{busy}\n}}\n{last_use}")), 4);
    // The next round needs it again.
    let rounds = format!("{start}\nloop {{\n{last_use}\nif %3 {{\nbreak\n}}\n{busy}\n}}");
    assert_eq!(live_values(&rounds), 5);
}

#[test]
fn a_state_costs_the_steps_that_the_stepper_takes() {
    let mut workbench = workbench(LOOP);
    let cost = |pipeline| workbench.cost(&request(pipeline, None), "").unwrap().steps.unwrap();
    let [input, in_ssa, clean] =
        ["", "lower_vars_to_ssa", "lower_vars_to_ssa, lower_frexp, opt_dce"].map(cost);
    assert!(input > in_ssa && in_ssa > clean);
    for (step, sides) in [(0, (input, in_ssa)), (2, (in_ssa, clean))] {
        let Request { steps, view, .. } = request(TO_REGISTERS, Some(step));
        let run = workbench.run(&RunRequest { steps, view, ..RunRequest::default() }).unwrap();
        assert_eq!((run.before.steps, run.after.steps), sides);
    }
}

#[test]
fn a_run_that_never_ends_has_no_count() {
    let cost = workbench(&shader("", "loop {\n32 %0 = undefined\n}")).cost(&request("", None), "");
    assert_eq!(cost.unwrap().steps, None);
}

#[test]
fn a_pinned_value_is_followed_from_its_variable_to_its_register() {
    let mut session = Session::of(LOOP, None);
    let in_ssa = session.answer(&request(TO_REGISTERS, Some(0))).comparison.unwrap().after.text;
    let phi = in_ssa.lines().position(|line| line.contains("= phi")).unwrap();
    let value = session.explain(true, phi).value.unwrap();

    let last_step = request(TO_REGISTERS, Some(3));
    let pinned = workbench(LOOP).follow(&last_step, value).unwrap();
    let history: Vec<_> = pinned.history.iter().map(|it| (it.step, &*it.form)).collect();
    assert_eq!(history, [(None, "variable"), (Some(0), "phi"), (Some(3), "register")]);
    assert_eq!(pinned.name, "n");

    let result = session.answer(&last_step).comparison.unwrap().after.text;
    let lit: String = pinned.after.iter().map(|&line| result.lines().nth(line).unwrap()).collect();
    assert_has(&lit, &["@decl_reg", "@store_reg", "@load_reg", "ushr"]);
    assert!(!lit.contains("uge") && !lit.contains("@store_ssbo"));
    assert_eq!(
        workbench(LOOP).follow(&request("", None), pinned.lasting.unwrap()).unwrap().name,
        "n"
    );
    assert!(workbench(LOOP).follow(&last_step, 9999).is_err());
}
