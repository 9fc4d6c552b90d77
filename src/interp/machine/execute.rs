//! Executes one op.

use super::{Flow, Invocation, Machine, Step, Target, Value};
use crate::interp::program::{Action, AluKind, Op};
use crate::interp::{Name, Space};
use crate::ir::{Kind, sign_extend};
use crate::semantics::{Meaning, Vector};

impl Machine<'_, '_> {
    pub(super) fn execute(&mut self, invocation: &mut Invocation, op: &Op) -> Step<Flow> {
        self.fetch_operands(invocation, op);
        let mut flow = Flow::Next;
        let value: Value = match &op.action {
            Action::Constant(vector) => vector.clone().into(),
            Action::Alu(meaning, kind) => self.alu(invocation, op, *meaning, *kind),
            Action::Forward => invocation.operand(op, 0),
            Action::Nothing | Action::Phi(_) => Value::default(),

            Action::Load(address) => self.load(invocation, op, address)?.into(),
            Action::Store { address, operand, mask } => {
                self.store(invocation, op, address, *operand, *mask)?.into()
            }
            Action::Atomic { address, operand, update } => {
                self.atomic(invocation, op, address, *operand, *update)?.into()
            }
            Action::Copy(sides) => self.copy(invocation, op, sides).map(|()| Value::default())?,
            Action::CopyBytes => self.copy_bytes(invocation, op).map(|()| Value::default())?,
            Action::BufferSize(space) => self.buffer_size(op, *space).into(),
            Action::ArrayLength { stride } => self.array_length(invocation, op, *stride)?.into(),
            Action::ImageSize(geometry) => self.image_size(invocation, op, Some(*geometry)).into(),
            Action::ImageSamples => self.image_size(invocation, op, None).into(),
            Action::Texture => {
                let Kind::Tex(tex) = &self.program.shader[op.id].kind else { return Ok(flow) };
                let sampled = super::texture::sample(tex, &self.operands, op.shape);
                sampled.ok_or_else(|| self.stuck(op, "nirlab has no semantics for it"))?.into()
            }
            Action::Printf(printf) => self.printf(invocation, op, printf)?.into(),
            Action::Id(kind) => invocation.ids.get(*kind, op.shape).into(),

            Action::Point(pointer) => Value::pointing(*pointer, op.shape),
            Action::Private { variable, is_local } => {
                self.private_variable(invocation, op, *variable, *is_local)
            }
            Action::IdVariable(kind) => {
                let value = invocation.ids.get(*kind, self.pointee_shape(op));
                self.computed_variable(invocation, op, &value)
            }
            Action::InstanceIndex => {
                let shape = self.pointee_shape(op);
                let parts = ["instance_id", "base_instance"]
                    .map(|name| self.load_named(&Name::word(Space::System, name), shape, op.role));
                let sum = Vector::exact(
                    shape.bits,
                    [parts[0].component(0).bits.wrapping_add(parts[1].component(0).bits)],
                );
                self.computed_variable(invocation, op, &sum)
            }
            Action::Register(bytes) => self.declare_register(invocation, op, *bytes),
            Action::Member { offset } => self.member(invocation, op, *offset)?,
            Action::Element(element) => self.element(invocation, op, element)?,
            Action::Cast(space) => self.cast(invocation, op, *space)?,
            Action::Descriptor(space, first) => self.descriptor(op, *space, Some(*first), 0),
            Action::Reindex => self.descriptor(op, Space::Ssbo, self.known(0, 0), 1),

            Action::Branch => {
                flow = Flow::Successor(usize::from(!self.condition(op)));
                invocation.operand(op, 0)
            }
            Action::Parameter(index) => match invocation.frame.parameters.get(*index) {
                Some(parameter) => parameter.clone(),
                None => self
                    .load_named(
                        &Name::word(Space::Value, format!("param{index}")),
                        op.shape,
                        op.role,
                    )
                    .into(),
            },
            Action::Call(_)
            | Action::Barrier
            | Action::Halt
            | Action::Discard
            | Action::EmitVertex => {
                flow = self.control(op);
                Value::default()
            }
            Action::Unknown(reason) => return Err(self.stuck(op, reason)),
        };
        self.record(op, &value);
        invocation.frame.registers[op.register] = value;
        Ok(flow)
    }

    fn fetch_operands(&mut self, invocation: &Invocation, op: &Op) {
        self.operands.resize_with(op.operands.len(), Vector::default);
        for (operand, &(register, swizzle)) in self.operands.iter_mut().zip(&op.operands) {
            let source = &invocation.frame.registers[register].vector;
            operand.bits = source.bits;
            operand.components.clear();
            match swizzle.is_empty() {
                true => operand.components.extend_from_slice(&source.components),
                false => operand
                    .components
                    .extend(swizzle.iter().map(|component| source.component(component.into()))),
            }
        }
    }

    /// One component of an operand as an integer, unless it is undefined.
    pub(super) fn known(&self, operand: usize, component: usize) -> Option<u64> {
        self.operands
            .get(operand)?
            .component(component)
            .as_integer(self.settings.unpromised)
            .known()
    }

    pub(super) fn known_signed(&self, operand: usize, component: usize) -> Option<i64> {
        Some(sign_extend(self.known(operand, component)?, self.operands[operand].bits))
    }

    /// An undefined condition counts as false.
    fn condition(&mut self, op: &Op) -> bool {
        let condition = self.known(0, 0);
        if condition.is_none() {
            self.report_undefined(op, "decides on an undefined value");
        }
        condition.is_some_and(|value| value != 0)
    }

    fn control(&mut self, op: &Op) -> Flow {
        match op.action {
            Action::Call(routine) => Flow::Call(routine),
            Action::Barrier => Flow::Wait,
            Action::Halt => Flow::End,
            Action::Discard if op.operands.is_empty() || self.condition(op) => {
                self.outcome.is_discarded = true;
                Flow::End
            }
            Action::EmitVertex => {
                self.emitted_vertices += 1;
                Flow::Next
            }
            _ => Flow::Next,
        }
    }

    fn alu(&mut self, invocation: &Invocation, op: &Op, meaning: Meaning, kind: AluKind) -> Value {
        let is_lowered_dot = kind == AluKind::Dot && self.settings.conventions.lowers_dot_products;
        let meaning = if is_lowered_dot { meaning.of_lowered_dot() } else { meaning };
        let vector = meaning.vector(&self.operands, op.shape, self.settings.unpromised);
        let pointer_of = |operand| invocation.pointer(op, operand);
        let pointer = match kind {
            AluKind::Move => pointer_of(0),
            AluKind::Select => pointer_of(if self.known(0, 0) == Some(0) { 2 } else { 1 }),
            // An address that is computed from the printf buffer's is meant for it, wherever it ends up.
            _ => (0..op.operands.len())
                .filter_map(pointer_of)
                .find(|pointer| pointer.target == Target::Printf),
        };
        if kind == AluKind::Amul {
            self.watch_amul(op);
        }
        Value { vector, pointer }
    }

    fn watch_amul(&mut self, op: &Op) {
        for component in 0..op.shape.components.into() {
            let Some((x, y)) = self.known_signed(0, component).zip(self.known_signed(1, component))
            else {
                continue;
            };
            let (product, bits) = (i128::from(x) * i128::from(y), op.shape.bits.clamp(1, 64));
            self.outcome.has_amul_overflow |= !(-1 << (bits - 1)..1 << bits).contains(&product);
            let narrow = sign_extend(x as u64, 24) * sign_extend(y as u64, 24);
            if bits == 32 && narrow as u32 != product as u32 {
                self.outcome.wide_amuls.insert(op.id);
            }
        }
    }
}

impl Invocation {
    pub(super) fn operand(&self, op: &Op, operand: usize) -> Value {
        op.operands
            .get(operand)
            .map(|(register, _)| self.frame.registers[*register].clone())
            .unwrap_or_default()
    }

    pub(super) fn pointer(&self, op: &Op, operand: usize) -> Option<super::Pointer> {
        self.frame.registers[op.operands.get(operand)?.0].pointer
    }
}

impl From<Vector> for Value {
    fn from(vector: Vector) -> Self {
        Self { vector, pointer: None }
    }
}
