//! Inputs that grow. What a run reads and the inputs lack is made up, and kept for the next run.

use super::{Data, Element, ImageExtent, InputRange, Inputs};
use crate::interp::{Key, Name, Space};
use crate::ir::{BaseType, float_bits, float_value, truncate};
use rustc_hash::FxHashMap;

/// What the shader does with a value that it reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    #[default]
    Unknown,
    Integer,
    Float,
    Index,
    Offset,
    Address,
    /// The x or y of `frag_coord`: the middle of a pixel.
    Pixel,
    /// Its z or w: a float from 0 to 1.
    Depth,
}

impl From<BaseType> for Role {
    fn from(base: BaseType) -> Self {
        if base == BaseType::Float { Self::Float } else { Self::Integer }
    }
}

/// What the shader says about a buffer's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// A variable or value has just this size.
    Exactly(u64),
    /// A block's type has this size. The bound buffer may be smaller.
    Declared(u64),
    /// It has no variable, though others of its kind do.
    Undeclared,
    Any,
}

/// Makes up what is missing.
pub trait Supply {
    /// The size of a buffer whose first access ends at `reach`.
    fn size(&mut self, wanted: Wanted, reach: u64) -> u64;
    fn extent(&mut self) -> ImageExtent;
    /// Which of the buffers or images so far a new binding is to share, if any.
    fn alias(&mut self, name: &Name, others: &[Name]) -> Option<usize>;
    /// Whether uniforms have their initializers. The application may set them to anything.
    fn keeps_initializers(&self) -> bool;
    /// An invocation's input, close to what the first invocation has, so that derivatives stay small.
    fn near(&mut self, first: u64, bits: u8, role: Role, invocation: u64) -> u64;
    /// `index` tells apart the values of one buffer, and those of different buffers.
    fn value(&mut self, bits: u8, role: Role, index: u64) -> u64;
}

pub struct Feed<'a> {
    pub inputs: Inputs,
    supply: &'a mut dyn Supply,
    /// The memory that is made up, each with where the furthest access to it ends.
    made_up: FxHashMap<Name, u64>,
    /// For each piece that is made up to resemble another: that other, and the invocation that it is for.
    likenesses: FxHashMap<Name, (Name, u64)>,
    /// Where the inputs have global memory, there is no other.
    has_global: bool,
    /// What all that it has made up counts toward [`crate::limits::RUN_BYTES`].
    pub footprint: u64,
    /// What it makes up keeps to these. What the inputs already have may not.
    pub ranges: Vec<InputRange>,
    pub has_left_ranges: bool,
}

const WORD_FOOTPRINT: u64 = 32;

/// Global memory is made up in pieces of this size.
const GLOBAL_PIECE: u64 = 256;

impl<'a> Feed<'a> {
    pub fn new(inputs: Inputs, supply: &'a mut dyn Supply) -> Self {
        let has_global = inputs.data.keys().any(|name| name.space == Space::Global);
        let (made_up, likenesses, ranges, has_left_ranges) = Default::default();
        Self {
            inputs,
            supply,
            made_up,
            likenesses,
            has_global,
            footprint: 0,
            ranges,
            has_left_ranges,
        }
    }

    /// The size of a piece of memory. One that the inputs lack is added to them.
    pub fn open(&mut self, name: &Name, wanted: Wanted, reach: u64) -> u64 {
        match (self.inputs.data.get(name), wanted) {
            (Some(_), Wanted::Exactly(size)) => size,
            (Some(data), _) => data.size,
            (None, Wanted::Exactly(size)) => self.add(name, size, None),
            (None, _) => {
                let size = self.supply.size(wanted, reach);
                self.add(name, size, None)
            }
        }
    }

    /// From now on, what `name` lacks is made up close to what `first` holds.
    pub fn liken(&mut self, name: &Name, first: &Name, invocation: u64) {
        // Longer names resemble shorter ones, so `read` cannot go round in a circle.
        debug_assert!(name.key_text().len() > first.key_text().len());
        self.likenesses.insert(name.clone(), (first.clone(), invocation));
    }

    pub fn keeps_initializers(&self) -> bool {
        self.supply.keeps_initializers()
    }

    /// The SSBO or image that a binding reaches. It may be that of another binding.
    pub fn bound_to(&mut self, name: Name) -> Name {
        if !self.inputs.data.contains_key(&name) {
            let buffers = self.inputs.data.range(Name::only(name.space)..);
            let buffers = buffers.take_while(|(other, _)| other.space == name.space);
            let others = buffers.filter(|(_, data)| data.alias.is_none()).take(8);
            let others: Vec<_> = others.map(|(other, _)| other.clone()).collect();
            if let Some(other) = self.supply.alias(&name, &others).and_then(|at| others.get(at)) {
                let alias = Data { alias: Some(other.key.clone()), ..Data::default() };
                self.inputs.data.insert(name.clone(), alias);
                self.footprint += name.footprint();
            }
        }
        let alias = self.inputs.data.get(&name).and_then(|data| data.alias.clone());
        Name { space: name.space, key: alias.unwrap_or(name.key) }
    }

    pub fn extent(&mut self, name: &Name) -> ImageExtent {
        self.inputs.data.get(name).and_then(|data| data.extent).unwrap_or_else(|| {
            let extent = self.supply.extent();
            self.add(name, extent.bytes(), Some(extent));
            extent
        })
    }

    /// The start and size of the piece of global memory that is nearest below an address.
    pub fn global(&mut self, address: u64, bytes: u64, may_grow: bool) -> Option<(u64, u64)> {
        let global = |address| Name::number(Space::Global, address);
        let wanted_end = address.saturating_add(bytes).checked_next_multiple_of(GLOBAL_PIECE);
        let wanted_end = wanted_end.filter(|_| may_grow && !self.has_global);
        let piece_start = address - address % GLOBAL_PIECE;
        // A piece grows only as long as it does not run into the next.
        let next = address.saturating_add(1);
        let is_free = |&end: &u64| {
            self.inputs.data.range(global(next)..global(end.max(next))).next().is_none()
        };
        let wanted_end = wanted_end.filter(is_free);
        let below = self.inputs.data.range_mut(global(0)..=global(address)).next_back();
        match (below, wanted_end) {
            (Some((&Name { key: Key::Number(start), .. }, data)), end)
                if end.is_none() || start.saturating_add(data.size) >= piece_start =>
            {
                data.size = data.size.max(end.map_or(0, |end| end - start));
                Some((start, data.size))
            }
            (_, end) => {
                Some((piece_start, self.add(&global(piece_start), end? - piece_start, None)))
            }
        }
    }

    /// Joins the pieces of global memory that have grown until they touch, so that one access can span
    /// them. Tells whether there were any.
    pub fn join_global_pieces(&mut self) -> bool {
        let start_of = |name: &Name| match name.key {
            Key::Number(start) if name.space == Space::Global => Some(start),
            _ => None,
        };
        let mut starts: Vec<_> = self.made_up.keys().filter_map(start_of).collect();
        starts.sort_unstable_by_key(|&start| std::cmp::Reverse(start));
        let (data, count) = (&mut self.inputs.data, self.made_up.len());
        for pair in starts.windows(2) {
            let [upper, lower] = [0, 1].map(|at| Name::number(Space::Global, pair[at]));
            let distance = pair[0] - pair[1];
            if data.get(&lower).is_some_and(|it| it.size == distance)
                && let Some(above) = data.remove(&upper)
            {
                let joined = data.entry(lower).or_default();
                joined
                    .words
                    .extend(above.words.into_iter().map(|(at, it)| (at + distance / 4, it)));
                joined.size += above.size;
                self.made_up.remove(&upper);
            }
        }
        self.made_up.len() < count
    }

    /// Notes an access that ends at `end`. The first one picks the type of the list in JSON.
    pub fn touch(&mut self, name: &Name, end: u64, element: Element) {
        let Some(reach) = self.made_up.get_mut(name) else { return };
        if let Some(data) = self.inputs.data.get_mut(name).filter(|_| *reach == 0) {
            data.element = element;
        }
        *reach = end.max(*reach);
    }

    /// What a component of `bits` bits held when the run began.
    pub fn read(&mut self, name: &Name, position: u64, bits: u8, role: Role) -> u64 {
        let likeness = self.likenesses.get(name).cloned();
        let likeness = likeness
            .map(|(first, invocation)| (self.read(&first, position, bits, role), invocation));
        let Some(data) = self.inputs.data.get_mut(name) else { return 0 };
        let bytes = Element::new(false, bits).bytes();
        let words = position / 4..=position.saturating_add(bytes - 1) / 4;
        let bounds = InputRange::of(name, &self.ranges);
        let mut missing = words.clone().filter(|word| !data.words.contains_key(word)).peekable();
        if missing.peek().is_some() && self.made_up.contains_key(name) {
            let missing: Vec<_> = missing.collect();
            let salt = match &name.key {
                Key::Number(number) => *number,
                Key::Word(word) => word.len() as u64,
            };
            // The inputs hold whole words, so the neighbours of a small value are made up with it.
            for word in missing {
                self.footprint += WORD_FOOTPRINT;
                for start in (0..4).step_by(bytes as usize).map(|byte| word * 4 + byte) {
                    if bytes < 8 || !data.words.contains_key(&word) {
                        let is_alone = bytes < 8 || !data.words.contains_key(&(word + 1));
                        let value = match likeness.filter(|_| start == position) {
                            Some((first, invocation)) => {
                                self.supply.near(first, bits, role, invocation)
                            }
                            None => {
                                self.supply.value(bits, role, (start / bytes).wrapping_add(salt))
                            }
                        };
                        data.set(start, if is_alone { bytes } else { 4 }, value);
                    }
                }
                if let Some(bounds) = bounds {
                    data.words.entry(word).and_modify(|value| *value = bounds.confine(*value));
                }
            }
        }
        if let Some(bounds) = bounds {
            let mut values = words.map(|word| data.words.get(&word).copied().unwrap_or(0));
            self.has_left_ranges |= values.any(|value| !bounds.contains(value));
        }
        data.get(position, bytes)
    }

    /// Cuts each buffer that was made up down to what has been touched. Tells whether there was any.
    pub fn trim(&mut self) -> bool {
        for (name, reach) in self.made_up.iter().filter(|(name, _)| name.is_buffer()) {
            let needed = (*reach).max(64).checked_next_multiple_of(16).unwrap_or(u64::MAX);
            if let Some(data) = self.inputs.data.get_mut(name) {
                data.size = data.size.min(needed);
            }
        }
        self.made_up.keys().any(Name::is_buffer)
    }

    fn add(&mut self, name: &Name, size: u64, extent: Option<ImageExtent>) -> u64 {
        self.inputs.data.insert(name.clone(), Data { size, extent, ..Data::default() });
        self.made_up.insert(name.clone(), 0);
        self.footprint += 2 * name.footprint();
        size
    }
}

/// Small, tidy values that keep most shaders within their buffers.
pub struct Defaults {
    pub buffer_size: u64,
}

impl Supply for Defaults {
    fn size(&mut self, wanted: Wanted, _reach: u64) -> u64 {
        if let Wanted::Declared(size) = wanted { size } else { self.buffer_size }
    }

    fn extent(&mut self) -> ImageExtent {
        ImageExtent { sides: [4, 4, 2], ..ImageExtent::ONE_TEXEL }
    }

    fn alias(&mut self, _name: &Name, _others: &[Name]) -> Option<usize> {
        None
    }

    fn keeps_initializers(&self) -> bool {
        true
    }

    fn near(&mut self, first: u64, bits: u8, role: Role, invocation: u64) -> u64 {
        match role {
            Role::Float if bits >= 16 && invocation > 0 => {
                float_bits(float_value(first, bits) + invocation as f64 / 64.0, bits)
            }
            _ => truncate(first.wrapping_add(invocation), bits),
        }
    }

    fn value(&mut self, bits: u8, role: Role, index: u64) -> u64 {
        match role {
            _ if bits == 1 => 1,
            Role::Float if bits >= 16 => float_bits((index % 8) as f64 + 1.5, bits),
            Role::Pixel => float_bits((index % 8) as f64 + 0.5, bits),
            Role::Depth => float_bits(0.5, bits),
            Role::Index => index % 2,
            Role::Offset => 16 * (index % 4),
            Role::Address => 0x10000 * (index % 256 + 1),
            _ => index % 8 + 2,
        }
    }
}
