//! Replaces an expression with a simpler one that gives the same bits for every input.
//!
//! That rules out much of school algebra. `fadd(a, 0.0)` turns -0 into 0, `fmul(a, 0.0)` is NaN for an
//! infinity, and `inot(flt(a, b))` differs from `fge(a, b)` when either is NaN.

mod pattern;

use super::{Options, Pass, Promise, common};
use crate::ir::*;
use pattern::{Bindings, Pattern};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

pub static PASS: Pass = Pass {
    name: "opt_algebraic",
    summary: "Simplifies expressions such as x + 0 by a table of exact rules.",
    looks_for: "expression that a rule simplifies",
    options: &[],
    applies: |shader| common::changes(shader, run),
    run,
    promise: |_| Promise::SameBits,
};

/// The first rule that fits is taken, and a commutative op fits either way round. `a@32` is a value
/// of 32 bits, and `a@float` a double that holds a float. `-1` has all bits set, so it is also true.
pub const RULES: &str = "
    iadd(a, 0)            = a
    iadd(a, ineg(a))      = 0
    isub(a, 0)            = a
    isub(a, a)            = 0
    ineg(ineg(a))         = a
    imul(a, 0)            = 0
    imul(a, 1)            = a
    imul(a, -1)           = ineg(a)
    amul(a, 0)            = 0
    amul(a, 1)            = a
    imul24(a, 0)          = 0
    udiv(a, 1)            = a
    idiv(a, 1)            = a
    umod(a, 1)            = 0
    imin(a, a)            = a
    imax(a, a)            = a
    umin(a, a)            = a
    umax(a, a)            = a

    iand(a, 0)            = 0
    iand(a, -1)           = a
    iand(a, a)            = a
    ior(a, 0)             = a
    ior(a, -1)            = -1
    ior(a, a)             = a
    ixor(a, 0)            = a
    ixor(a, a)            = 0
    inot(inot(a))         = a
    ishl(a, 0)            = a
    ishr(a, 0)            = a
    ushr(a, 0)            = a

    ieq(a, a)             = -1
    ine(a, a)             = 0
    ult(a, 0)             = 0
    uge(a, 0)             = -1
    ine(b2i32(a@1), 0)    = a
    inot(ieq(a, b))       = ine(a, b)
    inot(ine(a, b))       = ieq(a, b)
    inot(ilt(a, b))       = ige(a, b)
    inot(ige(a, b))       = ilt(a, b)
    inot(ult(a, b))       = uge(a, b)
    inot(uge(a, b))       = ult(a, b)
    inot(feq(a, b))       = fneu(a, b)
    inot(fneu(a, b))      = feq(a, b)
    bcsel(-1, a, b)       = a
    bcsel(0, a, b)        = b
    bcsel(a, b, b)        = b
    bcsel(a@1, -1, 0)     = a
    bcsel(inot(a@1), b, c) = bcsel(a, c, b)

    fadd(a, -0.0)         = a
    fsub(a, 0.0)          = a
    fmul(a, 1.0)          = a
    fmul(a, -1.0)         = fneg(a)
    fneg(fneg(a))         = a
    fabs(fneg(a))         = fabs(a)
    fabs(fabs(a))         = fabs(a)

    u2u32(a@32)           = a
    i2i32(a@32)           = a
    u2u32(u2u64(a@32))    = a
    u2u32(i2i64(a@32))    = a
    i2i32(u2u64(a@32))    = a
    i2i32(i2i64(a@32))    = a
    unpack_64_2x32_split_x(pack_64_2x32_split(a, b)) = a
    unpack_64_2x32_split_y(pack_64_2x32_split(a, b)) = b
    pack_64_2x32_split(unpack_64_2x32_split_x(a), unpack_64_2x32_split_y(a)) = a

    // A double has over twice a float's digits, so one operation rounds the same in either.
    f2f32(f2f64(a@32))            = a
    f2f32(f2f64(a@16))            = f2f32(a)
    f2f32(fneg(a@float))          = fneg(f2f32(a))
    f2f32(fabs(a@float))          = fabs(f2f32(a))
    f2f32(fadd(a@float, b@float)) = fadd(f2f32(a), f2f32(b))
    f2f32(fsub(a@float, b@float)) = fsub(f2f32(a), f2f32(b))
    f2f32(fmul(a@float, b@float)) = fmul(f2f32(a), f2f32(b))
    f2f32(fdiv(a@float, b@float)) = fdiv(f2f32(a), f2f32(b))
";

struct Rule {
    search: Pattern,
    replacement: Pattern,
    /// The two sides as written.
    sides: [&'static str; 2],
}

/// By the op at the top of their left side.
static TABLE: LazyLock<FxHashMap<&str, Vec<Rule>>> = LazyLock::new(|| {
    let mut table: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (left, right) in RULES.lines().filter_map(|line| line.split_once('=')) {
        let sides @ [left, right] = [left.trim(), right.trim()];
        let rule = Rule { search: Pattern::parse(left), replacement: Pattern::parse(right), sides };
        table.entry(left.split('(').next().unwrap_or(left)).or_default().push(rule);
    }
    table
});

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    rewrite(shader, journal, |b| {
        let rules = b.instr().alu().and_then(|name| TABLE.get(name));
        for Rule { search, replacement, sides: [left, right] } in rules.into_iter().flatten() {
            if !search.may_match_operands(b.shader, b.instr()) {
                continue;
            }
            let Some(bindings) = search.matches(b.shader, b.id().into(), Bindings::default())
            else {
                continue;
            };
            if replacement.can_replace(b, &bindings) {
                b.remark(format!("`{left}` is `{right}`, whatever the operands hold"));
                replacement.replace(b, &bindings);
                break;
            }
        }
        Ok(())
    });
}
