//! Runs the passes for a command, and says what they have to say.

use crate::Job;
use crate::input::{Input, clock};
use crate::link::{DEFAULT_BASE, work};
use crate::messages::{self, Failure};
use nirlab::ir::Shader;
use nirlab::passes::{Pipeline, Step};
use nirlab::playground::{Problem, StepFailure, StepRun, run_step};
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
    work(input, job, pipeline).link(DEFAULT_BASE).iter().for_each(|link| messages::say(link));
    Failure::Bug
}
