//! Loads, stores, atomics and size queries. Out of bounds, a load gives an undefined value
//! and a store is dropped.

use super::{Invocation, Machine, Pointer, Start, Step};
use crate::interp::inputs::{Role, Wanted};
use crate::interp::memory::bytes_of;
use crate::interp::program::{Address, Op, Update};
use crate::interp::{Element, Name, Space};
use crate::ir::{Shape, truncate};
use crate::semantics::{Component, Vector};

/// From one component to the next. An image's channels have at least 32 bits.
fn spacing(address: &Address, bits: u8) -> u64 {
    match address {
        Address::Image(_) => bytes_of(bits).max(4),
        Address::Pointer(Some(stride @ 1..)) => *stride,
        _ => bytes_of(bits),
    }
}

/// From the first byte of an access to its last.
fn extent(address: &Address, Shape { bits, components }: Shape) -> u64 {
    match (address, u64::from(components)) {
        (Address::Image(_), count) => (spacing(address, bits) * count).min(16),
        (_, 0) => 0,
        (_, count) => spacing(address, bits) * (count - 1) + bytes_of(bits),
    }
}

impl Machine<'_, '_> {
    pub(super) fn load(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        address: &Address,
    ) -> Step<Vector> {
        let bytes = extent(address, op.shape);
        let place = self.place(invocation, op, address, bytes)?;
        let start = self.admit(op, place, bytes, false);
        Ok(self.read(start, op.shape, spacing(address, op.shape.bits), op.role))
    }

    pub(super) fn load_named(&mut self, name: &Name, shape: Shape, role: Role) -> Vector {
        let region = self.region(name, Wanted::Exactly(shape.bytes()), 0);
        self.read(Some((region, 0)), shape, bytes_of(shape.bits), role)
    }

    /// Returns what it stored. It reaches as far as its last written component.
    pub(super) fn store(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        address: &Address,
        operand: usize,
        mask: u16,
    ) -> Step<Vector> {
        let value = self.operands.get(operand).cloned().unwrap_or_default();
        let shape = Shape::new(value.bits, value.components.len() as u8).up_to_last_of(mask.into());
        let bytes = extent(address, shape);
        let place = self.place(invocation, op, address, bytes)?;
        if let Some(start) = self.admit(op, place, bytes, true) {
            let spacing = spacing(address, value.bits);
            let fitting = ((1_u32 << bytes.div_ceil(spacing)) - 1) as u16;
            self.write(start, &value, spacing, mask & fitting, op.float_components);
        }
        Ok(value)
    }

    /// Returns what was there before.
    pub(super) fn atomic(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        address: &Address,
        operand: usize,
        update: Update,
    ) -> Step<Vector> {
        let (bits, bytes) = (op.shape.bits, op.shape.bytes());
        let place = self.place(invocation, op, address, bytes)?;
        let start = self.admit(op, place, bytes, true);
        let old = self.read(start, op.shape, bytes_of(bits), op.role);
        let datum = |index: usize| self.operands.get(operand + index).cloned().unwrap_or_default();
        let pair = [old.clone(), datum(0)];
        let unpromised = self.settings.unpromised;
        let wrap = |next: fn(u64, u64) -> u64| {
            let known = old.component(0).as_integer(unpromised).known().zip(self.known(operand, 0));
            Vector::exact(bits, known.map(|(old, bound)| next(old, bound)))
        };
        let mut new = match update {
            Update::Alu(meaning) => meaning.vector(&pair, op.shape, unpromised),
            Update::Exchange => datum(0),
            Update::CompareExchange(equal) => {
                match equal.component(&pair, 1, 0, unpromised).known() {
                    Some(0) => old.clone(),
                    Some(_) => datum(1),
                    None => Vector::default(),
                }
            }
            Update::IncrementWrap => wrap(|old, bound| if old >= bound { 0 } else { old + 1 }),
            Update::DecrementWrap => {
                wrap(|old, bound| if old == 0 || old > bound { bound } else { old - 1 })
            }
        };
        new.bits = bits;
        new.components.resize(op.shape.components.into(), Component::UNDEFINED);
        if let Some(start) = start {
            self.write(start, &new, bytes_of(bits), u16::MAX, op.float_components);
        }
        Ok(old)
    }

    pub(super) fn read(
        &mut self,
        start: Option<(usize, u64)>,
        shape: Shape,
        spacing: u64,
        role: Role,
    ) -> Vector {
        let Shape { bits, components } = shape;
        let Some((region, offset)) = start else {
            return Vector {
                bits,
                components: smallvec::smallvec![Component::UNDEFINED; components.into()],
            };
        };
        self.touch_inputs(
            region,
            offset.saturating_add(spacing * u64::from(components)),
            bits,
            role,
        );
        let (region, feed) = (&self.regions[region], &mut self.feed);
        let components = (0..u64::from(components)).map(|component| {
            let position = offset.wrapping_add(component * spacing);
            region.load(position, bits, self.settings.unpromised, || {
                feed.read(&region.name, position, bits, role)
            })
        });
        Vector { bits, components: components.collect() }
    }

    pub(super) fn write(
        &mut self,
        (region, offset): (usize, u64),
        value: &Vector,
        spacing: u64,
        mask: u16,
        float_components: u16,
    ) {
        let role = if float_components & 1 == 1 { Role::Float } else { Role::Unknown };
        self.touch_inputs(
            region,
            offset.saturating_add(spacing * value.components.len() as u64),
            value.bits,
            role,
        );
        if self.regions[region].name.space == Space::Printf {
            self.log_printf((region, offset), value, spacing, mask, float_components);
        }
        let region = &mut self.regions[region];
        let watched = self.settings.watched.filter(|(name, _)| **name == region.name);
        let watched = watched.map(|(_, position)| (position, region.cell(position)));
        region.last_stored = Some((role == Role::Float, value.bits));
        for (index, &component) in
            (0..16).zip(&value.components).filter(|(index, _)| mask >> index & 1 == 1)
        {
            region.store(
                offset.wrapping_add(index * spacing),
                value.bits,
                component,
                float_components >> index & 1 == 1,
            );
        }
        if let Some((position, old)) = watched
            && region.cell(position) != old
        {
            self.outcome.changes.push((self.running, region.cell(position)));
        }
    }

    fn touch_inputs(&mut self, region: usize, end: u64, bits: u8, role: Role) {
        let region = &self.regions[region];
        if region.start == Start::Inputs {
            self.feed.touch(&region.name, end, Element::new(role == Role::Float, bits));
        }
    }

    pub(super) fn load_through(
        &mut self,
        op: &Op,
        pointer: Pointer,
        address: &Address,
        shape: Shape,
        role: Role,
    ) -> Vector {
        let source = self.place_of(pointer, extent(address, shape));
        let start = self.admit(op, source, extent(address, shape), false);
        self.read(start, shape, spacing(address, shape.bits), role)
    }

    pub(super) fn store_through(
        &mut self,
        op: &Op,
        pointer: Pointer,
        address: &Address,
        value: &Vector,
        role: Role,
    ) {
        let bytes = extent(address, Shape::new(value.bits, value.components.len() as u8));
        let target = self.place_of(pointer, bytes);
        if let Some(start) = self.admit(op, target, bytes, true) {
            let floats = if role == Role::Float { u16::MAX } else { 0 };
            self.write(start, value, spacing(address, value.bits), u16::MAX, floats);
        }
    }

    pub(super) fn buffer_size(&mut self, op: &Op, space: Space) -> Vector {
        let shift = u64::from(space == Space::Ubo && self.settings.conventions.is_vulkan);
        let block = self
            .known(0, 0)
            .map(|block| truncate(block.wrapping_add(shift), self.operands[0].bits));
        let size = block.map(|block| {
            let region = self.block(space, block, 0);
            self.regions[region].size.min(truncate(u64::MAX, op.shape.bits))
        });
        Vector::exact(op.shape.bits, size)
    }

    pub(super) fn array_length(
        &mut self,
        invocation: &Invocation,
        op: &Op,
        stride: u64,
    ) -> Step<Vector> {
        let place = self.place_of(self.pointer(invocation, op, 0)?, 0);
        let room =
            place.map(|place| self.regions[place.region].size.saturating_sub(place.offset as u64));
        Ok(Vector::exact(op.shape.bits, room.map(|room| truncate(room / stride, op.shape.bits))))
    }
}
