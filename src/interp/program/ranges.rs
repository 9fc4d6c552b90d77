//! Finds the ranges that contain a number, without looking at all of them.

use crate::ir::sort_by_rank;
use std::ops::Range;

#[derive(Default)]
pub struct Ranges {
    /// Sorted by their starts. Each has a value, such as an index.
    entries: Vec<(Range<u64>, usize)>,
    /// For each entry, the nearest one before it that ends later. A search skips those in between.
    longer: Vec<Option<usize>>,
}

impl Ranges {
    pub fn new(mut entries: Vec<(Range<u64>, usize)>) -> Self {
        sort_by_rank(&mut entries, |(range, _)| range.start.into());
        let mut longer: Vec<Option<usize>> = Vec::new();
        for (position, (range, _)) in entries.iter().enumerate() {
            let mut earlier = position.checked_sub(1);
            while let Some(shorter) = earlier.filter(|&at| entries[at].0.end <= range.end) {
                earlier = longer[shorter];
            }
            longer.push(earlier);
        }
        Self { entries, longer }
    }

    /// The values of the ranges that contain a number, from the one that starts last.
    pub fn containing(&self, number: u64) -> impl Iterator<Item = usize> {
        let mut next =
            self.entries.partition_point(|(range, _)| range.start <= number).checked_sub(1);
        std::iter::from_fn(move || {
            while self.entries[next?].0.end <= number {
                next = self.longer[next?];
            }
            let found = next?;
            next = found.checked_sub(1);
            Some(self.entries[found].1)
        })
    }
}
