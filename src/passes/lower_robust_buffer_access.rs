//! A robust API promises that a shader cannot reach outside its buffers. On a GPU that does not
//! check, this pass sends each access that would to the buffer's start:
//!
//! ```text
//! @load_ssbo (%block, %offset)
//! ```
//! becomes
//! ```text
//! %outside = uge %offset + access_size - 1, @get_ssbo_size (%block)
//! @load_ssbo (%block, %outside ? 0 : %offset)
//! ```
//! It assumes that every buffer can hold one access at offset 0.
//! The hole: the sum wraps around for offsets near 2³², and the access goes through.
//!
//! The test counts `base` and `offset_shift`, and a store's size ends with its last written component. A
//! negative `base` can reach in front of the buffer, so `no_wrap` then falls back to offset `-base`. In
//! `vulkan`, a dynamic UBO index is taken not to be 0. Variants such as `load_ubo_vec4` stay.

use super::{Options, Pass, PassOption, Promise};
use crate::ir::AluOp::*;
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "lower_robust_buffer_access",
    summary: "Sends buffer accesses that are out of bounds to offset 0.",
    looks_for: "UBO, SSBO or shared access by offset that these options guard",
    options: &[UNIFORM, STORAGE, SHARED, ENVIRONMENT, NO_WRAP],
    applies: |shader| {
        shader
            .code()
            .filter_map(|(_, instr)| Access::of(instr))
            .any(|access| access.storage.has_blocks() || access.storage == Storage::Shared)
    },
    run,
    promise: |options| Promise::GuardsBuffers {
        ubo: options.is_on(&UNIFORM),
        ssbo: options.is_on(&STORAGE),
        shared: options.is_on(&SHARED),
        vulkan: options.is(&ENVIRONMENT, "vulkan"),
    },
};

const UNIFORM: PassOption = PassOption::flag("robust_uniform_access", true, "Guard UBO loads.");
const STORAGE: PassOption =
    PassOption::flag("robust_storage_access", true, "Guard SSBO loads, stores and atomics.");
const SHARED: PassOption = PassOption::flag(
    "robust_shared_access",
    false,
    "Guard shared memory, whose size is in the header.",
);
const ENVIRONMENT: PassOption = PassOption::choice(
    "environment",
    &["opengl", "vulkan"],
    "In Vulkan, UBO 0 holds push constants and is left alone, and UBO n is the driver's n − 1.",
);
const NO_WRAP: PassOption = PassOption::fix(
    "no_wrap",
    "Also catch offsets so near 2³² that adding the access size wraps around.",
);

/// Where the size of the accessed memory comes from.
enum Limit {
    Query { op: IntrinsicOp, block: Src, is_shifted: bool },
    Known(u64),
}

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    let is_vulkan = options.is(&ENVIRONMENT, "vulkan");
    let shared_size = shader.header.shared_size();
    rewrite(shader, journal, |b| {
        let Some(access) = Access::of(b.instr()) else { return Ok(()) };
        let limit = match (access.storage, access.block) {
            (Storage::Ubo, Some(block))
                if is_vulkan && b.shader[block.value].constant() == Some(0) =>
            {
                return Ok(());
            }
            (Storage::Ubo, Some(block)) if options.is_on(&UNIFORM) => {
                Limit::Query { op: IntrinsicOp::GetUboSize, block, is_shifted: is_vulkan }
            }
            (Storage::Ssbo, Some(block)) if options.is_on(&STORAGE) => {
                Limit::Query { op: IntrinsicOp::GetSsboSize, block, is_shifted: false }
            }
            (Storage::Shared, _) if options.is_on(&SHARED) => Limit::Known(shared_size.ok_or(
                "the header gives no size for shared memory; add a line `shared_size: N`",
            )?),
            _ => return Ok(()),
        };
        guard(b, &access, limit, options.is_on(&NO_WRAP))
    });
}

fn guard(
    b: &mut Builder,
    access: &Access,
    limit: Limit,
    catches_wrap: bool,
) -> Result<(), Refusal> {
    let position = access.offset.start;
    let offset = b.instr().srcs[position];
    let Shape { bits, components } = b.shape(offset);
    if access.is_variant || components != 1 || bits < 16 {
        return Err("only the plain forms, with one offset in bytes, are guarded".into());
    }
    if matches!(limit, Limit::Query { block, is_shifted: true, .. } if b.shape(block).components != 1)
    {
        return Err("its block index is a descriptor, so UBO n − 1 means nothing".into());
    }
    let indices = b.instr().indices();
    let (base, shift) =
        (indices.number(Index::Base), indices.number(Index::OffsetShift).clamp(0, 15));
    // A store with an empty write mask is held to its first byte.
    let access_size = access.bytes(b.shader, b.instr()).max(1) as i64;
    // From the shifted offset to the last byte.
    let reach = base + access_size - 1;
    // With a negative base, a lower offset than this lies in front of the buffer.
    let lowest_offset = if catches_wrap && base < 0 { -(base >> shift) } else { 0 };

    let size = size_of(b, limit);
    let size = b.u2u(size, bits.max(32));
    b.remark("the size does not fit 16 bits, so the offset is widened for the test");
    let wide_offset = b.u2u(offset, bits.max(32));
    let address = if shift == 0 {
        wide_offset
    } else {
        b.remark(format!("offset_shift={shift}: the offset counts units of {} bytes", 1 << shift));
        let shift = b.int(32, shift);
        b.op(Ishl, [wide_offset, shift])
    };
    let with_base = if base == 0 { String::new() } else { format!(" and starts at base={base}") };
    b.remark(format!(
        "the access has {access_size} bytes{with_base}, so its last byte is {reach} past the offset"
    ));
    let last_byte = b.op_imm(Iadd, address, reach);
    b.remark("it is out of bounds if its last byte is at or past the size");
    let mut is_outside = b.op(Uge, [last_byte, size]);

    if catches_wrap {
        b.remark("no_wrap: above this offset, the sum would wrap around and look small");
        let highest = b.splat(
            b.shape(wide_offset),
            truncate(u64::MAX, bits.max(32)).saturating_sub(reach.max(0) as u64) >> shift,
        );
        let wraps = b.op(Ult, [highest, wide_offset]);
        is_outside = b.op(Ior, [is_outside, wraps]);
    }
    if lowest_offset > 0 {
        b.remark(format!("no_wrap: with base={base}, a lower offset lies in front of the buffer"));
        let is_in_front = b.op_imm(Ult, wide_offset, lowest_offset);
        is_outside = b.op(Ior, [is_outside, is_in_front]);
    }

    b.remark("an access that is out of bounds goes to the start instead");
    let safe_offset = b.int(bits, lowest_offset);
    let guarded = b.op(Bcsel, [is_outside, safe_offset, offset]);
    b.remark(format!(
        "its offset is now checked against the size of the {}",
        access.storage.noun()
    ));
    b.edit().srcs[position] = guarded;
    Ok(())
}

fn size_of(b: &mut Builder, limit: Limit) -> Src {
    match limit {
        Limit::Known(size) => {
            b.remark(format!("the header gives shared memory {size} bytes"));
            b.int(32, size.min(u32::MAX.into()) as i64)
        }
        Limit::Query { op, mut block, is_shifted } => {
            if is_shifted {
                b.remark(
                    "in Vulkan, push constants take UBO 0, so the driver knows UBO n as n − 1",
                );
                block = match b.shader[block.value].constant() {
                    Some(index) => b.splat(b.shape(block), index - 1),
                    None => b.op_imm(Iadd, block, -1),
                };
            }
            b.remark("the size of the bound buffer is only known when the shader runs");
            let is_non_uniform = b.instr().indices().access().contains(AccessFlags::NON_UNIFORM);
            let indices =
                Indices::new(if is_non_uniform { "access=non-uniform" } else { "access=none" });
            b.intrinsic_op(op, &[block], indices, Shape::scalar(32))
        }
    }
}
