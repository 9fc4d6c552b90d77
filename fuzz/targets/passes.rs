//! On a generated shader, passes in any order leave valid IR and keep their promises.
#![no_main]

#[path = "../../tests/native/support/generate.rs"]
#[allow(dead_code)]
mod generate;
#[path = "../../tests/native/support/runnable.rs"]
mod runnable;

use nirlab::ir::validate;
use nirlab::passes::{PASSES, Pipeline, Step};
use nirlab::run::{Check, Checker, Verdict};
use std::rc::Rc;

fn shader(declarations: &str, code: &str) -> String {
    format!("shader: MESA_SHADER_COMPUTE\n{declarations}\nimpl main {{\n{code}\n}}\n")
}

libfuzzer_sys::fuzz_target!(|input: ([u8; 8], &[u8])| {
    let pipeline = Pipeline(
        input.0.map(|choice| Step::new(PASSES[usize::from(choice) % PASSES.len()])).into(),
    );
    let text = runnable::shader(&input.1.iter().map(|&choice| choice.into()).collect::<Vec<_>>());
    let before = Rc::new(nirlab::text::read(&text).shader);
    let mut after = (*before).clone();
    for step in &pipeline.0 {
        step.run(&mut after);
        assert!(
            validate(&after).is_empty(),
            "invalid after {step}:\n// passes: {pipeline}\n{text}"
        );
    }
    let check =
        Check { max_runs: 4, shrinks: false, seed: input.1.len() as u64, ..Check::default() };
    let verdict = Checker::of_passes(before, &pipeline, check).finish();
    assert!(!matches!(verdict, Verdict::Differs(_)), "{verdict}\n// passes: {pipeline}\n{text}");
});
