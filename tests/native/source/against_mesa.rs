//! What source does in nirlab, and what it did on Mesa.

use super::translated;
use crate::cli::nirlab;
use crate::passes::promises::exact_passes;
use crate::pictures::assert_draws_llvmpipes_picture;
use crate::running::saved;
use crate::support::*;
use nirlab::passes::PRESETS;
use serde_json::Value;
use std::path::Path;

fn buffers(json: &str) -> Value {
    serde_json::from_str::<Value>(json).unwrap()["ssbo"].clone()
}

/// Each source, its inputs, and the buffers that Mesa left.
fn runs() -> Vec<(String, String, Value)> {
    let mut runs = Vec::new();
    for folder in ["runs", "subgroups", "wgsl", "source"] {
        for (expected, json) in files(&format!("tests/data/{folder}"), ".expected.json") {
            let named = |ending| expected.replace("expected.json", ending);
            let sources = ["comp", "spv", "wgsl"]
                .map(named)
                .into_iter()
                .filter(|name| Path::new(name).exists());
            runs.extend(sources.map(|source| (source, named("inputs.json"), buffers(&json))));
        }
    }
    assert_eq!(runs.len(), 29 + 2 * 5 + 4 + 2 * 3);
    runs
}

/// Mesa's own `asin` and `atan` are off by up to 4e-4.
fn are_close(ours: &Value, mesas: &Value) -> bool {
    let floats = |buffers: &Value| -> Vec<f32> {
        let words = buffers["0"]["u32"].as_array().unwrap().iter();
        words.map(|word| f32::from_bits(word.as_u64().unwrap() as u32)).collect()
    };
    floats(ours).iter().zip(floats(mesas)).all(|(a, b)| (a - b).abs() < 4e-4 * b.abs().max(1.0))
}

#[test]
fn each_source_leaves_mesas_memory_also_after_each_preset_and_passes_in_any_order() {
    for (seed, (source, inputs, expected)) in runs().into_iter().enumerate() {
        // It runs from the printed text, so nothing can rest on what that leaves out.
        let nir = nirlab(&["opt", &source], "").out;
        assert_eq!(reprint(&nir), nir, "{source}");
        for passes in PRESETS.iter().map(|preset| preset.name).chain(["", &exact_passes(seed)]) {
            let output = nirlab(&["run", "-", "-p", passes, "--inputs", &inputs, "--json"], &nir);
            assert!(
                output.status == 0 && !output.err.contains("guess"),
                "{source} after `{passes}`: {}",
                output.err
            );
            let found = buffers(&output.out);
            if source.contains("/functions.") {
                assert!(are_close(&found, &expected), "{source} after `{passes}`");
                continue;
            }
            for (name, buffer) in expected.as_object().unwrap() {
                assert_eq!(&found[name], buffer, "buffer {name} of {source} after `{passes}`");
            }
        }
        assert!(!ops(&lower("from_source", &nir).shader).contains(&"call"), "{source}");
    }
}

#[test]
fn each_fragment_shader_draws_llvmpipes_picture_also_after_each_preset() {
    for (source, _) in files("tests/data/pictures", ".frag") {
        for passes in PRESETS.iter().map(|preset| preset.name).chain([""]) {
            assert_draws_llvmpipes_picture(&source, passes);
        }
    }
}

#[test]
fn a_continue_leaves_two_switches_at_once() {
    let source = "#version 450
        layout(local_size_x = 1) in;
        layout(binding = 0) buffer Out { uint sum; };
        void main() {
            sum = 0;
            for (uint i = 0; i < 3; i++) {
                switch (i / 2) {
                    case 0:
                        switch (i) { case 0: if (sum == 0) continue; break; default: if (sum == 9) break; sum += 1; }
                        if (sum == 7) break;
                        sum += 10;
                }
                sum += 100;
            }
        }";
    // Nothing in the first round, 111 in the second, and 100 in the third.
    assert_eq!(buffers(&nirlab(&["run", "-", "--json"], source).out)["0"]["u32"][0], 211);
}

#[test]
fn the_inverse_trigonometric_functions_are_as_precise_as_floats() {
    let source = "#version 450
        layout(local_size_x = 65) in;
        layout(binding = 0) buffer Out { vec4 o[]; };
        void main() {
            float x = gl_LocalInvocationIndex / 32.0 - 1.0;
            o[gl_LocalInvocationIndex] = vec4(asin(x), acos(x), atan(8.0 * x), atan(x, x * x - 0.25));
        }";
    let inputs = saved(r#"{"workgroups": [1, 1, 1], "ssbo": {"0": {"size": 1040, "f32": []}}}"#);
    let found = buffers(&nirlab(&["run", "-", "--inputs", &inputs, "--json"], source).out);
    for index in 0..65 {
        let x = index as f64 / 32.0 - 1.0;
        for (column, exact) in
            [x.asin(), x.acos(), (8.0 * x).atan(), x.atan2(x * x - 0.25)].into_iter().enumerate()
        {
            let ours = found["0"]["f32"][4 * index + column].as_f64().unwrap();
            assert!((ours - exact).abs() < 1e-6, "function {column} of {x} is {ours}, not {exact}");
        }
    }
}

#[test]
fn each_of_the_six_lowerings_has_an_example_in_glsl() {
    let examples = files("www/examples", ".glsl");
    for pass in nirlab::passes::Group::Published.passes() {
        let is_for_it =
            |text: &str| text.lines().nth(1).unwrap().ends_with(&format!("for {}", pass.name));
        let (name, text) = examples.iter().find(|(_, text)| is_for_it(text)).unwrap();
        let output = nirlab(&["opt", name], "");
        assert!(
            !output.err.contains(&format!("{}: found no", pass.name)),
            "{name}: {}",
            output.err
        );
        assert!(
            !output.err.contains("warning") && !output.out.contains("call "),
            "{name}: {}",
            output.err
        );
        assert_has(&nirlab(&["check", name, "--runs", "30"], "").out, &["no difference"]);
        assert!(translated(text).contains("impl main"));
    }
}
