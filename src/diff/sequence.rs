//! The textbook algorithms on sequences that diffs need.

use imara_diff::{Algorithm, Diff, InternedInput};
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// For each number, whether it is in a longest increasing subsequence.
pub fn in_order(numbers: &[usize]) -> Vec<bool> {
    // `tails[k]` is where the subsequence of length k + 1 with the lowest end ends.
    let mut tails: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(numbers.len());
    for (index, &number) in numbers.iter().enumerate() {
        let length = match tails.last() {
            Some(&last) if numbers[last] < number => tails.len(),
            _ => tails.partition_point(|&tail| numbers[tail] < number),
        };
        previous.push(length.checked_sub(1).map(|shorter| tails[shorter]));
        if length == tails.len() { tails.push(index) } else { tails[length] = index }
    }
    let mut is_kept = vec![false; numbers.len()];
    for index in std::iter::successors(tails.last().copied(), |&index| previous[index]) {
        is_kept[index] = true;
    }
    is_kept
}

/// The positions of a long common subsequence, in each of the two.
pub fn common<T: Eq + Hash + Default>(
    before: impl Iterator<Item = T>,
    after: impl Iterator<Item = T>,
) -> Vec<(usize, usize)> {
    let mut input = InternedInput::default();
    input.update_before(before);
    input.update_after(after);
    let diff = Diff::compute(Algorithm::Myers, &input);
    let kept_before = (0..input.before.len()).filter(|&index| !diff.is_removed(index as u32));
    kept_before.zip((0..input.after.len()).filter(|&index| !diff.is_added(index as u32))).collect()
}

/// The same, among the elements that each of the two has exactly once.
pub fn common_unique(
    before: impl Iterator<Item = u64>,
    after: impl Iterator<Item = u64>,
) -> Vec<(usize, usize)> {
    fn sole_positions(elements: impl Iterator<Item = u64>) -> FxHashMap<u64, Option<usize>> {
        let mut positions = FxHashMap::default();
        for (index, element) in elements.enumerate() {
            positions.entry(element).and_modify(|position| *position = None).or_insert(Some(index));
        }
        positions
    }
    let (before, after) = (sole_positions(before), sole_positions(after));
    let mut pairs: Vec<_> =
        after.iter().filter_map(|(element, new)| before.get(element)?.zip(*new)).collect();
    pairs.sort_unstable_by_key(|&(_, new)| new);
    let mut is_kept = in_order(&pairs.iter().map(|&(old, _)| old).collect::<Vec<_>>()).into_iter();
    pairs.retain(|_| is_kept.next() == Some(true));
    pairs
}
