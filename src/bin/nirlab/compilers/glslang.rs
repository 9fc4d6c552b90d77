//! Calls glslang's C interface, with the settings that `glslang/compile.cpp` has for the page. This is
//! nirlab's only `unsafe`: the crate `glslang` has no way to ask for line numbers.
#![allow(unsafe_code)]

use glslang::limits::{DEFAULT_LIMITS, ResourceLimits};
use glslang_sys::*;
use nirlab::ir::Stage;
use std::ffi::{CStr, CString, c_char};
use std::{mem, ptr};

/// Gives the SPIR-V, which is empty after an error, and the log. It frees nothing, since its process is
/// about to end.
pub fn compile(source: &str, stage: Stage) -> (Vec<u32>, String) {
    let Ok(source) = CString::new(source) else {
        return (Vec::new(), "ERROR: the source has a zero byte".into());
    };
    let limits = limits();
    let input = input_for(&source, stage, &limits);
    let options = glslang_shader_options_t::AUTO_MAP_BINDINGS
        | glslang_shader_options_t::AUTO_MAP_LOCATIONS
        | glslang_shader_options_t::VULKAN_RULES_RELAXED;
    // SAFETY: `source`, `limits` and `input` outlive every call. The shader and the program come from glslang and
    // are never freed, and the calls are in the order that its interface documents.
    unsafe {
        glslang_initialize_process();
        let shader = glslang_shader_create(&input);
        glslang_shader_set_options(shader, options.0);
        // Parsing preprocesses too. A separate run of the preprocessor could read files.
        glslang_shader_set_preprocessed_code(shader, source.as_ptr());
        let is_parsed = glslang_shader_parse(shader, &input) != 0;
        let mut log = text(glslang_shader_get_info_log(shader));
        if !is_parsed {
            return (Vec::new(), log);
        }

        let program = glslang_program_create();
        glslang_program_add_shader(program, shader);
        let is_linked = glslang_program_link(program, input.messages.0) != 0
            && glslang_program_map_io(program) != 0;
        log += &text(glslang_program_get_info_log(program));
        if !is_linked {
            return (Vec::new(), log);
        }

        let mut with_lines = glslang_spv_options_t { generate_debug_info: true, ..mem::zeroed() };
        glslang_program_SPIRV_generate_with_options(program, input.stage, &mut with_lines);
        let mut words = vec![0; glslang_program_SPIRV_get_size(program)];
        glslang_program_SPIRV_get(program, words.as_mut_ptr());
        (words, log + &text(glslang_program_SPIRV_get_messages(program)))
    }
}

/// The values of `gl_MaxDrawBuffers` and the like. The crate has five that are not glslang's own.
fn limits() -> ResourceLimits {
    let mut limits = DEFAULT_LIMITS;
    limits.set_max_geometry_uniform_components(1024);
    limits.set_max_geometry_varying_components(64);
    limits.set_max_tess_control_output_components(128);
    limits.set_max_tess_control_texture_image_units(16);
    limits.set_max_tess_patch_components(120);
    limits
}

fn input_for(source: &CStr, stage: Stage, limits: &ResourceLimits) -> glslang_input_t {
    glslang_input_t {
        language: glslang_source_t::GLSL,
        // SAFETY: both have the same fourteen stages, in the same order.
        stage: unsafe { mem::transmute::<i32, glslang_stage_t>(stage as i32) },
        client: glslang_client_t::Vulkan,
        client_version: glslang_target_client_version_t::Vulkan1_2,
        target_language: glslang_target_language_t::SPIRV,
        target_language_version: glslang_target_language_version_t::SPIRV1_5,
        code: source.as_ptr(),
        default_version: 100,
        default_profile: glslang_profile_t::None,
        force_default_version_and_profile: 0,
        forward_compatible: 0,
        messages: glslang_messages_t::SPV_RULES | glslang_messages_t::VULKAN_RULES,
        // `ResourceLimits` is a transparent wrapper of what glslang reads here.
        resource: ptr::from_ref(limits).cast(),
        callbacks: glsl_include_callbacks_t {
            include_system: None,
            include_local: None,
            free_include_result: None,
        },
        callbacks_ctx: ptr::null_mut(),
    }
}

/// # Safety
///
/// `start` is null, or the start of a string that ends in a zero.
unsafe fn text(start: *const c_char) -> String {
    match start.is_null() {
        true => String::new(),
        false => unsafe { CStr::from_ptr(start) }.to_string_lossy().into(),
    }
}
