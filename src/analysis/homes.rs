//! Which block each value is defined in.

use crate::ir::{InstrId, Item, Shader, index_of};

/// One table serves all functions, since each value belongs to one. Blocks go by their numbers in that
/// function's [`Structure`](super::Structure).
pub struct Homes(Vec<Option<u32>>);

impl Homes {
    pub fn of(shader: &Shader) -> Self {
        let mut homes = vec![None; shader.instrs.len()];
        for body in shader.bodies() {
            let mut block = None;
            for &item in &body.items {
                match item {
                    Item::Block(_) => block = Some(block.map_or(0, |last| last + 1)),
                    Item::Instr(id) => homes[index_of(id)] = block,
                    _ => {}
                }
            }
        }
        Self(homes)
    }

    /// A value from outside a fragment has none.
    #[inline]
    pub fn get(&self, value: InstrId) -> Option<usize> {
        self.0[index_of(value)].map(|block| block as usize)
    }

    pub fn move_to(&mut self, value: InstrId, block: usize) {
        self.0[index_of(value)] = Some(block as u32);
    }
}
