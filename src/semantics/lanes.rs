//! The common ops on 32-bit words, for many lanes at once. These loops compile to vector instructions.
//!
//! The rules stay the definition. A kernel hands each lane with a special result back to them, and a
//! test holds it to its rule for all others.

use crate::ir::AluOp::{self, *};

/// A bit for each lane of a subgroup.
pub type Mask = u128;

/// Fills a row from up to three others, and returns the lanes that it leaves to the rule.
pub type Kernel = fn(&mut [u32], Rows) -> Mask;

type Rows<'a> = [&'a [u32]; 3];

/// For operands and a result of 32 bits. True is all ones, and a boolean may also have one bit.
pub fn kernel(op: AluOp) -> Option<Kernel> {
    let family = op.info().family;
    let conversion = || of_conversions(family).filter(|_| op.info().result.bits == Some(32));
    of_integers(family).or_else(|| of_floats(family)).or_else(conversion)
}

/// Whether its kernel is also right for operands of one bit.
pub fn takes_booleans(op: AluOp) -> bool {
    matches!(op.info().family, Inot | Iand | Ior | Ixor | Ieq | Ine | Bcsel | B2i32 | B2f32)
}

fn of_integers(family: AluOp) -> Option<Kernel> {
    Some(match family {
        Iadd => |out, rows| words(out, rows, |x, y, _| x.wrapping_add(y)),
        Isub => |out, rows| words(out, rows, |x, y, _| x.wrapping_sub(y)),
        Imul => |out, rows| words(out, rows, |x, y, _| x.wrapping_mul(y)),
        Ineg => |out, rows| words(out, rows, |x, _, _| x.wrapping_neg()),
        Udiv => |out, rows| words(out, rows, |x, y, _| x.checked_div(y).unwrap_or(0)),
        Umod => |out, rows| words(out, rows, |x, y, _| x.checked_rem(y).unwrap_or(0)),
        Umin => |out, rows| words(out, rows, |x, y, _| x.min(y)),
        Umax => |out, rows| words(out, rows, |x, y, _| x.max(y)),
        Imin => |out, rows| words(out, rows, |x, y, _| (x as i32).min(y as i32) as u32),
        Imax => |out, rows| words(out, rows, |x, y, _| (x as i32).max(y as i32) as u32),
        Inot => |out, rows| words(out, rows, |x, _, _| !x),
        Iand => |out, rows| words(out, rows, |x, y, _| x & y),
        Ior => |out, rows| words(out, rows, |x, y, _| x | y),
        Ixor => |out, rows| words(out, rows, |x, y, _| x ^ y),
        Ishl => |out, rows| words(out, rows, |x, y, _| x.wrapping_shl(y)),
        Ushr => |out, rows| words(out, rows, |x, y, _| x.wrapping_shr(y)),
        Ishr => |out, rows| words(out, rows, |x, y, _| (x as i32).wrapping_shr(y) as u32),
        Bcsel => |out, rows| words(out, rows, |test, x, y| if test != 0 { x } else { y }),
        Ieq => |out, rows| words(out, rows, |x, y, _| truth(x == y)),
        Ine => |out, rows| words(out, rows, |x, y, _| truth(x != y)),
        Ult => |out, rows| words(out, rows, |x, y, _| truth(x < y)),
        Uge => |out, rows| words(out, rows, |x, y, _| truth(x >= y)),
        Ilt => |out, rows| words(out, rows, |x, y, _| truth((x as i32) < y as i32)),
        Ige => |out, rows| words(out, rows, |x, y, _| truth(x as i32 >= y as i32)),
        _ => return None,
    })
}

fn of_floats(family: AluOp) -> Option<Kernel> {
    Some(match family {
        Fadd => |out, rows| floats(out, rows, |x, y, _| x + y),
        Fsub => |out, rows| floats(out, rows, |x, y, _| x - y),
        Fmul => |out, rows| floats(out, rows, |x, y, _| x * y),
        Fdiv => |out, rows| floats(out, rows, |x, y, _| x / y),
        Fmad => |out, rows| floats(out, rows, |x, y, z| x * y + z),
        Ffma | FfmaWeak => |out, rows| floats(out, rows, libm::fmaf),
        Flrp => |out, rows| floats(out, rows, |x, y, t| x * (1.0 - t) + y * t),
        Frcp => |out, rows| floats(out, rows, |x, _, _| x.recip()),
        Fsqrt => |out, rows| floats(out, rows, |x, _, _| x.sqrt()),
        Frsq => |out, rows| floats(out, rows, |x, _, _| x.sqrt().recip()),
        Fneg => |out, rows| floats(out, rows, |x, _, _| -x),
        Fabs => |out, rows| floats(out, rows, |x, _, _| x.abs()),
        Fsat => |out, rows| floats(out, rows, |x, _, _| if x > 0.0 { x.min(1.0) } else { 0.0 }),
        Fmin => |out, rows| floats(out, rows, |x, y, _| smaller(x, y)),
        Fmax => |out, rows| floats(out, rows, |x, y, _| -smaller(-x, -y)),
        Ffloor => |out, rows| floats(out, rows, |x, _, _| x.floor()),
        Ffract => |out, rows| floats(out, rows, |x, _, _| x - x.floor()),
        Fmod => |out, rows| floats(out, rows, |x, y, _| x - y * (x / y).floor()),
        Fexp2 => |out, rows| floats(out, rows, |x, _, _| libm::exp2f(x)),
        Flog2 => |out, rows| floats(out, rows, |x, _, _| libm::log2f(x)),
        Fsin => |out, rows| floats(out, rows, |x, _, _| libm::sin(x.into()) as f32),
        Fcos => |out, rows| floats(out, rows, |x, _, _| libm::cos(x.into()) as f32),
        Feq => |out, rows| words(out, rows, |x, y, _| truth(float(x) == float(y))),
        Fneu => |out, rows| words(out, rows, |x, y, _| truth(float(x) != float(y))),
        Flt => |out, rows| words(out, rows, |x, y, _| truth(float(x) < float(y))),
        Fge => |out, rows| words(out, rows, |x, y, _| truth(float(x) >= float(y))),
        _ => return None,
    })
}

fn of_conversions(family: AluOp) -> Option<Kernel> {
    const LIMIT: f32 = (1_u32 << 31) as f32;
    Some(match family {
        B2i32 => |out, rows| words(out, rows, |x, _, _| (x != 0).into()),
        B2f32 => |out, rows| words(out, rows, |x, _, _| f32::from(x != 0).to_bits()),
        I2f32 => |out, rows| words(out, rows, |x, _, _| (x as i32 as f32).to_bits()),
        U2f32 => |out, rows| words(out, rows, |x, _, _| (x as f32).to_bits()),
        F2i32 => |out, rows| {
            words(out, rows, |x, _, _| float(x) as i32 as u32);
            lanes_where(rows[0], |x| !(-LIMIT..LIMIT).contains(&float(x)))
        },
        F2u32 => |out, rows| {
            words(out, rows, |x, _, _| float(x) as u32);
            lanes_where(rows[0], |x| !(0.0..LIMIT).contains(&float(x)))
        },
        _ => return None,
    })
}

#[inline(always)]
fn words(out: &mut [u32], [a, b, c]: Rows, op: impl Fn(u32, u32, u32) -> u32) -> Mask {
    for (((out, &x), &y), &z) in out.iter_mut().zip(a).zip(b).zip(c) {
        *out = op(x, y, z);
    }
    0
}

/// Which NaN an op gives is up to its rule.
#[inline(always)]
fn floats(out: &mut [u32], rows: Rows, op: impl Fn(f32, f32, f32) -> f32) -> Mask {
    words(out, rows, |x, y, z| op(float(x), float(y), float(z)).to_bits());
    lanes_where(out, |word| float(word).is_nan())
}

/// The lanes of a row that pass a test.
#[inline(always)]
pub fn lanes_where(row: &[u32], test: impl Fn(u32) -> bool) -> Mask {
    if !row.iter().fold(false, |any, &word| any | test(word)) {
        return 0;
    }
    let bits = |part: &[u32]| {
        part.iter().zip(&LANE_BITS).fold(0, |bits, (&word, bit)| bits | truth(test(word)) & bit)
    };
    row.chunks(32).rev().fold(0, |mask, part| mask << 32 | Mask::from(bits(part)))
}

/// Makes each word of a row all ones if its lane is in the mask, and else zero.
pub fn spread(mut mask: Mask, row: &mut [u32]) {
    for part in row.chunks_mut(32) {
        for (word, bit) in part.iter_mut().zip(&LANE_BITS) {
            *word = truth(mask as u32 & bit != 0);
        }
        mask >>= 32;
    }
}

/// A table, because the oldest vector units cannot shift each lane by its own distance.
const LANE_BITS: [u32; 32] = {
    let (mut bits, mut lane) = ([0; 32], 0);
    while lane < 32 {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

fn truth(holds: bool) -> u32 {
    u32::from(holds).wrapping_neg()
}

fn float(word: u32) -> f32 {
    f32::from_bits(word)
}

/// Of two zeros, the negative one.
fn smaller(x: f32, y: f32) -> f32 {
    let tie = if x == y { float(x.to_bits() | y.to_bits()) } else { f32::NAN };
    let unless_first = if y < x { y } else { tie };
    if x < y { x } else { unless_first }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Shape, op_names, truncate};
    use crate::semantics::{Component, Meaning, Strictness, Vector};

    #[test]
    fn each_kernel_agrees_with_its_rule() {
        let floats = [0.0, 1.0, 0.1, 2.5, 1e-40, 1e-20, 3e9, 1e30, f32::INFINITY, f32::NAN];
        let floats = floats.into_iter().flat_map(|x| [x, -x]).map(f32::to_bits);
        let samples: Vec<_> = floats.chain([1, 7, 31, 33, 0x7fff_ffff, u32::MAX]).collect();
        let mut compared = 0;
        for op in op_names().filter_map(AluOp::named) {
            let (Some(kernel), Some(meaning)) = (kernel(op), Meaning::of(op)) else { continue };
            let bits = op.info().result.bits.unwrap_or(32);
            if ![1, 32].contains(&bits) {
                continue;
            }
            for (&x, &y) in samples.iter().flat_map(|x| samples.iter().map(move |y| (x, y))) {
                let mut out = vec![0; samples.len()];
                let left = kernel(&mut out, [&[x; 32], &[y; 32], &samples]);
                for lane in (0..out.len()).filter(|lane| left >> lane & 1 == 0) {
                    let operands = [x, y, samples[lane]].map(|w| Vector::exact(32, [w.into()]));
                    let operands = &operands[..op.info().operands.len()];
                    let wanted =
                        meaning.vector(operands, Shape::scalar(bits), Strictness::AnyChoice);
                    let found = Component::exact(truncate(out[lane].into(), bits));
                    assert_eq!(found, wanted.component(0), "{op:?} of {operands:x?}");
                    compared += 1;
                }
            }
        }
        assert!(compared > 500_000);
    }
}
