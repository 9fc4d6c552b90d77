//! Which components of a vector an operand reads.

/// Up to 16 components picked from a vector. The empty swizzle is the whole vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Swizzle {
    /// Bytes, because a `u64` would pad each operand to a larger size.
    nibbles: [u8; 8],
    len: u8,
}

impl Swizzle {
    pub(crate) const MAX_LEN: u8 = 16;

    pub fn len(self) -> u8 {
        self.len
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The component that `component` reads.
    #[inline]
    pub fn get(self, component: u8) -> u8 {
        if component >= self.len {
            return component;
        }
        (self.packed() >> (4 * component)) as u8 & 0xf
    }

    pub fn iter(self) -> impl Iterator<Item = u8> {
        (0..self.len).map(move |component| self.get(component))
    }

    /// Whether it reads all of a vector of this many components, in order.
    pub(crate) fn is_whole(self, components: u8) -> bool {
        const IN_ORDER: u64 = 0xfedc_ba98_7654_3210;
        self.is_empty()
            || self.len == components && (self.packed() ^ IN_ORDER) << (64 - 4 * self.len) == 0
    }

    /// Whether all that it picks is within a vector of this many components.
    pub(crate) fn fits(self, components: u8) -> bool {
        self.is_empty() || self.iter().all(|component| component < components)
    }

    pub(crate) fn push(&mut self, component: u8) {
        debug_assert!(self.len < Self::MAX_LEN);
        self.nibbles = (self.packed() | u64::from(component & 0xf) << (4 * self.len)).to_le_bytes();
        self.len += 1;
    }

    fn packed(self) -> u64 {
        u64::from_le_bytes(self.nibbles)
    }

    /// The components that letters such as `xz` name.
    pub(crate) fn from_letters(letters: &str) -> Option<Self> {
        let components = letters.bytes().map(|letter| match letter {
            b'x'..=b'z' => Some(letter - b'x'),
            b'w' => Some(3),
            b'a'..=b'p' => Some(letter - b'a'),
            _ => None,
        });
        (1..=16).contains(&letters.len()).then(|| components.collect())?
    }

    /// Spells it for a vector of this many components.
    pub(crate) fn to_letters(self, components: u8) -> impl Iterator<Item = char> {
        let letters = if components > 4 { b"abcdefghijklmnop" } else { b"xyzwefghijklmnop" };
        self.iter().map(|component| char::from(letters[usize::from(component)]))
    }
}

impl FromIterator<u8> for Swizzle {
    fn from_iter<I: IntoIterator<Item = u8>>(components: I) -> Self {
        let mut swizzle = Self::default();
        for component in components.into_iter().take(Self::MAX_LEN.into()) {
            swizzle.push(component);
        }
        swizzle
    }
}
