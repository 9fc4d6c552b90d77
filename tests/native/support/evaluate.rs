//! Evaluates the straight-line scalar code that lowerings emit.

use nirlab::ir::{Shader, float_bits, float_value, sign_extend, truncate};

/// The operands of the last instruction, if the free value is `input` and buffers have `size` bytes.
pub fn last_operands(shader: &Shader, input: u64, size: u64) -> Vec<u64> {
    let mut values = vec![input; shader.instrs.len()];
    let slot = |id: nirlab::ir::InstrId| id.into_raw().into_u32() as usize;
    let mut x = Vec::new();
    for (id, instr) in shader.code() {
        x = instr
            .srcs
            .iter()
            .map(|src| shader[src.value].constant().unwrap_or(values[slot(src.value)]))
            .collect();
        let bits = instr.srcs.first().map_or(0, |src| shader[src.value].shape().bits);
        let float = |index: usize| float_value(x[index], bits);
        let value = match instr.name() {
            "fabs" => truncate(x[0], bits - 1),
            "flt" => (float(0) < float(1)).into(),
            "fneu" => (float(0) != float(1)).into(),
            "fisfinite" => float(0).is_finite().into(),
            "fmul" => float_bits(float(0) * float(1), bits),
            "iand" => x[0] & x[1],
            "ior" => x[0] | x[1],
            "iadd" => x[0].wrapping_add(x[1]),
            "ishl" => x[0] << x[1],
            "ushr" => x[0] >> x[1],
            "uge" => (x[0] >= x[1]).into(),
            "ult" => (x[0] < x[1]).into(),
            "bcsel" => x[if x[0] == 1 { 1 } else { 2 }],
            "i2i32" => sign_extend(x[0], bits) as u64,
            "unpack_64_2x32_split_x" => x[0],
            "unpack_64_2x32_split_y" => x[0] >> 32,
            "pack_64_2x32_split" => x[0] | x[1] << 32,
            "get_ssbo_size" => size,
            other if instr.alu().is_some() => panic!("no meaning for {other}"),
            _ => input,
        };
        values[slot(id)] = truncate(value, instr.shape().bits);
    }
    x
}
