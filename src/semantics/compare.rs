//! Comparisons.

use super::{Operands, Rule};
use crate::ir::AluOp::{self, *};
use crate::ir::smallest_normal;

pub fn rule(family: AluOp) -> Option<Rule> {
    Some(match family {
        Ieq => |a| (a.u(0) == a.u(1)).into(),
        Ine => |a| (a.u(0) != a.u(1)).into(),
        Ilt => |a| (a.i(0) < a.i(1)).into(),
        Ige => |a| (a.i(0) >= a.i(1)).into(),
        Ult => |a| (a.u(0) < a.u(1)).into(),
        Uge => |a| (a.u(0) >= a.u(1)).into(),

        // With a NaN, an ordered comparison is false and an unordered one true.
        Feq => |a| (a.f(0) == a.f(1)).into(),
        Flt => |a| (a.f(0) < a.f(1)).into(),
        Fge => |a| (a.f(0) >= a.f(1)).into(),
        Fneo => |a| (!has_nan(a) && a.f(0) != a.f(1)).into(),
        Ford => |a| (!has_nan(a)).into(),
        Fneu => |a| (a.f(0) != a.f(1)).into(),
        Fequ => |a| (has_nan(a) || a.f(0) == a.f(1)).into(),
        Fltu => |a| (has_nan(a) || a.f(0) < a.f(1)).into(),
        Fgeu => |a| (has_nan(a) || a.f(0) >= a.f(1)).into(),
        Funord => |a| has_nan(a).into(),
        Fisfinite => |a| a.f(0).is_finite().into(),
        Fisnormal => {
            |a| (smallest_normal(a.bits_of(0))..f64::INFINITY).contains(&a.f(0).abs()).into()
        }

        BallIequal2 => |a| are_equal_integers(a).into(),
        BanyInequal2 => |a| (!are_equal_integers(a)).into(),
        BallFequal2 => |a| are_equal_floats(a).into(),
        BanyFnequal2 => |a| (!are_equal_floats(a)).into(),

        // For GPUs without integers, true is 1.0.
        Seq => |a| a.float((a.f(0) == a.f(1)).into()),
        Sne => |a| a.float((a.f(0) != a.f(1)).into()),
        Slt => |a| a.float((a.f(0) < a.f(1)).into()),
        Sge => |a| a.float((a.f(0) >= a.f(1)).into()),
        FallEqual2 => |a| a.float(are_equal_floats(a).into()),
        FanyNequal2 => |a| a.float((!are_equal_floats(a)).into()),
        _ => return None,
    })
}

fn has_nan(a: &Operands) -> bool {
    a.f(0).is_nan() || a.f(1).is_nan()
}

fn are_equal_integers(a: &Operands) -> bool {
    a.components().all(|component| a.u_at(0, component) == a.u_at(1, component))
}

fn are_equal_floats(a: &Operands) -> bool {
    a.components().all(|component| a.f_at(0, component) == a.f_at(1, component))
}
