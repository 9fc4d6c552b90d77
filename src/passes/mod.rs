//! The passes, a file each, and the registry that everything else learns about them from.

mod apply_rules;
mod cleanup;
mod common;
mod inline_functions;
mod lower_alu_to_scalar;
mod lower_amul;
mod lower_explicit_io;
mod lower_frexp;
mod lower_io;
mod lower_printf;
mod lower_returns;
mod lower_robust_buffer_access;
mod lower_robust_image_access;
mod lower_system_values;
mod lower_var_copies;
mod lower_vars_to_ssa;
mod opt_algebraic;
mod opt_constant_folding;
mod opt_copy_prop;
mod opt_cse;
mod opt_dce;
mod opt_dead_cf;
mod opt_remove_phis;
mod options;
mod pipeline;
mod presets;
mod promise;
mod remove_dead_variables;
mod scanner;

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
];

/// How passes are listed, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Group {
    /// The six that follow an algorithm as Mesa published it, holes included.
    Published,
    Lowerings,
    CleanUp,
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
        match self.name.strip_prefix("lower_") {
            Some(
                "printf" | "io" | "frexp" | "amul" | "robust_buffer_access" | "robust_image_access",
            ) => Group::Published,
            Some(_) => Group::Lowerings,
            None if self.name == "inline_functions" => Group::Lowerings,
            None if self.name == "apply_rules" => Group::Own,
            None => Group::CleanUp,
        }
    }
}

impl Group {
    pub const ALL: [Self; 4] = [Self::Published, Self::Lowerings, Self::CleanUp, Self::Own];

    pub fn passes(self) -> impl Iterator<Item = &'static Pass> {
        PASSES.iter().copied().filter(move |pass| pass.group() == self)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Published => "The six lowerings",
            Self::Lowerings => "More lowerings",
            Self::CleanUp => "Clean-up",
            Self::Own => "Your own",
        }
    }
}
