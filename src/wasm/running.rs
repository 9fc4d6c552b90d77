//! Bindings for running and checking.

use super::js::{Fallible, Js, from_js, list_to_js, option_to_js, replies, to_js};
use super::session::now;
use crate::check::Check;
use crate::export::MesaTest;
use crate::interp::Inputs;
use crate::playground::running::*;
use crate::playground::{Problem, Request, Sides, StepSetting, Work};
use crate::source::Compiled;
use js_sys::Float32Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

replies!(
    SceneReply(Scene),
    CountReply(usize),
    RunReply(RunAnswer),
    CostReply(Cost),
    PinnedReply(Pinned),
    MemoryReply((String, Vec<Problem>)),
    PaintReply((Channels, Strip)),
    StepsReply(Vec<StepSetting>),
    ReportReply(BugReport),
    MesaTestReply(MesaTest),
);

/// Four floats a pixel.
#[derive(Serialize, Tsify)]
pub struct Channels(
    #[serde(serialize_with = "serde_wasm_bindgen::preserve::serialize")] Float32Array,
);

#[wasm_bindgen]
pub struct Runner(Workbench);

impl Default for Runner {
    fn default() -> Self {
        Self::new()
    }
}

#[wasm_bindgen]
impl Runner {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self(Workbench::new(now))
    }

    pub fn load(&mut self, text: String, compiled: Option<Ts<Compiled>>) -> Fallible<()> {
        self.0.load_compiled(text, compiled.map(from_js).transpose()?);
        Ok(())
    }

    pub fn define(&mut self, definitions: String) {
        self.0.define(definitions);
    }

    pub fn run(&mut self, request: Ts<RunRequest>) -> Js<RunReply> {
        to_js(self.0.run(&from_js(request)?).into())
    }

    pub fn rows(
        &self,
        is_after: bool,
        steps: usize,
        first: usize,
        end: usize,
        format: Ts<NumberFormat>,
    ) -> Fallible<Vec<Ts<StepRow>>> {
        list_to_js(self.0.rows(is_after, steps, first..end, from_js(format)?))
    }

    pub fn detail(
        &self,
        is_after: bool,
        steps: usize,
        format: Ts<NumberFormat>,
    ) -> Fallible<Option<Ts<StepDetail>>> {
        option_to_js(self.0.detail(is_after, steps, from_js(format)?))
    }

    pub fn lanes(
        &self,
        is_after: bool,
        steps: usize,
        format: Ts<NumberFormat>,
    ) -> Fallible<Vec<Ts<Lane>>> {
        list_to_js(self.0.lanes(is_after, steps, from_js(format)?))
    }

    pub fn cost(&mut self, request: Ts<Request>, inputs: &str) -> Js<CostReply> {
        to_js(self.0.cost(&from_js(request)?, inputs).into())
    }

    pub fn follow(&mut self, request: Ts<Request>, value: usize) -> Js<PinnedReply> {
        to_js(self.0.follow(&from_js(request)?, value).into())
    }

    #[wasm_bindgen(js_name = startPictures)]
    pub fn start_pictures(&mut self, request: Ts<Request>, inputs: &str) -> Js<SceneReply> {
        to_js(self.0.start_pictures(&from_js(request)?, inputs).into())
    }

    pub fn paint(&self, request: Ts<StripRequest>) -> Js<PaintReply> {
        let painted = |strip: Strip| (Channels(Float32Array::from(&strip.channels[..])), strip);
        to_js(self.0.paint(&from_js(request)?).map(painted).into())
    }

    #[wasm_bindgen(js_name = startBlame)]
    pub fn start_blame(&mut self, inputs: Option<String>, done: usize) -> Js<CountReply> {
        to_js(self.0.start_blame(inputs.as_deref(), done).into())
    }

    #[wasm_bindgen(js_name = advanceBlame)]
    pub fn advance_blame(&mut self, millis: f64) -> Fallible<Vec<Ts<StepVerdict>>> {
        list_to_js(self.0.advance_blame(millis))
    }

    /// The passes of a pipeline that is written out, or else those of the input's own line.
    pub fn steps(&self, pipeline: Option<String>) -> Js<StepsReply> {
        to_js(self.0.steps(pipeline.as_deref()).into())
    }

    /// What a chosen shader, or else the whole input, is compared with if no pass is on.
    pub fn sides(&self, chosen: Option<usize>) -> Fallible<Option<Ts<Sides>>> {
        option_to_js(self.0.sides(chosen))
    }

    #[wasm_bindgen(js_name = runToEnd)]
    pub fn run_to_end(&mut self, request: Ts<Request>, inputs: &str) -> Js<MemoryReply> {
        let Request { steps, view, .. } = from_js(request)?;
        to_js(self.0.run_to_end(&steps, view, inputs).into())
    }

    /// Returns why it cannot start, if so. With `inputs`, as JSON, it tries only those, and with
    /// `first_inputs` it tries those first.
    #[wasm_bindgen(js_name = startCheck)]
    pub fn start_check(
        &mut self,
        request: Ts<Request>,
        inputs: Option<String>,
        first_inputs: Option<String>,
    ) -> Fallible<Option<String>> {
        let Request { steps, view, .. } = from_js(request)?;
        Ok(match inputs.as_deref().map(str::parse::<Inputs>).transpose() {
            Ok(inputs) => {
                let started = self.0.start_check(
                    &steps,
                    view,
                    Check { inputs, ..beginning_with(first_inputs) },
                );
                started.err().map(|error| error.to_string())
            }
            Err(error) => Some(error.to_string()),
        })
    }

    #[wasm_bindgen(js_name = advanceCheck)]
    pub fn advance_check(&mut self, millis: f64) -> Fallible<Option<Ts<CheckReport>>> {
        option_to_js(self.0.advance_check(millis))
    }

    pub fn report(&mut self, work: Ts<Work>, with_verdict: bool, base: &str) -> Js<ReportReply> {
        to_js(self.0.report(&from_js(work)?, with_verdict, base).into())
    }

    #[wasm_bindgen(js_name = mesaTest)]
    pub fn mesa_test(&mut self, request: Ts<Request>, with_verdict: bool) -> Js<MesaTestReply> {
        let Request { steps, view, .. } = from_js(request)?;
        to_js(self.0.mesa_test(&steps, view, with_verdict).into())
    }

    pub fn ops(&mut self, request: Ts<Request>) -> Fallible<Vec<String>> {
        let Request { steps, view, .. } = from_js(request)?;
        Ok(self.0.ops(&steps, view))
    }

    #[wasm_bindgen(js_name = startReducing)]
    pub fn start_reducing(
        &mut self,
        request: Ts<Request>,
        op: Option<String>,
        first_inputs: Option<String>,
    ) -> Js<CountReply> {
        let Request { steps, view, .. } = from_js(request)?;
        to_js(self.0.start_reducing(&steps, view, op, beginning_with(first_inputs)).into())
    }

    #[wasm_bindgen(js_name = advanceReducing)]
    pub fn advance_reducing(&mut self, millis: f64) -> Fallible<Option<Ts<Reduction>>> {
        option_to_js(self.0.advance_reducing(millis))
    }

    #[wasm_bindgen(js_name = finishReducing)]
    pub fn finish_reducing(&mut self) -> Option<String> {
        self.0.finish_reducing()
    }
}

/// These are the inputs of the Run tab, which says so itself if they cannot be read.
fn beginning_with(inputs: Option<String>) -> Check {
    let inputs = inputs.filter(|text| !text.trim().is_empty());
    Check { first_inputs: inputs.and_then(|text| text.parse().ok()), ..Check::default() }
}
