//! The memory that an invocation has to itself: its variables and registers.

use super::{Invocation, Machine, Region, Start, Target, Value};
use crate::interp::inputs::Wanted;
use crate::interp::program::{Op, system_value};
use crate::interp::{Name, Space};
use crate::ir::{Shape, VarId};
use crate::semantics::Vector;

impl Machine<'_, '_> {
    pub(super) fn private_variable(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        id: VarId,
        is_local: bool,
    ) -> Value {
        let owner = if is_local { &mut invocation.frame.locals } else { &mut invocation.private };
        if let Some(&region) = owner.get(&Some(id)) {
            return Value::at_start_of(Target::Region(region), op.shape);
        }
        let variable = &self.program.shader.variables[id];
        let name = Name::word(Space::Variable, variable.name.clone());
        let size = self.program.memory.size_of(variable);
        // What a fragment finds in a variable was put there by the code that is missing.
        if self.program.is_fragment && variable.initializer.is_none() {
            return Value::at_start_of(
                Target::Region(self.region(&name, Wanted::Exactly(size), 0)),
                op.shape,
            );
        }
        let start = if variable.initializer.is_some() { Start::Zero } else { Start::Undefined };
        let region = self.add_region(Region::new(name, size, start));
        owner.insert(Some(id), region);
        self.initialize(region, 0, self.program.memory.initial(id));
        Value::at_start_of(Target::Region(region), op.shape)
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
