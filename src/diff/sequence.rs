//! The textbook algorithms on sequences that diffs need.

use imara_diff::{Algorithm, Diff, InternedInput, Interner};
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

/// The same, but a number that is marked as a suspect counts only if it fits in between the others.
pub fn in_order_if_suspects_fit(numbers: &[(usize, bool)]) -> Vec<bool> {
    let trusted: Vec<_> =
        numbers.iter().filter(|(_, is_suspect)| !is_suspect).map(|it| it.0).collect();
    let mut verdicts = in_order(&trusted).into_iter();
    let mut is_kept: Vec<_> = numbers
        .iter()
        .map(|(_, is_suspect)| !is_suspect && verdicts.next() == Some(true))
        .collect();
    let (mut ceilings, mut ceiling) = (vec![0; numbers.len()], usize::MAX);
    for (index, &(number, _)) in numbers.iter().enumerate().rev() {
        ceilings[index] = ceiling;
        ceiling = if is_kept[index] { number } else { ceiling };
    }
    let mut floor = None;
    for (index, &(number, is_suspect)) in numbers.iter().enumerate() {
        is_kept[index] |= is_suspect && floor < Some(number) && number < ceilings[index];
        floor = if is_kept[index] { Some(number) } else { floor };
    }
    is_kept
}

/// The positions of a long common subsequence, in each of the two.
///
/// Myers's algorithm takes quadratic time on long, repetitive sequences that differ throughout. So
/// those go through it a window at a time, each window keeping the first half of what it finds.
pub fn common<T: Eq + Hash>(before: &[T], after: &[T]) -> Vec<(usize, usize)> {
    const WHOLE: usize = 4096;
    const WINDOW: usize = 512;
    let equal = |(a, b): &(&T, &T)| a == b;
    let head = before.iter().zip(after).take_while(equal).count();
    let tail =
        before[head..].iter().rev().zip(after[head..].iter().rev()).take_while(equal).count();
    let ends = (before.len() - tail, after.len() - tail);
    let window = if ends.0 + ends.1 - 2 * head <= WHOLE { WHOLE } else { WINDOW };

    let mut pairs: Vec<_> = (0..head).map(|index| (index, index)).collect();
    let (mut old, mut new) = (head, head);
    while old < ends.0 && new < ends.1 {
        let left = (ends.0 - old, ends.1 - new);
        let windows = (left.0 + left.1).div_ceil(window);
        let size = (left.0.div_ceil(windows), left.1.div_ceil(windows));
        let kept = if windows == 1 { size } else { (size.0.div_ceil(2), size.1.div_ceil(2)) };
        let mut taken = kept;
        for (i, j) in myers(&before[old..old + size.0], &after[new..new + size.1]) {
            pairs.push((old + i, new + j));
            if i >= kept.0 || j >= kept.1 {
                taken = (i + 1, j + 1);
                break;
            }
        }
        (old, new) = (old + taken.0, new + taken.1);
    }
    pairs.extend((ends.0..before.len()).zip(ends.1..));
    pairs
}

fn myers<T: Eq + Hash>(before: &[T], after: &[T]) -> Vec<(usize, usize)> {
    let interner = Interner::new(before.len() + after.len());
    let mut input = InternedInput { before: Vec::new(), after: Vec::new(), interner };
    input.update_before(before.iter());
    input.update_after(after.iter());
    let diff = Diff::compute(Algorithm::Myers, &input);
    let kept_before = (0..before.len()).filter(|&index| !diff.is_removed(index as u32));
    kept_before.zip((0..after.len()).filter(|&index| !diff.is_added(index as u32))).collect()
}

/// The same as [`common`], among the elements that each of the two has exactly once.
pub fn common_unique(before: &[u64], after: &[u64]) -> Vec<(usize, usize)> {
    fn sole_positions(elements: &[u64]) -> FxHashMap<u64, Option<usize>> {
        let mut positions = FxHashMap::default();
        for (index, &element) in elements.iter().enumerate() {
            positions.entry(element).and_modify(|position| *position = None).or_insert(Some(index));
        }
        positions
    }
    let (in_before, in_after) = (sole_positions(before), sole_positions(after));
    let pair = |element| in_before.get(element)?.zip(in_after[element]);
    let mut pairs: Vec<_> = after.iter().filter_map(pair).collect();
    let mut is_kept = in_order(&pairs.iter().map(|&(old, _)| old).collect::<Vec<_>>()).into_iter();
    pairs.retain(|_| is_kept.next() == Some(true));
    pairs
}
