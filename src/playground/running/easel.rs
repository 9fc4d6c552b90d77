//! The pictures of the comparison on view, painted a strip at a time.

use super::uniforms::{self, UboMember};
use super::{NoPicture, Workbench, WorkbenchError};
use crate::check::{Drawing, Pair, Subject};
use crate::interp::{Area, Inputs};
use crate::playground::Request;
use serde::{Deserialize, Serialize};

pub(super) struct Easel {
    pair: Pair,
    inputs: Inputs,
    members: Vec<UboMember>,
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
    ) -> Result<(), WorkbenchError> {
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
        self.easel = Some(Easel { pair, inputs, members });
        Ok(())
    }

    pub fn paint(&self, request: &StripRequest) -> Result<Strip, WorkbenchError> {
        let &StripRequest { is_after, line, size, stride, first_row, end_row } = request;
        let (Easel { pair, inputs, members }, shown) =
            self.easel.as_ref().zip(self.session.shown.as_ref()).ok_or(NoPicture::NotStarted)?;
        let has_value = |line| shown.value_at(is_after, line).ok_or(NoPicture::NoValue);
        let probed = line.map(has_value).transpose()?;
        if probed.is_none() {
            pair.can_draw(is_after)?;
        }
        let area = Area { size, stride, rows: first_row..end_row };
        let painted = pair.paint(&Drawing { is_after, area, probed }, inputs.clone());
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
