//! Whatever reads as NIR can be reduced, and stays valid and keeps the op that it is to keep.

#![no_main]

use nirlab::check::Subject;
use nirlab::ir::validate;
use nirlab::passes::Pipeline;
use nirlab::reduce::{Goal, Reducer};
use nirlab::run::Check;
use nirlab::text::read;
use std::rc::Rc;

const ATTEMPTS: u32 = 25;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let reading = read(text);
    let ops: Vec<_> = reading.shader.code().map(|(_, instr)| instr.name().to_owned()).collect();
    if reading.has_errors() || ops.is_empty() {
        return;
    }
    let op = &ops[text.len() % ops.len()];
    let subject = Subject::of_passes(Rc::new(reading.shader), Pipeline::default());
    let mut reducer = Reducer::new(subject, Goal::Keeps(op.clone()), Check::default()).unwrap();
    while reducer.attempts < ATTEMPTS && reducer.advance() {}
    assert!(validate(&reducer.best().before).is_empty());
    assert!(reducer.best().before.code().any(|(_, instr)| instr.name() == op));
    reducer.reproducer();
});
