//! Prints a diff in one column, in the manner of `diff -u`.

use anstyle::{AnsiColor, Style};
use nirlab::diff::{Change, LineDiff, Side};
use std::io::{self, Write};

const CONTEXT: usize = 3;

struct Row<'a> {
    sign: char,
    text: &'a str,
    is_moved: bool,
    /// How many lines of each side come before it.
    position: (usize, usize),
}

pub fn write(out: &mut impl Write, diff: &LineDiff) -> io::Result<()> {
    let rows = rows(diff);
    let is_near_change = |index: usize| {
        let nearby = index.saturating_sub(CONTEXT)..rows.len().min(index + CONTEXT + 1);
        rows[nearby].iter().any(|row| row.sign != ' ')
    };
    let shown: Vec<_> = (0..rows.len()).filter(|&index| is_near_change(index)).collect();
    for hunk in shown.chunk_by(|a, b| a + 1 == *b) {
        let hunk = &rows[hunk[0]..hunk[0] + hunk.len()];
        let (old, new) = hunk[0].position;
        let count = |other_sign| hunk.iter().filter(|row| row.sign != other_sign).count();
        let style = AnsiColor::Cyan.on_default();
        writeln!(
            out,
            "{style}@@ -{},{} +{},{} @@{style:#}",
            old + 1,
            count('+'),
            new + 1,
            count('-')
        )?;
        for Row { sign, text, is_moved, .. } in hunk {
            let style = match (sign, is_moved) {
                (_, true) => AnsiColor::Blue.on_default(),
                ('+', _) => AnsiColor::Green.on_default(),
                ('-', _) => AnsiColor::Red.on_default(),
                _ => Style::new(),
            };
            writeln!(
                out,
                "{style}{sign}{text}{}{style:#}",
                if *is_moved { "  // moved" } else { "" }
            )?;
        }
    }
    Ok(())
}

fn rows(diff: &LineDiff) -> Vec<Row<'_>> {
    fn row(sign: char, side: &Side, line: usize, position: (usize, usize)) -> Row<'_> {
        Row {
            sign,
            text: side.listing.line(line),
            is_moved: side.changes[line] == Change::Moved,
            position,
        }
    }
    let ends = (diff.before.changes.len(), diff.after.changes.len());
    let unchanged =
        diff.aligned.iter().copied().filter(|&(_, new)| diff.after.changes[new] == Change::Same);
    let (mut rows, mut next) = (Vec::new(), (0, 0));
    for (old, new) in unchanged.chain([ends]) {
        rows.extend((next.0..old).map(|line| row('-', &diff.before, line, (line, next.1))));
        rows.extend((next.1..new).map(|line| row('+', &diff.after, line, (old, line))));
        rows.extend(((old, new) != ends).then(|| row(' ', &diff.after, new, (old, new))));
        next = (old + 1, new + 1);
    }
    rows
}
