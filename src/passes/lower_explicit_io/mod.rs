//! Hardware knows buffers and byte offsets, not variables and members. This pass lays each type out
//! and does the arithmetic:
//!
//! ```text
//! @load_deref (&block.items[%i].size)
//! ```
//! becomes
//! ```text
//! @load_ssbo (binding, (amul %i, item_stride) + items_offset + size_offset)
//! ```
//! `address.rs` follows the derefs, and `access.rs` replaces the loads and stores. The multiplication
//! is an `amul`, for `lower_amul` to decide.
//!
//! A buffer's block index is its binding, and an array of blocks takes consecutive ones. If two Vulkan
//! buffers would then share a number, all keep their descriptors instead. Shared variables lie in order of
//! declaration. A global or shared pointer that is stored, passed or joined by a phi becomes its address. A
//! column of a row-major matrix moves a component at a time, and copies stay.

mod access;
mod address;

use super::{Options, Pass, Promise};
use crate::ir::*;
use address::{Addresses, storage_of};
use la_arena::ArenaMap;

pub static PASS: Pass = Pass {
    name: "lower_explicit_io",
    summary: "Turns derefs of buffers, push constants, shared and global memory into accesses by byte offset.",
    looks_for: "access through a deref of a UBO, an SSBO, push constants, shared or global memory",
    options: &[],
    applies: |shader| shader.code().any(|(_, instr)| is_access(shader, instr)),
    run,
    promise: |_| Promise::SameBits,
};

/// How many of an instruction's first operands it follows as pointers. To it, the rest are numbers.
fn pointer_count(instr: &Instr) -> usize {
    let count = match (instr.class(), instr.intrinsic_op()) {
        (Some((Operation::Copy, _)), _) => 2,
        (Some((_, Addressing::Deref | Addressing::Image(ImageName::Deref))), _) => 1,
        (_, Some(IntrinsicOp::Printf)) => usize::MAX,
        _ if instr.deref().is_some() => usize::MAX,
        _ => 0,
    };
    count.min(instr.srcs.len())
}

/// Whether it is an intrinsic that follows a deref into memory of this pass's kinds.
fn is_access(shader: &Shader, instr: &Instr) -> bool {
    instr.class().is_some()
        && instr.srcs[..pointer_count(instr)]
            .iter()
            .any(|src| storage_of(&shader[src.value]).is_some())
}

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    if !(PASS.applies)(shader) {
        return;
    }
    let needed = needed_derefs(shader);
    let mut addresses = Addresses::new(shader);
    let mut numbers = ArenaMap::default();
    rewrite(shader, journal, |b| {
        if let Some(&is_number) = needed.get(b.id()) {
            let address = addresses.follow(b);
            if let (true, Ok(address)) = (is_number, address) {
                b.remark("this pointer is passed on, so it is needed as a number");
                let offset = address.offset(b);
                numbers.insert(b.id(), b.u2u(offset, b.instr().shape().bits).value);
            }
        } else if is_access(b.shader, b.instr()) {
            access::lower(b, &addresses)?;
        }
        Ok(())
    });

    // A phi may use a pointer from further down, so this waits until all are known.
    journal.remark("the pointer that it used is now a number");
    for id in shader.bodies().flat_map(Body::instrs).collect::<Vec<_>>() {
        for position in pointer_count(&shader[id])..shader[id].srcs.len() {
            if let Some(&number) = numbers.get(shader[id].srcs[position].value) {
                shader[id].srcs[position].value = number;
                journal.touch(id);
            }
        }
    }
    let shared_size = addresses.shared_size();
    if shared_size > shader.header.shared_size().unwrap_or(0) {
        journal.remark(format!("the shared variables take {shared_size} bytes"));
        journal.stamp(Entity::Header, Entity::Header);
        shader.header.set_shared_size(shared_size);
    }
}

/// The derefs whose addresses something will need, and whether it needs them as a number.
fn needed_derefs(shader: &Shader) -> ArenaMap<InstrId, bool> {
    let mut needed = ArenaMap::default();
    for (_, instr) in shader.code() {
        if is_access(shader, instr)
            && !matches!(instr.class(), Some((Operation::Copy | Operation::Other, _)))
        {
            needed.entry(instr.srcs[0].value).or_insert(false);
        }
        for src in &instr.srcs[pointer_count(instr)..] {
            let pointer = &shader[src.value];
            // A pointer into a UBO or SSBO is two numbers, and nothing says how they would be packed.
            if matches!(storage_of(pointer), Some(Storage::Global | Storage::Shared))
                && pointer.shape().components == 1
            {
                needed.insert(src.value, true);
            }
        }
    }
    for id in shader.bodies().flat_map(|body| body.instrs().rev()) {
        let parent = shader[id].srcs.first().filter(|_| needed.contains_idx(id));
        if let Some(parent) = parent.filter(|parent| storage_of(&shader[parent.value]).is_some()) {
            needed.entry(parent.value).or_insert(false);
        }
    }
    needed
}
