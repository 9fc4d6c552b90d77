//! The ops that each lane does by itself. Its operands have been fetched.

use super::{Invocation, LaneValue, Machine, OrEnd, Target};
use crate::interp::program::{Action, Op};
use crate::interp::{CannotRun, Name, Space};
use crate::ir::{sign_extend, truncate};
use crate::semantics::Vector;

impl Machine<'_, '_> {
    pub(super) fn act(&mut self, invocation: &mut Invocation, op: &Op) -> OrEnd<LaneValue> {
        let nothing = |()| LaneValue::default();
        Ok(match &op.action {
            Action::Alu(alu) => self.alu(op, alu),
            Action::Forward => LaneValue {
                vector: self.operands.first().cloned().unwrap_or_default(),
                pointer: self.pointer_in(0),
            },

            Action::Load(address) => self.load(invocation, op, address)?,
            Action::Store { address, operand, mask } => {
                self.store(invocation, op, address, *operand, *mask).map(nothing)?
            }
            Action::Atomic { address, operand, update } => {
                self.atomic(invocation, op, address, *operand, *update)?.into()
            }
            Action::Copy(sides) => self.copy(invocation, op, sides).map(nothing)?,
            Action::CopyBytes => self.copy_bytes(invocation, op).map(nothing)?,
            Action::BufferSize(space) => self.buffer_size(op, *space).into(),
            Action::ArrayLength { stride } => self.array_length(invocation, op, *stride)?.into(),
            Action::ImageQuery(query) => self.query_image(op, *query).into(),
            Action::Printf(printf) => self.printf(invocation, op, printf)?.into(),

            Action::Id(kind) => invocation.ids.get(*kind, op.shape).into(),
            Action::IsHelper => truth(invocation.is_helper, op).into(),
            Action::FragCoord { first, is_whole } => {
                self.frag_coord(invocation, op, *first, *is_whole).into()
            }
            Action::Barycentric(way) => self.barycentric(op, way).into(),
            Action::Interpolate(address, way) => {
                self.interpolate(invocation, op, address, way.as_ref())?.into()
            }
            Action::Parameter(index) => self
                .load_named(&Name::word(Space::Value, format!("param{index}")), op.shape, op.role)
                .into(),

            Action::Point(pointer) => LaneValue::pointing(*pointer, op.shape),
            Action::Private { variable, is_local } => {
                self.private_variable(invocation, op, *variable, *is_local)
            }
            Action::IdVariable(kind) => {
                let value = invocation.ids.get(*kind, self.pointee_shape(op));
                self.computed_variable(invocation, op, &value)
            }
            Action::InstanceIndex => {
                let shape = self.pointee_shape(op);
                let [id, base] = ["instance_id", "base_instance"].map(|name| {
                    let name = Name::word(Space::System, name);
                    self.load_named(&name, shape, op.role).component(0).bits
                });
                let sum = Vector::exact(shape.bits, [truncate(id.wrapping_add(base), shape.bits)]);
                self.computed_variable(invocation, op, &sum)
            }
            Action::Register(bytes) => self.declare_register(invocation, op, *bytes),
            Action::Member { offset } => self.member(op, *offset)?,
            Action::Element(element) => self.element(op, element)?,
            Action::Handle(arrays) => self.handle(op, arrays)?,
            Action::Cast(space) => self.cast(op, *space)?,
            Action::Descriptor(space, first) => self.descriptor(op, *space, Some(*first), 0),
            Action::Reindex => self.descriptor(op, Space::Ssbo, self.known(0, 0), 1),
            Action::DescriptorSet => {
                let address = |set| Target::DESCRIPTOR_TAG | truncate(set, 16) << 32;
                let bits = op.shape.bits;
                Vector::exact(bits, self.known(0, 0).map(|set| truncate(address(set), bits))).into()
            }

            Action::Opaque(opaque) => self.stand_in(invocation, op, opaque).into(),
            Action::Clock => self.clock(invocation, op).into(),
            Action::EmitVertex | Action::EndPrimitive | Action::VertexCount => {
                self.assemble_primitives(invocation, op);
                LaneValue::default()
            }
            Action::AssertEqual => {
                if self.operands.first() != self.operands.get(1) {
                    self.report_undefined(op, "fails");
                }
                LaneValue::default()
            }
            Action::Stuck(reason) => return Err(self.stuck(op, reason)),
            // `execute` does the others for the whole wave.
            _ => return Err(self.stuck(op, &CannotRun::NoMeaning)),
        })
    }

    /// One component of an operand as an integer, unless it is undefined.
    pub(super) fn known(&self, operand: usize, component: usize) -> Option<u64> {
        let component = self.operands.get(operand)?.component(component);
        component.as_integer(self.settings.strictness).known()
    }

    pub(super) fn known_signed(&self, operand: usize, component: usize) -> Option<i64> {
        Some(sign_extend(self.known(operand, component)?, self.operands[operand].bits))
    }

    pub(super) fn pointer_in(&self, operand: usize) -> Option<super::Pointer> {
        *self.pointers.get(operand)?
    }
}

/// A true boolean has all its bits set.
pub fn truth(holds: bool, op: &Op) -> Vector {
    Vector::exact(op.shape.bits, [truncate(u64::from(holds).wrapping_neg(), op.shape.bits)])
}
