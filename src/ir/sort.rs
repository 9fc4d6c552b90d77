//! One sort for all callers, which keeps the first WebAssembly module small.

/// A stable sort by a number. The standard sorts are compiled anew for each caller, at 5 KB of
/// WebAssembly each. This one sorts the ranks, which have the same type for all.
pub fn sort_by_rank<T>(items: &mut [T], rank: impl Fn(&T) -> u128) {
    if !items.is_sorted_by_key(&rank) {
        items.sort_by_cached_key(rank);
    }
}
