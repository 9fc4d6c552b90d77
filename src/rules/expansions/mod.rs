//! Lowerings that are written in NIR: an op, and the code that replaces it.
//!
//! ```text
//! expand %negated = ineg %x {
//!     // Two's complement: flip every bit, and add 1.
//!     %flipped = inot %x
//!     yield iadd %flipped, 1
//! }
//! ```
//! `find` cuts expansions out of a text, `read` makes an [`Expansion`] of each, and `flow` checks its control
//! flow. For one instruction, `plan` works out all sizes and numbers, and `build` makes the code. `apply` does
//! that for a whole shader.
//!
//! An index that is not set is 0. A scalar is spread over a vector, and what nothing decides has 32 bits and
//! one component. If an instruction's sizes do not suit its expansion, it stays with a warning. Outside round
//! brackets, `//` starts a comment and not a division.

mod apply;
mod build;
mod expansion;
mod find;
mod flow;
mod formula;
mod indices;
mod ops;
mod pieces;
mod plan;
mod read;
mod set;
mod site;
mod sizes;
mod written;

pub use apply::ExpansionError;
pub use expansion::Expansion;
pub use set::Expansions;
