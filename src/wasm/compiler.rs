//! The bindings of the module that compiles source.

use super::js::{Fallible, Js, option_to_js, replies, to_js};
use crate::source::{self, Compiled, CompilerFailure, GlslangJob, GlslangOutput, Language};
use js_sys::{ArrayTuple, Boolean, Function, JsString, Number, Uint32Array};
use tsify::Ts;
use wasm_bindgen::prelude::*;

replies!(ListingReply(String));

/// It gets the fields of a [`GlslangJob`], and gives those of a [`GlslangOutput`].
type Glslang = Function<
    fn(JsString, Number, Number, Boolean) -> ArrayTuple<(Uint32Array, JsString, JsString)>,
>;

/// naga is part of this module, so only the worker's owner can tell when that has failed.
#[wasm_bindgen]
pub fn compile(text: &str, glslang: &Glslang) -> Fallible<Option<Ts<Compiled>>> {
    let language = Language::of(text).unwrap_or(Language::Glsl);
    option_to_js(source::compile(text, &|job| {
        run_glslang(glslang, job).map_err(|thrown| failure_of(language, thrown.unchecked_ref()))
    }))
}

fn run_glslang(glslang: &Glslang, job: GlslangJob) -> Result<GlslangOutput, JsValue> {
    let (stage, rules) = ((job.stage as u32).into(), (job.rules as u32).into());
    let reply = glslang.call4(
        &JsValue::NULL,
        &job.source.into(),
        &stage,
        &rules,
        &job.only_preprocesses.into(),
    )?;
    Ok(GlslangOutput {
        words: reply.get0().to_vec(),
        preprocessed: reply.get1().into(),
        log: reply.get2().into(),
    })
}

/// Each browser has its own words for a trap. glslang's stack lies at the start of its memory, so an
/// overflow of it is out of bounds. It is built without exceptions, so a failed allocation is `unreachable`.
fn failure_of(language: Language, thrown: &js_sys::Error) -> CompilerFailure {
    let message = thrown.message().as_string().unwrap_or_default().to_lowercase();
    if ["call stack", "recursion", "out of bounds"].iter().any(|words| message.contains(words)) {
        CompilerFailure::BrowserStack(language)
    } else if message.contains("unreachable") {
        CompilerFailure::Memory(language)
    } else {
        CompilerFailure::Crash(message)
    }
}

#[wasm_bindgen(js_name = asOneSource)]
pub fn as_one_source(names: Vec<String>, texts: Vec<String>) -> Option<String> {
    source::as_one_source(&names.into_iter().zip(texts).collect::<Vec<_>>())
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
