//! Runs the passes for a command, and says what they have to say.

use crate::flags::{DEFAULT_BASE, Job};
use crate::input::{Input, clock};
use crate::messages::{self, Failure};
use nirlab::ir::Shader;
use nirlab::passes::{Pipeline, Step};
use nirlab::playground::{Problem, StepFailure, StepRun, StepSetting, Work, run_step};
use nirlab::reproducer::View;

/// The shader after the passes.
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
        warn_of(input, step, &run);
    }
    Ok(shader)
}

pub fn warn_of(input: &Input, step: &Step, run: &StepRun) {
    for mut problem in Problem::from_journal(input.session.text(), &run.journal) {
        problem.message = format!("{}: {}", step.pass.name, problem.message);
        input.report([&problem]);
    }
}

/// A bug in a pass comes with a link to report it with.
pub fn failed(input: &Input, job: &Job, pipeline: &Pipeline, failure: &StepFailure) -> Failure {
    let refusal = input.fail(failure);
    if !matches!(failure, StepFailure::Bug(..)) {
        return refusal;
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
