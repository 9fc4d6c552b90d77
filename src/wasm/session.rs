//! The bindings that the first result needs.

use super::js::{Js, from_js, replies, to_js};
use crate::playground::{self, Answer, Explanation, Opened, Outline, Request, Session};
use crate::reproducer::View;
use crate::source::Compiled;
use js_sys::{Function, Number, Undefined};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

replies!(OpenedReply(Opened));
#[cfg(feature = "workbench")]
replies!(SharedReply(playground::Shared));

/// Before and after, counting from 0.
#[derive(Serialize, Tsify)]
pub struct LinesOfSides([Vec<usize>; 2]);

/// A text, and the view of it.
#[derive(Serialize, Tsify)]
pub struct Excerpt(String, View);

/// A window, a worker and Node each have their own global object, and each has a `performance`.
pub(super) fn now() -> f64 {
    let performance = js_sys::Reflect::get(&js_sys::global(), &"performance".into());
    performance
        .map_or(0.0, |performance| performance.unchecked_into::<web_sys::Performance>().now())
}

#[cfg(feature = "workbench")]
#[wasm_bindgen]
pub fn catalog() -> Js<playground::Catalog> {
    to_js(playground::catalog())
}

#[cfg(feature = "workbench")]
#[wasm_bindgen(js_name = makeLink)]
pub fn make_link(work: Ts<playground::Work>, base: &str) -> Js<SharedReply> {
    to_js(from_js(work)?.share(base).into())
}

#[wasm_bindgen(js_name = openLink)]
pub fn open_link(link: &str) -> Js<OpenedReply> {
    to_js(playground::open_link(link).into())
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
    pub fn load(
        &mut self,
        progress: &Function<fn(Number) -> Undefined>,
        compiled: Option<Ts<Compiled>>,
    ) -> Js<Outline> {
        let report = |fraction: f64| drop(progress.call1(&JsValue::NULL, &fraction.into()));
        self.session.load_compiled(
            std::mem::take(&mut self.incoming),
            compiled.map(from_js).transpose()?,
            report,
        );
        to_js(self.session.outline())
    }

    pub fn answer(&mut self, request: Ts<Request>) -> Js<Answer> {
        to_js(self.session.answer(&from_js(request)?))
    }

    pub fn explain(&self, is_after: bool, line: usize) -> Js<Explanation> {
        to_js(self.session.explain(is_after, line))
    }

    #[wasm_bindgen(js_name = linesFrom)]
    pub fn lines_from(&self, line: u32) -> Js<LinesOfSides> {
        to_js(LinesOfSides(self.session.lines_from(line)))
    }

    pub fn excerpt(&self, view: Ts<View>) -> Js<Excerpt> {
        let (text, view) = self.session.excerpt(from_js(view)?);
        to_js(Excerpt(text, view))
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
