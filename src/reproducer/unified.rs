//! A diff in one column, in the manner of `diff -u`.

use crate::diff::{Change, LineDiff, Side};
use std::{borrow::Cow, fmt};

pub struct Line<'a> {
    /// A sign, the line and a remark. The line is borrowed, since a diff can be large.
    parts: (&'static str, Cow<'a, str>, &'static str),
    /// `None` for the heading of a hunk.
    pub change: Option<Change>,
}

const CONTEXT: usize = 3;

struct Row<'a> {
    sign: &'static str,
    text: &'a str,
    is_moved: bool,
    /// How many lines of each side come before it.
    position: (usize, usize),
}

pub fn lines(diff: &LineDiff) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let rows = rows(diff);
    let is_near_change = |index: usize| {
        let nearby = index.saturating_sub(CONTEXT)..rows.len().min(index + CONTEXT + 1);
        rows[nearby].iter().any(|row| row.sign != " ")
    };
    let shown: Vec<_> = (0..rows.len()).filter(|&index| is_near_change(index)).collect();
    for hunk in shown.chunk_by(|a, b| a + 1 == *b) {
        let hunk = &rows[hunk[0]..hunk[0] + hunk.len()];
        let (old, new) = hunk[0].position;
        let count = |other_sign| hunk.iter().filter(|row| row.sign != other_sign).count();
        let text = format!("@@ -{},{} +{},{} @@", old + 1, count("+"), new + 1, count("-"));
        lines.push(Line { parts: ("", text.into(), ""), change: None });
        lines.extend(hunk.iter().map(|&Row { sign, text, is_moved, .. }| {
            let (change, remark) = match (sign, is_moved) {
                (_, true) => (Change::Moved, "  // moved"),
                ("+", _) => (Change::Added, ""),
                ("-", _) => (Change::Removed, ""),
                _ => (Change::Same, ""),
            };
            Line { parts: (sign, text.into(), remark), change: Some(change) }
        }));
    }
    lines
}

fn rows(diff: &LineDiff) -> Vec<Row<'_>> {
    fn row<'a>(
        sign: &'static str,
        side: &'a Side,
        line: usize,
        position: (usize, usize),
    ) -> Row<'a> {
        Row {
            sign,
            text: side.listing.line(line),
            is_moved: side.changes[line] == Change::Moved,
            position,
        }
    }
    let (mut rows, mut next) = (Vec::new(), (0, 0));
    let replace = |rows: &mut Vec<_>, from: (usize, usize), to: (usize, usize)| {
        rows.extend((from.0..to.0).map(|line| row("-", &diff.before, line, (line, from.1))));
        rows.extend((from.1..to.1).map(|line| row("+", &diff.after, line, (to.0, line))));
    };
    for (old, new, length) in diff.stretches() {
        replace(&mut rows, next, (old, new));
        next = (old + length, new + length);
        if diff.after.changes.get(new) == Some(&Change::Same) {
            rows.extend((0..length).map(|n| row(" ", &diff.after, new + n, (old + n, new + n))));
        } else {
            replace(&mut rows, (old, new), next);
        }
    }
    rows
}

impl fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (sign, text, remark) = &self.parts;
        write!(f, "{sign}{text}{remark}")
    }
}
