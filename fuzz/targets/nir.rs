//! What reads as NIR can be printed and run, and stays valid through all passes.
#![no_main]

use nirlab::ir::validate;
use nirlab::passes::{PASSES, Pipeline, Step};
use nirlab::run::{Check, Checker};
use nirlab::text::{print, read};
use std::rc::Rc;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let reading = read(text);
    if reading.has_errors() {
        return;
    }
    let mut shader = reading.shader;
    print(&shader);
    let check = Check {
        max_runs: 2,
        max_steps: 2_000,
        max_run_steps: 2_000,
        shrinks: false,
        ..Check::default()
    };
    Checker::of_passes(Rc::new(shader.clone()), &Pipeline::default(), check).finish();
    // The length picks the pass to start with, so that each also meets what no other has touched.
    for pass in PASSES.iter().cycle().skip(text.len() % PASSES.len()).take(PASSES.len()) {
        Step::new(pass).run(&mut shader);
        assert!(validate(&shader).is_empty(), "{} made invalid IR", pass.name);
    }
    print(&shader);
});
