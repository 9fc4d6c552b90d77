//! Bindings for the editor of rules.

use super::{Result, to_js};
use crate::playground::rules::RuleBook;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct Prover(RuleBook);

#[wasm_bindgen]
impl Prover {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(unchecked_return_type = "RuleList")]
    pub fn read(&mut self, text: &str) -> Result {
        to_js(self.0.read(text))
    }

    /// One of the rules that were read last.
    #[wasm_bindgen(unchecked_return_type = "RuleVerdict | undefined")]
    pub fn judge(&self, position: usize) -> Result {
        to_js(self.0.judge(position))
    }
}
