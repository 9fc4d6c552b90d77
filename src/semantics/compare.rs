//! Comparisons. Their names may say how wide the boolean is (`flt32`) and how many components they
//! compare (`b32all_fequal3`); the meaning is the same.

use super::{Operands, Rule, without_size};
use crate::ir::smallest_normal;

pub fn rule(name: &str) -> Option<Rule> {
    let name = without_size(name);
    let reduction = name.strip_prefix('b').map(|rest| rest.trim_start_matches(char::is_numeric));
    Some(match (name, reduction.unwrap_or_default()) {
        ("ieq", _) => |a| (a.u(0) == a.u(1)).into(),
        ("ine", _) => |a| (a.u(0) != a.u(1)).into(),
        ("ilt", _) => |a| (a.i(0) < a.i(1)).into(),
        ("ige", _) => |a| (a.i(0) >= a.i(1)).into(),
        ("ult", _) => |a| (a.u(0) < a.u(1)).into(),
        ("uge", _) => |a| (a.u(0) >= a.u(1)).into(),

        // With a NaN, an ordered comparison is false and an unordered one true.
        ("feq", _) => |a| (a.f(0) == a.f(1)).into(),
        ("flt", _) => |a| (a.f(0) < a.f(1)).into(),
        ("fge", _) => |a| (a.f(0) >= a.f(1)).into(),
        ("fneo", _) => |a| (!has_nan(a) && a.f(0) != a.f(1)).into(),
        ("ford", _) => |a| (!has_nan(a)).into(),
        ("fneu", _) => |a| (a.f(0) != a.f(1)).into(),
        ("fequ", _) => |a| (has_nan(a) || a.f(0) == a.f(1)).into(),
        ("fltu", _) => |a| (has_nan(a) || a.f(0) < a.f(1)).into(),
        ("fgeu", _) => |a| (has_nan(a) || a.f(0) >= a.f(1)).into(),
        ("funord", _) => |a| has_nan(a).into(),
        ("fisfinite", _) => |a| a.f(0).is_finite().into(),
        ("fisnormal", _) => {
            |a| (smallest_normal(a.bits_of(0))..f64::INFINITY).contains(&a.f(0).abs()).into()
        }

        (_, "all_iequal") => |a| are_equal_integers(a).into(),
        (_, "any_inequal") => |a| (!are_equal_integers(a)).into(),
        (_, "all_fequal") => |a| are_equal_floats(a).into(),
        (_, "any_fnequal") => |a| (!are_equal_floats(a)).into(),

        // For GPUs without integers, true is 1.0.
        ("seq", _) => |a| a.float((a.f(0) == a.f(1)).into()),
        ("sne", _) => |a| a.float((a.f(0) != a.f(1)).into()),
        ("slt", _) => |a| a.float((a.f(0) < a.f(1)).into()),
        ("sge", _) => |a| a.float((a.f(0) >= a.f(1)).into()),
        ("fall_equal", _) => |a| a.float(are_equal_floats(a).into()),
        ("fany_nequal", _) => |a| a.float((!are_equal_floats(a)).into()),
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
