//! The validator. It collects every broken rule instead of stopping at the first.
//!
//! It runs after reading, and in `playground::run_step` after each pass that changed something. The library's
//! `Pipeline::run` does not call it.

mod flow;
mod items;
mod operands;
mod rule;

use super::{InstrId, Shader};
use rule::BrokenRule;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Violation {
    pub instr: InstrId,
    pub message: String,
    /// Whether a part is missing or too much, so that Mesa could not even have printed it.
    pub(crate) is_malformed: bool,
}

impl Violation {
    #[cold]
    fn new(instr: InstrId, rule: BrokenRule) -> Self {
        Self { instr, message: rule.to_string(), is_malformed: rule.is_malformed() }
    }
}

pub fn validate(shader: &Shader) -> Vec<Violation> {
    if let Err(violation) = items::check(shader) {
        return vec![violation];
    }
    let mut violations = Vec::new();
    let mut flow = flow::FlowRules::new(shader);
    for body in shader.bodies() {
        flow.check(body, &mut violations);
        for id in body.nodes() {
            let instr = &shader[id];
            let outcome =
                operands::check_parts(instr).and_then(|()| operands::check(shader, instr));
            violations.extend(outcome.err().map(|rule| Violation::new(id, rule)));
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
