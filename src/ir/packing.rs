//! The rules for laying types out.

use super::{Numeric, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    /// Counts 32-bit components.
    Components,
    /// Counts slots of four components.
    Slots,
    /// Counts bytes, as in a UBO.
    Std140,
    /// Counts bytes, as in an SSBO.
    Std430,
    /// Counts bytes, and leaves no gaps.
    Tight,
}

/// Sizes saturate, so an absurd array is merely huge.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub size: u64,
    pub align: u64,
}

impl Packing {
    pub const ALL: [Self; 5] =
        [Self::Components, Self::Slots, Self::Std140, Self::Std430, Self::Tight];

    /// The size of a scalar, vector, matrix or handle. `None` for a struct.
    pub(super) fn plain(self, ty: &Type) -> Option<Size> {
        match ty.numeric() {
            Some(matrix) if matrix.columns > 1 => {
                Some(self.array(self.vector(matrix), matrix.columns.into()))
            }
            Some(vector) => Some(self.vector(vector)),
            None => ty.is_opaque().then_some(Size { size: 0, align: 1 }),
        }
    }

    pub(super) fn array(self, element: Size, count: u64) -> Size {
        let element = self.padded(element);
        Size { size: element.size.saturating_mul(count), ..element }
    }

    /// The offset of each member of a struct, and the size of them all.
    pub(super) fn members(self, members: impl IntoIterator<Item = Size>) -> (Vec<u64>, Size) {
        let mut whole = Size { size: 0, align: 1 };
        let mut offsets = Vec::new();
        for Size { size, align } in members {
            let offset = round_up(whole.size, align);
            offsets.push(offset);
            whole = Size { size: offset.saturating_add(size), align: whole.align.max(align) };
        }
        (offsets, self.padded(whole))
    }

    fn vector(self, numeric: Numeric) -> Size {
        let rows = u64::from(numeric.rows);
        let components = if numeric.bits == 64 { 2 * rows } else { rows };
        let bytes = numeric.shape().bytes();
        match self {
            Self::Components => Size { size: components, align: 1 },
            Self::Slots => Size { size: components.div_ceil(4), align: 1 },
            Self::Std140 | Self::Std430 => Size { size: bytes, align: bytes.next_power_of_two() },
            Self::Tight => Size { size: bytes, align: 1 },
        }
    }

    /// Rounds an array's element or a struct up to its alignment, which std140 raises to a vec4's.
    fn padded(self, Size { size, align }: Size) -> Size {
        let align = if self == Self::Std140 { align.max(16) } else { align };
        Size { size: round_up(size, align), align }
    }
}

impl Type {
    /// What an index picks from an array, matrix or vector, and how many there are if that is known.
    pub fn element(&self) -> Option<(Self, Option<u64>)> {
        if let [length, inner @ ..] = &self.lengths[..] {
            let mut element = self.without_arrays();
            element.lengths = inner.to_vec();
            return Some((element, *length));
        }
        Some(match self.numeric()? {
            matrix @ Numeric { columns: columns @ 2.., .. } => {
                (Numeric { columns: 1, ..matrix }.into(), Some(columns.into()))
            }
            vector => (Numeric { rows: 1, ..vector }.into(), Some(vector.rows.into())),
        })
    }
}

fn round_up(size: u64, align: u64) -> u64 {
    size.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}
