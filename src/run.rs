//! The checker. It runs a shader before and after each pass, and compares the results.

pub use crate::check::{Check, Checker, Counterexample, Verdict};
pub use crate::interp::{Inputs, InputsError};
