//! Inputs that read can be written and read again, and a shader of each kind runs on them.
#![no_main]

use nirlab::check::Pair;
use nirlab::run::Inputs;
use std::rc::Rc;

const SHADERS: [&str; 5] = [
    include_str!("../../www/examples/1-printf.nir"),
    include_str!("../../www/examples/2-io.nir"),
    include_str!("../../www/examples/5-buffers.nir"),
    include_str!("../../www/examples/6-images.nir"),
    "32x2 %1 = @load_global (%0)\n@store_global (%1, %2)\n@store_shared (%1, %3)",
];

thread_local! {
    static PAIRS: [Pair; 5] = SHADERS.map(|text| {
        let shader = Rc::new(nirlab::text::read(text).shader);
        Pair::new(&shader, &shader, &[])
    });
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(inputs) = text.parse::<Inputs>() else { return };
    let written = inputs.to_string();
    assert!(written.parse::<Inputs>().is_ok(), "{written}");
    PAIRS.with(|pairs| {
        for pair in pairs {
            let (inputs, outcome) = pair.try_out(inputs.clone(), 300);
            outcome.to_json(&inputs, pair.printed_before(&outcome).as_ref());
        }
    });
});
