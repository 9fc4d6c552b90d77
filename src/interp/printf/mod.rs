//! Reads the printf buffer back, as the host would.

mod format;

use super::machine::argument_bytes;
use super::memory::Region;
use super::program::{Action, Program};
use crate::ir::{BaseType, Numeric, Shape};
use crate::semantics::{Certainty, Vector};
use format::Format;
use rustc_hash::FxHashMap;
use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PrintfBuffer {
    pub size: u32,
    pub counter: u32,
    /// Where the last record ends.
    pub end: u32,
    pub records: Vec<PrintfRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PrintfRecord {
    pub offset: u32,
    pub parts: Vec<PrintfPart>,
    pub text: String,
}

/// The format id or an argument.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PrintfPart {
    pub label: String,
    /// Two hexadecimal digits each: `··` where nothing was written, `??` where it is undefined.
    pub bytes: Vec<String>,
}

/// Each format's string, and the types of its arguments.
pub(super) struct Formats(FxHashMap<u64, (Option<Format>, Vec<Numeric>)>);

impl PrintfBuffer {
    pub fn text(&self) -> String {
        self.records.iter().map(|record| &*record.text).collect()
    }
}

impl Formats {
    /// The types are those of a call that is not lowered yet, or else those that the string asks for.
    pub fn of(program: &Program) -> Self {
        let shader = &program.shader;
        let mut formats = FxHashMap::default();
        for declared in &shader.printf_formats {
            let format = Format::new(&declared.literal);
            let pointer_bits = if shader.header.nonzero("ptr_size") == Some(32) { 32 } else { 64 };
            let types = format.types(pointer_bits);
            formats.insert(declared.id.into(), (Some(format), types));
        }
        for op in program.ops() {
            let Action::Printf(printf) = &op.action else { continue };
            let operand = || shader[shader[op.id].srcs.first()?.value].constant();
            if let Some(id) = printf.format.map(u64::from).or_else(operand) {
                formats.entry(id).or_default().1 =
                    printf.arguments.iter().map(|&(_, ty)| ty).collect();
            }
        }
        Self(formats)
    }

    /// Reads records from `start` on, until the counter or an id that means nothing.
    pub fn decode(&self, buffer: &Region, start: u32, doubles_as_floats: bool) -> PrintfBuffer {
        let read = |position: u64, shape: Shape| {
            let positions = (0..u64::from(shape.components))
                .map(|component| position + component * Shape::scalar(shape.bits).bytes());
            let components =
                positions.map(|position| buffer.load(position, shape.bits, Certainty::Exact, || 0));
            Vector { bits: shape.bits, components: components.collect() }
        };
        let word = |position| read(position, Shape::scalar(32)).component(0).bits;
        let part = |label: String, position: u64, bytes: u64| PrintfPart {
            label,
            bytes: (position..position + bytes)
                .map(|position| buffer.cell(position).to_string())
                .collect(),
        };
        let (counter, mut position, mut records) = (word(0), u64::from(start), Vec::new());
        while position + 4 <= counter.min(buffer.size)
            && buffer.cell(position).is_written()
            && let Some((format, types)) = self.0.get(&word(position))
        {
            let (offset, id) = (position as u32, word(position));
            let (mut parts, mut values) =
                (vec![part(format!("format {id}"), position, 4)], Vec::new());
            position += 4;
            for &ty in types {
                let is_narrowed = doubles_as_floats && (ty.base, ty.bits) == (BaseType::Float, 64);
                let stored = if is_narrowed { Numeric { bits: 32, ..ty } } else { ty };
                parts.push(part(
                    crate::ir::Type::from(stored).to_string(),
                    position,
                    argument_bytes(ty),
                ));
                values.push((ty.base, read(position, stored.shape())));
                position += argument_bytes(ty);
            }
            let text = format.as_ref().map_or_else(
                || Format::standing_in(id, types).apply(&values),
                |format| format.apply(&values),
            );
            records.push(PrintfRecord { offset, parts, text });
        }
        PrintfBuffer {
            size: buffer.size as u32,
            counter: counter as u32,
            end: position.min(buffer.size) as u32,
            records,
        }
    }
}
