//! In a picture, every pixel reads its position and writes its colour. Where the I/O is lowered, a whole
//! tile does that at once, without a piece of memory for each pixel.

use super::Machine;
use super::masks::each;
use super::wave::Wave;
use crate::interp::Name;
use crate::interp::program::{Action, Address, IoAddress, IoTarget, Op};
use crate::ir::{Shader, Storage};
use crate::semantics::Component;

/// What each lane has stored in its four channels.
pub type Colours = Vec<[Option<Component>; 4]>;

/// Whether its outputs are only ever stored to, in words and at constant offsets.
pub fn has_plain_outputs(shader: &Shader) -> bool {
    shader.code().all(|(id, instr)| {
        let is_plain_store = || match instr.srcs[..] {
            [value, offset] => {
                !instr.has_value()
                    && shader.shape_of(value).bits == 32
                    && shader[offset.value].constant() == Some(0)
            }
            _ => false,
        };
        let variable = shader.deref_variable(id).map(|id| &shader.variables[id]);
        variable.is_none_or(|variable| variable.storage != Storage::ShaderOut)
            && (instr.io_storage() != Some(Storage::ShaderOut) || is_plain_store())
    })
}

impl Machine<'_, '_> {
    /// `None` if the op is not one of these, and each lane has to do it.
    pub(super) fn for_whole_tile(&mut self, wave: &mut Wave, op: &Op) -> Option<()> {
        let (stage, active) = (&self.program.memory.stage, wave.frame.active);
        let [.., side] = self.feed.inputs.launch.pixel?;
        let (first, scale, depth) = match &op.action {
            Action::FragCoord { first, is_whole: false } => (*first, 1.0, 0.5),
            Action::Load(Address::Io(address)) | Action::Interpolate(Address::Io(address), _) => {
                let count = op.shape.components;
                (self.word_in(stage.position.as_ref()?, address, op, count)?, side as f32, 0.0)
            }
            Action::Store { address: Address::Io(address), operand, mask } => {
                let value = *op.operands.get(*operand)?;
                let first =
                    self.word_in(&stage.colour.as_ref()?.name, address, op, value.components())?;
                let colours = self.colours.as_mut()?;
                for component in (0..value.components()).filter(|index| mask >> index & 1 == 1) {
                    for lane in each(active) {
                        colours[lane][first + usize::from(component)] =
                            Some(wave.frame.registers.component(value, component, lane));
                    }
                }
                return Some(());
            }
            _ => return None,
        };
        (op.shape.bits == 32 && first + usize::from(op.shape.components) <= 4).then_some(())?;
        for (axis, row) in (first..).zip(op.result.rows()) {
            let words = wave.invocations.iter().map(|invocation| {
                let [x, y] =
                    invocation.pixel.unwrap_or_default().map(|at| (at as f32 + 0.5) / scale);
                [x, y, depth, 1.0][axis].to_bits()
            });
            wave.frame.registers.write_row(row, words, active);
        }
        Some(())
    }

    /// The word at which an access starts, if it goes to `name` and stays within its first four words.
    fn word_in(&self, name: &Name, address: &IoAddress, op: &Op, count: u8) -> Option<usize> {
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
