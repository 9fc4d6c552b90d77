//! Makes each inexact op err a little at random, as in Vignes's CESTAC method. How far a result moves
//! under that bounds how far a compiler may move it.

use super::Machine;
use crate::interp::noise::{fraction, hash};
use crate::interp::program::{Leeway, Op};
use crate::ir::{AluFlags, AluOp, float_bits, float_value, smallest_normal};
use crate::semantics::{Component, Vector};

pub struct Jitter {
    seed: u64,
    /// Grows and shrinks from run to run, since a small error can have effects that a large one lacks.
    scale: u64,
    leeway: Leeway,
    keeps_signed_zero: bool,
    /// A sine is good to so many decimals, however small it is.
    absolute_error: f64,
}

impl Machine<'_, '_> {
    /// `None` in a run without jitter.
    pub(super) fn jitter(&self, op: &Op) -> Option<Jitter> {
        use AluOp::{Fcos, FcosNormalized2Pi, Fsin, FsinNormalized2Pi};
        let (round, instr) = (self.settings.jitter?, &self.program.shader[op.id]);
        let is_sine =
            matches!(instr.alu_op(), Some(Fsin | Fcos | FsinNormalized2Pi | FcosNormalized2Pi));
        Some(Jitter {
            seed: hash([round, op.result.row.into()]),
            scale: if op.leeway == Leeway::Approximate { 2 << (round % 5) } else { 1 + round % 2 },
            leeway: op.leeway,
            keeps_signed_zero: instr.flags().contains(AluFlags::PRESERVE_SIGNED_ZERO)
                || instr.flags().contains(AluFlags::EXACT),
            absolute_error: if is_sine { 1e-6 } else { 0.0 },
        })
    }
}

impl Jitter {
    /// `salt` tells an op's operands apart. That of its result is 0.
    pub fn shake(&self, floats: &mut Vector, salt: u64) {
        for component in &mut floats.components {
            *component =
                Component { bits: self.shaken(component.bits, floats.bits, salt), ..*component };
        }
    }

    fn shaken(&self, value: u64, bits: u8, salt: u64) -> u64 {
        let (number, noise) = (float_value(value, bits), hash([self.seed, salt, value]));
        if number == 0.0 && !self.keeps_signed_zero && noise & 1 == 1 {
            return value ^ float_bits(-0.0, bits);
        }
        let ulps = match (self.leeway, bits) {
            (Leeway::Exact, _) => return value,
            (_, ..=16) => 2,
            (Leeway::Half, _) => 2 << 13,
            _ => self.scale,
        };
        let is_normal = |number: f64| number.is_finite() && number.abs() >= smallest_normal(bits);
        if !is_normal(number) {
            return value;
        }
        let moved =
            float_value(value.wrapping_add((noise >> 8) % (2 * ulps + 1)).wrapping_sub(ulps), bits);
        let added = if salt == 0 { self.absolute_error * (fraction(noise) - 0.5) } else { 0.0 };
        if is_normal(moved) { float_bits(moved + added, bits) } else { value }
    }
}
