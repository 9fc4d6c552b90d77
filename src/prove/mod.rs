//! Proofs. The rules of `semantics/` are run on circuits in place of numbers, and a SAT solver is asked for
//! inputs on which two circuits differ.
//!
//! | File | Job |
//! | --- | --- |
//! | `circuit`, `word`, `ieee`, `real` | Gates, integers of gates, and IEEE floats of those |
//! | `simulate`, `solver`, `smt` | Look for inputs that make a gate true, or hand that question on |
//! | `claim`, `rule`, `witness` | What a rewrite rule claims, its verdict, and its counterexample |

mod circuit;
mod claim;
mod ieee;
mod real;
mod rule;
mod simulate;
mod smt;
mod solver;
mod witness;
mod word;

pub use circuit::Circuit;
pub use real::Real;
pub(crate) use rule::at_sizes;
pub use rule::{Effort, Judgement, Skip, Standing, judge, to_smt};
pub use simulate::Model;
pub use smt::smt_assertion;
pub use solver::{Solution, decide, is_hopeless};
pub use witness::Witness;
pub use word::Word;
