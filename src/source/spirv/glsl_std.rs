//! The extended instruction set `GLSL.std.450`: GLSL's built-in functions.

use super::alu::{dot, with_float};
use super::matrices::determinant;
use super::module::*;
use super::transcendental::*;
use super::translator::*;
use crate::ir::AluOp::*;
use crate::ir::*;
use spirv::GlslStd450Op as Std;
use std::f64::consts::PI;

/// The operands of the function itself follow its set and its number.
const FIRST: usize = 4;

fn simple(function: Std) -> Option<AluOp> {
    Some(match function {
        Std::Round | Std::RoundEven => FroundEven,
        Std::Trunc => Ftrunc,
        Std::FAbs => Fabs,
        Std::SAbs => Iabs,
        Std::FSign => Fsign,
        Std::SSign => Isign,
        Std::Floor => Ffloor,
        Std::Ceil => Fceil,
        Std::Fract => Ffract,
        Std::Sin => Fsin,
        Std::Cos => Fcos,
        Std::Pow => Fpow,
        Std::Exp2 => Fexp2,
        Std::Log2 => Flog2,
        Std::Sqrt => Fsqrt,
        Std::InverseSqrt => Frsq,
        Std::FMin | Std::NMin => Fmin,
        Std::UMin => Umin,
        Std::SMin => Imin,
        Std::FMax | Std::NMax => Fmax,
        Std::UMax => Umax,
        Std::SMax => Imax,
        Std::FMix => Flrp,
        Std::Fma => Ffma,
        Std::Ldexp => Ldexp,
        Std::PackSnorm4x8 => PackSnorm4x8,
        Std::PackUnorm4x8 => PackUnorm4x8,
        Std::PackSnorm2x16 => PackSnorm2x16,
        Std::PackUnorm2x16 => PackUnorm2x16,
        Std::PackHalf2x16 => PackHalf2x16,
        Std::PackDouble2x32 => Pack64_2x32,
        Std::UnpackSnorm4x8 => UnpackSnorm4x8,
        Std::UnpackUnorm4x8 => UnpackUnorm4x8,
        Std::UnpackSnorm2x16 => UnpackSnorm2x16,
        Std::UnpackUnorm2x16 => UnpackUnorm2x16,
        Std::UnpackHalf2x16 => UnpackHalf2x16,
        Std::UnpackDouble2x32 => Unpack64_2x32,
        Std::FindILsb => FindLsb,
        Std::FindSMsb => IfindMsb,
        Std::FindUMsb => UfindMsb,
        _ => return None,
    })
}

impl Translator<'_, '_, '_> {
    pub fn glsl_function(&mut self, it: &Instruction) -> Result<Translated> {
        let function = it.choice(3, Std::from_u32)?;
        Ok(Translated::Vector(match function {
            Std::MatrixInverse => {
                let columns = self.columns(it, FIRST)?;
                return self.inverse(&columns);
            }
            Std::Determinant => {
                let columns = self.columns(it, FIRST)?;
                let rows = self.all_rows(&columns)?;
                determinant(self.b, &columns, &rows)
            }
            Std::Modf | Std::ModfStruct | Std::Frexp | Std::FrexpStruct => {
                return self.split_float(it, function);
            }
            Std::InterpolateAtCentroid => {
                self.interpolate(it, IntrinsicOp::InterpDerefAtCentroid)?
            }
            Std::InterpolateAtSample => self.interpolate(it, IntrinsicOp::InterpDerefAtSample)?,
            Std::InterpolateAtOffset => self.interpolate(it, IntrinsicOp::InterpDerefAtOffset)?,
            _ => {
                let (srcs, bits) = (self.operands_from(it, FIRST)?, self.result_shape(it)?.bits);
                match simple(function) {
                    Some(op) => self.apply(op, &srcs, bits)?,
                    None => formula(self.b, function, &srcs)?,
                }
            }
        }))
    }

    /// The second result goes into a struct, or through a pointer.
    fn split_float(&mut self, it: &Instruction, function: Std) -> Result<Translated> {
        let x = self.operand(it, FIRST)?;
        let pointer = it.word(FIRST + 1).ok().map(|id| self.pointer(id)).transpose()?;
        let [first, second] = if matches!(function, Std::Modf | Std::ModfStruct) {
            let whole = self.b.op(Ftrunc, [x]);
            [self.b.op(Fsub, [x, whole]), whole]
        } else {
            let exponent_type = match &pointer {
                Some(pointer) => self.pointee(pointer)?,
                None => self.part_type(it.word(0)?, Subscript::Constant(1))?,
            };
            let bits = self.globals.types.numeric(exponent_type)?.bits;
            [self.b.op(FrexpSig, [x]), self.apply(FrexpExp, &[x], bits)?]
        };
        let Some(pointer) = pointer else { return Ok(Translated::of_vectors([first, second])) };
        self.store(&pointer, &Translated::Vector(second), &[])?;
        Ok(Translated::Vector(first))
    }

    fn interpolate(&mut self, it: &Instruction, op: IntrinsicOp) -> Result<Src> {
        let input = self.pointer(it.word(FIRST)?)?;
        let mut srcs = vec![self.deref_chain(&input)?.deref];
        srcs.extend(self.operands_from(it, FIRST + 1)?);
        Ok(self.intrinsic(op, &srcs, &[], self.result_shape(it)?))
    }
}

/// The functions that NIR has no op for, as the GLSL specification defines them.
fn formula(b: &mut Builder, function: Std, srcs: &[Src]) -> Result<Src> {
    Ok(match (function, srcs) {
        (Std::Radians, &[x]) => with_float(b, Fmul, x, PI / 180.0),
        (Std::Degrees, &[x]) => with_float(b, Fmul, x, 180.0 / PI),
        (Std::Tan, &[x]) => {
            let parts = [Fsin, Fcos].map(|op| b.op(op, [x]));
            b.op(Fdiv, parts)
        }
        (Std::Asin, &[x]) => asin(b, x),
        (Std::Acos, &[x]) => acos(b, x),
        (Std::Atan, &[y]) => {
            let one = b.float(b.shape(y).bits, 1.0);
            atan2(b, y, one)
        }
        (Std::Atan2, &[y, x]) => atan2(b, y, x),
        (Std::Sinh, &[x]) => half_of_exponentials(b, Fsub, x),
        (Std::Cosh, &[x]) => half_of_exponentials(b, Fadd, x),
        (Std::Tanh, &[x]) => tanh(b, x),
        (Std::Asinh, &[x]) => {
            let (sign, size) = (b.op(Fsign, [x]), b.op(Fabs, [x]));
            let area = area(b, size, 1.0);
            b.op(Fmul, [sign, area])
        }
        (Std::Acosh, &[x]) => area(b, x, -1.0),
        (Std::Atanh, &[x]) => atanh(b, x),
        (Std::Exp, &[x]) => exp(b, x),
        (Std::Log, &[x]) => log(b, x),
        (Std::FClamp | Std::NClamp, &[x, low, high]) => clamp(b, [Fmax, Fmin], x, low, high),
        (Std::UClamp, &[x, low, high]) => clamp(b, [Umax, Umin], x, low, high),
        (Std::SClamp, &[x, low, high]) => clamp(b, [Imax, Imin], x, low, high),
        (Std::Step, &[edge, x]) => {
            let is_below = b.op(Flt, [x, edge]);
            let [zero, one] = [0.0, 1.0].map(|value| b.float(b.shape(x).bits, value));
            b.op(Bcsel, [is_below, zero, one])
        }
        (Std::SmoothStep, &[low, high, x]) => smoothstep(b, low, high, x),
        (Std::Length, &[x]) => length(b, x),
        (Std::Distance, &[from, to]) => {
            let difference = b.op(Fsub, [from, to]);
            length(b, difference)
        }
        (Std::Normalize, &[x]) => {
            let length = length(b, x);
            b.op(Fdiv, [x, length])
        }
        (Std::Cross, &[x, y]) => {
            let first = b.op(Fmul, [x.swizzled([1, 2, 0]), y.swizzled([2, 0, 1])]);
            let second = b.op(Fmul, [x.swizzled([2, 0, 1]), y.swizzled([1, 2, 0])]);
            b.op(Fsub, [first, second])
        }
        (Std::FaceForward, &[normal, incident, reference]) => {
            let cosine = dot(b, reference, incident);
            let (is_facing, turned) = (with_float(b, Flt, cosine, 0.0), b.op(Fneg, [normal]));
            b.op(Bcsel, [is_facing, normal, turned])
        }
        (Std::Reflect, &[incident, normal]) => {
            let cosine = dot(b, normal, incident);
            let twice = with_float(b, Fmul, cosine, 2.0);
            let along = b.op(Fmul, [normal, twice]);
            b.op(Fsub, [incident, along])
        }
        (Std::Refract, &[incident, normal, ratio]) => refract(b, incident, normal, ratio),
        _ => {
            return unsupported(format!(
                "GLSL.std.450's {function:?} with {} operands",
                srcs.len()
            ));
        }
    })
}

fn clamp(b: &mut Builder, [max, min]: [AluOp; 2], x: Src, low: Src, high: Src) -> Src {
    let raised = b.op(max, [x, low]);
    b.op(min, [raised, high])
}

/// `t * t * (3 - 2 * t)`, where `t` goes from 0 to 1 between the edges.
fn smoothstep(b: &mut Builder, low: Src, high: Src, x: Src) -> Src {
    let (distance, width) = (b.op(Fsub, [x, low]), b.op(Fsub, [high, low]));
    let ratio = b.op(Fdiv, [distance, width]);
    let t = b.op(Fsat, [ratio]);
    let (square, slope) = (b.op(Fmul, [t, t]), polynomial(b, t, &[3.0, -2.0]));
    b.op(Fmul, [square, slope])
}

fn length(b: &mut Builder, x: Src) -> Src {
    if b.shape(x).components == 1 {
        return b.op(Fabs, [x]);
    }
    let square = dot(b, x, x);
    b.op(Fsqrt, [square])
}

/// By Snell's law. Total reflection gives zero.
fn refract(b: &mut Builder, incident: Src, normal: Src, ratio: Src) -> Src {
    let bits = b.shape(incident).bits;
    let ratio = match bits {
        _ if b.shape(ratio).bits == bits => ratio,
        16 => b.op(F2f16, [ratio]),
        32 => b.op(F2f32, [ratio]),
        _ => b.op(F2f64, [ratio]),
    };
    let (cosine, one) = (dot(b, normal, incident), b.float(bits, 1.0));
    let (cosine_squared, ratio_squared) =
        (b.op(Fmul, [cosine, cosine]), b.op(Fmul, [ratio, ratio]));
    let sine_squared = b.op(Fsub, [one, cosine_squared]);
    let new_sine_squared = b.op(Fmul, [ratio_squared, sine_squared]);
    let new_cosine_squared = b.op(Fsub, [one, new_sine_squared]);
    let (old_part, new_part) = (b.op(Fmul, [ratio, cosine]), b.op(Fsqrt, [new_cosine_squared]));
    let bend = b.op(Fadd, [old_part, new_part]);
    let (straight, along) = (b.op(Fmul, [ratio, incident]), b.op(Fmul, [bend, normal]));
    let (refracted, zero) = (b.op(Fsub, [straight, along]), b.float(bits, 0.0));
    let is_reflected = b.op(Flt, [new_cosine_squared, zero]);
    b.op(Bcsel, [is_reflected, zero, refracted])
}
