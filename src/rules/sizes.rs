//! Works out which patterns must have the same size, and which sizes they allow, by union-find.

use crate::ir::{AluType, BaseType};
use std::fmt;

/// A set of sizes. Each is a power of two, and so its own bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes(u8);

impl Sizes {
    pub const ANY: Self = Self(1 | 8 | 16 | 32 | 64);
    pub const FLOAT: Self = Self(16 | 32 | 64);

    pub fn of(sizes: impl IntoIterator<Item = u8>) -> Self {
        Self(sizes.into_iter().fold(0, |all, bits| all | bits))
    }

    pub fn of_type(ty: &AluType) -> Self {
        ty.bits.map_or(if ty.base == BaseType::Float { Self::FLOAT } else { Self::ANY }, Self)
    }

    pub fn has(self, bits: u8) -> bool {
        self.0 & bits != 0
    }

    pub fn is_fixed(self) -> bool {
        self.0.is_power_of_two()
    }

    pub fn each(self) -> impl Iterator<Item = u8> {
        [1, 8, 16, 32, 64].into_iter().filter(move |&bits| self.has(bits))
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let each: Vec<_> = self.each().map(|bits| bits.to_string()).collect();
        write!(f, "{} bit{}", each.join(" or "), if self.0 == 1 { "" } else { "s" })
    }
}

#[derive(Debug, thiserror::Error)]
#[error("this has {has}, but needs {needs} here")]
pub struct Clash {
    has: Sizes,
    needs: Sizes,
}

#[derive(Default)]
pub struct Classes {
    /// Each class's parent, and for a root what it allows.
    entries: Vec<(usize, Sizes)>,
}

impl Classes {
    pub fn add(&mut self, sizes: Sizes) -> usize {
        self.entries.push((self.entries.len(), sizes));
        self.entries.len() - 1
    }

    pub fn root(&self, mut class: usize) -> usize {
        while self.entries[class].0 != class {
            class = self.entries[class].0;
        }
        class
    }

    pub fn sizes(&self, class: usize) -> Sizes {
        self.entries[self.root(class)].1
    }

    /// Gives `class` the size of `wanted`, or says how the two clash.
    pub fn join(&mut self, class: usize, wanted: usize) -> Result<(), Clash> {
        let (has, needs) = (self.sizes(class), self.sizes(wanted));
        if has.0 & needs.0 == 0 {
            return Err(Clash { has, needs });
        }
        let (root, other) = (self.root(class), self.root(wanted));
        self.entries[other].0 = root;
        self.entries[root].1 = Sizes(has.0 & needs.0);
        Ok(())
    }

    pub fn restrict(&mut self, class: usize, sizes: Sizes) -> Result<(), Clash> {
        let wanted = self.add(sizes);
        self.join(class, wanted)
    }
}
