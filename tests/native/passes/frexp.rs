use crate::support::evaluate::last_operands;
use crate::support::*;
use nirlab::ir::{float_bits, float_value, sign_extend};

/// The lowered code, as a function from a bit pattern to a significand and exponent.
fn lowered(options: &str, bits: u8) -> impl Fn(u64) -> (f64, i64) {
    let code = format!(
        "{bits} %0 = undefined\n{bits} %1 = frexp_sig %0\n32 %2 = frexp_exp %0\ncall show %1, %2"
    );
    let shader = lower(&format!("lower_frexp({options})"), &code).shader;
    move |input| {
        let results = last_operands(&shader, input, 0);
        (float_value(results[0], bits), sign_extend(results[1], 32))
    }
}

/// By definition: halving and doubling are exact.
fn frexp(mut x: f64) -> (f64, i64) {
    let mut exponent = 0;
    while x.is_finite() && x != 0.0 && !(0.5..1.0).contains(&x.abs()) {
        (x, exponent) =
            if x.abs() < 0.5 { (x * 2.0, exponent - 1) } else { (x / 2.0, exponent + 1) };
    }
    (x, exponent)
}

/// Every half, and for wider floats each exponent with the mantissas at its edges.
fn patterns(bits: u8) -> Vec<u64> {
    let mantissa_bits = match bits {
        16 => return (0..1 << 16).collect(),
        32 => 23,
        _ => 52,
    };
    let tops = 0..1_u64 << (bits - mantissa_bits);
    tops.flat_map(|top| {
        [0, 1, 0x1234, (1 << mantissa_bits) - 1].map(|low| top << mantissa_bits | low)
    })
    .collect()
}

/// Tells -0 from 0, and no NaN from another.
fn same(a: (f64, i64), b: (f64, i64)) -> bool {
    format!("{a:?}") == format!("{b:?}")
}

#[test]
fn exact_is_right_for_every_kind_of_float() {
    for bits in [16, 32, 64] {
        let lowered = lowered("exact, keep_nonfinite", bits);
        for input in patterns(bits) {
            assert!(
                same(lowered(input), frexp(float_value(input, bits))),
                "{bits} bits: {input:#x}"
            );
        }
    }
}

#[test]
fn as_published_it_is_wrong_only_in_its_holes() {
    let lowered = lowered("exact=false", 32);
    for input in patterns(32) {
        let x = f32::from_bits(input as u32);
        assert_eq!(same(lowered(input), frexp(x.into())), x.is_normal() || x == 0.0, "{input:#x}");
    }
}

#[test]
fn keep_nonfinite_mends_only_the_significand() {
    assert_eq!(
        lowered("keep_nonfinite, exact=false", 32)(float_bits(f64::INFINITY, 32)),
        (f64::INFINITY, 255 - 126)
    );
}
