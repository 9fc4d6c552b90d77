//! Replaces an access through a deref by one at a byte offset.

use super::address::{Addresses, ByteAddress};
use crate::ir::AluOp::{B2i32, Ine, Udiv, UsubSat};
use crate::ir::IntrinsicOp::*;
use crate::ir::*;

pub fn lower(b: &mut Builder, addresses: &Addresses) -> Result<(), Refusal> {
    let original = b.instr().intrinsic_op().ok_or(OTHER_ACCESS)?;
    if original == CopyDeref {
        return Err("run lower_var_copies first".into());
    } else if !matches!(
        b.instr().class(),
        Some((Operation::Load | Operation::Store | Operation::Atomic | Operation::Size, _))
    ) {
        return Err(OTHER_ACCESS.into());
    }
    let pointer = b.instr().srcs[0].value;
    let address = addresses.get(pointer)?;
    let op = lowered_op(original, address.storage)?;
    let stride = addresses.stride(b.shader, pointer);
    match original {
        LoadDeref => load(b, op, &address, stride),
        StoreDeref => store(b, op, &address, stride),
        DerefAtomic | DerefAtomicSwap => atomic(b, op, &address),
        _ => array_length(b, op, &address, stride)?,
    }
    Ok(())
}

const OTHER_ACCESS: &str = "only loads, stores, atomics and array lengths are lowered";

fn lowered_op(original: IntrinsicOp, storage: Storage) -> Result<IntrinsicOp, Refusal> {
    use Storage::{Global, PushConst, Shared, Ssbo, Ubo};
    Ok(match (original, storage) {
        (LoadDeref, Ubo) => LoadUbo,
        (LoadDeref, Ssbo) => LoadSsbo,
        (LoadDeref, PushConst) => LoadPushConstant,
        (LoadDeref, Shared) => LoadShared,
        (LoadDeref, Global) => LoadGlobal,
        (StoreDeref, Ssbo) => StoreSsbo,
        (StoreDeref, Shared) => StoreShared,
        (StoreDeref, Global) => StoreGlobal,
        (DerefAtomic, Ssbo) => SsboAtomic,
        (DerefAtomic, Shared) => SharedAtomic,
        (DerefAtomic, Global) => GlobalAtomic,
        (DerefAtomicSwap, Ssbo) => SsboAtomicSwap,
        (DerefAtomicSwap, Shared) => SharedAtomicSwap,
        (DerefAtomicSwap, Global) => GlobalAtomicSwap,
        (DerefBufferArrayLength | DerefImplicitArrayLength, Ubo) => GetUboSize,
        (DerefBufferArrayLength | DerefImplicitArrayLength, Ssbo) => GetSsboSize,
        (DerefBufferArrayLength | DerefImplicitArrayLength, _) => {
            return Err("only a buffer has a size".into());
        }
        (StoreDeref | DerefAtomic | DerefAtomicSwap, Ubo) => {
            return Err("a UBO cannot be written".into());
        }
        (StoreDeref | DerefAtomic | DerefAtomicSwap, _) => {
            return Err("push constants cannot be written".into());
        }
        _ => return Err(OTHER_ACCESS.into()),
    })
}

/// Whether a vector's components lie apart, as those in a column of a row-major matrix do.
fn is_strided(shape: Shape, stride: u64) -> bool {
    shape.components > 1 && stride > 0 && stride != Shape::scalar(shape.bits).bytes()
}

fn load(b: &mut Builder, op: IntrinsicOp, address: &ByteAddress, stride: u64) {
    let wanted = b.instr().shape();
    let shape = Shape { bits: if wanted.bits == 1 { 32 } else { wanted.bits }, ..wanted };
    let load_at = |b: &mut Builder, address: &ByteAddress, shape: Shape| {
        let srcs = place(b, address);
        b.intrinsic_op(op, &srcs, indices(b, op, address, shape, 0), shape)
    };
    let mut value = if is_strided(shape, stride) {
        let mut scalars = Vec::new();
        for component in 0..shape.components {
            scalars.push(load_at(b, &address.moved(component, stride), Shape::scalar(shape.bits)));
        }
        b.remark(format!("the components lie {stride} bytes apart, so each has its own load"));
        b.vec(&scalars)
    } else {
        load_at(b, address, shape)
    };
    if wanted.bits == 1 {
        b.remark("in memory a boolean has 32 bits, and anything but 0 is true");
        value = b.op_imm(Ine, value, 0);
    }
    b.replace_with(value);
}

fn store(b: &mut Builder, op: IntrinsicOp, address: &ByteAddress, stride: u64) {
    let (value, mask) = (b.instr().srcs[1], b.instr().write_mask());
    let store_at = |b: &mut Builder, address: &ByteAddress, value: Src, mask: u32| {
        let place = place(b, address);
        let value = if b.shape(value).bits == 1 { b.op(B2i32, [value]) } else { b.value(value) };
        b.effect_op(
            op,
            &[&[value], &place[..]].concat(),
            indices(b, op, address, b.shape(value), mask),
        );
    };
    if is_strided(b.shape(value), stride) {
        for component in
            (0..b.shape(value).components).filter(|component| mask >> component & 1 == 1)
        {
            store_at(b, &address.moved(component, stride), value.channel(component), 1);
        }
        b.remark(format!("the components lie {stride} bytes apart, so each has its own store"));
    } else {
        store_at(b, address, value, mask);
    }
    b.remove();
}

fn atomic(b: &mut Builder, op: IntrinsicOp, address: &ByteAddress) {
    let (srcs, shape) =
        ([&place(b, address)[..], &b.instr().srcs[1..]].concat(), b.instr().shape());
    let value = b.intrinsic_op(op, &srcs, indices(b, op, address, shape, 0), shape);
    b.replace_with(value);
}

fn array_length(
    b: &mut Builder,
    op: IntrinsicOp,
    address: &ByteAddress,
    stride: u64,
) -> Result<(), Refusal> {
    let shape = b.instr().shape();
    if stride == 0 || shape != Shape::scalar(32) {
        return Err("the dump does not give the size of its elements".into());
    }
    let place = place(b, address);
    b.remark(format!(
        "an unsized array fills the rest of its buffer, with {stride} bytes an element"
    ));
    let size = b.intrinsic_op(op, &place[..1], indices(b, op, address, shape, 0), shape);
    let room = b.op(UsubSat, [size, place[1]]);
    let length = b.op_imm(Udiv, room, stride as i64);
    b.replace_with(length);
    Ok(())
}

/// Builds the block index, if there is one, and the offset.
fn place(b: &mut Builder, address: &ByteAddress) -> Vec<Src> {
    let place = address.block(b).into_iter().chain([address.offset(b)]).collect();
    b.remark(format!("the same access, to {} at a byte offset", address.storage.noun()));
    place
}

fn indices(
    b: &Builder,
    op: IntrinsicOp,
    address: &ByteAddress,
    shape: Shape,
    mask: u32,
) -> Indices {
    let original = b.instr();
    let access = match original.indices().access_text(Index::Access) {
        access if original.is_volatile() || !b.shader.is_volatile(original) => access.to_owned(),
        // Without its deref, only its own flags can say that the variable is volatile.
        "none" => "volatile".into(),
        access => format!("{access}|volatile"),
    };
    let (mask, alignment) =
        (mask_letters(mask, shape.components), Shape::scalar(shape.bits).bytes());
    let mut settings: Vec<(Index, &dyn std::fmt::Display)> = vec![
        (Index::Base, &0),
        (Index::Access, &access),
        (Index::Wrmask, &mask),
        (Index::AlignMul, &alignment),
        (Index::AlignOffset, &0),
        (Index::RangeBase, &0),
        (Index::Range, &address.range),
        (Index::OffsetShift, &0),
    ];
    let atomic_op = original.index("atomic_op");
    settings.extend(atomic_op.as_ref().map(|name| (Index::AtomicOp, name as _)));
    Indices::of(op, &settings)
}
