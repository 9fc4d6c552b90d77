//! A diff in one column, in the manner of `diff -u`.

use crate::diff::{Change, LineDiff};
use std::{borrow::Cow, fmt, iter::once, ops::Range};

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 3;

pub struct UnifiedLine<'a> {
    sign: &'static str,
    text: Cow<'a, str>,
    /// `None` for the heading of a hunk.
    pub change: Option<Change>,
}

/// A line of the earlier side if it is `Removed`, and else of the later one.
type SignedLine = (Change, u32);

/// The lines are made as they are asked for, since a diff can have millions.
pub fn lines(diff: &LineDiff) -> impl Iterator<Item = UnifiedLine<'_>> {
    let all = all_lines(diff);
    let (mut end, mut old, mut new) = (0, 1, 1);
    hunks(&all).into_iter().flat_map(move |hunk| {
        // Only unchanged lines lie between two hunks, so both sides advance alike there.
        (old, new, end) = (old + hunk.start - end, new + hunk.start - end, hunk.end);
        let hunk = all[hunk].to_vec();
        let [old_count, new_count] = [Change::Added, Change::Removed]
            .map(|other| hunk.iter().filter(|(sign, _)| *sign != other).count());
        let text = format!("@@ -{old},{old_count} +{new},{new_count} @@").into();
        (old, new) = (old + old_count, new + new_count);
        let heading = UnifiedLine { sign: "", text, change: None };
        once(heading).chain(hunk.into_iter().map(|line| UnifiedLine::of(diff, line)))
    })
}

fn all_lines(diff: &LineDiff) -> Vec<SignedLine> {
    let mut lines = Vec::new();
    let mut add = |sign, range: Range<usize>| {
        let side = if sign == Change::Removed { &diff.before } else { &diff.after };
        lines.extend(range.filter(|&line| !side.is_folded(line)).map(|line| (sign, line as u32)));
    };
    let mut next = (0, 0);
    for (old, new, length) in diff.stretches() {
        add(Change::Removed, next.0..old);
        add(Change::Added, next.1..new);
        next = (old + length, new + length);
        if diff.after.changes.get(new) == Some(&Change::Same) {
            add(Change::Same, new..next.1);
        } else {
            add(Change::Removed, old..next.0);
            add(Change::Added, new..next.1);
        }
    }
    lines
}

/// Each change with its context. Those that touch are joined.
fn hunks(lines: &[SignedLine]) -> Vec<Range<usize>> {
    let mut hunks: Vec<Range<usize>> = Vec::new();
    for index in (0..lines.len()).filter(|&index| lines[index].0 != Change::Same) {
        let nearby = index.saturating_sub(CONTEXT)..lines.len().min(index + CONTEXT + 1);
        match hunks.last_mut() {
            Some(last) if last.end >= nearby.start => last.end = nearby.end,
            _ => hunks.push(nearby),
        }
    }
    hunks
}

impl<'a> UnifiedLine<'a> {
    fn of(diff: &'a LineDiff, (change, line): SignedLine) -> Self {
        let (sign, side) = match change {
            Change::Removed => ("-", &diff.before),
            Change::Added => ("+", &diff.after),
            _ => (" ", &diff.after),
        };
        let is_moved = side.changes[line as usize] == Change::Moved;
        let change = Some(if is_moved { Change::Moved } else { change });
        Self { sign, text: side.line(line as usize).into(), change }
    }
}

impl fmt::Display for UnifiedLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let remark = if self.change == Some(Change::Moved) { "  // moved" } else { "" };
        write!(f, "{}{}{remark}", self.sign, self.text)
    }
}
