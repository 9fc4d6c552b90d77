//! The bindings that only the editor's help and the graph need.

use super::Playground;
use super::js::{Fallible, Js, from_js, list_to_js, option_to_js, replies, to_js};
use crate::playground::{Graphs, LiveListing, NodeSizes, Problem};
use crate::rules::Expansions;
use crate::text::assist::{self, Completions, Fix, Help, Occurrence};
use tsify::Ts;
use wasm_bindgen::prelude::*;

replies!(GraphsReply(Graphs), LiveReply(LiveListing));

#[wasm_bindgen]
impl Playground {
    /// Of the last answer's comparison.
    pub fn graphs(&self, sizes: Option<Ts<NodeSizes>>) -> Js<GraphsReply> {
        let sizes = sizes.map(from_js).transpose()?;
        to_js(self.session.graphs_with(&sizes.unwrap_or_default()).into())
    }

    #[wasm_bindgen(js_name = liveListing)]
    pub fn live_listing(&self, is_after: bool) -> Js<LiveReply> {
        to_js(self.session.live_listing(is_after).into())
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

    pub fn help(&self, position: u32) -> Fallible<Option<Ts<Help>>> {
        option_to_js(self.0.help(position))
    }

    #[wasm_bindgen(js_name = helpForLine)]
    pub fn help_for_line(&self, position: u32) -> Fallible<Option<Ts<Help>>> {
        option_to_js(self.0.help_for_line(position))
    }

    pub fn occurrences(&self, position: u32) -> Fallible<Vec<Ts<Occurrence>>> {
        list_to_js(self.0.occurrences(position))
    }

    pub fn complete(&self, position: u32, is_asked_for: bool) -> Fallible<Option<Ts<Completions>>> {
        option_to_js(self.0.complete(position, is_asked_for))
    }

    #[wasm_bindgen(js_name = completeRules)]
    pub fn complete_rules(
        &self,
        position: u32,
        is_asked_for: bool,
    ) -> Fallible<Option<Ts<Completions>>> {
        option_to_js(self.0.complete_rules(position, is_asked_for))
    }

    pub fn fixes(&self, shader: usize) -> Fallible<Vec<Ts<Fix>>> {
        list_to_js(self.0.fixes(shader))
    }

    #[wasm_bindgen(js_name = declarationFix)]
    pub fn declaration_fix(
        &self,
        shader: usize,
        message: &str,
        from: Option<u32>,
    ) -> Fallible<Option<Ts<Fix>>> {
        option_to_js(self.0.declaration_fix(shader, message, from))
    }
}

#[wasm_bindgen(js_name = mistakesInDefinitions)]
pub fn mistakes_in_definitions(text: &str) -> Fallible<Vec<Ts<Problem>>> {
    list_to_js(Problem::from_diagnostics(text, &Expansions::read(text).1))
}
