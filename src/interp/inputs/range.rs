//! The values that an input may have, where not all are of interest.

use crate::interp::Name;
use crate::interp::noise::{Random, fraction};
use std::ops::RangeInclusive;

/// It holds for each 32-bit value of one part of the inputs.
#[derive(Clone, Debug)]
pub struct InputRange {
    /// As [`Name::part`] gives it.
    pub part: String,
    pub bounds: Bounds,
}

/// Both ends are included. The lower end is not above the upper.
#[derive(Clone, Copy, Debug)]
pub enum Bounds {
    /// They are finite. -0.0 counts as below 0.0.
    Floats(f32, f32),
    /// Signed or unsigned.
    Integers(i64, i64),
}

impl InputRange {
    pub fn of(name: &Name, ranges: &[Self]) -> Option<Bounds> {
        ranges.iter().find(|range| range.part == name.stem().part()).map(|range| range.bounds)
    }
}

impl Bounds {
    /// The bit patterns of its positive and of its negative values. Either range may be empty.
    pub fn patterns(self) -> [RangeInclusive<i64>; 2] {
        const SIGN: i64 = 1 << 31;
        match self {
            Self::Integers(low, high) => {
                [low.max(0)..=high, low + 2 * SIGN..=high.min(-1) + 2 * SIGN]
            }
            Self::Floats(low, high) => {
                let [low, high] = [low, high].map(|end| i64::from(end.to_bits()));
                let positive = |end: i64, or: i64| if end < SIGN { end } else { or };
                [positive(low, 0)..=positive(high, -1), high.max(SIGN)..=low]
            }
        }
    }

    pub fn contains(self, word: u32) -> bool {
        self.patterns().iter().any(|patterns| patterns.contains(&word.into()))
    }

    /// The word itself if it is in range, and else one that it picks: often an end, since code fails there.
    pub fn confine(self, word: u32) -> u32 {
        let mut random = Random(word.into());
        let anywhere = fraction(random.bits());
        let share = random.pick(&[0.0, 1.0, anywhere, anywhere, anywhere, anywhere]);
        let between = |low: f64, high: f64| (low + share * (high - low)).clamp(low, high);
        match self {
            _ if self.contains(word) => word,
            Self::Floats(low, high) => (between(low.into(), high.into()) as f32).to_bits(),
            Self::Integers(low, high) => between(low as f64, high as f64) as i64 as u32,
        }
    }
}
