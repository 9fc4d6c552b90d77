//! The meaning of each ALU op. These tests run natively and in WebAssembly.

use nirlab::ir::{AluOp, BaseType, float_value, half_bits};
use nirlab::semantics::{Certainty, Component, Meaning, Strictness, Vector};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// `32:0x1,0x2`, with `?` for an undefined component.
fn vector(text: &str) -> Vector {
    let (bits, components) = text.split_once(':').unwrap();
    let component = |text: &str| match text.strip_prefix("0x") {
        Some(hex) => Component::exact(u64::from_str_radix(hex, 16).unwrap()),
        None => Component::UNDEFINED,
    };
    Vector {
        bits: bits.parse().unwrap(),
        components: components.split(',').map(component).collect(),
    }
}

fn evaluate(op: &str, operands: &str, like: &Vector, strictness: Strictness) -> Vector {
    let meaning =
        AluOp::named(op).and_then(Meaning::of).unwrap_or_else(|| panic!("{op} has no meaning"));
    let operands: Vec<_> = operands.split(' ').map(vector).collect();
    let components = (0..like.components.len())
        .map(|component| meaning.component(&operands, like.bits, component, strictness));
    Vector { bits: like.bits, components: components.collect() }
}

#[test]
fn every_op_gives_what_mesas_constant_folder_gives() {
    let rows: Vec<_> = include_str!("../data/alu-results.tsv").lines().skip(1).collect();
    assert_eq!(rows.len(), 11_025);
    let mut wrong = Vec::new();
    for row in rows {
        let [op, operands, result, precision] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let expected = vector(result);
        let (actual, bits) =
            (evaluate(op, operands, &expected, Strictness::Lenient), expected.bits);
        let is_float = AluOp::named(op).unwrap().info().result.base == BaseType::Float;
        let agree = |(actual, expected): (&Component, &Component)| {
            let is_nan =
                |component: &Component| is_float && float_value(component.bits, bits).is_nan();
            // Mesa takes some functions of doubles at single precision.
            let slack = if precision == "exact" {
                0
            } else if bits == 64 {
                1 << 29
            } else {
                2
            };
            actual.certainty != Certainty::Undefined
                && (actual.bits.abs_diff(expected.bits) <= slack
                    || is_nan(actual) && is_nan(expected))
        };
        if !actual.components.iter().zip(&expected.components).all(agree) {
            wrong.push(format!("{row}\t{:x?}", actual.components));
        }
    }
    assert!(wrong.is_empty(), "{} rows are wrong:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn an_undefined_operand_counts_only_where_it_can_matter() {
    for (op, operands, result) in [
        ("iand", "1:0x0 1:?", "1:0x0"),
        ("iand", "1:? 1:0x1", "1:?"),
        ("ior", "8:? 8:0xff", "8:0xff"),
        ("imul", "32:? 32:0x0", "32:0x0"),
        ("fmul", "32:? 32:0x0", "32:?"),
        ("bcsel", "1:0x1,0x0 32:0x5,0x5 32:?,?", "32:0x5,?"),
        ("bcsel", "1:?,? 32:0x5,0x5 32:0x5,0x6", "32:0x5,?"),
        ("vec2", "32:? 32:0x7", "32:?,0x7"),
        ("f2i32", "32:0x7fc00000,0x4f000000,0xcf000000", "32:?,?,0x80000000"),
        ("ubitfield_extract", "32:0x1 32:0x1f 32:0x2", "32:?"),
    ] {
        let known = |vector: &Vector| {
            vector.components.iter().map(|component| component.known()).collect::<Vec<_>>()
        };
        let expected = vector(result);
        assert_eq!(
            known(&evaluate(op, operands, &expected, Strictness::AnyChoice)),
            known(&expected),
            "{op} {operands}"
        );
    }
}

#[test]
fn a_double_is_rounded_to_a_half_once() {
    // Halves near 1 are 2⁻¹⁰ apart. By way of a float, this would first become the tie.
    let above_the_tie = 1.0 + 2_f64.powi(-11) + 2_f64.powi(-40);
    assert_eq!(half_bits(above_the_tie, f64::round_ties_even), 0x3c01);
    assert_eq!(half_bits(1.0 + 2_f64.powi(-11), f64::round_ties_even), 0x3c00);
    assert_eq!(half_bits(1e9, f64::trunc), 0x7bff);
}
