//! `nirlab opt`

use crate::diff::write_diff;
use crate::input::{Input, clock};
use crate::lowering::{failed, warn_of};
use crate::messages::{self, Ending, Failure};
use crate::{flags::Job, output};
use nirlab::diff::{Changes, LineDiff, Matching};
use nirlab::ir::Shader;
use nirlab::playground::run_step;
use nirlab::text::{Severity, TextForm, print, print_plain, renumber};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct OptArguments {
    #[command(flatten)]
    job: Job,
    /// Print the shader after every pass
    #[arg(long)]
    print_after_all: bool,
    /// Print the changes instead of the shader
    #[arg(long)]
    diff: bool,
    /// Print the plain form, which is for reading and cannot be read back
    #[arg(long)]
    plain: bool,
    /// Number the values in order, as Mesa does
    #[arg(long)]
    renumber: bool,
    /// Write each stage's name, milliseconds and instruction count to standard error
    #[arg(long)]
    stats: bool,
}

pub fn opt(arguments: &OptArguments, verbose: bool) -> Ending {
    let job = &arguments.job;
    let input = Input::open_for(job, &job.input)?;
    let pipeline = input.pipeline_for(job)?;
    let stat = |name: &str, millis: f64, shader: &Shader| {
        if arguments.stats {
            messages::say(&format!("{name}\t{millis:.3}\t{}", shader.instruction_count()));
        }
    };
    let start = clock();
    let read = if pipeline.0.is_empty() { Input::read_as_written } else { Input::read };
    let mut shader = read(&input, input.shader_index(job.shader), verbose)?;
    stat("read", input.index_millis + clock() - start, &shader);

    let mut earlier = arguments.diff.then(|| shader.clone());
    let (mut validate_millis, mut print_millis) = (0.0, 0.0);
    for step in &pipeline.0 {
        let run = run_step(step, &mut shader, clock)
            .map_err(|failure| failed(&input, job, &pipeline, &failure))?;
        stat(step.pass.name, run.pass_millis, &shader);
        validate_millis += run.validate_millis;
        warn_of(&input, step, &run);
        if let Some(note) =
            run.idle_reason(step).or(run.journal.summary).filter(|_| !arguments.stats)
        {
            input.say(Severity::Note, format!("{}: {note}", step.pass.name));
        }
        if arguments.print_after_all {
            output::print(format!("// dump: {}\n", step.pass.name))?;
            print_millis += show(&mut shader, &mut earlier, arguments)?;
        }
    }
    if !arguments.print_after_all || pipeline.0.is_empty() {
        print_millis += show(&mut shader, &mut earlier, arguments)?;
    }
    stat("validate", validate_millis, &shader);
    stat("print", print_millis, &shader);
    Ok(ExitCode::SUCCESS)
}

/// Prints the shader, or how it differs from when it was last shown. Returns the time to format it.
fn show(
    shader: &mut Shader,
    earlier: &mut Option<Shader>,
    arguments: &OptArguments,
) -> Result<f64, Failure> {
    let start = clock();
    if arguments.renumber {
        earlier.iter_mut().chain([&mut *shader]).for_each(renumber);
    }
    let Some(earlier) = earlier else {
        let text = if arguments.plain { print_plain(shader) } else { print(shader).text };
        let millis = clock() - start;
        output::print(text)?;
        return Ok(millis);
    };
    let form = if arguments.plain { TextForm::Plain } else { TextForm::Mesa };
    write_diff(&LineDiff::new(&Changes::new(earlier, shader, &Matching::by_id(earlier)), form))?;
    earlier.clone_from(shader);
    Ok(clock() - start)
}
