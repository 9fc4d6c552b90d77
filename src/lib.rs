//! nirlab reads NIR, the IR of Mesa's shader compilers, runs lowering passes on it, and shows what
//! changed and why.
//!
//! ```
//! use nirlab::{passes::Pipeline, text};
//!
//! let mut shader = text::read("32 %2 = amul %0, %1").shader;
//! "lower_amul".parse::<Pipeline>()?.run(&mut shader);
//! assert_eq!(text::print(&shader).text, "32    %2 = imul24 %0, %1\n");
//! # Ok::<(), nirlab::passes::PipelineError>(())
//! ```
//!
//! [`ir`] has the shader and the builder that passes are written with, [`text`] reads and prints it,
//! [`passes`] has nirlab's own, and [`run`] checks them. `examples/lower_fsub.rs` writes a pass.

// Each module uses only those above it. The hidden ones serve the page and the command line, and may
// change in any release.

#[doc(hidden)]
pub mod limits;

pub mod ir;

#[doc(hidden)]
pub mod semantics;

#[doc(hidden)]
pub mod analysis;

pub mod text;

#[doc(hidden)]
pub mod source;

#[doc(hidden)]
pub mod rules;

pub mod passes;

#[doc(hidden)]
pub mod diff;

#[doc(hidden)]
pub mod interp;

#[doc(hidden)]
pub mod prove;

#[doc(hidden)]
pub mod check;

pub mod run;

#[doc(hidden)]
pub mod export;

#[doc(hidden)]
pub mod reproducer;

#[doc(hidden)]
pub mod reduce;

#[doc(hidden)]
pub mod playground;

#[doc(hidden)]
pub mod course;

#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub mod wasm;
