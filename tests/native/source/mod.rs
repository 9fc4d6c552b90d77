//! GLSL, WGSL and SPIR-V as input.

mod against_mesa;
mod as_in_vulkan;
mod dialects;
mod forms;
pub mod glslang;
mod languages;
mod limits;
mod modules;
mod typos;

use crate::cli::{Output, nirlab};
use serde_json::{Value, json};

/// The NIR of a source that has no problems.
#[track_caller]
pub fn translated(source: impl AsRef<[u8]>) -> String {
    let Output { status, out, err } = nirlab(&["opt", "-", "-p", ""], source);
    assert_eq!((status, &*err), (0, ""));
    out
}

#[track_caller]
fn refusal(source: impl AsRef<[u8]>) -> String {
    let Output { status, out, err } = nirlab(&["opt", "-"], source);
    assert_eq!((status, &*out), (2, ""), "{err}");
    err
}

/// The memory that a run of a source leaves.
#[track_caller]
fn memory(source: &str, flags: &[&str], inputs: Value) -> Value {
    let inputs = crate::running::saved(&inputs.to_string());
    let output = nirlab(&[&["run", "-", "--json", "--inputs", &inputs], flags].concat(), source);
    assert_eq!(output.status, 0, "{}", output.err);
    serde_json::from_str(&output.out).unwrap()
}

/// The first component of a fragment shader's one output, in the first pixel. `None` if that is undefined.
#[track_caller]
fn red(source: &str) -> Option<f64> {
    let memory = memory(source, &["--stage", "fragment"], json!({"pixel": [0, 0, 2]}));
    memory["outputs"].as_object().unwrap().values().next().unwrap()["f32"][0].as_f64()
}
