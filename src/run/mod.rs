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

pub use check::{Check, Checker, Counterexample, Fault, Verdict, lanes_agree};
pub use inputs::{Data, Element, Extent, Inputs, InputsError, Key, Launch, Name, Space};
pub use outcome::{End, Event, Incident, Outcome, Touch};
pub use pair::{Pair, Runs};
pub use printf::{PrintfBuffer, PrintfPart, PrintfRecord};
pub use results::Listing;
