//! Any module is either refused with a message, or translated to NIR that reads back.
#![no_main]

use nirlab::source::{compile, listing};
use nirlab::text::print;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = listing(bytes) else { return };
    let Some(compiled) = compile(&text, &|_| unreachable!("SPIR-V needs no compiler")) else {
        return;
    };
    assert!(!compiled.shaders.is_empty() || !compiled.messages.is_empty());
    for (index, shader) in compiled.shaders.iter().enumerate() {
        let reading = compiled.read(&text, index);
        assert_eq!(
            reading.has_errors(),
            shader.nir.is_empty(),
            "{:?}\n{}",
            reading.diagnostics,
            shader.nir
        );
        assert!(
            shader.nir.is_empty() || print(&reading.shader).text == shader.nir,
            "{}",
            shader.nir
        );
    }
});
