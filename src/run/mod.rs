//! The interpreter, and the checker on top of it.
//!
//! A shader is compiled to a `Program`, in which every name has been looked up. The `machine` runs it
//! and draws on a `Feed` for whatever it reads. The feed makes up what the inputs lack, at the moment
//! it is first read, and writes it down. So nothing has to work out in advance what a shader needs,
//! and a huge buffer costs only what is touched.

mod check;
mod conventions;
mod inputs;
mod machine;
mod outcome;
mod pair;
mod printf;
mod program;
mod results;

pub use check::{Check, Checker, Counterexample, Verdict};
pub use inputs::{Inputs, InputsError};

// For the command line and the tests.
#[doc(hidden)]
pub use {
    check::Fault,
    inputs::Space,
    outcome::{End, Outcome},
    pair::Pair,
};

pub(crate) use {
    check::lanes_agree,
    inputs::{Data, Element, Extent, Key, Launch, Name},
    outcome::{Event, Incident, Touch},
    pair::Runs,
    printf::PrintfBuffer,
    results::Listing,
};
