//! Reads the printf buffer back, as the host would.
//!
//! Each side is decoded with its own `decl_printf` lines. Mesa prints none, and then a record reads as its id
//! and the values that were stored.

mod format;
mod formats;

pub use formats::{Formats, calls};

use super::memory::Region;
use super::{Name, Outcome, Space};
use crate::ir::{Shape, Type};
use crate::limits;
use crate::semantics::Vector;
use formats::PrintedValue;
use rustc_hash::FxHashMap;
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

/// The size of the counter, and of a format id.
const WORD: u64 = 4;

impl PrintfBuffer {
    /// `None` if the run did not use the buffer. Records past the limits are only counted.
    pub(crate) fn of(outcome: &Outcome, formats: &Formats) -> Option<Self> {
        let memory = outcome.memory.get(&Name::only(Space::Printf))?;
        let scalars: BTreeMap<_, _> = outcome.printf.scalars.iter().copied().collect();
        let (mut records, mut omitted, mut end) = (Vec::new(), 0, WORD);
        let (mut record_bytes, mut text_bytes) = (0, 0);
        for &(offset, size) in &outcome.printf.calls {
            let room = u64::from(offset)..u64::from(offset) + u64::from(size);
            if room.start >= end && scalars.range(room.clone()).next().is_some() {
                end = room.end;
                record_bytes += u64::from(size);
                if record_bytes > limits::PRINTF_RECORD_BYTES
                    || text_bytes > limits::PRINTF_TEXT_BYTES
                {
                    omitted += 1;
                    continue;
                }
                let stored = scalars.range((room.start + WORD).min(end)..end);
                let stored = stored.map(|(&position, &ty)| PrintedValue {
                    position,
                    ty,
                    bytes: ty.shape().bytes(),
                });
                let record = PrintfRecord::read(memory, offset, size, stored.collect(), formats);
                text_bytes += record.text.len();
                records.push(record);
            }
        }
        Some(Self {
            size: memory.size as u32,
            counter: word(memory, 0) as u32,
            end: end.min(memory.size) as u32,
            omitted,
            dropped: outcome.printf.calls.len() - records.len() - omitted,
            records,
        })
    }

    pub fn text(&self) -> String {
        let text = self.records.iter().map(|record| &*record.text).collect();
        match self.omitted {
            0 => text,
            more => format!(
                "{text}\n[{more} more records are over the limit of 2 MiB, or 16 MiB of text]\n"
            ),
        }
    }
}

impl PrintfRecord {
    /// `stored` has the scalars that the run put behind the id.
    fn read(
        memory: &Region,
        offset: u32,
        size: u32,
        stored: Vec<PrintedValue>,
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
        for PrintedValue { position, ty, bytes } in arguments {
            parts.push(part(Type::from(ty).to_string(), position, bytes));
            values.push((ty.base, load(memory, position, ty.shape())));
        }
        Self { offset, size, parts, text: format.apply(&values), differs: false }
    }
}

impl Outcome {
    /// The offset of the first record with each format id.
    pub(crate) fn first_records(&self) -> FxHashMap<u64, u64> {
        let Some(memory) = self.memory.get(&Name::only(Space::Printf)) else {
            return FxHashMap::default();
        };
        let offsets = self.printf.calls.iter().rev().map(|&(offset, _)| u64::from(offset));
        offsets
            .filter(|&at| memory.cell(at).is_written())
            .map(|at| (word(memory, at), at))
            .collect()
    }
}

fn load(memory: &Region, position: u64, Shape { bits, components }: Shape) -> Vector {
    let positions =
        (0..u64::from(components)).map(|index| position + index * Shape::scalar(bits).bytes());
    let components = positions.map(|position| memory.stored(position, bits));
    Vector { bits, components: components.collect() }
}

fn word(memory: &Region, position: u64) -> u64 {
    memory.stored(position, 32).bits
}
