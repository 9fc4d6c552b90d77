//! Rewrite rules in the tuple syntax of Mesa's `nir_opt_algebraic.py`: reading them, and applying them.

mod apply;
mod conditions;
mod index;
mod matching;
mod option;
mod python;
mod read;
mod rule;
mod sizes;
mod usage;

pub use apply::Rewriter;
pub use conditions::Condition;
pub use option::RuleOption;
pub use read::{RuleEntry, RuleSet, Unusable};
pub use rule::{Liberties, Literal, Pattern, PatternKind, Rule};
