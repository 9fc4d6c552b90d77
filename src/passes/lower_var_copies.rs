//! A front end copies whole arrays, matrices and structs with one instruction. Later passes know only
//! loads and stores of scalars and vectors:
//!
//! ```text
//! @copy_deref (&a, &b)    becomes    @store_deref (&a[0], @load_deref (&b[0]))
//!                                    @store_deref (&a[1], @load_deref (&b[1]))
//! ```
//! `lower_vars_to_ssa` does the same for the variables that it removes, so the work is in
//! `common/copies.rs`.
//!
//! A struct needs a `decl_struct`, unless no struct leaves the shader whole, since then only the members that
//! the code names matter. A copy of an unsized array stays.

use super::common::copies::{self, Copies};
use super::{Options, Pass, Promise};
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "lower_var_copies",
    summary: "Splits each copy of a variable into loads and stores of its scalars and vectors.",
    looks_for: "@copy_deref",
    options: &[],
    applies: |shader| shader.code().any(|(_, instr)| copies::operands(instr).is_some()),
    run,
    promise: |_| Promise::SameBits,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    if (PASS.applies)(shader) {
        let mut copies = Copies::of(shader);
        rewrite(shader, journal, |b| copies.split(b));
    }
}
