//! Where a driver gives one of NIR's own ops another meaning, and the pass that starts to rely on that.

use super::definitions::expand_own;
use super::pairing::anchors;
use crate::interp::program::{format_of, narrow_channels};
use crate::ir::*;
use std::collections::BTreeSet;
use std::rc::Rc;

/// The system values that a driver may compute another from, each with the way back.
const SYSTEM_VALUES: [(&str, &str); 2] = [
    (
        "load_vertex_id_zero_base",
        "32 %id = @load_vertex_id\n32 %first = @load_first_vertex\nyield isub %id, %first",
    ),
    (
        "load_front_face_fsign",
        "1 %is_front = @load_front_face\nyield bcsel %is_front, 0x3f800000, 0xbf800000",
    ),
];

/// The system values that ir3 moves into a UBO, each with its offset.
const IR3_PARAMETERS: [(&str, u32); 3] =
    [("load_num_workgroups", 0), ("load_base_workgroup_id", 16), ("load_subgroup_size", 28)];

/// Where one vector argument is all that a compute shader reads, it has the local id, in ten bits an axis.
const LOCAL_ID_AS_ARGUMENT: &str = "
expand 32 %packed = @load_vector_arg_amd (arg_upper_bound_u32_amd=$bound) {
    32x3 %id = @load_local_invocation_id
    %y = ishl %id.y, 10
    %z = ishl %id.z, 20
    %xy = ior %id.x, %y
    %all = ior %xy, %z
    %is_open = ieq $bound, 0
    %bounded = umin %all, $bound
    yield bcsel %is_open, %all, %bounded
}";

/// V3D keeps the same word of 16 lanes side by side in scratch memory.
const V3D_LANES: u64 = 16;

fn uses(shader: &Shader, op: &str) -> bool {
    shader.code().any(|(_, instr)| instr.name() == op)
}

/// Gives an op without operands the meaning of some lines. If that fails, it stays as it is.
fn define(shader: &mut Rc<Shader>, op: &str, lines: &str) {
    _ = expand_own(shader, &format!("expand %value = @{op} {{\n{lines}\n}}"));
}

pub fn restore_system_values(before: &Shader, after: &mut Rc<Shader>) {
    for (op, lines) in SYSTEM_VALUES {
        if uses(after, op) && !uses(before, op) {
            define(after, op, lines);
        }
    }
}

/// An Adreno's instance id counts from the first instance of the draw, as Vulkan's index does.
pub fn add_base_instance(before: &Shader, after: &mut Rc<Shader>) {
    if !uses(before, "load_instance_id") && !uses(after, "load_base_instance") {
        let sum = "%id = @load_instance_id\n32 %base = @load_base_instance\nyield iadd %id, %base";
        define(after, "load_instance_id", sum);
    }
}

/// Has the first side read the system values from where ir3 puts them, as the second does.
pub fn load_parameters(before: &mut Rc<Shader>, after: &Shader) {
    let ubo = after.variables.values().find(|it| &*it.name == "$driver_params");
    let Some(block) = ubo.and_then(|it| Some(it.location.as_ref()?.driver_location)) else {
        return;
    };
    for (op, offset) in IR3_PARAMETERS {
        define(before, op, &format!("yield @load_ubo ({block}, {offset})"));
    }
}

/// An Adreno gives a buffer's size in units of two or four bytes, and the pass shifts that.
pub fn count_bytes(after: &mut Shader) {
    let is_shift = |instr: &Instr| match instr.srcs[..] {
        [size, count] if instr.alu_op() == Some(AluOp::Ishl) => {
            after[size.value].intrinsic_op() == Some(IntrinsicOp::GetSsboSize)
                && matches!(after[count.value].constant(), Some(1 | 2))
        }
        _ => false,
    };
    let shifts: Vec<_> = after.code().filter(|(_, it)| is_shift(it)).map(|(id, _)| id).collect();
    shifts.into_iter().for_each(|id| pass_on_first_operand(&mut after[id]));
}

/// An Adreno rounds the layer of a lookup down, and the pass adds a half to it.
pub fn round_layers(before: &Shader, after: &mut Shader) {
    for [old, new] in anchors([before, after]).unwrap_or_default() {
        let halves = added_halves(after, new);
        if halves.len() == added_halves(before, old).len() + 1 {
            pass_on_first_operand(&mut after[halves[0]]);
        }
    }
}

/// The instructions that add a half to a lookup's last coordinate, from the last to the first.
fn added_halves(shader: &Shader, lookup: InstrId) -> Vec<InstrId> {
    let Kind::Tex(tex) = &shader[lookup].kind else { return Vec::new() };
    let mut operands = tex.roles.iter().zip(&shader[lookup].srcs);
    let coordinates = operands.find(|(role, _)| **role == TexRole::Coord).map(|(_, &src)| src);
    let last = coordinates.map(|it| it.channel(shader.shape_of(it).components.saturating_sub(1)));
    let sum_in = |src: Src| {
        let id = shader.origin(src).value;
        let half = shader[shader[id].srcs.get(1)?.value].constant();
        let is_half = half == Some(float_bits(0.5, shader[id].shape().bits));
        (shader[id].alu_op() == Some(AluOp::Fadd) && is_half).then_some(id)
    };
    std::iter::successors(last.and_then(sum_in), |&sum| sum_in(shader[sum].srcs[0])).collect()
}

fn pass_on_first_operand(instr: &mut Instr) {
    instr.become_copy_of(instr.srcs[0]);
}

/// Older Adrenos do not have the push constants at the start of the constant file.
pub fn has_shifted_constants(shader: &Shader) -> bool {
    let mut loads = shader.code().filter(|(_, instr)| instr.name() == "load_const_ir3");
    loads.any(|(_, load)| load.indices().number(Index::Base) != 0)
}

pub fn read_local_id(sides: [&mut Rc<Shader>; 2]) {
    let [old, new] = [&sides[0], &sides[1]].map(|side| {
        let loads = side.code().filter(|(_, instr)| instr.name() == "load_vector_arg_amd");
        loads.map(|(_, load)| load.indices().number(Index::Base)).collect::<BTreeSet<_>>()
    });
    if sides[0].header.stage() == Some(Stage::Compute) && old.len() == 1 && old == new {
        sides.into_iter().for_each(|side| _ = expand_own(side, LOCAL_ID_AS_ARGUMENT));
    }
}

/// v3dv reads the push constants as uniforms, and counts bytes.
pub fn read_push_constants(after: &mut Rc<Shader>) {
    let expansion = "expand %value = @load_uniform (%offset) (base=$base, range=$range) {
        yield @load_push_constant (%offset) (base=$base, range=$range)
    }";
    _ = expand_own(after, expansion);
}

pub fn widen_scratch(shader: &mut Rc<Shader>) {
    if let Some(size) = shader.header.nonzero("scratch") {
        let size = size.saturating_mul(V3D_LANES).try_into().unwrap_or(u32::MAX);
        Rc::make_mut(shader).header.set_total("scratch", size);
    }
}

/// V3D gathers texels in an order of its own, and `nir_lower_tex` adds a move that puts them right.
pub fn restore_gather_order(after: &mut Shader, before: &Shader) {
    let reorderings = |shader: &Shader| -> Vec<InstrId> {
        let reorders = |instr: &Instr| match instr.srcs[..] {
            [src] if instr.alu_op() == Some(AluOp::Mov) => {
                shader[src.value].name() == "tg4"
                    && Some(src.swizzle) == Swizzle::from_letters("zwyx")
            }
            _ => false,
        };
        shader.code().filter(|(_, instr)| reorders(instr)).map(|(id, _)| id).collect()
    };
    // The pass runs more than once, and an earlier run may have done it.
    if reorderings(before).is_empty() {
        for id in reorderings(after) {
            after[id].srcs[0].swizzle = Swizzle::default();
        }
    }
}

/// The accesses to images whose channels have fewer than 32 bits, each with the number of channels.
pub fn narrow_texels(shader: &Shader) -> impl Iterator<Item = (InstrId, u8)> {
    let images =
        shader.code().filter(|(_, it)| matches!(it.class(), Some((_, Addressing::Image(_)))));
    images.filter_map(|(id, access)| Some((id, narrow_channels(format_of(shader, access)?)?)))
}

/// Once a V3D shader packs its texels itself, a store writes words, which no format must round.
pub fn keep_packed_texels(sides: [&mut Rc<Shader>; 2]) {
    let packs = |shader: &Shader| {
        narrow_texels(shader).any(|(id, channels)| {
            let store = Some(&shader[id]).filter(|access| !access.has_value());
            store.and_then(|store| store.srcs.get(3)).is_some_and(|&texel| {
                let op = shader[shader.origin(texel).value].alu_op();
                shader.shape_of(texel).components < channels
                    || op.is_some_and(|op| op.info().result.base == BaseType::Uint)
            })
        })
    };
    if !sides.iter().any(|side| packs(side)) {
        return;
    }
    for side in sides {
        for (id, _) in narrow_texels(side).collect::<Vec<_>>() {
            if let Kind::Intrinsic(op, indices) = &mut Rc::make_mut(side)[id].kind {
                let others = op.info().indices.iter().filter(|&&index| index != Index::Format);
                *indices = indices.only(&others.copied().collect::<Vec<_>>());
            }
        }
    }
}
