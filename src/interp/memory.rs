//! Memory as bytes, each of which knows whether it is defined. Only what is written takes room.

use crate::interp::Name;
use crate::interp::pointer::Pointer;
use crate::ir::{Shape, truncate};
use crate::semantics::{Certainty, Component, Doubt, Strictness};
use rustc_hash::FxHashMap;

/// A buffer, an image or a variable.
#[derive(Clone, Debug)]
pub struct Region {
    pub name: Name,
    pub size: u64,
    pub start: Start,
    /// Whether the last store was of a float, and its size.
    pub last_stored: Option<(bool, u8)>,
    pub has_floats: bool,
    /// Whether it is a variable whose contents outlive the run.
    pub is_external: bool,
    /// Whether it belongs to one invocation, and is freed when that ends.
    pub is_private: bool,
    /// For an output, the invocation that it belongs to.
    pub owner: u64,
    /// In a run that follows doubts: what all of it rests on, and for each written byte what that rests on
    /// and when it was written.
    pub doubt: Doubt,
    pub byte_doubts: FxHashMap<u64, (Doubt, u64)>,
    /// What the pointers that are stored in it point at, by their positions. Bytes alone do not tell.
    pub(super) pointers: FxHashMap<u64, Pointer>,
    /// The first pages. Most regions have no others.
    near: Vec<Page>,
    far: FxHashMap<u64, Page>,
}

type Page = [Cell; PAGE as usize];

/// What a byte holds until it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Undefined,
    Zero,
    Inputs,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cell {
    #[default]
    Unwritten,
    Undefined,
    Exact(u8),
    /// Part of a value that was stored as a float.
    Float(u8),
    /// Byte `index` of a NaN that arithmetic made, and that has `bytes` bytes.
    Nan {
        value: u8,
        index: u8,
        bytes: u8,
    },
}

const PAGE: u64 = 16;
const NEAR_PAGES: u64 = 16;

/// The room that one component takes.
pub fn bytes_of(bits: u8) -> u64 {
    Shape::scalar(bits).bytes().clamp(1, 8)
}

impl Region {
    pub fn new(name: Name, size: u64, start: Start) -> Self {
        Self {
            name,
            size,
            start,
            last_stored: None,
            has_floats: false,
            is_external: false,
            is_private: false,
            owner: 0,
            doubt: Doubt::NONE,
            byte_doubts: FxHashMap::default(),
            pointers: FxHashMap::default(),
            near: Vec::new(),
            far: FxHashMap::default(),
        }
    }

    /// Makes it another region. It keeps its first pages, so that nothing has to be allocated.
    pub fn reuse(&mut self, name: Name, size: u64, start: Start) {
        let mut near = std::mem::take(&mut self.near);
        near.fill(Page::default());
        *self = Self { near, ..Self::new(name, size, start) };
    }

    /// What its contents count toward [`crate::limits::RUN_BYTES`].
    pub fn footprint(&self) -> u64 {
        const PAGE_FOOTPRINT: u64 = 96;
        PAGE_FOOTPRINT * (self.near.len() + self.far.len() + self.byte_doubts.len() / 4) as u64
    }

    fn page(&self, position: u64) -> Option<&Page> {
        match position / PAGE {
            number @ ..NEAR_PAGES => self.near.get(number as usize),
            number => self.far.get(&number),
        }
    }

    fn page_to_write(&mut self, position: u64) -> &mut Page {
        let number @ ..NEAR_PAGES = position / PAGE else {
            return self.far.entry(position / PAGE).or_default();
        };
        if self.near.len() <= number as usize {
            self.near.resize(number as usize + 1, Page::default());
        }
        &mut self.near[number as usize]
    }

    pub fn cell(&self, position: u64) -> Cell {
        self.page(position).map_or(Cell::Unwritten, |page| page[(position % PAGE) as usize])
    }

    /// The positions of the written bytes, in order.
    pub fn written(&self) -> Vec<u64> {
        let mut far: Vec<_> = self.far.iter().map(|(&number, page)| (number, page)).collect();
        far.sort_unstable_by_key(|(number, _)| *number);
        let cells = (0..)
            .zip(&self.near)
            .chain(far)
            .flat_map(|(number, page)| (0..PAGE).map(move |index| number * PAGE + index).zip(page));
        cells.filter(|(_, cell)| **cell != Cell::Unwritten).map(|(position, _)| position).collect()
    }

    pub fn store(&mut self, position: u64, bits: u8, component: Component, is_float: bool) {
        self.has_floats |= is_float;
        let bytes = bytes_of(bits) as u8;
        let mut cells = (0..bytes).zip(component.bits.to_le_bytes()).map(|(index, value)| {
            match component.certainty {
                Certainty::Exact if is_float => Cell::Float(value),
                Certainty::Exact => Cell::Exact(value),
                Certainty::SomeNan => Cell::Nan { value, index, bytes },
                Certainty::Undefined => Cell::Undefined,
            }
        });
        let mut position = position;
        while cells.len() > 0 {
            let page = &mut self.page_to_write(position)[(position % PAGE) as usize..];
            position = position.wrapping_add(page.len() as u64);
            page.iter_mut().zip(&mut cells).for_each(|(cell, new)| *cell = new);
        }
    }

    /// `initial` reads the inputs, for the bytes that are not written. A load that gets only part of a
    /// computed NaN reads its bits as an integer.
    pub fn load(
        &self,
        position: u64,
        bits: u8,
        strictness: Strictness,
        initial: impl FnOnce() -> u64,
    ) -> Component {
        let bytes = bytes_of(bits);
        let (mut value, mut unwritten, mut certainty, mut nan_bytes) = (0, 0, Certainty::Exact, 0);
        let mut page = self.page(position);
        for byte in 0..bytes {
            let position = position.wrapping_add(byte);
            if byte > 0 && position.is_multiple_of(PAGE) {
                page = self.page(position);
            }
            match page.map_or(Cell::Unwritten, |page| page[(position % PAGE) as usize]) {
                Cell::Unwritten => unwritten |= 0xff << (8 * byte),
                Cell::Undefined => return Component::UNDEFINED,
                Cell::Exact(part) | Cell::Float(part) => value |= u64::from(part) << (8 * byte),
                Cell::Nan { value: part, index, bytes: size } => {
                    value |= u64::from(part) << (8 * byte);
                    nan_bytes += u64::from((u64::from(index), u64::from(size)) == (byte, bytes));
                    certainty = strictness.of_nan_bits();
                }
            }
        }
        match self.start {
            Start::Undefined if unwritten != 0 => return Component::UNDEFINED,
            Start::Inputs if unwritten != 0 => value |= initial() & unwritten,
            _ => {}
        }
        let bits = if bits == 1 { u64::from(value != 0) } else { truncate(value, bits) };
        let certainty = if nan_bytes == bytes { Certainty::SomeNan } else { certainty };
        Component { certainty, ..Component::exact(bits) }
    }

    /// Loads what was written, without the inputs.
    pub fn stored(&self, position: u64, bits: u8) -> Component {
        self.load(position, bits, Strictness::Lenient, || 0)
    }
}

impl Cell {
    pub fn value(self) -> Option<u8> {
        if let Self::Exact(value) | Self::Float(value) | Self::Nan { value, .. } = self {
            Some(value)
        } else {
            None
        }
    }

    pub fn is_written(self) -> bool {
        self != Self::Unwritten
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Unwritten => f.write_str("··"),
            Self::Undefined => f.write_str("??"),
            Self::Exact(value) | Self::Float(value) | Self::Nan { value, .. } => {
                write!(f, "{value:02x}")
            }
        }
    }
}
