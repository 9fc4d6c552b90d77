//! What more than one pass needs.

pub mod copies;
pub mod dominators;

use super::Options;
use crate::ir::{Journal, Shader};

/// For a pass that learns whether it applies only by doing its work.
pub fn changes(shader: &Shader, run: fn(&mut Shader, &Options, &mut Journal)) -> bool {
    let mut journal = Journal::default();
    run(&mut shader.clone(), &Options { values: Vec::new() }, &mut journal);
    journal.has_changes()
}

/// Why a pass that follows control flow leaves a fragment alone.
pub const FRAGMENT: &str =
    "part of the function is missing; paste all of it, or put it within `impl main { … }`";
