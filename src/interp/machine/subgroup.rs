//! Subgroup ops and derivatives. What an inactive lane holds is undefined to the others.

use super::lane::truth;
use super::masks::{below, each, mask_of, vector_of};
use super::registers::RegisterFile;
use super::wave::Wave;
use super::{LaneValue, Machine};
use crate::interp::program::{Op, RowOperand};
use crate::ir::{AluOp, Shape, float_bits, truncate};
use crate::ir::{Among, Crossing, Source};
use crate::semantics::lanes::Mask;
use crate::semantics::{Meaning, Vector};

/// What one lane can see of the others.
#[derive(Clone, Copy)]
pub struct Neighbours<'a> {
    pub registers: &'a RegisterFile,
    pub active: Mask,
    pub own: usize,
}

impl Neighbours<'_> {
    pub fn value(&self, operand: RowOperand, lane: usize) -> Option<Vector> {
        (self.active.unbounded_shr(lane as u32) & 1 == 1)
            .then(|| self.registers.vector(operand, lane))
    }

    /// The two lanes whose difference is a derivative.
    pub fn pair(&self, along_y: bool, is_coarse: bool) -> [usize; 2] {
        let axis = 1 << usize::from(along_y);
        let first = self.own & !(if is_coarse { 3 } else { axis });
        [first, first | axis]
    }
}

impl Machine<'_, '_> {
    pub(super) fn cross(&mut self, wave: &mut Wave, op: &Op, crossing: Crossing) {
        let (active, registers) = (wave.frame.active, &wave.frame.registers);
        let size = wave.invocations[0].ids.subgroup_size as usize;
        let mut last: Option<(Mask, Option<Vector>)> = None;
        let mut results = Vec::with_capacity(active.count_ones() as usize);
        for own in each(active) {
            let lanes = Neighbours { registers, active, own };
            let result = match crossing {
                // Each lane goes on from the last lane's sum, so a scan takes one step a lane.
                Crossing::Combine { op: alu, among, cluster } => {
                    let wanted = active & cluster_of(own, cluster, size) & among.lanes(own);
                    let (done, sum) =
                        last.take().filter(|(done, _)| done & !wanted == 0).unwrap_or_default();
                    let sum = self.combine(op, alu, lanes, wanted & !done, sum);
                    last = Some((wanted, sum.clone()));
                    sum.or_else(|| identity(alu, op.shape))
                }
                _ => self.see_others(op, crossing, lanes, size),
            };
            let mut result = result.unwrap_or_else(|| Vector::undefined(op.shape));
            if self.settings.doubts.is_some() {
                result.add_doubt(Self::doubt_across(wave, op, own, crossing.is_within_quad()));
            }
            results.push(LaneValue::from(result));
        }
        each(active)
            .zip(&results)
            .for_each(|(lane, value)| wave.frame.registers.set(op.result, lane, value));
    }

    fn combine(
        &self,
        op: &Op,
        alu: AluOp,
        lanes: Neighbours,
        added: Mask,
        sum: Option<Vector>,
    ) -> Option<Vector> {
        let (meaning, operand) = (Meaning::of(alu), *op.operands.first()?);
        let values = each(added).filter_map(|lane| lanes.value(operand, lane));
        sum.into_iter().chain(values).reduce(|sum, value| {
            meaning
                .map(|meaning| self.compute(op, alu, meaning, &[sum, value], op.shape))
                .unwrap_or_default()
        })
    }

    /// `None` is undefined.
    fn see_others(
        &self,
        op: &Op,
        crossing: Crossing,
        lanes: Neighbours,
        size: usize,
    ) -> Option<Vector> {
        let Neighbours { active, own, .. } = lanes;
        let first_operand = |lane| lanes.value(*op.operands.first()?, lane);
        let number =
            |position: usize| lanes.value(*op.operands.get(position)?, own)?.component(0).known();
        let ballot = || Some(mask_of(&first_operand(own)?)? & below(size));
        let scalar =
            |value: u32| Vector::exact(op.shape.bits, [truncate(value.into(), op.shape.bits)]);
        let find = |mask: Mask, is_last| {
            (mask != 0).then(|| scalar(if is_last { mask.ilog2() } else { mask.trailing_zeros() }))
        };
        match crossing {
            Crossing::Read(source) => {
                let amount = number(1);
                let number = || usize::try_from(amount?).ok().filter(|&number| number < 1 << 16);
                first_operand(match source {
                    Source::First => active.trailing_zeros() as usize,
                    Source::Lane => number()?,
                    Source::Xor => own ^ number()?,
                    Source::Up => own.checked_sub(number()?)?,
                    Source::Down => own + number()?,
                    Source::Rotated { cluster } => {
                        let cluster = cluster_size(cluster, size);
                        // Any amount wraps around, a negative one too.
                        own - own % cluster + (own + (amount? % cluster as u64) as usize) % cluster
                    }
                    Source::InQuad => own & !3 | number().filter(|&number| number < 4)?,
                    Source::Swapped(bits) => own ^ usize::from(bits),
                })
            }
            Crossing::AllEqual(alu) => {
                let (meaning, first) =
                    (Meaning::of(alu)?, first_operand(active.trailing_zeros() as usize)?);
                let shape = Shape::new(1, first.components.len() as u8);
                let mut are_equal = true;
                for lane in each(active) {
                    let pair = [first.clone(), first_operand(lane)?];
                    for equal in self.compute(op, alu, meaning, &pair, shape).components {
                        are_equal &= equal.known()? != 0;
                    }
                }
                Some(truth(are_equal, op))
            }
            Crossing::Ballot => {
                let (holds, undefined) = lanes.registers.test(*op.operands.first()?);
                (undefined & active == 0).then(|| vector_of(holds & active, op.shape))
            }
            Crossing::Elect => Some(truth(active & below(own) == 0, op)),
            Crossing::Active { is_last } => find(active, is_last),
            Crossing::CountBits(among) => Some(scalar((ballot()? & among.lanes(own)).count_ones())),
            Crossing::FindBit { is_last } => find(ballot()?, is_last),
            Crossing::TestBit => {
                let lane = if op.operands.len() > 1 { number(1)? } else { own as u64 };
                let lane = Some(lane).filter(|&lane| lane < size as u64)?;
                Some(truth(ballot()? >> lane & 1 == 1, op))
            }
            Crossing::Derivative { along_y, is_coarse } => {
                let is_coarse =
                    is_coarse.unwrap_or(self.settings.conventions.has_coarse_derivatives);
                let mut pair = lanes.pair(along_y, is_coarse);
                if along_y && self.is_flipped() {
                    pair.reverse();
                }
                let [from, to] = pair.map(first_operand);
                let subtraction = Meaning::of(AluOp::Fsub)?;
                Some(self.compute(op, AluOp::Fsub, subtraction, &[to?, from?], op.shape))
            }
            Crossing::Combine { .. } => None,
        }
    }
}

impl Among {
    fn lanes(self, own: usize) -> Mask {
        match self {
            Self::All => Mask::MAX,
            Self::UpToOwn => below(own + 1),
            Self::BelowOwn => below(own),
        }
    }
}

/// A cluster of 0 is the whole subgroup.
fn cluster_size(cluster: u32, size: usize) -> usize {
    if cluster == 0 { size } else { size.min(cluster as usize) }
}

fn cluster_of(lane: usize, cluster: u32, size: usize) -> Mask {
    let cluster = cluster_size(cluster, size);
    below(cluster) << (lane - lane % cluster)
}

/// What an exclusive scan gives its first lane.
fn identity(op: AluOp, Shape { bits, components }: Shape) -> Option<Vector> {
    let highest = truncate(u64::MAX, bits);
    let value = match op {
        AluOp::Iadd | AluOp::Ior | AluOp::Ixor | AluOp::Umax | AluOp::Fadd => 0,
        AluOp::Imul => 1,
        AluOp::Iand | AluOp::Umin => highest,
        AluOp::Imin => highest >> 1,
        AluOp::Imax => highest ^ highest >> 1,
        AluOp::Fmul => float_bits(1.0, bits),
        AluOp::Fmin => float_bits(f64::INFINITY, bits),
        AluOp::Fmax => float_bits(f64::NEG_INFINITY, bits),
        _ => return None,
    };
    Some(Vector::exact(bits, (0..components).map(|_| value)))
}
