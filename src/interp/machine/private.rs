//! The memory that an invocation has to itself: its variables and registers.

use super::{Invocation, Machine, Region, Start, Step, Target, Value};
use crate::interp::inputs::Wanted;
use crate::interp::program::{Op, system_value};
use crate::interp::{Name, Space};
use crate::ir::{Initializer, Literal, MAX_DEREF_DEPTH, Packing, Shape, Type, VarId};
use crate::semantics::{Component, Vector};

impl Machine<'_, '_> {
    pub(super) fn private_variable(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        id: VarId,
        is_local: bool,
    ) -> Step<Value> {
        let owner = if is_local { &mut invocation.frame.locals } else { &mut invocation.private };
        if let Some(&region) = owner.get(&Some(id)) {
            return Ok(Value::at_start_of(Target::Region(region), op.shape));
        }
        let variable = &self.program.shader.variables[id];
        let name = Name::word(Space::Variable, variable.name.clone());
        let size = self.program.layout.size(Packing::Std430, &variable.ty).size;
        let initializer = variable.initializer.as_ref();
        // What a fragment finds in a variable was put there by the code that is missing.
        if self.program.is_fragment && initializer.is_none() {
            let region = self.region(&name, Wanted::Exactly(size), 0);
            return Ok(Value::at_start_of(Target::Region(region), op.shape));
        }
        let region = self.private_region(name, size);
        owner.insert(Some(id), region);
        if let Some(initializer) = initializer {
            let Initializer::Values(values) = initializer else {
                return Err(self.stuck(op, "its initializer is no list of numbers"));
            };
            self.regions[region].start = Start::Zero;
            let mut values = values.iter().copied().peekable();
            self.initialize(op, region, 0, &variable.ty, &mut values, 0)?;
        }
        Ok(Value::at_start_of(Target::Region(region), op.shape))
    }

    /// Stores an initializer's values in order, until they or the type run out.
    fn initialize(
        &mut self,
        op: &Op,
        region: usize,
        offset: u64,
        ty: &Type,
        values: &mut std::iter::Peekable<impl Iterator<Item = Literal>>,
        depth: usize,
    ) -> Step {
        let layout = &self.program.layout;
        self.charge(1)?;
        if values.peek().is_none() || depth > MAX_DEREF_DEPTH {
            return Ok(());
        }
        if let Some(scalar) = ty.vector().filter(|vector| vector.rows == 1) {
            let bits = values.next().and_then(|literal| literal.value(scalar.base, scalar.bits));
            let bits =
                bits.ok_or_else(|| self.stuck(op, "its initializer is no list of numbers"))?;
            self.regions[region].store(offset, scalar.bits, Component::exact(bits), false);
        } else if let Some((element, length)) = ty.element() {
            let stride = layout.stride(Packing::Std430, ty);
            for index in 0..length.unwrap_or(0) {
                if values.peek().is_none() {
                    break;
                }
                self.initialize(
                    op,
                    region,
                    offset.wrapping_add(index.wrapping_mul(stride)),
                    &element,
                    values,
                    depth + 1,
                )?;
            }
        } else if layout.guess_for(ty).is_some() {
            return Err(self.stuck(
                op,
                &format!("its initializer needs a line `decl_struct {} {{ … }}`", ty.name),
            ));
        } else {
            for (field, start) in layout.members(Packing::Std430, ty) {
                self.initialize(
                    op,
                    region,
                    offset.wrapping_add(start),
                    &field.ty,
                    values,
                    depth + 1,
                )?;
            }
        }
        Ok(())
    }

    pub(super) fn pointee_shape(&self, op: &Op) -> Shape {
        let vector = self.program.shader[op.id].deref().and_then(|deref| deref.ty.vector());
        vector.map_or(Shape::new(32, 3), |vector| vector.shape())
    }

    /// Points at a system variable whose value is no input.
    pub(super) fn computed_variable(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        value: &Vector,
    ) -> Value {
        let shader = &self.program.shader;
        let Some(variable) = shader.deref_variable(op.id) else {
            return Value::undefined_pointer(op.shape);
        };
        let region = *invocation.private.entry(Some(variable)).or_insert_with(|| {
            let region =
                self.private_region(system_value(shader, variable), self.pointee_shape(op).bytes());
            self.write((region, 0), value, Shape::scalar(value.bits).bytes(), u16::MAX, 0);
            region
        });
        Value::at_start_of(Target::Region(region), op.shape)
    }

    pub(super) fn declare_register(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        bytes: u64,
    ) -> Value {
        let region = self.private_region(Name::word(Space::Variable, "register"), bytes);
        invocation.frame.declared_registers.push(region);
        Value::at_start_of(Target::Region(region), op.shape)
    }

    pub(super) fn private_region(&mut self, name: Name, size: u64) -> usize {
        self.add_region(Region::new(name, size, Start::Undefined))
    }
}
