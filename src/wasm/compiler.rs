//! The bindings of the module that compiles source.

use super::js::{Fallible, Js, option_to_js, replies, to_js};
use crate::ir::Stage;
use crate::source::{self, Compiled, Tool, ToolFailure, ToolOutput};
use js_sys::{ArrayTuple, Function, JsString, Number, Uint32Array};
use tsify::Ts;
use wasm_bindgen::prelude::*;

replies!(ListingReply(String));

/// It gets GLSL and the number of its stage, and gives the words of SPIR-V and its log.
type Glslang = Function<fn(JsString, Number) -> ArrayTuple<(Uint32Array, JsString)>>;

#[wasm_bindgen]
pub fn compile(text: &str, glslang: &Glslang) -> Fallible<Option<Ts<Compiled>>> {
    // naga is part of this module, so only the worker's owner can tell when it has failed.
    let run = |source: &str, tool| match tool {
        Tool::Naga => Ok(source::run_naga(source)),
        Tool::Glslang(stage) => run_glslang(glslang, source, stage)
            .map_err(|thrown| failure_of(tool, thrown.unchecked_ref())),
    };
    option_to_js(source::compile(text, &run))
}

fn run_glslang(glslang: &Glslang, glsl: &str, stage: Stage) -> Result<ToolOutput, JsValue> {
    let reply = glslang.call2(&JsValue::NULL, &glsl.into(), &(stage as u32).into())?;
    Ok((reply.get0().to_vec(), reply.get1().into()))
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

#[wasm_bindgen]
pub fn listing(module: &[u8]) -> Js<ListingReply> {
    to_js(source::listing(module).into())
}

#[wasm_bindgen(js_name = withDirective)]
pub fn with_directive(text: &str, name: &str, value: &str) -> String {
    source::with_directive(text, name, value)
}
