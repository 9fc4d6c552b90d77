//! Calls glslang's C interface, with the settings that `glslang/compile.cpp` has for the page. This is
//! nirlab's only `unsafe`: the crate `glslang` has no way to ask for line numbers.
#![allow(unsafe_code)]

use glslang::limits::{DEFAULT_LIMITS, ResourceLimits};
use glslang_sys::*;
use nirlab::source::{GlslangJob, GlslangOutput, Rules};
use std::ffi::{CStr, CString, c_char, c_void};
use std::{mem, ptr};

pub fn run(job: GlslangJob) -> GlslangOutput {
    let mut output = GlslangOutput::default();
    let Ok(source) = CString::new(job.source) else {
        return GlslangOutput { log: "ERROR: the source has a zero byte".into(), ..output };
    };
    let limits = limits();
    let input = input_for(&source, job, &limits);
    // These only allow them to be missing. nirlab assigns them.
    let mut options =
        glslang_shader_options_t::AUTO_MAP_BINDINGS | glslang_shader_options_t::AUTO_MAP_LOCATIONS;
    if job.rules == Rules::Vulkan {
        options |= glslang_shader_options_t::VULKAN_RULES_RELAXED;
    }
    // SAFETY: `source`, `limits` and `input` outlive every call. The shader comes from glslang and is freed last,
    // and the calls are in the order that its interface documents.
    unsafe {
        glslang_initialize_process();
        let shader = glslang_shader_create(&input);
        glslang_shader_set_options(shader, options.0);
        glslang_shader_set_entry_point(shader, c"main".as_ptr());
        let is_parsed = if job.only_preprocesses {
            glslang_shader_preprocess(shader, &input);
            output.preprocessed = text(glslang_shader_get_preprocessed_code(shader));
            false
        } else {
            glslang_shader_set_preprocessed_code(shader, source.as_ptr());
            glslang_shader_parse(shader, &input) != 0
        };
        output.log = text(glslang_shader_get_info_log(shader));
        if is_parsed {
            generate(shader, &input, &mut output);
        }
        glslang_shader_delete(shader);
    }
    output
}

/// # Safety
///
/// The shader has been parsed from this input.
unsafe fn generate(
    shader: *mut glslang_shader_t,
    input: &glslang_input_t,
    output: &mut GlslangOutput,
) {
    unsafe {
        let program = glslang_program_create();
        glslang_program_add_shader(program, shader);
        let is_linked = glslang_program_link(program, input.messages.0) != 0;
        output.log += &text(glslang_program_get_info_log(program));
        if is_linked {
            let mut with_lines =
                glslang_spv_options_t { generate_debug_info: true, ..mem::zeroed() };
            glslang_program_SPIRV_generate_with_options(program, input.stage, &mut with_lines);
            output.words = vec![0; glslang_program_SPIRV_get_size(program)];
            glslang_program_SPIRV_get(program, output.words.as_mut_ptr());
            output.log += &text(glslang_program_SPIRV_get_messages(program));
        }
        glslang_program_delete(program);
    }
}

/// Without a function for includes, glslang would read files itself.
extern "C" fn no_file(
    _: *mut c_void,
    _: *const c_char,
    _: *const c_char,
    _: usize,
) -> *mut glsl_include_result_t {
    ptr::null_mut()
}

/// The values of `gl_MaxDrawBuffers` and the like. The crate has five that are not glslang's own.
fn limits() -> ResourceLimits {
    let mut limits = DEFAULT_LIMITS;
    limits.set_max_geometry_uniform_components(1024);
    limits.set_max_geometry_varying_components(64);
    limits.set_max_tess_control_output_components(128);
    limits.set_max_tess_control_texture_image_units(16);
    limits.set_max_tess_patch_components(120);
    // glslang's own is 1, the least that OpenGL allows.
    limits.set_max_atomic_counter_bindings(16);
    limits
}

fn input_for(source: &CStr, job: GlslangJob, limits: &ResourceLimits) -> glslang_input_t {
    use {glslang_messages_t as Flags, glslang_target_client_version_t as Version};
    let (language, flags) = match job.rules {
        Rules::Vulkan => (glslang_source_t::GLSL, Flags::VULKAN_RULES),
        Rules::OpenGl => (glslang_source_t::GLSL, Flags::DEFAULT),
        Rules::Hlsl => {
            (glslang_source_t::HLSL, Flags::VULKAN_RULES | Flags::READ_HLSL | Flags::HLSL_OFFSETS)
        }
    };
    let (client, client_version) = match job.rules {
        Rules::OpenGl => (glslang_client_t::OpenGL, Version::OpenGL450),
        _ => (glslang_client_t::Vulkan, Version::Vulkan1_2),
    };
    glslang_input_t {
        language,
        // SAFETY: both have the same fourteen stages, in the same order.
        stage: unsafe { mem::transmute::<i32, glslang_stage_t>(job.stage as i32) },
        client,
        client_version,
        target_language: glslang_target_language_t::SPIRV,
        target_language_version: glslang_target_language_version_t::SPIRV1_5,
        code: source.as_ptr(),
        default_version: 100,
        default_profile: glslang_profile_t::None,
        force_default_version_and_profile: 0,
        forward_compatible: 0,
        messages: Flags::SPV_RULES | flags,
        // `ResourceLimits` is a transparent wrapper of what glslang reads here.
        resource: ptr::from_ref(limits).cast(),
        callbacks: glsl_include_callbacks_t {
            include_system: Some(no_file),
            include_local: Some(no_file),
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
