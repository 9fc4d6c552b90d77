//! One invocation's steps, laid over the shader's listing.

use super::numbers::{FloatBits, NumberFormat};
use crate::interp::{Event, MemoryAccess};
use crate::ir::{InstrId, Shader};
use crate::text::{LineId, Listing, print};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::ops::Range;

pub struct Stepper {
    listing: Listing,
    /// Each with its line. A value from outside a fragment has none, and is left out.
    events: Vec<(Event, usize)>,
    /// When each instruction ran, as positions in `events`.
    times: FxHashMap<usize, Vec<usize>>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct StepRow {
    pub text: String,
    /// Missing if it has not run yet.
    pub value: Option<String>,
    pub is_outside: bool,
    /// How many steps have been taken when it has run the next time, or else the first time.
    pub next_visit: Option<usize>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct StepDetail {
    pub line: usize,
    pub value: String,
    pub floats: Vec<FloatBits>,
    pub access: Option<Bounds>,
}

/// An access against the bounds of its memory.
#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Bounds {
    pub description: String,
    pub offset: f64,
    pub bytes: f64,
    pub size: f64,
    pub is_outside: bool,
}

impl Stepper {
    pub fn new(shader: &Shader, trace: Vec<Event>) -> Self {
        let listing = print(shader);
        let node = |line: &LineId| if let LineId::Item(item) = line { item.node() } else { None };
        let lines: FxHashMap<InstrId, usize> = listing
            .lines
            .iter()
            .zip(0..)
            .filter_map(|((line, _), number)| Some((node(line)?, number)))
            .collect();
        let events: Vec<_> = trace
            .into_iter()
            .filter_map(|event| lines.get(&event.instr).map(|&line| (event, line)))
            .collect();
        let mut times: FxHashMap<_, Vec<_>> = FxHashMap::default();
        events
            .iter()
            .zip(0..)
            .for_each(|((_, line), time)| times.entry(*line).or_default().push(time));
        Self { listing, events, times }
    }

    pub fn line_count(&self) -> usize {
        self.listing.lines.len()
    }

    pub fn step_count(&self) -> usize {
        self.events.len()
    }

    pub fn rows(&self, steps: usize, lines: Range<usize>, format: NumberFormat) -> Vec<StepRow> {
        let row = |line: usize| {
            let times = self.times.get(&line).map_or(&[][..], Vec::as_slice);
            let (past, future) = times.split_at(times.partition_point(|&time| time < steps));
            let last = past.last().map(|&time| &self.events[time].0);
            StepRow {
                text: self.listing.line(line).into(),
                value: last.map(|event| value_text(event, format)),
                is_outside: last
                    .and_then(|event| event.access.as_ref())
                    .is_some_and(|access| access.is_outside),
                next_visit: future.first().or(past.first()).map(|time| time + 1),
            }
        };
        (lines.start..lines.end.min(self.line_count())).map(row).collect()
    }

    pub fn detail(&self, steps: usize, format: NumberFormat) -> Option<StepDetail> {
        let (event, line) = self.events.get(steps.checked_sub(1)?)?;
        let floats = components(event)
            .filter(|&(_, is_float)| format.reads_float(event.value.bits, is_float));
        let floats = floats.filter_map(|(value, _)| value).take(4);
        Some(StepDetail {
            line: *line,
            value: value_text(event, format),
            floats: floats.map(|value| FloatBits::new(value, event.value.bits)).collect(),
            access: event.access.as_ref().map(Bounds::new),
        })
    }
}

/// Each component, and whether it is a float.
fn components(event: &Event) -> impl Iterator<Item = (Option<u64>, bool)> {
    (0..16)
        .zip(&event.value.components)
        .map(|(index, component)| (component.known(), event.float_components >> index & 1 == 1))
}

fn value_text(event: &Event, format: NumberFormat) -> String {
    if let Some(target) = &event.target {
        return format!("→ {target}");
    }
    let components =
        components(event).map(|(value, is_float)| format.show(value, event.value.bits, is_float));
    components.collect::<Vec<_>>().join(", ")
}

impl Bounds {
    pub fn new(access: &MemoryAccess) -> Self {
        let &MemoryAccess { offset, bytes, size, is_outside, .. } = access;
        Self {
            description: format!("It {access}."),
            offset: offset as f64,
            bytes: bytes as f64,
            size: size as f64,
            is_outside,
        }
    }
}
