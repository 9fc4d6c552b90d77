//! Bindings for the editor of rules.

use super::js::{Fallible, Js, option_to_js, to_js};
use crate::playground::rules::{RuleBook, RuleList, RuleVerdict};
use tsify::Ts;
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

    pub fn read(&mut self, text: &str) -> Js<RuleList> {
        to_js(self.0.read(text))
    }

    /// One of the rules that were read last.
    pub fn judge(&self, position: usize) -> Fallible<Option<Ts<RuleVerdict>>> {
        option_to_js(self.0.judge(position))
    }
}
