//! Says what one run of both sides shows, and what all runs come to. Only this folder words a verdict.
//!
//! | File | Job |
//! | --- | --- |
//! | `ruling`, `hearing` | What a trial comes to, and its state on the way |
//! | `trial` | Runs both sides, and decides from the original whether the run counts |
//! | `compare` | Lists the results that differ |
//! | `doubts`, `rounding` | Find what each of those rests on, and how far it may be off |
//! | `explain` | Makes a ruling of that |
//! | `guards` | What the robust passes promise |
//! | `tally`, `verdict` | Fold the rulings into a finding |
//!
//! - A run is discarded if the original branches on an undefined value, stores out of bounds, breaks a
//!   promise in a store, writes only undefined values, or runs out of steps or memory. The same in the result
//!   alone is a fault.
//! - So is a run in which the original loads out of bounds, if only the result marks accesses `in-bounds`, or
//!   if a driver's step adds `if`s. Under a robust pass, so is one that loads from an undefined address.
//! - The original allows every choice that a GPU has, and the result makes one, so a shader always passes
//!   against itself. Copied bits must agree exactly even if they are a NaN, because they may be integers.
//! - An `amul` overflows if its product does not fit, or needs over 24 bits and leads to no offset of 2²³ or
//!   more.
//! - Shared and local memory are no results, except shared memory in a fragment of a dump. Two fragments must
//!   end in the same values.
//! - Doubt is followed only in a second run, once results differ, so a check that finds nothing pays nothing
//!   for it.
//! - Only the original is shaken to bound rounding, up to 100 times, as in Vignes's CESTAC method. A fault in
//!   the result could otherwise widen its own bound. A result is also rounding if it rests on a NaN, an
//!   infinity or a denormal that the code does not preserve. The verdict is "cannot tell" if that happens in
//!   over a quarter of the runs, or if the original amplifies errors so far that a fault would look the same.

mod compare;
mod doubts;
mod explain;
mod guards;
mod hearing;
mod rounding;
mod ruling;
mod tally;
mod trial;
mod verdict;

pub use compare::{Spot, components_agree};
pub use ruling::{Care, Difference, Fault, Mark, Ruling, Trial};
pub use tally::{Conclusion, Inspection, Tally};
pub use verdict::{Counterexample, Finding, Verdict};
