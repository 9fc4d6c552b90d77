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
//! `address.rs` follows the derefs. The multiplication is an `amul`, for `lower_amul` to decide.

mod address;

use super::{Options, Pass, Promise};
use crate::ir::AluOp::*;
use crate::ir::*;
use address::{Address, Addresses, memory_of};
use la_arena::ArenaMap;

pub static PASS: Pass = Pass {
    name: "lower_explicit_io",
    summary: "Turns derefs of buffers, shared and global memory into accesses by byte offset.",
    looks_for: "access through a deref of UBO, SSBO, shared or global memory",
    options: &[],
    applies: |shader| shader.code().any(|(_, instr)| is_access(shader, instr)),
    run,
    promise: |_| Promise::SameBits,
};

/// Whether it is an intrinsic that follows a deref into memory of this pass's kinds.
fn is_access(shader: &Shader, instr: &Instr) -> bool {
    let pointers = if is_copy(instr) { 2 } else { 1 };
    instr.intrinsic().is_some_and(|name| name.contains("deref"))
        && instr.srcs.iter().take(pointers).any(|src| memory_of(&shader[src.value]).is_some())
}

fn is_copy(instr: &Instr) -> bool {
    matches!(instr.intrinsic_op(), Some(IntrinsicOp::CopyDeref | IntrinsicOp::MemcpyDeref))
}

/// The operands that it treats as plain numbers, even if they are pointers.
fn plain_operands(instr: &Instr) -> std::ops::Range<usize> {
    let first = match instr.intrinsic() {
        _ if instr.deref().is_some() || is_copy(instr) => instr.srcs.len(),
        Some("printf") => instr.srcs.len(),
        Some(name) => usize::from(name.contains("deref")).min(instr.srcs.len()),
        None => 0,
    };
    first..instr.srcs.len()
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
            lower_access(b, &addresses)?;
        }
        Ok(())
    });

    // A phi may use a pointer from further down, so this waits until all are known.
    journal.remark("the pointer that it used is now a number");
    for id in shader.bodies().flat_map(Body::instrs).collect::<Vec<_>>() {
        for position in plain_operands(&shader[id]) {
            if let Some(&number) = numbers.get(shader[id].srcs[position].value) {
                shader[id].srcs[position].value = number;
                journal.touch(id);
            }
        }
    }
    let shared_size = addresses.shared_size();
    if shared_size > shader.header.shared_size().unwrap_or(0) {
        journal.remark(format!("the shared variables take {shared_size} bytes"));
        journal.stamp(Subject::Header, Subject::Header);
        shader.header.set_shared_size(shared_size);
    }
}

/// The derefs whose addresses something will need, and whether it needs them as a number.
fn needed_derefs(shader: &Shader) -> ArenaMap<InstrId, bool> {
    let mut needed = ArenaMap::default();
    for (_, instr) in shader.code() {
        if is_access(shader, instr) && Operation::of(instr).is_some() {
            needed.entry(instr.srcs[0].value).or_insert(false);
        }
        for src in &instr.srcs[plain_operands(instr)] {
            let pointer = &shader[src.value];
            // A pointer into a UBO or SSBO is two numbers, and nothing says how they would be packed.
            if matches!(memory_of(pointer), Some(Storage::Global | Storage::Shared))
                && pointer.shape().components == 1
            {
                needed.insert(src.value, true);
            }
        }
    }
    for id in shader.bodies().flat_map(|body| body.instrs().rev()) {
        let parent = shader[id].srcs.first().filter(|_| needed.contains_idx(id));
        if let Some(parent) = parent.filter(|parent| memory_of(&shader[parent.value]).is_some()) {
            needed.entry(parent.value).or_insert(false);
        }
    }
    needed
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Load,
    Store(Src),
    Atomic(&'static str),
    Length,
}

impl Operation {
    fn of(instr: &Instr) -> Option<Self> {
        Some(match (instr.intrinsic()?, &instr.srcs[..]) {
            ("load_deref", _) => Self::Load,
            ("store_deref", [_, value]) => Self::Store(*value),
            ("deref_atomic", _) => Self::Atomic("atomic"),
            ("deref_atomic_swap", _) => Self::Atomic("atomic_swap"),
            ("deref_buffer_array_length" | "deref_implicit_array_length", _) => Self::Length,
            _ => return None,
        })
    }
}

fn lower_access(b: &mut Builder, addresses: &Addresses) -> Result<(), Refusal> {
    let original = b.instr().clone();
    let operation = Operation::of(&original).ok_or(match original.name() {
        "copy_deref" => "run lower_var_copies first",
        _ => "only loads, stores, atomics and array lengths are lowered",
    })?;
    let pointer = original.srcs[0].value;
    let address = addresses.get(pointer)?;
    let kind = match (address.memory, operation) {
        (Storage::Ubo, Operation::Store(_) | Operation::Atomic(_)) => {
            return Err("a UBO cannot be written".into());
        }
        (Storage::Shared | Storage::Global, Operation::Length) => {
            return Err("only a buffer has a size".into());
        }
        (Storage::Ubo, _) => "ubo",
        (Storage::Ssbo, _) => "ssbo",
        (Storage::Shared, _) => "shared",
        _ => "global",
    };
    let stride = addresses.stride(b.shader, pointer, address.memory);
    if operation == Operation::Length && (stride == 0 || original.shape() != Shape::scalar(32)) {
        return Err("the dump does not give the size of its elements".into());
    }

    let place: Vec<_> = address.block(b).into_iter().chain([address.offset(b)]).collect();
    let indices = indices(b, &original, &address, operation);
    b.remark(format!("the same access, to {} at a byte offset", address.memory.noun()));
    match operation {
        Operation::Load => {
            let wanted = original.shape();
            let shape = Shape { bits: if wanted.bits == 1 { 32 } else { wanted.bits }, ..wanted };
            let mut value = b.intrinsic(&format!("load_{kind}"), &place, indices, shape);
            if wanted.bits == 1 {
                b.remark("in memory a boolean has 32 bits, and anything but 0 is true");
                value = b.op_imm(Ine, value, 0);
            }
            b.replace_with(value);
        }
        Operation::Store(mut value) => {
            if b.shape(value).bits == 1 {
                value = b.op(B2i32, [value]);
            }
            b.effect(&format!("store_{kind}"), &[&[value], &place[..]].concat(), indices);
            b.remove();
        }
        Operation::Atomic(name) => {
            let srcs = [&place[..], &original.srcs[1..]].concat();
            let value = b.intrinsic(&format!("{kind}_{name}"), &srcs, indices, original.shape());
            b.replace_with(value);
        }
        Operation::Length => {
            b.remark(format!(
                "an unsized array fills the rest of its buffer, with {stride} bytes an element"
            ));
            let size =
                b.intrinsic(&format!("get_{kind}_size"), &place[..1], indices, Shape::scalar(32));
            let room = b.op(UsubSat, [size, place[1]]);
            let length = b.op_imm(Udiv, room, stride as i64);
            b.replace_with(length);
        }
    }
    Ok(())
}

/// As Mesa 26.2 prints them.
fn indices(b: &Builder, original: &Instr, address: &Address, operation: Operation) -> Indices {
    let Kind::Intrinsic(_, old) = &original.kind else { return Indices::default() };
    let access = format!("access={}", old.access_text(Index::Access));
    let alignment =
        |shape: Shape| format!("align_mul={}, align_offset=0", Shape::scalar(shape.bits).bytes());
    let mut indices =
        Vec::from_iter((address.memory == Storage::Shared).then(|| "base=0".to_owned()));
    match (operation, address.memory) {
        (Operation::Length, _) => return Indices::new(access),
        (Operation::Load, _) => indices.extend([access, alignment(original.shape())]),
        (Operation::Store(value), memory) => {
            let shape = b.shape(value);
            let components: Swizzle = (0..shape.components)
                .filter(|component| original.write_mask() >> component & 1 == 1)
                .collect();
            let mask =
                format!("wrmask={}", String::from_iter(components.to_letters(shape.components)));
            indices.extend(if memory == Storage::Shared { [access, mask] } else { [mask, access] });
            indices.push(alignment(shape));
        }
        (Operation::Atomic(_), memory) => {
            indices.extend((memory == Storage::Ssbo).then_some(access));
            indices.extend(old.get("atomic_op").map(|op| format!("atomic_op={op}")));
        }
    }
    match address.memory {
        Storage::Ubo => indices.push("range_base=0, range=-1".into()),
        Storage::Ssbo => indices.push("offset_shift=0".into()),
        _ => {}
    }
    Indices::new(indices.join(", "))
}
