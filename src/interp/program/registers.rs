//! Where a routine keeps its values: in rows, each of which has a 32-bit word for every lane.

use crate::ir::{Shape, Swizzle};

/// The rows of one value. A component takes one row, or two if it has 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    pub row: u32,
    pub shape: Shape,
    /// For a value that may be a pointer, its row in the table of pointers.
    pub pointer_row: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct RowOperand {
    pub register: Register,
    pub swizzle: Swizzle,
}

impl Register {
    pub fn rows_per_component(self) -> u32 {
        1 + u32::from(self.shape.bits > 32)
    }

    pub fn rows(self) -> std::ops::Range<u32> {
        self.row..self.row + self.rows_per_component() * u32::from(self.shape.components)
    }
}

impl RowOperand {
    pub fn components(self) -> u8 {
        if self.swizzle.is_empty() { self.register.shape.components } else { self.swizzle.len() }
    }

    /// The first row of a component, after the swizzle.
    #[inline]
    pub fn row(self, component: u8) -> u32 {
        self.register.row
            + self.register.rows_per_component() * u32::from(self.swizzle.get(component))
    }
}

impl From<Register> for RowOperand {
    fn from(register: Register) -> Self {
        Self { register, swizzle: Swizzle::default() }
    }
}

/// An operand that has no rows yet.
impl From<Shape> for RowOperand {
    fn from(shape: Shape) -> Self {
        Register { row: 0, shape, pointer_row: None }.into()
    }
}
