//! Facts about a shader's code. Each is one type, which is worked out once and lent to whoever needs it.

mod divergence;
mod homes;
mod liveness;
mod structure;

pub use divergence::{Divergence, Fact, Nature, Reason};
pub use homes::Homes;
pub use liveness::Liveness;
pub use structure::{BasicBlock, Construct, Structure};
