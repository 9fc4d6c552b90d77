//! The passes, a file each, and the registry that everything else learns about them from.

mod apply_rules;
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
mod opt_sink;
mod options;
mod pipeline;
mod presets;
mod promise;
mod remove_dead_variables;
mod scanner;

pub use error::StepError;
pub use options::{Options, PassOption, Value};
pub use pipeline::{Pipeline, Step};

pub use promise::Promise;
pub use scanner::PipelineError;

// For the command line and the tests.
#[doc(hidden)]
pub use {
    opt_algebraic::RULES as ALGEBRAIC_RULES,
    presets::{PRESETS, Preset},
};

use crate::ir::{Journal, Shader};

/// Every pass, in an order in which they work well together.
pub static PASSES: &[&Pass] = &[
    &lower_variable_initializers::PASS,
    &lower_returns::PASS,
    &inline_functions::PASS,
    &lower_var_copies::PASS,
    &lower_printf::PASS,
    &lower_vars_to_ssa::PASS,
    &lower_system_values::PASS,
    &lower_explicit_io::PASS,
    &lower_io::PASS,
    &lower_frexp::PASS,
    &lower_amul::PASS,
    &lower_robust_buffer_access::PASS,
    &lower_robust_image_access::PASS,
    &lower_alu_to_scalar::PASS,
    &opt_loop_unroll::PASS,
    &opt_peephole_select::PASS,
    &opt_licm::PASS,
    &opt_idiv_const::PASS,
    &lower_int64::PASS,
    &lower_idiv::PASS,
    &apply_rules::PASS,
    &opt_copy_prop::PASS,
    &opt_remove_phis::PASS,
    &opt_constant_folding::PASS,
    &opt_algebraic::PASS,
    &opt_dead_cf::PASS,
    &opt_cse::PASS,
    &opt_dce::PASS,
    &remove_dead_variables::PASS,
    &cleanup::PASS,
    &opt_sink::PASS,
    &divergence_analysis::PASS,
    &convert_from_ssa::PASS,
];

/// How passes are listed, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Group {
    /// The six that follow an algorithm as Mesa published it, holes included.
    Published,
    Lowerings,
    Optimizations,
    CleanUp,
    BackEnd,
    Own,
}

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

impl Pass {
    #[doc(hidden)]
    pub fn group(&self) -> Group {
        match self.name {
            "lower_printf"
            | "lower_io"
            | "lower_frexp"
            | "lower_amul"
            | "lower_robust_buffer_access"
            | "lower_robust_image_access" => Group::Published,
            "opt_loop_unroll"
            | "opt_peephole_select"
            | "opt_licm"
            | "opt_sink"
            | "opt_idiv_const" => Group::Optimizations,
            "divergence_analysis" | "convert_from_ssa" => Group::BackEnd,
            "apply_rules" => Group::Own,
            name if name.starts_with("lower_") || name == "inline_functions" => Group::Lowerings,
            _ => Group::CleanUp,
        }
    }
}

impl Group {
    pub const ALL: [Self; 6] = [
        Self::Published,
        Self::Lowerings,
        Self::Optimizations,
        Self::CleanUp,
        Self::BackEnd,
        Self::Own,
    ];

    pub fn passes(self) -> impl Iterator<Item = &'static Pass> {
        PASSES.iter().copied().filter(move |pass| pass.group() == self)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Published => "The six lowerings",
            Self::Lowerings => "More lowerings",
            Self::Optimizations => "Optimizations",
            Self::CleanUp => "Clean-up",
            Self::BackEnd => "Toward the machine",
            Self::Own => "Your own",
        }
    }
}
