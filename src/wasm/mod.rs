//! The façade's bindings for JavaScript.

#[cfg(feature = "workbench")]
mod assist;
#[cfg(feature = "source")]
mod compiler;
#[cfg(feature = "workbench")]
mod course;
#[cfg(feature = "workbench")]
mod homework;
#[cfg(feature = "workbench")]
mod rules;
#[cfg(feature = "workbench")]
mod running;
// The compiler has nothing else, so that it is small.
#[cfg(any(feature = "workbench", not(feature = "source")))]
mod session;

#[cfg(any(feature = "workbench", not(feature = "source")))]
pub use session::*;

use crate::source::Language;
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

type Result<T = JsValue> = std::result::Result<T, JsError>;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

fn to_js(value: impl Serialize) -> Result {
    Ok(value.serialize(&Serializer::new().serialize_maps_as_objects(true))?)
}

/// A mistake of the user's comes back as `{ Err: string }`. An exception means that the engine is broken.
#[cfg(any(feature = "workbench", not(feature = "source")))]
fn reply(result: std::result::Result<impl Serialize, impl ToString>) -> Result {
    to_js(result.map_err(|error| error.to_string()))
}

/// Gives nothing for NIR.
#[wasm_bindgen(js_name = languageOf, unchecked_return_type = "Language | undefined")]
pub fn language_of(text: &str) -> Result {
    to_js(Language::of(text))
}
