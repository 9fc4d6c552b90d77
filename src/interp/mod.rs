//! The interpreter. It runs one shader, and knows no pass and no second shader.
//!
//! A shader is decoded once into a `Program`. The `machine` runs that, and gets all that it reads from a
//! `Feed`. The feed makes up what the inputs lack when it is first read, and writes it down. So nothing
//! has to work out in advance what a shader needs, and a huge buffer costs only what is touched.
//!
//! A *lane* is one invocation of a subgroup, and a *component* is one number of a vector.
//!
//! - A run counts its steps and its memory by fixed estimates, so it meets a limit at the same step on every
//!   machine.
//! - Undefined values are tracked for each component and byte. They vanish in `0 & x`, `~0 | x`, a product
//!   with an integer 0, and the other arm of a `bcsel`. A branch on one takes the else arm.
//! - A race is two invocations that reach one place, one of them writing, with no release and acquire between
//!   them, whatever the order of this run.
//! - A fragment shader with derivatives runs as a quad. `demote` leaves a helper and `terminate` does not. A
//!   pixel has one sample, at its centre. The invocations of a tessellation patch run together.
//! - In a whole shader, temporaries and shared memory start undefined.
//! - Lowered I/O reaches the variable at its `base`, or at its `io location` where Mesa has renumbered `base`
//!   alone. An unlowered printf writes the record that `lower_printf` promises. So one comparison of memory
//!   serves every promise.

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
