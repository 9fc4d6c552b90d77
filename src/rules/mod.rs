//! Rewrite rules in the tuple syntax of Mesa's `nir_opt_algebraic.py`: reading them, and applying them.

mod apply;
mod conditions;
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
pub use option::RuleOption;
pub use read::Unusable;
pub use rule::{Liberties, Literal, Pattern, PatternKind, Rule};
pub use set::{RuleEntry, RuleSet};
