//! Replaces an expression with a simpler one that gives the same bits for every input.
//!
//! That rules out much of school algebra. `fadd(a, 0.0)` turns -0 into 0, `fmul(a, 0.0)` is NaN for an
//! infinity, and `inot(flt(a, b))` differs from `fge(a, b)` when either is NaN.

mod pattern;

use super::{Options, Pass, Promise};
use crate::ir::*;
use pattern::{Match, Pattern};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

pub static PASS: Pass = Pass {
    name: "opt_algebraic",
    summary: "Simplifies expressions such as x + 0 by a table of exact rules.",
    looks_for: "expression that a rule simplifies",
    options: &[],
    applies: |shader| {
        let controls = shader.header.float_controls();
        shader.code().any(|(id, _)| first_match(shader, id, controls).is_some())
    },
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
static TABLE: LazyLock<FxHashMap<AluOp, Vec<Rule>>> = LazyLock::new(|| {
    let mut table: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (left, right) in RULES.lines().filter_map(|line| line.split_once('=')) {
        let sides @ [left, right] = [left.trim(), right.trim()];
        let rule = Rule { search: Pattern::parse(left), replacement: Pattern::parse(right), sides };
        if let Pattern::Op(op, _) = rule.search {
            table.entry(op).or_default().push(rule);
        }
    }
    table
});

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let controls = shader.header.float_controls();
    rewrite(shader, journal, |b| {
        if let Some((rule, found)) = first_match(b.shader, b.id(), controls) {
            let [left, right] = rule.sides;
            b.remark(format!("`{left}` is `{right}`, whatever the operands hold"));
            rule.replacement.replace(b, &found);
        }
        Ok(())
    });
}

fn first_match(
    shader: &Shader,
    id: InstrId,
    controls: FloatControls,
) -> Option<(&'static Rule, Match)> {
    let op = shader[id].alu_op()?;
    // The rules hold where denormals are kept and floats round to nearest.
    if controls != FloatControls::default() && op.info().has_floats() {
        return None;
    }
    for rule in TABLE.get(&op)? {
        if rule.search.may_match_operands(shader, &shader[id])
            && let Some(found) = rule.search.matches(shader, id.into(), Match::default())
            && rule.replacement.has_shape(shader, &found, shader[id].shape())
        {
            return Some((rule, found));
        }
    }
    None
}
