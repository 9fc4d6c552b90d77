//! What a dump tells of the records that its shader prints. Mesa's own dumps tell nothing.

use super::Argument;
use super::format::Format;
use crate::interp::machine::argument_bytes;
use crate::interp::program::{Action, Program};
use crate::ir::{BaseType, Numeric};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;

/// By their ids.
pub struct Formats(FxHashMap<u64, Known>);

#[derive(Default)]
struct Known {
    format: Option<Rc<Format>>,
    /// The lists of types that its arguments may have, the surest first.
    signatures: Vec<Vec<Numeric>>,
}

impl Formats {
    /// The strings are the program's own. Once its calls are lowered, an `earlier` state of it may still
    /// have their types.
    pub(in crate::interp) fn of(program: &Program, earlier: &Program) -> Self {
        let mut formats: FxHashMap<u64, Known> = FxHashMap::default();
        let literal = |state: &Program, id: u64| {
            let mut declared = state.shader.printf_formats.iter();
            declared.find(|format| u64::from(format.id) == id).map(|format| format.literal.clone())
        };
        let inherited =
            calls(earlier).filter(|&(id, _)| literal(earlier, id) == literal(program, id));
        for (id, types) in calls(program).chain(inherited) {
            let signatures = &mut formats.entry(id).or_default().signatures;
            if !signatures.contains(&types) {
                signatures.push(types);
            }
        }
        let shader = &program.shader;
        let pointer_bits = if shader.header.nonzero("ptr_size") == Some(32) { 32 } else { 64 };
        for declared in &shader.printf_formats {
            let known = formats.entry(declared.id.into()).or_default();
            let format = Format::new(&declared.literal);
            known.signatures.push(format.types(pointer_bits));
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
        stored: Vec<Argument>,
    ) -> (Rc<Format>, Vec<Argument>) {
        let fits = |types: &&Vec<Numeric>| {
            room.start + types.iter().map(|&ty| argument_bytes(ty)).sum::<u64>() == room.end
        };
        let known = self.0.get(&id);
        let signatures = known.map_or(&[][..], |known| &known.signatures);
        let resized = signatures.last().and_then(|types| resized(types, &stored));
        let types = signatures.iter().chain(&resized).find(fits);
        let format = types.and(known).and_then(|known| known.format.clone());
        let arguments = match types {
            Some(types) => lay_out(types, room.start, &stored),
            None => stored,
        };
        let types = arguments.iter().map(|argument| argument.ty);
        (format.unwrap_or_else(|| Rc::new(Format::standing_in(id, types))), arguments)
    }
}

/// The format id and the types of each call that is not lowered.
fn calls(program: &Program) -> impl Iterator<Item = (u64, Vec<Numeric>)> {
    let shader = &program.shader;
    program.ops().filter_map(|op| {
        let Action::Printf(printf) = &op.action else { return None };
        let operand = || shader[shader[op.id].srcs.first()?.value].constant();
        let id = printf.format.map(u64::from).or_else(operand)?;
        Some((id, printf.arguments.iter().map(|&(_, ty)| ty).collect()))
    })
}

/// The types with the sizes that were stored. A device may lack doubles, or have a shorter `long`.
fn resized(types: &[Numeric], mut stored: &[Argument]) -> Option<Vec<Numeric>> {
    let mut resized = Vec::new();
    for &ty in types {
        let components = stored.split_off(..usize::from(ty.rows))?;
        resized.push(Numeric { bits: components.first()?.ty.bits, ..ty });
    }
    stored.is_empty().then_some(resized)
}

fn lay_out(types: &[Numeric], mut position: u64, stored: &[Argument]) -> Vec<Argument> {
    let mut arguments = Vec::new();
    for &ty in types {
        // A double that is stored as a float keeps its room, and leaves the second half of it empty.
        let second_half = position + ty.shape().bytes() / 2..position + ty.shape().bytes();
        let next =
            stored.partition_point(|scalar| scalar.position + scalar.bytes <= second_half.start);
        let is_filled = stored.get(next).is_some_and(|scalar| scalar.position < second_half.end);
        let bytes = argument_bytes(ty);
        arguments.push(Argument { position, ty: if is_filled { ty } else { narrowed(ty) }, bytes });
        position += bytes;
    }
    arguments
}

fn narrowed(ty: Numeric) -> Numeric {
    if (ty.base, ty.bits) == (BaseType::Float, 64) { Numeric { bits: 32, ..ty } } else { ty }
}
