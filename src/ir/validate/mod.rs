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
    /// Whether a part is missing or too much, so that Mesa could not even have printed it.
    pub(crate) is_malformed: bool,
}

impl Violation {
    fn new(instr: InstrId, message: String) -> Self {
        Self { instr, message, is_malformed: false }
    }

    fn malformed(instr: InstrId, message: String) -> Self {
        Self { instr, message, is_malformed: true }
    }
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
            if let Err(message) = operands::check_parts(&shader[instr]) {
                violations.push(Violation::malformed(instr, message));
            } else if let Err(message) = operands::check(shader, &shader[instr]) {
                violations.push(Violation::new(instr, message));
            }
        }
    }
    violations
}

/// `%7`, for a message.
#[cold]
fn value_name(shader: &Shader, value: InstrId) -> String {
    let instr = &shader[value];
    match shader.debug_name(value) {
        Some(name) => format!("%{}.{name}", instr.number),
        None if instr.has_value() => format!("%{}", instr.number),
        None => instr.name().into(),
    }
}
