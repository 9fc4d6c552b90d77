//! A fragment shader as a picture: its colours, or the values of one instruction.

use crate::check::{Drawing, Pair};
use crate::interp::{Area, End, Inputs, Outcome, Pixel};
use crate::ir::{InstrId, Stage, float_value, sign_extend};
use crate::semantics::Vector;

/// Rows of a picture, from the top.
#[derive(Default)]
pub struct Painted {
    /// Four floats a pixel.
    pub channels: Vec<f32>,
    /// The pixels that rest on an undefined value. That counts as 0 where it arises.
    pub undefined_pixels: usize,
    /// With all that was filled in.
    pub inputs: Inputs,
    pub outcome: Outcome,
}

#[derive(Debug, thiserror::Error)]
pub enum NoPicture {
    #[error("only a fragment shader can be drawn")]
    OtherStage,
    #[error("the shader has no colour output to draw")]
    NoColour,
    #[error("that line has no value")]
    NoValue,
    #[error("there is no result")]
    NoResult,
    #[error("nothing is being drawn")]
    NotStarted,
}

impl Pair {
    /// Fails if a side has no colours to draw. A dump that names no stage may have some.
    pub fn can_draw(&self, is_after: bool) -> Result<(), NoPicture> {
        let side = self.side(is_after);
        if side.shader.header.stage().is_some_and(|stage| stage != Stage::Fragment) {
            return Err(NoPicture::OtherStage);
        }
        side.memory.stage.colour.as_ref().map(drop).ok_or(NoPicture::NoColour)
    }

    /// Whether a pixel may see what an earlier one has stored, so that they must be drawn in turn.
    pub fn pixels_interact(&self, is_after: bool) -> bool {
        !self.side(is_after).written.is_empty()
    }

    /// A pixel without a value is transparent black.
    pub fn paint(&self, drawing: &Drawing, inputs: Inputs) -> Painted {
        let (Area { rows, .. }, columns) = (&drawing.area, drawing.area.columns() as usize);
        let (mut channels, mut undefined_pixels) = (vec![0.0; 4 * columns * rows.len()], 0);
        let side = self.side(drawing.is_after);
        let is_float = side.memory.stage.colour.as_ref().is_none_or(|colour| colour.is_float);
        let floats =
            |id: InstrId| side.ops().find(|op| op.id == id).map_or(0, |op| op.float_components);
        let probed_floats = drawing.probed.map(floats);
        let (inputs, outcome) = self.draw(drawing, inputs, |[column, row], pixel| {
            let Pixel::Value(value) = pixel else { return };
            let colour = match probed_floats {
                Some(floats) => of_value(&value, floats),
                None => of_colour(&value, is_float),
            };
            undefined_pixels += usize::from(
                value.components.is_empty()
                    || value.components.iter().any(|it| it.known().is_none()),
            );
            channels[4 * ((row - rows.start) as usize * columns + column as usize)..][..4]
                .copy_from_slice(&colour);
        });
        Painted { channels, undefined_pixels, inputs, outcome }
    }
}

fn number(value: &Vector, component: usize, is_float: bool) -> Option<f32> {
    let bits = value.components.get(component)?.bits;
    Some(match value.bits {
        1 => bits as f32,
        16.. if is_float => float_value(bits, value.bits) as f32,
        _ => sign_extend(bits, value.bits) as f32,
    })
}

/// An integer target counts to 255.
fn of_colour(value: &Vector, is_float: bool) -> [f32; 4] {
    let scale = if is_float { 1.0 } else { 255.0 };
    std::array::from_fn(|channel| {
        number(value, channel, is_float).map_or(f32::from(channel == 3), |it| it / scale)
    })
}

/// A scalar is grey, and of a vector the first three components are red, green and blue.
fn of_value(value: &Vector, floats: u16) -> [f32; 4] {
    let channel = |channel: usize| {
        let component = if value.components.len() == 1 { 0 } else { channel };
        number(value, component, floats >> component & 1 == 1).unwrap_or(0.0)
    };
    [channel(0), channel(1), channel(2), 1.0]
}

impl Painted {
    /// Adds the rows that come next.
    pub fn append(&mut self, next: Self) {
        self.channels.extend(next.channels);
        self.undefined_pixels += next.undefined_pixels;
        self.inputs.data.extend(next.inputs.data);
        self.outcome.append(next.outcome);
    }

    /// A byte a channel, as a GPU rounds them. NaN becomes 0.
    pub fn bytes(&self) -> Vec<u8> {
        self.channels.iter().map(|channel| (channel * 255.0 + 0.5) as u8).collect()
    }

    /// Why it is not all there, if so.
    pub fn failure(&self) -> Option<(String, Option<InstrId>)> {
        match self.outcome.honest_end() {
            End::Finished => None,
            End::OutOfSteps => {
                Some(("the step budget ran out: the shader is too large or too unusual to be streamlined, and a pixel may never finish".into(), None))
            }
            End::Stuck { instr, reason } => Some((reason.to_string(), instr)),
        }
    }
}
