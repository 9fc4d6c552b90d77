//! Rewrite rules in the tuple syntax of Mesa's `nir_opt_algebraic.py`: reading them, and applying them.
//! The same text may hold expansions, which are lowerings written in NIR.

mod apply;
mod conditions;
mod expansions;
mod index;
mod matching;
mod option;
mod paste;
mod python;
mod read;
mod rule;
mod set;
mod sizes;
mod spelled;
mod usage;

pub use apply::Rewriter;
pub use conditions::Condition;
pub use expansions::{Expansion, ExpansionError, Expansions};
pub use option::RuleOption;
pub use read::Unusable;
pub use rule::{Liberties, Literal, Pattern, PatternKind, Rule};
pub use set::{RuleEntry, RuleSet};
