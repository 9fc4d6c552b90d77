//! One invocation's steps, laid over the shader's listing.

use super::Workbench;
use super::numbers::{FloatBits, NumberFormat};
use crate::check::Pair;
use crate::interp::{Event, Inputs, MemoryAccess};
use crate::ir::{InstrId, Shader};
use crate::playground::TextRange;
use crate::semantics::Vector;
use crate::text::{LineId, Listing, TextForm, plain_listing, print};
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
    /// The listing's lines that are not folded away. All other line numbers here count only those.
    shown: Vec<usize>,
    shader: Rc<Shader>,
    /// A value that is inlined or from outside a fragment has no line, so its event is no step.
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
    /// The step at which it runs next or, if it never does again, at which it first ran. From 1.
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

impl Workbench {
    /// Lines of one side of the last run, with the values that they have after so many steps.
    pub fn rows(
        &self,
        is_after: bool,
        steps: usize,
        lines: Range<usize>,
        format: NumberFormat,
    ) -> Vec<StepRow> {
        self.stepper(is_after).map(|it| it.rows(steps, lines, format)).unwrap_or_default()
    }

    /// What the last of so many steps did.
    pub fn detail(&self, is_after: bool, steps: usize, format: NumberFormat) -> Option<StepDetail> {
        let stepper = self.stepper(is_after)?;
        let TracedStep { event, line, .. } = stepper.last_of(steps)?;
        let floats = components(&event.value, event.float_components)
            .filter(|&(_, is_float)| format.reads_float(event.value.bits, is_float));
        let floats = floats.filter_map(|(value, _)| value).take(4);
        let span = stepper.shader[event.instr].span;
        Some(StepDetail {
            line: *line,
            source: self.session.source_text().and_then(|source| TextRange::within(source, span)),
            value: value_text(event, format),
            floats: floats.map(|value| FloatBits::new(value, event.value.bits)).collect(),
            access: event.access.as_ref().map(Bounds::new),
        })
    }

    /// The same step in each lane of the subgroup.
    pub fn lanes(&self, is_after: bool, steps: usize, format: NumberFormat) -> Vec<Lane> {
        let step = self.stepper(is_after).and_then(|stepper| stepper.last_of(steps));
        let Some((run, TracedStep { event, position, .. })) = self.last_run.as_ref().zip(step)
        else {
            return Vec::new();
        };
        let inputs = run.inputs.clone();
        let values = run.pair.lanes_at(is_after, inputs, run.invocation, position + 1, event.instr);
        let lane = |(lane, value): (usize, Option<Vector>)| Lane {
            value: value.map(|value| vector_text(&value, event.float_components, format)),
            is_followed: lane == event.lane,
        };
        values.into_iter().enumerate().map(lane).collect()
    }

    fn stepper(&self, is_after: bool) -> Option<&Stepper> {
        Some(&self.last_run.as_ref()?.steppers[usize::from(is_after)])
    }
}

impl Stepper {
    pub fn new(shader: &Rc<Shader>, form: TextForm, trace: Vec<Event>) -> Self {
        let mut listing = print(shader);
        let mut shown: Vec<_> = (0..listing.lines.len()).collect();
        if form == TextForm::Plain {
            listing = plain_listing(shader, &listing);
            shown.retain(|&line| !listing.line(line).is_empty());
        }
        let node = |line: usize| {
            if let LineId::Item(item) = listing.lines[line].0 { item.node() } else { None }
        };
        let lines: FxHashMap<InstrId, usize> =
            shown.iter().zip(0..).filter_map(|(&line, row)| Some((node(line)?, row))).collect();
        let (mut steps, mut times) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        for (position, event) in trace.into_iter().enumerate() {
            let Some(&line) = lines.get(&event.instr) else { continue };
            times.entry(line).or_default().push(steps.len());
            steps.push(TracedStep { event, line, position });
        }
        Self { listing, shown, shader: shader.clone(), steps, times }
    }

    pub fn line_count(&self) -> usize {
        self.shown.len()
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    fn rows(&self, steps: usize, lines: Range<usize>, format: NumberFormat) -> Vec<StepRow> {
        let row = |line: usize| {
            let times = self.times.get(&line).map_or(&[][..], Vec::as_slice);
            let (past, future) = times.split_at(times.partition_point(|&time| time < steps));
            let last = past.last().map(|&time| &self.steps[time].event);
            StepRow {
                text: self.listing.line(self.shown[line]).into(),
                value: last.map(|event| value_text(event, format)),
                is_outside: last
                    .and_then(|event| event.access.as_ref())
                    .is_some_and(|access| access.is_outside),
                next_visit: future.first().or(past.first()).map(|time| time + 1),
            }
        };
        (lines.start..lines.end.min(self.line_count())).map(row).collect()
    }

    fn last_of(&self, steps: usize) -> Option<&TracedStep> {
        self.steps.get(steps.checked_sub(1)?)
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
