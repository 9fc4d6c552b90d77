//! The values on one way through a function.

use super::memory::{Symbolic, World, joined};
use crate::interp::Name;
use crate::interp::program::{OpEdge, Register, RowOperand};
use crate::prove::Word;
use crate::semantics::{self, Domain, Integer, Scalar};

#[derive(Clone)]
pub struct Way<'c> {
    /// For which inputs the invocation comes this way.
    pub is_taken: Word<'c>,
    pub rows: Vec<Option<Symbolic<'c>>>,
    pub pointers: Vec<Option<Reference<'c>>>,
}

#[derive(Clone)]
pub struct Reference<'c> {
    pub name: Name,
    pub size: Word<'c>,
    pub offset: Word<'c>,
    /// An index on the way is undefined, or outside its array.
    pub is_wild: Word<'c>,
}

impl<'c> Reference<'c> {
    pub fn choose(condition: Word<'c>, then: Self, otherwise: Self) -> Option<Self> {
        let offset = condition.choose(then.offset, otherwise.offset);
        let is_wild = condition.choose(then.is_wild, otherwise.is_wild);
        (then.name == otherwise.name).then_some(Self { offset, is_wild, ..then })
    }

    pub fn start_of(name: Name, size: Word<'c>) -> Self {
        Self { name, size, offset: size.constant(0), is_wild: size.constant(0) }
    }

    pub fn moved(self, distance: Word<'c>, is_wild: Word<'c>) -> Self {
        Self { offset: self.offset + distance, is_wild: self.is_wild | is_wild, ..self }
    }
}

impl<'c> Way<'c> {
    /// Takes an edge, with the moves for its phis.
    pub fn along(&self, edge: &OpEdge, is_taken: Word<'c>) -> Option<Self> {
        let mut next = Self { is_taken, ..self.clone() };
        for &(to, from) in &edge.moves {
            for (to, from) in to.rows().zip(from.rows()) {
                next.rows[to as usize] = Some(next.rows[from as usize]?);
            }
            next.set_pointer(to, next.pointer(from).cloned());
        }
        edge.open_phis.is_empty().then_some(next)
    }

    pub fn merge(&mut self, other: Self) {
        for (own, other) in self.rows.iter_mut().zip(other.rows) {
            // What only one path has set, no later op reads.
            *own = own
                .zip(other)
                .map(|(own, other)| Scalar::choose(self.is_taken, own, other))
                .or(*own)
                .or(other);
        }
        for (own, other) in self.pointers.iter_mut().zip(other.pointers) {
            *own = own
                .take()
                .zip(other)
                .and_then(|(own, other)| Reference::choose(self.is_taken, own, other));
        }
        self.is_taken = self.is_taken | other.is_taken;
    }

    pub fn read(&self, operand: RowOperand) -> Option<semantics::Scalars<Word<'c>>> {
        let bits = operand.register.shape.bits;
        let row = |row: u32| *self.rows.get(row as usize)?;
        let component =
            |at: u32| if bits > 32 { Some(joined(row(at)?, row(at + 1)?, 32)) } else { row(at) };
        Some((
            bits,
            (0..operand.components().max(1))
                .map(|at| component(operand.row(at)))
                .collect::<Option<_>>()?,
        ))
    }

    pub fn set(&mut self, register: Register, components: impl IntoIterator<Item = Symbolic<'c>>) {
        let (bits, halves) = (register.shape.bits, 0..register.rows_per_component() as u8);
        let split = |value: Symbolic<'c>| {
            halves.clone().map(move |half| Scalar {
                bits: (value.bits >> (32 * half)).low(bits.min(32)),
                ..value
            })
        };
        for (row, value) in register.rows().zip(components.into_iter().flat_map(split)) {
            self.rows[row as usize] = Some(value);
        }
    }

    pub fn set_constant(
        &mut self,
        register: Register,
        vector: &semantics::Vector,
        world: &World<'c>,
    ) {
        let value = |known: Option<u64>| {
            known.map_or(world.undefined(), |bits| Scalar::exact(world.circuit.int(bits.into())))
        };
        self.set(register, vector.components.iter().map(|component| value(component.known())));
    }

    pub fn pointer(&self, register: Register) -> Option<&Reference<'c>> {
        self.pointers.get(register.pointer_row? as usize)?.as_ref()
    }

    pub fn set_pointer(&mut self, register: Register, pointer: Option<Reference<'c>>) {
        if let Some(row) = register.pointer_row {
            self.pointers[row as usize] = pointer;
        }
    }
}
