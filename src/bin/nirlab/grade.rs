//! `nirlab grade`

use crate::compilers;
use crate::files::decode;
use crate::messages::{self, CANNOT_TELL, Ending, Failure};
use crate::output;
use nirlab::course::homework::{
    Content, Gradebook, HandIn, Homework, LessonText, Mark, Row, as_text,
};
use nirlab::playground::{Problem, TextRange};
use nirlab::source::Compiled;
use nirlab::text::Severity;
use rayon::prelude::*;
use std::error::Error;
use std::io::{self, Read, Write};
use std::{fs::File, path::Path, process::ExitCode};
use unicode_width::UnicodeWidthStr;

#[derive(clap::Args)]
pub struct GradeArguments {
    /// The lesson's Markdown file, or a link that has its answers
    lesson: String,
    /// Each a hand-in's file or link, a file with such links, or `-` for standard input
    #[arg(required = true, value_name = "HAND-IN")]
    hand_ins: Vec<String>,
    /// Print CSV instead of a table
    #[arg(long)]
    csv: bool,
}

pub fn grade(arguments: &GradeArguments, verbose: bool) -> Ending {
    let (lesson, homework) = read_lesson(&arguments.lesson)?;
    let hand_ins = arguments.hand_ins.par_iter().enumerate();
    let rows = hand_ins.flat_map(|(index, argument)| rows_of(argument, index + 1, &lesson));
    let book = Gradebook::new(&homework, rows.collect());
    report(&book, verbose);

    let mut out = output::buffered(io::stdout());
    if arguments.csv { book.write_csv(&mut out) } else { write_table(&book, &mut out) }?;
    out.flush()?;
    let mut marks = book.rows.iter().flat_map(|row| row.marks.iter().flatten());
    if book.rows.iter().any(|row| row.marks.is_none()) {
        Err(Failure::BadInput)
    } else if marks.any(|mark| matches!(mark, Mark::Undecided(_))) {
        Ok(CANNOT_TELL.into())
    } else {
        Ok(ExitCode::SUCCESS)
    }
}

fn read_lesson(argument: &str) -> Result<(LessonText, Homework), Failure> {
    let name = name_of(argument).unwrap_or("<link>");
    let text = read(argument, Content::Lesson).map_err(|error| Failure::about(name, error))?;
    if name_of(argument).is_none() && Content::of(&text).is_none() {
        return Err(Failure::about(name, "this is no link to a lesson"));
    }
    let lesson = LessonText::find(&text).map_err(|error| Failure::about(name, error))?;
    let homework = lesson.clone().read().map_err(|mistake| {
        let place = Some(TextRange::at(mistake.line, 1));
        Failure::within(
            name,
            &lesson.markdown,
            &Problem { place, ..Problem::error(mistake.message()) },
        )
    })?;
    homework.ensure_gradable().map_err(|error| Failure::about(name, error))?;
    Ok((lesson, homework))
}

/// A row for each hand-in that an argument holds. A link is known by its `number` among them.
fn rows_of(argument: &str, number: usize, lesson: &LessonText) -> Vec<Row> {
    let source = name_of(argument).map_or(format!("<link {number}>"), String::from);
    let text = match read(argument, Content::HandIn) {
        Ok(text) => text,
        Err(reason) => return vec![Row::refused(source, String::new(), reason)],
    };
    let parts = HandIn::split(&text);
    let source_of = |index: usize| match parts.len() {
        1 => source.clone(),
        _ => format!("{source}, link {}", index + 1),
    };
    let row = |(index, text): (usize, &&str)| Row::grade(source_of(index), text, lesson, &compile);
    parts.par_iter().enumerate().map(row).collect()
}

fn write_table(book: &Gradebook, out: &mut impl Write) -> io::Result<()> {
    let lines = book.table();
    let width_of = |column: usize| lines.iter().map(|cells| cells[column].width()).max();
    let widths: Vec<_> = (0..lines[0].len()).filter_map(width_of).collect();
    for cells in &lines {
        let pad =
            |(cell, width): (&String, &usize)| cell.clone() + &" ".repeat(width - cell.width() + 2);
        writeln!(out, "{}", cells.iter().zip(&widths).map(pad).collect::<String>().trim_end())?;
    }
    writeln!(out, "\n{}", book.legend().join("\n"))
}

/// A compiler that was stopped must not make an answer wrong.
fn compile(text: &str) -> Result<Option<Compiled>, Box<dyn Error>> {
    Ok(compilers::compile(text)?)
}

/// Says on standard error what was not graded, and why.
fn report(book: &Gradebook, verbose: bool) {
    for row in &book.rows {
        let say = |severity, message: &str| {
            messages::print(&as_text(&row.source), "", &Problem::new(severity, as_text(message)));
        };
        let Some(marks) = &row.marks else {
            say(Severity::Error, &row.notes.join("; "));
            continue;
        };
        for (task, mark) in book.tasks.iter().zip(marks) {
            let about = |reason| format!("step {}: {reason}", task.number);
            match mark {
                Mark::Undecided(reason) => say(Severity::Warning, &about(reason)),
                Mark::Wrong(reason) if verbose => say(Severity::Note, &about(reason)),
                _ => {}
            }
        }
    }
}

/// A link has no name.
fn name_of(argument: &str) -> Option<&str> {
    let looks_like_link = argument.contains("://") || Content::of(argument).is_some();
    match argument {
        "-" => Some("<stdin>"),
        _ if looks_like_link && !Path::new(argument).exists() => None,
        path => Some(path),
    }
}

/// A link as it is, or a file's text. No more of a file is read than its content may have.
fn read(argument: &str, content: Content) -> io::Result<String> {
    let source: Box<dyn Read> = match name_of(argument) {
        None => return Ok(argument.into()),
        Some(_) if argument == "-" => Box::new(io::stdin()),
        Some(path) => Box::new(File::open(path)?),
    };
    let ((limit, excess), mut bytes) = (content.limit(), Vec::new());
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Err(io::Error::other(excess));
    }
    Ok(decode(bytes))
}
