//! A robust API promises that a shader cannot reach outside its buffers. On a GPU that does not
//! check, this pass sends each stray access to the buffer's start:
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

use super::{Options, Pass, PassOption, Promise};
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
            .any(|access| access.memory != Memory::Global)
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
    Query { op: &'static str, block: Src, is_shifted: bool },
    Known(u64),
}

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    let is_vulkan = options.is(&ENVIRONMENT, "vulkan");
    let shared_size = shader.header.shared_size();
    rewrite(shader, journal, |b| {
        let Some(access) = Access::of(b.instr()) else { return Ok(()) };
        let limit = match (access.memory, access.block) {
            (Memory::Ubo, Some(block))
                if is_vulkan && b.shader[block.value].constant() == Some(0) =>
            {
                return Ok(());
            }
            (Memory::Ubo, Some(block)) if options.is_on(&UNIFORM) => {
                Limit::Query { op: "get_ubo_size", block, is_shifted: is_vulkan }
            }
            (Memory::Ssbo, Some(block)) if options.is_on(&STORAGE) => {
                Limit::Query { op: "get_ssbo_size", block, is_shifted: false }
            }
            (Memory::Shared, _) if options.is_on(&SHARED) => Limit::Known(shared_size.ok_or(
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
    let index = |name| {
        b.instr()
            .index(name)
            .map_or(Ok(0), str::parse::<i32>)
            .map_err(|_| format!("its {name} is not a number"))
    };
    let (base, shift) = (i64::from(index("base")?), i64::from(index("offset_shift")?.clamp(0, 15)));
    let access_size = access.shape(b.shader, b.instr()).bytes() as i64;
    // From the shifted offset to the last byte.
    let reach = base + access_size - 1;

    // Offset 0 means address `base`. If even that is outside, aim at address 0.
    let is_base_outside = base < 0 || matches!(limit, Limit::Known(size) if reach as u64 >= size);
    let safe_offset = if is_base_outside { -(base >> shift) } else { 0 };

    let size = size_of(b, limit);
    let size = b.resize("u2u", size, bits.max(32));
    b.remark("the size does not fit 16 bits, so the offset is widened for the test");
    let wide_offset = b.resize("u2u", offset, bits.max(32));
    let address = if shift == 0 {
        wide_offset
    } else {
        b.remark(format!("offset_shift={shift}: the offset counts units of {} bytes", 1 << shift));
        let shift = b.int(32, shift);
        b.alu("ishl", [wide_offset, shift])
    };
    let with_base = if base == 0 { String::new() } else { format!(" and starts at base={base}") };
    b.remark(format!(
        "the access has {access_size} bytes{with_base}, so its last byte is {reach} past the offset"
    ));
    let last_byte = b.alu_imm("iadd", address, reach);
    b.remark("it is out of bounds if its last byte is at or past the size");
    let mut is_outside = b.alu("uge", [last_byte, size]);

    if catches_wrap {
        b.remark("no_wrap: above this offset, the sum would wrap around and look small");
        let highest = b.splat(
            b.shape(wide_offset),
            truncate(u64::MAX, bits.max(32)).saturating_sub(reach.max(0) as u64) >> shift,
        );
        let wraps = b.alu("ult", [highest, wide_offset]);
        is_outside = b.alu("ior", [is_outside, wraps]);
    }

    b.remark("an access that is out of bounds goes to the start instead");
    let safe_offset = b.int(bits, safe_offset);
    let guarded = b.alu("bcsel", [is_outside, safe_offset, offset]);
    b.remark(format!("its offset is now checked against the size of the {}", access.memory.name()));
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
                    None => b.alu_imm("iadd", block, -1),
                };
            }
            b.remark("the size of the bound buffer is only known when the shader runs");
            let is_non_uniform =
                b.instr().index("access").is_some_and(|flags| flags.contains("non-uniform"));
            let indices =
                Indices::new(if is_non_uniform { "access=non-uniform" } else { "access=none" });
            b.intrinsic(op, &[block], indices, Shape::scalar(32))
        }
    }
}
