//! One invocation's steps, laid over the shader's listing.

use super::numbers::{FloatBits, NumberFormat};
use crate::check::Pair;
use crate::interp::{Event, Inputs, MemoryAccess};
use crate::ir::{InstrId, Shader};
use crate::playground::TextRange;
use crate::semantics::Vector;
use crate::text::{LineId, Listing, print};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::{ops::Range, rc::Rc};

/// Only one invocation is recorded. To see the other lanes, the run is repeated up to that step.
pub struct LastRun {
    pub pair: Pair,
    pub inputs: Inputs,
    pub invocation: u64,
    pub steppers: [Stepper; 2],
}

pub struct Stepper {
    listing: Listing,
    shader: Rc<Shader>,
    /// A value from outside a fragment has no line, so its event is no step.
    steps: Vec<TracedStep>,
    /// For each line, the positions in `steps` at which it ran.
    times: FxHashMap<usize, Vec<usize>>,
}

struct TracedStep {
    event: Event,
    line: usize,
    /// Where the event stands in the whole trace.
    position: usize,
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
    /// Where it comes from, if the input is source.
    pub source: Option<TextRange>,
    pub value: String,
    pub floats: Vec<FloatBits>,
    pub access: Option<Bounds>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Lane {
    /// Missing if the lane is not active.
    pub value: Option<String>,
    pub is_followed: bool,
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

impl LastRun {
    pub fn stepper(&self, is_after: bool) -> &Stepper {
        &self.steppers[usize::from(is_after)]
    }

    pub fn lanes(&self, is_after: bool, steps: usize, format: NumberFormat) -> Option<Vec<Lane>> {
        let TracedStep { event, position, .. } =
            self.stepper(is_after).steps.get(steps.checked_sub(1)?)?;
        let inputs = self.inputs.clone();
        let values =
            self.pair.lanes_at(is_after, inputs, self.invocation, position + 1, event.instr);
        let text = |value| vector_text(&value, event.float_components, format);
        let lane = |(lane, value): (usize, Option<Vector>)| Lane {
            value: value.map(text),
            is_followed: lane == event.lane,
        };
        Some(values.into_iter().enumerate().map(lane).collect())
    }
}

impl Stepper {
    pub fn new(shader: &Rc<Shader>, trace: Vec<Event>) -> Self {
        let listing = print(shader);
        let node = |line: &LineId| if let LineId::Item(item) = line { item.node() } else { None };
        let numbered = listing.lines.iter().zip(0..);
        let lines: FxHashMap<InstrId, usize> =
            numbered.filter_map(|((line, _), number)| Some((node(line)?, number))).collect();
        let (mut steps, mut times) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        for (position, event) in trace.into_iter().enumerate() {
            let Some(&line) = lines.get(&event.instr) else { continue };
            times.entry(line).or_default().push(steps.len());
            steps.push(TracedStep { event, line, position });
        }
        Self { listing, shader: shader.clone(), steps, times }
    }

    pub fn line_count(&self) -> usize {
        self.listing.lines.len()
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub fn rows(&self, steps: usize, lines: Range<usize>, format: NumberFormat) -> Vec<StepRow> {
        let row = |line: usize| {
            let times = self.times.get(&line).map_or(&[][..], Vec::as_slice);
            let (past, future) = times.split_at(times.partition_point(|&time| time < steps));
            let last = past.last().map(|&time| &self.steps[time].event);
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

    pub fn detail(
        &self,
        steps: usize,
        format: NumberFormat,
        source: Option<&str>,
    ) -> Option<StepDetail> {
        let TracedStep { event, line, .. } = self.steps.get(steps.checked_sub(1)?)?;
        let floats = components(&event.value, event.float_components)
            .filter(|&(_, is_float)| format.reads_float(event.value.bits, is_float));
        let floats = floats.filter_map(|(value, _)| value).take(4);
        Some(StepDetail {
            line: *line,
            source: source
                .and_then(|source| TextRange::within(source, self.shader[event.instr].span)),
            value: value_text(event, format),
            floats: floats.map(|value| FloatBits::new(value, event.value.bits)).collect(),
            access: event.access.as_ref().map(Bounds::new),
        })
    }
}

/// Each component, and whether it is a float.
fn components(value: &Vector, floats: u16) -> impl Iterator<Item = (Option<u64>, bool)> {
    (0..16).zip(&value.components).map(move |(index, it)| (it.known(), floats >> index & 1 == 1))
}

fn value_text(event: &Event, format: NumberFormat) -> String {
    match &event.target {
        Some(target) => format!("→ {target}"),
        None => vector_text(&event.value, event.float_components, format),
    }
}

fn vector_text(value: &Vector, floats: u16, format: NumberFormat) -> String {
    let show = |(bits, is_float)| format.show(bits, value.bits, is_float);
    components(value, floats).map(show).collect::<Vec<_>>().join(", ")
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
