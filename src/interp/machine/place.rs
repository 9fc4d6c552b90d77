//! Works out where an access goes, and whether that is in bounds.

use super::{Invocation, Machine, Region, Start, Step};
use crate::interp::inputs::Wanted;
use crate::interp::program::{Address, IoAddress, IoPlace, Offset, Op};
use crate::interp::{Incident, MemoryAccess, Name, Space};

use crate::interp::pointer::{Pointer, Target};
use crate::ir::truncate;

pub struct Place {
    pub region: usize,
    pub offset: i128,
    pub is_past_array: bool,
    /// For an image: the coordinates and the extent, in words.
    pub texel: Option<String>,
}

/// Offsets from here on need more than a 24-bit multiplication.
const FAR: i128 = 1 << 23;

impl Place {
    pub fn new(region: usize, offset: impl Into<i128>) -> Self {
        Self { region, offset: offset.into(), is_past_array: false, texel: None }
    }
}

impl Machine<'_, '_> {
    /// `None` if the address is undefined.
    pub(super) fn place(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        address: &Address,
        bytes: u64,
    ) -> Step<Option<Place>> {
        Ok(match address {
            Address::Pointer(_) => self.place_of(invocation, self.pointer(op, 0)?, bytes),
            Address::Offset(offset) => self.place_by_offset(invocation, op, offset, bytes),
            Address::Io(address) => self.place_by_location(invocation, op, address, bytes),
            Address::Image(geometry) => self.place_in_image(op, *geometry),
            Address::Register { operand, base, stride } => {
                let pointer = self.pointer(op, *operand)?;
                let index = if op.operands.len() > operand + 1 {
                    self.known(operand + 1, 0)
                } else {
                    Some(0)
                };
                let offset = index.map(|index| index.saturating_add(*base).saturating_mul(*stride));
                offset.and_then(|offset| {
                    self.place_of(invocation, Pointer { offset, ..pointer }, bytes)
                })
            }
            Address::Named(name) => {
                Some(Place::new(self.io_region(invocation, name, bytes, None), 0))
            }
        })
    }

    pub(super) fn place_of(
        &mut self,
        invocation: &mut Invocation,
        pointer: Pointer,
        bytes: u64,
    ) -> Option<Place> {
        let (program, offset) = (self.program, i128::from(pointer.offset as i64));
        let place = match pointer.target {
            Target::Region(region) => Place::new(region, offset),
            Target::Block(space, binding) | Target::Blocks(space, binding) => {
                Place::new(self.block(space, binding, pointer.offset.saturating_add(bytes)), offset)
            }
            Target::Io(index) => Place::new(self.port(invocation, index), offset),
            Target::System(id) => {
                let (name, size) = (&program.memory.system_values[id], program.memory.sizes[id]);
                Place::new(self.io_region(invocation, name, size, None), offset)
            }
            Target::PushConstants(_) => Place::new(self.push_constants(), offset),
            Target::External(id) => Place::new(self.external_variable(id), offset),
            Target::Global => self.place_in_global(pointer.offset, bytes),
            Target::Printf => {
                Place::new(self.printf_buffer(), offset - i128::from(Target::PRINTF_ADDRESS))
            }
            Target::Texture(_) | Target::Undefined => return None,
        };
        Some(Place { is_past_array: pointer.is_past_array, ..place })
    }

    /// The sum does not wrap around: what an offset near 2³² reaches is outside, on any GPU.
    fn place_by_offset(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        address: &Offset,
        bytes: u64,
    ) -> Option<Place> {
        let offset = (i128::from(self.known(address.operand, 0)?) << address.shift)
            + i128::from(address.base);
        let reach = (offset as u64).saturating_add(bytes);
        if let Some(name) = &address.name {
            return Some(Place::new(self.region(name, Wanted::Any, reach), offset));
        }
        let region = match address.space {
            Space::Global => {
                self.outcome.far_accesses.insert(op.id);
                let is_printf = self
                    .pointer_in(address.operand)
                    .is_some_and(|pointer| pointer.target == Target::Printf);
                let offset = truncate(offset as u64, self.operands[address.operand].bits);
                let target = if is_printf { Target::Printf } else { Target::Global };
                return self.place_of(
                    invocation,
                    Pointer { target, offset, is_past_array: false },
                    bytes,
                );
            }
            Space::Scratch => self.scratch(invocation),
            Space::Uniform => self.push_constants(),
            Space::Shared => self.block(Space::Shared, 0, 0),
            space => {
                if offset >= FAR {
                    self.outcome.far_accesses.insert(op.id);
                }
                self.block(space, self.known(address.operand - 1, 0)?, reach)
            }
        };
        Some(Place::new(region, offset))
    }

    fn place_in_global(&mut self, address: u64, bytes: u64) -> Place {
        let (start, size) = self.feed.global(address, bytes).unwrap_or((address, 0));
        let name = Name::number(Space::Global, start);
        let region = if size == 0 {
            self.named_region(&name, 0, Start::Undefined)
        } else {
            self.region(&name, Wanted::Any, 0)
        };
        self.regions[region].size = size;
        Place::new(region, address - start)
    }

    fn place_by_location(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        address: &IoAddress,
        bytes: u64,
    ) -> Option<Place> {
        let offset = self.known_signed(address.offset, 0)?;
        let vertex = match address.vertex {
            Some(operand) => Some(self.known(operand, 0)?),
            None => None,
        };
        Some(match &address.place {
            IoPlace::Variable { index, position, unit } => {
                let position = u64::try_from(position.saturating_add(offset)).ok();
                let (port, layout) =
                    (&self.program.memory.interface.ports[*index], &self.program.memory.layout);
                let found = position.and_then(|position| {
                    port.locate(layout, *unit, vertex, position, address.component)
                });
                let place = Place::new(
                    self.port(invocation, *index),
                    found.map_or(port.bytes, |(byte, _)| byte),
                );
                Place { is_past_array: found.is_none_or(|(_, room)| room < bytes), ..place }
            }
            IoPlace::Slot(prefix, number) => {
                let name = self.slot_names.entry((op.id, offset, vertex)).or_insert_with(|| {
                    let vertex = vertex.map(|vertex| format!("[{vertex}]")).unwrap_or_default();
                    Name::word(
                        address.space,
                        format!("{prefix}{}{vertex}", number.wrapping_add(offset as u64)),
                    )
                });
                let name = name.clone();
                let component_bytes = if bytes > 16 { 8 } else { 4 };
                Place::new(
                    self.io_region(invocation, &name, 4 * component_bytes, None),
                    4 * address.component,
                )
            }
        })
    }

    /// Where an access of so many bytes starts, if it is in bounds. If not, that is reported. A helper
    /// writes only to its own memory, and nothing is reported of it.
    pub(super) fn admit(
        &mut self,
        op: &Op,
        invocation: &Invocation,
        place: Option<Place>,
        bytes: u64,
        is_write: bool,
    ) -> Option<(usize, u64)> {
        if invocation.is_helper {
            let Place { region, offset, is_past_array, .. } = place?;
            let Region { size, is_private, name, .. } = &self.regions[region];
            let is_inside =
                !is_past_array && offset >= 0 && offset + i128::from(bytes) <= i128::from(*size);
            let is_own = *is_private || matches!(name.space, Space::Variable | Space::Output);
            return (is_inside && (is_own || !is_write)).then_some((region, offset as u64));
        }
        let Some(Place { region, offset, is_past_array, texel }) = place else {
            if is_write {
                self.report_undefined(op, "writes to an undefined address");
            }
            self.outcome.has_blind_load |= !is_write;
            return None;
        };
        let Region { name, size, .. } = &self.regions[region];
        let is_outside =
            is_past_array || offset < 0 || offset + i128::from(bytes) > i128::from(*size);
        self.has_undefined_behaviour |= is_outside && is_write;

        let is_news = is_outside && self.reported.insert((op.id, Some((is_write, *size < bytes))));
        if is_news || self.is_following {
            let access = MemoryAccess {
                name: name.clone(),
                offset,
                bytes,
                size: *size,
                is_write,
                is_outside,
                is_past_array,
                texel,
            };
            if is_news {
                let instr = &self.program.shader[op.id];
                let reason = if is_past_array && instr.io_storage().is_some() {
                    format!(
                        "its `base` picks {name}, and its offset must stay within that variable"
                    )
                } else {
                    format!("it {access}")
                };
                let message = format!("`{}` is out of bounds: {reason}", instr.name());
                self.outcome.incidents.push(Incident {
                    instr: op.id,
                    invocation: self.running,
                    out_of_bounds: Some(access.clone()),
                    message,
                    is_undefined_behaviour: is_write,
                });
            }
            self.access = Some(access);
        }
        (!is_outside).then_some((region, offset as u64))
    }
}
