//! Copies from one pointer to another, a scalar or vector at a time.

use super::{Invocation, Machine, Pointer, Step};
use crate::interp::inputs::Role;
use crate::interp::program::{Address, Op, Side};
use crate::ir::{BaseType, MAX_DEREF_DEPTH, Packing, Shape, Type};

/// One end of a copy, somewhere within what is copied. The two ends may lay their types out differently.
#[derive(Clone, Copy)]
struct End<'a> {
    pointer: Pointer,
    ty: &'a Type,
    packing: Packing,
    wildcards: &'a [(u64, u64)],
}

impl Machine<'_, '_> {
    pub(super) fn copy(&mut self, invocation: &mut Invocation, op: &Op, sides: &[Side; 2]) -> Step {
        let end = |operand: usize| -> Step<End> {
            let Side { ty, packing, wildcards } = &sides[operand];
            Ok(End { pointer: self.pointer(op, operand)?, ty, packing: *packing, wildcards })
        };
        self.copy_part(invocation, op, end(0)?, end(1)?, 0)
    }

    fn copy_part(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        to: End,
        from: End,
        depth: usize,
    ) -> Step {
        let layout = &self.program.memory.layout;
        let [to_stride, from_stride] = [to, from].map(|end| layout.stride(end.packing, end.ty));
        self.charge(1)?;
        if depth > MAX_DEREF_DEPTH {
            return Err(self.stuck(op, "its type is nested too deeply"));
        } else if let ([(to_stride, length), to_rest @ ..], [(from_stride, _), from_rest @ ..]) =
            (to.wildcards, from.wildcards)
        {
            for index in 0..*length {
                let to = End { wildcards: to_rest, ..to.part(to.ty, index, *to_stride) };
                let from = End { wildcards: from_rest, ..from.part(from.ty, index, *from_stride) };
                self.copy_part(invocation, op, to, from, depth + 1)?;
            }
        } else if let Some(vector) = to.ty.vector() {
            let role = if vector.base == BaseType::Float { Role::Float } else { Role::Integer };
            let address =
                |end: End, stride| Address::Pointer(end.ty.explicit_layout().map(|_| stride));
            let value = self.load_through(
                invocation,
                op,
                from.pointer,
                &address(from, from_stride),
                vector.shape(),
                role,
            );
            self.store_through(invocation, op, to.pointer, &address(to, to_stride), &value, role);
        } else if let Some(((element, length), (source, _))) =
            to.ty.element().zip(from.ty.element())
        {
            for index in 0..length.unwrap_or(0) {
                self.copy_part(
                    invocation,
                    op,
                    to.element(&element, index, to_stride),
                    from.element(&source, index, from_stride),
                    depth + 1,
                )?;
            }
        } else if to.ty.is_opaque() {
            return Err(self.stuck(op, "it copies a handle"));
        } else {
            for (field, offset) in layout.members(to.packing, to.ty) {
                let found = layout
                    .field(from.ty, &field.name)
                    .zip(layout.offset(from.packing, from.ty, &field.name).ok());
                let (source, start) = found
                    .ok_or_else(|| self.stuck(op, "the two structs have different members"))?;
                self.copy_part(
                    invocation,
                    op,
                    to.part(&field.ty, 1, offset),
                    from.part(&source.ty, 1, start),
                    depth + 1,
                )?;
            }
        }
        Ok(())
    }

    pub(super) fn copy_bytes(&mut self, invocation: &mut Invocation, op: &Op) -> Step {
        let (to, from) = (self.pointer(op, 0)?, self.pointer(op, 1)?);
        let Some(count) = self.known(2, 0) else {
            self.report_undefined(op, "copies an undefined number of bytes");
            return Ok(());
        };
        for byte in 0..count {
            self.charge(1)?;
            let moved =
                |pointer: Pointer| Pointer { offset: pointer.offset.wrapping_add(byte), ..pointer };
            let value = self.load_through(
                invocation,
                op,
                moved(from),
                &Address::Pointer(None),
                Shape::scalar(8),
                Role::Unknown,
            );
            self.store_through(
                invocation,
                op,
                moved(to),
                &Address::Pointer(None),
                &value,
                Role::Unknown,
            );
        }
        Ok(())
    }
}

impl<'a> End<'a> {
    fn element(self, ty: &'a Type, index: u64, stride: u64) -> Self {
        match self.pointer.block(index.wrapping_mul(ty.element_count().unwrap_or(1)), ty.is_array())
        {
            Some(pointer) => Self { pointer, ty, ..self },
            None => self.part(ty, index, stride),
        }
    }

    fn part(self, ty: &'a Type, count: u64, stride: u64) -> Self {
        let offset = self.pointer.offset.wrapping_add(count.wrapping_mul(stride));
        Self { pointer: Pointer { offset, ..self.pointer }, ty, ..self }
    }
}
