//! What each command does.

use crate::input::{Input, clock};
use crate::report::{self, Failure, printable};
use crate::{Job, OptOutput, ShaderNumber};
use anstyle::{AnsiColor, Style};
use nirlab::diff::{Change, Counts, LineDiff};
use nirlab::ir::Shader;
use nirlab::passes::{Pipeline, Step};
use nirlab::playground::{Problem, StepFailure, StepRun, StepSetting, Work, run_step};
use nirlab::reproducer::{View, unified};
use nirlab::text::{Severity, print, renumber};
use serde_json::json;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

pub type Outcome = Result<ExitCode, Failure>;

/// Where `npm start` serves the playground.
pub const DEFAULT_BASE: &str = "http://localhost:5173/";

pub fn opt(job: &Job, output: &OptOutput, verbose: bool) -> Outcome {
    let input = Input::open(&job.input)?;
    let pipeline = input.pipeline(job.passes.as_deref())?;
    let stat = |name: &str, millis: f64, shader: &Shader| {
        if output.stats {
            report::say(&format!("{name}\t{millis:.3}\t{}", shader.instruction_count()));
        }
    };
    let start = clock();
    let mut shader = input.read(input.shader_index(job.shader), verbose)?;
    stat("read", input.index_millis + clock() - start, &shader);

    let mut earlier = output.diff.then(|| shader.clone());
    let (mut validate_millis, mut print_millis) = (0.0, 0.0);
    for step in &pipeline.0 {
        let run = run_step(step, &mut shader, clock)
            .map_err(|failure| failed(&input, job, &pipeline, &failure))?;
        stat(step.pass.name, run.pass_millis, &shader);
        validate_millis += run.validate_millis;
        report_run(&input, step, &run, output.stats);
        if output.print_after_all {
            writeln!(io::stdout(), "// dump: {}", step.pass.name)?;
            print_millis += show(&mut shader, &mut earlier, output)?;
        }
    }
    if !output.print_after_all || pipeline.0.is_empty() {
        print_millis += show(&mut shader, &mut earlier, output)?;
    }
    stat("validate", validate_millis, &shader);
    stat("print", print_millis, &shader);
    Ok(ExitCode::SUCCESS)
}

/// Prints the shader, or how it differs from when it was last shown. Returns the time to format it.
fn show(
    shader: &mut Shader,
    earlier: &mut Option<Shader>,
    output: &OptOutput,
) -> Result<f64, Failure> {
    let start = clock();
    if output.renumber {
        earlier.iter_mut().chain([&mut *shader]).for_each(renumber);
    }
    let Some(earlier) = earlier else {
        let text = print(shader).text;
        let millis = clock() - start;
        io::stdout().write_all(text.as_bytes())?;
        return Ok(millis);
    };
    write_diff(&LineDiff::of_passes(earlier, shader))?;
    earlier.clone_from(shader);
    Ok(clock() - start)
}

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

fn report_run(input: &Input, step: &Step, run: &StepRun, is_quiet: bool) {
    let mut problems = Problem::from_journal(input.session.text(), &run.journal);
    let idle = run.idle_reason(step).filter(|_| !is_quiet);
    problems.extend(idle.map(|message| Problem { severity: Severity::Note, message, place: None }));
    problems
        .iter_mut()
        .for_each(|problem| problem.message.insert_str(0, &format!("{}: ", step.pass.name)));
    input.report(&problems);
}

fn failed(input: &Input, job: &Job, pipeline: &Pipeline, failure: &StepFailure) -> Failure {
    input.report([&Problem::error(failure)]);
    if matches!(failure, StepFailure::Limit(..)) {
        return Failure::BadInput;
    }
    work(input, job, pipeline).link(DEFAULT_BASE).iter().for_each(|link| report::say(link));
    Failure::Bug
}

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

pub fn list(argument: &str, as_json: bool) -> Outcome {
    let input = Input::open(argument)?;
    let shaders = input.session.outline().shaders;
    if let Some(refused) = input.session.refused_shader() {
        input.read(refused, false)?;
    }
    let mut out = BufWriter::new(io::stdout().lock());
    if as_json {
        let entries = shaders.iter().map(
            |shader| json!({ "line": shader.line, "stage": shader.stage, "label": shader.label }),
        );
        for (index, entry) in entries.enumerate() {
            write!(out, "{}{entry}", if index == 0 { "[\n  " } else { ",\n  " })?;
        }
        writeln!(out, "\n]")?;
    } else {
        writeln!(out, "shader      line  instructions  stage      label")?;
        for (number, shader) in (1..).zip(&shaders) {
            let stage = shader
                .stage
                .as_deref()
                .unwrap_or("-")
                .trim_start_matches("MESA_SHADER_")
                .to_lowercase();
            let label = shader.label.as_deref().unwrap_or("-");
            let row = format!(
                "{number:6}  {:8}  {:12}  {stage:9}  {label}",
                shader.line, shader.instructions
            );
            writeln!(out, "{}", printable(&row))?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

pub fn diff(
    a: &str,
    b: Option<&str>,
    shader: Option<ShaderNumber>,
    as_json: bool,
    verbose: bool,
) -> Outcome {
    let first = Input::open(a)?;
    let index = first.shader_index(shader);
    let shader_of_first = first.read(index, verbose)?;
    let (before, after) = match b {
        Some(b) => {
            let second = Input::open(b)?;
            (shader_of_first, second.read(second.shader_index(shader), verbose)?)
        }
        None => {
            let linked = first
                .linked
                .as_ref()
                .and_then(|work| work.view.against)
                .filter(|_| shader.is_none());
            let previous = linked.or_else(|| first.session.outline().shaders.get(index)?.previous).ok_or_else(|| {
                let message = format!("shader {} has no previous state here; name a second input, or a later shader with --shader", index + 1);
                Failure::input(&first.name, "", &Problem::error(message))
            })?;
            (first.read(previous, verbose)?, shader_of_first)
        }
    };
    let diff = LineDiff::of_dumps(&before, &after);
    if as_json {
        let Counts { added, removed, changed, moved, unchanged } = diff.counts;
        let counts = json!({ "added": added, "removed": removed, "changed": changed + moved, "unchanged": unchanged });
        writeln!(io::stdout(), "{counts}")?;
    } else {
        write_diff(&diff)?;
    }
    Ok(ExitCode::from(u8::from(!diff.is_empty())))
}

fn write_diff(diff: &LineDiff) -> io::Result<()> {
    let mut text = Vec::new();
    for line in unified::lines(diff) {
        let style = match line.change {
            None => AnsiColor::Cyan.on_default(),
            Some(Change::Moved) => AnsiColor::Blue.on_default(),
            Some(Change::Added) => AnsiColor::Green.on_default(),
            Some(Change::Removed) => AnsiColor::Red.on_default(),
            Some(_) => Style::new(),
        };
        writeln!(text, "{style}{}{style:#}", line.text)?;
    }
    anstream::stdout().write_all(&text)
}
