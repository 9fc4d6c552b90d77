//! Some GPUs multiply 24-bit integers faster than 32-bit ones. `amul` multiplies for an address,
//! so 24 bits will do whenever the buffer is small.
//!
//! ```text
//! %a = amul %i, 12;  @load_ssbo (small, %a)   becomes   %a = imul24 %i, 12
//! %b = amul %i, 12;  @load_ssbo (large, %b)   becomes   %b = imul %i, 12
//! ```
//!
//! A buffer is large if it has 2²³ bytes or more, or a size that the dump does not give. An access is large
//! if its block index can name a large buffer, as any dynamic index can, or if it is global. An `amul` that
//! feeds the offset of such an access becomes `imul`, through whatever phis, calls and variables. `imul24`
//! exists only at 32 bits.

use super::{Options, Pass, Promise};
use crate::ir::AluOp::{Amul, Imul, Imul24};
use crate::ir::*;
use la_arena::ArenaMap;

pub static PASS: Pass = Pass {
    name: "lower_amul",
    summary: "Makes each address multiplication a fast imul24, or an imul where its buffer may be too large.",
    looks_for: "amul",
    options: &[],
    applies: |shader| shader.code().any(|(_, instr)| instr.alu_op() == Some(Amul)),
    run,
    promise: |_| Promise::SameWithoutOverflow,
};

/// The first size whose offsets do not all fit a signed 24-bit integer.
const LARGE: u64 = 1 << 23;

/// What an access may reach.
#[derive(Clone, Copy)]
struct Buffer<'a> {
    storage: Storage,
    /// The largest block that it can be, if one is declared.
    block: Option<&'a BlockSize>,
    /// Its block index or binding, unless that is dynamic.
    index: Option<u64>,
}

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    if !(PASS.applies)(shader) {
        return;
    }
    let (resources, sizes) = (Resources::of(&[shader]), BlockSizes::of(&[shader]));
    let mut offsets = Vec::new();
    for (_, instr) in shader.code() {
        if let Some(access) = Access::of(instr) {
            let buffer = Buffer::of(shader, &access, &resources, &sizes);
            offsets.extend(instr.srcs[access.offset].iter().map(|src| (src.value, buffer)));
        }
    }

    // Large accesses go first, so they claim every value that feeds both kinds.
    sort_by_rank(&mut offsets, |(_, buffer)| (!buffer.is_large()).into());
    let (mut flow, mut feeds) = (DataFlow::of(shader), ArenaMap::default());
    for (offset, buffer) in &offsets {
        flow.trace(*offset, |value| {
            !feeds.contains_idx(value) && feeds.insert(value, buffer).is_none()
        });
    }

    rewrite_where(
        shader,
        journal,
        |shader, id| shader[id].alu_op() == Some(Amul),
        |b| {
            let (op, reason) = match (feeds.get(b.id()), b.instr().shape().bits) {
                (Some(buffer), _) if buffer.is_large() => {
                    (Imul, format!("it feeds an offset into {}", buffer.describe()))
                }
                (Some(buffer), 32) => {
                    (Imul24, format!("it feeds only small buffers, such as {}", buffer.describe()))
                }
                (None, 32) => (Imul24, "it feeds no offset into a large buffer".into()),
                (_, bits) => (Imul, format!("there is no {bits}-bit imul24")),
            };
            b.remark(format!("{}, because {reason}", op.name()));
            b.edit().kind = Kind::Alu(op, b.instr().flags());
            Ok(())
        },
    );
}

impl<'a> Buffer<'a> {
    fn of(shader: &Shader, access: &Access, resources: &Resources, sizes: &'a BlockSizes) -> Self {
        let storage = access.storage;
        let Some(block) = access.block else { return Self { storage, block: None, index: None } };
        if let Some(index) = shader[block.value].constant() {
            return Self {
                storage,
                block: sizes.at(resources, storage, index),
                index: Some(index),
            };
        }
        match shader
            .descriptor(block.value)
            .and_then(|descriptor| resources.get(&descriptor.resource))
        {
            Some(resource) => Self {
                storage,
                block: sizes.of_resource(resource),
                index: Some(resource.id.binding.into()),
            },
            None => Self { storage, block: sizes.largest(storage), index: None },
        }
    }

    fn is_large(&self) -> bool {
        match self.block {
            Some(block) => !block.size.as_ref().is_ok_and(|&size| size < LARGE),
            None => self.storage.has_blocks() || self.storage == Storage::Global,
        }
    }

    /// Completes "feeds an offset into …".
    fn describe(&self) -> String {
        let kind = self.storage.noun();
        let Some(BlockSize { title, size, .. }) = self.block else {
            return match (self.storage, self.index) {
                (Storage::Global, _) => "global memory, which can have any size".into(),
                (Storage::Ubo | Storage::Ssbo, None) => {
                    format!("some {kind} with no variable to give its size")
                }
                (_, Some(index)) => {
                    format!("{kind} {index}, which has no variable to give its size")
                }
                _ => kind.into(),
            };
        };
        let size = match size {
            Ok(size @ ..LARGE) => format!("has {size} bytes, fewer than 2²³"),
            Ok(size) => format!("has {size} bytes, 2²³ or more"),
            Err(why) => format!("may be large: {why}"),
        };
        let aside = if self.index.is_none() { " (the block index is dynamic)" } else { "" };
        format!("{kind} `{title}`, which {size}{aside}")
    }
}
