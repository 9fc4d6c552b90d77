//! Finds where in a changed line the change is.

use super::{Changes, sequence};
use crate::ir::{InstrId, sort_by_rank};
use crate::text::operand_ranges;
use rustc_hash::FxHashSet;
use std::ops::Range;

/// A variable's initializer can differ in thousands of places.
const MAX_PARTS: usize = 100;

type Parts = Vec<Range<usize>>;

/// An instruction's operands are compared by identity, since their text says little.
#[derive(Default)]
pub struct KeptOperands {
    /// How many each side has.
    counts: (usize, usize),
    /// The positions, on each side, of those that stay.
    same: Vec<(usize, usize)>,
}

impl KeptOperands {
    pub fn compare(changes: &Changes, old: InstrId, new: InstrId) -> Self {
        let (old, new) = (&changes.before[old], &changes.after[new]);
        // Another op may have the same operand one place earlier, as `store_output` has its value.
        let shifts = if old.name() == new.name() { 0..=0 } else { 0..=1 };
        let pairs = shifts.flat_map(|shift| (shift..old.srcs.len()).zip(0..new.srcs.len()));
        let same = pairs.filter(|&(i, j)| changes.is_same_operand(old.srcs[i], new.srcs[j]));
        Self { counts: (old.srcs.len(), new.srcs.len()), same: same.collect() }
    }

    /// Those of each side.
    pub fn positions(&self) -> (FxHashSet<usize>, FxHashSet<usize>) {
        self.same.iter().copied().unzip()
    }
}

/// The parts of each line that the other lacks. Apart from operands, they go by word.
pub fn differing_parts((old, new): (&str, &str), operands: &KeptOperands) -> (Parts, Parts) {
    let (old_operands, old_words) = split(old, operands.counts.0);
    let (new_operands, new_words) = split(new, operands.counts.1);
    let same_operands = &operands.same;
    let same_words = sequence::common(
        &old_words.iter().map(|word| &old[word.clone()]).collect::<Vec<_>>(),
        &new_words.iter().map(|word| &new[word.clone()]).collect::<Vec<_>>(),
    );
    let side = |operands: Parts, words: Parts, pick: fn(&(usize, usize)) -> usize| {
        let mut parts = without(operands, same_operands.iter().map(pick));
        parts.extend(without(words, same_words.iter().map(pick)));
        sort_by_rank(&mut parts, |part| part.start as u128);
        parts.truncate(MAX_PARTS);
        parts
    };
    (side(old_operands, old_words, |pair| pair.0), side(new_operands, new_words, |pair| pair.1))
}

fn without(mut parts: Parts, positions: impl Iterator<Item = usize>) -> Parts {
    for position in positions {
        if let Some(part) = parts.get_mut(position) {
            *part = 0..0;
        }
    }
    parts.retain(|part| !part.is_empty());
    parts
}

/// A line's operands, and its other words. Value and block numbers and comments are neither.
fn split(line: &str, operand_count: usize) -> (Parts, Parts) {
    let code = line.split(" // ").next().unwrap_or(line);
    let operands = operand_ranges(code, operand_count);
    let mut upcoming = operands.iter().peekable();
    let mut words = Vec::new();
    let mut start = 0;
    for word in code.split([' ', ',', '(', ')']) {
        let range = start..start + word.len();
        start = range.end + 1;
        while upcoming.next_if(|operand| operand.end <= range.start).is_some() {}
        let is_operand = upcoming.peek().is_some_and(|operand| operand.start < range.end);
        let is_label = word.starts_with('%') || word.starts_with('b') && word.ends_with(':');
        if !word.is_empty() && !is_operand && !is_label && !matches!(word, "con" | "div" | "=") {
            words.push(range);
        }
    }
    (operands, words)
}
