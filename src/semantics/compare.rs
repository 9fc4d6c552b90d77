//! Comparisons.

use super::{Domain, Float, Formula, Integer, Operands};
use crate::ir::AluOp::{self, *};
use crate::ir::smallest_normal;

pub fn rule<D: Domain>(family: AluOp) -> Option<Formula<D>> {
    Some(match family {
        Ieq => |a| a.u(0).eq(a.u(1)),
        Ine => |a| a.u(0).eq(a.u(1)).no(),
        Ilt => |a| a.i(0).lt(a.i(1)),
        Ige => |a| a.i(1).le(a.i(0)),
        Ult => |a| a.u(0).lt(a.u(1)),
        Uge => |a| a.u(1).le(a.u(0)),

        // With a NaN, an ordered comparison is false and an unordered one true.
        Feq => |a| a.f(0).eq(a.f(1)),
        Flt => |a| a.f(0).lt(a.f(1)),
        Fge => |a| a.f(1).le(a.f(0)),
        Fneo => |a| (has_nan(a) | a.f(0).eq(a.f(1))).no(),
        Ford => |a| has_nan(a).no(),
        Fneu => |a| a.f(0).eq(a.f(1)).no(),
        Fequ => |a| has_nan(a) | a.f(0).eq(a.f(1)),
        Fltu => |a| has_nan(a) | a.f(0).lt(a.f(1)),
        Fgeu => |a| has_nan(a) | a.f(1).le(a.f(0)),
        Funord => has_nan,
        Fisfinite => |a| a.f(0).is_finite(),
        Fisnormal => {
            |a| a.f(0).is_finite() & a.real(smallest_normal(a.bits_of(0))).le(a.f(0).abs())
        }

        BallIequal2 => are_equal_integers,
        BanyInequal2 => |a| are_equal_integers(a).no(),
        BallFequal2 => are_equal_floats,
        BanyFnequal2 => |a| are_equal_floats(a).no(),

        // For GPUs without integers, true is 1.0.
        Seq => |a| a.float_truth(a.f(0).eq(a.f(1))),
        Sne => |a| a.float_truth(a.f(0).eq(a.f(1)).no()),
        Slt => |a| a.float_truth(a.f(0).lt(a.f(1))),
        Sge => |a| a.float_truth(a.f(1).le(a.f(0))),
        FallEqual2 => |a| a.float_truth(are_equal_floats(a)),
        FanyNequal2 => |a| a.float_truth(are_equal_floats(a).no()),
        _ => return None,
    })
}

fn has_nan<D: Domain>(a: &Operands<D>) -> D::Int {
    a.f(0).is_nan() | a.f(1).is_nan()
}

fn are_equal_integers<D: Domain>(a: &Operands<D>) -> D::Int {
    a.components()
        .fold(a.int(1), |all, component| all & a.u_at(0, component).eq(a.u_at(1, component)))
}

fn are_equal_floats<D: Domain>(a: &Operands<D>) -> D::Int {
    a.components()
        .fold(a.int(1), |all, component| all & a.f_at(0, component).eq(a.f_at(1, component)))
}
