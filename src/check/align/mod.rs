//! Lines up the two sides of a comparison, so that they see the same memory. A driver renumbers buffers,
//! moves variables and gives structs their layout, and a dump rounds initializers. None of that may show
//! as a difference. What cannot be paired is listed: by `fields/` and `unpaired` before any run, and by
//! `strangers` after one.
//!
//! I/O is followed by location, uniforms into UBO 0, and `FRAG_RESULT_COLOR` into `DATA0`. The window's y
//! transform is tried both ways up. A guessed layout is learnt from the other side, unless its members would
//! then overlap or leave a gap. A kernel whose size is not yet known runs only its first workgroup.

mod conventions;
pub mod fields;
pub mod forwarding;
mod given;
mod initializers;
mod layouts;
mod moves;
mod pair;
mod renumbering;
mod strangers;
mod styles;
mod surroundings;
mod unpaired;
mod varyings;

pub use pair::{Drawing, Pair, Runs};
pub use unpaired::pair_results;
