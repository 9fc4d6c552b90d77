//! The rules for laying types out.

use super::{Numeric, Storage, Type};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    /// Counts 32-bit components.
    Components,
    /// Counts slots of four components.
    Slots,
    /// Counts bytes, and leaves no gaps.
    Tight,
    /// These three count bytes, and follow the strides and offsets that a type states.
    Std140,
    Std430,
    Scalar,
}

/// Sizes saturate, so an absurd array is merely huge.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub size: u64,
    pub align: u64,
}

impl Packing {
    pub const ALL: [Self; 6] =
        [Self::Components, Self::Slots, Self::Tight, Self::Std140, Self::Std430, Self::Scalar];

    pub fn usual(storage: Storage) -> Self {
        if storage == Storage::Ubo { Self::Std140 } else { Self::Std430 }
    }

    fn is_explicit(self) -> bool {
        matches!(self, Self::Std140 | Self::Std430 | Self::Scalar)
    }

    /// The size of a scalar, vector, matrix or handle. `None` for a struct.
    pub(super) fn plain(self, ty: &Type) -> Option<Size> {
        match ty.numeric() {
            Some(matrix) if matrix.columns > 1 => {
                let (vector, count) = self.vectors_of(matrix, ty);
                Some(self.array(vector, count, ty.explicit_layout().map(|layout| layout.stride)))
            }
            Some(vector) => Some(self.vector(vector)),
            None => ty.is_opaque().then_some(Size { size: 0, align: 1 }),
        }
    }

    /// A matrix lies in memory as an array of its columns or, if it is row-major, of its rows.
    fn vectors_of(self, matrix: Numeric, ty: &Type) -> (Size, u64) {
        if self.is_explicit() && ty.explicit_layout().is_some_and(|layout| layout.is_row_major) {
            (self.vector(Numeric { rows: matrix.columns, ..matrix }), matrix.rows.into())
        } else {
            (self.vector(matrix), matrix.columns.into())
        }
    }

    /// What one index into an array, matrix or vector moves on by, if its type says.
    pub(super) fn stated_stride(self, ty: &Type) -> Option<u64> {
        let stride = match ty.lengths.len() {
            0 if ty.explicit_layout()?.is_row_major => ty.numeric()?.component_bytes(),
            0 => ty.explicit_layout()?.stride.into(),
            1 => ty.array_stride()?.into(),
            _ => return None,
        };
        self.is_explicit().then_some(stride)
    }

    /// False for a matrix whose type states another stride than these rules give.
    pub(super) fn gives_stated_stride(self, ty: &Type) -> bool {
        match (ty.numeric(), ty.explicit_layout()) {
            (Some(matrix), Some(layout)) if matrix.columns > 1 => {
                self.padded(self.vectors_of(matrix, ty).0).size == u64::from(layout.stride)
            }
            _ => true,
        }
    }

    pub(super) fn array(self, element: Size, count: u64, stride: Option<u32>) -> Size {
        let element = self.padded(element);
        let stride = stride.filter(|_| self.is_explicit()).map_or(element.size, u64::from);
        Size { size: stride.saturating_mul(count), ..element }
    }

    /// The offset of each member of a struct, and the size of them all. A member may state its offset.
    pub(super) fn members(
        self,
        members: impl Iterator<Item = (Size, Option<u64>)>,
    ) -> (Vec<u64>, Size) {
        let (mut offsets, mut next, mut whole) = (Vec::new(), 0, Size { size: 0, align: 1 });
        for (Size { size, align }, stated) in members {
            let offset = stated.filter(|_| self.is_explicit()).unwrap_or(round_up(next, align));
            offsets.push(offset);
            next = offset.saturating_add(size);
            whole = Size { size: whole.size.max(next), align: whole.align.max(align) };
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
            Self::Tight => Size { size: bytes, align: 1 },
            Self::Std140 | Self::Std430 => Size { size: bytes, align: bytes.next_power_of_two() },
            Self::Scalar => Size { size: bytes, align: numeric.component_bytes() },
        }
    }

    /// Rounds an array's element or a struct up to its alignment, which std140 raises to a vec4's.
    fn padded(self, Size { size, align }: Size) -> Size {
        let align = if self == Self::Std140 { align.max(16) } else { align };
        Size { size: round_up(size, align), align }
    }
}

fn round_up(size: u64, align: u64) -> u64 {
    size.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}

impl fmt::Display for Packing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Components => "components",
            Self::Slots => "vec4 slots",
            Self::Tight => "bytes without gaps",
            Self::Std140 => "std140",
            Self::Std430 => "std430",
            Self::Scalar => "the scalar layout",
        })
    }
}
