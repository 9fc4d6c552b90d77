//! A diff in one column, in the manner of `diff -u`.

use crate::diff::{Change, DiffSide, LineDiff};
use std::{borrow::Cow, fmt};

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 3;

#[derive(Clone)]
pub struct UnifiedLine<'a> {
    sign: &'static str,
    /// Borrowed from the diff, since that can be large.
    text: Cow<'a, str>,
    /// `None` for the heading of a hunk.
    pub change: Option<Change>,
}

pub fn lines(diff: &LineDiff) -> Vec<UnifiedLine<'_>> {
    let all = all_lines(diff);
    let is_near_change = |&index: &usize| {
        let nearby = index.saturating_sub(CONTEXT)..all.len().min(index + CONTEXT + 1);
        all[nearby].iter().any(|line| line.sign != " ")
    };
    let shown: Vec<_> = (0..all.len()).filter(is_near_change).collect();
    // Only unchanged lines are skipped between two hunks, so both sides advance alike there.
    let (mut lines, mut end, mut old, mut new) = (Vec::new(), 0, 1, 1);
    for hunk in shown.chunk_by(|a, b| a + 1 == *b) {
        (old, new) = (old + hunk[0] - end, new + hunk[0] - end);
        end = hunk[0] + hunk.len();
        let hunk = &all[hunk[0]..end];
        let [old_count, new_count] =
            ["+", "-"].map(|other| hunk.iter().filter(|line| line.sign != other).count());
        let heading = format!("@@ -{old},{old_count} +{new},{new_count} @@");
        lines.push(UnifiedLine { sign: "", text: heading.into(), change: None });
        lines.extend_from_slice(hunk);
        (old, new) = (old + old_count, new + new_count);
    }
    lines
}

fn all_lines<'a>(diff: &'a LineDiff) -> Vec<UnifiedLine<'a>> {
    let line = |sign, change, side: &'a DiffSide, line: usize| UnifiedLine {
        sign,
        text: side.listing.line(line).into(),
        change: Some(if side.changes[line] == Change::Moved { Change::Moved } else { change }),
    };
    let replace = |lines: &mut Vec<_>, from: (usize, usize), to: (usize, usize)| {
        lines.extend((from.0..to.0).map(|at| line("-", Change::Removed, &diff.before, at)));
        lines.extend((from.1..to.1).map(|at| line("+", Change::Added, &diff.after, at)));
    };
    let (mut lines, mut next) = (Vec::new(), (0, 0));
    for (old, new, length) in diff.stretches() {
        replace(&mut lines, next, (old, new));
        next = (old + length, new + length);
        if diff.after.changes.get(new) == Some(&Change::Same) {
            lines.extend((new..next.1).map(|at| line(" ", Change::Same, &diff.after, at)));
        } else {
            replace(&mut lines, (old, new), next);
        }
    }
    lines
}

impl fmt::Display for UnifiedLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let remark = if self.change == Some(Change::Moved) { "  // moved" } else { "" };
        write!(f, "{}{}{remark}", self.sign, self.text)
    }
}
