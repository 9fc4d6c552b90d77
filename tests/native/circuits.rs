//! The circuits compute what the interpreter computes.

use nirlab::ir::{AluOp, Shape};
use nirlab::prove::Circuit;
use nirlab::semantics::{Domain, Integer, Meaning, Plain, Scalar, Scalars, Strictness};
use std::collections::BTreeMap;

type Values = Vec<(u8, Vec<u64>)>;

fn operands<I: Integer>(values: &Values, mut make: impl FnMut(u8, u64) -> I) -> Vec<Scalars<I>> {
    let mut operand = |(bits, components): &(u8, Vec<u64>)| {
        (*bits, components.iter().map(|&value| Scalar::exact(make(*bits, value))).collect())
    };
    values.iter().map(&mut operand).collect()
}

/// One circuit over unknown operands is evaluated for each case. All cases have operands of the same shapes.
fn compare(op: AluOp, result: Shape, cases: &[Values]) -> bool {
    let circuit = Circuit::new(usize::MAX);
    let unknowns = operands(&cases[0], |bits, _| circuit.input(String::new(), bits));
    let (_, gates) =
        Meaning::in_domain(op).unwrap().scalars(&circuit, &unknowns, result, Strictness::OneChoice);
    if circuit.has_opaque() {
        return false;
    }
    for case in cases {
        let values =
            circuit.evaluate(&case.iter().flat_map(|(_, components)| components.clone()).collect());
        let numbers = operands(case, |_, value| Plain.int(value.into()));
        let (_, expected) =
            Meaning::of(op).unwrap().scalars(Plain, &numbers, result, Strictness::OneChoice);
        for (gates, expected) in gates.iter().zip(expected) {
            let actual =
                [gates.is_undefined, gates.is_some_nan, gates.bits].map(|word| values.of(word));
            let expected = [expected.is_undefined, expected.is_some_nan, expected.bits]
                .map(|number| number.0 as u64);
            let compared = if expected[0] == 1 { 1 } else { 3 };
            assert_eq!(actual[..compared], expected[..compared], "{} of {case:x?}", op.name());
        }
    }
    true
}

/// `alu.rs` holds the interpreter to the results in that table.
#[test]
fn on_the_operands_that_mesa_has_folded() {
    let vector = |text: &str| -> (u8, Vec<u64>) {
        let (bits, components) = text.split_once(':').unwrap();
        (
            bits.parse().unwrap(),
            components.split(',').map(|hex| u64::from_str_radix(&hex[2..], 16).unwrap()).collect(),
        )
    };
    let mut groups = BTreeMap::<_, Vec<Values>>::new();
    for row in include_str!("../data/alu-results.tsv").lines().skip(1) {
        let [op, operands, result, _] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let (values, result): (Values, _) =
            (operands.split(' ').map(vector).collect(), vector(result));
        let shapes: Vec<_> =
            values.iter().map(|(bits, components)| (*bits, components.len())).collect();
        groups.entry((op, result.0, result.1.len() as u8, shapes)).or_default().push(values);
    }
    let mut compared = 0;
    for ((op, bits, components, _), cases) in &groups {
        if compare(AluOp::named(op).unwrap(), Shape::new(*bits, *components), cases) {
            compared += cases.len();
        }
    }
    assert!(compared > 10_000, "{compared}");
}

#[test]
fn on_all_pairs_of_bytes() {
    let binary = "iadd isub imul imul_high umul_high idiv udiv irem imod umod imin imax umin umax iand ior ixor ishl ishr \
                  ushr urol uror iadd_sat uadd_sat isub_sat usub_sat ihadd uhadd irhadd urhadd uadd_carry usub_borrow \
                  uabs_isub uabs_usub ilt ige ult uge ieq ine";
    let unary = "ineg iabs isign inot bit_count find_lsb ufind_msb bitfield_reverse i2i32 u2u32 i2f16 u2f16";
    for op in
        binary.split_whitespace().chain(unary.split(' ')).map(|name| AluOp::named(name).unwrap())
    {
        let info = op.info();
        let case = |number: u64| {
            info.operands
                .iter()
                .zip([number & 255, number >> 8])
                .map(|(ty, value)| (ty.bits.unwrap_or(8), vec![value]))
                .collect()
        };
        let cases: Vec<Values> = (0..1 << (8 * info.operands.len())).map(case).collect();
        assert!(compare(op, Shape::new(info.result.bits.unwrap_or(8), 1), &cases));
    }
}
