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
