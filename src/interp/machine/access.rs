//! Loads, stores, atomics and size queries. Out of bounds, a load gives an undefined value
//! and a store is dropped.

use super::races::Touch;
use super::site::Site;
use super::{Invocation, LaneValue, Machine, OrEnd, Pointer, Start};
use crate::interp::inputs::{Role, Wanted};
use crate::interp::memory::bytes_of;
use crate::interp::noise::hash;
use crate::interp::program::{Address, Memories, Op, Update};
use crate::interp::{Element, Name, Space};
use crate::ir::{Shape, truncate};
use crate::semantics::{Certainty, Component, Strictness, Vector};

/// Where an access starts, and how far apart its components lie.
#[derive(Clone, Copy)]
pub struct MemoryCursor {
    pub region: usize,
    pub offset: u64,
    pub spacing: u64,
}

impl MemoryCursor {
    fn end(self, components: u64) -> u64 {
        self.offset.saturating_add(self.spacing.saturating_mul(components))
    }
}

impl Machine<'_, '_> {
    pub(super) fn load(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        address: &Address,
    ) -> OrEnd<LaneValue> {
        if let Address::Image(geometry) = address
            && geometry.is_attachment
            && let Some(texel) = self.look_at_attachment(invocation, op, *geometry)
        {
            return Ok(texel.into());
        }
        let held = op.conversion.map_or(op.shape, |_| Shape::new(32, op.shape.components));
        let site = self.site(invocation, op, address, address.extent(held))?;
        let stored =
            |site: &Site| self.regions[site.region].pointers.get(&(site.offset as u64)).copied();
        let pointer = op.result.pointer_row.and(site.as_ref()).and_then(stored);
        let mut value = self.load_at(invocation, op, site, address, held, op.role);
        if let Some(conversion) = op.conversion {
            value = conversion.apply(&value, op.shape.bits);
        }
        self.loosen_mediump(op, &mut value);
        Ok(LaneValue { vector: value, pointer })
    }

    /// Loads through a pointer, to a vector whose type may state a stride.
    pub(super) fn load_through(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        (pointer, stride): (Pointer, Option<u64>),
        shape: Shape,
        role: Role,
    ) -> Vector {
        let address = Address::Pointer(stride);
        let site = self.site_of(invocation, pointer, address.extent(shape));
        self.load_at(invocation, op, site, &address, shape, role)
    }

    fn load_at(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        site: Option<Site>,
        address: &Address,
        shape: Shape,
        role: Role,
    ) -> Vector {
        let (bytes, spacing) = (address.extent(shape), address.spacing(shape.bits));
        let inside = site.as_ref().and_then(|site| self.components_inside(site, spacing, shape));
        let admitted = self.admit(op, invocation, site, bytes, false);
        let Some(((region, offset), part)) = admitted.map(|start| (start, shape)).or(inside) else {
            return Vector::undefined(shape);
        };
        let mut value =
            self.read(invocation, op, MemoryCursor { region, offset, spacing }, part, role);
        value.components.resize(shape.components.into(), Component::UNDEFINED);
        value
    }

    /// Of a load that runs past the end of a buffer, a GPU may still get the first components. So merging
    /// two loads is right even where the second is out of bounds.
    fn components_inside(
        &self,
        site: &Site,
        spacing: u64,
        shape: Shape,
    ) -> Option<((usize, u64), Shape)> {
        (self.settings.strictness == Strictness::OneChoice
            && !site.is_past_array
            && site.texel.is_none())
        .then_some(())?;
        let offset = u64::try_from(site.offset).ok()?;
        let count = self.regions[site.region].size.checked_sub(offset)? / spacing;
        (count < shape.components.into())
            .then(|| ((site.region, offset), Shape::new(shape.bits, count as u8)))
    }

    /// An input that all invocations share.
    pub(super) fn load_named(&mut self, name: &Name, shape: Shape, role: Role) -> Vector {
        let region = self.region(name, Wanted::Exactly(shape.bytes()), 0);
        self.touch_inputs(region, shape.bytes(), shape.bits, role);
        let positions = (0..u64::from(shape.components)).map(|index| index * bytes_of(shape.bits));
        let components =
            positions.map(|position| self.component_at(region, position, shape.bits, role));
        Vector { bits: shape.bits, components: components.collect() }
    }

    /// A store reaches only as far as the last component in its mask.
    pub(super) fn store(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        address: &Address,
        operand: usize,
        mask: u16,
    ) -> OrEnd {
        let (mut value, mut mask) = (self.operands.get(operand).cloned().unwrap_or_default(), mask);
        self.loosen_mediump(op, &mut value);
        if let Some(conversion) = op.conversion {
            (value, mask) = (conversion.apply(&value, 32), mask & conversion.mask());
        }
        let shape = Shape::new(value.bits, value.components.len() as u8).up_to_last_of(mask.into());
        let bytes = address.extent(shape);
        let site = self.site(invocation, op, address, bytes)?;
        if let Some((region, offset)) = self.admit(op, invocation, site, bytes, true) {
            let spacing = address.spacing(value.bits);
            let fitting = ((1_u32 << bytes.div_ceil(spacing)) - 1) as u16;
            let cursor = MemoryCursor { region, offset, spacing };
            self.write(invocation, op, cursor, &value, mask & fitting, op.float_components);
            let (pointer, memory) = (self.pointer_in(operand), &mut self.regions[region]);
            match pointer.filter(|_| memory.is_private) {
                Some(pointer) => _ = memory.pointers.insert(offset, pointer),
                None if memory.pointers.is_empty() => {}
                None => _ = memory.pointers.remove(&offset),
            }
        }
        Ok(())
    }

    pub(super) fn store_through(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        (pointer, stride): (Pointer, Option<u64>),
        value: &Vector,
        role: Role,
    ) {
        let address = Address::Pointer(stride);
        let bytes = address.extent(Shape::new(value.bits, value.components.len() as u8));
        let site = self.site_of(invocation, pointer, bytes);
        if let Some((region, offset)) = self.admit(op, invocation, site, bytes, true) {
            let cursor = MemoryCursor { region, offset, spacing: address.spacing(value.bits) };
            let floats = if role == Role::Float { u16::MAX } else { 0 };
            self.write(invocation, op, cursor, value, u16::MAX, floats);
        }
    }

    /// Returns what was there before.
    pub(super) fn atomic(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        address: &Address,
        operand: usize,
        update: Update,
    ) -> OrEnd<Vector> {
        let (bits, bytes) = (op.shape.bits, op.shape.bytes());
        let site = self.site(invocation, op, address, bytes)?;
        let Some((region, offset)) = self.admit(op, invocation, site, bytes, true) else {
            return Ok(Vector::undefined(op.shape));
        };
        let cursor = MemoryCursor { region, offset, spacing: bytes_of(bits) };
        let old = self.read(invocation, op, cursor, op.shape, op.role);
        self.doubt = self.doubt.max(old.doubt());
        let datum = |index: usize| self.operands.get(operand + index).cloned().unwrap_or_default();
        let pair = [old.clone(), datum(0)];
        let strictness = self.settings.strictness;
        let wrap = |next: fn(u64, u64) -> u64| {
            let known = old.component(0).as_integer(strictness).known().zip(self.known(operand, 0));
            Vector::exact(bits, known.map(|(old, bound)| next(old, bound)))
        };
        let mut new = match update {
            Update::Alu(meaning) => meaning.vector(&pair, op.shape, strictness),
            Update::Exchange => datum(0),
            Update::CompareExchange(equal) => {
                match equal.component(&pair, 1, 0, strictness).known() {
                    Some(0) => old.clone(),
                    Some(_) => datum(1),
                    None => Vector::default(),
                }
            }
            Update::IncrementWrap => wrap(|old, bound| if old >= bound { 0 } else { old + 1 }),
            Update::DecrementWrap => {
                wrap(|old, bound| if old == 0 || old > bound { bound } else { old - 1 })
            }
            Update::Count { by, .. } => {
                let sum = old.component(0).known().map(|old| old.wrapping_add_signed(by.into()));
                Vector::exact(bits, sum.map(|sum| truncate(sum, bits)))
            }
        };
        new.bits = bits;
        new.components.resize(op.shape.components.into(), Component::UNDEFINED);
        self.write(invocation, op, cursor, &new, u16::MAX, op.float_components);
        Ok(if matches!(update, Update::Count { gives_new: true, .. }) { new } else { old })
    }

    pub(super) fn read(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        cursor: MemoryCursor,
        shape: Shape,
        role: Role,
    ) -> Vector {
        let (Shape { bits, components }, mut vector) =
            (shape, Vector { bits: shape.bits, ..Vector::default() });
        self.touch_inputs(cursor.region, cursor.end(components.into()), bits, role);
        let is_watched = self.watches_races_in(cursor.region) && !invocation.is_helper;
        for index in 0..u64::from(components) {
            let Some((region, position)) = self.follow(invocation, cursor, index, bits, role)
            else {
                vector.components.push(Component::UNDEFINED);
                continue;
            };
            let mut component = self.component_at(region, position, bits, role);
            if is_watched {
                self.visit(op, region, position, bytes_of(bits), Touch::Read);
                let racy_reads = self.settings.racy_reads;
                if racy_reads.is_some_and(|reads| reads.contains(&(op.id, position / 4))) {
                    component = Component::UNDEFINED;
                }
            }
            if !invocation.is_helper {
                self.note_promises(op, region, position, false);
            }
            if invocation.unknown_stores > 0 && self.may_be_overwritten(op, region, position) {
                component.bits =
                    truncate(component.bits ^ (1 + hash([invocation.unknown_stores]) % 3), bits);
            }
            if op.is_volatile && !invocation.is_helper {
                let (earlier, seed) =
                    (self.count_volatile(region, position), self.feed.inputs.seed);
                // Someone else may have written there meanwhile.
                if earlier > 0 && seed % 2 == 1 && self.regions[region].name.is_buffer() {
                    component.bits =
                        truncate(component.bits ^ hash([seed.into(), earlier]) & 3, bits);
                }
            }
            vector.components.push(component);
        }
        vector
    }

    /// In every other run, an op without a meaning that may write memory really does.
    fn may_be_overwritten(&self, op: &Op, region: usize, position: u64) -> bool {
        let region = &self.regions[region];
        self.feed.inputs.seed % 2 == 1
            && !op.promises.is_read_only
            && matches!(region.name.space, Space::Ssbo | Space::Global | Space::Image)
            && !region.cell(position).is_written()
    }

    fn component_at(&mut self, region: usize, position: u64, bits: u8, role: Role) -> Component {
        let doubt = self.doubt_in_memory(region, position, bytes_of(bits));
        let (region, feed) = (&self.regions[region], &mut self.feed);
        region
            .load(position, bits, self.settings.strictness, || {
                feed.read(&region.name, position, bits, role)
            })
            .doubted(doubt)
    }

    /// The region and position of one component, behind a view if there is one.
    fn follow(
        &mut self,
        invocation: &mut Invocation,
        cursor: MemoryCursor,
        index: u64,
        bits: u8,
        role: Role,
    ) -> Option<(usize, u64)> {
        let position = cursor.offset.wrapping_add(index.wrapping_mul(cursor.spacing));
        let Some(&pieces) = self.views.get(&cursor.region) else {
            return Some((cursor.region, position));
        };
        let nearest =
            pieces[..pieces.partition_point(|piece| piece.bytes.start <= position)].last();
        let piece = nearest.filter(|piece| piece.bytes.contains(&position))?;
        let region = self.port_itself(invocation, piece.port);
        let position = piece.offset.wrapping_add(position - piece.bytes.start);
        self.touch_inputs(region, position.saturating_add(bytes_of(bits)), bits, role);
        Some((region, position))
    }

    pub(super) fn write(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        cursor: MemoryCursor,
        value: &Vector,
        mask: u16,
        float_components: u16,
    ) {
        let (bits, role) =
            (value.bits, if float_components & 1 == 1 { Role::Float } else { Role::Unknown });
        self.touch_inputs(cursor.region, cursor.end(value.components.len() as u64), bits, role);
        if self.regions[cursor.region].name.space == Space::Printf {
            self.log_printf(cursor, value, mask, float_components);
        }
        let is_watched = self.watches_races_in(cursor.region);
        for (index, &component) in
            (0..16).zip(&value.components).filter(|(index, _)| mask >> index & 1 == 1)
        {
            let Some((region, position)) = self.follow(invocation, cursor, index, bits, role)
            else {
                continue;
            };
            if is_watched {
                let memory = &self.regions[region];
                // Two undefined values need not be the same.
                let is_same = memory.cell(position).is_written()
                    && component.certainty != Certainty::Undefined
                    && memory.stored(position, bits).bits == component.bits;
                let touch = if is_same { Touch::Rewrite } else { Touch::Write };
                self.visit(op, region, position, bytes_of(bits), touch);
            }
            if op.is_volatile && !invocation.is_helper {
                self.count_volatile(region, position);
            }
            self.note_promises(op, region, position, true);
            let component = component.doubted(self.doubt);
            let memory = &mut self.regions[region];
            invocation.writes += u64::from(
                !Memories::of(memory.name.space).difference(Memories::OUTPUTS).is_empty(),
            );
            let watched = self.settings.watched.filter(|(name, _)| **name == memory.name);
            let watched = watched.map(|(_, position)| (position, memory.cell(position)));
            memory.last_stored = Some((role == Role::Float, bits));
            self.put(region, position, bits, component, float_components >> index & 1 == 1);
            if let Some((position, old)) = watched
                && self.regions[region].cell(position) != old
            {
                self.count_entry(0);
                self.outcome.changes.push((self.running, self.regions[region].cell(position)));
            }
        }
    }

    fn touch_inputs(&mut self, region: usize, end: u64, bits: u8, role: Role) {
        let region = &self.regions[region];
        if region.start == Start::Inputs {
            self.feed.touch(&region.name, end, Element::new(role == Role::Float, bits));
        }
    }

    pub(super) fn buffer_size(&mut self, op: &Op, space: Space) -> Vector {
        let shift = u64::from(space == Space::Ubo && self.settings.conventions.is_vulkan);
        let block = self
            .known(0, 0)
            .map(|block| truncate(block.wrapping_add(shift), self.operands[0].bits));
        let size = block.map(|block| {
            let region = self.block(space, block, 0);
            self.rest_on(region);
            self.regions[region].size.min(truncate(u64::MAX, op.shape.bits))
        });
        Vector::exact(op.shape.bits, size)
    }

    pub(super) fn array_length(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        stride: u64,
    ) -> OrEnd<Vector> {
        let site = self.site_of(invocation, self.pointer(op, 0)?, 0);
        let room =
            site.map(|site| self.regions[site.region].size.saturating_sub(site.offset as u64));
        Ok(Vector::exact(op.shape.bits, room.map(|room| truncate(room / stride, op.shape.bits))))
    }
}
