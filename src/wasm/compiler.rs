//! The bindings of the module that compiles source.

use super::{Result, to_js};
use crate::ir::Stage;
use crate::source::{self};
use wasm_bindgen::prelude::*;

/// `glslang` gets GLSL and the number of its stage, and gives the words of SPIR-V and its log.
#[wasm_bindgen(unchecked_return_type = "Compiled | undefined")]
pub fn compile(
    text: &str,
    #[wasm_bindgen(
        unchecked_param_type = "(glsl: string, stage: number) => [Uint32Array, string]"
    )]
    glslang: &js_sys::Function,
) -> Result {
    let run = |glsl: &str, stage: Stage| {
        let reply = glslang.call2(&JsValue::NULL, &glsl.into(), &(stage as u32).into());
        let reply = js_sys::Array::from(&reply.map_err(|_| "glslang stopped on this shader")?);
        Ok((
            js_sys::Uint32Array::from(reply.get(0)).to_vec(),
            reply.get(1).as_string().unwrap_or_default(),
        ))
    };
    to_js(source::compile(text, &run))
}

#[wasm_bindgen(js_name = asNamed)]
pub fn as_named(text: String, file_name: &str) -> String {
    source::as_named(text, file_name)
}

#[wasm_bindgen(unchecked_return_type = "{ Ok: string } | { Err: string }")]
pub fn listing(module: &[u8]) -> Result {
    to_js(source::listing(module))
}

#[wasm_bindgen(js_name = withDirective)]
pub fn with_directive(text: &str, name: &str, value: &str) -> String {
    source::with_directive(text, name, value)
}
