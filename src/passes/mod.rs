//! The passes, a file each, and the registry that everything else learns about them from.

mod allocate_registers;
mod apply_rules;
mod chores;
mod cleanup;
mod common;
mod convert_from_ssa;
mod divergence_analysis;
mod error;
mod in_mesa;
mod inline_functions;
mod lower_alu_to_scalar;
mod lower_amul;
mod lower_explicit_io;
mod lower_frexp;
mod lower_idiv;
mod lower_int64;
mod lower_io;
mod lower_printf;
mod lower_returns;
mod lower_robust_buffer_access;
mod lower_robust_image_access;
mod lower_system_values;
mod lower_var_copies;
mod lower_variable_initializers;
mod lower_vars_to_ssa;
mod opt_algebraic;
mod opt_constant_folding;
mod opt_copy_prop;
mod opt_cse;
mod opt_dce;
mod opt_dead_cf;
mod opt_idiv_const;
mod opt_licm;
mod opt_loop_unroll;
mod opt_peephole_select;
mod opt_remove_phis;
mod opt_sccp;
mod opt_sink;
mod options;
mod pipeline;
mod presets;
mod promise;
mod published;
mod quoted;
mod registry;
mod remove_dead_variables;
mod scanner;

pub use error::StepError;
pub use options::{Options, PassOption, Value};
pub use pipeline::{Pipeline, Step};
pub use promise::Promise;
pub use registry::PASSES;
pub use scanner::PipelineError;

// For the command line, the benchmarks and the tests.
#[doc(hidden)]
pub use {
    opt_algebraic::RULES as ALGEBRAIC_RULES,
    presets::{PRESETS, Preset},
    registry::Group,
};

pub(crate) use chores::Chore;
pub(crate) use in_mesa::{MesaCall, TypeSize};
pub(crate) use published::{PUBLISHED_EXAMPLE, respell_as_published};
pub(crate) use registry::{CONSTANTS_PASS, RULES_OPTION, RULES_PASS};

use crate::ir::{Journal, Shader};

#[derive(Debug)]
pub struct Pass {
    pub name: &'static str,
    /// One sentence on what it does.
    pub summary: &'static str,
    /// Completes "Found no …", for when it has nothing to do.
    pub looks_for: &'static str,
    pub options: &'static [PassOption],
    /// Whether the shader has what it looks for.
    pub applies: fn(&Shader) -> bool,
    pub run: fn(&mut Shader, &Options, &mut Journal),
    pub promise: fn(&Options) -> Promise,
}
