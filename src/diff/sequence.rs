//! The two textbook algorithms on sequences that diffs need.

use imara_diff::{Algorithm, Diff, InternedInput};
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
