//! `nirlab reduce`

use crate::case::Case;
use crate::input::clock;
use crate::messages::{self, Outcome};
use crate::{Comparing, Effort, Keeping, output};
use nirlab::reduce::{Goal, Reducer};
use std::io::{self, IsTerminal, Write};
use std::process::{Command, ExitCode, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

pub fn reduce(
    Comparing { job, other }: &Comparing,
    keeping: &Keeping,
    effort: &Effort,
    verbose: bool,
) -> Outcome {
    static IS_STOPPED: AtomicBool = AtomicBool::new(false);
    let case = Case::to_share(job, other.as_deref(), verbose)?;
    let subject = case.subject(job)?;
    let goal = match (&keeping.keep, &keeping.test) {
        (Some(op), _) => Goal::Keeps(op.clone()),
        (_, Some(command)) => Goal::Passes(Box::new(|text| passes(command, text).unwrap_or(false))),
        (None, None) => {
            case.require_two_sides(&subject)?;
            Goal::CheckFails
        }
    };
    let original = subject.instruction_count();
    let mut reducer =
        Reducer::new(subject, goal, effort.check()?).map_err(|message| case.fail(message))?;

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
    output::print(reducer.reproducer())?;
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
