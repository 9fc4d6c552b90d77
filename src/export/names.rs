//! From the words of a dump to the constants that Mesa printed them from.

use super::{Cpp, Gap, cpp};

pub type Table = &'static [(&'static str, &'static str)];

pub const MODES: Table = &[
    ("shader_in", "nir_var_shader_in"),
    ("shader_out", "nir_var_shader_out"),
    ("uniform", "nir_var_uniform"),
    ("system", "nir_var_system_value"),
    ("image", "nir_var_image"),
    ("shader_temp", "nir_var_shader_temp"),
    ("function_temp", "nir_var_function_temp"),
    ("ubo", "nir_var_mem_ubo"),
    ("ssbo", "nir_var_mem_ssbo"),
    ("shader_storage", "nir_var_mem_ssbo"),
    ("shared", "nir_var_mem_shared"),
    ("global", "nir_var_mem_global"),
    ("generic", "nir_var_mem_generic"),
    ("constant", "nir_var_mem_constant"),
    ("push_const", "nir_var_mem_push_const"),
    ("task_payload", "nir_var_mem_task_payload"),
    ("shader_call_data", "nir_var_shader_call_data"),
    ("ray_hit_attrib", "nir_var_ray_hit_attrib"),
];

pub const ACCESS: Table = &[
    ("coherent", "ACCESS_COHERENT"),
    ("restrict", "ACCESS_RESTRICT"),
    ("volatile", "ACCESS_VOLATILE"),
    ("readonly", "ACCESS_NON_WRITEABLE"),
    ("writeonly", "ACCESS_NON_READABLE"),
    ("non-uniform", "ACCESS_NON_UNIFORM"),
    ("reorderable", "ACCESS_CAN_REORDER"),
    ("speculatable", "ACCESS_CAN_SPECULATE"),
    ("non-temporal", "ACCESS_NON_TEMPORAL"),
    ("include-helpers", "ACCESS_INCLUDE_HELPERS"),
    ("skip-helpers", "ACCESS_SKIP_HELPERS"),
    ("in-bounds", "ACCESS_IN_BOUNDS"),
    ("keep-scalar", "ACCESS_KEEP_SCALAR"),
    ("atomic", "ACCESS_ATOMIC"),
    ("sparse", "ACCESS_SPARSE"),
    ("smem-amd", "ACCESS_SMEM_AMD"),
    ("is-swizzled-amd", "ACCESS_IS_SWIZZLED_AMD"),
    ("uses-format-amd", "ACCESS_USES_FORMAT_AMD"),
];

pub const DIMENSIONS: Table = &[
    ("1D", "GLSL_SAMPLER_DIM_1D"),
    ("2D", "GLSL_SAMPLER_DIM_2D"),
    ("3D", "GLSL_SAMPLER_DIM_3D"),
    ("Cube", "GLSL_SAMPLER_DIM_CUBE"),
    ("Rect", "GLSL_SAMPLER_DIM_RECT"),
    ("Buf", "GLSL_SAMPLER_DIM_BUF"),
    ("External", "GLSL_SAMPLER_DIM_EXTERNAL"),
    ("2D-MSAA", "GLSL_SAMPLER_DIM_MS"),
    ("Subpass", "GLSL_SAMPLER_DIM_SUBPASS"),
    ("Subpass-MSAA", "GLSL_SAMPLER_DIM_SUBPASS_MS"),
];

pub fn find(table: Table, word: &str) -> Option<&'static str> {
    table.iter().find(|(printed, _)| *printed == word).map(|&(_, constant)| constant)
}

pub fn constant(table: Table, word: &str) -> Cpp {
    find(table, word).map(String::from).ok_or_else(|| unknown(word))
}

/// Flags as in `ubo|ssbo`, as a value of the enum `ty`.
pub fn flags(ty: &str, table: Table, words: &str) -> Cpp {
    let words = words.split('|').filter(|word| !["", "0", "none", "NONE"].contains(word));
    Ok(cpp::flags(ty, &words.map(|word| constant(table, word)).collect::<Result<Vec<_>, _>>()?))
}

/// A constant that a dump prints without its prefix.
pub fn prefixed(prefix: &str, word: &str) -> Cpp {
    let is_name = cpp::is_word(word) && word.parse::<u64>().is_err();
    if is_name { Ok(format!("{prefix}{word}")) } else { Err(unknown(word)) }
}

pub fn image_format(word: &str) -> Cpp {
    prefixed("PIPE_FORMAT_", &word.trim_start_matches("PIPE_FORMAT_").to_ascii_uppercase())
}

/// `VARYING_SLOT_POS`, `3` or `~0`.
pub fn location(word: &str) -> Cpp {
    const KINDS: [&str; 4] = ["VARYING_SLOT_", "VERT_ATTRIB_", "FRAG_RESULT_", "SYSTEM_VALUE_"];
    match word.parse::<u32>() {
        Ok(number) => Ok(number.cast_signed().to_string()),
        _ if word == "~0" => Ok("-1".into()),
        _ if KINDS.iter().any(|kind| word.starts_with(kind)) => prefixed("", word),
        _ => Err(unknown(word)),
    }
}

pub fn unknown(word: &str) -> Gap {
    Gap::UnknownWord(word.into())
}
