//! What more than one pass needs.

pub mod copies;
pub mod division;
pub mod motion;
pub mod registers;
pub mod returns;

use crate::ir::{Editor, Instr, Shader};

/// Why a pass that follows control flow leaves a fragment alone.
pub const FRAGMENT: &str =
    "part of the function is missing; paste all of it, or put it within `impl main { … }`";

/// Whether the function is a fragment. If so, the first thing that the pass looks for gets a warning.
pub fn refuses_fragment(editor: &mut Editor, is_wanted: fn(&Instr) -> bool) -> bool {
    if !editor.body().is_fragment {
        return false;
    }
    let first = editor.body().nodes().find(|&id| is_wanted(&editor.shader[id]));
    if let Some(id) = first {
        editor.leave(id, FRAGMENT);
    }
    true
}

/// Whether any instruction, `if` or loop passes the test.
pub fn has_any(shader: &Shader, test: fn(&Instr) -> bool) -> bool {
    shader.bodies().flat_map(|body| body.nodes()).any(|id| test(&shader[id]))
}
