//! All that an expansion can see of an instruction. Equal sites expand alike, so each is planned only once.

use crate::ir::{AluFlags, Indices, Instr, Shader, Shape, Text};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub name: Text,
    pub flags: AluFlags,
    pub indices: Indices,
    /// It has no components if there is no value.
    pub result: Shape,
    pub operands: Vec<Shape>,
}

impl Site {
    pub fn of(shader: &Shader, instr: &Instr) -> Self {
        Self {
            name: instr.name().into(),
            flags: instr.flags(),
            indices: instr.indices().clone(),
            result: instr.shape(),
            operands: instr.srcs.iter().map(|&src| shader.shape_of(src)).collect(),
        }
    }

    /// An index as a number, if it is one. As in NIR, one that is not set is 0.
    pub fn number(&self, index: &str) -> Option<i128> {
        number(&self.indices, index)
    }
}

pub fn number(indices: &Indices, index: &str) -> Option<i128> {
    match (index, indices.get(index)) {
        ("wrmask", _) => indices.write_mask().map(i128::from),
        (_, None) => Some(0),
        (_, Some(text)) => match text.strip_prefix("0x") {
            Some(digits) => i128::from_str_radix(digits, 16).ok(),
            None => text.parse().ok(),
        },
    }
}
