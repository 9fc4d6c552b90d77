//! GLSL types. Variables and derefs have them; values do not.

use super::{BaseType, Shape, Text};
use std::fmt;

/// A named type within any number of arrays.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    /// The name without the arrays: `vec4`, `sampler2D`, `Light`.
    pub name: Text,
    /// Array lengths, outermost first. `None` is unsized.
    pub lengths: Vec<Option<u64>>,
    /// What the name means, if it is a scalar, vector or matrix.
    numeric: Option<Numeric>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeric {
    pub base: BaseType,
    pub bits: u8,
    pub rows: u8,
    pub columns: u8,
}

/// Each scalar's name, the prefix of its vectors and matrices, and its meaning.
const SCALARS: [(&str, &str, BaseType, u8); 12] = [
    ("float", "", BaseType::Float, 32),
    ("double", "d", BaseType::Float, 64),
    ("float16_t", "f16", BaseType::Float, 16),
    ("int", "i", BaseType::Int, 32),
    ("int8_t", "i8", BaseType::Int, 8),
    ("int16_t", "i16", BaseType::Int, 16),
    ("int64_t", "i64", BaseType::Int, 64),
    ("uint", "u", BaseType::Uint, 32),
    ("uint8_t", "u8", BaseType::Uint, 8),
    ("uint16_t", "u16", BaseType::Uint, 16),
    ("uint64_t", "u64", BaseType::Uint, 64),
    ("bool", "b", BaseType::Bool, 1),
];

impl Type {
    pub fn new(name: &str, lengths: Vec<Option<u64>>) -> Self {
        Self { name: name.into(), lengths, numeric: Numeric::named(name) }
    }

    pub fn named(name: &str) -> Self {
        Self::new(name, Vec::new())
    }

    pub fn is_array(&self) -> bool {
        !self.lengths.is_empty()
    }

    /// The scalar, vector or matrix that it is, or that its arrays hold.
    pub(crate) fn numeric(&self) -> Option<Numeric> {
        self.numeric
    }

    /// The scalar or vector that it is: only those can be loaded and stored.
    pub(crate) fn vector(&self) -> Option<Numeric> {
        self.numeric.filter(|numeric| !self.is_array() && numeric.columns == 1)
    }

    /// Whether it is a handle (sampler, texture, image, atomic counter), or arrays of one.
    pub(crate) fn is_opaque(&self) -> bool {
        const DIMENSIONS: [&str; 7] = ["1D", "2D", "3D", "Cube", "Buffer", "External", "Shadow"];
        let is_handle = |kind: &str| {
            self.name.split_once(kind).is_some_and(|(prefix, rest)| {
                ["", "i", "u", "v", "i64", "u64"].contains(&prefix)
                    && (["", "MS"].contains(&rest)
                        || DIMENSIONS.iter().any(|d| rest.starts_with(d)))
            })
        };
        &*self.name == "atomic_uint"
            || ["sampler", "texture", "image", "buffer", "subpassInput"].into_iter().any(is_handle)
    }

    /// How many of the named type it holds; `None` if an array is unsized.
    pub(crate) fn element_count(&self) -> Option<u64> {
        self.lengths.iter().try_fold(1_u64, |count, length| Some(count.saturating_mul((*length)?)))
    }

    /// Whether the two hold the same values, however those are laid out or read.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let shape = |ty: &Self| ty.numeric.map(|numeric| (numeric.shape(), numeric.columns));
        self.lengths == other.lengths
            && shape(self) == shape(other)
            && (self.numeric.is_some() || bare_name(&self.name) == bare_name(&other.name))
    }

    pub(crate) fn without_arrays(&self) -> Self {
        Self { name: self.name.clone(), lengths: Vec::new(), numeric: self.numeric }
    }
}

impl From<Numeric> for Type {
    fn from(numeric: Numeric) -> Self {
        let meaning = (numeric.base, numeric.bits);
        let (scalar, prefix, ..) = SCALARS
            .into_iter()
            .find(|&(.., base, bits)| (base, bits) == meaning)
            .unwrap_or(SCALARS[0]);
        Self::named(&match (numeric.columns, numeric.rows) {
            (1, 1) => scalar.to_owned(),
            (1, rows) => format!("{prefix}vec{rows}"),
            (columns, rows) if columns == rows => format!("{prefix}mat{columns}"),
            (columns, rows) => format!("{prefix}mat{columns}x{rows}"),
        })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)?;
        self.lengths.iter().try_for_each(|length| match length {
            Some(length) => write!(f, "[{length}]"),
            None => f.write_str("[]"),
        })
    }
}

impl Numeric {
    fn named(name: &str) -> Option<Self> {
        let name = without_explicit_stride(name);
        SCALARS.into_iter().find_map(|(scalar, prefix, base, bits)| {
            let (columns, rows) =
                if name == scalar { (1, 1) } else { dimensions(name.strip_prefix(prefix)?)? };
            Some(Self { base, bits, rows, columns })
        })
    }

    /// The shape of a scalar or vector, or of a matrix's column.
    pub fn shape(self) -> Shape {
        Shape::new(self.bits, self.rows)
    }
}

/// The columns and rows of `vec3`, `mat4` or `mat2x3`.
fn dimensions(name: &str) -> Option<(u8, u8)> {
    let count = |digits: &str| digits.parse().ok().filter(|count| (2..=16).contains(count));
    if let Some(rows) = name.strip_prefix("vec") {
        return Some((1, count(rows)?));
    }
    let size = name.strip_prefix("mat")?;
    let (columns, rows) = size.split_once('x').unwrap_or((size, size));
    Some((count(columns)?, count(rows)?))
}

/// Mesa writes a stride and alignment into some names: `mat4x16a0BRM` is a `mat4`.
fn without_explicit_stride(name: &str) -> &str {
    match name.rsplit_once('x') {
        Some((plain, layout)) if layout.trim_end_matches("RM").ends_with('B') => plain,
        _ => name,
    }
}

/// Mesa numbers the copies of a struct that differ in layout alone: `Item#1` is an `Item`.
pub fn bare_name(name: &str) -> &str {
    match name.rsplit_once('#') {
        Some((plain, number)) if !plain.is_empty() && number.parse::<u32>().is_ok() => plain,
        _ => name,
    }
}
