//! Lines up the two sides of a comparison, so that they see the same memory. A driver renumbers buffers,
//! moves variables and gives structs their layout, and a dump rounds initializers. None of that may show
//! as a difference.

pub mod conventions;
pub mod forwarding;
mod initializers;
mod layouts;
mod moves;
mod offsets;
mod renumbering;
mod styles;
mod surroundings;

pub use moves::Moves;
pub use styles::Styles;
pub use surroundings::program;
