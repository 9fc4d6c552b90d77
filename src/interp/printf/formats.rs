//! What a dump tells of the records that its shader prints. Mesa's own dumps tell nothing.

use super::format::FormatString;
use crate::interp::machine::argument_bytes;
use crate::interp::program::{Action, Program};
use crate::ir::{BaseType, Numeric};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;

/// A value within the buffer.
pub struct PrintedValue {
    pub position: u64,
    pub ty: Numeric,
    /// The room that it takes, which may be more than it fills.
    pub bytes: u64,
}

/// By their ids.
pub struct Formats(FxHashMap<u64, Known>);

#[derive(Default)]
struct Known {
    format: Option<Rc<FormatString>>,
    /// The types of its arguments, by the bytes that they take. A call knows them better than a string does.
    signatures: FxHashMap<u64, Vec<Numeric>>,
    /// The types that its string asks for, or else those of its last call.
    declared: Vec<Numeric>,
}

impl Known {
    fn add(&mut self, types: Vec<Numeric>) {
        self.signatures.entry(bytes_of(&types)).or_insert_with(|| types.clone());
        self.declared = types;
    }
}

impl Formats {
    /// `calls` has format ids with the types of their arguments.
    pub fn of(program: &Program, calls: impl Iterator<Item = (u64, Vec<Numeric>)>) -> Self {
        let mut formats: FxHashMap<u64, Known> = FxHashMap::default();
        for (id, types) in calls {
            formats.entry(id).or_default().add(types);
        }
        let shader = &program.shader;
        let pointer_bits = if shader.header.nonzero("ptr_size") == Some(32) { 32 } else { 64 };
        for declared in &shader.printf_formats {
            let known = formats.entry(declared.id.into()).or_default();
            let format = FormatString::new(&declared.literal);
            known.add(format.types(pointer_bits));
            known.format = Some(Rc::new(format));
        }
        Self(formats)
    }

    /// The format of a record, and its arguments, which fill `room`. If nothing that is known fits that
    /// room, the scalars that were `stored` there are shown as they are.
    pub(super) fn interpret(
        &self,
        id: u64,
        room: Range<u64>,
        stored: Vec<PrintedValue>,
    ) -> (Rc<FormatString>, Vec<PrintedValue>) {
        let (known, bytes) = (self.0.get(&id), room.end.checked_sub(room.start));
        let resized = known.and_then(|known| resized(&known.declared, &stored));
        let types = known.zip(bytes).and_then(|(known, bytes)| {
            known.signatures.get(&bytes).or(resized.as_ref().filter(|it| bytes_of(it) == bytes))
        });
        let format = types.and(known).and_then(|known| known.format.clone());
        let arguments = match types {
            Some(types) => lay_out(types, room.start, &stored),
            None => stored,
        };
        let types = arguments.iter().map(|argument| argument.ty);
        (format.unwrap_or_else(|| Rc::new(FormatString::standing_in(id, types))), arguments)
    }
}

fn bytes_of(types: &[Numeric]) -> u64 {
    types.iter().map(|&ty| argument_bytes(ty)).sum()
}

/// The format id and the types of each call that is not lowered.
pub fn calls(program: &Program) -> impl Iterator<Item = (u64, Vec<Numeric>)> {
    let shader = &program.shader;
    program.ops().filter_map(|op| {
        let Action::Printf(printf) = &op.action else { return None };
        let operand = || shader[shader[op.id].srcs.first()?.value].constant();
        let id = printf.format.map(u64::from).or_else(operand)?;
        Some((id, printf.arguments.iter().map(|&(_, ty)| ty).collect()))
    })
}

/// The types with the sizes that were stored. A device may lack doubles, or have a shorter `long`.
fn resized(types: &[Numeric], mut stored: &[PrintedValue]) -> Option<Vec<Numeric>> {
    let mut resized = Vec::new();
    for &ty in types {
        let components = stored.split_off(..usize::from(ty.rows))?;
        resized.push(Numeric { bits: components.first()?.ty.bits, ..ty });
    }
    stored.is_empty().then_some(resized)
}

fn lay_out(types: &[Numeric], mut position: u64, stored: &[PrintedValue]) -> Vec<PrintedValue> {
    let mut arguments = Vec::new();
    for &ty in types {
        // A double that is stored as a float keeps its room, and leaves the second half of it empty.
        let second_half = position + ty.shape().bytes() / 2..position + ty.shape().bytes();
        let next =
            stored.partition_point(|scalar| scalar.position + scalar.bytes <= second_half.start);
        let is_filled = stored.get(next).is_some_and(|scalar| scalar.position < second_half.end);
        let bytes = argument_bytes(ty);
        arguments.push(PrintedValue {
            position,
            ty: if is_filled { ty } else { narrowed(ty) },
            bytes,
        });
        position += bytes;
    }
    arguments
}

fn narrowed(ty: Numeric) -> Numeric {
    if (ty.base, ty.bits) == (BaseType::Float, 64) { Numeric { bits: 32, ..ty } } else { ty }
}
