//! `reduce` and `report`.

use crate::commands::{Outcome, lower, work};
use crate::input::{Input, clock};
use crate::report::{self, Failure};
use crate::{Effort, Job, Keeping};
use nirlab::playground::Problem;
use nirlab::reduce::{Goal, Reducer};
use nirlab::text::Severity;
use std::io::{self, IsTerminal, Write};
use std::process::{Command, ExitCode, Stdio};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

pub fn reduce(job: &Job, keeping: &Keeping, effort: &Effort, verbose: bool) -> Outcome {
    static IS_STOPPED: AtomicBool = AtomicBool::new(false);
    let input = Input::open(&job.input)?;
    let pipeline = input.pipeline(job.passes.as_deref())?;
    let shader = Rc::new(input.read(input.shader_index(job.shader), verbose)?);
    lower(&input, job, &pipeline, &shader)?;
    let goal = match (&keeping.keep, &keeping.test) {
        (Some(op), _) => Goal::Keeps(op.clone()),
        (_, Some(command)) => Goal::Passes(Box::new(|text| passes(command, text).unwrap_or(false))),
        (None, None) => Goal::CheckFails,
    };
    let original = shader.instruction_count();
    let mut reducer = Reducer::new(shader, pipeline, goal, effort.check()?)
        .map_err(|message| Failure::input(&input.name, "", &Problem::error(message)))?;

    // Without the handler, Ctrl-C just ends the program.
    let _ = ctrlc::set_handler(|| IS_STOPPED.store(true, Ordering::Relaxed));
    let progress = |reducer: &Reducer| {
        format!(
            "{original} to {} instructions in {} attempts",
            reducer.best().instruction_count(),
            reducer.attempts
        )
    };
    let (is_watched, mut shown_at) = (io::stderr().is_terminal(), clock());
    while !IS_STOPPED.load(Ordering::Relaxed) && reducer.advance() {
        if is_watched && clock() > shown_at + 100.0 {
            shown_at = clock();
            let _ = write!(io::stderr(), "{}; Ctrl-C keeps this  \r", progress(&reducer));
        }
    }
    let ending = if IS_STOPPED.load(Ordering::Relaxed) { "stopped" } else { "reduced" };
    report::say(&format!(
        "{ending} from {}{}",
        progress(&reducer),
        if is_watched { " ".repeat(12) } else { String::new() }
    ));
    io::stdout().write_all(reducer.reproducer().as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

/// Runs a shell command with the path of a candidate as one more argument.
fn passes(command: &str, text: &str) -> io::Result<bool> {
    let mut file = tempfile::Builder::new().suffix(".nir").tempfile()?;
    file.write_all(text.as_bytes())?;
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{command} \"$1\""), "sh"]).arg(file.path());
    Ok(shell.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status()?.success())
}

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
