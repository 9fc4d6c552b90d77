//! What reads as NIR stays valid through all passes, and exports without a panic. If it reads without a warning, its print reads
//! back, and the passes keep their promises.

#![no_main]

use nirlab::check::Subject;
use nirlab::export::MesaTest;
use nirlab::ir::validate;
use nirlab::passes::{PASSES, Pipeline, Step};
use nirlab::run::{Check, Checker, Verdict};
use nirlab::text::{Severity, print, print_plain, read};
use std::rc::Rc;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let reading = read(text);
    if reading.has_errors() {
        return;
    }
    // The length picks the pass to start with, so that each also meets what no other has touched.
    let pipeline = Pipeline(
        (text.len()..)
            .take(PASSES.len())
            .map(|choice| Step::new(PASSES[choice % PASSES.len()]))
            .collect(),
    );
    let (mut shader, mut is_guarded) = (reading.shader.clone(), true);
    for step in &pipeline.0 {
        let journal = step.run(&mut shader);
        // A guard that is refused with a warning is missing, and the checker is right to say so.
        is_guarded &= journal.warnings.is_empty() || !step.pass.name.starts_with("lower_robust_");
        assert!(validate(&shader).is_empty(), "{step} made invalid IR");
    }
    print_plain(&shader);
    let _ = MesaTest::of(
        &Subject::of_passes(Rc::new(reading.shader.clone()), Pipeline::default()),
        None,
    );

    let count = reading.shader.instruction_count();
    let is_sound =
        count > 0 && reading.diagnostics.iter().all(|said| said.severity == Severity::Note);
    let again = read(&print(&reading.shader).text);
    assert!(!is_sound || !again.has_errors(), "its print has an error: {:?}", again.diagnostics);
    assert!(!is_sound || again.shader.instruction_count() == count, "its print reads differently");

    let check = Check { max_runs: 2, max_run_steps: 1_000, shrinks: false, ..Check::default() };
    let verdict = Checker::of_passes(Rc::new(reading.shader), &pipeline, check).finish();
    assert!(!is_sound || !is_guarded || !matches!(verdict, Verdict::Differs(_)), "{verdict}");
});
