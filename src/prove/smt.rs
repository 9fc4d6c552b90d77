//! Writes a question about a circuit in SMT-LIB, for another solver to answer.

use super::Word;
use super::circuit::{Bit, Gate};
use std::fmt::Write;

/// Its answer is `sat` if some inputs make the truth value true.
pub fn query(question: Word) -> String {
    format!("(set-logic QF_BV)\n{}(check-sat)\n(reset)\n", smt_assertion(question))
}

/// Declares the inputs, as `|NAME #NUMBER|`, and the gates, and asserts that the truth value is true.
pub fn smt_assertion(truth: Word) -> String {
    let (circuit, root) = (truth.circuit, truth.truth());
    let mut text = "(define-fun g0 () Bool false)\n".to_owned();
    let name = |bit: Bit| {
        if bit.is_inverted() {
            format!("(not g{})", bit.gate())
        } else {
            format!("g{}", bit.gate())
        }
    };
    for (number, (input, bits)) in circuit.inputs().iter().enumerate() {
        let _ = writeln!(text, "(declare-const |{input} #{number}| (_ BitVec {}))", bits.len());
        for (at, bit) in bits.iter().enumerate() {
            let _ = writeln!(
                text,
                "(define-fun g{} () Bool (= ((_ extract {at} {at}) |{input} #{number}|) #b1))",
                bit.gate()
            );
        }
    }
    for gate in circuit.cone(root) {
        let kind = circuit.gates()[gate];
        let term = match (kind, &kind.operands().map(name).collect::<Vec<_>>()[..]) {
            (Gate::And(..), [x, y]) => format!("(and {x} {y})"),
            (Gate::Xor(..), [x, y]) => format!("(xor {x} {y})"),
            (Gate::Choose(..), [condition, x, y]) => format!("(ite {condition} {x} {y})"),
            (Gate::Majority(..), [x, y, z]) => format!("(ite {x} (or {y} {z}) (and {y} {z}))"),
            _ => continue,
        };
        let _ = writeln!(text, "(declare-const g{gate} Bool)(assert (= g{gate} {term}))");
    }
    text + &format!("(assert {})\n", name(root))
}
