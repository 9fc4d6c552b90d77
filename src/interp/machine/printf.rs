//! The printf buffer. A printf that is not lowered appends the same record as lowered code would, so
//! both leave the same bytes.

use super::access::MemoryCursor;
use super::{Invocation, Machine, OrEnd};
use crate::interp::Element;
use crate::interp::inputs::Role;
use crate::interp::memory::bytes_of;
use crate::interp::program::{Op, Printf};
use crate::ir::{AluOp, BaseType, Numeric, Shape, truncate};
use crate::semantics::{Meaning, Vector};

const WORD: Shape = Shape::scalar(32);

/// OpenCL's size, in which a 3-vector takes the room of a 4-vector, and at least a word.
pub fn argument_bytes(argument: Numeric) -> u64 {
    argument.shape().bytes().next_power_of_two().max(4)
}

impl Machine<'_, '_> {
    pub(super) fn printf(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        printf: &Printf,
    ) -> OrEnd<Vector> {
        let arguments = self.pointer(op, op.operands.len().saturating_sub(1))?;
        if invocation.is_helper {
            return Ok(Vector::default());
        }
        let buffer = self.printf_buffer();
        let at = |offset, spacing| MemoryCursor { region: buffer, offset, spacing };
        let counter = self.read(invocation, op, at(0, 4), WORD, Role::Integer).component(0);
        self.doubt = self.doubt.max(counter.doubt);
        let Some(start) = counter.known() else {
            self.report_undefined(op, "finds an undefined counter");
            return Ok(Vector::default());
        };
        let end =
            start + 4 + printf.arguments.iter().map(|&(_, ty)| argument_bytes(ty)).sum::<u64>();
        self.write(invocation, op, at(0, 4), &Vector::exact(32, [truncate(end, 32)]), 1, 0);
        if end + u64::from(self.settings.conventions.printf_margin) > self.regions[buffer].size {
            return Ok(Vector::exact(op.shape.bits, [truncate(u64::MAX, op.shape.bits)]));
        }

        let format = printf
            .format
            .map_or_else(|| self.operands[0].clone(), |id| Vector::exact(32, [id.into()]));
        self.write(invocation, op, at(start, 4), &format, 1, 0);
        let mut position = start + 4;
        for &(offset, ty) in &printf.arguments {
            self.charge(1)?;
            let member = arguments.plus(offset);
            let mut value =
                self.load_through(invocation, op, (member, None), ty.shape(), Role::Unknown);
            // Only an unused deref shows such an argument, and any clean-up would remove it from the record.
            if value.components.iter().all(|component| component.known().is_none()) {
                self.report_undefined(op, "prints an argument that has no value");
            }
            if self.settings.conventions.prints_doubles_as_floats
                && (ty.base, ty.bits) == (BaseType::Float, 64)
                && let Some(narrow) = Meaning::of(AluOp::F2f32)
            {
                self.doubt = self.doubt.max(value.doubt());
                value = narrow.apply(&[value], Shape::new(32, ty.rows));
            }
            self.write(invocation, op, at(position, bytes_of(value.bits)), &value, u16::MAX, 0);
            position += argument_bytes(ty);
        }
        self.access = None;
        Ok(Vector::exact(op.shape.bits, [0]))
    }

    /// Notes a store to the buffer, just before it happens.
    pub(super) fn log_printf(
        &mut self,
        MemoryCursor { region: buffer, offset, spacing }: MemoryCursor,
        value: &Vector,
        mask: u16,
        float_components: u16,
    ) {
        if offset == 0 {
            self.count_entry(0);
            let old = self.regions[buffer].stored(0, 32).bits as u32;
            return self
                .outcome
                .printf
                .calls
                .push((old, (value.component(0).bits as u32).wrapping_sub(old)));
        }
        for index in (0..value.components.len().min(16)).filter(|index| mask >> index & 1 == 1) {
            let Element { base, bits } =
                Element::new(float_components >> index & 1 == 1, value.bits);
            let scalar = Numeric { base, bits, rows: 1, columns: 1 };
            self.count_entry(0);
            self.outcome.printf.scalars.push((offset + index as u64 * spacing, scalar));
        }
    }
}
