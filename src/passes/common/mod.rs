//! What more than one pass needs.

pub mod copies;
pub mod returns;

/// Why a pass that follows control flow leaves a fragment alone.
pub const FRAGMENT: &str =
    "part of the function is missing; paste all of it, or put it within `impl main { … }`";
