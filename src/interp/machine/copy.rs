//! Copies from one pointer to another, a scalar or vector at a time.

use super::{Invocation, Machine, Pointer, Step};
use crate::interp::inputs::Role;
use crate::interp::memory::bytes_of;
use crate::interp::program::{Op, Side};
use crate::ir::{BaseType, Layout, MAX_DEREF_DEPTH, Packing, Shape, Type};

/// One end of a copy, somewhere within what is copied.
#[derive(Clone, Copy)]
struct End<'a> {
    pointer: Pointer,
    layout: &'a Layout,
    packing: Packing,
    wildcards: &'a [(u64, u64)],
}

impl Machine<'_, '_> {
    pub(super) fn copy(&mut self, invocation: &Invocation, op: &Op, sides: &[Side; 2]) -> Step {
        let program = self.program;
        let end = |operand: usize| -> Step<End> {
            let Side { packing, io, wildcards, .. } = &sides[operand];
            let layout = io.map_or(&program.layout, |io| &program.interface.variables[io].layout);
            Ok(End {
                pointer: self.pointer(invocation, op, operand)?,
                layout,
                packing: *packing,
                wildcards,
            })
        };
        self.copy_part(op, end(0)?, end(1)?, &sides[0].ty, 0)
    }

    fn copy_part(&mut self, op: &Op, to: End, from: End, ty: &Type, depth: usize) -> Step {
        if depth > MAX_DEREF_DEPTH {
            return Err(self.stuck(op, "its type is nested too deeply"));
        }
        if let ([(to_stride, length), to_rest @ ..], [(from_stride, _), from_rest @ ..]) =
            (to.wildcards, from.wildcards)
        {
            for index in 0..*length {
                let to = End { wildcards: to_rest, ..to.moved(index, *to_stride) };
                let from = End { wildcards: from_rest, ..from.moved(index, *from_stride) };
                self.charge(1).and_then(|()| self.copy_part(op, to, from, ty, depth + 1))?;
            }
        } else if let Some(vector) = ty.vector() {
            let role = if vector.base == BaseType::Float { Role::Float } else { Role::Integer };
            self.copy_value(op, to.pointer, from.pointer, vector.shape(), role);
        } else if let Some((element, length)) = ty.element() {
            let [to_stride, from_stride] = [to, from].map(|end| end.layout.stride(end.packing, ty));
            for index in 0..length.unwrap_or(0) {
                self.charge(1)?;
                self.copy_part(
                    op,
                    to.moved(index, to_stride),
                    from.moved(index, from_stride),
                    &element,
                    depth + 1,
                )?;
            }
        } else if ty.is_opaque() {
            return Err(self.stuck(op, "it copies a handle"));
        } else {
            for (field, offset) in to.layout.members(to.packing, ty) {
                self.charge(1)?;
                if let Some(source) = from.layout.offset(from.packing, ty, &field.name) {
                    self.copy_part(
                        op,
                        to.moved(1, offset),
                        from.moved(1, source),
                        &field.ty,
                        depth + 1,
                    )?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn copy_bytes(&mut self, invocation: &Invocation, op: &Op) -> Step {
        let (to, from) = (self.pointer(invocation, op, 0)?, self.pointer(invocation, op, 1)?);
        let Some(count) = self.known(2, 0) else {
            self.report_undefined(op, "copies an undefined number of bytes");
            return Ok(());
        };
        for byte in 0..count {
            self.charge(1)?;
            let moved =
                |pointer: Pointer| Pointer { offset: pointer.offset.wrapping_add(byte), ..pointer };
            self.copy_value(op, moved(to), moved(from), Shape::scalar(8), Role::Unknown);
        }
        Ok(())
    }

    fn copy_value(&mut self, op: &Op, to: Pointer, from: Pointer, shape: Shape, role: Role) {
        let value = self.load_through(op, from, shape, role);
        let target = self.place_of(to, shape.bytes());
        if let Some(start) = self.admit(op, target, shape.bytes(), true) {
            self.write(
                start,
                &value,
                bytes_of(shape.bits),
                u16::MAX,
                if role == Role::Float { u16::MAX } else { 0 },
            );
        }
    }
}

impl End<'_> {
    fn moved(self, count: u64, stride: u64) -> Self {
        let offset = self.pointer.offset.wrapping_add(count.wrapping_mul(stride));
        Self { pointer: Pointer { offset, ..self.pointer }, ..self }
    }
}
