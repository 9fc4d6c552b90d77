//! `nirlab reduce`

use crate::case::Case;
use crate::flags::{Comparing, Definitions, SearchFlags};
use crate::input::clock;
use crate::messages::{self, Ending};
use crate::output;
use nirlab::reduce::{Goal, Reducer};
use std::io::{self, IsTerminal, Write};
use std::process::{Command, ExitCode, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(clap::Args)]
pub struct ReduceArguments {
    #[command(flatten)]
    comparing: Comparing,
    #[command(flatten)]
    keeping: Keeping,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    definitions: Definitions,
}

#[derive(clap::Args)]
#[group(multiple = false)]
struct Keeping {
    /// Keep this op in the result instead
    #[arg(long, value_name = "OP")]
    keep: Option<String>,
    /// Ask a shell command instead: it gets a file as its last argument, and exits 0 to keep it
    #[arg(long, value_name = "CMD")]
    test: Option<String>,
}

pub fn reduce(arguments: &ReduceArguments, verbose: bool) -> Ending {
    let ReduceArguments { comparing, keeping, search, definitions } = arguments;
    static IS_STOPPED: AtomicBool = AtomicBool::new(false);
    let mut case = Case::open(&comparing.job, comparing.other.as_deref(), verbose)?;
    definitions.give_to(&mut case.input.session)?;
    let subject = case.subject(&comparing.job)?;
    let goal = match (&keeping.keep, &keeping.test) {
        (Some(op), _) => Goal::Keeps(op.clone()),
        (_, Some(command)) => Goal::Passes(Box::new(|text| passes(command, text).unwrap_or(false))),
        (None, None) => {
            case.require_two_sides(&subject)?;
            Goal::CheckFails
        }
    };
    let original = subject.instruction_count();
    let check = case.check(search, &subject)?;
    let mut reducer = Reducer::new(subject, goal, check).map_err(|error| case.input.fail(error))?;

    // Without the handler, Ctrl-C just ends the program.
    let _ = ctrlc::set_handler(|| IS_STOPPED.store(true, Ordering::Relaxed));
    let progress = |reducer: &Reducer| {
        let (left, attempts) = (reducer.best().instruction_count(), reducer.attempts);
        format!("{original} to {left} instructions in {attempts} attempts")
    };
    let (is_watched, mut shown_at) = (io::stderr().is_terminal(), clock());
    while !IS_STOPPED.load(Ordering::Relaxed) && reducer.advance() {
        if is_watched && clock() > shown_at + 100.0 {
            shown_at = clock();
            let _ = write!(io::stderr(), "{}; Ctrl-C keeps this  \r", progress(&reducer));
        }
    }
    let ending = if IS_STOPPED.load(Ordering::Relaxed) { "stopped" } else { "reduced" };
    // On a terminal, spaces wipe out the rest of the line of progress.
    let padding = " ".repeat(if is_watched { 12 } else { 0 });
    messages::say(&format!("{ending} from {}{padding}", progress(&reducer)));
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
