//! The loops in which a picture spends its time. A row has a word for each pixel of a tile, and with that
//! length known, each op becomes a few vector instructions.

use super::masks::each;
use crate::interp::program::{Register, RowOp};
use crate::ir::AluOp::{Bcsel, Iand, Imul, Ior, Umax, Umin};
use crate::semantics::lanes::{self, Mask, Rows, lanes_where, spread};
use multiversion::multiversion;

pub const TILE_LANES: usize = 64;

pub type Row = [u32; TILE_LANES];

/// The lanes of a row that are not exact.
#[derive(Clone, Copy, Default)]
pub struct Uncertain {
    pub undefined: Mask,
    pub some_nan: Mask,
}

struct Operation<'a> {
    rows: &'a mut [Row],
    op: &'a RowOp,
    active: Mask,
}

impl Rows for Operation<'_> {
    #[inline(always)]
    fn words(self, op: impl Fn(u32, u32, u32) -> u32) {
        let [a, b, c] = operands(self.rows, self.op);
        let mut result = [0; TILE_LANES];
        for lane in 0..TILE_LANES {
            result[lane] = op(a[lane], b[lane], c[lane]);
        }
        self.rows[self.op.to as usize] = result;
    }

    #[inline(always)]
    fn estimated(self, estimate: impl Fn(f32, f32) -> f32, exact: fn(f64, f64) -> f64) {
        let ([a, b, _], float) = (operands(self.rows, self.op), f32::from_bits);
        let mut result = [0; TILE_LANES];
        // These are slow enough that it pays to skip the lanes that are not active.
        for first in (0..TILE_LANES).step_by(16) {
            if (self.active >> first) as u16 != 0 {
                for lane in first..first + 16 {
                    result[lane] = estimate(float(a[lane]), float(b[lane])).to_bits();
                }
            }
        }
        for lane in each(lanes_where(&result, |word| float(word).is_nan()) & self.active) {
            result[lane] = (exact(float(a[lane]).into(), float(b[lane]).into()) as f32).to_bits();
        }
        self.rows[self.op.to as usize] = result;
    }
}

#[inline(always)]
fn operands<'a>(rows: &'a [Row], &RowOp { from: [a, b, c], .. }: &RowOp) -> [&'a Row; 3] {
    [&rows[a as usize], &rows[b as usize], &rows[c as usize]]
}

/// Writes all lanes, but only the active ones need to be right. `uncertain` is empty while nothing is undefined.
#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+popcnt"))]
pub fn compute(rows: &mut [Row], uncertain: &mut [Uncertain], ops: &[RowOp], active: Mask) {
    for op in ops {
        if !uncertain.is_empty() {
            let [a, b, c] = op.from;
            let undefined = |row: u32| uncertain[row as usize].undefined & active;
            uncertain[op.to as usize].undefined = match [undefined(a), undefined(b), undefined(c)] {
                [0, 0, 0] => 0,
                of_operands => undefined_lanes(op, operands(rows, op), of_operands),
            };
        }
        lanes::compute(op.kernel, Operation { rows, op, active });
    }
}

/// As in the rules, an undefined operand does no harm where the result does not depend on it.
#[inline(always)]
fn undefined_lanes(op: &RowOp, [a, b, c]: [&Row; 3], [in_a, in_b, in_c]: [Mask; 3]) -> Mask {
    let absorbing = match op.kernel {
        Iand | Imul | Umin => 0,
        Ior | Umax => u32::MAX,
        Bcsel => {
            let holds = lanes_where(a, |word| word != 0);
            let mut differences = [0; TILE_LANES];
            for lane in 0..TILE_LANES {
                differences[lane] = b[lane] ^ c[lane];
            }
            let differ = lanes_where(&differences, |word| word != 0);
            return holds & in_b | !holds & in_c | in_a & (differ | in_b | in_c);
        }
        _ => return in_a | in_b | in_c,
    };
    let absorbs =
        |row: &Row, undefined: Mask| lanes_where(row, |word| word == absorbing) & !undefined;
    (in_a | in_b) & !(absorbs(a, in_a) | absorbs(b, in_b))
}

/// Each pair is `(to, from)`, and each register is one row.
#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+popcnt"))]
pub fn copy(
    rows: &mut [Row],
    uncertain: &mut [Uncertain],
    moves: &[(Register, Register)],
    lanes: Mask,
) {
    let mut selected = [0; TILE_LANES];
    spread(lanes, &mut selected);
    for (to, from) in moves {
        let [to, from] = [to.row as usize, from.row as usize];
        if let Ok([old, new]) = rows.get_disjoint_mut([to, from]) {
            let mut result = [0; TILE_LANES];
            for lane in 0..TILE_LANES {
                result[lane] = old[lane] ^ (old[lane] ^ new[lane]) & selected[lane];
            }
            *old = result;
        }
        if let Ok([old, new]) = uncertain.get_disjoint_mut([to, from]) {
            old.undefined ^= (old.undefined ^ new.undefined) & lanes;
        }
    }
}

#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+popcnt"))]
pub fn lanes_other_than(row: &Row, word: u32) -> Mask {
    lanes_where(row, |own| own != word)
}
