//! In a picture, every pixel reads its position and writes its colour. A whole tile does that at once,
//! without a piece of memory for each pixel.

use super::masks::each;
use super::wave::Wave;
use super::{Machine, Target};
use crate::interp::program::{Action, Address, FixedFunction, IoAddress, IoTarget, Op};
use crate::interp::{Name, Space};
use crate::ir::{DerefStep, IntrinsicOp};
use crate::semantics::{Component, Vector};

/// What each lane has stored in its four channels.
pub type Colours = Vec<[Option<Component>; 4]>;

impl<'a> Machine<'a, '_> {
    /// `None` if the op is not one of these, and each lane has to do it.
    pub(super) fn for_whole_tile(&mut self, wave: &mut Wave, op: &Op) -> Option<()> {
        let (stage, shader) = (&self.program.memory.stage, &self.program.shader);
        let [.., side] = self.feed.inputs.launch.pixel?;
        let address = match &op.action {
            Action::FragCoord { first, is_whole: false } => {
                return Self::load_by_pixel(wave, op, *first, |pixel| stage.frag_coord(pixel));
            }
            Action::Store { address, operand, mask } => {
                return self.store_colour(wave, op, address, *operand, *mask);
            }
            Action::Load(address) => address,
            Action::Interpolate(address, None) => {
                let way = shader[shader[op.id].srcs.first()?.value].intrinsic_op()?;
                (way == IntrinsicOp::LoadBarycentricPixel).then_some(address)?
            }
            _ => return None,
        };
        let word_in = |name: &Name| self.word_in(name, wave, op, address, op.shape.components);
        if let Some(first) = stage.position.as_ref().and_then(word_in) {
            let position = |pixel| FixedFunction::position_at(pixel, [0.0; 2], side);
            return Self::load_by_pixel(wave, op, first, position);
        }
        if let Some(channel) = self.channel_in_colour(wave, op, address, op.shape.components) {
            return self.load_colour(wave, op, channel);
        }
        let name = self.variable_of(wave, op, address)?;
        let value = stage.synonyms.get(name).map_or(name, |names| &names[0]);
        (*value == Name::word(Space::System, "frag_coord")).then_some(())?;
        Self::load_by_pixel(wave, op, 0, |pixel| stage.frag_coord(pixel))
    }

    fn load_by_pixel(
        wave: &mut Wave,
        op: &Op,
        first: usize,
        value: impl Fn([u32; 2]) -> [f32; 4],
    ) -> Option<()> {
        (op.shape.bits == 32 && first + usize::from(op.shape.components) <= 4).then_some(())?;
        for (axis, row) in (first..).zip(op.result.rows()) {
            let pixels = wave.invocations.iter().map(|it| it.pixel.unwrap_or_default());
            let words = pixels.map(|pixel| value(pixel)[axis].to_bits());
            wave.frame.registers.write_row(row, words, wave.frame.active);
        }
        Some(())
    }

    fn load_colour(&self, wave: &mut Wave, op: &Op, first: usize) -> Option<()> {
        let colours = self.colours.as_ref()?;
        for lane in each(wave.frame.active) {
            let components =
                colours[lane][first..].iter().map(|it| it.unwrap_or_default()).collect();
            wave.frame.registers.set(op.result, lane, &Vector { bits: 32, components }.into());
        }
        Some(())
    }

    fn store_colour(
        &mut self,
        wave: &Wave,
        op: &Op,
        address: &Address,
        operand: usize,
        mask: u16,
    ) -> Option<()> {
        let value = *op.operands.get(operand)?;
        let first = self.channel_in_colour(wave, op, address, value.components())?;
        let colours = self.colours.as_mut()?;
        for component in (0..value.components()).filter(|index| mask >> index & 1 == 1) {
            for lane in each(wave.frame.active) {
                colours[lane][first + usize::from(component)] =
                    Some(wave.frame.registers.component(value, component, lane));
            }
        }
        Some(())
    }

    /// The first channel that an access reaches, if it goes to the colour.
    fn channel_in_colour(
        &self,
        wave: &Wave,
        op: &Op,
        address: &Address,
        count: u8,
    ) -> Option<usize> {
        self.program.memory.stage.colour.as_ref()?.parts.iter().find_map(|(name, channels)| {
            let first = channels.start + self.word_in(name, wave, op, address, count)?;
            (first + usize::from(count) <= channels.end).then_some(first)
        })
    }

    /// The input, output or system value that an access reaches as a whole.
    fn variable_of(&self, wave: &Wave, op: &Op, address: &Address) -> Option<&'a Name> {
        let (memory, shader) = (&self.program.memory, &self.program.shader);
        let deref = shader[shader[op.id].srcs.first()?.value].deref()?;
        let is_plain =
            matches!((address, &deref.step), (Address::Pointer(None), DerefStep::Var(_)))
                && shader[op.id].intrinsic_op() != Some(IntrinsicOp::CopyDeref);
        let lane = each(wave.frame.active).next().filter(|_| is_plain)?;
        match wave.frame.registers.pointer(op.operands.first()?.register, lane)?.target {
            Target::Io(port) if !memory.views.ports.contains_key(&port) => {
                Some(&memory.interface.ports[port].name)
            }
            Target::System(variable) => Some(&memory.system_values[variable]),
            _ => None,
        }
    }

    /// The word at which an access starts, if it goes to `name`.
    fn word_in(
        &self,
        name: &Name,
        wave: &Wave,
        op: &Op,
        address: &Address,
        count: u8,
    ) -> Option<usize> {
        match address {
            Address::Io(address) => self.word_by_location(name, address, op, count),
            _ => (self.variable_of(wave, op, address)? == name).then_some(0),
        }
    }

    /// The same for a lowered access, if it stays within the first four words.
    fn word_by_location(
        &self,
        name: &Name,
        address: &IoAddress,
        op: &Op,
        count: u8,
    ) -> Option<usize> {
        let (memory, shader) = (&self.program.memory, &self.program.shader);
        let offset = shader[op.id].srcs.get(address.offset)?;
        (shader[offset.value].constant() == Some(0) && address.vertex.is_none()).then_some(())?;
        let (byte, room) = match &address.target {
            IoTarget::Port { port, position: 0, unit } => {
                let port =
                    Some(&memory.interface.ports[*port]).filter(|port| port.name == *name)?;
                port.locate(&memory.layout, *unit, None, 0, address.component)?
            }
            IoTarget::Slot(slot) => {
                let is_it = slot.name(address.space) == *name;
                is_it.then_some((address.component.checked_mul(4)?, 16))?
            }
            _ => return None,
        };
        let bytes = 4 * u64::from(count);
        (bytes <= room && byte.saturating_add(bytes) <= 16).then_some(byte as usize / 4)
    }
}
