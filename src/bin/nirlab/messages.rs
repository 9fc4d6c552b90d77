//! Messages on standard error, and exit statuses.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use nirlab::playground::{Problem, TextRange};
use nirlab::source::included_file_at;
use nirlab::text::Severity;
use std::io::{self, Write};
use std::process::ExitCode;

pub type Ending = Result<ExitCode, Failure>;

pub const DIFFERS: u8 = 1;
pub const CANNOT_TELL: u8 = 3;

/// Why a command stopped. Apart from a failed write, its message has been printed.
pub enum Failure {
    BadInput,
    Bug,
    Write(io::Error),
}

impl Failure {
    /// Prints what is wrong with a file as a whole.
    pub fn about(name: &str, error: impl ToString) -> Self {
        Self::within(name, "", &Problem::error(error))
    }

    /// Prints a problem, with its line of the file's text.
    pub fn within(name: &str, text: &str, problem: &Problem) -> Self {
        print(name, text, problem);
        Self::BadInput
    }

    pub fn exit(self) -> ExitCode {
        match self {
            Self::BadInput => 2.into(),
            Self::Bug => 70.into(),
            Self::Write(error) => Self::about("<stdout>", error).exit(),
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
    let (word, colour, level) = match problem.severity {
        Severity::Error => ("error", AnsiColor::Red, Level::ERROR),
        Severity::Warning => ("warning", AnsiColor::Yellow, Level::WARNING),
        Severity::Note => ("note", AnsiColor::Cyan, Level::NOTE),
    };
    let style = Style::new().bold().fg_color(Some(colour.into()));
    let line = problem.place.map_or(0, |place| place.line);
    let (name, line) = included_file_at(text, line).unwrap_or((name, line));
    let position = problem.place.map_or(String::new(), |place| format!(":{line}:{}", place.column));
    let mut message = format!(
        "{}{position}: {style}{word}{style:#}: {}",
        printable(name),
        printable(&problem.message)
    );
    if let Some(snippet) = problem.place.and_then(|place| snippet(text, place, line, level)) {
        message += &format!("\n{snippet}");
    }
    say(&message);
}

pub fn say(message: &str) {
    // With standard error gone, there is nowhere to complain about it.
    let _ = writeln!(anstream::stderr(), "{message}");
}

/// The line, clipped around the place, with marks under it. `number` is the one that it has in its own file.
fn snippet(text: &str, place: TextRange, number: u32, level: Level) -> Option<String> {
    const WIDTH: usize = 120;
    let line = text.lines().flat_map(|line| line.split('\r')).nth(place.line as usize - 1)?;
    let (column, length) = (place.column as usize - 1, (place.to - place.from) as usize);
    // A line can have megabytes, so the renderer gets only a little more than it can show.
    let hidden = column.saturating_sub(2 * WIDTH);
    let line = printable(&line.chars().skip(hidden).take(4 * WIDTH).collect::<String>());
    let offset = |column| line.char_indices().nth(column - hidden).map_or(line.len(), |(at, _)| at);
    let mark = AnnotationKind::Primary.span(offset(column)..offset(column + length.min(WIDTH / 2)));
    let snippet = Snippet::source(&line).line_start(number as usize).annotation(mark);
    Some(Renderer::styled().term_width(WIDTH).render(&[Group::with_level(level).element(snippet)]))
}

/// A paste must not be able to steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
