//! ALU ops in one lane, and how far rounding can move their results.
//!
//! With jitter, each inexact op errs a little at random, as in Vignes's CESTAC method. What changes under
//! that may also change under a transformation that only rounds otherwise.

use super::{LaneValue, Machine, Target};
use crate::interp::noise::hash;
use crate::interp::program::{Alu, Op};
use crate::ir::{
    AluFlags, AluOp, BaseType, Shape, float_bits, float_value, sign_extend, smallest_normal,
    truncate,
};
use crate::semantics::{Certainty, Component, Meaning, Vector};

impl Machine<'_, '_> {
    pub(super) fn alu(&mut self, op: &Op, alu: &Alu) -> LaneValue {
        let family = alu.op.info().family;
        let is_lowered_dot =
            family == AluOp::Fdot2 && self.settings.conventions.lowers_dot_products;
        let meaning = if is_lowered_dot { alu.meaning.of_lowered_dot() } else { alu.meaning };
        let mut vector = self.compute(op, alu.op, meaning, &self.operands, op.shape);
        let pointer = match family {
            _ if op.result.pointer_row.is_none() => None,
            AluOp::Mov => self.pointer_in(0),
            AluOp::Bcsel => self.pointer_in(if self.known(0, 0) == Some(0) { 2 } else { 1 }),
            // An address computed from the printf buffer's still points into it, even if it is out of bounds.
            _ => self.pointers.iter().flatten().copied().find(|it| it.target == Target::Printf),
        };
        match family {
            AluOp::Amul => self.watch_amul(op),
            AluOp::Iadd | AluOp::Isub | AluOp::Imul => self.doubt_wrapped(op, family, &mut vector),
            _ => {}
        }
        LaneValue { vector, pointer }
    }

    /// Applies an ALU op, for an instruction that is that op or uses it.
    pub(super) fn compute(
        &self,
        op: &Op,
        alu: AluOp,
        meaning: Meaning,
        operands: &[Vector],
        shape: Shape,
    ) -> Vector {
        let (unpromised, info) = (self.settings.unpromised, alu.info());
        let Some(seed) = self.settings.jitter.filter(|_| info.has_floats()) else {
            return meaning.vector(operands, shape, unpromised);
        };
        let flags = self.program.shader[op.id].flags();
        let jitter = Jitter {
            seed: hash([seed, op.result.row.into()]),
            ulps: if is_approximate(alu) { 2 << (seed % 5) } else { 1 + seed % 2 },
            flags,
            errs: is_approximate(alu) || is_rounded(alu) && !flags.contains(AluFlags::EXACT),
            is_strict: unpromised == Certainty::Undefined,
            has_controls: self.program.has_float_controls,
        };
        let shaken = operands.iter().zip(info.operands).zip(1..).map(|((operand, ty), salt)| {
            match ty.base {
                BaseType::Float => jitter.shake(operand, salt),
                _ => operand.clone(),
            }
        });
        let mut operands: Vec<_> = shaken.collect();
        if let (AluOp::Fpow, [base, _], true) = (alu, &mut operands[..], jitter.is_strict) {
            // GLSL and SPIR-V leave a power open unless its base is positive.
            let is_open = |it: &&mut Component| float_value(it.bits, shape.bits) <= 0.0;
            base.components
                .iter_mut()
                .filter(is_open)
                .for_each(|it| it.certainty = Certainty::Undefined);
        }
        let result = meaning.vector(&operands, shape, unpromised);
        if info.result.base == BaseType::Float { jitter.shake(&result, 0) } else { result }
    }

    /// An op that says it does not wrap promises nothing if it does.
    fn doubt_wrapped(&self, op: &Op, family: AluOp, result: &mut Vector) {
        let flags = self.program.shader[op.id].flags();
        if !flags.intersects(AluFlags::NO_SIGNED_WRAP | AluFlags::NO_UNSIGNED_WRAP) {
            return;
        }
        for (index, component) in result.components.iter_mut().enumerate() {
            let wraps = |widen: &dyn Fn(u64) -> i128| {
                let [x, y] = [0, 1].map(|operand| widen(self.known(operand, index).unwrap_or(0)));
                let whole = match family {
                    AluOp::Iadd => x + y,
                    AluOp::Isub => x - y,
                    _ => x.saturating_mul(y),
                };
                whole != widen(component.bits)
            };
            if flags.contains(AluFlags::NO_UNSIGNED_WRAP) && wraps(&i128::from)
                || flags.contains(AluFlags::NO_SIGNED_WRAP)
                    && wraps(&|bits| sign_extend(bits, op.shape.bits).into())
            {
                component.certainty = component.certainty.max(self.settings.unpromised);
            }
        }
    }

    /// Notes an `amul` whose product does not fit its size, or does not fit 24 bits.
    fn watch_amul(&mut self, op: &Op) {
        for component in 0..op.shape.components.into() {
            let Some((x, y)) = self.known_signed(0, component).zip(self.known_signed(1, component))
            else {
                continue;
            };
            let (product, bits) = (i128::from(x) * i128::from(y), op.shape.bits.clamp(1, 64));
            self.outcome.has_amul_overflow |= !(-1 << (bits - 1)..1 << bits).contains(&product);
            let narrow = sign_extend(x as u64, 24) * sign_extend(y as u64, 24);
            if bits == 32 && narrow as u32 != product as u32 {
                self.outcome.wide_amuls.insert(op.id);
            }
        }
    }
}

struct Jitter {
    seed: u64,
    /// The greatest error.
    ulps: u64,
    flags: AluFlags,
    /// Whether the op's result may be off in its last bits.
    errs: bool,
    /// Whether a value that the op need not preserve becomes undefined.
    is_strict: bool,
    /// Whether the header says what becomes of denormals.
    has_controls: bool,
}

impl Jitter {
    fn shake(&self, vector: &Vector, salt: u64) -> Vector {
        let components =
            vector.components.iter().map(|&component| self.shake_one(component, vector.bits, salt));
        Vector { bits: vector.bits, components: components.collect() }
    }

    fn shake_one(&self, component: Component, bits: u8, salt: u64) -> Component {
        let (size, noise) =
            (float_value(component.bits, bits).abs(), hash([self.seed, salt, component.bits]));
        let keeps = |flag| self.flags.contains(flag) || self.flags.contains(AluFlags::EXACT);
        // Products of values beyond half of the exponent's range overflow in one order and not in another.
        let least = if self.errs { smallest_normal(bits).sqrt() } else { smallest_normal(bits) };
        let is_open = match size {
            _ if size.is_nan() => !keeps(AluFlags::PRESERVE_NAN),
            f64::INFINITY => !keeps(AluFlags::PRESERVE_INF),
            0.0 => false,
            _ if size < smallest_normal(bits) => !self.has_controls,
            _ => size < least || self.errs && size > least.recip(),
        };
        let moved = match size {
            _ if is_open && self.is_strict => {
                return Component { certainty: Certainty::Undefined, ..component };
            }
            0.0 if !keeps(AluFlags::PRESERVE_SIGNED_ZERO) && noise & 1 == 1 => {
                component.bits ^ float_bits(-0.0, bits)
            }
            _ if self.errs && (least..least.recip()).contains(&size) => {
                let ulps = if bits == 16 { 2 } else { self.ulps };
                truncate((component.bits + (noise >> 8) % (2 * ulps + 1)).wrapping_sub(ulps), bits)
            }
            _ => component.bits,
        };
        Component { bits: moved, ..component }
    }
}

/// Whether its result is rounded, so that another order of operations gives another.
fn is_rounded(op: AluOp) -> bool {
    use AluOp::*;
    let sums = [Fadd, Fsub, Fsum2, Ffract, F2f32];
    let products = [Fmul, Fmulz, Ffma, Ffmaz, FfmaWeak, Fmad, Fmadz, Fdot2, Fdph];
    sums.contains(&op.info().family) || products.contains(&op.info().family)
}

/// Whether no API promises all of its bits, even where the code asks to be exact.
fn is_approximate(op: AluOp) -> bool {
    use AluOp::*;
    let quotients = [Fdiv, Frcp, Fsqrt, Frsq, Flrp, Fmod, Frem];
    let functions = [Fexp2, Flog2, Fpow, Fsin, Fcos, FsinNormalized2Pi, FcosNormalized2Pi];
    let scalings = [UnpackUnorm2x16, UnpackUnorm4x8, UnpackSnorm2x16, UnpackSnorm4x8];
    [&quotients[..], &functions, &scalings].iter().any(|ops| ops.contains(&op.info().family))
}
