//! Shader source. SPIR-V is the one door to NIR: GLSL and HLSL reach it through glslang, and WGSL through naga.
//!
//! Only the feature `source` can compile. Without it, this recognises source and reads what was compiled
//! elsewhere.
//!
//! - The front end builds IR, and hands on its printed text with a source line for each line of it. So one
//!   worker compiles for all the others, what is shown always reads back, and all that names a place in the
//!   input works on source too.
//! - A choice of language or stage is a comment in the text, and an included file is appended to it. So no
//!   stored format has a field for either.
//! - The caller compiles in a child process or a worker, because glslang and naga cannot be stopped from
//!   within.

mod compiled;
mod language;

pub use compiled::{Compiled, Message, SourceLines, TakenAs, Translation};
pub use language::{DIALECTS, Language, TOKEN_RULES, directive, with_directive};

#[cfg(feature = "source")]
mod assembly;
#[cfg(feature = "source")]
mod braces;
#[cfg(feature = "source")]
mod built;
#[cfg(feature = "source")]
mod compile;
#[cfg(feature = "source")]
mod files;
#[cfg(feature = "source")]
mod foreign;
#[cfg(feature = "source")]
mod glsl;
#[cfg(feature = "source")]
mod glslang;
#[cfg(feature = "source")]
mod listing;
#[cfg(feature = "source")]
mod spirv;
#[cfg(feature = "source")]
mod tokens;
#[cfg(feature = "source")]
mod wgsl;

#[cfg(feature = "source")]
pub use {
    compile::compile,
    files::{as_named, as_one_source},
    glsl::includes::{included_file_at, with_included_files},
    glslang::{CompilerFailure, GlslangJob, GlslangOutput, Rules, RunGlslang},
    listing::{ListingError, is_spirv, listing},
};
