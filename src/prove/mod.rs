//! Proofs. The rules of `semantics/` are run on circuits in place of numbers, and a SAT solver is asked for
//! inputs on which two circuits differ.
//!
//! | File | Job |
//! | --- | --- |
//! | `circuit`, `word`, `ieee`, `real` | Gates, integers of gates, and IEEE floats of those |
//! | `simulate`, `solver`, `smt` | Look for inputs that make a gate true, or hand that question on |
//! | `claim`, `rule`, `witness` | What a rewrite rule claims, its verdict, and its counterexample |
//!
//! - The budget for each size of a rule is 3 million propagations and 2 million gates. After a size has
//!   stayed open, the later ones get less.
//! - A dot product may round once, or as the products and sums that it is lowered to.
//! - An `ffma_weak` may round once or twice. So an exact rule may replace it by either, but neither by it,
//!   and a rule with more than four is skipped.
//!
//! A proof is only as right as its circuits, so `tests/native/theories.rs` has Z3 compare them with its own
//! integers and floats: for all operands at the sizes where Z3 finishes, and on 400 seeded samples at the
//! others.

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
