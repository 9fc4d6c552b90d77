//! Input attachments: what an earlier pass has left at the pixel that is being shaded. The inputs give one as
//! an image. If they do not, it holds noise, as a texture does.

use super::texels::{Texel, Texture};
use super::{Invocation, Machine};
use crate::interp::inputs::Role;
use crate::interp::noise::hash_text;
use crate::interp::program::Op;
use crate::ir::{ImageGeometry, float_bits, truncate};
use crate::semantics::{Component, Vector};

impl Machine<'_, '_> {
    /// Gives a made-up texel. If there is an image to load from, it makes the coordinates count from its corner.
    pub(super) fn look_at_attachment(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        geometry: ImageGeometry,
    ) -> Option<Vector> {
        let pixel = self.pixel_of(invocation);
        for (offset, own) in self.operands.get_mut(1)?.components.iter_mut().zip(pixel) {
            *offset = Component { bits: own.wrapping_add(offset.bits as u32).into(), ..*offset };
        }
        let (name, _) = self.image_name(op)?;
        if self.is_given(&name) {
            return None;
        }
        let sample = if geometry.is_multisampled { self.known(2, 0) } else { Some(0) };
        let (Some(x), Some(y), Some(sample)) = (self.known(1, 0), self.known(1, 1), sample) else {
            return Some(Vector::undefined(op.shape));
        };
        let texel = Texel { level: 0, at: [x as u32, y as u32, 0], sample: sample as u32 };
        let texture = Texture::new(hash_text(&name.key_text()), self.feed.inputs.seed, None, false);
        let (is_float, bits) = (op.role == Role::Float, op.shape.bits);
        let channels = (0..op.shape.components.into()).map(|channel| {
            let value = texture.channel(texel, channel, is_float);
            if is_float { float_bits(value, bits) } else { truncate(value as u64, bits) }
        });
        Some(Vector::exact(bits, channels))
    }
}
