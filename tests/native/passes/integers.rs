//! The lowerings of division and of 64-bit integers, against Rust's own arithmetic.

use super::promises::assert_kept;
use crate::support::evaluate::last_operands;
use crate::support::*;
use nirlab::ir::{sign_extend, truncate};

const DIVISIONS: [&str; 5] = ["udiv", "umod", "idiv", "irem", "imod"];

fn divide(op: &str, n: u64, d: u64, bits: u8) -> u64 {
    let [x, y] = [n, d].map(|value| i128::from(sign_extend(value, bits)));
    let result = match op {
        _ if d == 0 => 0,
        "udiv" => n / d,
        "umod" => n % d,
        "idiv" => (x / y) as u64,
        "irem" => (x % y) as u64,
        _ => ((x % y + y) % y) as u64,
    };
    truncate(result, bits)
}

/// An estimate is furthest off just beside the largest multiples of the divisor.
fn dividends(d: u64, bits: u8) -> Vec<u64> {
    let (most, magnitude) = (truncate(u64::MAX, bits), sign_extend(d, bits).unsigned_abs().max(1));
    let multiples = [most - most % d.max(1), most / 2 - most / 2 % magnitude];
    let centres = [0, d, most / 2, multiples[0], multiples[1], multiples[1].wrapping_neg()];
    let around = |centre: u64| [centre.wrapping_sub(1), centre, centre.wrapping_add(1)];
    centres.into_iter().flat_map(around).map(|n| truncate(n, bits)).collect()
}

fn assert_divides(passes: &str, bits: u8, divisors: impl IntoIterator<Item = i64>) {
    for d in divisors.into_iter().map(|d| truncate(d as u64, bits)) {
        let mut code = format!("{bits} %0 = undefined\n{bits} %1 = load_const ({d:#x})\n");
        for (op, number) in DIVISIONS.iter().zip(2..) {
            code += &format!("{bits} %{number} = {op} %0, %1\n");
        }
        code += &format!("{bits}x5 %7 = vec5 %2, %3, %4, %5, %6");
        let lowered = lower(passes, &shader("", &code)).shader;
        assert!(!ops(&lowered).iter().any(|op| DIVISIONS.contains(op)), "{passes}");
        for n in dividends(d, bits) {
            let expected = DIVISIONS.map(|op| divide(op, n, d, bits));
            assert_eq!(
                last_operands(&lowered, n, 0),
                expected,
                "{passes}: {n:#x} by {d:#x} in {bits} bits"
            );
        }
    }
}

fn awkward_divisors(bits: u8) -> Vec<i64> {
    let top = 1_i64 << (bits - 1);
    let large = [top, top.wrapping_sub(1), top.wrapping_add(1), top / 3, (1 << (bits / 2)) + 1];
    [0, 1, -1, 2, -2, 3, 7, -7, 10, 14, 64, 641].into_iter().chain(large).collect()
}

#[test]
fn a_magic_number_divides_by_every_byte_and_by_awkward_larger_constants() {
    assert_divides("opt_idiv_const(min_bit_size=8)", 8, 0..256);
    for bits in [8, 16, 32, 64] {
        assert_divides("opt_idiv_const", bits, awkward_divisors(bits));
    }
}

#[test]
fn the_reciprocal_and_long_division_are_exact() {
    for bits in [8, 16, 32] {
        assert_divides("lower_idiv", bits, awkward_divisors(bits));
    }
    assert_divides("lower_idiv", 32, (1..200).map(|step| step * step * step * 541 + step));
    assert_divides("lower_int64", 64, [0, -1, 7, i64::MIN, (1 << 32) + 1]);
}

#[test]
fn each_64_bit_op_is_split_and_gives_the_same_bits() {
    let binary =
        "iadd isub imul iand ior ixor imin imax umin umax umul_high imul_high uadd_sat usub_sat";
    let groups = [
        (binary, "64x2", "%1, %1.yx"),
        ("inot ineg iabs isign", "64x2", "%1"),
        ("ishl ishr ushr", "64x2", "%1, %2"),
        ("ieq ine ilt ige ult uge", "1x2", "%1, %1.yx"),
        ("u2u32 bit_count ufind_msb find_lsb u2f32 i2f32", "32x2", "%1"),
        ("i2i16 u2f16 i2f16", "16x2", "%1"),
        ("u2f64 i2f64 f2u64 f2i64", "64x2", "%1"),
        ("u2u64 i2i64 f2u64 f2i64", "64x2", "%2"),
        ("umul_2x32_64 imul_2x32_64", "64x2", "%2, %2.yx"),
    ];
    for (names, shape, operands) in groups {
        for op in names.split(' ') {
            let stored = if shape == "1x2" {
                "32x2 %4 = b2i32 %3".into()
            } else {
                format!("{shape} %4 = mov %3")
            };
            let code = format!(
                "32 %0 = load_const (0)
                32 %5 = load_const (1)
                64x2 %1 = @load_ssbo (%5, %0) (access=none)
                32x2 %2 = @load_ubo (%0, %0) (access=none)
                {shape} %3 = {op} {operands}
                {stored}
                @store_ssbo (%4, %0, %0) (wrmask=xy, access=none)"
            );
            let text = shader("", &code);
            let lowered = lower("lower_int64", &text);
            assert_eq!(lowered.warnings, "", "{op}");
            assert!(
                !lowered.remarks.is_empty()
                    && lower("lower_int64", &lowered.text).remarks.is_empty(),
                "{op}"
            );
            assert_kept("lower_int64", &text, 300);
        }
    }
}
