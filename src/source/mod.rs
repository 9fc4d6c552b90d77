//! Shader source. SPIR-V is the one door to NIR: GLSL reaches it through glslang, and WGSL through naga.
//!
//! Only the feature `source` can compile. Without it, this recognises source and reads what was compiled
//! elsewhere.

mod compiled;
mod language;

pub use compiled::{Compiled, Message, SourceLines, Translation};
pub use language::{Language, TOKEN_RULES, directive, with_directive};

#[cfg(feature = "source")]
mod compile;
#[cfg(feature = "source")]
mod glsl;
#[cfg(feature = "source")]
mod listing;
#[cfg(feature = "source")]
mod spirv;
#[cfg(feature = "source")]
mod tokens;
#[cfg(feature = "source")]
mod tool;
#[cfg(feature = "source")]
mod wgsl;

#[cfg(feature = "source")]
pub use {
    compile::{as_named, compile},
    listing::{ListingError, is_spirv, listing},
    tool::{RunTool, Tool, ToolFailure, ToolOutput},
    wgsl::run_naga,
};
