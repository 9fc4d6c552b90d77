//! What changed between two shaders.
//!
//! A [`Matching`] says which instruction is which. After a pass that is known from the ids; for two
//! separate dumps it is worked out from their structure. Everything else follows from the matching.

mod changes;
mod declarations;
mod hashes;
mod highlights;
mod lines;
mod matching;
mod sequence;
mod stretches;
mod structural;

pub use changes::{Change, Changes, Counts};
pub(crate) use declarations::EarlierDeclarations;
pub use lines::{DiffSide, LineDiff};
pub use matching::Matching;
