//! The pictures of the comparison on view, painted a strip at a time.

use super::uniforms::{self, UboMember};
use super::{NoPicture, Workbench, WorkbenchError};
use crate::check::{Drawing, Pair, Subject};
use crate::interp::{Area, Data, Inputs, Name};
use crate::playground::Request;
use serde::{Deserialize, Serialize};

pub(super) struct Easel {
    pair: Pair,
    inputs: Inputs,
    members: Vec<UboMember>,
}

/// What there is to know of the pictures before they are painted.
#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Scene {
    /// Whether both sides are one shader, so that one picture will do.
    pub has_one_side: bool,
    /// The uniform that counts seconds, if there is one.
    pub clock: Option<String>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct StripRequest {
    pub is_after: bool,
    /// The line whose value is drawn in place of the colour, counting from 0.
    pub line: Option<usize>,
    pub size: u32,
    /// Only every so many pixels are drawn, across and down. The two rows count only drawn ones.
    pub stride: u32,
    pub first_row: u32,
    pub end_row: u32,
    /// What the shader's clock shows, in place of what the inputs say.
    pub seconds: Option<f32>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Strip {
    /// Four floats a pixel. They cross to JavaScript on their own, as one typed array.
    #[serde(skip)]
    pub channels: Vec<f32>,
    pub undefined_pixels: usize,
    /// As JSON, with the defaults filled in.
    pub inputs: String,
    /// What the numbers of its UBOs are.
    pub members: Vec<UboMember>,
    /// What went wrong on the way, and what was made up or guessed.
    pub notes: Vec<String>,
}

/// More would not be looked at.
const MAX_NOTES: usize = 3;

impl Workbench {
    pub fn start_pictures(
        &mut self,
        request: &Request,
        inputs: &str,
    ) -> Result<Scene, WorkbenchError> {
        self.easel = None;
        let inputs = inputs.parse()?;
        let whole = self.session.subject(&request.steps, request.view)?;
        let members = uniforms::members(&whole.before);
        // The view may show just one of the steps.
        self.session.answer(request);
        let trail = &self.session.shown.as_ref().ok_or(NoPicture::NoResult)?.trail;
        let pair =
            Subject { before: trail.before.clone(), after: trail.after.clone(), ..whole }.pair();
        pair.can_draw(false).or(pair.can_draw(true))?;
        let scene =
            Scene { has_one_side: pair.has_one_side(), clock: clock(&pair).map(Name::key_text) };
        self.easel = Some(Easel { pair, inputs, members });
        Ok(scene)
    }

    pub fn paint(&self, request: &StripRequest) -> Result<Strip, WorkbenchError> {
        let &StripRequest { is_after, line, size, stride, first_row, end_row, seconds } = request;
        let (Easel { pair, inputs, members }, shown) =
            self.easel.as_ref().zip(self.session.shown.as_ref()).ok_or(NoPicture::NotStarted)?;
        let has_value = |line| shown.value_at(is_after, line).ok_or(NoPicture::NoValue);
        let probed = line.map(has_value).transpose()?;
        if probed.is_none() {
            pair.can_draw(is_after)?;
        }
        let area = Area { size, stride, rows: first_row..end_row };
        let mut inputs = inputs.clone();
        if let Some((name, seconds)) = clock(pair).zip(seconds) {
            inputs.data.insert(name.clone(), Data::of_words(true, &[seconds.to_bits()]));
        }
        let painted = pair.paint(&Drawing { is_after, area, probed }, inputs);
        if let Some((reason, _)) = painted.failure() {
            return Err(WorkbenchError::Stopped(reason));
        }
        let warnings = painted.outcome.warnings().map(|(message, _)| message.to_owned());
        let made_up = painted.outcome.made_up().map(|(message, _)| message);
        Ok(Strip {
            notes: warnings.chain(made_up).chain(pair.guesses()).take(MAX_NOTES).collect(),
            members: members.clone(),
            undefined_pixels: painted.undefined_pixels,
            inputs: painted.inputs.to_string(),
            channels: painted.channels,
        })
    }
}

fn clock(pair: &Pair) -> Option<&Name> {
    pair.side(false)
        .memory
        .interface
        .ports
        .iter()
        .find(|port| port.is_clock())
        .map(|port| &port.name)
}
