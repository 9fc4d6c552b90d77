//! The checker. A verdict is a claim, so it denies by default. Every caller takes the same four steps.
//!
//! | Step | Does |
//! | --- | --- |
//! | `align/` | Pairs the inputs, resources and results of two shaders, and lists what it cannot pair |
//! | `search/` | Runs both on the same inputs |
//! | `proof/` | Asks a solver about all inputs |
//! | `judge/` | Says what each run shows, and folds that into one finding |
//!
//! A `Subject` says what is compared, and a `Checker` takes those steps for each of its passes. `blame` makes a
//! subject of each step of a log.

mod align;
mod blame;
mod carry;
mod checker;
mod convergence;
mod drivers;
mod expansions;
mod judge;
mod proof;
mod search;
mod subject;
mod terms;

pub(crate) use align::Runs;
pub use align::fields::{Class, class_of_header_field, class_of_index, class_of_qualifier};
pub use align::{Drawing, Pair};
pub use blame::{Log, StepCheck, Steps};
pub use checker::{Checker, NoSecondSide};
pub(crate) use drivers::definitions::ADVICE;
pub use expansions::judge_entry;
pub use judge::{Counterexample, Fault, Finding, Verdict};
pub(crate) use judge::{Inspection, Mark, Spot, components_agree};
pub use proof::ASSUMPTIONS as PROOF_ASSUMPTIONS;
pub use search::Check;
pub use subject::Subject;
pub use terms::Terms;
