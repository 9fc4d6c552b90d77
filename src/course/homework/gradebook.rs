//! The marks of a class, as cells or as CSV. Students write the names, so each must stay text.

use super::{Compile, HandIn, Homework, HomeworkError, LessonText, Mark};
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::{collections::HashMap, fmt::Display};

pub struct Gradebook {
    pub tasks: Vec<Task>,
    pub rows: Vec<Row>,
}

pub struct Task {
    /// The number of its step, from 1.
    pub number: usize,
    title: String,
    kind: &'static str,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Row {
    /// The file or link that it came from.
    pub source: String,
    pub name: String,
    /// Missing if the hand-in could not be graded. The notes then say why.
    pub marks: Option<Vec<Mark>>,
    pub notes: Vec<String>,
}

impl Row {
    /// `text` is a hand-in's file or link.
    pub fn grade(source: String, text: &str, lesson: &LessonText, compiler: Compile) -> Self {
        let hand_in = match HandIn::read(text) {
            Ok(hand_in) => hand_in,
            Err(reason) => return Self::refused(source, String::new(), reason),
        };
        let homework = lesson.as_seen_by(&hand_in).read().map_err(HomeworkError::from);
        match homework.and_then(|homework| homework.grade(&hand_in, compiler)) {
            Ok(it) => Self { source, name: hand_in.name, marks: Some(it.marks), notes: it.notes },
            Err(reason) => Self::refused(source, hand_in.name, reason),
        }
    }

    pub fn refused(source: String, name: String, reason: impl Display) -> Self {
        Self { source, name, marks: None, notes: vec![format!("not graded: {reason}")] }
    }
}

impl Gradebook {
    pub fn new(homework: &Homework, mut rows: Vec<Row>) -> Self {
        let mut first_sources = HashMap::new();
        for row in rows.iter_mut().filter(|row| row.marks.is_some()) {
            match first_sources.get(row.name.trim()) {
                Some(first) => row.notes.push(format!("the same name is in {first}")),
                None => drop(first_sources.insert(row.name.trim().to_owned(), row.source.clone())),
            }
        }
        let tasks = homework.tasks().map(|(index, step)| Task {
            number: index + 1,
            title: step.title.clone(),
            kind: if step.exercise.is_some() { "exercise" } else { "prediction" },
        });
        Self { tasks: tasks.collect(), rows }
    }

    /// The headings, and then a line for each row.
    pub fn table(&self) -> Vec<Vec<String>> {
        self.cells(|task| format!("Step {}", task.number))
    }

    /// What each step of the table is.
    pub fn legend(&self) -> Vec<String> {
        self.tasks.iter().map(|task| as_text(&task.heading())).collect()
    }

    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        // Quotes also keep a cell whole for a spreadsheet that splits at semicolons.
        let mut writer =
            csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(out);
        for cells in self.cells(Task::heading) {
            writer.write_record(cells.into_iter().map(no_formula))?;
        }
        writer.flush()
    }

    fn cells(&self, heading: fn(&Task) -> String) -> Vec<Vec<String>> {
        let headings = ["Name", "Right", "Of"].map(String::from).into_iter();
        let headings = headings.chain(self.tasks.iter().map(heading));
        let headings = headings.chain(["Hand-in", "Note"].map(String::from)).collect();
        let lines = std::iter::once(headings).chain(self.rows.iter().map(|row| self.cells_of(row)));
        lines.map(|cells| cells.iter().map(|cell| as_text(cell)).collect()).collect()
    }

    fn cells_of(&self, Row { source, name, marks, notes }: &Row) -> Vec<String> {
        let mut cells = vec![name.clone()];
        if let Some(marks) = marks {
            let right = marks.iter().filter(|&mark| *mark == Mark::Right).count();
            cells.extend([right, marks.len()].map(|count| count.to_string()));
            cells.extend(marks.iter().map(|mark| <&str>::from(mark).into()));
        }
        cells.resize(3 + self.tasks.len(), String::new());
        cells.extend([source.clone(), notes.join("; ")]);
        cells
    }
}

impl Task {
    fn heading(&self) -> String {
        format!("Step {}: {} ({})", self.number, self.title, self.kind)
    }
}

/// Spells out what would steer a terminal, break a line or turn the direction of writing.
pub fn as_text(text: &str) -> String {
    let spell = |sign: char| match sign {
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            sign.escape_unicode().to_string()
        }
        _ if sign.is_control() => sign.escape_default().to_string(),
        _ => sign.to_string(),
    };
    text.chars().map(spell).collect()
}

/// A spreadsheet computes a cell that starts so, quoted or not.
fn no_formula(cell: String) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{cell}") } else { cell }
}
