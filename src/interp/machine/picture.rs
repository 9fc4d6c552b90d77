//! Draws a fragment shader. Each wave is a tile of quads.

use super::ids::Ids;
use super::rows::TILE_LANES;
use super::{Invocation, Machine, OrEnd, RunSettings};
use crate::interp::Outcome;
use crate::interp::inputs::Feed;
use crate::interp::memory::bytes_of;
use crate::interp::program::Program;
use crate::limits;
use crate::semantics::{Component, Vector};
use std::ops::Range;

/// The part of a square picture to draw.
#[derive(Clone, Debug)]
pub struct Area {
    pub size: u32,
    /// A quick preview draws only every n-th pixel. Derivatives are then n times as large.
    pub stride: u32,
    /// Counted in drawn pixels. It starts at a multiple of [`Self::TILE`].
    pub rows: Range<u32>,
}

/// What one pixel came to.
pub enum Pixel {
    /// Its colour, or the value that was probed.
    Value(Vector),
    /// It was discarded, or the probed instruction did not run there.
    Empty,
}

impl Area {
    pub const TILE: u32 = TILE_LANES.isqrt() as u32;

    pub fn whole(size: u32) -> Self {
        Self { size, stride: 1, rows: 0..size }
    }

    pub fn columns(&self) -> u32 {
        self.size.div_ceil(self.stride.max(1))
    }
}

/// `paint` gets each pixel with its column and row. Each tile has a budget of its own, in place of `max_steps`.
pub fn draw(
    program: &Program,
    feed: &mut Feed,
    settings: RunSettings,
    area: &Area,
    mut paint: impl FnMut([u32; 2], Pixel),
) -> Outcome {
    feed.inputs.launch.pixel = Some([0, 0, area.size]);
    let streamlined = program.streamlined(settings.probed);
    let mut machine = Machine::new(program, feed, settings);
    (machine.is_drawing, machine.streamlined) = (true, streamlined.as_deref());
    machine.colours = program.memory.stage.has_plain_outputs.then(Vec::new);
    let starts = |range: Range<u32>| range.step_by(Area::TILE as usize);
    let mut tiles =
        starts(area.rows.clone()).flat_map(|y| starts(0..area.columns()).map(move |x| [x, y]));
    let end = tiles.try_for_each(|corner| machine.draw_tile(area, corner, &mut paint));
    machine.feed.inputs.launch.pixel = None;
    machine.finish(end)
}

impl Machine<'_, '_> {
    fn draw_tile(
        &mut self,
        area: &Area,
        [left, top]: [u32; 2],
        paint: &mut impl FnMut([u32; 2], Pixel),
    ) -> OrEnd {
        const LANES: u32 = TILE_LANES as u32;
        // Each four lanes are a quad.
        let pixel_of =
            |lane: u32| [left + (lane & 1 | lane >> 1 & 6), top + (lane >> 1 & 1 | lane >> 3 & 6)];
        let is_inside =
            |lane: u32| pixel_of(lane)[0] < area.columns() && pixel_of(lane)[1] < area.rows.end;
        let lanes = self.settings.conventions.lanes;
        let size = if lanes.see_subgroup {
            self.feed.inputs.launch.subgroup_size.unwrap_or(lanes.usual).clamp(4, LANES)
        } else {
            LANES
        };
        let budget = match self.streamlined {
            Some(_) => limits::OPEN_LOOP_EFFORT,
            None => limits::STEPS_FOR_A_TILE,
        };
        self.settings.max_steps = self.outcome.steps + budget;

        for first in (0..LANES).step_by(size as usize) {
            let invocations = (first..first + size).map(|lane| {
                let pixel = pixel_of(lane).map(|at| at * area.stride);
                let ids = Ids::of_pixel(lane - first, size);
                Invocation::new(is_inside(lane).then_some(0), ids, 0, Some(pixel))
            });
            let mut wave = self.start_wave(invocations.collect())?;
            if let Some(colours) = &mut self.colours {
                *colours = vec![[None; 4]; size as usize];
            }
            while self.resume(&mut wave)? {}
            let mut probed = std::mem::take(&mut self.outcome.probed).into_iter();
            for (lane, invocation) in (first..).zip(&wave.invocations) {
                let value = match self.settings.probed {
                    Some(_) => probed.next().flatten(),
                    None => (!invocation.is_helper).then(|| self.colour(lane - first, invocation)),
                };
                if is_inside(lane) {
                    paint(pixel_of(lane), value.map_or(Pixel::Empty, Pixel::Value));
                }
            }
            self.retire(wave);
        }
        Ok(())
    }

    /// It ends with the last channel that was written.
    fn colour(&self, lane: u32, invocation: &Invocation) -> Vector {
        let Some(colour) = &self.program.memory.stage.colour else { return Vector::default() };
        let mut channels =
            self.colours.as_ref().map_or([None; 4], |colours| colours[lane as usize]);
        for (name, own) in &colour.parts {
            let Some(region) = invocation.io_region(name) else { continue };
            let (region, positions) =
                (&self.regions[region], (0..).step_by(bytes_of(colour.bits) as usize));
            for (channel, position) in channels[own.clone()].iter_mut().zip(positions) {
                if region.cell(position).is_written() {
                    *channel = Some(region.stored(position, colour.bits));
                }
            }
        }
        let count = channels.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let channels = channels[..count].iter().map(|it| it.unwrap_or(Component::UNDEFINED));
        Vector { bits: colour.bits, components: channels.collect() }
    }
}
