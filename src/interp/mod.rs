//! The interpreter.
//!
//! A shader is compiled to a `Program`, in which every name has been looked up. The `machine` runs it
//! in lock step, and draws on a `Feed` for whatever it reads. The feed makes up what the inputs lack, at the moment
//! it is first read, and writes it down. So nothing has to work out in advance what a shader needs,
//! and a huge buffer costs only what is touched.

pub(crate) mod conventions;
pub(crate) mod inputs;
pub(crate) mod machine;
pub(crate) mod memory;
pub(crate) mod moves;
pub(crate) mod noise;
mod outcome;
mod pair;
mod pointer;
mod printf;
pub(crate) mod program;
mod results;

pub use inputs::{Inputs, InputsError, Space};
pub use machine::{Area, Pixel};
pub use outcome::{End, Outcome};
pub use pair::{Drawing, Pair};

pub(crate) use {
    inputs::{Data, Element, Extent, Key, Launch, Name},
    outcome::{Event, Incident, MemoryAccess, Race, StandIn},
    pair::Runs,
    pointer::Target,
    printf::PrintfBuffer,
    results::Listing,
};
