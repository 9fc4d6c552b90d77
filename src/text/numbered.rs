//! A map from the numbers of a dump. Mesa counts from 0, so a list beats hashing. But a number can be
//! anything, and must not size an allocation.

use crate::text::syntax::is_named;
use rustc_hash::FxHashMap;

pub struct Numbered<T> {
    low: Vec<Option<T>>,
    /// The numbers that were far beyond the others when they came.
    high: FxHashMap<u64, T>,
    insertions: u64,
    next_free: u64,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self { low: Vec::new(), high: FxHashMap::default(), insertions: 0, next_free: 0 }
    }
}

impl<T: Copy> Numbered<T> {
    #[inline]
    pub fn get(&self, number: u64) -> Option<T> {
        let low = usize::try_from(number).ok().and_then(|index| *self.low.get(index)?);
        low.or_else(|| self.high.get(&number).copied())
    }

    #[inline]
    pub fn insert(&mut self, number: u64, value: T) {
        self.insertions += 1;
        if !is_named(number) {
            self.next_free = self.next_free.max(number + 1);
        }
        if number > 8 * self.insertions {
            self.high.insert(number, value);
            return;
        }
        if number as usize >= self.low.len() {
            self.low.resize(2 * number as usize + 1, None);
        }
        self.low[number as usize] = Some(value);
    }

    pub fn is_empty(&self) -> bool {
        self.insertions == 0
    }

    /// One more than the highest number.
    pub fn next_free(&self) -> u64 {
        self.next_free
    }
}
