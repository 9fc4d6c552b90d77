//! Whole pipelines, as drivers order them. In a pipeline's text, a preset's name stands for its passes.

#[derive(Debug)]
pub struct Preset {
    pub name: &'static str,
    pub title: &'static str,
    /// Why the order matters.
    pub why: &'static str,
    pub passes: &'static str,
}

pub static PRESETS: &[Preset] = &[
    Preset {
        name: "from_source",
        title: "A shader from source",
        why: "Inlining comes first, since a variable that is passed to a function must stay in memory. All six lowerings then find what they work on.",
        passes: "lower_returns, inline_functions, lower_var_copies, lower_printf, \
                 lower_vars_to_ssa, lower_system_values, cleanup, lower_vars_to_ssa, lower_explicit_io, lower_io(unit=vec4), \
                 lower_frexp, lower_amul, lower_robust_buffer_access, \
                 lower_robust_image_access, cleanup",
    },
    Preset {
        name: "optimize",
        title: "Optimized scalar code",
        why: "Unrolling makes indices constant, which frees more variables, and turns early returns into ifs that can become bcsels. The one inexact rule is Mesa's too: it may change the sign of a zero.",
        passes: "lower_variable_initializers, lower_returns, inline_functions, lower_var_copies, lower_vars_to_ssa, lower_system_values, cleanup, \
                 lower_vars_to_ssa, opt_loop_unroll, cleanup, lower_vars_to_ssa, lower_alu_to_scalar, cleanup, \
                 apply_rules(rules=\"(('~fadd', a, 0.0), a),\"), opt_peephole_select, lower_alu_to_scalar, opt_licm, cleanup",
    },
    Preset {
        name: "to_machine",
        title: "From source to the machine",
        why: "Division is lowered once its constants are known, and before lower_int64 splits what that makes. Phis and registers come last, since every other pass needs SSA.",
        passes: "lower_variable_initializers, from_source, opt_loop_unroll, cleanup, lower_vars_to_ssa, lower_alu_to_scalar, cleanup, \
                 opt_idiv_const, lower_int64, lower_idiv, opt_peephole_select, lower_alu_to_scalar, opt_licm, cleanup, opt_sink, convert_from_ssa, \
                 allocate_registers",
    },
    Preset {
        name: "opencl_kernel",
        title: "An OpenCL kernel",
        why: "printf goes first: until then its arguments must stay in memory, and it makes derefs that need lowering.",
        passes: "lower_var_copies, lower_printf, lower_vars_to_ssa, lower_system_values, \
            lower_explicit_io, lower_frexp, lower_amul, lower_alu_to_scalar, cleanup",
    },
    Preset {
        name: "graphics_shader",
        title: "A graphics shader",
        why: "Copies are split and indices folded before lower_io, which takes only loads and stores, and puts constant indices into base.",
        passes: "lower_var_copies, lower_vars_to_ssa, lower_system_values, cleanup, \
            lower_explicit_io, lower_io(unit=vec4), lower_amul, lower_alu_to_scalar, cleanup",
    },
    Preset {
        name: "mul24_gpu",
        title: "A GPU with 24-bit multiplies",
        why: "lower_explicit_io makes the amuls, and lower_amul finds their buffers best once cleanup has folded the block indices.",
        passes: "lower_var_copies, lower_vars_to_ssa, lower_system_values, lower_explicit_io, \
            cleanup, lower_amul, lower_alu_to_scalar, cleanup",
    },
    Preset {
        name: "robust_vulkan",
        title: "Robust Vulkan access",
        why: "The guards need the offsets that lower_explicit_io makes, and come after lower_amul so that they check the final product.",
        passes: "lower_var_copies, lower_vars_to_ssa, lower_system_values, lower_explicit_io, \
            lower_amul, lower_robust_buffer_access, \
            lower_robust_image_access, cleanup",
    },
];
