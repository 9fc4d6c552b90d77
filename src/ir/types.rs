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
    explicit_layout: Option<ExplicitLayout>,
    /// The bytes from one element of its innermost array to the next, where a `decl_struct` gives that.
    array_stride: Option<u32>,
    /// The 4 of `uint[8]#4`. Mesa numbers the array types that differ in layout alone.
    copy_number: Option<u32>,
}

/// What Mesa writes into the name of a type in a buffer: `mat4x16a0BRM` is a row-major `mat4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExplicitLayout {
    /// The bytes between a matrix's columns, a row-major one's rows, or a vector's components.
    pub stride: u32,
    pub is_row_major: bool,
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
        let (plain, layout) = split_layout(bare_name(name));
        let numeric = Numeric::named(plain);
        Self {
            name: name.into(),
            lengths,
            numeric,
            explicit_layout: numeric.and(layout),
            array_stride: None,
            copy_number: None,
        }
    }

    pub fn named(name: &str) -> Self {
        Self::new(name, Vec::new())
    }

    pub fn is_array(&self) -> bool {
        !self.lengths.is_empty()
    }

    /// What an index picks from an array, matrix or vector, and how many there are if that is known.
    pub fn element(&self) -> Option<(Self, Option<u64>)> {
        if let [length, inner @ ..] = &self.lengths[..] {
            let array_stride = self.array_stride.filter(|_| !inner.is_empty());
            return Some((
                Self { lengths: inner.to_vec(), array_stride, ..self.without_arrays() },
                *length,
            ));
        }
        let numeric = self.numeric?;
        if numeric.columns == 1 {
            return Some((Numeric { rows: 1, ..numeric }.into(), Some(numeric.rows.into())));
        }
        let mut column = Self::from(Numeric { columns: 1, ..numeric });
        if let Some(ExplicitLayout { stride, is_row_major: true }) = self.explicit_layout {
            column = Self::named(&format!("{column}x{stride}a0B"));
        }
        Some((column, Some(numeric.columns.into())))
    }

    pub(crate) fn explicit_layout(&self) -> Option<ExplicitLayout> {
        self.explicit_layout
    }

    pub(crate) fn array_stride(&self) -> Option<u32> {
        self.array_stride
    }

    pub(crate) fn with_array_stride(self, array_stride: Option<u32>) -> Self {
        Self { array_stride, ..self }
    }

    pub(crate) fn with_copy_number(self, copy_number: Option<u32>) -> Self {
        Self { copy_number, ..self }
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
        let (name, lengths) = (self.name.clone(), Vec::new());
        Self { name, lengths, array_stride: None, copy_number: None, ..*self }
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
        })?;
        self.copy_number.iter().try_for_each(|number| write!(f, "#{number}"))
    }
}

impl Numeric {
    fn named(name: &str) -> Option<Self> {
        SCALARS.into_iter().find_map(|(scalar, prefix, base, bits)| {
            let (columns, rows) =
                if name == scalar { (1, 1) } else { dimensions(name.strip_prefix(prefix)?)? };
            Some(Self { base, bits, rows, columns })
        })
    }

    pub fn component_bytes(self) -> u64 {
        Shape::scalar(self.bits).bytes()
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

/// `mat4x16a0BRM` is `mat4`, `x` and a stride, `a` and an alignment, `B`, and `RM` for row-major.
fn split_layout(name: &str) -> (&str, Option<ExplicitLayout>) {
    let Some((plain, suffix)) =
        name.rsplit_once('x').filter(|(_, suffix)| suffix.trim_end_matches("RM").ends_with('B'))
    else {
        return (name, None);
    };
    let stride = suffix
        .split(['a', 'B'])
        .next()
        .and_then(|stride| stride.parse().ok())
        .filter(|&stride| stride > 0);
    (plain, stride.map(|stride| ExplicitLayout { stride, is_row_major: suffix.ends_with("RM") }))
}

/// Mesa numbers the copies of a struct that differ in layout alone: `Item#1` is an `Item`.
pub fn bare_name(name: &str) -> &str {
    match name.rsplit_once('#') {
        Some((plain, number)) if !plain.is_empty() && number.parse::<u32>().is_ok() => plain,
        _ => name,
    }
}
