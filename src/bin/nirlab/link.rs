//! `nirlab link`

use crate::Job;
use crate::input::Input;
use crate::messages::{Failure, Outcome};
use nirlab::passes::Pipeline;
use nirlab::playground::{Problem, StepSetting, Work};
use nirlab::reproducer::View;
use std::io::{self, Write};
use std::process::ExitCode;

/// Where `npm start` serves the playground.
pub const DEFAULT_BASE: &str = "http://localhost:5173/";

pub fn link(job: &Job, base: &str, verbose: bool) -> Outcome {
    let input = Input::open(&job.input)?;
    let pipeline = input.pipeline(job.passes.as_deref())?;
    input.read(input.shader_index(job.shader), verbose)?;
    let link = work(&input, job, &pipeline).link(base);
    writeln!(
        io::stdout(),
        "{}",
        link.map_err(|message| Failure::input(&input.name, "", &Problem::error(message)))?
    )?;
    Ok(ExitCode::SUCCESS)
}

pub fn work(input: &Input, job: &Job, pipeline: &Pipeline) -> Work {
    let linked = input.linked.clone().unwrap_or_default();
    let view = View { shader: input.shader_index(job.shader), ..View::default() };
    let is_as_linked = input.linked.is_some() && job.passes.is_none() && job.shader.is_none();
    let (steps, view) = if is_as_linked {
        (linked.steps, linked.view)
    } else {
        (StepSetting::list(pipeline), view)
    };
    let (text, view) = input.session.shared_part(view);
    Work { input: text, steps, view, ..linked }
}
