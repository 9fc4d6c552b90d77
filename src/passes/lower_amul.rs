//! Some GPUs multiply 24-bit integers faster than 32-bit ones. `amul` multiplies for an address,
//! so 24 bits will do whenever the buffer is small.
//!
//! ```text
//! %a = amul %i, 12;  @load_ssbo (small, %a)   becomes   %a = imul24 %i, 12
//! %b = amul %i, 12;  @load_ssbo (large, %b)   becomes   %b = imul %i, 12
//! ```

use super::{Options, Pass, Promise};
use crate::ir::*;
use la_arena::ArenaMap;
use rustc_hash::FxHashMap;
use std::ops::Range;

pub static PASS: Pass = Pass {
    name: "lower_amul",
    summary: "Makes each address multiplication a fast imul24, or an imul where its buffer may be too large.",
    looks_for: "amul",
    options: &[],
    applies: |shader| shader.code().any(|(_, instr)| instr.alu_op() == Some(AluOp::Amul)),
    run,
    promise: |_| Promise::SameWithoutOverflow,
};

/// The first size whose offsets do not all fit a signed 24-bit integer.
const LARGE: u64 = 1 << 23;

#[derive(Clone)]
struct Verdict {
    is_large: bool,
    /// Completes "feeds an offset into …".
    reason: Text,
}

struct Buffer {
    memory: Storage,
    bindings: Range<u64>,
    verdict: Verdict,
}

/// What is known of an access's block index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum BlockIndex {
    Constant(u64),
    AtMost(u64),
}

impl BlockIndex {
    /// A mask bounds a dynamic index: `blocks[i & 1]` cannot reach binding 2.
    fn of(shader: &Shader, block: Src) -> Self {
        let index = &shader[block.value];
        let masks = index.srcs.iter().filter_map(|src| shader[src.value].constant());
        let bound = masks
            .min()
            .filter(|_| index.alu_op() == Some(AluOp::Iand) && index.shape().components == 1);
        index.constant().map_or(Self::AtMost(bound.unwrap_or(u64::MAX)), Self::Constant)
    }

    fn reaches(self, bindings: &Range<u64>) -> bool {
        match self {
            Self::Constant(index) => bindings.contains(&index),
            Self::AtMost(bound) => bindings.start <= bound,
        }
    }
}

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    if !(PASS.applies)(shader) {
        return;
    }
    let buffers = declared_buffers(shader);
    let mut verdicts = FxHashMap::default();
    let mut offsets = Vec::new();
    for (_, instr) in shader.code() {
        let Some(access) = Access::of(instr) else { continue };
        let index = access
            .block
            .map_or(BlockIndex::AtMost(u64::MAX), |block| BlockIndex::of(shader, block));
        let verdict = verdicts
            .entry((access.storage, index))
            .or_insert_with(|| judge(&buffers, access.storage, index));
        offsets.extend(instr.srcs[access.offset].iter().map(|src| (src.value, verdict.clone())));
    }

    // Large accesses go first, so they claim every value that feeds both kinds.
    sort_by_rank(&mut offsets, |(_, verdict)| (!verdict.is_large).into());
    let mut feeds = ArenaMap::default();
    for (offset, verdict) in &offsets {
        let mut stack = vec![*offset];
        while let Some(value) = stack.pop() {
            if !feeds.contains_idx(value) {
                feeds.insert(value, verdict);
                stack.extend(shader[value].srcs.iter().map(|src| src.value));
            }
        }
    }

    rewrite(shader, journal, |b| {
        if b.instr().alu_op() != Some(AluOp::Amul) {
            return Ok(());
        }
        let (op, reason) = match (feeds.get(b.id()), b.instr().shape().bits) {
            (Some(verdict), _) if verdict.is_large => {
                ("imul", format!("it feeds an offset into {}", verdict.reason))
            }
            (Some(verdict), 32) => {
                ("imul24", format!("it feeds only small buffers, such as {}", verdict.reason))
            }
            (None, 32) => ("imul24", "it feeds no offset into a large buffer".into()),
            (_, bits) => ("imul", format!("there is no {bits}-bit imul24")),
        };
        b.remark(format!("{op}, because {reason}"));
        if let Kind::Alu(current, _) = &mut b.edit().kind {
            *current = AluOp::named(op).unwrap_or(*current);
        }
        Ok(())
    });
}

fn declared_buffers(shader: &Shader) -> Vec<Buffer> {
    // A guessed struct may have more members than the code shows, so only declared ones count.
    let no_guesses = Guesses::default();
    let mut std140 = Sizer::new(Packing::Std140, &shader.structs, &no_guesses);
    let mut std430 = Sizer::new(Packing::Std430, &shader.structs, &no_guesses);
    let buffer = |&id: &VarId| {
        let variable = &shader.variables[id];
        let (memory, sizer) = match variable.mode {
            Mode::Ubo => (Storage::Ubo, &mut std140),
            Mode::Ssbo => (Storage::Ssbo, &mut std430),
            _ => return None,
        };
        let is_block = variable.ty.numeric().is_none();
        let size = match is_block {
            true => sizer.size(id, &variable.ty.without_arrays()),
            false => Err("the variable is only a member of its block".into()),
        };
        let name = format!("{} `{}`", memory.noun(), variable.title());
        let (is_large, reason) = match size {
            Ok(Size { size, .. }) if size < LARGE => {
                (false, format!("{name}, which has {size} bytes, fewer than 2²³"))
            }
            Ok(Size { size, .. }) => (true, format!("{name}, which has {size} bytes, 2²³ or more")),
            Err(why) => (true, format!("{name}, which may be large: {why}")),
        };
        let first = u64::from(variable.location.as_ref()?.binding);
        let count = if is_block { variable.ty.element_count().unwrap_or(u64::MAX) } else { 1 };
        let verdict = Verdict { is_large, reason: reason.into() };
        Some(Buffer { memory, bindings: first..first.saturating_add(count), verdict })
    };
    shader.globals.iter().filter_map(buffer).collect()
}

/// Whether an access may be large: it is, if any buffer that it can reach is.
fn judge(buffers: &[Buffer], memory: Storage, index: BlockIndex) -> Verdict {
    let verdict = |is_large, reason: String| Verdict { is_large, reason: reason.into() };
    let reached =
        buffers.iter().filter(|buffer| buffer.memory == memory && index.reaches(&buffer.bindings));
    let worst = reached.map(|buffer| &buffer.verdict).min_by_key(|verdict| !verdict.is_large);
    match (memory, worst, index) {
        (Storage::Global, ..) => verdict(true, "global memory, which can have any size".into()),
        (Storage::Shared, ..) => verdict(false, "shared memory".into()),
        (_, Some(worst), BlockIndex::Constant(_)) => worst.clone(),
        (_, Some(worst), _) => {
            verdict(worst.is_large, format!("{} (the block index is dynamic)", worst.reason))
        }
        (_, None, BlockIndex::Constant(index)) => verdict(
            true,
            format!("{} {index}, which has no variable to give its size", memory.noun()),
        ),
        (_, None, _) => {
            verdict(true, format!("some {} with no variable to give its size", memory.noun()))
        }
    }
}
