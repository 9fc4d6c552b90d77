//! Where an invocation stands in its subgroup and its workgroup, and that in the launch.

use super::masks::{below, vector_of};
use crate::interp::Launch;
use crate::interp::program::IdKind;
use crate::ir::{Shape, truncate};
use crate::semantics::{Integer, Vector, Whole};

type Triple = [u64; 3];

#[derive(Default)]
pub struct Ids {
    pub local: Triple,
    pub workgroup: Triple,
    pub size: Triple,
    pub count: Triple,
    pub lane: u32,
    pub subgroup: u32,
    pub subgroup_size: u32,
    pub is_helper: bool,
}

/// Every point of a box, x first.
pub fn grid([width, height, depth]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
}

/// The point that takes this one's turn where each four in a row are a square. Both sides must be even for that.
pub fn in_quads([x, y, z]: [u32; 3], [width, height, _]: [u32; 3]) -> [u32; 3] {
    if width % 2 == 1 || height % 2 == 1 {
        return [x, y, z];
    }
    // Two rows at a time hold a row of squares.
    let turn = u64::from(y % 2) * u64::from(width) + u64::from(x);
    let (square, corner) = ((turn / 4) as u32, (turn % 4) as u32);
    [2 * square + corner % 2, y - y % 2 + corner / 2, z]
}

impl Ids {
    pub fn new(launch: &Launch, size: [u32; 3], workgroup: [u32; 3], local: [u32; 3]) -> Self {
        let shifted = |triple: [u32; 3]| {
            std::array::from_fn(|axis| {
                u64::from(launch.first_workgroup[axis]) + u64::from(triple[axis])
            })
        };
        Self {
            local: local.map(u64::from),
            workgroup: shifted(workgroup),
            size: size.map(u64::from),
            count: shifted(launch.workgroups),
            ..Self::default()
        }
    }

    pub fn of_pixel(lane: u32, subgroup_size: u32) -> Self {
        Self { size: [1; 3], count: [1; 3], lane, subgroup_size, ..Self::default() }
    }

    pub fn get(&self, kind: IdKind, shape: Shape) -> Vector {
        let whole = |triple: Triple| triple.map(|id| Whole(id.into()));
        let [local, workgroup, size, count] =
            [self.local, self.workgroup, self.size, self.count].map(whole);
        let triple = match kind {
            IdKind::Lane => [self.lane.into(); 3],
            IdKind::Subgroup => [self.subgroup.into(); 3],
            IdKind::SubgroupSize => [self.subgroup_size.into(); 3],
            IdKind::SubgroupCount => {
                let count = self.size.into_iter().fold(1, u64::saturating_mul);
                [count.div_ceil(self.subgroup_size.into()); 3]
            }
            IdKind::Helper => [u64::from(self.is_helper).wrapping_neg(); 3],
            IdKind::Lanes(parts) => {
                let [lower, up_to_own, all] =
                    [self.lane, self.lane + 1, self.subgroup_size].map(|lane| below(lane as usize));
                let masks = [lower, up_to_own & !lower, all & !up_to_own].into_iter().zip(parts);
                let mask = masks.filter(|(_, is_in)| *is_in).map(|(mask, _)| mask).sum();
                return vector_of(mask, shape);
            }
            _ => id_of(kind, [local, workgroup, size], Some(count))
                .map_or([0; 3], |ids| ids.map(|id| id.0 as u64)),
        };
        let values = triple.into_iter().take(shape.components.into());
        Vector::exact(shape.bits, values.map(|value| truncate(value, shape.bits)))
    }
}

/// An id that follows from the local id, the workgroup's id and its size, or also from the count of workgroups.
pub fn id_of<I: Integer>(
    kind: IdKind,
    [local, workgroup, size]: [[I; 3]; 3],
    count: Option<[I; 3]>,
) -> Option<[I; 3]> {
    let zero = local[0].constant(0);
    let scaled = |groups: [I; 3], added: [I; 3]| {
        [0, 1, 2].map(|axis| groups[axis] * size[axis] + added[axis])
    };
    let index =
        |[x, y, z]: [I; 3], [width, height, _]: [I; 3]| [(z * height + y) * width + x, zero, zero];
    Some(match kind {
        IdKind::Local => local,
        IdKind::LocalIndex => index(local, size),
        IdKind::Global => scaled(workgroup, local),
        IdKind::GlobalIndex => index(scaled(workgroup, local), scaled(count?, [zero; 3])),
        IdKind::Workgroup => workgroup,
        IdKind::WorkgroupIndex => index(workgroup, count?),
        IdKind::WorkgroupSize => size,
        IdKind::WorkgroupCount => count?,
        IdKind::GlobalSize => scaled(count?, [zero; 3]),
        _ => return None,
    })
}
