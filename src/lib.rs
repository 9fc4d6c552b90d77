//! nirlab reads NIR, the IR of Mesa's shader compilers, runs lowering passes on it, and shows what
//! changed and why.
//!
//! ```
//! use nirlab::{passes::Pipeline, text};
//!
//! let mut shader = text::read("32 %2 = amul %0, %1").shader;
//! for step in "lower_amul".parse::<Pipeline>()?.0 {
//!     step.run(&mut shader);
//! }
//! assert_eq!(text::print(&shader).text, "32    %2 = imul24 %0, %1\n");
//! # Ok::<(), nirlab::passes::PipelineError>(())
//! ```
//!
//! Each module below uses only those above it.

pub mod limits;

pub mod ir;

pub mod text;

pub mod passes;

pub mod diff;

pub mod run;

pub mod reproducer;

pub mod reduce;

pub mod playground;

#[cfg(target_arch = "wasm32")]
pub mod wasm;
