//! Facts about a shader's code. Each is one type, which is worked out once and lent to whoever needs it.

mod divergence;
mod homes;
mod liveness;
mod offsets;
mod pressure;
mod structure;
mod variables;

pub use divergence::{Divergence, Fact, Nature, Reason};
pub use homes::Homes;
pub use liveness::Liveness;
pub(crate) use offsets::OffsetSum;
pub use pressure::peak_live_values;
pub use structure::{BasicBlock, Construct, Structure};
pub use variables::{accessed_local, variables_of_values};
