//! What a run starts from. `docs/running.md` describes the JSON form.

mod element;
mod feed;
mod range;
mod read;
mod write;

pub use element::Element;
pub use feed::{Defaults, Feed, Role, Supply, Wanted};
pub use range::{Bounds, InputRange};
pub use read::InputsError;
pub use write::{Json, lists_of};

use super::names::{Key, Name};
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs {
    #[doc(hidden)]
    pub launch: Launch,
    /// What the printf buffer's counter holds at the start, if not 4.
    #[doc(hidden)]
    pub printf_counter: Option<u32>,
    /// The printf buffer's size, for a shader that no pass here has lowered.
    #[doc(hidden)]
    pub printf_size: Option<u32>,
    #[doc(hidden)]
    pub data: BTreeMap<Name, Data>,
    /// Picks what textures hold, and what clocks, volatile loads and unknown ops give.
    #[doc(hidden)]
    pub seed: u32,
}

/// Which invocations run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launch {
    pub workgroups: [u32; 3],
    pub first_workgroup: [u32; 3],
    /// Overrides the header's.
    pub workgroup_size: Option<[u32; 3]>,
    /// Runs only so many of each workgroup's invocations.
    pub invocations: Option<u32>,
    pub subgroup_size: Option<u32>,
    /// Runs a fragment shader as for one pixel of a picture: its x and y, and the picture's size.
    pub pixel: Option<[u32; 3]>,
}

/// The contents of one piece of memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Data {
    pub size: u64,
    /// By their positions, counted in words. A word that is missing is zero.
    pub words: BTreeMap<u64, u32>,
    /// The type of its list in JSON.
    pub element: Element,
    /// How many bytes from the start that list shows, even if they are zero.
    pub listed: u64,
    pub extent: Option<ImageExtent>,
    /// The key of another buffer, if this one is just a second binding of that.
    pub alias: Option<Key>,
}

/// An image's width, height, depth or layers, and samples. Each sample has four 32-bit channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageExtent {
    pub sides: [u32; 3],
    pub samples: u32,
    /// Each level follows the one before it, and has half its width and height.
    pub levels: u32,
    /// Whether the third side is a depth, which halves with each level. Layers do not. Only the code that uses it tells.
    pub is_volume: bool,
}

impl Default for Launch {
    fn default() -> Self {
        Self {
            workgroups: [1; 3],
            first_workgroup: [0; 3],
            workgroup_size: None,
            invocations: None,
            subgroup_size: None,
            pixel: None,
        }
    }
}

impl Data {
    pub fn of_words(are_floats: bool, words: &[u32]) -> Self {
        let (size, element) = (4 * words.len() as u64, Element::new(are_floats, 32));
        let words = (0..).zip(words.iter().copied()).collect();
        Self { size, words, element, listed: size, ..Self::default() }
    }

    pub fn byte(&self, position: u64) -> u8 {
        self.words.get(&(position / 4)).map_or(0, |word| (word >> (position % 4 * 8)) as u8)
    }

    /// The little-endian number at a position.
    pub fn get(&self, position: u64, bytes: u64) -> u64 {
        if position.is_multiple_of(4) && bytes == 4 {
            return self.words.get(&(position / 4)).map_or(0, |&word| word.into());
        }
        (0..bytes)
            .rev()
            .fold(0, |value, byte| value << 8 | u64::from(self.byte(position.wrapping_add(byte))))
    }

    /// The positions in a range that have a word. All others are zero.
    pub fn filled(&self, bytes: Range<u64>) -> impl Iterator<Item = u64> {
        let words = self.words.range(bytes.start / 4..=bytes.end.max(bytes.start) / 4);
        let positions = words.flat_map(|(word, _)| 4 * word..=4 * word + 3);
        positions.filter(move |position| bytes.contains(position))
    }

    pub fn set(&mut self, position: u64, bytes: u64, value: u64) {
        for (position, byte) in (position..position.saturating_add(bytes)).zip(value.to_le_bytes())
        {
            let (word, shift) = (self.words.entry(position / 4).or_default(), position % 4 * 8);
            *word = *word & !(0xff << shift) | u32::from(byte) << shift;
        }
    }
}

impl ImageExtent {
    pub const TEXEL_BYTES: u64 = 16;

    pub const ONE_TEXEL: Self = Self { sides: [1; 3], samples: 1, levels: 1, is_volume: false };

    pub const MAX_LEVELS: u32 = 16;

    pub fn bytes(self) -> u64 {
        self.start_of_level(self.levels)
    }

    pub fn sides_at(self, level: u32) -> [u32; 3] {
        let [width, height, depth] = self.sides;
        let halved = |side: u32| side.unbounded_shr(level).max(1);
        [halved(width), halved(height), if self.is_volume { halved(depth) } else { depth }]
    }

    /// In bytes.
    pub fn start_of_level(self, level: u32) -> u64 {
        let bytes = |level| {
            let factors = self.sides_at(level).into_iter().chain([self.samples]);
            factors.fold(Self::TEXEL_BYTES, |bytes, factor| bytes.saturating_mul(factor.into()))
        };
        (0..level.min(self.levels)).map(bytes).fold(0, u64::saturating_add)
    }
}
