//! Facts about one function. Each is worked out once, and lent to whoever needs it.

mod structure;

pub use structure::{BasicBlock, Construct, Structure};
