//! Derefs: each computes a pointer. Its value, as a number, is the offset or address.

use super::super::inputs::Wanted;
use super::super::program::{Element, Op, system_value};
use super::super::{Key, Name, Space};
use super::{Invocation, Machine, Pointer, Region, Start, Step, Target, Value};
use crate::ir::eval::{Lane, Vector};
use crate::ir::{BaseType, MAX_DEREF_DEPTH, Packing, Shape, Type, VarId, float_bits, truncate};

impl Value {
    pub(super) fn pointing(pointer: Pointer, shape: Shape) -> Self {
        let lanes =
            std::iter::repeat_n(truncate(pointer.offset, shape.bits), shape.components.into());
        Self { vector: Vector::exact(shape.bits, lanes), pointer: Some(pointer) }
    }

    /// An address wraps around at the size of the pointer.
    fn moved(pointer: Pointer, distance: u64, shape: Shape) -> Self {
        let bits =
            if matches!(pointer.target, Target::Global | Target::Printf) { shape.bits } else { 64 };
        Self::pointing(
            Pointer { offset: truncate(pointer.offset.wrapping_add(distance), bits), ..pointer },
            shape,
        )
    }

    fn at_start_of(target: Target, shape: Shape) -> Self {
        Self::pointing(Pointer { target, offset: 0, is_stray: false }, shape)
    }

    fn undefined_pointer(shape: Shape) -> Self {
        let lanes = smallvec::smallvec![Lane::UNDEFINED; shape.components.into()];
        Self {
            vector: Vector { bits: shape.bits, lanes },
            ..Self::at_start_of(Target::Undefined, shape)
        }
    }
}

impl Machine<'_, '_> {
    pub(super) fn pointer(
        &self,
        invocation: &Invocation,
        op: &Op,
        operand: usize,
    ) -> Step<Pointer> {
        match (invocation.pointer(op, operand), self.known(operand, 0)) {
            (_, None) => Ok(Pointer { target: Target::Undefined, offset: 0, is_stray: false }),
            (Some(pointer), _) => Ok(pointer),
            (None, _) => Err(self.stuck(op, "the dump does not show what its operand points at")),
        }
    }

    /// Such as `SSBO 0 + 16`.
    pub(super) fn describe(&self, pointer: Pointer) -> String {
        let name = match pointer.target {
            Target::Region(region) => self.regions[region].name.clone(),
            Target::Block(space, binding) | Target::Blocks(space, binding) => {
                Name::number(space, binding)
            }
            Target::Io(index) => self.program.interface.variables[index].name.clone(),
            Target::System(variable) => system_value(&self.program.shader, variable),
            Target::Global => return format!("{:#x}", pointer.offset),
            Target::Printf => {
                return format!(
                    "printf buffer + {}",
                    pointer.offset.wrapping_sub(Target::PRINTF_ADDRESS) as i64
                );
            }
            Target::Undefined => return "undefined".into(),
        };
        let name = match &name.key {
            Key::Word(word) => word.to_string(),
            Key::Number(_) => name.to_string(),
        };
        if pointer.offset == 0 { name } else { format!("{name} + {}", pointer.offset as i64) }
    }

    pub(super) fn member(&self, invocation: &Invocation, op: &Op, offset: u64) -> Step<Value> {
        Ok(Value::moved(self.pointer(invocation, op, 0)?, offset, op.shape))
    }

    pub(super) fn element(
        &self,
        invocation: &Invocation,
        op: &Op,
        element: &Element,
    ) -> Step<Value> {
        let mut pointer = self.pointer(invocation, op, 0)?;
        let Some(index) =
            element.literal.or_else(|| self.known_signed(1, 0)).map(|index| index as u64)
        else {
            return Ok(Value::undefined_pointer(op.shape));
        };
        pointer.is_stray |= element.length.is_some_and(|length| index >= length);
        let Target::Blocks(space, first) = pointer.target else {
            return Ok(Value::moved(pointer, index.wrapping_mul(element.stride), op.shape));
        };
        let binding = truncate(first.wrapping_add(index.wrapping_mul(element.blocks)), 32);
        pointer.target = if element.is_array {
            Target::Blocks(space, binding)
        } else {
            Target::Block(space, binding)
        };
        Ok(Value::pointing(pointer, op.shape))
    }

    pub(super) fn cast(
        &self,
        invocation: &Invocation,
        op: &Op,
        space: Option<Space>,
    ) -> Step<Value> {
        let last = self.operands.first().map_or(0, |source| source.lanes.len().saturating_sub(1));
        let Some((first, offset)) = self.known(0, 0).zip(self.known(0, last)) else {
            return Ok(Value::undefined_pointer(op.shape));
        };
        let (target, offset) = match (invocation.pointer(op, 0), space) {
            (Some(Pointer { target: Target::Printf, .. }), _) => (Target::Printf, first),
            (Some(pointer), _) => return Ok(Value::pointing(pointer, op.shape)),
            (None, Some(space @ (Space::Ubo | Space::Ssbo))) if last > 0 => {
                (Target::Block(space, first), offset)
            }
            (None, Some(Space::Image)) => (Target::Block(Space::Image, first), 0),
            (None, Some(Space::Shared)) => (Target::Block(Space::Shared, 0), first),
            (None, Some(_)) if last == 0 => (Target::Global, first),
            (None, _) => {
                return Err(self.stuck(op, "the dump does not show what its operand points at"));
            }
        };
        Ok(Value::pointing(Pointer { target, offset, is_stray: false }, op.shape))
    }

    /// As a number, a descriptor is its binding and then zeros.
    pub(super) fn descriptor(&self, op: &Op, space: Space, binding: u64) -> Value {
        let Some(index) = self.known(0, 0) else { return Value::undefined_pointer(op.shape) };
        let binding = truncate(binding.wrapping_add(index), 32);
        let mut value = Value::at_start_of(Target::Block(space, binding), op.shape);
        value.vector.lanes.iter_mut().take(1).for_each(|lane| lane.bits = binding);
        value
    }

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
        let initializer = variable.initializer.split_once('=').map(|(_, values)| values);
        // What a fragment finds in a variable was put there by the code that is missing.
        if self.program.is_fragment && initializer.is_none() {
            let region = self.region(&name, Wanted::Exactly(size), 0);
            return Ok(Value::at_start_of(Target::Region(region), op.shape));
        }
        let region = self.private_region(name, size);
        owner.insert(Some(id), region);
        if let Some(text) = initializer {
            self.regions[region].start = Start::Zero;
            let words = text.split(|letter: char| "{}, ".contains(letter));
            let mut values = words.filter(|word| !word.is_empty() && *word != "null").peekable();
            self.initialize(op, region, 0, &variable.ty, &mut values, 0)?;
        }
        Ok(Value::at_start_of(Target::Region(region), op.shape))
    }

    /// Stores an initializer's values in order, until they or the type run out.
    fn initialize<'t>(
        &mut self,
        op: &Op,
        region: usize,
        offset: u64,
        ty: &Type,
        values: &mut std::iter::Peekable<impl Iterator<Item = &'t str>>,
        depth: usize,
    ) -> Step {
        let layout = &self.program.layout;
        self.charge(1)?;
        if values.peek().is_none() || depth > MAX_DEREF_DEPTH {
            return Ok(());
        }
        if let Some(scalar) = ty.vector().filter(|vector| vector.rows == 1) {
            let bits = values.next().and_then(|text| literal(text, scalar.base, scalar.bits));
            let bits =
                bits.ok_or_else(|| self.stuck(op, "its initializer is no list of numbers"))?;
            self.regions[region].store(offset, scalar.bits, Lane::exact(bits), false);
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
        let region = Region::new(name, size, Start::Undefined);
        match self.spare_regions.pop() {
            Some(index) => {
                self.regions[index] = region;
                index
            }
            None => {
                self.regions.push(region);
                self.regions.len() - 1
            }
        }
    }
}

fn literal(text: &str, base: BaseType, bits: u8) -> Option<u64> {
    match (text, text.strip_prefix("0x")) {
        ("true" | "false", _) => Some((text == "true").into()),
        (_, Some(hex)) => u64::from_str_radix(hex, 16).ok(),
        _ if base == BaseType::Float => Some(float_bits(text.parse().ok()?, bits)),
        _ => text.parse::<i128>().ok().map(|number| number as u64),
    }
}
