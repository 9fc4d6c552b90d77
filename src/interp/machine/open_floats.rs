//! The floats about which an op promises nothing, unless it asks to preserve them: NaNs, infinities and denormals.

use super::Machine;
use crate::interp::doubts::OPEN_FLOAT;
use crate::interp::program::{Leeway, Op};
use crate::ir::{AluFlags, AluOp, BaseType, float_bits, float_value, sign_extend, smallest_normal};
use crate::semantics::{Strictness, Vector};

/// The greatest finite half.
const LARGEST_HALF: f64 = 65504.0;

fn has_no_fraction(size: f64, bits: u8) -> bool {
    float_value(float_bits(size, bits).wrapping_add(1), bits) - size >= 0.5
}

impl Machine<'_, '_> {
    pub(super) fn minds_floats(&self) -> bool {
        self.settings.doubts.is_some_and(|sources| sources.minds_floats)
    }

    /// What the original reads may be open. The result gets no such excuse.
    fn is_original(&self) -> bool {
        self.settings.strictness == Strictness::AnyChoice
    }

    pub(super) fn doubt_open_operand(
        &self,
        op: &Op,
        operand: &mut Vector,
        base: BaseType,
        is_first: bool,
    ) {
        let bits = operand.bits;
        let is_power = is_first && self.program.shader[op.id].alu_op() == Some(AluOp::Fpow);
        for component in operand.components.iter_mut().filter(|_| self.is_original()) {
            let is_open = match base {
                BaseType::Float => {
                    let number = float_value(component.bits, bits);
                    // GLSL and SPIR-V leave a power open unless its base is positive.
                    self.is_open(op, number, bits) || is_power && number <= 0.0
                }
                _ => {
                    op.leeway == Leeway::Half
                        && !(0..1 << 15).contains(&sign_extend(component.bits, bits))
                }
            };
            if is_open {
                *component = component.doubted(OPEN_FLOAT);
            }
        }
    }

    /// An inexact op that really overflows or underflows might not have, in another order. That holds on both sides.
    pub(super) fn doubt_open_result(
        &self,
        op: &Op,
        alu: AluOp,
        operands: &[Vector],
        result: &mut Vector,
    ) {
        let (bits, info) = (result.bits, alu.info());
        for (index, component) in result.components.iter_mut().enumerate() {
            let floats =
                operands.iter().zip(info.operands).filter(|(_, ty)| ty.base == BaseType::Float);
            let sizes = floats.flat_map(|(operand, ty)| {
                let read = if ty.components.is_some() {
                    0..operand.components.len()
                } else {
                    index..index + 1
                };
                read.map(|at| float_value(operand.component(at).bits, operand.bits).abs())
            });
            let (number, least) = (float_value(component.bits, bits), smallest_normal(bits));
            // A denormal that was there before is no underflow. It may well be an integer that is misread.
            let reads_denormal = sizes.clone().any(|size| size != 0.0 && size < least);
            let leaves_range = match number.abs() {
                _ if op.leeway == Leeway::Exact => false,
                size if size < least && reads_denormal => false,
                // Floats this large have no fraction, so a term that is added first in another order is lost.
                0.0 if matches!(info.family, AluOp::Fadd | AluOp::Fsub | AluOp::Ffract) => {
                    sizes.clone().any(|size| size.is_finite() && has_no_fraction(size, bits))
                }
                0.0 if matches!(alu, AluOp::Fexp2 | AluOp::Fpow) => true,
                0.0 => {
                    let sizes: Vec<_> = sizes.collect();
                    let is_extreme = |size: &f64| {
                        size.is_normal() && !(least.sqrt()..least.sqrt().recip()).contains(size)
                    };
                    // A factor of zero gives zero in any order.
                    let has_zero_factor = info.operands.iter().all(|ty| ty.components.is_none())
                        && sizes.iter().take(2).any(|&size| size == 0.0);
                    !has_zero_factor && sizes.iter().any(is_extreme)
                }
                size if size < least => true,
                size if size.is_finite() => false,
                _ => {
                    let sizes: Vec<_> = sizes.collect();
                    let is_pole =
                        matches!(alu, AluOp::Frcp | AluOp::Frsq | AluOp::Flog2 | AluOp::Fdiv)
                            && sizes.last() == Some(&0.0);
                    // Only the terms of a sum can overflow into a NaN.
                    let overflows = !number.is_nan()
                        || matches!(
                            info.family,
                            AluOp::Fdot2 | AluOp::Fdph | AluOp::Flrp | AluOp::Fmad
                        );
                    overflows && !is_pole && sizes.iter().all(|size| size.is_finite())
                }
            };
            if leaves_range || self.is_original() && self.is_open(op, number, bits) {
                *component = component.doubted(OPEN_FLOAT);
            }
        }
    }

    fn is_open(&self, op: &Op, number: f64, bits: u8) -> bool {
        let flags = self.program.shader[op.id].flags();
        let keeps = |flag| flags.contains(flag) || flags.contains(AluFlags::EXACT);
        match number.abs() {
            size if size.is_nan() => !keeps(AluFlags::PRESERVE_NAN),
            0.0 => false,
            size if op.leeway == Leeway::Half => {
                !(smallest_normal(16)..=LARGEST_HALF).contains(&size)
            }
            f64::INFINITY => {
                // Without the flag, Mesa takes `fisfinite` for a test for NaN.
                let is_test = self.program.shader[op.id].alu_op().map(|op| op.info().family)
                    == Some(AluOp::Fisfinite);
                (op.leeway != Leeway::Exact || is_test) && !keeps(AluFlags::PRESERVE_INF)
            }
            size => size < smallest_normal(bits) && !self.program.has_float_controls,
        }
    }
}
