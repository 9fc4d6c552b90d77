//! Follows all ways through a function at once. Paths part at an `if` and meet again as the lanes of a wave do.

use super::execute::{Invocation, Pointer};
use super::memory::{Value, World, joined};
use crate::interp::program::{Edge, Operand, Register, Routine};
use crate::prove::Word;
use crate::semantics::{self, Domain, Integer, Scalar};
use std::collections::BTreeMap;

#[derive(Clone)]
pub struct Path<'c> {
    /// For which inputs the invocation comes this way.
    pub is_taken: Word<'c>,
    pub rows: Vec<Option<Value<'c>>>,
    pub pointers: Vec<Option<Pointer<'c>>>,
}

/// How often each loop is unrolled.
const MAX_ROUNDS: u32 = 16;

impl<'c> Invocation<'c, '_> {
    pub fn follow(&mut self, routine: &Routine, world: &mut World<'c>) -> Option<()> {
        let mut start = Path {
            is_taken: world.circuit.int(1),
            rows: vec![None; routine.rows],
            pointers: vec![None; routine.pointer_rows],
        };
        for (register, vector) in &routine.variables {
            start.set_constant(*register, vector, world);
        }
        let (mut waiting, mut rounds) =
            (BTreeMap::from([((0, 0), start)]), vec![0; routine.blocks.len()]);
        while let Some(((_, position), mut path)) = waiting.pop_first() {
            let block = routine.blocks.get(position)?;
            for op in &block.ops {
                self.execute(op, &mut path, world).filter(|()| !world.circuit.is_full())?;
            }
            let conditions = match block.edges.len() {
                2 => {
                    let condition = path.read(*block.ops.last()?.operands.first()?)?.1[0];
                    self.misbehaves = self.misbehaves | path.is_taken & condition.is_undefined;
                    [condition.bits.is_zero().no(), condition.bits.is_zero()]
                }
                _ => [world.circuit.int(1); 2],
            };
            for (edge, condition) in block.edges.iter().zip(conditions) {
                let is_taken = path.is_taken & condition;
                if is_taken.known() == Some(0) {
                    continue;
                }
                rounds[edge.target] += u32::from(edge.target <= position);
                if edge.target <= position && rounds[edge.target] > MAX_ROUNDS {
                    self.is_cut_short = self.is_cut_short | is_taken;
                    continue;
                }
                let (key, next) = ((edge.rank, edge.target), path.along(edge, is_taken)?);
                let merged = waiting.remove(&key).into_iter().fold(next, Path::merge);
                waiting.insert(key, merged);
            }
        }
        Some(())
    }
}

impl<'c> Path<'c> {
    fn along(&self, edge: &Edge, is_taken: Word<'c>) -> Option<Self> {
        let mut next = Self { is_taken, ..self.clone() };
        for &(to, from) in &edge.moves {
            for (to, from) in to.rows().zip(from.rows()) {
                next.rows[to as usize] = Some(self.rows[from as usize]?);
            }
        }
        edge.open_phis.is_empty().then_some(next)
    }

    fn merge(mut self, other: Self) -> Self {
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
                .and_then(|(own, other)| Pointer::choose(self.is_taken, own, other));
        }
        Self { is_taken: self.is_taken | other.is_taken, ..self }
    }

    pub fn read(&self, operand: Operand) -> Option<semantics::Operand<Word<'c>>> {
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

    pub fn set(&mut self, register: Register, components: impl IntoIterator<Item = Value<'c>>) {
        let (bits, halves) = (register.shape.bits, 0..register.rows_per_component() as u8);
        let split = |value: Value<'c>| {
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

    pub fn pointer(&self, register: Register) -> Option<&Pointer<'c>> {
        self.pointers.get(register.pointer_row? as usize)?.as_ref()
    }

    pub fn set_pointer(&mut self, register: Register, pointer: Option<Pointer<'c>>) {
        if let Some(row) = register.pointer_row {
            self.pointers[row as usize] = pointer;
        }
    }
}
