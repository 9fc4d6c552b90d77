//! GLSL, WGSL and SPIR-V as input.

mod against_mesa;
mod as_in_vulkan;
pub mod glslang;
mod languages;
mod limits;
mod modules;

use crate::cli::{Output, nirlab};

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
