//! Facts about a shader's code. Each is one type, which is worked out once and lent to whoever needs it.

mod allocation;
mod constants;
mod divergence;
mod homes;
mod live_ranges;
mod liveness;
mod offsets;
mod phi_sites;
mod structure;
mod variables;

pub use allocation::Allocation;
pub use constants::{Constants, Level, Task};
pub use divergence::{Divergence, Fact, Nature, Reason};
pub use homes::Homes;
pub use live_ranges::{LiveRanges, Stretch, peak_live_values};
pub use liveness::Liveness;
pub(crate) use offsets::OffsetSum;
pub use phi_sites::{PhiSites, Visit};
pub use structure::{BasicBlock, Construct, Structure};
pub use variables::{accessed_local, variables_of_values};
