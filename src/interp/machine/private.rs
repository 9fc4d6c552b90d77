//! The memory that an invocation has to itself: its variables and registers.

use super::invocation::Owner;
use super::{Invocation, LaneValue, Machine, Start, Target};
use crate::interp::inputs::Wanted;
use crate::interp::memory::bytes_of;
use crate::interp::program::Op;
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
    ) -> LaneValue {
        if let Some(&region) = invocation.regions(is_local).get(&Owner::Variable(id)) {
            return LaneValue::at_start_of(Target::Region(region), op.shape);
        }
        let variable = &self.program.shader.variables[id];
        let (name, size) = (self.variable_name(id), self.program.memory.sizes[id]);
        // What a fragment finds in a variable was put there by the code that is missing.
        if self.program.is_fragment && variable.initializer.is_none() {
            let region = self.region(&invocation.own(&name), Wanted::Exactly(size), 0);
            return LaneValue::at_start_of(Target::Region(region), op.shape);
        }
        let region = self.private_region(name, size);
        if variable.initializer.is_some() {
            self.regions[region].start = Start::Zero;
            self.initialize(region, 0, self.program.memory.initial(id));
        }
        invocation.regions(is_local).insert(Owner::Variable(id), region);
        LaneValue::at_start_of(Target::Region(region), op.shape)
    }

    pub(super) fn pointee_shape(&self, op: &Op) -> Shape {
        let vector = self.program.shader[op.id].deref().and_then(|deref| deref.ty.vector());
        vector.map_or(Shape::new(32, 3), |vector| vector.shape())
    }

    /// Points at a system variable whose value is computed, and is no input.
    pub(super) fn computed_variable(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        value: &Vector,
    ) -> LaneValue {
        let shader = &self.program.shader;
        let Some(variable) = shader.deref_variable(op.id) else {
            return LaneValue::undefined_pointer(op.shape);
        };
        let region = *invocation.private.entry(Owner::Variable(variable)).or_insert_with(|| {
            let name = Name::word(Space::System, shader.variables[variable].name.clone());
            let region = self.private_region(name, self.pointee_shape(op).bytes());
            let positions = (0..).step_by(bytes_of(value.bits) as usize);
            for (position, &component) in positions.zip(&value.components) {
                self.put(region, position, value.bits, component, false);
            }
            region
        });
        LaneValue::at_start_of(Target::Region(region), op.shape)
    }

    pub(super) fn declare_register(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        bytes: u64,
    ) -> LaneValue {
        let entry = invocation.regions(true).entry(Owner::Register(op.id));
        let region = *entry
            .or_insert_with(|| self.private_region(Name::word(Space::Variable, "register"), bytes));
        LaneValue::at_start_of(Target::Region(region), op.shape)
    }

    pub(super) fn scratch(&mut self, invocation: &mut Invocation) -> usize {
        *invocation.private.entry(Owner::Scratch).or_insert_with(|| {
            let size = self.program.shader.header.nonzero("scratch").unwrap_or(1 << 32);
            self.private_region(Name::only(Space::Scratch), size)
        })
    }

    pub(super) fn private_region(&mut self, name: Name, size: u64) -> usize {
        let region = self.add_region(name, size, Start::Undefined);
        self.regions[region].is_private = true;
        region
    }
}
