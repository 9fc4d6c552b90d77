//! Runs the passes for a command, and says what they have to say.

use crate::input::{Input, clock};
use crate::messages::{self, Failure};
use crate::{DEFAULT_BASE, Job};
use nirlab::ir::Shader;
use nirlab::passes::{Pipeline, Step};
use nirlab::playground::{Problem, StepFailure, StepRun, StepSetting, Work, run_step};
use nirlab::reproducer::View;
use nirlab::text::Severity;

/// The shader after the passes. Their warnings are printed.
pub fn lower(
    input: &Input,
    job: &Job,
    pipeline: &Pipeline,
    shader: &Shader,
) -> Result<Shader, Failure> {
    let mut shader = shader.clone();
    for step in &pipeline.0 {
        let run = run_step(step, &mut shader, clock)
            .map_err(|failure| failed(input, job, pipeline, &failure))?;
        report_run(input, step, &run, true);
    }
    Ok(shader)
}

pub fn report_run(input: &Input, step: &Step, run: &StepRun, is_quiet: bool) {
    let mut problems = Problem::from_journal(input.session.text(), &run.journal);
    let idle = run.idle_reason(step).filter(|_| !is_quiet);
    problems.extend(idle.map(|message| Problem { severity: Severity::Note, message, place: None }));
    problems
        .iter_mut()
        .for_each(|problem| problem.message.insert_str(0, &format!("{}: ", step.pass.name)));
    input.report(&problems);
}

pub fn failed(input: &Input, job: &Job, pipeline: &Pipeline, failure: &StepFailure) -> Failure {
    input.report([&Problem::error(failure)]);
    if matches!(failure, StepFailure::Limit(..)) {
        return Failure::BadInput;
    }
    let view = View { shader: input.shader_index(job.shader), ..View::default() };
    work(input, job, pipeline, view).link(DEFAULT_BASE).iter().for_each(|link| messages::say(link));
    Failure::Bug
}

/// The job as the page would hold it. If the input is a link that no flag overrides, its own view stays.
pub fn work(input: &Input, job: &Job, pipeline: &Pipeline, view: View) -> Work {
    let linked = input.linked.clone().unwrap_or_default();
    let is_as_linked = input.linked.is_some() && job.changes_nothing();
    let (steps, view) = if is_as_linked {
        (linked.steps, linked.view)
    } else {
        (StepSetting::list(pipeline), view)
    };
    Work { input: input.session.text().into(), steps, view, ..linked }
}
