//! Works out where an access goes, and whether that is in bounds.

use super::{Invocation, Machine, OrEnd, Region, Start};
use crate::interp::inputs::Wanted;
use crate::interp::program::{Address, IoAddress, IoSlot, IoTarget, Offset, Op, is_outside};
use crate::interp::{MemoryAccess, Name, Space};

use crate::interp::memory::bytes_of;
use crate::interp::pointer::{Pointer, Target};
use crate::ir::truncate;
use crate::semantics::Whole;

/// Where an access starts. That may be out of bounds.
pub struct Site {
    pub region: usize,
    pub offset: i128,
    pub is_past_array: bool,
    /// For an image: the coordinates and the extent, in words.
    pub texel: Option<String>,
    /// The promise that the op breaks by going there.
    pub breach: Option<&'static str>,
}

/// Offsets from here on need more than a 24-bit multiplication.
const FAR: i128 = 1 << 23;

impl Site {
    pub fn new(region: usize, offset: impl Into<i128>) -> Self {
        Self { region, offset: offset.into(), is_past_array: false, texel: None, breach: None }
    }
}

impl Machine<'_, '_> {
    /// `None` if the address is undefined.
    pub(super) fn site(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        address: &Address,
        bytes: u64,
    ) -> OrEnd<Option<Site>> {
        Ok(match address {
            Address::Pointer(_) => self.site_of(invocation, self.pointer(op, 0)?, bytes),
            Address::Offset(address) => self.known(address.operand, 0).and_then(|offset| {
                let offset = address.address(Whole(offset.into())).0;
                let site = self.site_by_offset(invocation, op, address, offset, bytes)?;
                // Global memory is made up without regard to the types that point at it, and Mesa packs
                // the records of a printf tighter than their stores say.
                let is_exempt = address.space == Space::Global
                    && (self.settings.conventions.ignores_global_alignment
                        || self.regions[site.region].name.space == Space::Printf);
                Some(Site {
                    breach: Self::breach(op, offset, bytes).filter(|_| !is_exempt),
                    ..site
                })
            }),
            Address::Io(address) => self.site_by_location(invocation, op, address, bytes),
            Address::Image(geometry) => self.site_in_image(op, *geometry),
            Address::Register { operand, base, stride } => {
                let pointer = self.pointer(op, *operand)?;
                let has_index = op.operands.len() > operand + 1;
                let index = if has_index { self.known(operand + 1, 0) } else { Some(0) };
                let offset = index.map(|index| index.saturating_add(*base).saturating_mul(*stride));
                offset.and_then(|offset| {
                    self.site_of(invocation, Pointer { offset, ..pointer }, bytes)
                })
            }
            Address::Named(name) => {
                Some(Site::new(self.io_region(invocation, name, bytes, None), 0))
            }
        })
    }

    pub(super) fn site_of(
        &mut self,
        invocation: &mut Invocation,
        pointer: Pointer,
        bytes: u64,
    ) -> Option<Site> {
        let (program, offset) = (self.program, i128::from(pointer.offset as i64));
        let site = match pointer.target {
            Target::Region(region) => Site::new(region, offset),
            Target::Block(space, binding) | Target::Blocks(space, binding) => {
                Site::new(self.block(space, binding, pointer.offset.saturating_add(bytes)), offset)
            }
            Target::Io(index) => Site::new(self.port(invocation, index), offset),
            Target::System(id) => {
                let (name, size) = (&program.memory.system_values[id], program.memory.sizes[id]);
                Site::new(self.io_region(invocation, name, size, None), offset)
            }
            Target::PushConstants(_) => Site::new(self.push_constants(), offset),
            Target::External(id) => Site::new(self.external_variable(id), offset),
            Target::Global => self.site_in_global(pointer.offset, bytes),
            Target::Printf => {
                Site::new(self.printf_buffer(), offset - i128::from(Target::PRINTF_ADDRESS))
            }
            Target::Texture(_) | Target::Member(_) | Target::Undefined => return None,
        };
        Some(Site { is_past_array: pointer.is_past_array, ..site })
    }

    fn site_by_offset(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        address: &Offset,
        offset: i128,
        bytes: u64,
    ) -> Option<Site> {
        let reach = (offset as u64).saturating_add(bytes);
        if let Some(name) = &address.name {
            return Some(Site::new(self.region(name, Wanted::Any, reach), offset));
        }
        let region = match address.space {
            Space::Global => {
                self.outcome.far_accesses.insert(op.id);
                let is_printf = self
                    .pointer_in(address.operand)
                    .is_some_and(|pointer| pointer.target == Target::Printf);
                let offset = truncate(offset as u64, self.operands[address.operand].bits);
                let target = if is_printf { Target::Printf } else { Target::Global };
                let pointer = Pointer::new(target, offset);
                return self.site_of(invocation, pointer, bytes);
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
        Some(Site::new(region, offset))
    }

    fn site_in_global(&mut self, address: u64, bytes: u64) -> Site {
        let (start, size) = self
            .feed
            .global(address, bytes, !self.settings.keeps_to_known_addresses)
            .unwrap_or((address, 0));
        let name = Name::number(Space::Global, start);
        let region = if size == 0 {
            self.named_region(&name, 0, Start::Undefined)
        } else {
            self.region(&name, Wanted::Any, 0)
        };
        self.regions[region].size = size;
        Site::new(region, address - start)
    }

    fn site_by_location(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        address: &IoAddress,
        bytes: u64,
    ) -> Option<Site> {
        let offset = self.known_signed(address.offset, 0)?;
        let vertex = match address.vertex {
            Some(operand) => Some(self.known(operand, 0)?),
            None => None,
        };
        let site = match &address.target {
            &IoTarget::Uniforms { base, stride } => Site::new(
                self.all_uniforms(),
                (i128::from(base) + i128::from(offset)) * i128::from(stride),
            ),
            &IoTarget::Port { port: index, position, unit } => {
                let (memory, position) = (&self.program.memory, position.saturating_add(offset));
                let port = &memory.interface.ports[index];
                let found = u64::try_from(position).ok().and_then(|position| {
                    port.locate(&memory.layout, unit, vertex, position, address.component)
                });
                let region = self.port(invocation, index);
                let is_past_array = found.is_none_or(|(_, room)| room < bytes);
                Site {
                    is_past_array,
                    ..Site::new(region, found.map_or(port.bytes, |(byte, _)| byte))
                }
            }
            IoTarget::Slot(IoSlot(prefix, first)) | IoTarget::HighHalves(IoSlot(prefix, first)) => {
                let half =
                    if matches!(address.target, IoTarget::HighHalves(_)) { " high" } else { "" };
                let name = self.slot_names.entry((op.id, offset, vertex)).or_insert_with(|| {
                    let vertex = vertex.map(|vertex| format!("[{vertex}]")).unwrap_or_default();
                    let number = first.wrapping_add(offset as u64);
                    let name = Name::word(address.space, format!("{prefix}{number}{vertex}{half}"));
                    self.footprint += name.footprint();
                    name
                });
                let (name, size) = (name.clone(), if bytes > 16 { 32 } else { 16 });
                let offset = address.component * self.component_bytes(op).min(4);
                Site::new(self.io_region(invocation, &name, size, None), offset)
            }
        };
        Some(Site { breach: Self::breach(op, offset.into(), 1), ..site })
    }

    /// The room that each component of a load or a store takes in its slot.
    fn component_bytes(&self, op: &Op) -> u64 {
        let stored = self.operands.first().filter(|_| op.shape.components == 0);
        op.conversion.map_or(bytes_of(stored.map_or(op.shape.bits, |value| value.bits)), |_| 4)
    }

    /// The region and offset of an access, if it is in bounds. If it is not, that is reported. A helper
    /// may write only to its own memory, and nothing is reported of it.
    pub(super) fn admit(
        &mut self,
        op: &Op,
        invocation: &Invocation,
        site: Option<Site>,
        bytes: u64,
        is_write: bool,
    ) -> Option<(usize, u64)> {
        let Some(Site { region, offset, is_past_array, texel, breach }) = site else {
            if is_write && !invocation.is_helper {
                self.report_undefined(op, "writes to an undefined address");
            }
            self.outcome.has_blind_load |= !is_write && !invocation.is_helper;
            return None;
        };
        self.rest_on(region);
        let Region { ref name, size, is_private, .. } = self.regions[region];
        let is_outside =
            is_past_array || is_outside(Whole(offset), bytes, Whole(size.into())).0 != 0;
        if invocation.is_helper {
            let is_own = is_private || matches!(name.space, Space::Variable | Space::Output);
            return (!is_outside && (is_own || !is_write)).then_some((region, offset as u64));
        }
        // No hardware guards global memory, so there even a load can bring the GPU down.
        let faults =
            name.space == Space::Global && offset >= size.into() && !op.promises.is_speculatable;
        let is_fatal = is_write || faults || op.promises.is_in_bounds;
        self.has_undefined_behaviour |= is_outside && is_fatal;

        let is_news = is_outside && self.reported.insert((op.id, Some((is_write, size < bytes))));
        if is_news || self.is_following {
            let name = name.clone();
            let access = MemoryAccess {
                name,
                offset,
                bytes,
                size,
                is_write,
                is_outside,
                is_past_array,
                texel,
            };
            if is_news {
                let (instr, name) = (&self.program.shader[op.id], &access.name);
                let reason = match is_past_array && instr.io_storage().is_some() {
                    true => format!(
                        "its `base` picks {name}, and its offset must stay within that variable"
                    ),
                    false => format!("it {access}"),
                };
                let message = format!("`{}` is out of bounds: {reason}", instr.name());
                self.report(op.id, message, Some(access.clone()), is_fatal);
            }
            self.access = Some(access);
        }
        if let Some(what) = breach.filter(|_| !is_outside) {
            self.report_once(op.id, what, is_write);
            (!self.settings.is_strict()).then_some(())?;
        }
        (!is_outside).then_some((region, offset as u64))
    }
}
