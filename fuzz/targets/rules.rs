//! Rules are read, judged and applied without a panic, and leave a valid shader.
#![no_main]

use nirlab::passes::Pipeline;
use nirlab::prove::{Effort, judge};
use nirlab::rules::RuleSet;

const SHADER: &str = include_str!("../../www/examples/25-rules.nir");

libfuzzer_sys::fuzz_target!(|text: &str| {
    for (_, rule) in RuleSet::read(text).rules().take(3) {
        judge(rule, Effort { propagations: 1_000, has_single_bits: true });
    }
    let mut pipeline = Pipeline::default();
    if pipeline.use_rules(text).is_ok() {
        let mut shader = nirlab::text::read(SHADER).shader;
        pipeline.run(&mut shader);
        assert!(nirlab::ir::validate(&shader).is_empty());
    }
});
