//! Derefs: each computes a pointer. Its value, as a number, is the offset or address.

use super::{Machine, Pointer, Step, Target, Value};
use crate::interp::moves::texture_name;
use crate::interp::program::{Element, Op};
use crate::interp::{Key, Name, Space};
use crate::ir::{Shape, truncate};
use crate::semantics::Vector;

impl Value {
    pub(super) fn pointing(pointer: Pointer, shape: Shape) -> Self {
        let components =
            std::iter::repeat_n(truncate(pointer.offset, shape.bits), shape.components.into());
        Self { vector: Vector::exact(shape.bits, components), pointer: Some(pointer) }
    }

    /// An address wraps around at the size of the pointer.
    fn moved(pointer: Pointer, distance: u64, shape: Shape) -> Self {
        let bits =
            if matches!(pointer.target, Target::Global | Target::Printf) { shape.bits } else { 64 };
        Self::pointing(
            Pointer { offset: truncate(pointer.offset.wrapping_add(distance), bits), ..pointer },
            shape,
        )
    }

    pub(super) fn at_start_of(target: Target, shape: Shape) -> Self {
        Self::pointing(Pointer { target, offset: 0, is_past_array: false }, shape)
    }

    pub(super) fn undefined_pointer(shape: Shape) -> Self {
        Self { vector: Vector::undefined(shape), ..Self::at_start_of(Target::Undefined, shape) }
    }
}

impl Machine<'_, '_> {
    pub(super) fn pointer(&self, op: &Op, operand: usize) -> Step<Pointer> {
        match (self.pointer_in(operand), self.known(operand, 0)) {
            (_, None) => Ok(Pointer { target: Target::Undefined, offset: 0, is_past_array: false }),
            (Some(pointer), _) => Ok(pointer),
            (None, _) => Err(self.stuck(op, "the dump does not show what its operand points at")),
        }
    }

    /// Such as `SSBO 0 + 16`.
    pub(super) fn describe(&self, pointer: Pointer) -> String {
        let name = match pointer.target {
            Target::Region(region) => self.regions[region].name.clone(),
            Target::Block(space, binding) | Target::Blocks(space, binding) => {
                self.name_of(space, binding)
            }
            Target::Io(index) => self.program.memory.interface.ports[index].name.clone(),
            Target::PushConstants(id) | Target::External(id) => {
                Name::word(Space::Variable, self.program.shader.variables[id].name.clone())
            }
            Target::System(variable) => self.program.memory.system_values[variable].clone(),
            Target::Texture(variable) => {
                return texture_name(&self.program.shader.variables[variable], pointer.offset)
                    .key_text();
            }
            Target::Global => return format!("{:#x}", pointer.offset),
            Target::Printf => {
                return format!(
                    "printf buffer + {}",
                    pointer.offset.wrapping_sub(Target::PRINTF_ADDRESS) as i64
                );
            }
            Target::Undefined => return "undefined".into(),
        };
        let name = match &name.key {
            Key::Word(word) if !name.is_buffer() => word.to_string(),
            _ => name.to_string(),
        };
        if pointer.offset == 0 { name } else { format!("{name} + {}", pointer.offset as i64) }
    }

    pub(super) fn member(&self, op: &Op, offset: u64) -> Step<Value> {
        Ok(Value::moved(self.pointer(op, 0)?, offset, op.shape))
    }

    pub(super) fn element(&self, op: &Op, element: &Element) -> Step<Value> {
        let mut pointer = self.pointer(op, 0)?;
        let Some(index) =
            element.literal.or_else(|| self.known_signed(1, 0)).map(|index| index as u64)
        else {
            return Ok(Value::undefined_pointer(op.shape));
        };
        pointer.is_past_array |= element.length.is_some_and(|length| index >= length);
        Ok(match pointer.block(index.wrapping_mul(element.blocks), element.is_array) {
            Some(block) => Value::pointing(block, op.shape),
            None => Value::moved(pointer, index.wrapping_mul(element.stride), op.shape),
        })
    }

    pub(super) fn cast(&self, op: &Op, space: Option<Space>) -> Step<Value> {
        let last =
            self.operands.first().map_or(0, |source| source.components.len().saturating_sub(1));
        let Some((first, offset)) = self.known(0, 0).zip(self.known(0, last)) else {
            return Ok(Value::undefined_pointer(op.shape));
        };
        let (target, offset) = match (self.pointer_in(0), space) {
            (Some(Pointer { target: Target::Printf, .. }), _) => (Target::Printf, first),
            // A descriptor need not say which kind of buffer it is for.
            (
                Some(
                    pointer @ Pointer {
                        target: Target::Block(Space::Ubo | Space::Ssbo, binding),
                        ..
                    },
                ),
                Some(space @ (Space::Ubo | Space::Ssbo)),
            ) => {
                let target = Target::Block(space, binding);
                return Ok(Value::pointing(Pointer { target, ..pointer }, op.shape));
            }
            (Some(pointer), _) => return Ok(Value::pointing(pointer, op.shape)),
            (None, Some(space @ (Space::Ubo | Space::Ssbo))) if last > 0 => {
                (Target::Block(space, first), offset)
            }
            (None, Some(Space::Image)) => (Target::Block(Space::Image, first), 0),
            (None, Some(Space::Shared)) => (Target::Block(Space::Shared, 0), first),
            (None, Some(_)) if last == 0 => (Target::Global, first),
            (None, _) => {
                return Err(self.stuck(op, "the dump does not show what its operand points at"));
            }
        };
        Ok(Value::pointing(Pointer { target, offset, is_past_array: false }, op.shape))
    }

    /// Points at the block that an operand counts to from `first`. As a number, a descriptor is its
    /// block index and then zeros.
    pub(super) fn descriptor(
        &self,
        op: &Op,
        space: Space,
        first: Option<u64>,
        operand: usize,
    ) -> Value {
        let Some((first, element)) = first.zip(self.known(operand, 0)) else {
            return Value::undefined_pointer(op.shape);
        };
        let binding = truncate(first.wrapping_add(element), 32);
        let mut value = Value::at_start_of(Target::Block(space, binding), op.shape);
        value.vector.components.iter_mut().take(1).for_each(|component| component.bits = binding);
        value
    }
}
