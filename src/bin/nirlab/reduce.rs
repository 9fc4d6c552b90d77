//! `nirlab reduce`

use crate::input::{Input, clock};
use crate::lowering::lower;
use crate::messages::{self, Failure, Outcome};
use crate::{Effort, Job, Keeping};
use nirlab::playground::Problem;
use nirlab::reduce::{Goal, Reducer};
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
    messages::say(&format!(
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
