//! The bindings that only the editor's help and the graph need.

use super::{Playground, Result, reply, to_js};
use crate::text::assist;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Playground {
    /// Of the last answer's comparison.
    #[wasm_bindgen(unchecked_return_type = "{ Ok: Graphs } | { Err: string }")]
    pub fn graphs(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "NodeSizes")] sizes: JsValue,
    ) -> Result {
        let sizes: Option<_> = serde_wasm_bindgen::from_value(sizes)?;
        reply(self.session.graphs_with(&sizes.unwrap_or_default()))
    }
}

#[wasm_bindgen]
pub struct NirDocument(assist::Document);

#[wasm_bindgen]
impl NirDocument {
    #[wasm_bindgen(constructor)]
    pub fn new(text: String) -> Self {
        Self(assist::Document::new(text))
    }

    #[wasm_bindgen(unchecked_return_type = "Help | undefined")]
    pub fn help(&self, position: u32) -> Result {
        to_js(self.0.help(position))
    }

    #[wasm_bindgen(js_name = helpForLine, unchecked_return_type = "Help | undefined")]
    pub fn help_for_line(&self, position: u32) -> Result {
        to_js(self.0.help_for_line(position))
    }

    #[wasm_bindgen(unchecked_return_type = "Occurrence[]")]
    pub fn occurrences(&self, position: u32) -> Result {
        to_js(self.0.occurrences(position))
    }

    #[wasm_bindgen(unchecked_return_type = "Completions | undefined")]
    pub fn complete(&self, position: u32, is_asked_for: bool) -> Result {
        to_js(self.0.complete(position, is_asked_for))
    }

    #[wasm_bindgen(unchecked_return_type = "Fix[]")]
    pub fn fixes(&self, shader: usize) -> Result {
        to_js(self.0.fixes(shader))
    }

    #[wasm_bindgen(js_name = declarationFix, unchecked_return_type = "Fix | undefined")]
    pub fn declaration_fix(&self, shader: usize, message: &str, from: Option<u32>) -> Result {
        to_js(self.0.declaration_fix(shader, message, from))
    }
}
