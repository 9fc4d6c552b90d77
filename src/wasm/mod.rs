//! The façade's bindings for JavaScript.

#[cfg(feature = "workbench")]
mod assist;
#[cfg(feature = "source")]
mod compiler;
#[cfg(feature = "workbench")]
mod course;
#[cfg(feature = "workbench")]
mod homework;
mod js;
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
use js::{Fallible, option_to_js};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// Gives nothing for NIR.
#[wasm_bindgen(js_name = languageOf)]
pub fn language_of(text: &str) -> Fallible<Option<Ts<Language>>> {
    option_to_js(Language::of(text))
}
