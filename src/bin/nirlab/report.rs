//! `nirlab report`

use crate::input::Input;
use crate::link::work;
use crate::lowering::lower;
use crate::messages::{Failure, Outcome};
use crate::{Effort, Job};
use nirlab::playground::Problem;
use nirlab::text::Severity;
use std::io::{self, Write};
use std::process::ExitCode;

pub fn report(
    job: &Job,
    base: &str,
    note: Option<String>,
    effort: &Effort,
    verbose: bool,
) -> Outcome {
    let mut input = Input::open(&job.input)?;
    let pipeline = input.pipeline(job.passes.as_deref())?;
    let mut work = work(&input, job, &pipeline);
    lower(&input, job, &pipeline, &input.read(input.shader_index(job.shader), verbose)?)?;
    work.note = note.unwrap_or(work.note);
    input.session.load(std::mem::take(&mut work.input), |_| {});

    let fail = |message| Failure::input(&input.name, "", &Problem::error(message));
    let subject = input.session.subject(&work.steps, work.view).map_err(fail)?;
    let verdict = subject.checker(effort.check()?).finish();
    let written = input.session.report(&work, Some(&verdict), base).map_err(fail)?;
    if let Some(reason) = written.no_link {
        let message = format!(
            "the link is too long, and is left out: {reason}. Try `nirlab reduce`, or attach the input as a reproducer file"
        );
        input.report([&Problem { severity: Severity::Warning, message, place: None }]);
    }
    io::stdout().write_all(written.markdown.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
