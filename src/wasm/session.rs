//! The bindings that the first result needs.

use super::{Result, reply, to_js};
use crate::playground::{self, Session};
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;

/// A window, a worker and Node each have their own global object, and each has a `performance`.
pub(super) fn now() -> f64 {
    let performance = js_sys::Reflect::get(&js_sys::global(), &"performance".into());
    performance
        .map_or(0.0, |performance| performance.unchecked_into::<web_sys::Performance>().now())
}

#[wasm_bindgen(unchecked_return_type = "Catalog")]
pub fn catalog() -> Result {
    to_js(playground::catalog())
}

#[cfg(feature = "workbench")]
#[wasm_bindgen(js_name = makeLink, unchecked_return_type = "{ Ok: Shared } | { Err: string }")]
pub fn make_link(
    #[wasm_bindgen(unchecked_param_type = "Work")] work: JsValue,
    base: &str,
) -> Result {
    reply(from_value::<playground::Work>(work)?.share(base))
}

#[wasm_bindgen(js_name = openLink, unchecked_return_type = "{ Ok: Opened } | { Err: string }")]
pub fn open_link(link: &str) -> Result {
    reply(playground::open_link(link))
}

#[wasm_bindgen]
pub struct Playground {
    pub(super) session: Session,
    /// The next input, as far as it has arrived.
    incoming: String,
}

impl Default for Playground {
    fn default() -> Self {
        Self::new()
    }
}

#[wasm_bindgen]
impl Playground {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self { session: Session::new(now), incoming: String::new() }
    }

    /// Makes room for a large input, so that it can arrive in pieces without being copied.
    pub fn reserve(&mut self, bytes: usize) {
        // A stray byte in a log decodes to three. Growing for it would copy everything.
        let bytes = bytes.min(crate::limits::TEXT_BYTES);
        self.incoming.reserve_exact(bytes + bytes / 16);
    }

    pub fn append(&mut self, text: &str) {
        self.incoming.push_str(text);
    }

    /// Makes what has been appended the input.
    #[wasm_bindgen(unchecked_return_type = "Outline")]
    pub fn load(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "(fraction: number) => void")]
        progress: &js_sys::Function,
        #[wasm_bindgen(unchecked_optional_param_type = "Compiled")] compiled: JsValue,
    ) -> Result {
        let report = |fraction: f64| drop(progress.call1(&JsValue::NULL, &fraction.into()));
        self.session.load_compiled(
            std::mem::take(&mut self.incoming),
            from_value(compiled)?,
            report,
        );
        to_js(self.session.outline())
    }

    #[wasm_bindgen(unchecked_return_type = "Answer")]
    pub fn answer(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
    ) -> Result {
        to_js(self.session.answer(&from_value(request)?))
    }

    #[wasm_bindgen(unchecked_return_type = "Explanation")]
    pub fn explain(&self, is_after: bool, line: usize) -> Result {
        to_js(self.session.explain(is_after, line))
    }

    #[wasm_bindgen(js_name = linesFrom, unchecked_return_type = "[number[], number[]]")]
    pub fn lines_from(&self, line: u32) -> Result {
        to_js(self.session.lines_from(line))
    }

    #[wasm_bindgen(unchecked_return_type = "[string, View]")]
    pub fn excerpt(&self, #[wasm_bindgen(unchecked_param_type = "View")] view: JsValue) -> Result {
        to_js(self.session.excerpt(from_value(view)?))
    }

    /// Why the input cannot be opened at all, if so.
    pub fn refusal(&self) -> Option<String> {
        let reading = self.session.read(self.session.refused_shader()?);
        reading.diagnostics.into_iter().next().map(|diagnostic| diagnostic.message)
    }

    #[wasm_bindgen(js_name = countOp)]
    pub fn count_op(&self, op: &str, shaders: &[usize]) -> Vec<usize> {
        self.session.count_op(op, shaders)
    }
}
