//! Passes with their holes closed, so that any broken promise is a finding.

use nirlab::passes::{PASSES, Step};

pub fn step(choice: usize) -> Step {
    let mut step = Step::new(PASSES[choice % PASSES.len()]);
    for option in step.pass.options.iter().filter(|option| option.closes_hole) {
        step.set(option.name, "true").unwrap();
    }
    step
}
