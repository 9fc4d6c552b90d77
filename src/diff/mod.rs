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
mod plain;
mod sequence;
mod side;
mod stretches;
mod structural;

pub use changes::{Change, Changes, Counts};
pub(crate) use declarations::EarlierDeclarations;
pub use lines::LineDiff;
pub use matching::Matching;
pub use side::DiffSide;
pub use stretches::Stretch;
