//! Copies from one pointer to another, a scalar or vector at a time.

use super::{Invocation, Machine, OrEnd, Pointer};
use crate::interp::CannotRun;
use crate::interp::inputs::Role;
use crate::interp::program::{CopySide, Op};
use crate::ir::{MAX_DEREF_DEPTH, Packing, Shape, Type};

/// One end of a copy, somewhere within what is copied. The two ends may lay their types out differently.
#[derive(Clone, Copy)]
struct CopyEnd<'a> {
    pointer: Pointer,
    ty: &'a Type,
    packing: Packing,
    wildcards: &'a [(u64, u64)],
    depth: usize,
}

impl Machine<'_, '_> {
    pub(super) fn copy(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        sides: &[CopySide; 2],
    ) -> OrEnd {
        let end = |operand: usize| -> OrEnd<CopyEnd> {
            let (CopySide { ty, packing, wildcards }, pointer) =
                (&sides[operand], self.pointer(op, operand)?);
            Ok(CopyEnd { pointer, ty, packing: *packing, wildcards, depth: 0 })
        };
        self.copy_part(invocation, op, [end(0)?, end(1)?])
    }

    fn copy_part(&mut self, invocation: &mut Invocation, op: &Op, ends: [CopyEnd; 2]) -> OrEnd {
        let ([to, from], layout) = (ends, &self.program.memory.layout);
        let [to_stride, from_stride] = ends.map(|end| layout.stride(end.packing, end.ty));
        self.charge(1)?;
        if to.depth > MAX_DEREF_DEPTH {
            return Err(self.stuck(op, &CannotRun::TooDeep));
        } else if let ([(_, length), ..], [_, ..]) = (to.wildcards, from.wildcards) {
            for index in 0..*length {
                self.copy_part(invocation, op, ends.map(|end| end.at_wildcard(index)))?;
            }
        } else if let Some(vector) = to.ty.vector() {
            let role = Role::from(vector.base);
            let source = (from.pointer, from.ty.explicit_layout().map(|_| from_stride));
            let target = (to.pointer, to.ty.explicit_layout().map(|_| to_stride));
            let value = self.load_through(invocation, op, source, vector.shape(), role);
            self.store_through(invocation, op, target, &value, role);
        } else if let Some(((element, length), (source, _))) =
            to.ty.element().zip(from.ty.element())
        {
            for index in 0..length.unwrap_or(0) {
                let ends = [
                    to.element(&element, index, to_stride),
                    from.element(&source, index, from_stride),
                ];
                self.copy_part(invocation, op, ends)?;
            }
        } else if to.ty.is_opaque() {
            return Err(self.stuck(op, &CannotRun::CopiesHandle));
        } else {
            for (field, offset) in layout.members(to.packing, to.ty) {
                let start = layout.offset(from.packing, from.ty, &field.name).ok();
                let Some((source, start)) = layout.field(from.ty, &field.name).zip(start) else {
                    return Err(self.stuck(op, &CannotRun::DifferentStructs));
                };
                self.copy_part(
                    invocation,
                    op,
                    [to.part(&field.ty, offset), from.part(&source.ty, start)],
                )?;
            }
        }
        Ok(())
    }

    pub(super) fn copy_bytes(&mut self, invocation: &mut Invocation, op: &Op) -> OrEnd {
        let ends = [self.pointer(op, 0)?, self.pointer(op, 1)?];
        let Some(count) = self.known(2, 0) else {
            self.report_undefined(op, "copies an undefined number of bytes");
            return Ok(());
        };
        for byte in 0..count {
            self.charge(1)?;
            let [to, from] = ends.map(|pointer| (pointer.plus(byte), None));
            let value = self.load_through(invocation, op, from, Shape::scalar(8), Role::Unknown);
            self.store_through(invocation, op, to, &value, Role::Unknown);
        }
        Ok(())
    }
}

impl<'a> CopyEnd<'a> {
    fn at_wildcard(self, index: u64) -> Self {
        let (stride, _) = self.wildcards[0];
        Self { wildcards: &self.wildcards[1..], ..self.part(self.ty, index.wrapping_mul(stride)) }
    }

    fn element(self, ty: &'a Type, index: u64, stride: u64) -> Self {
        let (blocks, part) =
            (ty.element_count().unwrap_or(1), self.part(ty, index.wrapping_mul(stride)));
        let block = self.pointer.block(index.wrapping_mul(blocks), ty.is_array());
        Self { pointer: block.unwrap_or(part.pointer), ..part }
    }

    fn part(self, ty: &'a Type, offset: u64) -> Self {
        Self { pointer: self.pointer.plus(offset), ty, depth: self.depth + 1, ..self }
    }
}
