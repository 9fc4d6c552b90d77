//! Code that is inlined cannot return, since that would end its caller. So each function gets one exit:
//!
//! ```text
//! A; if %c { return }; B    becomes    loop { A; if %c { break }; B; break }
//! ```
//! A return within a loop also sets a flag, which breaks again after that loop. `inline_functions` does the
//! same for the functions that it inlines, so the work is in `common/returns.rs`.

use super::common::returns::{self, is_return};
use super::{Options, Pass, Promise};
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "lower_returns",
    summary: "Gives each function one exit, at its end.",
    looks_for: "return",
    options: &[],
    applies: |shader| shader.code().any(|(_, instr)| is_return(instr)),
    run,
    promise: |_| Promise::SameBits,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let mut extent = Extent::of(shader);
    for function in 0..shader.functions.len() {
        returns::lower(shader, journal, function, &mut extent);
    }
}
