//! The order in which a diff is read. Before each stretch of aligned lines come the lines that went,
//! and then those that came.

use super::LineDiff;
use crate::ir::Item;
use crate::text::LineId;
use std::ops::Range;

/// Aligned lines that all have the same mark: the first line of each side, and their number.
pub type Stretch = (usize, usize, usize);

impl LineDiff {
    /// The last one is empty, and marks the end. Other empty ones split a run of new lines where it
    /// leaves an `if` or loop, so that removed lines are not shown as if they had been inside it.
    pub fn stretches(&self) -> Vec<Stretch> {
        let marks = &self.after.changes;
        let runs =
            self.aligned.chunk_by(|a, b| (a.0 + 1, a.1 + 1) == *b && marks[a.1] == marks[b.1]);
        let runs = runs.map(|run| (run[0].0, run[0].1, run.len()));
        let (mut stretches, mut next) = (Vec::new(), (0, 0));
        for (old, new, length) in runs.chain([(self.before.changes.len(), marks.len(), 0)]) {
            if next.0 < old {
                stretches.extend(self.exit(next.1..new).map(|exit| (next.0, exit, 0)));
            }
            stretches.push((old, new, length));
            next = (old + length, new + length);
        }
        stretches
    }

    /// The line after the last closing brace that these new lines do not open themselves.
    fn exit(&self, lines: Range<usize>) -> Option<usize> {
        let (mut depth, mut exit) = (0, None);
        for line in lines {
            match self.after.listing.lines[line].0 {
                LineId::Item(Item::Open(_)) => depth += 1,
                LineId::Item(Item::Close(_)) if depth > 0 => depth -= 1,
                LineId::Item(Item::Close(_)) => exit = Some(line + 1),
                LineId::Item(Item::Block(_)) if exit == Some(line) => exit = Some(line + 1),
                _ => {}
            }
        }
        exit
    }
}
