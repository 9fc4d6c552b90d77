//! The bindings of the module that compiles source.

use super::{Result, to_js};
use crate::ir::Stage;
use crate::source::{self, Tool, ToolFailure, ToolOutput};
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
    // naga is part of this module, so only the worker's owner can tell when it has failed.
    let run = |source: &str, tool| match tool {
        Tool::Naga => Ok(source::run_naga(source)),
        Tool::Glslang(stage) => run_glslang(glslang, source, stage)
            .map_err(|thrown| failure_of(tool, thrown.unchecked_ref())),
    };
    to_js(source::compile(text, &run))
}

fn run_glslang(
    glslang: &js_sys::Function,
    glsl: &str,
    stage: Stage,
) -> std::result::Result<ToolOutput, JsValue> {
    let reply = glslang.call2(&JsValue::NULL, &glsl.into(), &(stage as u32).into())?;
    let reply = js_sys::Array::from(&reply);
    let words = js_sys::Uint32Array::from(reply.get(0)).to_vec();
    Ok((words, reply.get(1).as_string().unwrap_or_default()))
}

/// Each browser has its own words for a trap. glslang's stack lies at the start of its memory, so an
/// overflow of it is out of bounds. It is built without exceptions, so a failed allocation is `unreachable`.
fn failure_of(tool: Tool, thrown: &js_sys::Error) -> ToolFailure {
    let message = thrown.message().as_string().unwrap_or_default().to_lowercase();
    if ["call stack", "recursion", "out of bounds"].iter().any(|words| message.contains(words)) {
        ToolFailure::BrowserStack(tool)
    } else if message.contains("unreachable") {
        ToolFailure::Memory(tool)
    } else {
        ToolFailure::Crash(tool, message)
    }
}

#[wasm_bindgen(js_name = asNamed)]
pub fn as_named(text: String, file_name: &str) -> String {
    source::as_named(text, file_name)
}

#[wasm_bindgen(unchecked_return_type = "{ Ok: string } | { Err: string }")]
pub fn listing(module: &[u8]) -> Result {
    to_js(source::listing(module).map_err(|error| error.to_string()))
}

#[wasm_bindgen(js_name = withDirective)]
pub fn with_directive(text: &str, name: &str, value: &str) -> String {
    source::with_directive(text, name, value)
}
