//! The validator. It collects every broken rule instead of stopping at the first.

mod flow;
mod operands;
mod structure;

use super::{InstrId, Shader};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Violation {
    pub instr: InstrId,
    pub message: String,
}

pub fn validate(shader: &Shader) -> Vec<Violation> {
    if let Err(violation) = structure::check(shader) {
        return vec![violation];
    }
    let mut violations = Vec::new();
    let mut flow = flow::Checker::new(shader);
    for body in shader.bodies() {
        flow.check(body, &mut violations);
        for instr in body.nodes() {
            if let Err(message) = operands::check(shader, &shader[instr]) {
                violations.push(Violation { instr, message });
            }
        }
    }
    violations
}

/// `%7`, for a message.
#[cold]
fn value_name(shader: &Shader, value: InstrId) -> String {
    let instr = &shader[value];
    if instr.has_value() { format!("%{}", instr.number) } else { instr.name().into() }
}
