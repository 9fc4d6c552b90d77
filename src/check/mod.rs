//! The checker. It runs the shader before and after each pass on generated inputs, and holds the pass
//! to its promise. Runs can only find a difference. For small shaders, a solver may prove that there is none.
//!
//! | Files | Job |
//! | --- | --- |
//! | `align/`, `pair` | Give two shaders the same memory, and run them |
//! | `compare`, `obstacles`, `rounding`, `judge` | Decide what one run of both shows |
//! | `edges`, `search`, `shrink`, `proof/` | Look for inputs on which they differ |
//! | `checker`, `subject`, `verdict`, `blame`, `carry` | Do that for each pass of a pipeline or a log |

mod align;
mod blame;
mod carry;
mod checker;
mod compare;
mod convergence;
mod edges;
mod judge;
mod obstacles;
mod pair;
mod proof;
mod rounding;
mod search;
mod shrink;
mod subject;
mod verdict;

pub use blame::{Log, StepCheck, Steps};
pub use checker::{Checker, NoSecondSide};
pub(crate) use compare::{Likeness, components_agree};
pub use judge::Fault;
pub(crate) use pair::Runs;
pub use pair::{Drawing, Pair};
pub use proof::ASSUMPTIONS as PROOF_ASSUMPTIONS;
pub use search::Check;
pub use subject::Subject;
pub use verdict::{Counterexample, Verdict};
