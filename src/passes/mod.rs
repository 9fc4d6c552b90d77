//! The passes, a file each, and the registry that everything else learns about them from.

mod lower_amul;
mod lower_frexp;
mod lower_io;
mod lower_printf;
mod lower_robust_buffer_access;
mod lower_robust_image_access;
mod opt_dce;
mod options;
mod pipeline;
mod promise;

pub use options::{Options, PassOption, Value};
pub use pipeline::{Pipeline, PipelineError, Step};

pub use promise::Promise;

use crate::ir::{Journal, Shader};

/// Every pass, in an order in which they work well together.
pub static PASSES: &[&Pass] = &[
    &lower_printf::PASS,
    &lower_io::PASS,
    &lower_frexp::PASS,
    &lower_amul::PASS,
    &lower_robust_buffer_access::PASS,
    &lower_robust_image_access::PASS,
    &opt_dce::PASS,
];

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
