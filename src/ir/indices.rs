//! The compile-time settings of an intrinsic.

use super::{BaseType, Index, IntrinsicOp, Swizzle, Text};
use std::hash::{Hash, Hasher};
use std::{fmt, sync::Arc};

/// `base=0, wrmask=xy, xfb()`. The text is parsed once, and kept so that unknown indices pass through.
#[derive(Clone, Default)]
pub struct Indices(Option<Arc<ParsedIndices>>);

struct ParsedIndices {
    text: Text,
    values: Vec<(Index, IndexValue)>,
    /// Of all its sets of access flags together.
    access: AccessFlags,
}

enum IndexValue {
    Number(i32),
    Mask(u16),
    Access(AccessFlags, String),
    Type(BaseType),
    Atomic(AtomicOp),
    Word(Box<str>),
    /// An index whose meaning nirlab relies on, with a value that it cannot read.
    Malformed,
}

bitflags::bitflags! {
    /// The access flags that matter to nirlab. The others are carried through as text.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct AccessFlags: u8 {
        const VOLATILE = 1;
        const REORDERABLE = 2;
        const NON_UNIFORM = 4;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum AtomicOp {
    Iadd,
    Isub,
    Imin,
    Umin,
    Imax,
    Umax,
    Iand,
    Ior,
    Ixor,
    Fadd,
    Fmin,
    Fmax,
    Xchg,
    Cmpxchg,
    Fcmpxchg,
    IncWrap,
    DecWrap,
}

/// The bits of a numeric `access`, from the lowest.
pub const ACCESS_BITS: [&str; 9] = [
    "coherent",
    "restrict",
    "volatile",
    "writeonly",
    "readonly",
    "non-uniform",
    "reorderable",
    "non-temporal",
    "include-helpers",
];

impl Indices {
    pub(super) const NONE: &Self = &Self(None);
    /// Stands before the numbers of an old list that has lost its names.
    pub(crate) const UNNAMED: &str = "unnamed=";

    pub fn new(text: impl Into<Text>) -> Self {
        let text = text.into();
        let mut parsed =
            ParsedIndices { text: text.clone(), values: Vec::new(), access: AccessFlags::empty() };
        for (name, value) in split(&text).filter_map(|index| index.split_once('=')) {
            let Ok(index) = name.parse() else { continue };
            let value = IndexValue::parse(index, value);
            if let IndexValue::Access(flags, _) = value {
                parsed.access |= flags;
            }
            parsed.values.push((index, value));
        }
        Self((!text.is_empty()).then(|| Arc::new(parsed)))
    }

    /// Those of these settings that the op has, as Mesa 26.2 prints them.
    pub(crate) fn of(op: IntrinsicOp, settings: &[(Index, &dyn fmt::Display)]) -> Self {
        let mut printed = Vec::new();
        for &index in op.info().indices {
            match settings.iter().find(|(given, _)| *given == index) {
                Some((_, value)) => printed.push(format!("{index}={value}")),
                None if index == Index::Xfb => printed.push("xfb()".into()),
                None => {}
            }
        }
        Self::new(printed.join(", "))
    }

    pub fn as_str(&self) -> &str {
        self.0.as_ref().map_or("", |parsed| &parsed.text)
    }

    /// Each index as written. Commas within parentheses or braces do not separate.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        split(self.as_str())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find_map(|index| index.strip_prefix(name)?.strip_prefix('='))
    }

    /// A copy with only these indices.
    pub(crate) fn only(&self, kept: &[Index]) -> Self {
        let is_kept = |text: &&str| {
            let name = text.split('=').next().unwrap_or_default();
            name.parse().is_ok_and(|index| kept.contains(&index))
        };
        Self::new(self.iter().filter(is_kept).collect::<Vec<_>>().join(", "))
    }

    fn values(&self) -> &[(Index, IndexValue)] {
        self.0.as_ref().map_or(&[], |parsed| &parsed.values)
    }

    fn value(&self, index: Index) -> Option<&IndexValue> {
        self.values().iter().find(|(own, _)| *own == index).map(|(_, value)| value)
    }

    /// An intrinsic counts as an unknown op unless this holds.
    pub(crate) fn is_readable(&self) -> bool {
        self.malformed().is_none() && !self.as_str().starts_with(Self::UNNAMED)
    }

    /// An index whose value cannot be read.
    pub(crate) fn malformed(&self) -> Option<Index> {
        self.values()
            .iter()
            .find(|(_, value)| matches!(value, IndexValue::Malformed))
            .map(|&(index, _)| index)
    }

    pub(crate) fn stated_number(&self, index: Index) -> Option<i32> {
        if let IndexValue::Number(number) = self.value(index)? { Some(*number) } else { None }
    }

    /// As in NIR, an index that is not set is 0.
    pub(crate) fn number(&self, index: Index) -> i64 {
        self.stated_number(index).unwrap_or(0).into()
    }

    /// An index as a number without a sign, if it is stated.
    pub(crate) fn unsigned(&self, index: Index) -> Option<u64> {
        let number = self.stated_number(index).or_else(|| parse_number(self.word(index)?))?;
        Some(number.cast_unsigned().into())
    }

    pub(crate) fn has_access(&self, flag: &str) -> bool {
        self.access_text(Index::Access).split('|').any(|own| own == flag)
    }

    /// Whether its `io location` has this word, such as `mediump`.
    pub(crate) fn has_io_word(&self, word: &str) -> bool {
        self.word(Index::IoLocation).is_some_and(|text| text.split(' ').any(|own| own == word))
    }

    pub(crate) fn word(&self, index: Index) -> Option<&str> {
        if let IndexValue::Word(word) = self.value(index)? { Some(word) } else { None }
    }

    pub(crate) fn write_mask(&self) -> Option<u16> {
        if let IndexValue::Mask(mask) = self.value(Index::Wrmask)? { Some(*mask) } else { None }
    }

    /// `dest_type` or `src_type`.
    pub(crate) fn base_type(&self, index: Index) -> Option<BaseType> {
        if let IndexValue::Type(base) = self.value(index)? { Some(*base) } else { None }
    }

    pub(crate) fn atomic_op(&self) -> Option<AtomicOp> {
        if let IndexValue::Atomic(op) = self.value(Index::AtomicOp)? { Some(*op) } else { None }
    }

    pub(crate) fn access(&self) -> AccessFlags {
        self.0.as_ref().map_or(AccessFlags::empty(), |parsed| parsed.access)
    }

    /// A set of access flags, as Mesa spells it on a load or store.
    pub(crate) fn access_text(&self, index: Index) -> &str {
        match self.value(index) {
            Some(IndexValue::Access(_, text)) if !text.is_empty() => text,
            _ => "none",
        }
    }
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_i32;
    let is_separator = move |c: char| {
        depth += i32::from(matches!(c, '(' | '{')) - i32::from(matches!(c, ')' | '}'));
        c == ',' && depth == 0
    };
    text.split(is_separator).map(str::trim).filter(|index| !index.is_empty())
}

impl IndexValue {
    fn parse(index: Index, text: &str) -> Self {
        use Index::*;
        let word = || Self::Word(text.into());
        match index {
            Wrmask => parse_mask(text).map_or(Self::Malformed, Self::Mask),
            Access | SrcAccess | DstAccess => Self::parse_access(text),
            DestType | SrcType => BaseType::of_sized(text).map_or_else(word, Self::Type),
            AtomicOp => text.parse().map_or_else(|_| word(), Self::Atomic),
            Base | Component | OffsetShift | DescSet | Binding | ParamIdx | FmtIdx
            | NumComponents | NumArrayElems | BitSize | LegacyFabs | LegacyFneg | LegacyFsat => {
                parse_number(text).map_or(Self::Malformed, Self::Number)
            }
            Range => parse_number(text).map_or_else(word, Self::Number),
            _ => word(),
        }
    }

    /// Mesa writes the flags of a copy as a number.
    fn parse_access(text: &str) -> Self {
        let words: Vec<_> = match parse_number(text) {
            Some(bits) => (0..)
                .zip(ACCESS_BITS)
                .filter(|(bit, _)| bits >> bit & 1 == 1)
                .map(|(_, word)| word)
                .collect(),
            None => text.split(['|', ' ']).filter(|word| !["", "none"].contains(word)).collect(),
        };
        let mut flags = AccessFlags::empty();
        flags.set(AccessFlags::VOLATILE, words.contains(&"volatile"));
        flags.set(AccessFlags::REORDERABLE, words.contains(&"reorderable"));
        flags.set(AccessFlags::NON_UNIFORM, words.contains(&"non-uniform"));
        Self::Access(flags, words.join("|"))
    }
}

/// An index has 32 bits, which Mesa prints signed or unsigned.
fn parse_number(text: &str) -> Option<i32> {
    let unsigned = text.strip_prefix("0x").map_or(text.parse(), |hex| u32::from_str_radix(hex, 16));
    unsigned.map(u32::cast_signed).or(text.parse()).ok()
}

fn parse_mask(text: &str) -> Option<u16> {
    let is_xyzw = |letter: char| letter >= 'w';
    match Swizzle::from_letters(text) {
        Some(_) if text.contains(is_xyzw) && !text.chars().all(is_xyzw) => None,
        Some(letters) => Some(letters.iter().fold(0, |mask, component| mask | 1 << component)),
        None if text.is_empty() => Some(0),
        None => parse_number(text)?.try_into().ok(),
    }
}

/// Spells a write mask for a vector of this many components.
pub fn mask_letters(mask: u32, components: u8) -> String {
    let written: Swizzle = (0..components).filter(|component| mask >> component & 1 == 1).collect();
    written.to_letters(components).collect()
}

impl PartialEq for Indices {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Indices {}

impl Hash for Indices {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Debug for Indices {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Indices").field(&self.as_str()).finish()
    }
}
