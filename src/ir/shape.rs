//! The size of a value.

use std::fmt;

/// NIR values have a size and no type: `32x4` is four components of 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub bits: u8,
    pub components: u8,
}

impl Shape {
    pub const fn new(bits: u8, components: u8) -> Self {
        Self { bits, components }
    }

    pub const fn scalar(bits: u8) -> Self {
        Self::new(bits, 1)
    }

    /// Its size in memory, where a boolean takes 32 bits.
    pub fn bytes(self) -> u64 {
        let bytes = if self.bits == 1 { 4 } else { self.bits / 8 };
        u64::from(bytes) * u64::from(self.components)
    }

    /// Without the components after the last one in a mask.
    pub(crate) fn up_to_last_of(self, mask: u32) -> Self {
        let last = (0..self.components).rfind(|component| mask >> component & 1 == 1);
        Self::new(self.bits, last.map_or(0, |last| last + 1))
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.components {
            1 => write!(f, "{}", self.bits),
            components => write!(f, "{}x{components}", self.bits),
        }
    }
}
