//! Derefs: each computes a pointer. Its value, as a number, is the offset or address.

use super::{LaneValue, Machine, OrEnd, Pointer, Target};

use crate::interp::program::{ArrayStep, Op};
use crate::interp::{CannotRun, Key, Name, Space};
use crate::ir::{Shape, truncate};
use crate::semantics::{Vector, Whole};

impl LaneValue {
    pub(super) fn pointing(pointer: Pointer, shape: Shape) -> Self {
        let components =
            std::iter::repeat_n(truncate(pointer.offset, shape.bits), shape.components.into());
        Self { vector: Vector::exact(shape.bits, components), pointer: Some(pointer) }
    }

    /// An address wraps around at the size of the pointer.
    fn moved(pointer: Pointer, distance: u64, shape: Shape) -> Self {
        let bits =
            if matches!(pointer.target, Target::Global | Target::Printf) { shape.bits } else { 64 };
        let offset = truncate(pointer.offset.wrapping_add(distance), bits);
        Self::pointing(Pointer { offset, ..pointer }, shape)
    }

    pub(super) fn at_start_of(target: Target, shape: Shape) -> Self {
        Self::pointing(Pointer::new(target, 0), shape)
    }

    pub(super) fn undefined_pointer(shape: Shape) -> Self {
        Self { vector: Vector::undefined(shape), ..Self::at_start_of(Target::Undefined, shape) }
    }
}

impl Machine<'_, '_> {
    pub(super) fn pointer(&self, op: &Op, operand: usize) -> OrEnd<Pointer> {
        match (self.pointer_in(operand), self.known(operand, 0)) {
            (_, None) => Ok(Pointer::new(Target::Undefined, 0)),
            (Some(pointer), _) => Ok(pointer),
            (None, _) => Err(self.stuck(op, &CannotRun::HiddenPointee)),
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
            Target::PushConstants(id) | Target::External(id) => self.variable_name(id),
            Target::System(variable) => self.program.memory.system_values[variable].clone(),
            Target::Texture(variable) => {
                return Name::texture(&self.program.shader.variables[variable], pointer.offset)
                    .key_text();
            }
            Target::Member(deref) => {
                return Name::member(Space::Texture, &self.program.shader, deref, pointer.offset)
                    .key_text();
            }
            Target::Global => return format!("{:#x}", pointer.offset),
            Target::Printf => {
                let offset = pointer.offset.wrapping_sub(Target::PRINTF_ADDRESS);
                return format!("printf buffer + {}", offset as i64);
            }
            Target::Undefined => return "undefined".into(),
        };
        let name = match &name.key {
            Key::Word(word) if !name.is_buffer() => word.to_string(),
            _ => name.to_string(),
        };
        if pointer.offset == 0 { name } else { format!("{name} + {}", pointer.offset as i64) }
    }

    pub(super) fn member(&self, op: &Op, offset: u64) -> OrEnd<LaneValue> {
        Ok(LaneValue::moved(self.pointer(op, 0)?, offset, op.shape))
    }

    pub(super) fn element(&self, op: &Op, element: &ArrayStep) -> OrEnd<LaneValue> {
        let mut pointer = self.pointer(op, 0)?;
        let Some(index) = element.literal.or_else(|| self.known_signed(1, 0)) else {
            return Ok(LaneValue::undefined_pointer(op.shape));
        };
        pointer.is_past_array |= element.is_past(Whole(index.into())).0 != 0;
        let index = index as u64;
        Ok(match pointer.block(index.wrapping_mul(element.blocks), element.is_array) {
            Some(block) => LaneValue::pointing(block, op.shape),
            None => LaneValue::moved(pointer, index.wrapping_mul(element.stride), op.shape),
        })
    }

    /// Points at a texture or an image in a struct.
    pub(super) fn handle(&self, op: &Op, arrays: &[(u64, Option<i64>)]) -> OrEnd<LaneValue> {
        let (mut element, mut operands) = (0_u64, 1..);
        for &(length, literal) in arrays {
            let Some(index) = literal.or_else(|| self.known_signed(operands.next()?, 0)) else {
                return Ok(LaneValue::undefined_pointer(op.shape));
            };
            element = element.wrapping_mul(length).wrapping_add_signed(index);
        }
        let own = self.program.shader[op.id].deref().and_then(|deref| deref.ty.element_count());
        let (target, offset) = (Target::Member(op.id), element.wrapping_mul(own.unwrap_or(1)));
        Ok(LaneValue::pointing(Pointer { target, offset, ..self.pointer(op, 0)? }, op.shape))
    }

    pub(super) fn cast(&self, op: &Op, space: Option<Space>) -> OrEnd<LaneValue> {
        let last =
            self.operands.first().map_or(0, |source| source.components.len().saturating_sub(1));
        let Some((first, offset)) = self.known(0, 0).zip(self.known(0, last)) else {
            return Ok(LaneValue::undefined_pointer(op.shape));
        };
        let (target, offset) = match (self.pointer_in(0), space) {
            (Some(Pointer { target: Target::Printf, .. }), _) => (Target::Printf, first),
            (Some(mut pointer), _) => {
                // A descriptor need not say which kind of buffer it is for, so the cast decides.
                if let Target::Block(own @ (Space::Ubo | Space::Ssbo), _) = &mut pointer.target
                    && let Some(space @ (Space::Ubo | Space::Ssbo)) = space
                {
                    *own = space;
                }
                return Ok(LaneValue::pointing(pointer, op.shape));
            }
            (None, Some(space @ (Space::Ubo | Space::Ssbo))) if last > 0 => {
                (Target::Block(space, first), offset)
            }
            (None, Some(Space::Image)) => (Target::Block(Space::Image, first), 0),
            (None, Some(Space::Shared)) => (Target::Block(Space::Shared, 0), first),
            (None, Some(_)) if last == 0 => (Target::Global, first),
            (None, _) => {
                return Err(self.stuck(op, &CannotRun::HiddenPointee));
            }
        };
        Ok(LaneValue::pointing(Pointer::new(target, offset), op.shape))
    }

    /// Points at the block whose index is `first` plus an operand. As a number, a descriptor
    /// is its block index and then zeros.
    pub(super) fn descriptor(
        &self,
        op: &Op,
        space: Space,
        first: Option<u64>,
        operand: usize,
    ) -> LaneValue {
        let Some((first, element)) = first.zip(self.known(operand, 0)) else {
            return LaneValue::undefined_pointer(op.shape);
        };
        let binding = truncate(first.wrapping_add(element), 32);
        let mut value = LaneValue::at_start_of(Target::Block(space, binding), op.shape);
        value.vector.components.iter_mut().take(1).for_each(|component| component.bits = binding);
        value
    }
}
