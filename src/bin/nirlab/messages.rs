//! Messages on standard error, and exit statuses.

use anstyle::{AnsiColor, Style};
use nirlab::playground::{Place, Problem};
use nirlab::text::Severity;
use std::io::{self, Write};
use std::process::ExitCode;

pub type Outcome = Result<ExitCode, Failure>;

pub const DIFFERS: u8 = 1;
pub const CANNOT_TELL: u8 = 3;

/// Why a command stopped. Apart from a failed write, its message has been printed.
pub enum Failure {
    BadInput,
    Bug,
    Write(io::Error),
}

impl Failure {
    pub fn input(name: &str, text: &str, problem: &Problem) -> Self {
        print(name, text, problem);
        Self::BadInput
    }

    pub fn exit(self) -> ExitCode {
        match self {
            Self::BadInput => 2.into(),
            Self::Bug => 70.into(),
            // The reader, such as `head`, has all that it wants.
            Self::Write(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
            Self::Write(error) => Self::input("<stdout>", "", &Problem::error(error)).exit(),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Write(error)
    }
}

/// `FILE:LINE:COLUMN: error: cause`, then the line with a mark under the place.
pub fn print(name: &str, text: &str, problem: &Problem) {
    let (word, colour) = match problem.severity {
        Severity::Error => ("error", AnsiColor::Red),
        Severity::Warning => ("warning", AnsiColor::Yellow),
        Severity::Note => ("note", AnsiColor::Cyan),
    };
    let style = Style::new().bold().fg_color(Some(colour.into()));
    let position =
        problem.place.map_or(String::new(), |place| format!(":{}:{}", place.line, place.column));
    let mut message = format!(
        "{}{position}: {style}{word}{style:#}: {}",
        printable(name),
        printable(&problem.message)
    );
    if let Some((line, marks)) = problem.place.and_then(|place| snippet(text, place)) {
        message += &format!("\n    {line}\n    {style}{marks}{style:#}");
    }
    say(&message);
}

pub fn say(message: &str) {
    // With standard error gone, there is nowhere to complain about it.
    let _ = writeln!(anstream::stderr(), "{message}");
}

/// The line, clipped around the place, and the marks to go under it.
fn snippet(text: &str, place: Place) -> Option<(String, String)> {
    const BEFORE: usize = 60;
    const WIDTH: usize = 110;
    let line = text.lines().flat_map(|line| line.split('\r')).nth(place.line as usize - 1)?;
    let column = place.column as usize - 1;
    let hidden = column.saturating_sub(BEFORE);
    let mut rest = line.chars().skip(hidden);
    let shown: String = rest.by_ref().take(WIDTH).collect();
    let dots = |is_clipped| if is_clipped { "…" } else { "" };
    let indent = column - hidden + usize::from(hidden > 0);
    let length = ((place.to - place.from) as usize)
        .min(shown.chars().count().saturating_sub(column - hidden));
    let line = format!("{}{}{}", dots(hidden > 0), printable(&shown), dots(rest.next().is_some()));
    Some((line, " ".repeat(indent) + &"^".repeat(length.max(1))))
}

/// A paste must not be able to steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
