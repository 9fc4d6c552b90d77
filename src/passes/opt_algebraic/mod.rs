//! Replaces an expression with a simpler one that gives the same bits for every input.
//!
//! That rules out much of school algebra. `fadd(a, 0.0)` turns -0 into 0, `fmul(a, 0.0)` is NaN for an
//! infinity, and `inot(flt(a, b))` differs from `fge(a, b)` when either is NaN.
//!
//! Under float controls that flush or round toward zero, the rules on floats are off. One operation on
//! doubles that hold floats, narrowed to a float, is done in floats, which frees a printf of floats from
//! doubles.

use super::{Options, Pass, Promise};
use crate::ir::{Journal, Shader};
use crate::rules::{Rewriter, RuleSet};
use std::sync::LazyLock;

pub static PASS: Pass = Pass {
    name: "opt_algebraic",
    summary: "Simplifies expressions such as x + 0 by a table of exact rules.",
    looks_for: "expression that a rule simplifies",
    options: &[],
    applies: |shader| REWRITER.applies(shader),
    run,
    promise: |_| Promise::SameBits,
};

pub const RULES: &str = include_str!("rules.py");

static RULE_SET: LazyLock<RuleSet> = LazyLock::new(|| RuleSet::read(RULES));
static REWRITER: LazyLock<Rewriter> = LazyLock::new(|| Rewriter::new(RULE_SET.rules()));

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    REWRITER.sweep(shader, journal, |_, rule| {
        let [left, right] = rule.sides();
        format!("`{left}` is `{right}`, whatever the operands hold")
    });
}
