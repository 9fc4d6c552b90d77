//! The interpreter. It runs one shader, and knows no pass and no second shader.
//!
//! A shader is decoded once into a `Program`. The `machine` runs that, and gets all that it reads from a
//! `Feed`. The feed makes up what the inputs lack when it is first read, and writes it down. So nothing
//! has to work out in advance what a shader needs, and a huge buffer costs only what is touched.
//!
//! A *lane* is one invocation of a subgroup, and a *component* is one number of a vector.

pub(crate) mod conventions;
pub(crate) mod doubts;
mod error;
pub(crate) mod inputs;
pub(crate) mod machine;
pub(crate) mod memory;
mod names;
pub(crate) mod noise;
mod outcome;
mod pointer;
pub(crate) mod printf;
pub(crate) mod program;
mod results;

pub use inputs::{Inputs, InputsError};
pub use machine::{Area, Pixel};
pub use names::Space;
pub use outcome::{End, Outcome};

pub(crate) use {
    error::CannotRun,
    inputs::{Data, Element, ImageExtent, Launch},
    names::{Key, Name},
    outcome::{Event, Incident, MemoryAccess, Race, StandIn},
    pointer::Target,
    printf::PrintfBuffer,
    results::Readout,
};
