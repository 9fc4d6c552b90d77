//! Images. In an image of one level, every level number means that one.

use super::site::Site;
use super::{Machine, Pointer, Target};
use crate::interp::inputs::Wanted;
use crate::interp::program::{ImageQuery, Op};
use crate::interp::{ImageExtent, Name, Space};
use crate::ir::{BaseType, ImageGeometry, Index, Instr, Operation, truncate};
use crate::semantics::Vector;

impl Machine<'_, '_> {
    /// The image that the first operand names, and whether it does so by an index outside its array.
    pub(super) fn image_name(&self, op: &Op) -> Option<(Name, bool)> {
        Some(match self.pointer_in(0) {
            Some(Pointer { target: Target::Member(deref), offset, is_past_array }) => {
                (Name::member(Space::Image, &self.program.shader, deref, offset), is_past_array)
            }
            pointer => (
                self.name_of(Space::Image, self.image_index(op)?),
                pointer.is_some_and(|it| it.is_past_array),
            ),
        })
    }

    /// An image in a struct has none.
    fn image_index(&self, op: &Op) -> Option<u64> {
        match self.pointer_in(0).map(|pointer| pointer.target) {
            Some(Target::Block(_, index) | Target::Blocks(_, index)) => Some(index),
            Some(Target::Member(_)) => None,
            _ => Some(self.known(0, 0)?.wrapping_add(first_image(&self.program.shader[op.id]))),
        }
    }

    /// The same with its extent, once it has been made.
    fn image(&mut self, op: &Op) -> Option<(Name, ImageExtent, bool)> {
        let (name, is_past_array) = self.image_name(op)?;
        let Some(binding) = self.image_index(op) else {
            return Some((name.clone(), self.extent_for(op, &name), is_past_array));
        };
        let name = self.feed.bound_to(name);
        let extent = self.extent_for(op, &name);
        let region = self.region(&name, Wanted::Any, 0);
        if self.blocks.insert((Space::Image, binding), region).is_none() {
            self.count_entry(0);
        }
        self.rest_on(region);
        Some((name, extent, is_past_array))
    }

    fn extent_for(&mut self, op: &Op, name: &Name) -> ImageExtent {
        let (shader, extent) = (&self.program.shader, self.feed.extent(name));
        let is_volume = ImageGeometry::of(shader, &shader[op.id]).is_ok_and(|it| it.axes == 3);
        ImageExtent { is_volume, ..extent }
    }

    /// The level that an operand picks. One that is not there has no texels.
    fn level(&self, operand: usize, extent: ImageExtent) -> Option<u32> {
        match self.operands.get(operand).filter(|_| extent.levels > 1) {
            Some(_) => Some(self.known(operand, 0)?.min(extent.levels.into()) as u32),
            None => Some(0),
        }
    }

    pub(super) fn query_image(&mut self, op: &Op, query: ImageQuery) -> Vector {
        let geometry = ImageGeometry::of(&self.program.shader, &self.program.shader[op.id]);
        let values = self.image(op).and_then(|(_, extent, _)| match query {
            ImageQuery::Size => self
                .level(1, extent)
                .filter(|&level| level < extent.levels)
                .map(|level| sides_by_coordinate(extent.sides_at(level), geometry.ok())),
            ImageQuery::Samples => Some([extent.samples; 3]),
            ImageQuery::Levels => Some([extent.levels; 3]),
        });
        let values = values.into_iter().flatten().take(op.shape.components.into());
        Vector::exact(op.shape.bits, values.map(|value| truncate(value.into(), op.shape.bits)))
    }

    pub(super) fn site_in_image(&mut self, op: &Op, geometry: ImageGeometry) -> Option<Site> {
        let (name, extent, is_past_array) = self.image(op)?;
        let level = match self.program.shader[op.id].class() {
            Some((Operation::Load, _)) => self.level(3, extent)?,
            Some((Operation::Store, _)) => self.level(4, extent)?,
            _ => 0,
        };
        let mut bounds = sides_by_coordinate(extent.sides_at(level), Some(geometry)).map(u64::from);
        if geometry.is_cube {
            bounds[2] = u64::from(ImageGeometry::CUBE_FACES)
                * if geometry.is_array { bounds[2] } else { 1 };
        }
        let count = usize::from(geometry.coordinates()).min(3);
        let mut point = [0; 3];
        for (axis, coordinate) in point.iter_mut().enumerate().take(count) {
            *coordinate = self.known(1, axis)?;
        }
        let sample = if geometry.is_multisampled { self.known(2, 0)? } else { 0 };
        let samples = u64::from(extent.samples);

        let is_outside = sample >= samples
            || level >= extent.levels
            || point.iter().zip(bounds).any(|(&coordinate, bound)| coordinate >= bound);
        let steps = [
            (point[2], 1),
            (point[1], bounds[1]),
            (point[0], bounds[0]),
            (sample, samples),
            (0, ImageExtent::TEXEL_BYTES),
        ];
        let offset = steps.into_iter().fold(0_u64, |offset, (added, scale)| {
            offset.saturating_mul(scale).saturating_add(added)
        });
        // The extent counts a cube's layers, and its memory holds six faces for each.
        let mut stored = extent;
        if geometry.is_cube {
            stored.sides[2] = bounds[2].min(u32::MAX.into()) as u32;
        }
        let offset = offset.saturating_add(stored.start_of_level(level));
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
        let size = self.regions[region].size.max(stored.bytes());
        self.regions[region].size = size;
        Some(Site {
            region,
            offset: if is_outside { size } else { offset }.into(),
            is_past_array,
            texel,
            breach: None,
        })
    }
}

/// An extent has the layers third, and a 1D array picks one by its second coordinate.
fn sides_by_coordinate(
    sides @ [width, _, layers]: [u32; 3],
    geometry: Option<ImageGeometry>,
) -> [u32; 3] {
    if geometry.is_some_and(|it| it.axes == 1 && it.is_array) { [width, layers, 1] } else { sides }
}

/// What `range_base` adds to an image's index. Some of Mesa's passes leave the code of the op's type there.
fn first_image(instr: &Instr) -> u64 {
    let indices = instr.indices();
    let type_code = match indices.base_type(Index::DestType).or(indices.base_type(Index::SrcType)) {
        Some(BaseType::Float) => Some(128),
        Some(BaseType::Uint) => Some(4),
        Some(BaseType::Int) => Some(2),
        _ => None,
    };
    let is_type = |first: &u64| {
        type_code.is_some_and(|code| [16, 32, 64].iter().any(|bits| *first == code + bits))
    };
    indices.unsigned(Index::RangeBase).filter(|first| !is_type(first)).unwrap_or(0)
}
