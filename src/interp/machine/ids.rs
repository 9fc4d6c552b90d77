//! Where an invocation stands in its workgroup, and that in the launch.

use crate::interp::Launch;
use crate::interp::program::IdKind;
use crate::ir::{Shape, truncate};
use crate::semantics::Vector;

type Triple = [u64; 3];

pub struct Ids {
    local: Triple,
    workgroup: Triple,
    size: Triple,
    count: Triple,
}

/// Every point of a box, x first.
pub fn grid([width, height, depth]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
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
        }
    }

    pub fn get(&self, kind: IdKind, shape: Shape) -> Vector {
        let scaled = |groups: Triple, added: Triple| -> Triple {
            std::array::from_fn(|axis| {
                groups[axis].wrapping_mul(self.size[axis]).wrapping_add(added[axis])
            })
        };
        let (global, global_size) =
            (scaled(self.workgroup, self.local), scaled(self.count, [0; 3]));
        let triple = match kind {
            IdKind::Local => self.local,
            IdKind::LocalIndex => index(self.local, self.size),
            IdKind::Global => global,
            IdKind::GlobalIndex => index(global, global_size),
            IdKind::Workgroup => self.workgroup,
            IdKind::WorkgroupIndex => index(self.workgroup, self.count),
            IdKind::WorkgroupSize => self.size,
            IdKind::WorkgroupCount => self.count,
            IdKind::GlobalSize => global_size,
            IdKind::Zero => [0; 3],
        };
        let values = triple.into_iter().take(shape.components.into());
        Vector::exact(shape.bits, values.map(|value| truncate(value, shape.bits)))
    }
}

fn index([x, y, z]: Triple, [width, height, _]: Triple) -> Triple {
    [z.wrapping_mul(height).wrapping_add(y).wrapping_mul(width).wrapping_add(x), 0, 0]
}
