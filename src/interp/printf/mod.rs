//! Reads the printf buffer back, as the host would.

mod format;
mod formats;

pub(super) use formats::Formats;

use super::memory::Region;
use super::{Name, Outcome, Space};
use crate::ir::{Numeric, Shape, Type};
use crate::semantics::{Certainty, Vector};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PrintfBuffer {
    pub size: u32,
    pub counter: u32,
    /// Where the last record ends.
    pub end: u32,
    pub records: Vec<PrintfRecord>,
    /// How many more records there are than are listed.
    pub omitted: usize,
    /// How many calls advanced the counter and left no record.
    pub dropped: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PrintfRecord {
    pub offset: u32,
    /// In bytes.
    pub size: u32,
    pub parts: Vec<PrintfPart>,
    pub text: String,
    /// Whether the other side of a comparison has something else here.
    pub differs: bool,
}

/// The format id or an argument.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PrintfPart {
    pub label: String,
    /// Two hexadecimal digits each: `··` where nothing was written, `??` where it is undefined.
    pub bytes: Vec<String>,
}

/// A value within the buffer.
struct Argument {
    position: u64,
    ty: Numeric,
    /// The room that it takes, which may be more than it fills.
    bytes: u64,
}

/// The size of the counter, and of a format id.
const WORD: u64 = 4;

impl PrintfBuffer {
    /// `None` if the run did not use the buffer.
    pub(super) fn of(outcome: &Outcome, formats: &Formats) -> Option<Self> {
        let memory = outcome.memory.get(&Name::only(Space::Printf))?;
        let scalars: BTreeMap<_, _> = outcome.printf.scalars.iter().copied().collect();
        let (mut records, mut end) = (Vec::new(), WORD);
        for &(offset, size) in &outcome.printf.calls {
            let room = u64::from(offset)..u64::from(offset) + u64::from(size);
            if room.start >= end && scalars.range(room.clone()).next().is_some() {
                end = room.end;
                let stored = scalars.range((room.start + WORD).min(end)..end);
                let stored = stored.map(|(&position, &ty)| Argument {
                    position,
                    ty,
                    bytes: ty.shape().bytes(),
                });
                records.push(PrintfRecord::read(memory, offset, size, stored.collect(), formats));
            }
        }
        Some(Self {
            size: memory.size as u32,
            counter: word(memory, 0) as u32,
            end: end.min(memory.size) as u32,
            omitted: 0,
            dropped: outcome.printf.calls.len() - records.len(),
            records,
        })
    }

    pub fn text(&self) -> String {
        self.records.iter().map(|record| &*record.text).collect()
    }
}

impl PrintfRecord {
    /// `stored` has the scalars that the run put behind the id.
    fn read(
        memory: &Region,
        offset: u32,
        size: u32,
        stored: Vec<Argument>,
        formats: &Formats,
    ) -> Self {
        let part = |label: String, position: u64, bytes: u64| PrintfPart {
            label,
            bytes: (position..position + bytes).map(|at| memory.cell(at).to_string()).collect(),
        };
        let id = word(memory, offset.into());
        let room = u64::from(offset) + WORD..u64::from(offset) + u64::from(size);
        let (format, arguments) = formats.interpret(id, room, stored);
        let mut parts = vec![part(format!("format {id}"), offset.into(), WORD)];
        let mut values = Vec::new();
        for Argument { position, ty, bytes } in arguments {
            parts.push(part(Type::from(ty).to_string(), position, bytes));
            values.push((ty.base, load(memory, position, ty.shape())));
        }
        Self { offset, size, parts, text: format.apply(&values), differs: false }
    }
}

impl Outcome {
    /// The first printed record that has this format id, as its offset.
    pub(crate) fn first_record_of(&self, id: u32) -> Option<u64> {
        let memory = self.memory.get(&Name::only(Space::Printf))?;
        let mut offsets = self.printf.calls.iter().map(|&(offset, _)| u64::from(offset));
        offsets.find(|&at| memory.cell(at).is_written() && word(memory, at) == u64::from(id))
    }
}

fn load(memory: &Region, position: u64, Shape { bits, components }: Shape) -> Vector {
    let positions =
        (0..u64::from(components)).map(|index| position + index * Shape::scalar(bits).bytes());
    let components = positions.map(|position| memory.load(position, bits, Certainty::Exact, || 0));
    Vector { bits, components: components.collect() }
}

fn word(memory: &Region, position: u64) -> u64 {
    memory.load(position, 32, Certainty::Exact, || 0).bits
}
