//! Bindings for running and checking.

use super::{Result, reply, session::now, to_js};
use crate::check::Check;
use crate::interp::Inputs;
use crate::playground::Request;
use crate::playground::running::Workbench;
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;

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

    pub fn load(
        &mut self,
        text: String,
        #[wasm_bindgen(unchecked_optional_param_type = "Compiled")] compiled: JsValue,
    ) -> Result<()> {
        self.0.load_compiled(text, from_value(compiled)?);
        Ok(())
    }

    #[wasm_bindgen(unchecked_return_type = "{ Ok: RunAnswer } | { Err: string }")]
    pub fn run(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "RunRequest")] request: JsValue,
    ) -> Result {
        reply(self.0.run(&from_value(request)?))
    }

    #[wasm_bindgen(unchecked_return_type = "StepRow[]")]
    pub fn rows(
        &self,
        is_after: bool,
        steps: usize,
        first: usize,
        end: usize,
        #[wasm_bindgen(unchecked_param_type = "NumberFormat")] format: JsValue,
    ) -> Result {
        to_js(self.0.rows(is_after, steps, first..end, from_value(format)?))
    }

    #[wasm_bindgen(unchecked_return_type = "StepDetail | undefined")]
    pub fn detail(
        &self,
        is_after: bool,
        steps: usize,
        #[wasm_bindgen(unchecked_param_type = "NumberFormat")] format: JsValue,
    ) -> Result {
        to_js(self.0.detail(is_after, steps, from_value(format)?))
    }

    #[wasm_bindgen(unchecked_return_type = "Lane[]")]
    pub fn lanes(
        &self,
        is_after: bool,
        steps: usize,
        #[wasm_bindgen(unchecked_param_type = "NumberFormat")] format: JsValue,
    ) -> Result {
        to_js(self.0.lanes(is_after, steps, from_value(format)?))
    }

    #[wasm_bindgen(js_name = startPictures, unchecked_return_type = "{ Ok: undefined } | { Err: string }")]
    pub fn start_pictures(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
        inputs: &str,
    ) -> Result {
        reply(self.0.start_pictures(&from_value(request)?, inputs))
    }

    #[wasm_bindgen(unchecked_return_type = "[{ Ok: Strip } | { Err: string }, Float32Array]")]
    pub fn paint(
        &self,
        #[wasm_bindgen(unchecked_param_type = "StripRequest")] request: JsValue,
    ) -> Result {
        let strip = self.0.paint(&from_value(request)?);
        let channels =
            js_sys::Float32Array::from(strip.as_ref().map_or(&[][..], |it| &it.channels));
        Ok(js_sys::Array::of2(&reply(strip)?, &channels).into())
    }

    #[wasm_bindgen(js_name = startBlame, unchecked_return_type = "{ Ok: number } | { Err: string }")]
    pub fn start_blame(&mut self, inputs: Option<String>) -> Result {
        reply(self.0.start_blame(inputs.as_deref()))
    }

    #[wasm_bindgen(js_name = advanceBlame, unchecked_return_type = "StepVerdict[]")]
    pub fn advance_blame(&mut self, millis: f64) -> Result {
        to_js(self.0.advance_blame(millis))
    }

    /// The passes of a pipeline that is written out, or else those of the input's own line.
    #[wasm_bindgen(unchecked_return_type = "{ Ok: StepSetting[] } | { Err: string }")]
    pub fn steps(&self, pipeline: Option<String>) -> Result {
        reply(self.0.steps(pipeline.as_deref()))
    }

    /// What a chosen shader, or else the whole input, is compared with if no pass is on.
    #[wasm_bindgen(unchecked_return_type = "Sides | undefined")]
    pub fn sides(&self, chosen: Option<usize>) -> Result {
        to_js(self.0.sides(chosen))
    }

    #[wasm_bindgen(js_name = runToEnd, unchecked_return_type = "{ Ok: [string, Problem[]] } | { Err: string }")]
    pub fn run_to_end(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
        inputs: &str,
    ) -> Result {
        let Request { steps, view, .. } = from_value(request)?;
        reply(self.0.run_to_end(&steps, view, inputs))
    }

    /// Returns why it cannot start, if so. With `inputs`, as JSON, it tries only those, and with
    /// `first_inputs` it tries those first.
    #[wasm_bindgen(js_name = startCheck)]
    pub fn start_check(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
        inputs: Option<String>,
        first_inputs: Option<String>,
    ) -> Result<Option<String>> {
        let Request { steps, view, .. } = from_value(request)?;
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

    #[wasm_bindgen(js_name = advanceCheck, unchecked_return_type = "CheckReport | undefined")]
    pub fn advance_check(&mut self, millis: f64) -> Result {
        to_js(self.0.advance_check(millis))
    }

    #[wasm_bindgen(unchecked_return_type = "{ Ok: BugReport } | { Err: string }")]
    pub fn report(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Work")] work: JsValue,
        with_verdict: bool,
        base: &str,
    ) -> Result {
        reply(self.0.report(&from_value(work)?, with_verdict, base))
    }

    #[wasm_bindgen(js_name = mesaTest, unchecked_return_type = "{ Ok: MesaTest } | { Err: string }")]
    pub fn mesa_test(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
    ) -> Result {
        let Request { steps, view, .. } = from_value(request)?;
        reply(self.0.mesa_test(&steps, view))
    }

    pub fn ops(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
    ) -> Result<Vec<String>> {
        let Request { steps, view, .. } = from_value(request)?;
        Ok(self.0.ops(&steps, view))
    }

    #[wasm_bindgen(js_name = startReducing, unchecked_return_type = "{ Ok: number } | { Err: string }")]
    pub fn start_reducing(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
        op: Option<String>,
        first_inputs: Option<String>,
    ) -> Result {
        let Request { steps, view, .. } = from_value(request)?;
        reply(self.0.start_reducing(&steps, view, op, beginning_with(first_inputs)))
    }

    #[wasm_bindgen(js_name = advanceReducing, unchecked_return_type = "Reduction | undefined")]
    pub fn advance_reducing(&mut self, millis: f64) -> Result {
        to_js(self.0.advance_reducing(millis))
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
