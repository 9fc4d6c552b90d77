//! What a run starts from. `docs/running.md` describes the JSON form.

mod element;
mod feed;
mod read;
mod write;

pub use element::Element;
pub use feed::{Defaults, Feed, Role, Supply, Wanted};
pub use read::InputsError;
pub use write::{Json, runs_of};

use crate::ir::{Storage, Text};
use std::{collections::BTreeMap, fmt};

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

/// The kinds of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Space {
    Value,
    Input,
    Uniform,
    System,
    Ubo,
    Ssbo,
    Global,
    Image,
    Texture,
    Counter,
    Constant,
    Shared,
    Variable,
    Output,
    /// What the run did besides storing: each op with an unknown effect, and each emitted vertex.
    Event,
    Printf,
    Scratch,
}

/// One piece of memory: a buffer, an image, a variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name {
    pub space: Space,
    pub key: Key,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    /// A binding, an address, or the number of a value.
    Number(u64),
    Word(Text),
}

/// The contents of one piece of memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Data {
    pub size: u64,
    /// By position, counted in words. The others are zero.
    pub words: BTreeMap<u64, u32>,
    /// How it is written down.
    pub element: Element,
    /// How many bytes from the start are written down, zero or not.
    pub listed: u64,
    pub extent: Option<Extent>,
    /// The key of another buffer, if this one is just a second binding of that.
    pub alias: Option<Key>,
}

/// An image's width, height, depth or layers, and samples. Each sample has four 32-bit channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub sides: [u32; 3],
    pub samples: u32,
    /// Each level follows the one before it, and has half its width and height.
    pub levels: u32,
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

impl Space {
    /// Those that inputs can fill.
    pub const GIVEN: [Self; 13] = [
        Self::Value,
        Self::Input,
        Self::Uniform,
        Self::System,
        Self::Ubo,
        Self::Ssbo,
        Self::Global,
        Self::Image,
        Self::Texture,
        Self::Counter,
        Self::Constant,
        Self::Shared,
        Self::Variable,
    ];

    /// Where the inputs or results have memory of this kind.
    pub(crate) fn of(storage: Storage) -> Option<Self> {
        Some(match storage {
            Storage::ShaderIn => Self::Input,
            Storage::ShaderOut => Self::Output,
            Storage::Uniform | Storage::PushConst => Self::Uniform,
            Storage::Ubo => Self::Ubo,
            Storage::Ssbo => Self::Ssbo,
            Storage::Shared => Self::Shared,
            Storage::Global | Storage::Constant | Storage::Generic => Self::Global,
            Storage::Scratch => Self::Scratch,
            Storage::Image => Self::Image,
            _ => return None,
        })
    }

    pub fn has_texels(self) -> bool {
        matches!(self, Self::Image | Self::Texture)
    }

    /// Its field in JSON.
    pub fn field(self) -> &'static str {
        self.words().0
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Value => ("values", "value"),
            Self::Input => ("inputs", "input"),
            Self::Uniform => ("uniforms", "uniform"),
            Self::System => ("system", "system value"),
            Self::Ubo => ("ubo", "UBO"),
            Self::Ssbo => ("ssbo", "SSBO"),
            Self::Global => ("global", "global memory at"),
            Self::Image => ("images", "image"),
            Self::Texture => ("textures", "texture"),
            Self::Counter => ("counters", "atomic counter buffer"),
            Self::Constant => ("constants", "constant data"),
            Self::Event => ("events", "the record of"),
            Self::Shared => ("shared", "shared memory"),
            Self::Variable => ("variables", "variable"),
            Self::Output => ("outputs", "output"),
            Self::Printf => ("printf", "the printf buffer"),
            Self::Scratch => ("scratch", "scratch memory"),
        }
    }
}

impl Name {
    pub fn number(space: Space, number: u64) -> Self {
        Self { space, key: Key::Number(number) }
    }

    pub fn word(space: Space, word: impl Into<Text>) -> Self {
        let word = word.into();
        Self { space, key: word.parse().map_or(Key::Word(word), Key::Number) }
    }

    /// The one piece of a kind of memory that has no more.
    pub fn only(space: Space) -> Self {
        Self::number(space, 0)
    }

    /// `1.0[2]`: a descriptor set, a binding and an array element. A set or element of 0 is left out.
    pub fn resource(space: Space, set: u32, binding: u32, element: u64) -> Self {
        let set = if set == 0 { String::new() } else { format!("{set}.") };
        let element = if element == 0 { String::new() } else { format!("[{element}]") };
        Self::word(space, format!("{set}{binding}{element}"))
    }

    /// Another piece of the same kind, such as `uv of invocation 1`.
    pub fn with(&self, ending: impl fmt::Display) -> Self {
        Self::word(self.space, format!("{}{ending}", self.key_text()))
    }

    /// Its key in JSON.
    pub fn key_text(&self) -> String {
        match &self.key {
            Key::Number(address) if self.space == Space::Global => format!("{address:#x}"),
            Key::Number(number) => number.to_string(),
            Key::Word(word) => word.to_string(),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let noun = self.space.words().1;
        match (self.space, &self.key) {
            (Space::Shared | Space::Printf | Space::Scratch, _) => f.write_str(noun),
            (Space::Value, Key::Number(number)) => write!(f, "%{number}"),
            (_, Key::Number(_)) => write!(f, "{noun} {}", self.key_text()),
            (Space::Ubo | Space::Ssbo, Key::Word(word)) => write!(f, "{noun} {word}"),
            (_, Key::Word(word)) => write!(f, "{noun} `{word}`"),
        }
    }
}

impl Data {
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

    pub fn set(&mut self, position: u64, bytes: u64, value: u64) {
        for (position, byte) in (position..position.saturating_add(bytes)).zip(value.to_le_bytes())
        {
            let (word, shift) = (self.words.entry(position / 4).or_default(), position % 4 * 8);
            *word = *word & !(0xff << shift) | u32::from(byte) << shift;
        }
    }
}

impl Extent {
    pub const TEXEL_BYTES: u64 = 16;

    pub const MAX_LEVELS: u32 = 16;

    pub fn bytes(self) -> u64 {
        self.start_of_level(self.levels)
    }

    pub fn sides_at(self, level: u32) -> [u32; 3] {
        let [width, height, depth] = self.sides;
        [width.unbounded_shr(level).max(1), height.unbounded_shr(level).max(1), depth]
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
