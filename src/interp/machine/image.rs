//! Images. Each has one mipmap level, which every level number means, and formats convert nothing.

use super::place::Place;
use super::{Invocation, Machine, Target};
use crate::interp::inputs::Wanted;
use crate::interp::program::Op;
use crate::interp::{Extent, Name, Space};
use crate::ir::{ImageGeometry, truncate};
use crate::semantics::Vector;

impl Machine<'_, '_> {
    /// The image that the first operand names, and whether it does so by an index outside its array.
    fn image(&mut self, invocation: &Invocation, op: &Op) -> Option<(Name, Extent, bool)> {
        let (binding, is_past_array) = match invocation
            .pointer(op, 0)
            .map(|pointer| (pointer.target, pointer.is_past_array))
        {
            Some((Target::Block(_, binding) | Target::Blocks(_, binding), is_past_array)) => {
                (binding, is_past_array)
            }
            _ => (self.known(0, 0)?, false),
        };
        let name = self.name_of(Space::Image, binding);
        let extent = self.feed.extent(&name);
        Some((name, extent, is_past_array))
    }

    /// The size, or without a geometry the number of samples.
    pub(super) fn image_size(
        &mut self,
        invocation: &Invocation,
        op: &Op,
        geometry: Option<ImageGeometry>,
    ) -> Vector {
        let values = self.image(invocation, op).map(|(_, extent, _)| match geometry {
            Some(_) => extent.sides,
            None => [extent.samples; 3],
        });
        let values = values.into_iter().flatten().take(op.shape.components.into());
        Vector::exact(op.shape.bits, values.map(|value| truncate(value.into(), op.shape.bits)))
    }

    pub(super) fn place_in_image(
        &mut self,
        invocation: &Invocation,
        op: &Op,
        geometry: ImageGeometry,
    ) -> Option<Place> {
        let (name, extent, is_past_array) = self.image(invocation, op)?;
        let mut bounds = extent.sides.map(u64::from);
        if geometry.is_cube {
            bounds[2] = u64::from(ImageGeometry::CUBE_FACES)
                * if geometry.is_array { bounds[2] } else { 1 };
        }
        let count = usize::from(geometry.coordinates()).min(3);
        let mut point = [0; 3];
        for (axis, coordinate) in point.iter_mut().enumerate().take(count) {
            *coordinate = self.known(1, axis)?;
        }
        let (sample, samples) = (
            if geometry.is_multisampled { self.known(2, 0)? } else { 0 },
            u64::from(extent.samples),
        );

        let is_outside = sample >= samples
            || point.iter().zip(bounds).any(|(&coordinate, bound)| coordinate >= bound);
        let steps = [
            (point[2], 1),
            (point[1], bounds[1]),
            (point[0], bounds[0]),
            (sample, samples),
            (0, Extent::TEXEL_BYTES),
        ];
        let offset = steps.into_iter().fold(0_u64, |offset, (added, scale)| {
            offset.saturating_mul(scale).saturating_add(added)
        });
        let texel = (is_outside || self.is_following).then(|| {
            let list = |numbers: &[u64], separator| {
                numbers[..count].iter().map(u64::to_string).collect::<Vec<_>>().join(separator)
            };
            let sample = if geometry.is_multisampled {
                format!(", sample {sample} of {samples}")
            } else {
                String::new()
            };
            format!("({}) of {}{sample}", list(&point, ", "), list(&bounds, " × "))
        });
        let region = self.region(&name, Wanted::Any, 0);
        // The extent counts a cube's layers, and its memory holds six faces for each.
        let size = bounds.into_iter().fold(samples * Extent::TEXEL_BYTES, u64::saturating_mul);
        self.regions[region].size = self.regions[region].size.max(size);
        Some(Place {
            is_past_array,
            texel,
            ..Place::new(region, if is_outside { self.regions[region].size } else { offset })
        })
    }
}
