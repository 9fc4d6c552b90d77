//! Sets of lanes, with a bit for each.

use crate::ir::{Shape, truncate};
use crate::semantics::lanes::Mask;
use crate::semantics::{Component, Vector};

/// The numbers of the lanes in a mask, in order.
pub fn each(mut lanes: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize);
        lanes &= lanes.wrapping_sub(1);
        lane
    })
}

/// The lanes below this one.
pub fn below(lane: usize) -> Mask {
    !Mask::MAX.unbounded_shl(lane as u32)
}

/// A ballot has the lowest lanes in its first component.
pub fn vector_of(mask: Mask, Shape { bits, components }: Shape) -> Vector {
    let part = |component: u8| mask.unbounded_shr(u32::from(component) * u32::from(bits)) as u64;
    Vector::exact(bits, (0..components).map(|component| truncate(part(component), bits)))
}

pub fn mask_of(ballot: &Vector) -> Option<Mask> {
    let add = |mask: Mask, part: &Component| {
        Some(mask.unbounded_shl(ballot.bits.into()) | Mask::from(part.known()?))
    };
    ballot.components.iter().rev().try_fold(0, add)
}
